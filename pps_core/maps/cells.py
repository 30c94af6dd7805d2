"""Cells, and how the places in a task file fall on them."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from pps_core.errors import InputError
from pps_core.scene import Box, Floor

Mask = NDArray[np.bool_]  # (rows, columns)

MAX_CELLS = 1_000_000
HAIR = 1e-6  # of a cell: an edge this near to a grid line lies on it


@dataclass(frozen=True, eq=False)
class Grid:
    """A floor's obstacles. Places are metres in the `map` frame, or on a drawing [column, row]."""

    floor: Floor
    metres: bool

    @cached_property
    def free(self) -> Mask:
        return ~self.floor.solid()

    def position(self, place: Sequence[float]) -> tuple[float, float]:
        """A place, in cells from the floor's bottom-left corner."""
        if not self.metres:
            return place[0] + 0.5, place[1] + 0.5
        floor = self.floor
        return (place[0] - floor.x) / floor.cell, (place[1] - floor.y) / floor.cell

    def place(self, column: float, row: float) -> list[float]:
        """A cell's centre as a file writes it."""
        if not self.metres:
            return [int(column), int(row)]
        return [round(float(value), 3) for value in self.floor.to_map(column, row)]

    def cell(self, place: Sequence[float]) -> tuple[int, int]:
        """The column and row of a place that the robot can stand on."""
        across, up = (value + HAIR for value in self.position(place))
        if not (0 <= across < self.floor.columns and 0 <= up < self.floor.rows):
            raise InputError(f"{list(place)} is off the floor, {self.extent()}")
        column, row = int(across), int(up)
        if not self.free[row, column]:
            free = np.argwhere(self.free)[:, ::-1]
            nearest = free[((free + 0.5 - (across, up)) ** 2).sum(axis=1).argmin()]
            raise InputError(
                f"{list(place)} is in or too near an obstacle; "
                f"the nearest free place is {self.place(*nearest)}"
            )
        return column, row

    def extent(self) -> str:
        last = self.place(self.floor.columns - 1, self.floor.rows - 1)
        unit = "metres in the map frame" if self.metres else "as [column, row]"
        return f"which runs from {self.place(0, 0)} to {last} ({unit})"

    def box(self, corners: Sequence[Sequence[float]]) -> Mask:
        """The cells that a rectangle overlaps, given two opposite corners."""
        mask = np.zeros_like(self.free)
        across, up = zip(*map(self.position, corners), strict=True)
        mask[_span(up, self.floor.rows), _span(across, self.floor.columns)] = True
        return mask

    def polygon(self, corners: Sequence[Sequence[float]]) -> Mask:
        """The cells that a polygon overlaps: those that an edge crosses, and those inside."""
        points = [self.position(corner) for corner in corners]
        inside, crossed = np.zeros_like(self.free), np.zeros_like(self.free)
        centres = np.arange(self.floor.columns) + 0.5
        for start, end in zip(points, [*points[1:], points[0]], strict=True):
            heights, sides = zip(*sorted([start[::-1], end[::-1]]), strict=True)
            for row in range(self.floor.rows)[_span(heights, self.floor.rows)]:
                part = np.interp([row, row + 0.5, row + 1], heights, sides)
                reach = sides if heights[0] == heights[1] else part
                crossed[row, _span(reach, self.floor.columns)] = True
                if heights[0] <= row + 0.5 < heights[1]:
                    inside[row] ^= centres < part[1]
        return inside | crossed


def _span(ends: Iterable[float], count: int) -> slice:
    """The cells along one axis that an interval overlaps."""
    values = np.clip(list(ends), 0, count)
    return slice(math.floor(values.min() + HAIR), math.ceil(values.max() - HAIR))


def to_boxes(mask: Mask) -> tuple[Box, ...]:
    """Few boxes that cover exactly a mask: each row's runs, merged with equal runs above."""
    boxes: list[Box] = []
    since: dict[tuple[int, int], int] = {}
    used = np.flatnonzero(mask.any(axis=1)).tolist()
    for row in range(used[0], used[-1] + 2) if used else ():
        edges = np.flatnonzero(np.diff(mask[row : row + 1], prepend=False, append=False)).tolist()
        runs = {run: since.pop(run, row) for run in zip(edges[::2], edges[1::2], strict=True)}
        boxes += [(left, low, right - left, row - low) for (left, right), low in since.items()]
        since = runs
    return tuple(boxes)
