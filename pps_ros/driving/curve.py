"""A leg that is driven as one smooth path, and the speed that each part of it allows."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter1d

from pps_core.study.runtime.robot import Phase
from pps_ros.driving.geometry import Pose2D, wrap
from pps_ros.driving.plan import Leg, LegPosition
from pps_ros.driving.settings import Settings

Floats = NDArray[np.float64]

SPACING = 0.02  # metres between a curve's points, before its corners are rounded
ROUNDING = 0.1  # metres: the deviation of the Gaussian that rounds them. It cuts 90° by 0.06 m.
SHARPEST = math.radians(125)  # a corner that is rounded; at a sharper one the robot turns round
SOUGHT = 0.6  # metres further along, within which the robot is looked for at each tick
SHORTEST = 0.04  # metres of a curve; less is not worth turning for
CRAWL = 0.025  # m/s, below which no bend slows it, or it would seem to make no progress
RESERVE = 0.6  # the share of each limit that a bend may use; the rest is left for steering


@dataclass(eq=False)
class Curve:
    """From rest to rest, forwards. It remembers how far the robot has come, so it may cross itself.

    Each array has one row for each point.
    """

    phase: Phase
    points: Floats  # (N, 2), in the `map` frame
    paces: Floats
    steps: NDArray[np.intp]  # the place of the route that each point follows
    approach: bool = False  # it may start outside the drivable cells
    final_yaw: float | None = None  # in which the next leg sets off
    seconds: None = None
    _index: int = field(default=0, init=False)

    def __post_init__(self) -> None:
        self.along = _along(self.points)
        self.length = float(self.along[-1])
        east, north = np.gradient(self.points, axis=0).T
        self.yaws = np.unwrap(np.arctan2(north, east))
        self.bends = np.gradient(self.yaws, self.along)  # curvature, in radians a metre

    def pose(self, index: int) -> Pose2D:
        x, y = self.points[index].tolist()
        return Pose2D(x, y, wrap(self.yaws[index]))

    def foot(self, pose: Pose2D) -> tuple[float, Pose2D]:
        """The metres that the robot has come, and its pose as seen from that part of the curve."""
        last = np.searchsorted(self.along, self.along[self._index] + SOUGHT)
        offsets = self.points[self._index : last + 1] - (pose.x, pose.y)
        self._index += int(np.hypot(*offsets.T).argmin())
        seen = self.pose(self._index).sees(pose)
        return float(self.along[self._index]) + seen.x, seen

    def index(self, metres: float) -> int:
        """Of the first point that is so far along, or else of the last."""
        return min(int(np.searchsorted(self.along, metres)), len(self.along) - 1)

    def remaining(self, pose: Pose2D) -> float:
        return self.length - self.foot(pose)[0]

    def locate(self, pose: Pose2D, reach: float) -> LegPosition:
        come, seen = self.foot(pose)
        ahead = pose.sees(self.pose(self.index(come + reach)))
        aside, step = seen.distance(Pose2D()), int(self.steps[self._index])
        near = self.yaws[self.index(come - ROUNDING) : self.index(come + ROUNDING) + 1]
        askew = min(abs(wrap(pose.yaw - yaw)) for yaw in near)  # a tight bend has many directions
        return LegPosition(abs(self.length - come), aside, askew, ahead, step)

    def speeds(self, settings: Settings) -> Floats:
        """(N,): the fastest that the paces and the bends allow, with room to brake for each.

        At speed v and curvature k, the base turns at v k, that changes by v² dk/ds, and it is
        pulled sideways by v² k. Braking at a from v to a limit w takes (v² - w²) / 2a.
        """
        bend = np.abs(self.bends) + 1e-9
        change = np.abs(np.gradient(self.bends, self.along)) + 1e-9
        limits = [
            RESERVE * settings.max_turn / bend,
            np.sqrt(RESERVE * settings.max_turn_acceleration / change),
            np.sqrt(RESERVE * settings.max_acceleration / bend),
        ]
        gained = 2 * RESERVE * settings.max_acceleration * self.along
        fastest = np.minimum(np.min(limits, axis=0).clip(CRAWL), settings.max_speed * self.paces)
        energies = fastest**2 + gained
        return np.sqrt(np.minimum.accumulate(energies[::-1])[::-1] - gained)


def smooth_legs(line: Floats, paces: Floats, phase: Phase) -> list[Leg | Curve]:
    """Drive along (N, 2) places: one curve, and a turn on the spot only where it doubles back."""
    along = _along(line)
    if along[-1] < SHORTEST:
        return []
    at = np.linspace(0, along[-1], math.ceil(along[-1] / SPACING) + 2)
    points = np.column_stack([np.interp(at, along, axis) for axis in line.T])
    steps = np.searchsorted(along, at, side="right") - 1
    paces = paces[np.searchsorted(along, at[:-1], side="right") - 1]
    paces = np.append(paces, paces[-1])
    legs: list[Leg | Curve] = []
    for part in _between_hairpins(points, at[1]):
        rounded = _rounded(points[part])
        if _along(rounded)[-1] > SHORTEST:
            curve = Curve(phase, rounded, paces[part], steps[part])
            if legs:
                legs.append(Leg(phase, curve.pose(0), step=int(steps[part.start])))
            legs.append(curve)
    return legs


def _between_hairpins(points: Floats, spacing: float) -> Iterator[slice]:
    """Rounding draws the points at a corner together, by the cosine of half its angle."""
    pending = [(0, len(points) - 1)]
    while pending:
        first, last = pending.pop()
        part = slice(first, last + 1)
        gaps = np.diff(_along(_rounded(points[part])))
        if gaps.min() >= spacing * math.cos(SHARPEST / 2):
            yield part
        elif last - first > 1:
            corner = first + max(1, int(gaps.argmin()))
            pending += [(corner, last), (first, corner)]


def _along(line: Floats) -> Floats:
    return np.concatenate([[0.0], np.hypot(*np.diff(line, axis=0).T).cumsum()])


def _rounded(points: Floats) -> Floats:
    """Mirroring the line in each of its ends keeps them in place."""
    margin = round(5 * ROUNDING / SPACING)
    mirrored = np.pad(points, [(margin, margin), (0, 0)], mode="reflect", reflect_type="odd")
    return gaussian_filter1d(mirrored, ROUNDING / SPACING, axis=0)[margin:-margin]
