from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image
from serving import pps

from pps_core import load_task
from pps_core.cli import main
from pps_core.domains.grid.starter import Starter, write_site
from pps_core.domains.registry import review

EXAMPLES = Path(__file__).parents[3] / "examples"


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


@pytest.mark.parametrize("name", ["tb3_sandbox", "depot", "warehouse"])
def test_a_real_map_goes_from_init_to_a_finished_session(name, real_maps, tmp_path, serve):
    mask = real_maps / f"{name}_keepout.yaml"
    options = ["--keepout", mask] if mask.exists() else []
    site = tmp_path / "site"
    made = run("init", "--map", real_maps / f"{name}.yaml", "--cell", 0.5, *options, "--out", site)
    assert made.exit_code == 0, made.output
    bots = pps("bots", serve(str(site / "study.yaml")).url, "--count", 1)
    assert bots.returncode == 0, bots


def test_the_folder_runs_after_it_is_moved_and_the_map_is_gone(map_file, tmp_path):
    path = map_file()
    assert run("init", "--map", path, "--cell", "0,25", "--out", tmp_path / "a").exit_code == 0
    path.with_suffix(".pgm").unlink()
    moved = (tmp_path / "a").rename(tmp_path / "b")
    checked = run("check", moved / "study.yaml")
    assert checked.exit_code == 0
    assert "Room: 22 x 14 cells" in checked.output
    assert "Warning" not in checked.output


@pytest.mark.parametrize("name", ["task.yaml", "study.yaml"])
def test_init_never_overwrites(map_file, tmp_path, name):
    (out := tmp_path / "site").mkdir()
    (out / name).write_text("mine")
    refused = run("init", "--map", map_file(), "--out", out)
    assert refused.exit_code == 1
    assert "choose another --out" in refused.output
    assert [(path.name, path.read_text()) for path in out.iterdir()] == [(name, "mine")]


@pytest.mark.parametrize(
    ("options", "mention"),
    [
        (["--cell", "nan"], "expected metres"),
        (["--cell", 5], "no cell of 5.0 m is free"),
        (["--rules", 200], "rules fit on this map"),
        (["--keepout", "mask.pgm"], "give the YAML file"),
    ],
)
def test_a_refused_init_leaves_nothing(map_file, tmp_path, options, mention):
    refused = run(
        "init", "--planner", "grid", "--map", map_file(), *options, "--out", tmp_path / "site"
    )
    assert refused.exit_code != 0
    assert mention in refused.output
    assert not (tmp_path / "site").exists()


def test_example_rules_all_matter_and_follow_the_seed(map_file, tmp_path):
    paths = [
        write_site(Starter(map_file(), cell=0.25, rules=12, seed=seed), tmp_path / str(number))
        for number, seed in enumerate([1, 1, 2])
    ]
    assert paths[0].read_text() == paths[1].read_text() != paths[2].read_text()
    for task in map(load_task, paths[1:]):
        assert sum(name.startswith("misses") for name in task.names) == 12
        assert review(task).warnings == []


def test_init_starts_inside_the_walls_when_the_outside_is_larger(map_file, tmp_path):
    pixels = np.pad(np.pad(np.full((36, 56), 254), 2), 50, constant_values=205)
    task = load_task(write_site(Starter(map_file(pixels, free_thresh=0.25)), tmp_path / "site"))
    assert (task.layout.floor.columns, task.layout.floor.rows) == (12, 8)


def test_check_lists_warns_and_draws(map_file, task_file):
    zones = [
        {"name": r"$\bay$", "box": [[0, 2], [1, 3]], "rule": "keep_out"},
        {"name": "corner", "box": [[3.1, 4.1], [3.4, 4.4]], "rule": "one_way_south"},
    ]
    goals = [{"name": "dock", "at": [-1, 2.5]}]
    path = task_file(floor={"map": map_file().name}, goals=goals, zones=zones)
    checked = run("check", path)
    assert "thinks the robot skips the dock" in checked.output
    assert "Warning: the rule in the corner changes none" in checked.output
    pixels = np.asarray(Image.open(path.with_suffix(".preview.png")).convert("RGB"))
    for colour in (0xD5, 0x5E, 0x00), (0x00, 0x72, 0xB2):  # a mistake, and the policy's arrows
        assert (pixels == colour).all(axis=-1).sum() > 100


def test_check_draws_a_task_without_a_floor(tmp_path):
    checked = run("check", EXAMPLES / "courier" / "task.yaml", "--out", tmp_path / "out.svg")
    assert checked.exit_code == 0
    assert "Expected:" in (tmp_path / "out.svg").read_text()


def test_check_of_a_map_points_to_init(map_file):
    checked = run("check", map_file())
    assert checked.exit_code == 1
    assert "pps init --map" in checked.output


def test_check_says_that_nav2_makes_no_detour_for_a_slow_zone(task_file):
    zones = [{"name": "wet", "box": [[2, 1], [3, 3]], "rule": "slow"}]
    for keys, says in ({}, False), ({"zones": zones}, True):
        printed = pps("check", task_file(**keys), "--no-picture").stdout
        assert ("`pps init --planner nav2`" in printed) == says


def test_the_picture_has_every_rule_of_a_place_and_any_badge(task_file, tmp_path):
    zones = [
        {"name": "ramp", "box": [[2, 2], [4, 2]], "rule": "slow"},
        {"name": "aisle", "box": [[2, 2], [4, 2]], "rule": "one_way_east"},
    ]
    path = task_file(zones=zones, goals=[{"name": "till", "at": [6, 2], "badge": "$$"}])
    assert run("check", path, "--out", tmp_path / "out.svg").exit_code == 0
    drawn = (tmp_path / "out.svg").read_text()
    for text in "Ramp", "slow", "Aisle", "east", "$$":
        assert f"<!-- {text} -->" in drawn
