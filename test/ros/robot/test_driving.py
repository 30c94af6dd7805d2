"""Planning, control and tracking against the faulty base, judged on its true pose."""

import math
from dataclasses import replace
from itertools import groupby, pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from ros.robot.bench import FAULTS, Bench, configured, course_from, miss
from ros.robot.rig import course
from ros.workspace import REPOSITORY

from pps_core import load_task
from pps_core.errors import InputError
from pps_core.scene import steps_from
from pps_core.study.runtime.robot import MOVING, Phase
from pps_interfaces.action import Demonstrate
from pps_interfaces.msg import RobotStatus
from pps_ros.driving import plan
from pps_ros.driving.base import Base
from pps_ros.driving.geometry import STILL, Pose2D, Velocity
from pps_ros.driving.reasons import Reason
from pps_ros.driving.settings import BaseSettings, Settings
from pps_ros.driving.tracking import Tracker

AT_ORIGIN = {"x": -0.25, "y": -0.25}
ROOM = "..... ..... ..... ....."


def shown(bench):
    """The movements of the last demonstration, as an onlooker would name them."""

    def name(command):
        if command.linear:
            return "forward" if command.linear > 0 else "reverse"
        return "still" if command == STILL else "left" if command.angular > 0 else "right"

    names = (name(command) for phase, command, _ in bench.trace if phase == "demonstrating")
    runs = [(name, len(list(ticks)) / bench.settings.rate) for name, ticks in groupby(names)]
    return [name for name, seconds in runs if seconds > 1.0]


def test_it_takes_exactly_the_policys_steps():
    steps = [(0, 0, 0), (1, 0, 0), (2, 0, 0), (2, 0, 90), (2, 1, 90), (2, 1, 90), (2, 0, 90)]
    bench = Bench()
    assert bench.perform(course(ROOM, *steps, (2, 0, 0), **AT_ORIGIN)) == "finished"
    assert shown(bench) == ["forward", "left", "forward", "still", "reverse", "right"]


def test_without_a_heading_it_turns_to_face_each_step():
    bench = Bench()
    bench.perform(course(ROOM, (0, 0), (0, 1), (0, 2), (1, 2), **AT_ORIGIN))
    assert shown(bench) == ["left", "forward", "right", "forward"]


def test_it_is_slow_throughout_a_slow_zone_and_only_there():
    lesson = course("." * 8, *((column, 0, 0) for column in range(8)), **AT_ORIGIN)
    bench = Bench()
    bench.perform(replace(lesson, paces=(1, 1, 1, 0.5, 0.5, 1, 1, 1)))
    speeds = [(truth.x, command.linear) for _, command, truth in bench.trace]
    assert {round(speed, 6) for x, speed in speeds if 1.5 <= x <= 2.5} == {0.1}
    assert {round(speed, 6) for x, speed in speeds if 0.3 < x < 1.2 or 2.8 < x < 3.2} == {0.2}


def test_a_step_sideways_is_refused():
    with pytest.raises(InputError, match="waypoint 1 is a step sideways"):
        course(ROOM, (0, 0, 0), (0, 1, 0))


@pytest.mark.parametrize("name", ["training", "navigation", "rescue"])
def test_with_faults_it_keeps_to_free_cells_and_limits_and_ends_in_place(name):
    task = load_task(name)
    lessons = [
        course_from(task, state, x=3.0, y=-2.0, yaw=0.7)
        for state in np.random.default_rng(0).choice(task.states, 5)
    ]
    start = lessons[-1].pose(lessons[-1].waypoints[0])
    bench = Bench(base=BaseSettings(x=start.x, y=start.y, **FAULTS))
    limits = bench.settings
    for lesson in lessons:
        assert bench.perform(lesson) == "finished"
        cells, degrees = miss(lesson, bench.base.truth)
        assert cells < 0.25 and degrees < 10
        assert all(lesson.allows(*lesson.cell(truth)) for _, _, truth in bench.trace)
        assert all(command == STILL for phase, command, _ in bench.trace if phase == "announcing")
        for (_, before, _), (_, after, _) in pairwise(bench.trace):
            assert abs(after.linear) <= limits.max_speed and abs(after.angular) <= limits.max_turn
            assert abs(after.linear - before.linear) * limits.rate < limits.max_acceleration + 1e-9
            turning = abs(after.angular - before.angular) * limits.rate
            assert turning < limits.max_turn_acceleration + 1e-9


def test_slip_is_hidden_from_odometry():
    base = Base(BaseSettings(slip=0.05, command_timeout=0.0), 0.0)
    base.command(Velocity(0.0, 0.1), 0.0)
    for second in range(1, 21):
        odometry, _ = base.advance(float(second))
    assert odometry[-1].pose.yaw == pytest.approx(2.0)
    assert base.truth.yaw == pytest.approx(1.9, abs=0.02)


def test_delay_and_drops_are_as_set():
    base = Base(BaseSettings(delay=0.1, drop=0.2), 0.0)
    ages = [t / 100 - r.stamp for t in range(1, 1001) for r in base.advance(t / 100)[0]]
    assert 750 < len(ages) < 850 and 0.049 < min(ages) <= max(ages) < 0.061


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.integers(0, 10_000))
def test_travel_is_a_shortest_way_through_free_cells(seed):
    rng = np.random.default_rng(seed)
    picture = " ".join("".join(row) for row in rng.choice([".", "#"], (7, 7), p=[0.75, 0.25]))
    lesson = course(f".{picture[1:]}", (0, 6))
    steps = steps_from(lesson.drivable, 0, 6)
    row, column = rng.choice(np.argwhere(np.isfinite(steps)))
    here = Pose2D(*lesson.floor.to_map(column, row))
    legs = plan.travel(lesson, here, Settings())
    assert sum(leg.length for leg in legs) == pytest.approx(steps[row, column] * 0.5)
    for leg in legs:
        for back in np.linspace(0, leg.length, 30):
            assert lesson.allows(*lesson.cell(leg.end.then(Pose2D(-back))))


@pytest.mark.parametrize(
    ("picture", "start", "reason"),
    [("#...", 3, "finished"), ("##..", 3, "no route"), (".#..", 3, "no route")],
)
def test_a_real_robot_leaves_a_blocked_cell_only_by_a_short_move(picture, start, reason):
    bench = Bench()
    assert bench.perform(course(picture, (start, 0), **AT_ORIGIN)) == reason
    assert (bench.base.truth == Pose2D()) == (reason == "no route")


def test_by_default_odometry_is_stale_after_half_a_second():
    bench = Bench()
    bench.pilot.start(course(ROOM, (0, 0), (1, 0), **AT_ORIGIN), bench.now)
    bench.wait(3.0)
    assert bench.pilot.tick(bench.now + 0.49, 0.05) != STILL
    assert bench.pilot.tick(bench.now + 0.51, 0.05) == STILL
    assert bench.pilot.latch.reason == "stale pose"


def test_between_demonstrations_a_new_fix_is_welcome_but_reset_odometry_disarms():
    bench = Bench()
    bench.pilot.tracker.fix(bench.now, Pose2D(4.0, 4.0))
    bench.wait(0.2)
    assert bench.pilot.phase == "idle"
    bench.base.place(Pose2D(-2.0))
    bench.wait(0.2)
    assert bench.pilot.latch.reason == "pose jumped"


@pytest.mark.parametrize(("localiser", "reason"), [(True, "finished"), (False, "not localised")])
def test_behind_nav2_it_does_not_drive_far_without_the_localiser(localiser, reason):
    bench = Bench(configured(Settings, "nav2"), BaseSettings(localiser=localiser))
    bench.pilot.monitored = True
    bench.pilot.tracker.fix(bench.now, Pose2D())
    assert bench.perform(course(ROOM, (4, 0), **AT_ORIGIN)) == reason
    assert bench.base.truth.x > 0.9


def test_a_collision_monitor_that_goes_away_stops_it():
    bench = Bench(configured(Settings, "nav2"), BaseSettings(localiser=True))
    bench.pilot.monitored = True
    bench.pilot.start(course(ROOM, (4, 0), **AT_ORIGIN), bench.now)
    bench.wait(4.0)
    assert bench.trace[-1][1] != STILL
    bench.pilot.monitored = False
    bench.tick()
    assert bench.trace[-1][1] == STILL and bench.pilot.latch.reason == "unguarded"


def test_the_simulated_robot_is_brisk():
    task = load_task("navigation")
    bench = Bench(configured(Settings, "sim"), configured(BaseSettings, "sim"))
    for state in np.random.default_rng(0).choice(task.states, 20):
        assert bench.perform(course_from(task, state)) == "finished"
    assert bench.now / 20 < 10


def test_a_late_fix_is_matched_with_the_odometry_of_its_own_time():
    tracker = Tracker(Settings())
    for stamp in (1.0, 2.0, 3.0):
        tracker.odometry(stamp, Pose2D(0.1 * stamp), stamp)
    tracker.fix(1.5, Pose2D(5.0, 5.0, math.pi / 2))
    tracker.fix(1.2, Pose2D(9.0, 9.0))  # overtaken
    assert tracker.pose.distance(Pose2D(5.0, 5.15)) < 1e-9


@pytest.mark.parametrize(("stamp", "localised"), [(59.5, True), (1.0, False)])
def test_a_fix_from_before_the_odometry_is_kept_but_trusted_only_if_recent(stamp, localised):
    tracker = Tracker(Settings())
    tracker.fix(stamp, Pose2D(5.0, 5.0))
    tracker.odometry(60.0, Pose2D(1.0, 2.0, 3.0), 60.0)
    assert tracker.localised == localised and tracker.pose.distance(Pose2D(5.0, 5.0)) < 1e-9


@pytest.mark.parametrize(("stamp", "x"), [(1.0, 0.0), (0.9, 0.0), (1.1, math.nan), (1.1, math.inf)])
def test_repeated_or_broken_odometry_is_no_news(stamp, x):
    tracker = Tracker(Settings())
    tracker.odometry(1.0, Pose2D(), measured_at=1.0)
    tracker.odometry(stamp, Pose2D(x), measured_at=2.0)
    assert tracker.measured_at == 1.0 and tracker.pose == Pose2D()


def test_the_action_and_the_manual_name_every_reason():
    manual = (REPOSITORY / "docs" / "physical-robot.md").read_text()
    for reason in Reason:
        assert getattr(Demonstrate.Result, reason.name) == reason.value
        assert f"`{reason.value}`" in manual


def test_the_status_message_names_the_drivers_phases_as_the_core_does():
    for phase in (Phase.DISARMED, Phase.IDLE, *MOVING):
        assert getattr(RobotStatus, phase.name) == phase == f"{phase}"
