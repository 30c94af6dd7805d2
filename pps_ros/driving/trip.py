"""A demonstration that is a route in metres, and the journey to its start."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from pps_core.domains.routes.navfn.planner import Planner
from pps_core.errors import InputError
from pps_core.maps import lines
from pps_core.scene import Floor, Layout
from pps_core.study.messages import Step
from pps_core.study.runtime.robot import Phase
from pps_ros.driving.curve import Curve, Floats, smooth_legs
from pps_ros.driving.geometry import Pose2D
from pps_ros.driving.plan import CENTRED, MAX_WAYPOINTS, SLOWEST_PACE, DrivableArea, Leg
from pps_ros.driving.reasons import Ending, Reason
from pps_ros.driving.settings import Settings

COARSEST = 0.1  # metres: a map's pixels are merged into cells up to this size, to keep a goal small
CLIP = 0.2  # metres by which a route may reach into blocked cells
ASTRAY = 0.25  # metres by which the robot may
LONGEST = 2000.0  # metres of a route
DETOURS = 4.0, 16.0, math.inf  # metres round its ends, within which a journey is sought in turn
BERTH = 0.25  # metres from a blocked cell, over which the wish to keep away falls by a factor of e


@dataclass(frozen=True, eq=False)
class RouteCourse(DrivableArea):
    """A route that a wheeled base can drive; InputError if it is not one."""

    route: Floats  # (N, 2), in the `map` frame
    paces: Floats  # (N,)

    def __post_init__(self) -> None:
        self._check_floor(finest=0.01)
        count = len(self.route)
        if not 2 <= count <= MAX_WAYPOINTS:
            raise InputError(f"expected a route of 2 to {MAX_WAYPOINTS} places, got {count}")
        if len(self.paces) != count or not ((self.paces > 0) & (self.paces <= 1)).all():
            raise InputError(f"expected no paces, or {count} that are above 0 and up to 1")
        if not (np.abs(self.route) < 1e9).all() or lines.length(self.route) > LONGEST:
            raise InputError(f"expected a route of finite places, and at most {LONGEST:g} m")
        for x, y in lines.divided(self.route, COARSEST).tolist():
            if not self._near(Pose2D(x, y), CLIP):
                raise InputError(f"the route is off the floor or blocked at ({x:.2f}, {y:.2f})")

    @classmethod
    def of(cls, layout: Layout, step: Step) -> "RouteCourse":
        """A merged cell is drivable if all its pixels are, or if the route takes one that is."""
        floor, side = layout.floor, max(1, int(COARSEST / layout.floor.cell + 1e-6))
        rows, columns = -(-floor.rows // side), -(-floor.columns // side)
        padded = np.zeros((rows * side, columns * side), dtype=bool)
        padded[: floor.rows, : floor.columns] = layout.drivable
        merged = np.all([padded[r::side, c::side] for r, c in np.ndindex(side, side)], axis=0)
        route, fine = np.array(step.route, dtype=float), DrivableArea(floor, layout.drivable)
        for x, y in lines.divided(route, COARSEST / 2).tolist():
            column, row = fine.cell(Pose2D(x, y))
            if fine.allows(column, row):
                merged[row // side, column // side] = True
        coarse = replace(floor, columns=columns, rows=rows, areas=(), cell=floor.cell * side)
        return cls(coarse, merged, route, np.array(step.paces or [1.0] * len(route), dtype=float))

    def holds(self, pose: Pose2D) -> bool:
        return self._near(pose, ASTRAY)

    def demonstration(self, settings: Settings) -> tuple[Pose2D, list[Leg | Curve]]:
        """The pose in which it begins, and its legs."""
        paces, last = self.paces.clip(SLOWEST_PACE), len(self.route) - 1
        legs = smooth_legs(self.route, paces, Phase.DEMONSTRATING)
        goal = Pose2D(*self.route[last].tolist())
        rest = Leg(Phase.DEMONSTRATING, goal, seconds=settings.lag, step=last)
        return legs[0].pose(0) if legs and isinstance(legs[0], Curve) else goal, [*legs, rest]

    def travel(self, robot: Pose2D, start: Pose2D, settings: Settings) -> list[Leg | Curve]:
        """From where the robot stands to `start`, by a short way that keeps clear of things."""
        lines_driven: list[tuple[Floats, bool]] = []
        if robot.distance(start) > CENTRED:
            here = robot
            if not self._near(robot, CLIP):
                here = Pose2D(*self.floor.to_map(*self.entry(robot, settings.approach)))
                lines_driven.append((np.array([(robot.x, robot.y), (here.x, here.y)]), True))
            lines_driven.append((self._way(here, start), False))
        legs: list[Leg | Curve] = []
        for line, approach in lines_driven:
            driven = smooth_legs(line, np.ones(len(line)), Phase.TRAVELLING)
            if driven and isinstance(first := driven[0], Curve):
                first.approach = approach
                legs += [Leg(Phase.TRAVELLING, first.pose(0), approach=approach), *driven]
        if legs and isinstance(legs[-1], Curve):
            legs[-1].final_yaw = start.yaw
        # A pause sets the journey apart from the demonstration.
        pause = Leg(Phase.TRAVELLING, start, seconds=settings.pause)
        return [*legs, Leg(Phase.TRAVELLING, start), pause]

    def _near(self, pose: Pose2D, metres: float) -> bool:
        """Whether a drivable cell is within so many metres."""
        if self.allows(*self.cell(pose)):
            return True
        (column, row), reach = self.in_cells(pose), metres / self.floor.cell
        left, bottom = (max(0, math.floor(at - reach)) for at in (column, row))
        right, top = (max(0, math.ceil(at + reach)) for at in (column, row))
        rows, columns = np.nonzero(self.drivable[bottom:top, left:right])
        offsets = np.abs([columns + left + 0.5 - column, rows + bottom + 0.5 - row])
        return bool((np.hypot(*(offsets - 0.5).clip(0)) <= reach).any())

    def _way(self, here: Pose2D, there: Pose2D) -> Floats:
        """(N, 2) places. Most journeys are short, so a small part of the floor is tried first."""
        cell, ends = self.floor.cell, np.array([self.in_cells(here), self.in_cells(there)])
        size = np.array(self.drivable.shape[::-1])
        for detour in DETOURS:
            low = (ends.min(axis=0) - detour / cell).clip(0, size).astype(int)
            high = (ends.max(axis=0) + detour / cell).clip(0, size).astype(int)
            prices = _prices(self.drivable[low[1] : high[1], low[0] : high[0]], cell)
            inside = (ends - low).clip(0.01, high - low - 0.01) * cell
            rows, columns = prices.shape
            try:
                way = Planner(Floor(columns, rows, cell=cell), prices).route(*inside)
            except InputError:
                continue
            places = [self.floor.to_map(*place) for place in (way / cell + low - 0.5).tolist()]
            return np.array([(here.x, here.y), *places, (there.x, there.y)])
        raise Ending(Reason.NO_ROUTE, "no free cells lead to the start; carry the robot nearer")


def _prices(drivable: NDArray[np.bool_], cell: float) -> Floats:
    """Higher near what is blocked. A thin barrier is thickened, or a line could slip through."""
    square = np.ones((2, 2), dtype=bool)
    thin = ~drivable & ~ndimage.binary_opening(~drivable, square)
    free = drivable & ~ndimage.binary_dilation(thin, square)
    room = ndimage.distance_transform_edt(np.pad(free, 1))[1:-1, 1:-1] * cell
    return np.where(free, 1 + 3 * np.exp(-room / BERTH), np.inf)
