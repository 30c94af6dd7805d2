"""Trips with temporary obstacles, and drawings that were once graded wrongly."""

import numpy as np
import pytest
import yaml

from pps_core import InputError, load_task
from pps_core.domains.registry import BUILT_IN
from pps_core.domains.routes import obstacles
from pps_core.maps import lines
from pps_core.tutor.routes import Trip

WALL = [[3.8, 1], [4.2, 7]]  # which leaves a way at the top of the hall


def finding(task, drawn, boxes=()):
    return Trip(tuple(drawn[0]), tuple(drawn[-1]), boxes).evidence(task, drawn).finding


def test_an_obstacle_is_planned_round_as_a_wall_on_the_map_is(hall):
    clear = hall.task()
    blocked = clear.route((0, 3), (8, 3), [WALL])
    assert lines.length(clear.route((0, 3), (8, 3))) == pytest.approx(8, abs=0.05)
    hall.map("floor", [(*WALL, 0)])
    assert lines.gap(blocked, hall.task().route((0, 3), (8, 3))) < 0.2
    assert np.array_equal(blocked, clear.route((0, 3), (8, 3), [WALL[::-1]]))
    boxes = obstacles.checked([WALL])
    assert finding(clear, blocked, boxes).right
    assert finding(clear, [(0, 3), (8, 3)], boxes).fault == "obstacle"


@pytest.mark.parametrize(
    ("boxes", "words"),
    [
        (WALL, "in a list"),
        ([[[0, 0], [1, np.nan]]], "each a box"),
        ("wall", "each a box"),
        ([[[3, 0], [4, 20]]], "no route joins"),
        ([[[-1.5, 1.5], [1.5, 4.5]]], "start"),
    ],
)
def test_obstacles_that_make_no_trip_are_refused(hall, boxes, words):
    with pytest.raises(InputError, match=words):
        hall.task().route((0, 3), (8, 3), boxes)


def test_going_round_a_harmless_zone_is_wrong_on_each_of_its_drills(workshop):
    [candidate] = workshop.numbered(["imagines keep_out in packing area"])
    box = workshop.zones_of([candidate])[0].corners(workshop.site.floor)
    drills = {workshop.drill(candidate, variant) for variant in range(6)}
    assert len(drills) == 6
    for drill in drills:
        around = workshop.route(drill.start, drill.goal, [*drill.obstacles, box])
        assert finding(workshop, around, drill.obstacles).shows == (workshop.names[candidate],)


def test_a_zone_with_no_way_round_on_the_clear_floor_gets_trips(hall):
    task = hall.task(zones=[{"name": "end", "box": [[6, 1], [10, 9]], "rule": "keep_out"}])
    [candidate] = task.numbered(["misses end"])
    assert not task.tests[:, candidate].nnz
    drill = task.drill(candidate, 0)
    through = hall.task().route(drill.start, drill.goal, drill.obstacles)
    assert finding(task, through, drill.obstacles).shows == ("misses end",)


def test_no_trip_tests_a_zone_whose_furniture_would_keep_the_robot_out_anyway(hall):
    legs = [((x, y), (x + 0.05, y + 0.05), 0) for x in (8.9, 9.4) for y in (3.9, 4.5, 5.1, 5.7)]
    hall.map("floor", legs)
    zone = {"name": "tables", "box": [[8.4, 3.5], [10, 6.2]], "rule": "keep_out"}
    task = hall.task(zones=[zone], gaps=False)
    assert task.drill(*task.numbered(["misses tables"]), 0) is None


def test_a_line_through_a_small_keep_out_zone_is_wrong(tmp_path):
    data = yaml.safe_load(BUILT_IN["routes"].read_text(encoding="utf-8"))
    zones = [{"name": "pit", "box": [[6.8, 1.6], [7.8, 2.6]], "rule": "keep_out"}]
    (tmp_path / "t.yaml").write_text(
        yaml.safe_dump({"planner": "nav2", "floor": data["floor"], "zones": zones})
    )
    task = load_task(tmp_path / "t.yaml")
    assert finding(task, [(5, 2.1), (9.5, 2.1)]).shows == ("misses pit",)
    assert finding(task, [(5, 2.1), (7.3, 2.5), (9.5, 2.1)]).right  # which only cuts its rim


def test_a_line_between_the_legs_of_a_pallet_is_wrong(hall):
    legs = [((x, y), (x + 0.05, y + 0.05), 0) for x in (3.6, 4.4) for y in np.arange(1.2, 7, 0.4)]
    hall.map("floor", legs)
    task, straight = hall.task(gaps=False), [(2.6, 3), (5.4, 3)]
    assert lines.length(task.route(*straight)) > 9
    found = finding(task, straight)
    assert found.fault == "obstacle" and 3 < found.place[0] < 5


def test_only_zones_that_a_drawing_touched_or_went_round_are_blamed(shared, tmp_path):
    maps = {
        key: f"{shared}/maps/depot{end}.yaml"
        for key, end in (("map", ""), ("keepout", "_keepout"), ("speed", "_speed"))
    }
    (tmp_path / "t.yaml").write_text(yaml.safe_dump({"planner": "nav2", "floor": maps}))
    task, rng, blamed = load_task(tmp_path / "t.yaml"), np.random.default_rng(0), 0
    for trip in rng.choice(len(task.pool.ends), 80):
        start, goal = task.pool.trip(trip)
        window = task.window(start, goal)
        drawn = np.array([start, rng.uniform(window[:2], window[2:]), goal])
        grade = task.grade(drawn, start, goal)
        theirs, its = (task.grader._within(line) for line in (drawn, task.route(start, goal)))
        under = (lines.divided(drawn, 0.02) - task.site.floor.corners[0]) // task.site.floor.cell
        assert all(task.zones[z].holds(*under.astype(int).T[::-1]).any() for z in grade.missed)
        assert all(theirs[z] < its[z] for z in grade.dodged)
        blamed += len(grade.missed + grade.dodged)
    assert blamed > 20
