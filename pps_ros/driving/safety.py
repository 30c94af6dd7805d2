"""The rules that end a demonstration. Each raises `Ending`. `now` is always the steady clock."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pps_ros.driving.control import FACING, NEAR
from pps_ros.driving.curve import Curve
from pps_ros.driving.follower import Limits
from pps_ros.driving.geometry import Pose2D, from_segment
from pps_ros.driving.plan import Leg, Standing
from pps_ros.driving.reasons import Ending, Reason
from pps_ros.driving.settings import Settings
from pps_ros.driving.tracking import Jump, Tracker


@dataclass(frozen=True, eq=False)
class Scan:
    """The valid returns of a laser, in its own frame."""

    ranges: NDArray[np.floating]
    angles: NDArray[np.floating]
    measured_at: float


def fresh_pose(tracker: Tracker, now: float, settings: Settings) -> Pose2D:
    pose, age = tracker.pose, now - tracker.measured_at
    if pose is None:
        raise Ending(Reason.STALE_POSE, f"no odometry has come on {settings.odom_topic}")
    if age > settings.pose_timeout:
        mend = "check the link, the hosts' clocks and use_sim_time"
        raise Ending(Reason.STALE_POSE, f"the newest odometry is {age:.2f} s old; {mend}")
    if settings.require_localisation and not tracker.localised:
        raise Ending(Reason.NOT_LOCALISED, "give the robot its pose with RViz's 2D Pose Estimate")
    if 0 < settings.localiser_gap < tracker.unfixed:
        detail = f"no pose on {settings.pose_topic} for {tracker.unfixed:.1f} m of driving"
        raise Ending(Reason.NOT_LOCALISED, detail)
    return pose


def check_jump(jump: Jump | None) -> None:
    if jump is not None:
        metres, degrees = jump.change.distance(Pose2D()), abs(math.degrees(jump.change.yaw))
        raise Ending(Reason.POSE_JUMPED, f"by {metres:.2f} m and {degrees:.0f} degrees")


def check_path(standing: Standing, limits: Limits) -> None:
    if standing.aside > limits.aside:
        raise Ending(Reason.LEFT_PATH, f"by {standing.aside:.2f} m")
    if standing.askew > limits.askew:
        raise Ending(Reason.LEFT_PATH, f"by {math.degrees(standing.askew):.0f} degrees")


def check_scan(scan: Scan | None, ahead: Pose2D | None, now: float, settings: Settings) -> None:
    """Nothing is in the space that the robot sweeps on its way to `ahead`, unless it pauses."""
    if scan is None and not settings.require_scan:
        return
    if scan is None or now - scan.measured_at > settings.scan_timeout:
        raise Ending(Reason.STALE_SCAN, f"no fresh scan on {settings.scan_topic}")
    if ahead is None or not len(scan.ranges):
        return
    x = settings.scan_x + scan.ranges * np.cos(scan.angles + settings.scan_yaw)
    y = settings.scan_y + scan.ranges * np.sin(scan.angles + settings.scan_yaw)
    gaps = from_segment(x, y, ahead)
    if gaps.min() < settings.robot_radius:
        raise Ending(Reason.OBSTACLE, f"{scan.ranges[gaps.argmin()]:.2f} m from the laser")


class Progress:
    """Watches that what is left of one leg keeps shrinking."""

    def __init__(self, leg: Leg | Curve, now: float, patience: float) -> None:
        self._enough, self._patience = NEAR if leg.length else FACING, patience
        self._least, self._since = math.inf, now

    def check(self, left: float, now: float) -> None:
        if left < self._least - self._enough:
            self._least, self._since = left, now
        elif now - self._since > self._patience:
            detail = f"for {self._patience:g} s; is the base blocked, or switched off?"
            raise Ending(Reason.NO_PROGRESS, detail)
