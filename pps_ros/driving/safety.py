"""The rules that end a demonstration. Each raises `Ending`. `now` is always the steady clock."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pps_core.maps.transforms import Chain
from pps_ros.driving.control import FACING, NEAR
from pps_ros.driving.curve import Curve
from pps_ros.driving.follower import Limits
from pps_ros.driving.geometry import Pose2D, from_segment
from pps_ros.driving.plan import Leg, LegPosition
from pps_ros.driving.reasons import Ending, Reason
from pps_ros.driving.settings import Settings
from pps_ros.driving.tracking import Jump, Tracker


@dataclass(frozen=True, eq=False)
class Scan:
    """The valid returns of a laser, in its own frame."""

    ranges: NDArray[np.floating]
    angles: NDArray[np.floating]
    measured_at: float
    mount: Chain | None = None  # on the base, if transforms tell it


def fresh_pose(tracker: Tracker, now: float, settings: Settings) -> Pose2D:
    pose, age = tracker.pose, now - tracker.measured_at
    if pose is None:
        topic = settings.odom_topic or settings.tf_topic
        raise Ending(Reason.STALE_POSE, f"no odometry has come on {topic}")
    if age > settings.pose_timeout:
        fix = "check the link, the hosts' clocks and use_sim_time"
        raise Ending(Reason.STALE_POSE, f"the newest odometry is {age:.2f} s old; {fix}")
    heard_at = tracker.transformed_at
    if heard_at is not None and now - heard_at > settings.transform_timeout:
        detail = f"the transform from map to {settings.base_frame} is {now - heard_at:.1f} s old"
        raise Ending(Reason.NOT_LOCALISED, f"{detail}; is the localiser running?")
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


def check_path(position: LegPosition, limits: Limits) -> None:
    if position.aside > limits.aside:
        raise Ending(Reason.LEFT_PATH, f"by {position.aside:.2f} m")
    if position.askew > limits.askew:
        raise Ending(Reason.LEFT_PATH, f"by {math.degrees(position.askew):.0f} degrees")


def check_guard(scan: Scan | None, now: float, settings: Settings) -> None:
    """No Collision Monitor takes the commands, so the laser must be there if one was expected."""
    fresh = scan is not None and now - scan.measured_at <= settings.scan_timeout
    if settings.monitor and not fresh:
        raise Ending(
            Reason.UNGUARDED,
            f"nothing would check for obstacles: no {settings.monitor} subscribes to"
            f" {settings.cmd_vel_topic}, and no scan comes on scan_topic {settings.scan_topic!r}",
        )
    if not fresh and (scan is not None or settings.require_scan):
        detail = f"no fresh scan on {settings.scan_topic}; a dock may switch the laser off"
        raise Ending(Reason.STALE_SCAN, detail)


def check_scan(scan: Scan | None, ahead: Pose2D | None, settings: Settings) -> None:
    """Nothing is in the space that the robot sweeps on its way to `ahead`, unless it pauses."""
    if scan is None or ahead is None or not len(scan.ranges):
        return
    mount, angles = Pose2D(settings.scan_x, settings.scan_y, settings.scan_yaw), scan.angles
    if scan.mount is not None:
        mount, angles = Pose2D(*scan.mount.pose), -angles if scan.mount.upside_down else angles
    x = mount.x + scan.ranges * np.cos(angles + mount.yaw)
    y = mount.y + scan.ranges * np.sin(angles + mount.yaw)
    gaps = from_segment(x, y, ahead)
    if gaps.min() < settings.robot_radius:
        raise Ending(Reason.OBSTACLE, f"{scan.ranges[gaps.argmin()]:.2f} m from the laser")


class ProgressWatch:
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
