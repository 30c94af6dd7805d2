"""Routes in metres, driven by the pilot on the faulty base and judged on its true pose."""

import math
from concurrent.futures import Future
from dataclasses import replace
from itertools import groupby, pairwise
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from rclpy.serialization import serialize_message
from ros.robot.bench import FAULTS, Bench, configured
from ros.robot.rig import trip

from pps_core.errors import InputError
from pps_core.maps import lines
from pps_core.scene import Floor, Layout
from pps_core.study.messages import Step
from pps_ros import robot_messages as messages
from pps_ros.driving.geometry import STILL, Pose2D
from pps_ros.driving.pilot import Pilot
from pps_ros.driving.safety import Scan
from pps_ros.driving.settings import BaseSettings, Settings
from pps_ros.driving.trip import RouteCourse

BOX = (1.0, 0.0, 3.0, 2.0)
ROUND_THE_BOX = (0, 0), (3, 0), (3, 2), (1.5, 3.5), (0, 3.5)  # it grazes two sides
BENCHES = {
    "real": lambda: Bench(base=BaseSettings(**FAULTS)),
    "sim": lambda: Bench(configured(Settings, "sim"), configured(BaseSettings, "sim")),
}


def driven(bench, phase="demonstrating"):
    return np.array([(truth.x, truth.y) for now, _, truth in bench.trace if now == phase])


def runs(bench):
    """How often it set off during the demonstration."""
    commands = (command for phase, command, _ in bench.trace if phase == "demonstrating")
    return sum(moving for moving, _ in groupby(commands, lambda command: command.linear > 0))


@pytest.mark.parametrize("kind", BENCHES)
def test_a_route_with_corners_is_one_smooth_run_within_the_limits(kind):
    bench, lesson = BENCHES[kind](), trip(*ROUND_THE_BOX, walls=[BOX])
    assert bench.perform(lesson) == "finished"
    assert runs(bench) == 1
    assert lines.gap(driven(bench), lesson.route) < 0.12
    assert bench.base.truth.distance(Pose2D(0, 3.5)) < 0.05
    limits = bench.settings
    for (_, before, _), (_, after, _) in pairwise(bench.trace):
        assert 0 <= after.linear <= limits.max_speed + 1e-9
        assert abs(after.angular) <= limits.max_turn
        assert abs(after.linear - before.linear) * limits.rate < limits.max_acceleration + 1e-9


@pytest.mark.parametrize("kind", BENCHES)
@settings(derandomize=True, max_examples=10, deadline=None)
@given(seed=st.integers(0, 10_000))
@example(seed=151)  # a tight bend
@example(seed=180)  # one that allows next to no speed
@example(seed=185)  # two hairpins within centimetres
def test_any_line_is_driven_to_its_end_however_it_doubles_back(kind, seed):
    rng = np.random.default_rng(seed)
    corners = rng.normal(0, rng.choice([0.01, 0.1, 0.5], (5, 1)), (5, 2)).cumsum(axis=0).clip(-1.5)
    bench, lesson = BENCHES[kind](), trip(*corners)
    assert bench.perform(lesson) == "finished"
    assert lines.gap(driven(bench), lesson.route) < 0.2
    assert bench.base.truth.distance(Pose2D(*corners[-1])) < 0.1


@pytest.mark.parametrize(
    "corners",
    [
        [(0, 0), (2, 0), (2, 1), (1, 1), (1, -1)],
        [(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)],
        [(0, 0), (1, 0), (0, 0)],
        [(1, 1), (1, 1)],
    ],
)
def test_a_route_that_meets_itself_is_driven_whole(corners):
    bench, lesson = Bench(), trip(*corners)
    assert bench.perform(lesson) == "finished"
    assert lines.length(driven(bench)) == pytest.approx(lines.length(lesson.route), abs=0.35)


def test_it_is_slow_throughout_a_slow_zone_and_only_there():
    bench = Bench()
    bench.perform(trip((0, 0), (4.5, 0), paces=lambda r: np.where(abs(r[:, 0] - 2) < 0.6, 0.5, 1)))
    speeds = [(truth.x, command.linear) for _, command, truth in bench.trace]
    assert {round(speed, 6) for x, speed in speeds if 1.5 <= x <= 2.7} == {0.1}
    assert {round(speed, 6) for x, speed in speeds if 0.3 < x < 1.2 or 3 < x < 4.2} == {0.2}


@pytest.mark.parametrize("wall", [(1.0, -2.0, 1.1, 3.0), (1.0, -2.0, 2.0, 6.0)])
def test_travel_goes_round_a_barrier_however_thin_or_long(wall):
    bench, lesson = Bench(), trip((3, 0), (3, -1), walls=[wall])
    assert bench.perform(lesson) == "finished"
    journey = driven(bench, "travelling")
    assert all(lesson.allows(*lesson.cell(Pose2D(*place))) for place in journey)
    assert lines.length(journey) < 2 * wall[3] + 4
    first = next(truth for phase, _, truth in bench.trace if phase == "demonstrating")
    assert first.distance(Pose2D(3)) < 0.05 and first.yaw == pytest.approx(-math.pi / 2, abs=0.1)


@pytest.mark.parametrize(
    ("wall", "reason"),
    [((-2, -2, 0.5, 8), "finished"), ((-2, -2, 1, 8), "no route"), ((1, -2, 1.1, 8), "no route")],
)
def test_a_real_robot_leaves_a_blocked_place_only_by_a_short_move(wall, reason):
    bench = Bench()
    assert bench.perform(trip((2, 0), (2, 1), walls=[wall])) == reason
    assert (bench.base.truth == Pose2D()) == (reason == "no route")


def test_a_turned_floor_is_travelled_in_its_own_frame():
    flat = trip((3, 0), (3, -1), walls=[(1.0, -2.0, 2.0, 1.0)])
    floor = replace(flat.floor, x=2.0, y=-2.0, yaw=math.pi / 2)
    bench, lesson = Bench(), replace(flat, floor=floor, route=flat.route[:, ::-1] * (-1, 1))
    assert bench.perform(lesson) == "finished"
    assert driven(bench, "travelling")[:, 0].min() < -1


def test_it_stands_still_and_can_be_stopped_while_its_journey_is_planned():
    bench, planned = Bench(), Future()
    bench.pilot = Pilot(
        Settings(), bench.endings.append, SimpleNamespace(submit=lambda *_: planned)
    )
    bench.wait(0.2)
    bench.pilot.arm(bench.now)
    bench.pilot.start(trip((3, 0), (3, 1)), bench.now)
    bench.wait(5.0)
    assert bench.trace[-1] == ("announcing", STILL, Pose2D())
    bench.pilot.tick(bench.now + 1, 0.05)
    assert bench.pilot.latch.reason == "stale pose"


def under_way(lesson):
    bench = Bench()
    bench.pilot.start(lesson, bench.now)
    while bench.base.truth.x < 1.5:
        bench.tick()
    return bench


@pytest.mark.parametrize(
    ("push", "reason"),
    [
        (Pose2D(0, 0.22), "left the path"),
        (Pose2D(0, -0.17), "left the area"),
        (None, "no progress"),
    ],
)
def test_the_watchdogs_hold_on_a_route(push, reason):
    bench = under_way(trip((0, 0), (5, 0), walls=[(0.5, -2, 3, 0.1)]))
    bench.pilot.tracker.fix(bench.now, bench.base.truth.then(push or Pose2D()))
    held = bench.base.truth
    for _ in range(100):
        bench.base.place(held)
        bench.tick()
    assert bench.pilot.latch.reason == reason and bench.trace[-1][1] == STILL


@pytest.mark.parametrize(("degrees", "stops"), [(60, True), (-30, False)])
def test_the_laser_is_obeyed_where_the_route_leads(degrees, stops):
    bench = under_way(trip((0, 0), (1.6, 0), (1.6, 2)))
    bench.pilot.scan = Scan(np.array([0.42]), np.radians([degrees]), bench.now)
    bench.tick()
    assert (bench.pilot.latch is not None and bench.pilot.latch.reason == "obstacle") == stops


@pytest.mark.parametrize(
    ("change", "mention"),
    [
        ({"route": np.array([(0.0, 1.0), (4.0, 1.0)])}, r"blocked at \(1.[23]0, 1.00\)"),
        ({"route": np.array([(0.0, 0.0), (-9.0, 0.0)])}, "off the floor"),
        ({"route": np.array([(0.0, 0.0), (math.nan, 0.0)])}, "finite places"),
        ({"route": np.array([(0.0, 0.0), (1e8, 0.0)])}, "at most 2000 m"),
        ({"route": np.zeros((1, 2))}, "2 to 10000 places"),
        ({"paces": np.array([1.0, math.nan])}, "above 0"),
        ({"paces": np.ones(3)}, "no paces, or 2"),
    ],
)
def test_a_route_that_cannot_be_driven_is_refused(change, mention):
    with pytest.raises(InputError, match=mention):
        replace(trip((0, 0), (0.1, 0), walls=[BOX]), **change)


def test_the_goal_for_a_large_map_is_small_and_keeps_thin_barriers_and_the_routes_gap():
    drivable = np.ones((1674, 1006), dtype=bool)
    drivable[100], drivable[500:600], drivable[500:600, 400] = False, False, True
    layout = Layout(Floor(1006, 1674, cell=0.03, radius=0.22), drivable, np.empty((0, 2)))
    step = Step(1, "demonstration", route=((12.015, 14.0), (12.015, 19.0)), paces=(0.5, 1.0))
    goal = messages.to_goal(RouteCourse.of(layout, step))
    assert len(serialize_message(goal)) < 200_000
    received = messages.from_goal(goal)
    assert received.route.tolist() == [[12.015, 14.0], [12.015, 19.0]]
    assert received.paces.tolist() == [0.5, 1.0]
    assert not received.allows(*received.cell(Pose2D(5.0, 3.015)))


@pytest.mark.parametrize("seed", range(4))
def test_a_busy_computer_slows_the_simulated_robot_and_does_not_stop_it(seed):
    """Ticks come late, and what the base reports comes about 0.15 s later still."""
    rng, bench, lesson = np.random.default_rng(seed), BENCHES["sim"](), trip(*ROUND_THE_BOX)
    pilot, base, now, unread = bench.pilot, bench.base, bench.now, []
    pilot.start(lesson, now)
    while pilot.run:
        now += (stall := max(0.02, rng.exponential(0.04)))
        unread += base.advance(now)[0]
        base.command(pilot.tick(now, min(stall, 0.2)), now)
        while unread and unread[0].stamp < now - rng.exponential(0.15):
            reading = unread.pop(0)
            pilot.tracker.odometry(reading.stamp, reading.pose, reading.stamp)
    assert bench.endings[-1].reason == "finished"
