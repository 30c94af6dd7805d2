"""One demonstration under way: announce, travel, demonstrate."""

from collections import deque
from concurrent.futures import Executor, Future

from pps_core.study.runtime.robot import Phase
from pps_ros.driving import control, plan, safety
from pps_ros.driving.curve import Curve
from pps_ros.driving.follower import Follower
from pps_ros.driving.geometry import STILL, Pose2D, Velocity
from pps_ros.driving.plan import GridCourse, Leg
from pps_ros.driving.reasons import Ending, Reason
from pps_ros.driving.settings import Settings
from pps_ros.driving.trip import RouteCourse

FAR = 8.0  # metres of travel, beyond which a simulated robot is put at the start instead

Itinerary = tuple[Pose2D | None, list[Leg | Curve]]  # where to put a simulated base, and the legs


class Run:
    """Each method raises `Ending` when the demonstration is over, for good or ill."""

    def __init__(
        self,
        course: GridCourse | RouteCourse,
        follower: Follower,
        pose: Pose2D,
        now: float,
        settings: Settings,
        planner: Executor | None = None,
    ) -> None:
        """With a `planner`, the journey is planned there while the robot gives notice."""
        self._course, self.follower, self._settings = course, follower, settings
        self.placing: Pose2D | None = None  # where the simulated base has yet to be put
        self.ahead: Pose2D | None = None  # in its own frame: where it is going, unless it pauses
        self.step = 0  # the waypoint last reached
        self._legs: deque[Leg | Curve] = deque([self._notice(pose)])
        self._progress = safety.ProgressWatch(self.leg, now, follower.limits.patience)
        self._waited = 0.0
        self._planning: Future[Itinerary] | None = None
        if planner is None:
            self._take_up(itinerary(course, pose, settings))
        else:
            self._planning = planner.submit(itinerary, course, pose, settings)

    @property
    def leg(self) -> Leg | Curve:
        return self._legs[0]

    def advance(self, pose: Pose2D, now: float, seconds: float) -> Velocity | None:
        """The next command. `now` is the steady clock; `seconds` have passed on the robot's."""
        limits, reach = self.follower.limits, self._settings.clearance
        if self._planning is not None:
            if not self._planning.done():
                self._waited += seconds
                return STILL
            planned, self._planning = self._planning.result(), None
            self._take_up(planned)
        if self.placing is not None:
            self._progress.check(0.0, now)
            gap = self.placing.sees(pose)
            if gap.distance(Pose2D()) < control.NEAR and abs(gap.yaw) < control.FACING:
                self.placing = None
            return STILL
        if not (self.leg.approach or self._course.holds(pose)):
            raise Ending(Reason.LEFT_AREA, f"({pose.x:.2f}, {pose.y:.2f}) is not on a free cell")
        position = self.leg.locate(pose, reach)
        safety.check_path(position, limits)
        self._waited += seconds
        while self._waited >= (self.leg.seconds or 0) and self.follower.completed(self.leg, pose):
            if len(self._legs) == 1:
                raise Ending(Reason.FINISHED)
            self._legs.popleft()
            self._progress, self._waited = safety.ProgressWatch(self.leg, now, limits.patience), 0.0
            position = self.leg.locate(pose, reach)
        self.ahead = position.ahead if self.leg.seconds is None else None
        if self.leg.seconds is None:
            self._progress.check(position.left, now)
        if self.leg.phase == Phase.DEMONSTRATING:
            self.step = max(self.step, position.step)
        return self.follower.steer(self.leg, pose, seconds)

    def _notice(self, pose: Pose2D) -> Leg:
        return Leg(Phase.ANNOUNCING, pose, seconds=self._settings.announce, approach=True)

    def _take_up(self, planned: Itinerary) -> None:
        self.placing, legs = planned
        if self.placing is not None:
            self._legs[0] = self._notice(self.placing)
        self._legs += legs


def itinerary(course: GridCourse | RouteCourse, pose: Pose2D, settings: Settings) -> Itinerary:
    """A simulated robot is put at the start if it cannot drive there, or would take long."""
    shown: list[Leg | Curve]
    journey: list[Leg | Curve]
    if isinstance(course, RouteCourse):
        start, shown = course.demonstration(settings)
    else:
        start, shown = course.pose(course.waypoints[0]), [*plan.demonstration(course, settings)]
    if settings.simulated and pose.distance(start) > FAR:
        return start, shown
    try:
        if isinstance(course, RouteCourse):
            journey = course.travel(pose, start, settings)
        else:
            journey = [*plan.travel(course, pose, settings)]
    except Ending:
        if settings.simulated:
            return start, shown
        raise
    far = settings.simulated and sum(leg.length for leg in journey) > FAR
    return (start, shown) if far else (None, journey + shown)
