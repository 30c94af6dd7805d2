import numpy as np
import pytest

from pps_core import load_task
from pps_core.domains.registry import review
from pps_core.errors import InputError

BAY = {"name": "loading bay", "box": [[3, 1], [3, 3]]}


def cells(frames):
    return [(frame.robot.column, frame.robot.row) for frame in frames]


def test_a_missed_rule_has_a_sentence_and_cuts_through(task_file, drive):
    task = load_task(task_file(zones=[{**BAY, "rule": "keep_out"}]))
    missed = "misses loading bay"
    sentence = task.descriptions[task.names.index(missed)]
    assert sentence == "thinks the robot may cut through the loading bay"
    assert (3, 2) in cells(drive(task, missed, at=[0, 2], present=["dock"]))
    assert (3, 2) not in cells(drive(task, at=[0, 2], present=["dock"]))
    assert not task.layout.drivable[1:4, 3].any()
    assert (3, 2) not in cells(map(task.view.frame, task.states))


def test_rules_are_imagined_and_goals_swapped_or_skipped(task_file):
    zones = [BAY, {"name": "no", "box": [[5, 0], [5, 4]], "mistaken_for": ["one_way_west"]}]
    assert set(load_task(task_file(zones=zones)).names) == {
        "robot",
        "imagines keep_out in loading bay",
        "imagines one_way_west in no",
        "nearest first",
        "swaps dock and shelf",
        "skips dock",
        "skips shelf",
    }


def test_the_scene_is_the_same_whatever_the_policy(task_file):
    one = load_task(task_file(zones=[{**BAY, "rule": "keep_out"}])).view
    goals = [{"name": "shelf", "at": [0, 4]}, {"name": "dock", "at": [6, 2]}]
    other = load_task(task_file(zones=[BAY], goals=goals)).view
    assert one.layout.floor == other.layout.floor
    assert one.frame(one.locate({"at": [0, 0]})) == other.frame(other.locate({"at": [0, 0]}))


def test_a_slow_zone_sets_the_pace(task_file, drive):
    zone = {"name": "ramp", "box": [[3, 0], [3, 4]], "rule": "slow", "pace": 0.5}
    frames = drive(load_task(task_file(zones=[zone])), at=[2, 2], present=["dock"])
    assert [frame.pace for frame in frames[:3]] == [1, 0.5, 1]


def test_a_polygon_covers_the_cells_that_it_overlaps(task_file):
    zone = {"name": "corner", "polygon": [[0.5, -0.5], [4.5, -0.5], [0.5, 3.5]], "rule": "keep_out"}
    kept = ~load_task(task_file(zones=[zone])).layout.drivable
    expected = [[column >= 1 and column + row <= 4 for column in range(7)] for row in range(5)]
    assert kept.tolist() == expected


@pytest.mark.parametrize("inline", [True, False])
def test_an_update_gives_the_old_policy_and_each_change(task_file, inline):
    lane = {"name": "lane", "box": [[4, 4], [5, 4]]}
    old = task_file("old.yaml", zones=[{**lane, "rule": "one_way_east"}], visit=["shelf", "dock"])
    changes = {"visit": ["shelf", "dock"], "rules": {"Loading bay": "none", "lane": "one_way_east"}}
    zones = [{**BAY, "rule": "keep_out"}, lane]
    task = load_task(task_file(zones=zones, previous=changes if inline else "old.yaml"))
    assert task.names[:5] == ("robot", "previous", "old goals", "old lane", "old loading bay")
    assert task.descriptions[4] == "still thinks the robot may cut through the loading bay"
    before = load_task(old)
    assert (task.actions[task.previous] == before.actions[before.robot])[task.states].all()


def test_a_likelihood_rule_makes_candidates_stochastic(task_file):
    plain, soft = load_task(task_file()), load_task(task_file(likelihood="Exp_Rank"))
    assert not soft.candidates.deterministic
    assert np.array_equal(plain.actions, soft.actions)


@pytest.mark.parametrize(
    ("zone", "warning"),
    [
        ({"box": [[6, 0], [6, 0]], "rule": "one_way_north"}, "rule in the spot changes none"),
        ({"box": [[6, 2], [6, 2]], "rule": "keep_out"}, "'dock' is unreachable, so it is skipped"),
        ({"box": [[3, 0], [3, 4]], "rule": "keep_out"}, "obstacles or rules close it off"),
        ({"box": [[3, 0], [3, 4]], "rule": "one_way_west"}, "'dock' is unreachable from 20 cells"),
        ({"box": [[1, 0], [1, 0]], "mistaken_for": ["one_way_north"]}, "merged 'imagines one_way"),
    ],
)
def test_what_is_probably_not_meant_is_warned_of(task_file, zone, warning):
    found = review(load_task(task_file(zones=[{"name": "spot", **zone}]))).warnings
    assert any(warning in line for line in found), found


def many_goals(count):
    return [{"name": f"g{n}", "at": [n % 7, n // 7]} for n in range(count)]


@pytest.mark.parametrize(
    ("keys", "mention"),
    [
        ({"format": 2, "novel": 1}, r"line \d+: format: .*upgrade"),
        ({"zone": []}, r"line \d+: .*did you mean 'zones'"),
        ({"zones": [{**BAY, "rule": "keepout"}]}, r"zones\[0\].rule: .*keep_out"),
        ({"zones": [BAY, BAY]}, r"zones\[1\]: 'loading bay' is taken"),
        ({"zones": [{**BAY, "box": [[20, 1], [30, 3]]}]}, "covers no free cell"),
        ({"zones": [{**BAY, "box": [[0, 0], [6, 4]], "rule": "keep_out"}]}, "every goal lies in"),
        ({"visit": ["dok"]}, "visit: .*did you mean 'dock'"),
        ({"goals": [{"name": "a", "at": [9, 9]}]}, r"goals\[0\].at: .*off the floor"),
        ({"floor": {"drawing": "...\n.."}}, "row 2 from the top has 2 cells"),
        ({"floor": {"drawing": "..x"}}, "'x'; add it to `legend`"),
        ({"floor": {"map": "gone.yaml"}}, "floor.map: there is no file"),
        ({"robot": {"actions": ["stay", "forward"]}}, "heading: false"),
        ({"previous": "gone.yaml"}, "previous: there is no file"),
        ({"previous": {"rules": {"bay": "none"}}, "zones": [BAY]}, "unknown zone 'bay'"),
        ({"likelihood": "ration"}, "likelihood: .*did you mean 'ratio'"),
        ({"goals": many_goals(30)}, "limit of 5,000,000 states"),
        ({"goals": many_goals(12), "mistakes": ["orders"]}, "over 5,000 candidates"),
        ({"goals": many_goals(12), "mistakes": ["subsets"]}, "mistakes about goals is over"),
    ],
)
def test_a_bad_file_is_refused_in_one_line(task_file, keys, mention):
    with pytest.raises(InputError, match=mention) as refusal:
        load_task(task_file(**keys))
    assert "\n" not in str(refusal.value)
    assert "task.yaml" in str(refusal.value)


def test_a_file_saved_on_windows_in_other_case_loads_the_same(task_file):
    path = task_file(zones=[{**BAY, "rule": "keep_out"}])
    clean = load_task(path)
    text = path.read_text().replace("keep_out", "Keep-Out").replace("zones:", "Zones:")
    path.write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert np.array_equal(load_task(path).actions, clean.actions)
