"""Route task files, `pps init` and `pps check`."""

import shutil
from pathlib import Path

import pytest
import yaml
from PIL import Image
from serving import assert_one_line, pps

import pps_core
from pps_core import InputError, load_task
from pps_core.domains.routes.trips import cache
from pps_core.language.catalogue import Catalogue

BAY, RAMP = ((3, 3), (5, 6.5)), ((0, 2), (7, 8))


@pytest.fixture
def masked(hall):
    hall.mask("keepout", [(*BAY, 100), ((8, 6), (9, 8), 40)])
    hall.mask("speed", [(*RAMP, 50)])
    return hall


def rules(task):
    return {zone.name: zone.rule for zone in task.site.zones}


def test_init_names_each_region_and_invents_no_rule(masked, tmp_path):
    masks = "--keepout", "keepout.yaml", "--speed", "speed.yaml"
    made = pps("init", "--map", "floor.yaml", *masks, "--out", "site", cwd=tmp_path)
    assert made.returncode == 0, made.stderr
    path = (tmp_path / "site").rename(tmp_path / "moved") / "task.yaml"
    assert yaml.safe_load(path.read_text())["zones"] == []
    assert sorted(rules(load_task(path)).values()) == ["avoid", "keep_out", "slow"]
    bay = next(name for name, rule in rules(load_task(path)).items() if rule == "keep_out")
    path.write_text(path.read_text().replace(bay, "loading bay"))
    assert rules(load_task(path))["loading bay"] == "keep_out"
    assert yaml.safe_load(path.with_name("study.yaml").read_text())["training"] is True


@pytest.mark.parametrize(
    "options, words",
    [
        (["--planner", "nav2", "--params", "broken.yaml"], "broken.yaml, line 1"),
        (["--planner", "nav2", "--cell", "0.5"], "--cell is only for --planner grid"),
        (["--cell", "0.5", "--speed", "speed.yaml"], "--speed is only for --planner nav2"),
        (["--rules", "3"], "--rules is only for --planner grid"),
    ],
)
def test_a_refused_init_leaves_nothing(masked, tmp_path, options, words):
    (tmp_path / "broken.yaml").write_text("global_costmap: [")
    assert_one_line(
        pps("init", "--map", "floor.yaml", *options, "--out", "site", cwd=tmp_path), words
    )
    assert not (tmp_path / "site").exists()


def test_check_draws_and_says_what_is_not_modelled_or_not_in_a_mask(masked):
    costmap = {"plugins": ["static_layer", "social"], "social": {"plugin": "crowd::SocialLayer"}}
    planner = {"GridBased": {"plugin": "nav2_smac_planner::SmacPlannerHybrid"}}
    params = {
        "global_costmap": {"ros__parameters": costmap},
        "planner_server": {"ros__parameters": planner},
    }
    zones = [
        {"name": "$bay$", "box": [list(corner) for corner in BAY], "rule": "keep_out"},
        {"name": "wish", "box": [[-1, 7], [0, 8]], "rule": "keep_out"},
    ]
    path = masked.file(params, zones=zones, goals=[{"name": "dock", "at": [4, 5]}])
    checked = pps("check", path)
    assert checked.returncode == 0, checked.stderr
    for words in (
        "SmacPlannerHybrid is not modelled",
        "(SocialLayer) is not modelled",
        "cannot reach 'dock'",
    ):
        assert words in checked.stderr
    [unmasked] = (
        line for line in checked.stderr.splitlines() if "none of the robot's masks" in line
    )
    assert "'wish'" in unmasked
    assert "The robot keeps out of “$bay$”." in checked.stdout
    colours = Image.open(path.with_suffix(".preview.png")).convert("RGB").getcolors(2**20)
    assert (0, 0x72, 0xB2) in {colour for _, colour in colours}  # of the routes


def test_regions_are_called_by_where_they_are_and_keep_their_names(hall):
    corners = (-1.5, 7), (0, 7), (3.5, 4.5), (8, 2)
    hall.mask("keepout", [((x, y), (x + 1, y + 1), 100) for x, y in corners])
    task = hall.task(goals=[{"name": "Dock", "at": [9, 1.5], "label": {"de": "Rampe"}}])
    assert {zone.name: zone.label for zone in task.site.zones} == {
        "area 1": "north-west area 1",
        "area 2": "north-west area 2",
        "area 3": "central area",
        "area 4": "area by Dock",
    }
    german = Catalogue("de")
    assert german.spell(task.site.zones[3].label) == "Bereich bei Rampe"
    assert german.spell(task.site.zones[1].label) == german.spell("north-west area 2")
    assert german.spell("north-west area 2") == "Bereich Nordwest 2"
    named = hall.task(regions=[{"name": "central area", "at": [8.5, 2.5]}])
    assert len({zone.label for zone in named.site.zones}) == 4


def test_a_zone_typed_over_a_region_takes_its_place(masked):
    found = rules(
        masked.task(zones=[{"name": "bay", "box": [[3, 3], [5, 6.5]], "rule": "Keep-Out"}])
    )
    assert [name for name, rule in found.items() if rule == "keep_out"] == ["bay"]


def test_a_mask_with_another_origin_and_resolution_lies_where_it_says(hall):
    path = hall.mask("keepout", [((0, 3), (1, 4), 100)])
    path.write_text(
        yaml.safe_dump(yaml.safe_load(path.read_text()) | {"resolution": 0.1, "origin": [-3, 0, 0]})
    )
    task = hall.task()
    assert [zone.corners(task.site.floor).round(2).tolist() for zone in task.site.zones] == [
        [[1, 4], [3, 6]]
    ]


@pytest.mark.parametrize(
    "keys, words",
    [
        ({"goals": [{"name": "a", "at": [40, 2]}]}, r"goals\[0\].at: .* off the floor"),
        ({"goals": [{"name": "a", "at": [float("nan"), 2]}]}, "finite number"),
        ({"zones": [{"name": "a", "box": [[40, 2], [41, 3]]}]}, "covers no free part"),
        ({"zones": [{"name": "a", "box": [[1, 2], [2, 3]], "rule": "one_way_east"}]}, "no one-way"),
        ({"regions": [{"name": "a", "at": [-1, 2]}]}, "no region of a mask"),
        ({"regions": [{"name": "a", "at": [4, 4]}]}, "add `mask: keepout`"),
        (
            {"regions": [{"name": "a", "at": [1, 4]}, {"name": "b", "at": [1, 5]}]},
            "named 'a' already",
        ),
        (
            {
                "regions": [{"name": "a", "at": [1, 4]}],
                "zones": [{"name": "A", "box": [[1, 2], [2, 3]]}],
            },
            "is taken",
        ),
        ({"planner": "smac"}, "unknown value 'smac'"),
    ],
)
def test_a_mistake_in_the_file_gets_its_line(masked, keys, words):
    with pytest.raises(InputError, match=rf"task.yaml, line \d+: .*{words}"):
        masked.task(**keys)


def test_a_floor_with_no_room_for_a_trip_is_refused(hall):
    hall.map("floor", [((-2, 1), (10, 7.5), 0), ((-2, 1), (8.5, 9), 0)])
    with pytest.raises(InputError, match=r"no trip of 2\.5 m has room"):
        hall.task().pool  # noqa: B018


def test_rules_change_the_fingerprint_and_labels_do_not(hall):
    zone = {"name": "a", "box": [[1, 2], [2, 3]]}
    prints = [
        hall.task(zones=[zone | change]).fingerprint
        for change in ({}, {"label": "b"}, {"rule": "slow"})
    ]
    assert prints[0] == prints[1] != prints[2]


def test_the_cache_goes_by_the_code_that_makes_a_pool_and_by_no_other_file(tmp_path):
    def key(name):
        root = tmp_path / name.replace("/", "-")
        ignored = shutil.ignore_patterns("__pycache__", "web", "study")
        shutil.copytree(Path(pps_core.__file__).parent, root / "pps_core", ignore=ignored)
        with (root / "pps_core" / name).open("a") as file:
            file.write("# edited")
        return cache._code(root, cache.__name__)

    assert key("domains/routes/notes.py") == key("maps/costmap copy.py") == key("cli/init.py")
    assert len({*map(key, ["notes.py", "maps/costmap.py", "maps/lines.py", "scene.py"])}) == 4


def test_a_pool_is_made_once_and_again_if_its_cache_is_damaged(hall, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    made, make = [], cache.pool_arrays
    monkeypatch.setattr(cache, "pool_arrays", lambda site: made.append(site) or make(site))
    first, second = hall.task().pool, hall.task().pool
    assert len(made) == 1
    assert first.ends.tolist() == second.ends.tolist()
    [stored] = (tmp_path / "cache/pps").iterdir()
    stored.write_bytes(stored.read_bytes()[:-1000])
    assert hall.task().pool.ends.tolist() == first.ends.tolist()
    assert len(made) == 2
    shutil.copy(stored, stored.with_name("another.npz"))
    monkeypatch.setattr(cache, "KEPT", 1)
    assert hall.task(zones=[{"name": "rug", "box": [[3, 3], [5, 6]]}]).pool
    assert not stored.exists() and len([*stored.parent.iterdir()]) == 1
