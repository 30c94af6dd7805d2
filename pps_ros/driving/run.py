"""One demonstration under way: announce, travel, demonstrate."""

from collections import deque

from pps_core.study.robot import Phase
from pps_ros.driving import control, plan, safety
from pps_ros.driving.follower import Follower
from pps_ros.driving.geometry import STILL, Pose2D, Velocity
from pps_ros.driving.plan import Course, Leg
from pps_ros.driving.reasons import Ending, Reason
from pps_ros.driving.settings import Settings

FAR = 8.0  # metres of travel, beyond which a simulated robot is put at the start instead


class Run:
    """Each method raises `Ending` when the demonstration is over, for good or ill."""

    def __init__(
        self, course: Course, follower: Follower, pose: Pose2D, now: float, settings: Settings
    ) -> None:
        self._course, self.follower, self._settings = course, follower, settings
        self.placing: Pose2D | None = None  # where the simulated base has yet to be put
        journey = self._journey(pose)
        if journey is None:
            journey, pose = [], course.pose(course.waypoints[0])
            self.placing = pose
        notice = Leg(Phase.ANNOUNCING, pose, seconds=settings.announce, approach=True)
        self._legs = deque([notice, *journey, *plan.demonstration(course, settings)])
        self._progress = safety.Progress(notice, now, follower.limits.patience)
        self._waited = 0.0
        self.ahead: Pose2D | None = None  # in its own frame: where it is going, unless it pauses
        self.step = 0  # the waypoint last reached

    @property
    def leg(self) -> Leg:
        return self._legs[0]

    def advance(self, pose: Pose2D, now: float, seconds: float) -> Velocity | None:
        """The next command. `now` is the steady clock; `seconds` have passed on the robot's."""
        limits, reach = self.follower.limits, self._settings.clearance
        if self.placing is not None:
            self._progress.check(0.0, now)
            gap = self.placing.sees(pose)
            if gap.distance(Pose2D()) < control.NEAR and abs(gap.yaw) < control.FACING:
                self.placing = None
            return STILL
        if not (self.leg.approach or self._course.holds(pose)):
            raise Ending(Reason.LEFT_AREA, f"({pose.x:.2f}, {pose.y:.2f}) is not on a free cell")
        standing = self.leg.locate(pose, reach)
        safety.check_path(standing, limits)
        self._waited += seconds
        while self._waited >= (self.leg.seconds or 0) and self.follower.completed(self.leg, pose):
            if len(self._legs) == 1:
                raise Ending(Reason.FINISHED)
            self._legs.popleft()
            self._progress, self._waited = safety.Progress(self.leg, now, limits.patience), 0.0
            standing = self.leg.locate(pose, reach)
        self.ahead = standing.ahead if self.leg.seconds is None else None
        if self.leg.seconds is None:
            self._progress.check(standing.left, now)
        if self.leg.phase == Phase.DEMONSTRATING:
            self.step = max(self.step, standing.step)
        return self.follower.steer(self.leg, pose, seconds)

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
