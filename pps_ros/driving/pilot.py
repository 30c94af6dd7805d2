"""Whether the robot may move, and how: all that the driver decides.

    disarmed --arm--> idle --start--> announcing --> travelling --> demonstrating --> idle

A cancelled demonstration leads back to idle. Every other early end leads to disarmed, and only
`arm` leads out of it. `now` is always the steady clock.
"""

import math
import time
from collections.abc import Callable
from concurrent.futures import Executor

from pps_core.errors import InputError
from pps_core.study.runtime.robot import Phase
from pps_ros.driving import safety
from pps_ros.driving.follower import Follower, Steering
from pps_ros.driving.geometry import STILL, Velocity
from pps_ros.driving.plan import GridCourse
from pps_ros.driving.reasons import Ending, Reason
from pps_ros.driving.run import Run
from pps_ros.driving.settings import Settings
from pps_ros.driving.tracking import Tracker
from pps_ros.driving.trip import RouteCourse


class Pilot:
    """`ended` is called at once when a demonstration ends or the robot is told to stop.

    A `planner` keeps the planning of a long journey from holding up the watchdogs.
    """

    def __init__(
        self, settings: Settings, ended: Callable[[Ending], None], planner: Executor | None = None
    ) -> None:
        self._settings, self._ended, self._planner = settings, ended, planner
        self.tracker = Tracker(settings)
        self.scan: safety.Scan | None = None
        self.monitored = False  # the Collision Monitor of the settings takes the commands
        self.run: Run | None = None
        why = "no simulated base yet" if settings.simulated else "it has not been armed yet"
        self.latch: Ending | None = Ending(Reason.DISARMED, why)
        self._untouched = True  # nobody has armed or stopped it yet
        self.armed_at = 0.0
        self._lateness = 0.0  # the worst of recent poses and ticks, in seconds
        self.study, self.stops = "", 0
        self._heard_at: float | None = None  # None while no study is watched

    @property
    def phase(self) -> Phase:
        if self.run is not None:
            return self.run.leg.phase
        return Phase.IDLE if self.latch is None else Phase.DISARMED

    def arm(self, now: float) -> None:
        if self.latch is not None:
            self.tracker.jump = None
            if self._study_is_lost(now):
                self._heard_at = None  # it is being armed for another client
        self.latch, self._untouched, self.armed_at = None, False, time.time()

    def halt(self, ending: Ending) -> None:
        """Stop and disarm. The first reason stands."""
        if self.latch is None or self._untouched:
            self.latch, self._untouched = ending, False
        self._end(ending)

    def refuse(self, ending: Ending) -> None:
        """An arming is refused. Unlike a halt, this says why in place of the first reason."""
        self.halt(ending)
        self.latch = ending

    def cancel(self) -> None:
        self._end(Ending(Reason.CANCELLED))

    def meet_base(self, simulated: bool, now: float) -> None:
        """With simulated settings it arms itself, once, for the simulated base and no other."""
        if not self._settings.simulated:
            return
        if simulated and self._untouched:
            self.arm(now)
        elif not simulated and (self._untouched or self.latch is None):
            detail = "this odometry is not the simulated base's; use another namespace"
            self.halt(Ending(Reason.NOT_SIMULATED, detail))

    def hear(self, study: str, stops: int, reason: str, now: float) -> None:
        """A study's heartbeat."""
        if study != self.study:
            if self.study:
                self.halt(Ending(Reason.STUDY_RESTARTED))
            self.study, self.stops = study, 0
        if stops > self.stops:
            self.stops = stops
            self.halt(Ending(reason or Reason.STOPPED))
        self._heard_at = now

    def admit(self, study: str, armed_at: float) -> None:
        """InputError unless a goal may start now."""
        if self.latch is not None:
            raise InputError(f"the robot is not armed ({self.latch})")
        if self.run is not None:
            raise InputError("the robot is busy with another goal")
        if armed_at not in (0.0, self.armed_at):
            raise InputError("the goal was sent before the robot was last armed")
        if study and (study != self.study or self._heard_at is None):
            raise InputError("the study that sent the goal has no heartbeat")

    def start(
        self, course: GridCourse | RouteCourse, now: float, follower: Follower | None = None
    ) -> None:
        """Without a follower, it steers by itself."""
        try:
            self._check_jump()
            pose = safety.fresh_pose(self.tracker, now, self._settings)
            follower = follower or Steering(self._settings)
            self.run = Run(course, follower, pose, now, self._settings, self._planner)
        except Ending as ending:
            self.halt(ending)

    def tick(self, now: float, seconds: float) -> Velocity | None:
        """The next command, `seconds` after the last by the robot's clock; None to send none."""
        if self.latch is not None:
            return STILL
        try:
            if self._study_is_lost(now):
                raise Ending(Reason.STUDY_LOST)
            self._check_jump()
            if self.run is None:
                return STILL
            pose = safety.fresh_pose(self.tracker, now, self._settings)
            watching = not (self.monitored or self.run.follower.guards)
            if watching:
                safety.check_guard(self.scan, now, self._settings)
            tempo = self._tempo(now, seconds)
            velocity = self.run.advance(pose, now, seconds)
            if watching:
                safety.check_scan(self.scan, self.run.ahead, self._settings)
        except Ending as ending:
            (self._end if ending.reason == Reason.FINISHED else self.halt)(ending)
            return STILL
        return velocity and Velocity(velocity.linear * tempo, velocity.angular * tempo)

    def _tempo(self, now: float, seconds: float) -> float:
        """On a busy computer a simulated base takes the same path in slow motion.

        It is too brisk to be steered from a late pose, so it waits for the next.
        """
        if not self._settings.simulated:
            return 1.0
        age, lag = now - self.tracker.measured_at, self._settings.lag
        self._lateness = max(self._lateness * math.exp(-seconds), min(age, 4 * lag), seconds)
        return 0.0 if age > 4 * lag else min(1.0, 0.6 * lag / max(self._lateness, 1e-3))

    def _check_jump(self) -> None:
        """At rest it may be localised anew, and a simulated base may be put elsewhere."""
        jump, self.tracker.jump = self.tracker.jump, None
        under_way = self.run is not None and self.run.placing is None
        if under_way or (jump and jump.of_odometry and not self._settings.simulated):
            safety.check_jump(jump)

    def _study_is_lost(self, now: float) -> bool:
        return self._heard_at is not None and now - self._heard_at > self._settings.study_timeout

    def _end(self, ending: Ending) -> None:
        run, self.run = self.run, None
        if run is not None:
            run.follower.release()
        self._ended(ending)
