"""The robot's pose in the `map` frame: odometry, corrected by a localiser or by hand."""

import math
from bisect import bisect_left
from collections import deque
from dataclasses import dataclass

from pps_core.maps.transforms import Chain
from pps_ros.driving.geometry import Pose2D
from pps_ros.driving.settings import Settings

HISTORY = 1000  # odometry messages kept, to match a localiser's late poses with
TOO_EARLY = 1.0  # seconds before that history, from which a fix is only a guess
CLOCK_RESET = 2.0  # seconds by which stamps go back when a simulator or a base restarts


@dataclass(frozen=True)
class Jump:
    """A change of the pose that no movement explains."""

    change: Pose2D
    of_odometry: bool  # as when a base restarts; otherwise a fix


class Tracker:
    """Stamps are ROS time. `measured_at` is on the steady clock, for the watchdog."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._history: deque[tuple[float, Pose2D]] = deque(maxlen=HISTORY)
        self._odom_in_map = Pose2D()
        self._early: tuple[float, Pose2D] | None = None  # a fix that came before any odometry
        self._fixed_at = -math.inf
        self.measured_at = -math.inf
        self.localised = False
        self.transformed_at: float | None = None  # None until transforms have led to the map
        self.unfixed = 0.0  # metres driven since the last fix
        self.jump: Jump | None = None  # the last one; its reader clears it

    @property
    def pose(self) -> Pose2D | None:
        return self._odom_in_map.then(self._history[-1][1]) if self._history else None

    def odometry(self, stamp: float, pose: Pose2D, measured_at: float) -> None:
        """Repeated, overtaken and non-finite messages are ignored, so they do not count as news."""
        if not pose.finite:
            return
        if self._history:
            last_stamp, last = self._history[-1]
            if last_stamp - CLOCK_RESET < stamp <= last_stamp:
                return
            self.unfixed += last.distance(pose)
            if self._implausible(last.sees(pose), max(0.0, stamp - last_stamp)):
                self.jump, self.localised = Jump(last.sees(pose), of_odometry=True), False
            if stamp < last_stamp:
                self._history.clear()
                self._fixed_at = -math.inf
        self._history.append((stamp, pose))
        self.measured_at = measured_at
        if self._early is not None:
            early, self._early = self._early, None
            self._correct(*early)

    def transform(self, chain: Chain, now: float) -> None:
        """The robot as transforms place it in the map. They overrule every other fix."""
        if chain.stamp is not None:
            self.transformed_at = chain.heard_at
            if now - chain.heard_at <= self._settings.transform_timeout:
                self._correct(chain.stamp, Pose2D(*chain.pose))

    def fix(self, stamp: float, pose: Pose2D) -> None:
        """The robot was at `pose` in the map at `stamp`. One older than the last is ignored."""
        if self.transformed_at is None:
            self._correct(stamp, pose)

    def _correct(self, stamp: float, pose: Pose2D) -> None:
        if not pose.finite or stamp <= self._fixed_at:
            return
        before = self.pose
        if before is None:
            if self._early is None or stamp > self._early[0]:
                self._early = stamp, pose
            return
        self._odom_in_map = pose.then(self._odometry_at(stamp).sees(Pose2D()))
        self._fixed_at, self.unfixed = stamp, 0.0
        # The robot may have moved since a localiser latched its pose, and nothing tells how far.
        self.localised = stamp > self._history[0][0] - TOO_EARLY
        change = before.sees(self._odom_in_map.then(self._history[-1][1]))
        if self._implausible(change, 0.0):
            self.jump = self.jump or Jump(change, of_odometry=False)

    def _odometry_at(self, stamp: float) -> Pose2D:
        """Interpolated; outside the history, its nearer end."""
        index = bisect_left(self._history, stamp, key=lambda entry: entry[0])
        if index in (0, len(self._history)):
            return self._history[-1 if index else 0][1]
        (start, first), (end, second) = self._history[index - 1], self._history[index]
        share, change = (stamp - start) / (end - start), first.sees(second)
        return first.then(Pose2D(change.x * share, change.y * share, change.yaw * share))

    def _implausible(self, change: Pose2D, seconds: float) -> bool:
        settings = self._settings
        too_far = change.distance(Pose2D()) > settings.jump_distance + settings.max_speed * seconds
        return too_far or abs(change.yaw) > settings.jump_angle + settings.max_turn * seconds
