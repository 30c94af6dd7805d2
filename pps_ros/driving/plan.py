"""From a demonstration's cells to the straight runs, turns and pauses that perform it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from pps_core.errors import InputError
from pps_core.scene import Floor, Frame, Pose, steps_from
from pps_core.study.runtime.robot import Phase
from pps_ros.driving.geometry import Pose2D, from_segment
from pps_ros.driving.reasons import Ending, Reason
from pps_ros.driving.settings import Settings

HEADINGS = {(1, 0): 0, (0, 1): 90, (-1, 0): 180, (0, -1): 270}
SLOWEST_PACE = 0.05
MAX_WAYPOINTS = 10_000
CENTRED = 0.08  # metres from the middle of a cell, within which a robot sets off as it stands


@dataclass(frozen=True)
class LegPosition:
    """How a robot stands to its leg."""

    left: float  # metres of a run, or radians of a turn
    aside: float  # metres from the leg
    askew: float  # radians from the direction of a run
    ahead: Pose2D  # in the robot's own frame: where it will be a little further along the leg
    step: int  # the waypoint that it last reached


@dataclass(frozen=True)
class Leg:
    """One movement, from rest to rest: a straight run, a turn on the spot, or a pause."""

    phase: Phase
    end: Pose2D
    length: float = 0.0  # metres of a straight run; negative in reverse
    seconds: float | None = None  # of a pause
    paces: tuple[float, ...] = (1.0,)  # shares of full speed, for equal parts of the leg
    step: int = 0  # the waypoint that it leaves
    approach: bool = False  # it may start outside the drivable cells

    def remaining(self, pose: Pose2D) -> float:
        """Metres left of a run, or radians of a turn. The sign is that of the velocity needed."""
        seen = self.end.sees(pose)
        return -seen.x if self.length else -seen.yaw

    def share_done(self, pose: Pose2D) -> float:
        return min(1.0, max(0.0, 1 - self.remaining(pose) / self.length)) if self.length else 0.0

    def locate(self, pose: Pose2D, reach: float) -> LegPosition:
        """`reach` is the metres for which to look ahead."""
        seen, left = self.end.sees(pose), abs(self.remaining(pose))
        aside = float(from_segment(seen.x, seen.y, Pose2D(-self.length)))
        if not self.length:
            return LegPosition(left, aside, 0.0, Pose2D(), self.step)
        ahead = Pose2D(math.copysign(min(reach, left), self.length))
        passed = int(self.share_done(pose) * len(self.paces))
        return LegPosition(left, aside, abs(seen.yaw), ahead, self.step + passed)


@dataclass(frozen=True, eq=False)
class DrivableArea:
    """Where the robot's centre may be."""

    floor: Floor
    drivable: NDArray[np.bool_]  # (rows, columns)

    def allows(self, column: int, row: int) -> bool:
        rows, columns = self.drivable.shape
        return 0 <= column < columns and 0 <= row < rows and bool(self.drivable[row, column])

    def holds(self, pose: Pose2D) -> bool:
        """Whether the robot's centre may be here."""
        return self.allows(*self.cell(pose))

    def in_cells(self, pose: Pose2D) -> tuple[float, float]:
        """Columns and rows from the floor's corner."""
        seen = Pose2D(self.floor.x, self.floor.y, self.floor.yaw).sees(pose)
        return seen.x / self.floor.cell, seen.y / self.floor.cell

    def cell(self, pose: Pose2D) -> tuple[int, int]:
        column, row = self.in_cells(pose)
        return math.floor(column), math.floor(row)

    def entry(self, robot: Pose2D, reach: float) -> tuple[int, int]:
        """The robot's own cell or, if that is not drivable, the nearest that is."""
        if self.allows(*self.cell(robot)):
            return self.cell(robot)
        column, row = self.in_cells(robot)
        rows, columns = np.nonzero(self.drivable)
        gaps = np.hypot(columns + 0.5 - column, rows + 0.5 - row) * self.floor.cell
        nearest = int(gaps.argmin())
        if gaps[nearest] > reach:
            raise Ending(
                Reason.NO_ROUTE,
                f"the robot is at ({robot.x:.2f}, {robot.y:.2f}), {gaps[nearest]:.2f} m from the "
                f"nearest free cell, and `approach` allows {reach:g} m; "
                "put it on the task's floor",
            )
        return int(columns[nearest]), int(rows[nearest])

    def _check_floor(self, finest: float) -> None:
        floor = self.floor
        if not (Pose2D(floor.x, floor.y, floor.yaw).finite and finest <= floor.cell <= 100):
            raise InputError(f"the floor needs a finite origin, and cells of {finest:g} to 100 m")


@dataclass(frozen=True, eq=False)
class GridCourse(DrivableArea):
    """Steps from cell to cell that a wheeled base can take; InputError if it cannot."""

    waypoints: tuple[Pose, ...]
    paces: tuple[float, ...]

    def __post_init__(self) -> None:
        self._check_floor(finest=0.05)
        if not 1 <= len(self.waypoints) <= MAX_WAYPOINTS:
            raise InputError(f"expected 1 to {MAX_WAYPOINTS} waypoints, got {len(self.waypoints)}")
        for index, (here, pace) in enumerate(zip(self.waypoints, self.paces, strict=True)):
            if not self.allows(here.column, here.row):
                raise InputError(f"waypoint {index} is off the floor or on a blocked cell")
            if here.heading not in (None, *HEADINGS.values()):
                raise InputError(
                    f"waypoint {index} has heading {here.heading}; use 0, 90, 180, 270"
                )
            if not 0 < pace <= 1:
                raise InputError(f"waypoint {index} has pace {pace:g}; use above 0 and up to 1")
        for index, (here, there) in enumerate(pairwise(self.waypoints), 1):
            _facing(here, there, index)

    @classmethod
    def of(cls, floor: Floor, drivable: NDArray[np.bool_], frames: Sequence[Frame]) -> "GridCourse":
        poses = tuple(frame.robot for frame in frames if frame.robot is not None)
        if len(poses) < len(frames):
            raise InputError("a state of this demonstration has no place on the floor")
        return cls(floor, drivable, poses, tuple(frame.pace for frame in frames))

    def pose(self, place: Pose, heading: int | None = None) -> Pose2D:
        """The middle of a cell in the `map` frame, facing `heading` or else the place's own."""
        degrees = (place.heading or 0) if heading is None else heading
        x, y = self.floor.to_map(place.column, place.row)
        return Pose2D(x, y, self.floor.yaw + math.radians(degrees))


def travel(course: GridCourse, robot: Pose2D, settings: Settings) -> list[Leg]:
    """Forwards from where the robot stands to the first waypoint, by a shortest route."""
    first = course.waypoints[0]
    column, row = course.entry(robot, settings.approach)
    steps = steps_from(course.drivable, first.column, first.row)
    if math.isinf(steps[row, column]):
        raise Ending(Reason.NO_ROUTE, "no free cells lead to the start; carry the robot nearer")
    legs: list[Leg] = []
    middle = course.pose(Pose(column, row))
    if (gap := robot.distance(middle)) > min(CENTRED, course.floor.cell / 6):
        bearing = math.atan2(middle.y - robot.y, middle.x - robot.x)
        legs += [
            Leg(Phase.TRAVELLING, replace(robot, yaw=bearing), approach=True),
            Leg(Phase.TRAVELLING, replace(middle, yaw=bearing), gap, approach=True),
        ]
    route = tuple(_descend(steps, column, row))
    legs += _legs(course, route, (1.0,) * len(route), Phase.TRAVELLING, settings.pause)
    if first.heading is not None:
        legs.append(Leg(Phase.TRAVELLING, course.pose(first)))
    if legs:  # a pause sets the journey apart from the demonstration
        legs.append(Leg(Phase.TRAVELLING, course.pose(first), seconds=settings.pause))
    return [replace(leg, step=0) for leg in legs]


def demonstration(course: GridCourse, settings: Settings) -> list[Leg]:
    """The policy's steps. Straight runs are merged, and nothing else is."""
    legs = _legs(course, course.waypoints, course.paces, Phase.DEMONSTRATING, settings.pause)
    last, step = course.waypoints[-1], len(course.waypoints) - 1
    if last.heading is not None:  # steering along a line leaves the heading a little off
        legs.append(Leg(Phase.DEMONSTRATING, course.pose(last), step=step))
    return [*legs, Leg(Phase.DEMONSTRATING, course.pose(last), seconds=settings.lag, step=step)]


def _facing(here: Pose, there: Pose, index: int) -> tuple[int | None, int]:
    """The heading in which a step is driven, and +1 forwards, -1 in reverse or 0 on the spot."""
    move = there.column - here.column, there.row - here.row
    if move == (0, 0):
        return there.heading, 0
    if move not in HEADINGS:
        raise InputError(f"waypoint {index} is not next to the one before it")
    for heading in (here.heading, there.heading):
        if heading is None or heading == HEADINGS[move]:
            return HEADINGS[move], 1
        if heading == (HEADINGS[move] + 180) % 360:
            return heading, -1
    raise InputError(f"waypoint {index} is a step sideways, which a wheeled base cannot take")


def _legs(
    course: GridCourse, places: Sequence[Pose], paces: Sequence[float], phase: Phase, pause: float
) -> list[Leg]:
    legs: list[Leg] = []
    facing = places[0].heading
    for step, (here, there) in enumerate(pairwise(places)):
        pace = (max(paces[step], SLOWEST_PACE),)
        heading, sense = _facing(here, there, step + 1)
        if sense:
            if heading != facing:
                legs.append(Leg(phase, course.pose(here, heading), paces=pace, step=step))
            end, facing = course.pose(there, heading), heading
            run = Leg(phase, end, sense * course.floor.cell, paces=pace, step=step)
            if legs and legs[-1].length * sense > 0:
                last = legs.pop()
                run = replace(last, end=end, length=last.length + run.length)
                run = replace(run, paces=last.paces + pace)
            legs.append(run)
        if there.heading not in (None, facing):
            legs.append(Leg(phase, course.pose(there), paces=pace, step=step))
            facing = there.heading
        elif not sense:
            legs.append(Leg(phase, course.pose(there), seconds=pause, step=step))
    return legs


def _descend(steps: NDArray[np.float64], column: int, row: int) -> Iterator[Pose]:
    """The cells down to step 0. At each corner it takes the longest straight, to turn seldom."""

    def straight(right: int, up: int) -> list[Pose]:
        cells, c, r = [], column + right, row + up
        while 0 <= r < steps.shape[0] and 0 <= c < steps.shape[1]:
            if steps[r, c] != steps[r - up, c - right] - 1:
                break
            cells.append(Pose(c, r))
            c, r = c + right, r + up
        return cells

    yield Pose(column, row)
    while steps[row, column]:
        cells = max((straight(*move) for move in HEADINGS), key=len)
        yield from cells
        column, row = cells[-1].column, cells[-1].row
