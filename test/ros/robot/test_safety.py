"""Each rule, over DDS, with robot:=real: the base is seen moving, and then the zero command."""

import math
import re
import signal
import time
from dataclasses import replace
from pathlib import Path

import pytest
from action_msgs.msg import GoalStatus
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from ros.graph import Graph, until
from ros.robot.rig import RealRig, course

from pps_interfaces.msg import Heartbeat
from pps_ros import robot_messages as messages
from pps_ros.driving.geometry import STILL, Pose2D

LANE = "." * 60
ALONG = [(column, 1, 0) for column in range(60)]
HALL = course(f"{LANE} {LANE} {LANE}", *ALONG, x=-0.25, y=-0.75)  # it starts at the origin
AISLE = course(f"{'#' * 60} {LANE} {'#' * 60}", *ALONG, cell=0.2, x=-0.1, y=-0.3)


@pytest.fixture(scope="module")
def shared_rig(tmp_path_factory):
    with Graph(tmp_path_factory.mktemp("lab")) as graph:
        yield RealRig(graph).start()


@pytest.fixture
def rig(shared_rig):
    """Armed, at the origin, with a laser that sees nothing and no study."""
    shared_rig.reset()
    yield shared_rig
    print(shared_rig.driver.output)


def drive(rig, lesson=HALL):
    goal = rig.send(lesson)
    rig.moving()
    return goal


def assert_latched(rig, goal, reason):
    assert goal.result().reason == reason
    assert goal.reply.result().status == GoalStatus.STATUS_ABORTED
    rig.stopped()
    until(lambda: rig.status.phase == "disarmed")
    assert rig.status.reason == reason
    assert not rig.send(HALL).accepted
    rig.stays_still(5)


def test_it_starts_disarmed_and_silent(shared_rig):
    armed = next((i for i, s in enumerate(shared_rig.statuses) if s.armed_at), None)
    assert {status.phase for status in shared_rig.statuses[:armed]} == {"disarmed"}
    assert not shared_rig.statuses[0].simulated and shared_rig.commands_before_use == 0


def test_stop_is_latched_until_it_is_armed_again(rig):
    goal = drive(rig)
    assert rig.stop().success
    assert_latched(rig, goal, "stopped")
    rig.reset()
    drive(rig)


def test_disarming_stops_it(rig):
    goal = drive(rig)
    rig.arm(False)
    assert_latched(rig, goal, "disarmed")


def test_cancelling_stops_it_and_then_leaves_cmd_vel_to_others(rig):
    goal = drive(rig)
    goal.cancel()
    assert goal.result().reason == "cancelled"
    assert goal.reply.result().status == GoalStatus.STATUS_CANCELED
    rig.stopped()
    until(lambda: time.monotonic() - rig.commands[-1][0] > 0.5)
    assert rig.status.phase == "idle"


def test_stale_odometry_stops_it(rig):
    goal = drive(rig)
    rig.base_process.send_signal(signal.SIGSTOP)
    try:
        goal.result()
    finally:
        rig.base_process.send_signal(signal.SIGCONT)
    assert_latched(rig, goal, "stale pose")


def test_a_jump_of_the_odometry_stops_it(rig):
    goal = drive(rig)
    rig.place(Pose2D(5.0))
    assert_latched(rig, goal, "pose jumped")


def test_a_jump_of_the_localiser_stops_it_and_shows_in_diagnostics(rig):
    reports = rig.graph.listen(DiagnosticArray, "/diagnostics")
    goal = drive(rig)
    rig.localise(Pose2D(5.0))
    assert_latched(rig, goal, "pose jumped")
    until(lambda: reports and "pose jumped" in reports[-1].status[0].message)
    assert reports[-1].status[0].level == DiagnosticStatus.ERROR


@pytest.mark.parametrize(("lesson", "reason"), [(HALL, "left the path"), (AISLE, "left the area")])
def test_drifting_sideways_stops_it(rig, lesson, reason):
    goal = drive(rig, lesson)
    for sideways in (0.14, 0.28):  # in steps too small to be jumps
        rig.localise(replace(rig.truth, y=sideways, yaw=0.0))
        until(lambda y=sideways: rig.status.pose.pose.position.y > y - 0.05 or goal.reply.done())
    assert_latched(rig, goal, reason)


def test_no_progress_stops_it(rig):
    goal = drive(rig)
    held = rig.truth
    until(lambda: rig.place(held) or goal.reply.done())
    assert_latched(rig, goal, "no progress")


def test_an_obstacle_ahead_stops_it_but_not_one_behind(rig):
    rig.ranges = [math.inf, math.nan, 0.35, 0.0]  # ahead, left, behind, right
    goal = drive(rig)
    rig.ranges = [0.35, math.nan, math.inf, 0.0]
    assert_latched(rig, goal, "obstacle")


def test_a_laser_that_falls_silent_stops_it(rig):
    goal = drive(rig)
    rig.ranges = None
    assert_latched(rig, goal, "stale scan")


@pytest.mark.parametrize(
    ("next_beat", "reason"),
    [
        (None, "study lost"),
        (Heartbeat(study="b"), "study restarted"),
        (Heartbeat(study="a", stops=1, reason="tablet lost"), "tablet lost"),
    ],
)
def test_the_studys_heartbeat_stops_it(rig, next_beat, reason):
    rig.beat = Heartbeat(study="a")
    until(lambda: rig.status.study == "a")
    rig.arm()
    goal = drive(rig)
    rig.beat = next_beat
    assert_latched(rig, goal, reason)


def test_a_second_goal_is_rejected_and_the_first_goes_on(rig):
    goal = drive(rig)
    assert not rig.send(HALL).accepted
    rig.moving()
    assert not goal.reply.done()


def test_a_goal_from_before_the_last_arming_is_rejected(rig):
    goal = messages.to_goal(HALL)
    goal.armed_at = rig.status.armed_at
    rig.arm()
    assert not rig.send(goal).accepted


@pytest.mark.parametrize(
    "spoil",
    [
        lambda goal: setattr(goal, "waypoints", []),
        lambda goal: setattr(goal.waypoints[1], "column", 3),
        lambda goal: setattr(goal.waypoints[0], "column", -1),
        lambda goal: setattr(goal.waypoints[1], "heading", 45),
        lambda goal: setattr(goal.waypoints[0], "pace", math.nan),
        lambda goal: setattr(goal.floor.info.origin.position, "x", math.nan),
        lambda goal: setattr(goal.floor.info, "resolution", 0.0),
        lambda goal: setattr(goal.floor.header, "frame_id", "odom"),
        lambda goal: goal.floor.data.pop(),
        lambda goal: goal.floor.data.__setitem__(61, 100),
    ],
)
def test_a_malformed_goal_is_rejected(rig, spoil):
    goal = messages.to_goal(HALL)
    spoil(goal)
    assert not rig.send(goal).accepted
    assert rig.status.phase == "idle"


def test_a_real_robot_far_from_the_floor_refuses_with_a_reason(rig):
    seen = len(rig.commands)
    result = rig.send(course("..", (0, 0), (1, 0), x=3.0)).result()
    assert result.reason == "no route" and "3.26 m from the nearest free cell" in result.detail
    until(lambda: len(rig.commands) > seen)
    assert {velocity for _, velocity in rig.commands[seen:]} == {STILL} and rig.truth == Pose2D()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGTSTP])
def test_a_signal_stops_a_base_that_would_keep_its_last_command(graph, number):
    rig = RealRig(graph).start(base={"command_timeout": 0.0})
    rig.arm()
    goal = drive(rig)
    assert rig.driver.end(number) == 0
    rig.stopped()
    assert goal.result().reason == "shutdown" and "Traceback" not in rig.driver.output


def test_it_catches_every_signal_that_would_end_or_suspend_it_but_those_of_a_crash(rig):
    status = Path(f"/proc/{rig.driver.pid}/status").read_text()
    caught, ignored = (
        int(re.search(rf"Sig{kind}:\s+(\w+)", status)[1], 16) for kind in ("Cgt", "Ign")
    )
    others = {
        signal.Signals(n).name
        for n in signal.valid_signals()
        if not (caught | ignored) >> n - 1 & 1
    }
    harmless, crashes = {"CHLD", "CONT", "URG", "WINCH"}, {"SEGV", "BUS", "FPE", "ILL"}
    assert others <= {f"SIG{name}" for name in {"KILL", "STOP"} | harmless | crashes}
