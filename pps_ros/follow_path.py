"""The follower that leaves a route to the robot's own Nav2 controller, through `FollowPath`."""

import math
import time
from functools import partial
from typing import Any

from action_msgs.msg import GoalStatus
from nav_msgs.msg import Path
from rclpy.action import ActionClient
from rclpy.action.client import ClientGoalHandle
from rclpy.task import Future
from std_msgs.msg import Header

from pps_core.errors import InputError
from pps_core.study.runtime.robot import Phase
from pps_ros import robot_messages as messages
from pps_ros.driving.curve import Curve
from pps_ros.driving.follower import Limits
from pps_ros.driving.geometry import Pose2D, wrap
from pps_ros.driving.plan import Leg
from pps_ros.driving.reasons import Ending, Reason
from pps_ros.driving.settings import Settings
from pps_ros.map_messages import MAP, pose_message, route_message
from pps_ros.node import Node

RENEW = 0.25  # the share of `controller_horizon` after which the controller is given more
INSIST = 5.0  # seconds for which a cancellation is repeated, until its goal has ended
STRIDE = 2  # of a curve's points from one pose of a path to the next, so about a costmap's cell
TURNED = 1.0  # radians of a turn on the spot that may have used up the controller's patience
SET_OFF = 0.5  # metres within which it may have
PLUGINS = "controller_id", "goal_checker_id", "progress_checker_id", "path_handler_id"


class Controller:
    """The client of Nav2's controller server. It outlives a run, to cancel its goals."""

    def __init__(self, node: Node, settings: Settings) -> None:
        try:
            from nav2_msgs.action import FollowPath
        except ImportError:
            raise InputError(
                "parameter follow_path: nav2_msgs is not installed; install it, or set this to ''"
            ) from None
        self._node, self._name, self._action = node, settings.follow_path, FollowPath
        self._plugins = {
            name: getattr(settings, name) for name in PLUGINS if getattr(settings, name)
        }
        if missing := self._plugins.keys() - FollowPath.Goal.get_fields_and_field_types():
            raise InputError(f"parameter {missing.pop()}: this Nav2 has none; leave it out")
        self._client = ActionClient(node, FollowPath, self._name)
        self._cancelling: list[tuple[ClientGoalHandle, Future, float]] = []
        node.every(0.2, self._insist)

    def complaint(self) -> str:
        if self._client.server_is_ready():
            return ""
        return f"nothing serves {self._name}; start Nav2, or set follow_path to '' to do without"

    def send(self, curve: Curve, first: int, last: int) -> Future:
        """Send the part of a curve between two of its points."""
        if complaint := self.complaint():
            raise Ending(Reason.CONTROLLER_FAILED, complaint)
        places = curve.points[[*range(first, last, STRIDE), last]].tolist()
        # Nav2 gives up on a last pose that is dated after its newest transform. Time 0 is "latest".
        path: Path = route_message(Header(frame_id=MAP), places)
        path.header = messages.header(messages.clock(self._node), MAP)
        if last == len(curve.points) - 1 and curve.final_yaw is not None:
            path.poses[-1].pose = pose_message(places[-1][0], places[-1][1], curve.final_yaw)
        return self._client.send_goal_async(self._action.Goal(path=path, **self._plugins))

    def cancel(self, goal: ClientGoalHandle, result: Future) -> None:
        goal.cancel_goal_async()
        self._cancelling.append((goal, result, time.monotonic() + INSIST))

    def explain(self, status: int, result: Any) -> str:
        """Why a goal did not succeed."""
        cause = messages.nav2_error(result)
        what = "was cancelled" if status == GoalStatus.STATUS_CANCELED else "failed"
        return ": ".join(
            filter(None, [f"Nav2's goal {what}", cause, getattr(result, "error_msg", "")])
        )

    def _insist(self) -> None:
        now = time.monotonic()
        self._cancelling = [c for c in self._cancelling if not c[1].done() and now < c[2]]
        for goal, _, _ in self._cancelling:
            goal.cancel_goal_async()


class Delegate:
    """The controller gets a curve a few metres at a time, so it soon stops if the driver dies.

    Each goal replaces the one before it, so only the newest one's outcome counts. The controller
    turns on the spot as it sees fit, and its costmap and speed filter stay in charge.
    """

    guards = True

    def __init__(self, controller: Controller, settings: Settings) -> None:
        self.limits = Limits(settings.controller_tolerance, math.pi, settings.controller_timeout)
        self._controller, self._horizon = controller, settings.controller_horizon
        self._curve: Curve | None = None
        self._sent_at = 0.0  # the metres that the robot had come when the newest goal was sent
        self._sent_from: Pose2D | None = None  # its pose then; None if that goal was a second try
        self._newest: Future | None = None
        self._running: dict[Future, ClientGoalHandle] = {}  # by its result
        self._succeeded, self._failure, self._released = False, "", False
        self._stalled = False  # whether the failure is for want of progress

    def steer(self, leg: Leg | Curve, pose: Pose2D, seconds: float) -> None:
        if again := self._was_turning(leg, pose):
            self._failure, self._stalled = "", False
        if self._failure:
            raise Ending(Reason.CONTROLLER_FAILED, self._failure)
        if not isinstance(leg, Curve):
            return
        come = leg.foot(pose)[0]
        due = not self._has_the_end(leg) and come > self._sent_at + RENEW * self._horizon
        if leg is not self._curve or due or again:
            self._curve, self._sent_at, self._succeeded = leg, come, False
            self._sent_from = None if again else pose
            first = leg.index(come) if due or again else 0
            self._newest = self._controller.send(leg, first, leg.index(come + self._horizon))
            self._newest.add_done_callback(self._on_reply)

    def completed(self, leg: Leg | Curve, pose: Pose2D) -> bool:
        if not isinstance(leg, Curve):
            return True
        if leg is not self._curve or not self._succeeded or not self._has_the_end(leg):
            return False
        if (left := leg.remaining(pose)) > self.limits.aside:
            raise Ending(Reason.CONTROLLER_FAILED, f"Nav2 stopped {left:.1f} m before the end")
        return True

    def release(self) -> None:
        self._released = True
        while self._running:
            result, goal = self._running.popitem()
            self._controller.cancel(goal, result)

    def _was_turning(self, leg: Leg | Curve, pose: Pose2D) -> bool:
        """Whether a journey was given up only since Nav2's progress checker counts no turning."""
        if not self._stalled or self._sent_from is None or leg.phase != Phase.TRAVELLING:
            return False
        turned = abs(wrap(pose.yaw - self._sent_from.yaw))
        return leg is self._curve and turned > TURNED and pose.distance(self._sent_from) < SET_OFF

    def _has_the_end(self, curve: Curve) -> bool:
        return curve is self._curve and self._sent_at + self._horizon >= curve.length

    def _on_reply(self, reply: Future) -> None:
        goal = reply.result()
        if not goal.accepted:
            self._failure = "Nav2 refused the path; is its controller server active?"
            return
        result = goal.get_result_async()
        self._running[result] = goal
        result.add_done_callback(partial(self._on_result, reply))
        if self._released:  # a stop has overtaken the reply
            self.release()

    def _on_result(self, reply: Future, result: Future) -> None:
        self._running.pop(result, None)
        outcome = result.result()
        if outcome.status == GoalStatus.STATUS_SUCCEEDED:
            self._succeeded |= reply is self._newest
        elif reply is self._newest or outcome.status == GoalStatus.STATUS_CANCELED:
            self._failure = self._controller.explain(outcome.status, outcome.result)
            self._stalled = messages.nav2_error(outcome.result) == "failed to make progress"
