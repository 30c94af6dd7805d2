"""The study's side of the driver: `pps_core.study.runtime.robot.Robot` over ROS."""

import secrets
import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from rclpy.action import ActionClient
from rclpy.task import Future
from std_srvs.srv import SetBool

from pps_core.errors import InputError
from pps_core.scene import Floor, Layout
from pps_core.study.messages import Step
from pps_core.study.runtime.robot import MOVING, Phase, RobotStatus
from pps_interfaces import msg
from pps_interfaces.action import Demonstrate
from pps_ros import robot_messages as messages
from pps_ros.driving.plan import GridCourse
from pps_ros.driving.reasons import Reason
from pps_ros.driving.trip import RouteCourse
from pps_ros.node import Node

BEAT = 0.1  # seconds
PATIENCE = 20  # beats. Counting beats keeps a busy study from blaming the driver for a silence.
OFFLINE, REJECTED = "robot offline", "rejected"


@dataclass(eq=False)
class _Job:
    goal: Demonstrate.Goal
    done: Callable[[str], None]
    sent: bool = False
    unseen: int = 0  # beats for which the driver has not been at work on it


class RobotLink:
    """Any thread may call it. `done` is called on the node's executor, with no lock held."""

    def __init__(self, node: Node) -> None:
        self._node = node
        self._cell = node.parameter(
            "floor_cell", 0.0, "Metres for a cell in the lab; 0 keeps the task's", low=0, high=100
        )
        self._corner = (
            node.parameter("floor_x", 0.0, "The floor's bottom-left corner in the map, in metres"),
            node.parameter("floor_y", 0.0, "The floor's bottom-left corner in the map, in metres"),
            node.parameter("floor_yaw", 0.0, "The direction of the floor's rows, in radians"),
        )
        self._lock = threading.RLock()
        self._id = secrets.token_hex(8)
        self._stops, self._stop_reason = 0, ""
        self._last: msg.RobotStatus | None = None  # None while the driver is offline
        self._silent = 0
        self._arming = 0  # requests that are unanswered
        self._aborted: tuple[float, str] | None = None  # under which arming, and why
        self._job: _Job | None = None
        self._replies: deque[Callable[[], None]] = deque()

        self._heartbeats = node.create_publisher(msg.Heartbeat, "heartbeat", 1)
        node.create_subscription(msg.RobotStatus, "robot_status", self._on_status, 1)
        self._arm = node.create_client(SetBool, "arm")
        self._action = ActionClient(node, Demonstrate, "demonstrate")
        self._wake = node.create_guard_condition(self._work)
        node.every(BEAT, self._beat)

    @property
    def status(self) -> RobotStatus:
        with self._lock:
            if (last := self._last) is None:
                return RobotStatus()
            phase, reason = last.phase, ": ".join(filter(None, [last.reason, last.detail]))
            if phase != Phase.DISARMED:  # what is known here may be ahead of the driver's status
                if last.stops < self._stops:
                    phase, reason = Phase.DISARMED, self._stop_reason
                elif self._aborted is not None and self._aborted[0] == last.armed_at:
                    phase, reason = Phase.DISARMED, self._aborted[1]
            return RobotStatus(phase, reason, last.armed_at, last.simulated)

    def place(self, floor: Floor) -> Floor:
        """Without any `floor_` parameter, a floor keeps its own place and size."""
        if not (self._cell or any(self._corner)):
            return floor
        if floor.radius:
            raise InputError(
                "a route task lies where its map does, and cannot be moved or scaled; take"
                " floor_cell, floor_x, floor_y and floor_yaw out of the profile"
            )
        x, y, yaw = self._corner
        return replace(floor, cell=self._cell or floor.cell, x=x, y=y, yaw=yaw)

    def perform(self, layout: Layout, step: Step, done: Callable[[str], None]) -> None:
        with self._lock:
            try:
                if self._job is not None or self._last is None:
                    raise InputError("it is busy or offline")
                goal = messages.to_goal(
                    RouteCourse.of(layout, step)
                    if step.route
                    else GridCourse.of(self.place(layout.floor), layout.drivable, step.frames)
                )
            except InputError as error:
                self._node.get_logger().warning(f"the robot cannot show this: {error}")
                self._replies.append(partial(done, REJECTED if self._last else OFFLINE))
            else:
                goal.study, goal.armed_at = self._id, self._last.armed_at
                self._job = _Job(goal, done)
        self._wake.trigger()

    def arm(self, armed: bool) -> None:
        """A robot that is offline is not armed, since the request could reach it much later."""
        with self._lock:
            if not armed:
                self.stop(Reason.DISARMED.value)
            elif self._last is not None:
                self._arming += 1
                reply = self._arm.call_async(SetBool.Request(data=True))
                reply.add_done_callback(partial(self._on_armed, self._stops))

    def stop(self, reason: str) -> None:
        """Every later heartbeat repeats the count of stops, so a lost message loses no stop."""
        with self._lock:
            self._stops, self._stop_reason = self._stops + 1, reason
            self._send_heartbeat()

    def _send_heartbeat(self) -> None:
        beat = msg.Heartbeat(study=self._id, stops=self._stops, reason=self._stop_reason)
        self._heartbeats.publish(beat)

    def _beat(self) -> None:
        with self._lock:
            self._silent += 1
            if self._silent > PATIENCE and self._last is not None:
                self._last = None
                self._node.get_logger().warning("the driver is silent")
                if self._arming:
                    self._arming = 0
                    self.stop(OFFLINE)
            if (job := self._job) is not None:
                job.unseen += 1
                if job.unseen > PATIENCE:  # the driver died, or the goal or its result was lost
                    reason = (self._last and self._last.reason) or OFFLINE
                    self.stop(reason)
                    self._finish(job, reason)
            self._send_heartbeat()

    def _on_status(self, status: msg.RobotStatus) -> None:
        """The driver is online once it hears this study, and can be asked for anything."""
        with self._lock:
            if status.study != self._id:
                return
            if self._last or (self._action.server_is_ready() and self._arm.service_is_ready()):
                self._last, self._silent = status, 0
            if self._job is not None and status.phase in MOVING:
                self._job.unseen = 0

    def _on_armed(self, stops: int, _: Future) -> None:
        with self._lock:
            self._arming = max(0, self._arming - 1)
            if self._stops != stops:  # a later stop may have overtaken the request
                self.stop(self._stop_reason)

    def _work(self) -> None:
        with self._lock:
            if (job := self._job) is not None and not job.sent:
                job.sent = True
                reply = self._action.send_goal_async(job.goal)
                reply.add_done_callback(partial(self._on_accepted, job))
        while self._replies:
            self._replies.popleft()()

    def _on_accepted(self, job: _Job, reply: Future) -> None:
        if reply.result().accepted:
            reply.result().get_result_async().add_done_callback(partial(self._on_result, job))
        else:
            self._finish(job, self.status.reason.partition(":")[0] or REJECTED)

    def _on_result(self, job: _Job, reply: Future) -> None:
        result = reply.result().result
        reason = result.reason or OFFLINE  # a restarted driver knows nothing of the goal
        with self._lock:
            if job is self._job and reason not in (Reason.FINISHED, Reason.CANCELLED):
                self._aborted = job.goal.armed_at, reason
            self._finish(job, "" if reason == Reason.FINISHED else reason)

    def _finish(self, job: _Job, reason: str) -> None:
        with self._lock:
            if job is self._job:
                self._job = None
                self._replies.append(partial(job.done, reason))
                self._wake.trigger()
