"""The rules that end a demonstration. Each raises `Ending`. `now` is always the steady clock."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pps_ros.driving.control import FACING, NEAR, remaining
from pps_ros.driving.geometry import Pose2D
from pps_ros.driving.plan import Course, Leg
from pps_ros.driving.reasons import Ending, Reason
from pps_ros.driving.settings import Settings
from pps_ros.driving.tracking import Jump, Tracker

ASKEW = math.radians(45)  # from the direction of a straight run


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


def check_place(course: Course, leg: Leg, pose: Pose2D, settings: Settings) -> None:
    """The robot's centre is on a drivable cell, and near the leg."""
    if not leg.approach and not course.allows(*course.cell(pose)):
        raise Ending(Reason.LEFT_AREA, f"({pose.x:.2f}, {pose.y:.2f}) is not on a free cell")
    seen = leg.end.sees(pose)
    off = float(_from_segment(np.array(seen.x), np.array(seen.y), -leg.length))
    if off > settings.path_tolerance:
        raise Ending(Reason.LEFT_PATH, f"by {off:.2f} m")
    if leg.length and abs(seen.yaw) > ASKEW:
        raise Ending(Reason.LEFT_PATH, f"by {abs(math.degrees(seen.yaw)):.0f} degrees")


def check_scan(scan: Scan | None, leg: Leg, pose: Pose2D, now: float, settings: Settings) -> None:
    """Nothing is in the space that the robot fills, or will fill within `clearance` on this leg."""
    if scan is None and not settings.require_scan:
        return
    if scan is None or now - scan.measured_at > settings.scan_timeout:
        raise Ending(Reason.STALE_SCAN, f"no fresh scan on {settings.scan_topic}")
    if leg.seconds is not None or not len(scan.ranges):
        return
    ahead = math.copysign(min(settings.clearance, abs(remaining(leg, pose))), leg.length)
    x = settings.scan_x + scan.ranges * np.cos(scan.angles + settings.scan_yaw)
    y = settings.scan_y + scan.ranges * np.sin(scan.angles + settings.scan_yaw)
    gaps = _from_segment(x, y, ahead if leg.length else 0.0)
    if gaps.min() < settings.robot_radius:
        raise Ending(Reason.OBSTACLE, f"{scan.ranges[gaps.argmin()]:.2f} m from the laser")


class Progress:
    """Watches that what is left of one leg keeps shrinking."""

    def __init__(self, leg: Leg, now: float) -> None:
        self._enough = NEAR if leg.length else FACING
        self._least, self._since = math.inf, now

    def check(self, left: float, now: float, settings: Settings) -> None:
        if abs(left) < self._least - self._enough:
            self._least, self._since = abs(left), now
        elif now - self._since > settings.progress_timeout:
            detail = f"for {settings.progress_timeout:g} s; is the base blocked, or switched off?"
            raise Ending(Reason.NO_PROGRESS, detail)


def _from_segment(x: NDArray[np.floating], y: NDArray[np.floating], end: float) -> NDArray:
    """The distance of points from the part of the x axis between 0 and `end`."""
    return np.hypot(x - np.clip(x, min(0.0, end), max(0.0, end)), y)
