"""The `driver` node: performs demonstrations on a differential-drive base, and stops it."""

import signal
import time
from concurrent.futures import ThreadPoolExecutor

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.action import ActionServer, CancelResponse, GoalResponse
from rclpy.action.server import ServerGoalHandle
from rclpy.task import Future
from std_srvs.srv import SetBool, Trigger

from pps_core.errors import InputError
from pps_core.study.runtime.robot import Phase
from pps_interfaces.action import Demonstrate
from pps_interfaces.msg import Heartbeat, RobotStatus
from pps_ros import robot_messages as messages
from pps_ros.base_topics import NEWEST, BaseTopics
from pps_ros.driving import safety
from pps_ros.driving.geometry import STILL
from pps_ros.driving.pilot import Pilot
from pps_ros.driving.reasons import Ending, Reason
from pps_ros.driving.settings import Settings
from pps_ros.driving.trip import RouteCourse
from pps_ros.follow_path import Controller, Delegate
from pps_ros.node import Node, run

BURST = 0.5  # seconds of zero commands after a stop; then cmd_vel is left to others
ORDERED = (Reason.DISARMED, Reason.STOPPED)  # by a person, so no fault
UNCATCHABLE = "KILL", "STOP", "SEGV", "BUS", "FPE", "ILL"  # a handler would loop on a real fault
HARMLESS = "CHLD", "CONT", "URG", "WINCH", "PIPE", "XFSZ"  # the process and its watch go on


class DriverNode(Node):
    # Any other would end or suspend it, and leave a base with no time-out driving.
    SIGNALS = signal.valid_signals() - {signal.Signals[f"SIG{n}"] for n in UNCATCHABLE + HARMLESS}

    def __init__(self) -> None:
        super().__init__("driver")
        self._settings = settings = messages.declare(self, Settings).namespaced()
        self._pilot = Pilot(settings, self._ended, ThreadPoolExecutor(1))
        self._base = BaseTopics(self, self._pilot, settings)
        self._controller = Controller(self, settings) if settings.follow_path else None
        self._goal: ServerGoalHandle | None = None
        self._outcomes: dict[bytes, Future] = {}  # by goal, until its result is sent
        self._ticked_at = messages.clock(self)
        self._zeros_until = 0.0
        self._phase, self._complaint, self._closing = "", "", False

        self._statuses = self.create_publisher(RobotStatus, "robot_status", 10)
        self._diagnostics = self.create_publisher(DiagnosticArray, "/diagnostics", 10)
        self.create_subscription(Heartbeat, "heartbeat", self._on_heartbeat, NEWEST)
        self.create_service(SetBool, "arm", self._on_arm)
        self.create_service(Trigger, "stop", self._on_stop)
        ActionServer(
            self,
            Demonstrate,
            "demonstrate",
            self._result,
            goal_callback=self._on_goal,
            handle_accepted_callback=self._start,
            cancel_callback=self._on_cancel,
        )
        self.every(1 / settings.rate, self._tick)
        self.every(0.1, self._report)
        self.every(1.0, self._diagnose)

    def failed(self, error: Exception) -> None:
        super().failed(error)
        if self._pilot.run is not None:
            self._pilot.halt(Ending(Reason.STOPPED, f"the driver failed: {error!r}"))

    def closing(self) -> float:
        self._closing = True
        self._pilot.halt(Ending(Reason.SHUTDOWN))
        return 0.3

    def _on_heartbeat(self, message: Heartbeat) -> None:
        self._pilot.hear(message.study, message.stops, message.reason, time.monotonic())

    def _on_arm(self, request: SetBool.Request, _: SetBool.Response) -> SetBool.Response:
        if not request.data:
            self._pilot.halt(Ending(Reason.DISARMED))
            return SetBool.Response(success=True, message="disarmed")
        if self._closing:
            return SetBool.Response(success=False, message="the driver is shutting down")
        try:
            self._check_guarded()
        except Ending as ending:
            self._pilot.refuse(ending)
            self._report()
            self.get_logger().warning(f"refused to arm ({ending})")
            return SetBool.Response(success=False, message=f"not armed: {ending.detail}")
        self._pilot.arm(time.monotonic())
        self._report()
        if not (doubts := "; ".join(filter(None, [self._problem(), self._caution()]))):
            return SetBool.Response(success=True, message="armed")
        self.get_logger().warning(f"armed, but {doubts}")
        return SetBool.Response(success=True, message=f"armed, but {doubts}")

    def _check_guarded(self) -> None:
        """Where a Collision Monitor is expected, it or the laser must watch over the commands."""
        listeners = self._base.listeners()
        self._pilot.monitored = self._settings.monitor in listeners
        if self._settings.monitor and not listeners:
            raise Ending(Reason.UNGUARDED, self._base.complaint())
        if self._settings.monitor and not self._pilot.monitored:
            safety.check_guard(self._pilot.scan, time.monotonic(), self._settings)

    def _on_stop(self, *_: object) -> Trigger.Response:
        self._pilot.halt(Ending(Reason.STOPPED))
        return Trigger.Response(success=True, message="stopped until it is armed again")

    def _on_goal(self, goal: Demonstrate.Goal) -> GoalResponse:
        try:
            self._pilot.admit(goal.study, goal.armed_at)
            messages.from_goal(goal)
        except InputError as error:
            self.get_logger().warning(f"rejected a goal: {error}")
            return GoalResponse.REJECT
        return GoalResponse.ACCEPT

    def _start(self, goal: ServerGoalHandle) -> None:
        self._goal, self._outcomes[bytes(goal.goal_id.uuid)] = goal, Future()
        goal.execute()
        course, follower = messages.from_goal(goal.request), None
        # A controller would not keep to a grid task's reversing, turns on the spot and pauses.
        if self._controller and isinstance(course, RouteCourse):
            follower = Delegate(self._controller, self._settings)
        self._pilot.start(course, time.monotonic(), follower)
        self._report()

    def _on_cancel(self, goal: ServerGoalHandle) -> CancelResponse:
        if goal is not self._goal:
            return CancelResponse.REJECT
        self._pilot.cancel()
        return CancelResponse.ACCEPT

    async def _result(self, goal: ServerGoalHandle) -> Demonstrate.Result:
        ending = await self._outcomes[bytes(goal.goal_id.uuid)]
        del self._outcomes[bytes(goal.goal_id.uuid)]
        if goal.is_cancel_requested:
            goal.canceled()
        elif ending.reason == Reason.FINISHED:
            goal.succeed()
        else:
            goal.abort()
        return Demonstrate.Result(reason=ending.reason, detail=ending.detail)

    def _ended(self, ending: Ending) -> None:
        if self._goal is not None or ending.reason != Reason.NOT_SIMULATED:  # not its base
            self._base.send(STILL)
            self._zeros_until = time.monotonic() + BURST
        if self._goal is not None:
            goal, self._goal = self._goal, None
            self._outcomes[bytes(goal.goal_id.uuid)].set_result(ending)
        self._report()

    def _tick(self) -> None:
        now, clock = time.monotonic(), messages.clock(self)
        seconds, self._ticked_at = min(max(0.0, clock - self._ticked_at), 0.2), clock
        self._base.locate()
        velocity = self._pilot.tick(now, seconds)
        if self._pilot.phase != self._phase:
            self._report()
        if self._pilot.run is not None and self._pilot.run.placing is not None:
            self._base.place(self._pilot.run.placing)
        if self._base.has_new_listener() and self._zeros_until and self._pilot.latch:
            self._zeros_until = now + BURST  # a base that was cut off has missed the stop
        if velocity is not None and (self._pilot.run is not None or now < self._zeros_until):
            self._base.send(velocity)

    def _report(self) -> None:
        pilot, pose = self._pilot, self._pilot.tracker.pose
        status = RobotStatus(
            phase=pilot.phase,
            armed_at=pilot.armed_at,
            simulated=self._settings.simulated,
            located=pose is not None,
            study=pilot.study,
            stops=pilot.stops,
        )
        if pilot.latch is not None:
            status.reason, status.detail = pilot.latch.reason, pilot.latch.detail
        else:
            status.detail = self._caution()
        if pose is not None:
            status.pose = messages.in_map(pose, messages.clock(self))
        self._statuses.publish(status)
        if self._goal is not None and pilot.run is not None:
            feedback = Demonstrate.Feedback(
                phase=pilot.phase, step=pilot.run.step, pose=status.pose
            )
            self._goal.publish_feedback(feedback)
        if pilot.phase != self._phase:
            if pilot.latch is not None:
                self.get_logger().info(f"not armed ({pilot.latch})")
            elif self._phase == Phase.DISARMED:
                self.get_logger().info("armed")
            self._phase = pilot.phase

    def _problem(self) -> str:
        """What would keep a demonstration from succeeding now."""
        if complaint := self._base.complaint():
            return complaint
        try:
            safety.fresh_pose(self._pilot.tracker, time.monotonic(), self._settings)
            if not self._pilot.monitored:
                safety.check_guard(self._pilot.scan, time.monotonic(), self._settings)
        except Ending as ending:
            return str(ending)
        return self._controller.complaint() if self._controller else ""

    def _caution(self) -> str:
        """What it would drive without."""
        pilot, settings, lacks = self._pilot, self._settings, []
        if not (pilot.scan or settings.require_scan or settings.monitor):
            lacks.append("the driver has no laser, and does not check for obstacles")
        if not (pilot.tracker.localised or settings.require_localisation):
            lacks.append("no localiser has placed it in the map, so it trusts its odometry")
        return "" if settings.simulated else "; ".join(lacks)

    def _diagnose(self) -> None:
        self._pilot.monitored = self._settings.monitor in self._base.listeners()
        pilot, problem, complaint = self._pilot, self._problem(), self._base.complaint()
        if complaint and complaint != self._complaint:
            self.get_logger().warning(complaint)
        self._complaint = complaint
        problem = problem or self._caution()
        level = DiagnosticStatus.WARN if problem or pilot.latch else DiagnosticStatus.OK
        if pilot.latch is not None and pilot.latch.reason not in ORDERED:
            level = DiagnosticStatus.ERROR
        values = {
            "phase": pilot.phase,
            "pose age (s)": f"{time.monotonic() - pilot.tracker.measured_at:.2f}",
            "localised": str(pilot.tracker.localised),
            "laser": str(pilot.scan is not None),
        }
        status = DiagnosticStatus(
            level=level,
            name=self.get_fully_qualified_name(),
            message="; ".join(filter(None, [str(pilot.latch or pilot.phase), problem])),
            hardware_id="simulated base" if self._settings.simulated else "mobile base",
            values=[KeyValue(key=key, value=value) for key, value in values.items()],
        )
        header = messages.header(messages.clock(self), "")
        self._diagnostics.publish(DiagnosticArray(header=header, status=[status]))


def main() -> None:
    run(DriverNode)
