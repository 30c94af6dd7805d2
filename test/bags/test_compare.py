"""`pps compare` on recordings that the tests write."""

import json
import math
import sys
from itertools import chain, pairwise

import numpy as np
import pytest
import yaml
from bags.recorder import ODOM, amcl, drive, grid, link, plans, record, scans, tf, under
from click.testing import CliRunner
from PIL import Image

from pps_core import load_task
from pps_core.cli import main

DRAWING = "\n".join(["#" * 32, *["#" + "." * 30 + "#"] * 18, "#" * 32])  # 16 x 10 m
STOPS = (2, 4.5), (14, 4.5), (2, 4), (14, 3.8), (14, 9), (2, 9)
BAY = {"name": "bay", "box": [[6.5, 0.5], [9.5, 6.5]], "rule": "keep_out"}


def write_task(path, *zones):
    data = {"planner": "nav2", "floor": {"drawing": DRAWING}, "zones": list(zones)}
    path.write_text(yaml.safe_dump(data))
    return path


def routes_of(path):
    task = load_task(path)
    return [task.route(start, goal) for start, goal in pairwise(STOPS)]


@pytest.fixture(scope="module")
def task(tmp_path_factory):
    return write_task(tmp_path_factory.mktemp("site") / "task.yaml", BAY)


@pytest.fixture(scope="module")
def routes(task):
    return routes_of(task)


@pytest.fixture(scope="module")
def track(routes):
    return drive(routes, rate=4)


@pytest.fixture
def bag(tmp_path):
    return tmp_path / "bag"


def run(*words):
    return CliRunner().invoke(main, ["compare", *map(str, words)], catch_exceptions=False)


def compared(*words):
    result = run(*words, "--json", "--no-picture")
    assert result.exit_code == 0, result.output
    return json.loads(result.output[result.output.index("{") :])


def refusal(*words):
    result = run(*words)
    assert result.exit_code == 1 and result.output.count("\n") == 1
    return result.output


@pytest.mark.parametrize("storage", ["mcap", "sqlite3"])
@pytest.mark.parametrize("topic", ["/tf", "/amcl_pose", "/plan"])
def test_each_topic_in_each_storage_gives_the_trips(task, routes, track, bag, storage, topic):
    stream = {"/tf": tf(track), "/amcl_pose": amcl(track), "/plan": plans(routes)}[topic]
    data = compared(task, record(bag, stream, scans(track[:9]), storage=storage))
    assert (data["trips"], data["agreeing"], data["findings"]) == (5, 5, [])
    for detail, (start, goal) in zip(data["details"], pairwise(STOPS), strict=True):
        assert math.dist(detail["start"], start) + math.dist(detail["goal"], goal) < 0.6
        assert detail["topic"] == topic and detail["gap"] < 0.35


def test_all_topics_together_count_each_trip_once(task, routes, track, bag):
    record(bag, tf(track), amcl(track), plans(routes), grid(load_task(task).site))
    data = compared(task, bag, bag / "metadata.yaml")
    assert (data["trips"], data["agreeing"], data["details"][0]["topic"]) == (5, 5, "/tf")
    assert compared(task, bag, "--source", "plan")["details"][0]["topic"] == "/plan"


def test_several_recordings_and_robots_add_up(task, track, tmp_path):
    fleet = record(tmp_path / "fleet", under("/r1", amcl(track)), under("/r2", amcl(track)))
    packed = record(tmp_path / "packed", amcl(track), storage="sqlite3", compression="file")
    parked = record(tmp_path / "parked", amcl(track[:5]))
    data = compared(task, fleet / "fleet.mcap", packed, parked)
    assert (data["trips"], data["agreeing"]) == (15, 15)
    assert data["notes"] == [f"{parked}: the robot makes no trip of 2 m or more"]


NORTH = drive([[(2, 8), (14, 8)], [(14, 8), (14, 2)]], rate=4)  # two trips, beside the usual five


def counts(data):
    return data["trips"], data["agreeing"], data["findings"], data["notes"]


def test_the_pieces_of_a_recording_are_one_recording(task, track, tmp_path):
    fixed = (0.0, "/tf_static", link(0, "map", "odom", *ODOM))
    stream = [fixed, *tf(track, (None, "odom", "base_link"))]
    split = track[np.hypot(*(track[:, 1:] - STOPS[1]).T).argmin(), 0] + 12  # in the second trip
    whole = record(tmp_path / "run", (entry for entry in stream if entry[0] < split))
    later = record(tmp_path / "later", (entry for entry in stream if entry[0] >= split))
    (later / "later.mcap").rename(whole / "later.mcap")
    listing = yaml.safe_load((whole / "metadata.yaml").read_text())
    listing["rosbag2_bagfile_information"]["relative_file_paths"].append("later.mcap")
    (whole / "metadata.yaml").write_text(yaml.safe_dump(listing))
    assert counts(compared(task, whole / "later.mcap", whole / "run.mcap")) == (5, 5, [], [])
    assert compared(task, whole / "later.mcap")["trips"] == 4


@pytest.mark.parametrize("mode", ["message", "file"])
def test_a_compressed_file_is_read_through_its_folder(task, track, bag, mode):
    (file,) = record(bag, amcl(track), storage="sqlite3", compression=mode).glob("bag*")
    assert counts(compared(task, file)) == (5, 5, [], [])
    (bag / "metadata.yaml").unlink()
    assert "the folder" in refusal(task, file).replace("its folder", "the folder")


@pytest.mark.parametrize("storage", ["mcap", "sqlite3"])
@pytest.mark.parametrize("source", [tf, amcl])
def test_the_runs_before_and_after_a_reset_are_kept_apart(task, track, bag, storage, source):
    record(bag, chain(source(track), source(np.add(NORTH, (0.05, 0, 0)))), storage=storage)
    data = compared(task, bag)
    assert counts(data) == (7, 7, [], [])
    assert data["details"][5]["second"] > data["details"][4]["second"]


@pytest.mark.parametrize("source", [tf, amcl])
@pytest.mark.parametrize("pace", [5, 0.1])
def test_a_rest_is_measured_on_the_robots_own_clock(task, bag, source, pace):
    record(bag, ((second / pace, *rest) for second, *rest in source(NORTH)))
    data = compared(task, bag)
    assert counts(data) == (2, 2, [], [])
    assert data["details"][1]["second"] == pytest.approx(30 / pace, rel=0.15)


@pytest.mark.parametrize("spaces", [("/r1", "/r2"), ("", "")])
@pytest.mark.parametrize("world", ["map", "{}/map"])
def test_robots_are_told_apart_by_their_frames(task, track, bag, spaces, world):
    streams = [
        under(space, tf(own, (world.format(name), f"{name}/odom", f"{name}/base_link")))
        for space, name, own in zip(spaces, ("r1", "r2"), (track, NORTH), strict=True)
    ]
    arm = [(0.0, f"{spaces[0]}/tf", link(0, "r1/base_link", "r1/arm_base_link"))]
    record(bag, *streams, arm, under("/r2", amcl(NORTH)))
    assert counts(compared(task, bag)) == (7, 7, [], [])


def test_each_robot_has_its_own_best_source(task, track, routes, bag):
    record(bag, tf(track), under("/r1", plans(routes)), under("/r2", amcl(NORTH)))
    topics = [detail["topic"] for detail in compared(task, bag)["details"]]
    assert topics == ["/tf"] * 5 + ["/r2/amcl_pose"] * 2


def test_a_map_that_robots_share_is_checked(task, track, bag):
    record(bag, under("/r1", amcl(track)), grid(load_task(task).site, shift=0.9))
    assert "of the obstacles on its /map" in refusal(task, bag)


def test_leaving_a_keep_out_is_no_entry(task, bag):
    record(bag, tf(drive([[(8.5, 3), (14, 3)]], rate=4)))
    assert counts(compared(task, bag)) == (1, 1, [], [])


def test_an_entry_is_reported_however_short_the_move(task, bag):
    stops = (14, 3), (10, 3), (9, 3), (10, 3), (14, 3)
    data = compared(task, record(bag, tf(drive(list(pairwise(stops)), rate=4))))
    assert (data["trips"], data["agreeing"]) == (3, 2)
    assert [(found["kind"], found["trips"]) for found in data["findings"]] == [("entered", [2])]


@pytest.mark.parametrize("zones", [[], [BAY | {"rule": "none"}]])
def test_a_place_that_the_robot_always_avoids_is_named(track, bag, tmp_path, zones):
    data = compared(write_task(tmp_path / "task.yaml", *zones), record(bag, amcl(track)))
    assert (data["trips"], data["agreeing"]) == (5, 2)
    (finding,) = data["findings"]
    assert (finding["kind"], finding["trips"]) == ("avoided", [1, 2, 3])
    assert math.dist(finding["at"], (8, 4)) < 1.5
    assert finding["zone"] == ("bay" if zones else None)


def test_a_place_that_it_sometimes_crosses_is_not_always_avoided(routes, bag, tmp_path):
    task = write_task(tmp_path / "task.yaml")
    data = compared(task, record(bag, amcl(drive([*routes, *routes_of(task)]))))
    assert (data["trips"], data["agreeing"], data["findings"]) == (10, 7, [])


@pytest.mark.parametrize("east", [9.5, 6.7])
def test_a_keep_out_that_the_robot_enters_is_named_and_drawn(bag, tmp_path, east):
    record(bag, amcl(drive(routes_of(write_task(tmp_path / "task.yaml")))))
    task = write_task(tmp_path / "task.yaml", BAY | {"box": [[6.5, 0.5], [east, 6.5]]})
    output = run(task, bag).output
    assert output.startswith("2 of 5 trips (40%) kept within 1 m of the task's route")
    assert "1. The robot enters the keep-out zone “bay”" in output and "on 3 trips" in output
    assert "always avoids" not in output
    colours = Image.open(tmp_path / "task.compare.png").convert("RGB").getcolors(1 << 24)
    assert {colour: count for count, colour in colours}[0xB9, 0x1C, 0x1C] > 500


def test_a_trip_that_ends_in_a_keep_out_disagrees_and_says_why(task, bag):
    data = compared(task, record(bag, amcl(drive([[(2, 3), (8, 3)]]))))
    assert (data["trips"], data["agreeing"], data["findings"][0]["zone"]) == (1, 0, "bay")
    assert "is in an obstacle or a keep-out zone" in data["details"][0]["problem"]


@pytest.mark.parametrize("storage", ["mcap", "sqlite3"])
@pytest.mark.parametrize("share", [0, 0.01, 0.6, 0.99])
def test_a_cut_off_recording_is_named(task, track, bag, storage, share):
    (file,) = record(bag, amcl(track), storage=storage).glob("bag*")
    file.write_bytes(file.read_bytes()[: int(share * file.stat().st_size)])
    assert f"{bag}: the recording is cut off or damaged" in refusal(task, bag)
    (bag / "metadata.yaml").unlink()
    assert "no metadata.yaml, so the recording was cut off" in refusal(task, bag)


def test_missing_frames_are_named(task, track, tmp_path):
    unlocalised = record(tmp_path / "a", tf(track, (None, "odom", "base_link")))
    assert "from the frame 'map'" in (text := refusal(task, unlocalised))
    assert "odom -> base_link, laser" in text
    assert "is in the frame 'odom'" in refusal(task, record(tmp_path / "b", amcl(track, "odom")))
    renamed = record(tmp_path / "c", tf(track, ("world", "r1/odom", "r1/base")))
    assert "world -> r1/odom, r1/base" in refusal(task, renamed)
    assert compared(task, renamed, "--map-frame=world", "--base-frame=r1/base")["agreeing"] == 5


def test_transforms_that_miss_the_map_give_way_to_amcl_with_a_warning(task, track, bag):
    data = compared(task, record(bag, tf(track, (None, "odom", "base_link")), amcl(track)))
    assert data["agreeing"] == 5 and "/tf does not lead" in data["notes"][0]


def test_the_wrong_map_is_named(task, track, tmp_path):
    beside = record(tmp_path / "b", amcl(track - (0, 5, 0)))
    assert "another map" in (text := refusal(task, beside)) and "off the floor" in text
    assert "runs through an obstacle" in refusal("routes", record(tmp_path / "c", amcl(track)))
    moved = record(tmp_path / "d", amcl(track), grid(load_task(task).site, shift=0.9))
    assert "of the obstacles on its /map" in refusal(task, moved)


def test_what_is_no_recording_of_trips_is_named(task, track, bag, tmp_path, monkeypatch):
    assert "no such recording" in refusal(task, bag)
    assert "no /tf, /amcl_pose or /plan, but /scan" in refusal(task, record(bag, scans(track[:9])))
    assert f"no rosbag2 recording; give {bag}" in refusal(task, tmp_path)
    assert "no rosbag2 recording" in refusal(task, task)
    (tmp_path / "old.bag").touch()
    assert "ROS 1" in refusal(task, tmp_path / "old.bag")
    parked = record(tmp_path / "parked", tf(track[:9]))
    assert "no trip of 2 m" in refusal(task, parked)
    assert "no place on /plan" in refusal(task, parked, "--source=plan")
    assert "no route task" in refusal("warehouse", bag)
    monkeypatch.setitem(sys.modules, "rosbags.rosbag2", None)
    assert "pip install rosbags" in refusal(task, bag)
