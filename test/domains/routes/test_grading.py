"""What a drawing shows. Those on the built-in workshop are written out, as a person taps them."""

import numpy as np
import pytest

from pps_core import InputError
from pps_core.maps import lines
from pps_core.tutor.routes import Trip


def finding(task, *places):
    return Trip(places[0], places[-1]).evidence(task, places).finding


@pytest.mark.parametrize(
    "places, shows",
    [
        ([(19, 7.7), (25, 7.7)], "misses welding bay"),
        ([(3, 10), (12, 10)], "misses north aisle"),
        ([(13, 4.2), (15.5, 4.2)], "misses gap 1"),
        ([(9, 5.8), (12.7, 5.8)], "misses staging"),
        ([(2.5, 5.2), (2.6, 6.9), (6.4, 6.9), (6.5, 5.2)], "imagines keep_out in break corner"),
        ([(22, 10.5), (24.4, 10.6), (24.4, 13.9), (22, 14)], "imagines keep_out in inspection"),
    ],
)
def test_each_kind_of_mistake_is_named(workshop, places, shows):
    found = finding(workshop, *places)
    assert (found.right, found.shows, found.refutes, found.fault) == (False, (shows,), (), "")


def test_either_way_round_is_right_and_proves_the_rule(workshop):
    for side in 5.7, 9.8:
        found = finding(workshop, (19.4, 7.9), (19.8, side), (24.2, side), (24.6, 7.9))
        assert found.right
        assert "misses welding bay" in found.refutes


def test_cutting_a_rim_is_not_wrong_and_proves_nothing(workshop):
    found = finding(workshop, (12.2, 12.3), (16.6, 13.1))
    assert found.right
    assert "misses tool check_answers" not in found.refutes


def test_going_round_a_harmless_zone_by_a_way_as_short_is_right_and_proves_nothing(workshop):
    through, beside = ([(1.5, 1.5), bend, (2.5 + 6, 6.8)] for bend in [(4.5, 5), (6.5, 4.5)])
    assert "imagines keep_out in break corner" in finding(workshop, *through).refutes
    found = finding(workshop, beside[0], (6.3, 3.7), (6.6, 4.6), beside[-1])
    assert (found.right, found.refutes) == (True, ())


@pytest.mark.parametrize("spacing", [0.03, 0.2, 0.6])
def test_a_shaky_hand_is_never_wrong(workshop, spacing):
    rng = np.random.default_rng(0)
    for index in rng.choice(len(workshop.pool.ends), 60):
        trip = Trip(*workshop.pool.trip(index))
        route = lines.divided(
            lines.simplified(workshop.route(trip.start, trip.goal), 0.05), spacing
        )
        assert trip.evidence(workshop, route + rng.normal(0, 0.1, route.shape)).finding.right


@pytest.mark.parametrize(
    "places, fault, near",
    [
        ([(13, 7), (15.5, 7)], "obstacle", (14.25, 7)),
        ([(1.5, 13), (1.5, 8), (3, 8), (3, 13.5), (6, 14)], "detour", (2, 8)),
        ([(2, 14), *[(2, 1), (2, 15)] * 400, (5, 14)], "detour", (2, 1)),
    ],
)
def test_a_route_that_fits_no_mistake_is_reported_with_its_place(workshop, places, fault, near):
    found = finding(workshop, *places)
    assert (found.right, found.shows, found.fault) == (False, (), fault)
    assert found.place == pytest.approx(near, abs=1.1)


def test_leaving_the_lane_is_a_mistake_and_keeping_to_it_is_proof(hall):
    lane = [[-1.5, 2], [0, 2], [0, 6.8], [8, 6.8], [8, 2], [9.5, 2], [9.5, 8], [-1.5, 8]]
    task = hall.task(zones=[{"name": "ring", "polygon": lane, "rule": "lane", "cost": 60}])
    assert finding(task, (-1, 3), (9, 3)).shows == ("misses ring",)
    assert "misses ring" in finding(task, (-1, 3), (-0.6, 7.3), (8.6, 7.3), (9, 3)).refutes
    assert task.tests[:, task.names.index("misses ring")].nnz


def test_crossing_a_thin_keep_out_line_is_seen(hall):
    task = hall.task(zones=[{"name": "tape", "box": [[4, 1], [4.05, 7]], "rule": "keep_out"}])
    assert finding(task, (2, 3), (6, 4)).shows == ("misses tape",)


def test_a_slit_between_keep_outs_breaks_no_rule_and_proves_none(hall):
    boxes = {"south": [[4, 1], [5, 4.95]], "north": [[4, 5.05], [5, 8]]}
    task = hall.task(
        zones=[{"name": n, "box": box, "rule": "keep_out"} for n, box in boxes.items()]
    )
    found = finding(task, (2, 5.2), (7, 5.2))
    assert (found.right, found.refutes) == (True, ())
    assert finding(task, (2, 4), (7, 4)).shows == ("misses south",)


def test_a_line_that_may_be_meant_for_a_slit_does_not_prove_that_the_zone_is_open(hall):
    hall.map("floor", [((4, 4.6), (6, 4.8), 0)])
    shelf = {"name": "shelf", "box": [[4, 1], [6, 4.8]], "rule": "keep_out"}
    task = hall.task(zones=[shelf, {"name": "bay", "box": [[4, 5], [6, 7.5]]}])
    assert finding(task, (2, 5.1), (8, 5.1)).refutes == ()
    assert "imagines keep_out in bay" in finding(task, (2, 6.2), (8, 6.2)).refutes


def test_crossing_a_zone_with_no_way_round_proves_nothing(hall):
    task = hall.task(zones=[{"name": "strip", "box": [[3, 1], [5, 9]]}])
    found = finding(task, (0, 5), (8, 5))
    assert (found.right, found.refutes, task.tests.nnz) == (True, (), 0)


@pytest.mark.parametrize(
    "value, words",
    [
        ([(2, 14)], "2 to 1,000 places"),
        ([(2, 14)] * 1000 + [(6, 14)], "not 1,001"),
        ([(2, 14), (4, 14)], "must end at the goal, and it is 2 m away"),
        ([(6, 14), (2, 14)], "must begin at the start"),
        ([(2, 14), (float("nan"), 1), (6, 14)], "finite numbers"),
        ([(2, 14), (1e9, 1), (6, 14)], "leaves the floor"),
        ([(2, 14), (6,)], "list of places"),
        ([("2", "14"), ("6", "14")], "list of places"),
        (True, "list of places"),
    ],
)
def test_what_is_no_route_is_refused(workshop, value, words):
    with pytest.raises(InputError, match=words):
        Trip((2, 14), (6, 14)).evidence(workshop, value)


def test_a_trips_window_holds_its_route_and_does_not_tell_its_side(workshop):
    start, goal = (19.4, 7.9), (24.6, 7.9)
    west, south, east, north = workshop.window(start, goal)
    route = workshop.route(start, goal)
    assert (route > (west, south)).all() and (route < (east, north)).all()
    assert (south + north) / 2 == pytest.approx(7.9)


def test_no_trip_turns_on_a_slit_that_the_robot_only_just_misses(hall):
    hall.map("floor", [((3, 3), (5, 6), 0)])
    zone = {"name": "bay", "box": [[5.15, 3], [10, 6]], "rule": "keep_out"}
    for box, fair in (zone["box"], False), ([[4.5, 3], [10, 6]], True):
        pool = hall.task(zones=[zone | {"box": box}], gaps=False).pool
        ends = pool.places[pool.ends[pool.avoids[:, 0]]]
        assert (ends[:, :, 0] > 5).all(axis=1).any() == fair


def test_no_trip_turns_on_a_slit_between_two_keep_outs(hall):
    low = {"name": "low", "box": [[1, 1], [3.3, 4]], "rule": "keep_out"}
    for bottom, fair in (4.1, False), (3, True):
        high = {"name": "high", "box": [[3, bottom], [5, 7.5]], "rule": "keep_out"}
        pool = hall.task(zones=[low, high], gaps=False).pool
        ends = pool.places[pool.ends]
        across = (ends[:, :, 0].min(axis=1) < 3) & (ends[:, :, 0].max(axis=1) > 5)
        assert (across & (ends[:, :, 1] < 5).all(axis=1)).any() == fair


def test_a_slit_beyond_an_avoided_zone_costs_none_of_the_trips_that_go_round_that_zone(hall):
    hall.map("floor", [((3.5, 4.2), (3.9, 4.6), 0)])
    yard = {"name": "yard", "box": [[2, 3], [6, 7]], "rule": "avoid"}
    post = {"name": "post", "box": [[4.1, 4.2], [4.5, 4.6]], "rule": "keep_out"}
    alone, with_slit = (
        hall.task(zones=zones, gaps=False).pool.avoids[:, 0].sum()
        for zones in ([yard], [yard, post])
    )
    assert with_slit > 0.9 * alone > 0
