"""A differential-drive base with the faults of a real one, and a localiser that watches it."""

import math
import random
from collections import deque
from dataclasses import dataclass

from pps_ros.driving.geometry import STILL, Pose2D, Velocity
from pps_ros.driving.settings import BaseSettings

FRAME = "sim_base"  # the last part of its frame's name, by which a driver knows it
TRACK = 0.25  # metres between the wheels
STEP = 0.01  # seconds of one integration step, at most
GRIP_CHANGES = 0.25  # seconds after which each wheel's slip is drawn anew
FIX_DISTANCE, FIX_ANGLE = 0.25, 0.2  # of odometry between fixes, as Nav2's AMCL by default


@dataclass(frozen=True)
class BaseReport:
    stamp: float
    pose: Pose2D
    velocity: Velocity = STILL


class Base:
    """Times are ROS time. Half of the delay falls on commands, and half on what it reports."""

    def __init__(self, settings: BaseSettings, now: float) -> None:
        self._settings, self._time = settings, now
        self._random = random.Random(settings.seed)
        self._commands: deque[tuple[float, Velocity]] = deque()
        self._velocity, self._commanded_at = STILL, now
        self._grip, self._grip_until = (1.0, 1.0), -math.inf
        self._odometry: deque[BaseReport] = deque()
        self._fixes: deque[BaseReport] = deque()
        self.place(Pose2D(settings.x, settings.y, settings.yaw))

    def place(self, pose: Pose2D) -> None:
        """Put it down elsewhere. Its odometry follows, so that `odom` stays on top of `map`."""
        self.truth = self.believed = pose
        self._last_fix: Pose2D | None = None

    def command(self, velocity: Velocity, now: float) -> None:
        if math.isfinite(velocity.linear + velocity.angular) and not self._dropped():
            self._commands.append((now + self._settings.delay / 2, velocity))

    def advance(self, now: float) -> tuple[list[BaseReport], list[BaseReport]]:
        """Move on to `now`. Returns the odometry and the localiser's fixes that are due."""
        if not 0 <= now - self._time < 10:  # the clock was set
            self._time, self._velocity = now, STILL
            for queue in (self._commands, self._odometry, self._fixes):
                queue.clear()
        while self._time < now:
            self._step(min(now, self._time + STEP))
        if not self._dropped():
            self._odometry.append(BaseReport(now, self.believed, self._velocity))
        if self._settings.localiser:
            self._localise(now)
        due = now - self._settings.delay / 2
        return _take(self._odometry, due), _take(self._fixes, due)

    def _step(self, until: float) -> None:
        settings, seconds = self._settings, until - self._time
        while self._commands and self._commands[0][0] < until:
            self._commanded_at, self._velocity = self._commands.popleft()
        if 0 < settings.command_timeout < self._time - self._commanded_at:
            self._velocity = STILL
        self._time = until
        if self._velocity == STILL:
            return
        if until > self._grip_until:  # each wheel loses `slip` on average, and they differ
            left, right = (1 - settings.slip * self._random.uniform(0, 2) for _ in range(2))
            self._grip, self._grip_until = (left, right), until + GRIP_CHANGES
        counted = [self._random.gauss(1, settings.odometry_noise) for _ in range(2)]
        self.truth = self.truth.moved(_with_wheels(self._velocity, *self._grip), seconds)
        self.believed = self.believed.moved(_with_wheels(self._velocity, *counted), seconds)

    def _localise(self, now: float) -> None:
        if self._last_fix is not None:
            moved = self._last_fix.sees(self.believed)
            if moved.distance(Pose2D()) < FIX_DISTANCE and abs(moved.yaw) < FIX_ANGLE:
                return
        self._last_fix = self.believed
        error = Pose2D(*(self._random.gauss(0, self._settings.localiser_noise) for _ in range(3)))
        if not self._dropped():
            self._fixes.append(BaseReport(now, self.truth.then(error)))

    def _dropped(self) -> bool:
        return self._random.random() < self._settings.drop


def _with_wheels(velocity: Velocity, left: float, right: float) -> Velocity:
    """The velocity that results if each wheel covers the given share of its commanded way."""
    left *= velocity.linear - velocity.angular * TRACK / 2
    right *= velocity.linear + velocity.angular * TRACK / 2
    return Velocity((left + right) / 2, (right - left) / TRACK)


def _take(readings: deque[BaseReport], due: float) -> list[BaseReport]:
    taken = []
    while readings and readings[0].stamp <= due:
        taken.append(readings.popleft())
    return taken
