"""Routes through `FollowPath`, against a stand-in for Nav2's controller server."""

import math
import signal
import threading
from dataclasses import replace

import numpy as np
import pytest
from geometry_msgs.msg import Twist
from nav2_msgs.action import FollowPath
from rclpy.action import ActionServer, CancelResponse, GoalResponse
from rclpy.task import Future
from ros.graph import Graph, until
from ros.robot.rig import RealRig, course, trip

from pps_core.errors import InputError
from pps_core.maps import lines
from pps_interfaces.msg import Heartbeat
from pps_ros import robot_messages as messages
from pps_ros.driving.geometry import STILL, Pose2D, Velocity, clamp
from pps_ros.driving.settings import Settings
from pps_ros.follow_path import Controller
from pps_ros.map_messages import read_pose

LONG = trip((0, 0), (9, 0))


class StandIn:
    """Steers for a point on the newest path. As in Nav2, a new goal aborts the one before it.

    `mood` may be refuse, fail, lie (succeed at once) or stall. `gate` holds up the next reply.
    It gives up `impatient` times, each once the robot has turned by 80 degrees.
    """

    def __init__(self, rig):
        self.rig, self.mood, self.gate = rig, "", None
        self.paths, self.cancelled, self.goal = [], 0, None
        self.impatient, self.stamps = 0, set()
        node, self._ends = rig.graph.node, {}
        self._commands = node.create_publisher(Twist, "/cmd_vel", 1)
        ActionServer(
            node,
            FollowPath,
            "/follow_path",
            self._result,
            goal_callback=self._admit,
            handle_accepted_callback=self._start,
            cancel_callback=lambda _: CancelResponse.ACCEPT,
        )
        node.create_timer(0.05, self._tick)

    def _admit(self, goal):
        self.paths.append(np.array([read_pose(pose.pose) for pose in goal.path.poses]))
        self.stamps |= {messages.seconds(pose.header.stamp) for pose in goal.path.poses}
        self._began = self.rig.truth
        if self.gate:
            self.gate.wait(30)
        return GoalResponse.REJECT if self.mood == "refuse" else GoalResponse.ACCEPT

    def _start(self, goal):
        if self.goal:
            self._ends[id(self.goal)].set_result("abort")
        self.goal, self._ends[id(goal)] = goal, Future()
        goal.execute()

    async def _result(self, goal):
        end = await self._ends[id(goal)]
        getattr(goal, end)()
        return FollowPath.Result(error_code=105 if end == "abort" else 0)

    def _tick(self):
        if self.goal is None:
            return
        path, robot = self.paths[-1], self.rig.truth
        gaps = np.hypot(path[:, 0] - robot.x, path[:, 1] - robot.y)
        ahead = robot.sees(Pose2D(*path[min(gaps.argmin() + 8, len(path) - 1)]))
        bearing = math.atan2(ahead.y, ahead.x)
        velocity = Velocity(0.9 * (abs(bearing) < 0.6), clamp(4 * bearing, 2.5))
        end = "succeed" if gaps[-1] < 0.25 or self.mood == "lie" else None
        end = (
            "canceled" if self.goal.is_cancel_requested else "abort" if self.mood == "fail" else end
        )
        if self.impatient and abs(self._began.sees(robot).yaw) > 1.4:
            end, self.impatient = "abort", self.impatient - 1
        self._commands.publish(messages.to_twist(STILL if end or self.mood else velocity))
        if end:
            self.cancelled += end == "canceled"
            self._ends[id(self.goal)].set_result(end)
            self.goal = None


def start(graph, **driver):
    rig = RealRig(graph)
    rig.nav2 = StandIn(rig)
    options = {"pause": 0.1, "max_speed": 1.0, "max_turn": 3.0, "controller_horizon": 2.0}
    rig.start("nav2_humble", localiser_gap=0.0, **options, **driver).reset()
    until(lambda: rig.arm().message == "armed")
    return rig


@pytest.fixture(scope="module")
def shared_rig(tmp_path_factory):
    with Graph(tmp_path_factory.mktemp("nav2")) as graph:
        yield start(graph, controller_timeout=4.0)


@pytest.fixture
def rig(shared_rig):
    shared_rig.reset()
    nav2 = shared_rig.nav2
    until(lambda: nav2.goal is None)
    nav2.mood, nav2.gate, nav2.paths, nav2.cancelled = "", None, [], 0
    nav2.impatient = 0
    yield shared_rig
    print(shared_rig.driver.output)


def test_a_path_handler_is_refused_by_a_nav2_that_has_none():
    with pytest.raises(InputError, match="path_handler_id: this Nav2 has none"):
        Controller(None, Settings(follow_path="/follow_path", path_handler_id="Narrow"))


def test_the_controller_is_given_the_journey_and_then_the_route_piece_by_piece(rig):
    lesson = trip((1, 0), (1, 1.5), (2.5, 2))
    rig.ranges = [0.15] * 4  # obstacles are left to the controller
    assert rig.send(lesson).result().reason == "finished"
    journey, *pieces = rig.nav2.paths
    assert journey[-1] == pytest.approx((1, 0, math.pi / 2), abs=0.02)
    assert len(pieces) > 1 and all(lines.length(piece[:, :2]) < 2.1 for piece in pieces)
    assert max(lines.distances(piece[:, :2], lesson.route).max() for piece in pieces) < 0.08
    assert (*pieces[0][0, :2], *pieces[-1][-1, :2]) == pytest.approx((1, 0, 2.5, 2))
    assert rig.truth.distance(Pose2D(2.5, 2)) < 0.3 and rig.status.phase == "idle"
    assert rig.nav2.stamps == {0}  # so Nav2 takes its latest transform, however late that is


@pytest.mark.parametrize(
    ("start", "reason", "goals"), [(-0.6, "finished", 3), (0, "controller failed", 1)]
)
def test_only_a_journey_is_sent_again_if_nav2_gave_up_while_it_turned(rig, start, reason, goals):
    rig.nav2.impatient = 1
    assert rig.send(trip((start, 0), (start - 0.6, 0))).result().reason == reason
    assert len(rig.nav2.paths) == goals


def test_the_steps_of_a_grid_task_are_not_left_to_it(rig):
    reverse = course("..", (1, 0, 0), (0, 0, 0), cell=0.2, x=-0.3, y=-0.1)
    assert rig.send(reverse).result().reason == "finished" and not rig.nav2.paths


@pytest.mark.parametrize(
    ("mood", "reason", "detail"),
    [
        ("refuse", "controller failed", "refused the path"),
        ("fail", "controller failed", "failed: failed to make progress"),
        ("lie", "controller failed", "stopped 1.5 m before the end"),
        ("stall", "no progress", "for 4 s"),
    ],
)
def test_a_goal_that_is_not_driven_to_its_end_is_never_finished(rig, mood, reason, detail):
    rig.nav2.mood = mood
    result = rig.send(trip((0, 0), (1.5, 0))).result()
    assert result.reason == reason and detail in result.detail
    until(lambda: rig.status.phase == "disarmed" and rig.nav2.goal is None)


@pytest.mark.parametrize("reason", ["stopped", "cancelled", "tablet lost", "left the path"])
def test_whatever_ends_a_demonstration_cancels_the_goal(rig, reason):
    rig.beat = Heartbeat(study=reason)
    until(lambda: rig.status.study == reason)
    rig.arm()
    goal = rig.send(LONG)
    rig.moving()
    if reason == "stopped":
        rig.stop()
    elif reason == "cancelled":
        goal.cancel()
    elif reason == "tablet lost":
        rig.beat = Heartbeat(study=reason, stops=1, reason=reason)
    else:
        rig.nav2.mood = "stall"
        for sideways in (0.2, 0.4, 0.6, 0.8):  # in steps too small to be jumps
            rig.localise(replace(rig.truth, y=sideways))
            until(lambda y=sideways: rig.status.pose.pose.position.y > y - 0.05)
    assert goal.result().reason == reason
    until(lambda: rig.nav2.cancelled and rig.nav2.goal is None)
    rig.stopped()
    assert rig.truth.x < 8


def test_a_signal_that_overtakes_the_controllers_reply_still_cancels(graph):
    rig = start(graph)
    rig.nav2.gate = threading.Event()
    rig.send(LONG)
    until(lambda: rig.nav2.paths)
    rig.driver.send_signal(signal.SIGHUP)
    until(lambda: "shutdown" in rig.driver.output)
    rig.nav2.gate.set()
    until(lambda: rig.nav2.cancelled)
    assert rig.driver.wait(60) == 0


def test_if_the_driver_is_killed_the_robot_stops_within_the_horizon(graph):
    rig = start(graph)
    rig.send(LONG)
    rig.moving()
    rig.driver.end(signal.SIGKILL)
    killed_at = rig.truth.x
    until(lambda: rig.nav2.goal is None)
    assert rig.truth.x < killed_at + 2.0


def test_without_a_server_it_says_so_and_does_not_move(graph):
    rig = RealRig(graph).start("nav2_humble")
    rig.reset()
    assert "nothing serves /follow_path" in rig.arm().message
    assert rig.send(LONG).result().reason == "controller failed" and rig.truth == Pose2D()
