"""What a person may count on at each place round a moving robot.

This is less than the monitor may do. A person is two legs in a coarse scan, is seen only ahead of
the robot unless the task says otherwise, and is stopped for only where every slower command stops
too, with room to brake.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise, product

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import ndimage
from scipy.spatial import ConvexHull

from pps_core.domains.routes.nearby import geometry
from pps_core.domains.routes.nearby.conduct import Conduct, Speeds
from pps_core.domains.routes.nearby.geometry import Polygon
from pps_core.domains.routes.nearby.monitor import Guard, Velocity
from pps_core.maps.lines import Floats, as_places
from pps_core.scene import PERSON_RADIUS, Place

STOP, SLOW, NOTHING = "stop", "slow", "unsure"  # outcomes, which are also kinds of Shape
LEG, STRIDE = 0.12, 0.2  # metres across a leg, and between the middles of the two
BEAMS = math.radians(1)  # between a scan's points; most scanners are finer
SLOWER = 0.8  # of its speed; a smaller change is not asked about
MARGIN = 0.15  # metres by which a person may move without changing an answer
GRID, FARTHEST = 0.05, 5.0  # metres between the places that are tried, and out to where


@dataclass(frozen=True, eq=False)
class Encounter:
    """The robot at its fastest in one kind of motion: forwards, backwards or turning."""

    conduct: Conduct
    motion: str
    velocity: Velocity
    guards: tuple[Guard, ...]  # those that its commands go through

    @classmethod
    def of(cls, conduct: Conduct, motion: str) -> "Encounter":
        speeds, guards = conduct.speeds, conduct.monitor.trusted
        if motion == "forwards":
            return cls(conduct, motion, (speeds.forwards, 0.0, 0.0), guards)
        moves = conduct.tries("Spin" if motion == "turning" else "BackUp")
        guards = () if moves and conduct.humble else guards
        if motion == "turning":  # a limit of 0 is not counted on
            fastest = max(speeds.turning, conduct.spin) or Speeds.turning
            return cls(conduct, motion, (0.0, 0.0, fastest), guards)
        fastest = max([speeds.backwards, *(move.speed for move in moves)])
        return cls(conduct, motion, (-fastest, 0.0, 0.0), guards)

    @property
    def basis(self) -> str:
        guards = [replace(guard, outlines=self._outlines(guard)) for guard in self.guards]
        conduct = self.conduct
        rest = [conduct.sees_all_round, conduct.speeds.braking, conduct.speeds.known] * bool(guards)
        return repr((conduct.body, sorted(map(repr, guards)), rest, guards and self.velocity))

    def shares(self, places: ArrayLike) -> Floats:
        """(...,): the most of its full speed that it may keep, with a person at each place."""
        places = np.asarray(places, dtype=float)[..., None, :]
        away = np.maximum(np.linalg.norm(places, axis=-1, keepdims=True), 1e-6)
        across = places[..., ::-1] * (-1, 1) / away * np.array([[-STRIDE / 2], [STRIDE / 2]])
        legs = places * (1 - LEG / 2 / away) + across
        seen = self.conduct.sees_all_round | (legs[..., 0] >= self.conduct.front)
        counts = seen * np.floor(LEG / BEAMS / away[..., 0])
        near = counts.any(axis=-1) & (away[..., 0, 0] < self._extent + STRIDE)
        most = np.where(near, 0.0, 1.0)
        for part, command in self._commands:
            shares = [guard.share(legs[near], counts[near], command) for guard in self.guards]
            kept = part * np.min([np.ones(near.sum()), *shares], axis=0)
            most[near] = np.maximum(most[near], kept)
        return most

    def places(self, outcome: str) -> list[Place]:
        """Fair places to ask about, well apart: the best are in its way, near, and clear-cut."""
        places, gaps, in_way = self._grid
        fair = self._fair[outcome]
        if outcome == NOTHING and self.reacts:  # or it would react a moment later
            fair = fair & ~in_way
        aside = np.where(in_way, np.abs(places[..., 1]), 1)
        behind = places[..., 0] * (-1 if self.motion == "backwards" else 1) < 0
        doubt = np.abs(gaps - 0.5) + 2 * aside + behind - 2 * self._depths[outcome].clip(max=0.5)
        left = places[fair][np.argsort(doubt[fair], kind="stable")]
        chosen: list[Floats] = []
        while len(left) and len(chosen) < 3:
            chosen.append(left[0])
            left = left[np.hypot(*(left - left[0]).T) > 4 * PERSON_RADIUS]
        return list(as_places(np.array(chosen)))

    @cached_property
    def reaches(self) -> dict[str, float]:
        """For each outcome that can be counted on in its way, the metres within which it can."""
        places, gaps, in_way = self._grid
        middle = in_way & (np.abs(places[..., 1]) < GRID / 2)
        return {
            outcome: math.floor(10 * (gaps[middle & self._outcomes[outcome]].max() - LEG / 2)) / 10
            for outcome in (STOP, SLOW)
            if (middle & self._fair[outcome]).any()
        }

    @property
    def stopping(self) -> float:
        """The metres that its fastest corner needs to stop."""
        vx, _, wz = self.velocity
        return self.conduct.speeds.stopping(abs(vx) or wz * self.conduct.sweep)

    @property
    def reacts(self) -> bool:
        return bool(self.reaches)

    def zones(self) -> list[tuple[str, Polygon]]:
        """The monitor's zones at this velocity, by what may be counted on in them."""
        found = []
        for guard in self.guards:
            if not (outline := guard.outline(self.velocity)):
                continue
            corners = outline.corners
            if self.motion == "backwards" and min(corners)[0] > 0:
                continue
            if guard.action == "approach":
                ends = np.vstack([corners, np.add(corners, (self.velocity[0] * guard.horizon, 0))])
                corners = as_places(ends[ConvexHull(ends, qhull_options="QJ").vertices])
            if guard.action != "approach" or SLOW not in self.reaches:
                found.append((NOTHING, corners))
            if not self.conduct.sees_all_round:
                corners = geometry.common(corners, geometry.box(self.conduct.front, -99, 99, 99))
            always = corners if guard.action == "stop" and STOP in self.reaches else ()
            for other in (guard.outline(command) for _, command in self._commands):
                if other != outline:
                    always = geometry.common(always, other.corners) if other else ()
            slows = guard.share(np.mean(outline.corners, axis=0)[None], 1e9, self.velocity) < SLOWER
            if slows and SLOW in self.reaches and always != corners:
                found.append((SLOW, corners))
            found.append((STOP, always))
        counted = [corners for kind, corners in found if kind != NOTHING]
        kept = [(k, c) for k, c in found if c and (k != NOTHING or not _among(c, counted))]
        return sorted(kept, key=lambda zone: [NOTHING, SLOW, STOP].index(zone[0]))

    def _outlines(self, guard: Guard) -> tuple:
        return tuple(dict.fromkeys(guard.outline(command) for _, command in self._commands))

    @cached_property
    def _commands(self) -> list[tuple[float, Velocity]]:
        """One for each range of the velocity polygons, with the share of full speed that it is."""
        outlines = [outline for guard in self.guards for outline in guard.outlines]
        vx, _, wz = self.velocity
        linear = {end for outline in outlines for end in outline.linear}
        angular = {end for outline in outlines for end in outline.angular}
        if not vx:
            return [(abs(w) / wz, (0.0, 0.0, w)) for w in _samples(angular, -wz, wz)]
        speeds = [v for v in _samples(linear | {-v for v in linear}, 0, abs(vx)) if v]
        bends = (0.0, -0.2, 0.2) if any(map(math.isfinite, angular)) else (0.0,)
        return [(v / abs(vx), (math.copysign(v, vx), 0.0, w)) for v, w in product(speeds, bends)]

    @cached_property
    def _extent(self) -> float:
        """The metres beyond which no guard acts."""
        reaches = (
            geometry.farthest(outline.corners) + abs(self.velocity[0]) * (g.horizon + g.step)
            for g in self.guards
            for outline in g.outlines
        )
        return max(reaches, default=0.0)

    @cached_property
    def _grid(self) -> tuple[Floats, Floats, NDArray[np.bool_]]:
        """Places, how far each is from the robot's body, and whether it is in its way."""
        conduct, vx = self.conduct, self.velocity[0]
        cells = round((min(self._extent, FARTHEST) + conduct.sweep + 1) / GRID)
        axis = GRID * np.arange(-cells, cells + 1)
        x, y = np.meshgrid(axis, -axis)
        places = np.stack([x, y], axis=-1)
        in_way = (x * (vx or 1) > 0) & (np.abs(y) < conduct.side + PERSON_RADIUS + MARGIN)
        return places, geometry.gaps(places, conduct.body), in_way

    @cached_property
    def _outcomes(self) -> dict[str, NDArray[np.bool_]]:
        shares = self.shares(self._grid[0])
        stops = (shares == 0) & self.conduct.speeds.known
        stops &= any(guard.action == "stop" for guard in self.guards)
        return {STOP: stops, SLOW: (shares <= SLOWER) & ~stops, NOTHING: shares > 0.99}

    @cached_property
    def _depths(self) -> dict[str, Floats]:
        """From each place to one with another outcome, where a person could stand."""
        taken = self._grid[1] < PERSON_RADIUS
        return {
            outcome: where * GRID * ndimage.distance_transform_edt(where | taken)
            for outcome, where in self._outcomes.items()
        }

    @cached_property
    def _fair(self) -> dict[str, NDArray[np.bool_]]:
        gaps = self._grid[1]
        room = gaps > PERSON_RADIUS + GRID
        fair = {outcome: room & (depth > MARGIN) for outcome, depth in self._depths.items()}
        fair[STOP] &= gaps - LEG / 2 - MARGIN >= self.stopping
        return fair


def _samples(ends: set[float], low: float, high: float) -> list[float]:
    """The two ends of a range, and a value just under each of the `ends` within it."""
    cuts = sorted({low, high, *(end for end in ends if low < end < high)})
    return sorted({low, high, *(b - (b - a) / 100 for a, b in pairwise(cuts[:-1]))})


def _among(polygon: Polygon, others: list[Polygon]) -> bool:
    return any(
        np.allclose(geometry.gaps(polygon, other), 0, atol=0.01) for other in others if other
    )
