"""One demonstration under way: announce, travel, demonstrate."""

from collections import deque

from pps_core.study.robot import Phase
from pps_ros.driving import control, plan, safety
from pps_ros.driving.geometry import STILL, Pose2D, Velocity
from pps_ros.driving.plan import Course, Leg
from pps_ros.driving.reasons import Ending, Reason
from pps_ros.driving.settings import Settings

FAR = 8.0  # metres of travel, beyond which a simulated robot is put at the start instead


class Run:
    """Each method raises `Ending` when the demonstration is over, for good or ill."""

    def __init__(self, course: Course, pose: Pose2D, now: float, settings: Settings) -> None:
        self._course, self._settings = course, settings
        self.placing: Pose2D | None = None  # where the simulated base has yet to be put
        journey = self._journey(pose)
        if journey is None:
            journey, pose = [], course.pose(course.waypoints[0])
            self.placing = pose
        notice = Leg(Phase.ANNOUNCING, pose, seconds=settings.announce, approach=True)
        self._legs = deque([notice, *journey, *plan.demonstration(course, settings)])
        self._progress = safety.Progress(notice, now)
        self._waited = 0.0
        self._velocity = STILL
        self.step = 0  # the waypoint last reached

    @property
    def leg(self) -> Leg:
        return self._legs[0]

    def advance(self, pose: Pose2D, now: float, seconds: float) -> Velocity:
        """The next command. `now` is the steady clock; `seconds` have passed on the robot's."""
        settings = self._settings
        if self.placing is not None:
            self._progress.check(0.0, now, settings)
            gap = self.placing.sees(pose)
            if gap.distance(Pose2D()) < control.NEAR and abs(gap.yaw) < control.FACING:
                self.placing = None
            return STILL
        safety.check_place(self._course, self.leg, pose, settings)
        self._waited += seconds
        while self._velocity == STILL and self._leg_is_done(pose):
            if len(self._legs) == 1:
                raise Ending(Reason.FINISHED)
            self._legs.popleft()
            self._progress, self._waited = safety.Progress(self.leg, now), 0.0
        leg = self.leg
        if leg.seconds is None:
            self._progress.check(control.remaining(leg, pose), now, settings)
        if leg.phase == Phase.DEMONSTRATING:
            passed = int(control.share_done(leg, pose) * len(leg.paces))
            self.step = max(self.step, leg.step + passed)
        wanted = control.steer(leg, pose, settings)
        self._velocity = control.ramp(self._velocity, wanted, seconds, settings)
        return self._velocity

    def _leg_is_done(self, pose: Pose2D) -> bool:
        if self.leg.seconds is None:
            return control.arrived(self.leg, pose)
        return self._waited >= self.leg.seconds

    def _journey(self, pose: Pose2D) -> list[Leg] | None:
        """None if the robot is simulated, and cannot drive to the start or would take long."""
        try:
            legs = plan.travel(self._course, pose, self._settings)
        except Ending:
            if self._settings.simulated:
                return None
            raise
        far = self._settings.simulated and sum(leg.length for leg in legs) > FAR
        return None if far else legs
