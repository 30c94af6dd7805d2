"""Poses and velocities on a plane, in metres and radians: x forward, y left, yaw to the left."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np


def wrap(angle: float) -> float:
    """The same direction, between -pi and pi."""
    return math.remainder(angle, math.tau)


def clamp(value: float, limit: float) -> float:
    return max(-limit, min(limit, value))


@dataclass(frozen=True)
class Velocity:
    linear: float = 0.0
    angular: float = 0.0


STILL = Velocity()


@dataclass(frozen=True)
class Pose2D:
    x: float = 0.0
    y: float = 0.0
    yaw: float = 0.0

    @property
    def finite(self) -> bool:
        return math.isfinite(self.x + self.y + self.yaw)

    def then(self, other: "Pose2D") -> "Pose2D":
        """Where `other` is, if it is given in this pose's own frame."""
        cos, sin = math.cos(self.yaw), math.sin(self.yaw)
        return Pose2D(
            self.x + cos * other.x - sin * other.y,
            self.y + sin * other.x + cos * other.y,
            wrap(self.yaw + other.yaw),
        )

    def sees(self, other: "Pose2D") -> "Pose2D":
        """`other` in this pose's own frame, so that `a.then(a.sees(b))` is `b`."""
        cos, sin = math.cos(self.yaw), math.sin(self.yaw)
        x, y = other.x - self.x, other.y - self.y
        return Pose2D(cos * x + sin * y, cos * y - sin * x, wrap(other.yaw - self.yaw))

    def distance(self, other: "Pose2D") -> float:
        return math.hypot(other.x - self.x, other.y - self.y)

    def moved(self, velocity: Velocity, seconds: float) -> "Pose2D":
        """After a short time at a constant velocity."""
        ahead, turn = velocity.linear * seconds, velocity.angular * seconds
        return self.then(Pose2D(ahead * math.cos(turn / 2), ahead * math.sin(turn / 2), turn))


def from_segment(x: Any, y: Any, end: Pose2D) -> Any:
    """The distance of a point, or of arrays of them, from the line between the origin and `end`."""
    share = np.clip((x * end.x + y * end.y) / (end.x**2 + end.y**2 or 1.0), 0.0, 1.0)
    return np.hypot(x - share * end.x, y - share * end.y)
