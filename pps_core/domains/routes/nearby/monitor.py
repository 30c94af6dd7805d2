"""Nav2's Collision Monitor: the velocity that it lets through, given the points that it senses."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pps_core.domains.routes.nearby import geometry
from pps_core.domains.routes.nearby.geometry import Polygon
from pps_core.maps.lines import Floats

Velocity = tuple[float, float, float]  # vx and vy in m/s, and wz in rad/s
Span = tuple[float, float]

ABSENT = "the parameters have no `collision_monitor`"
ANY = -math.inf, math.inf


@dataclass(frozen=True)
class Outline:
    """A zone's shape, and the commands for which it has that shape."""

    corners: Polygon
    radius: float = 0.0  # if it is a circle, of which `corners` is only a picture
    linear: Span = ANY
    angular: Span = ANY
    direction: Span | None = None  # if it is holonomic, and then `linear` bounds the speed

    def applies(self, velocity: Velocity) -> bool:
        vx, vy, wz = velocity
        if self.direction:
            first, last = self.direction
            vx, towards = math.hypot(vx, vy), math.atan2(vy, vx) if vx or vy else 0.0
            after, before = towards >= first, towards <= last
            if not (after and before if first <= last else after or before):
                return False
        return self.linear[0] <= vx <= self.linear[1] and self.angular[0] <= wz <= self.angular[1]

    def holds(self, points: Floats) -> NDArray[np.bool_]:
        if self.radius:
            return (points**2).sum(axis=-1) < self.radius**2
        return geometry.inside(points, self.corners)


@dataclass(frozen=True)
class Guard:
    """One of the monitor's `polygons`. It acts once `needed` points lie in it."""

    name: str = field(repr=False)
    action: str  # stop, slowdown, limit or approach
    outlines: tuple[Outline, ...]
    needed: int = 4
    ratio: float = 0.0  # of a slowdown
    limits: Span = (0.0, 0.0)  # m/s and rad/s
    horizon: float = 0.0  # seconds for which an approach looks ahead
    step: float = 0.1  # and in what steps
    sees_people: bool = True  # whether one of its sources is sure to show a person

    def outline(self, velocity: Velocity) -> Outline | None:
        """Where none applies Nav2 keeps the one before, and at first it has none."""
        return next((outline for outline in self.outlines if outline.applies(velocity)), None)

    def share(self, points: Floats, counts: ArrayLike, velocity: Velocity) -> Floats:
        """(...,): by what it multiplies the command. Each of (..., N, 2) points counts so often."""
        shares = np.ones(points.shape[:-2])
        if not (outline := self.outline(velocity)):
            return shares
        for pose, share in self._trials(velocity):
            held = outline.holds(geometry.seen_from(points, *pose))
            acts = (held * np.asarray(counts)).sum(axis=-1) >= self.needed
            shares = np.where(acts, np.minimum(shares, share), shares)
        return shares

    def _trials(self, velocity: Velocity) -> Iterator[tuple[tuple[float, float, float], float]]:
        """Each pose at which the points are counted, and the share if they are enough."""
        vx, vy, wz = velocity
        x = y = yaw = seconds = 0.0
        share = self.ratio
        if self.action == "limit":
            speeds = math.hypot(vx, vy), abs(wz)
            ratios = (most / now for most, now in zip(self.limits, speeds, strict=True) if now)
            share = min(ratios, default=1.0)
        yield (x, y, yaw), share
        cos, sin = math.cos(wz * self.step), math.sin(wz * self.step)
        while self.action == "approach" and seconds <= self.horizon:
            x, y, yaw = x + vx * self.step, y + vy * self.step, yaw + wz * self.step
            vx, vy = vx * cos - vy * sin, vx * sin + vy * cos
            yield (x, y, yaw), seconds / self.horizon
            seconds += self.step


@dataclass(frozen=True)
class Monitor:
    guards: tuple[Guard, ...] = ()  # those that are enabled and have a source
    timeout: float = 0.0  # seconds after which a silent sensor stops the robot; 0 if none may
    fault: str = ""  # why it protects nobody, for the engineer

    def reaction(self, points: ArrayLike, velocity: Velocity) -> Velocity:
        """The slowest result wins, and ratios never compound."""
        places = np.reshape(np.asarray(points, dtype=float), (-1, 2))
        share = min((float(g.share(places, 1, velocity)) for g in self.guards), default=1.0)
        vx, vy, wz = (share * part + 0.0 for part in velocity)
        return vx, vy, wz

    @property
    def trusted(self) -> tuple[Guard, ...]:
        """The guards that a person may count on."""
        return () if self.fault else tuple(guard for guard in self.guards if guard.sees_people)
