"""The one scene description behind the tablet's SVG, the RViz markers and the previews.

Places are in cells: columns count from the left and rows from the bottom. Headings are in degrees,
counter-clockwise from east. `Floor.to_map` turns a place into metres in the `map` frame.
Participants see all of a `Floor` and a `Frame`, so neither may give the policy away.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import dijkstra

# Okabe and Ito's colour-blind-safe palette, and neutral tones. Icons also differ in shape.
ITEM_COLOURS = {
    "goal": "#009E73",
    "door": "#8A5A2B",
    "charger": "#009E73",
    "box": "#E69F00",
    "green_house": "#009E73",
    "red_house": "#D55E00",
    "fire": "#D55E00",
    "debris": "#6B625A",
    "first_aid": "#009E73",
    "medicine": "#CC79A7",
    "person": "#E69F00",
}
AREA_COLOURS = {
    "wall": "#4B5563",
    "water": "#56B4E9",
    "furniture": "#C9A877",
    "plant": "#5FA87F",
    "zone": "#F0E442",
}
ROBOT_COLOUR = "#0072B2"


@dataclass(frozen=True)
class Choice:
    """An action or an answer, as a button shows it.

    `icon` is stay, east, north, west, south, forward, backward, turn_left, turn_right, or empty.
    """

    label: str
    icon: str = ""


@dataclass(frozen=True)
class Pose:
    """Where the robot is. A robot that moves in any direction has no heading."""

    column: int
    row: int
    heading: int | None = None


@dataclass(frozen=True)
class Item:
    """A thing on one cell. `icon` is a key of ITEM_COLOURS, and `badge` a short mark, like "3"."""

    icon: str
    label: str
    colour: str
    column: int
    row: int
    badge: str = ""
    heading: int | None = None  # the direction of travel in which it is entered, if only one


@dataclass(frozen=True)
class Area:
    """A fixed part of the floor. `kind` is a key of AREA_COLOURS; all but a zone are solid."""

    kind: str
    label: str
    colour: str
    boxes: tuple[tuple[int, int, int, int], ...]  # column, row, width, height


@dataclass(frozen=True)
class Floor:
    """What stays the same in every state. (x, y, yaw) is the pose of its bottom-left corner."""

    columns: int
    rows: int
    areas: tuple[Area, ...] = ()
    robot: str = "rover"  # its icon: rover or drone
    cell: float = 0.5  # metres
    x: float = 0.0
    y: float = 0.0
    yaw: float = 0.0  # radians

    def solid(self) -> NDArray[np.bool_]:
        """(rows, columns): the cells that an obstacle fills."""
        boxes = (box for area in self.areas if area.kind != "zone" for box in area.boxes)
        return to_mask(boxes, (self.rows, self.columns))

    def to_map(self, column: float, row: float) -> tuple[float, float]:
        """The centre of a cell, in metres in the `map` frame."""
        ahead, left = (column + 0.5) * self.cell, (row + 0.5) * self.cell
        cos, sin = math.cos(self.yaw), math.sin(self.yaw)
        return self.x + cos * ahead - sin * left, self.y + sin * ahead + cos * left


@dataclass(frozen=True)
class Frame:
    """One state: a robot and items on the floor, or without a floor a picture or a caption."""

    robot: Pose | None = None
    items: tuple[Item, ...] = ()
    caption: str = ""
    image: str = ""  # a data: URL
    pace: float = 1.0  # the share of its full speed at which the robot leaves this state


class View(Protocol):
    """How a task's states look, and how a study file names one."""

    @property
    def layout(self) -> "Layout | None": ...

    def frame(self, state: int) -> Frame: ...

    def locate(self, place: Mapping[str, Any]) -> int:
        """The state that a study file describes; InputError if there is none."""
        ...


@dataclass(frozen=True, eq=False)
class Layout:
    """A floor, with what a robot needs to drive on it. Participants see only the floor."""

    floor: Floor
    drivable: NDArray[np.bool_]  # (rows, columns): neither solid nor kept out
    cells: NDArray[np.integer]  # (S, 2): the column and row of each state


def to_mask(boxes: Iterable[Sequence[int]], shape: tuple[int, ...]) -> NDArray[np.bool_]:
    """(rows, columns): the cells in any of these boxes of column, row, width and height."""
    mask = np.zeros(shape, dtype=bool)
    for column, row, width, height in boxes:
        mask[row : row + height, column : column + width] = True
    return mask


def steps_from(drivable: NDArray[np.bool_], column: int, row: int) -> NDArray[np.float64]:
    """(rows, columns): the fewest moves from one drivable cell to each; inf where none leads."""
    index = np.arange(drivable.size).reshape(drivable.shape)
    across = index[:, :-1][drivable[:, :-1] & drivable[:, 1:]]
    up = index[:-1][drivable[:-1] & drivable[1:]]
    ends = np.r_[across, up], np.r_[across + 1, up + drivable.shape[1]]
    graph = coo_matrix((np.ones(len(ends[0])), ends), shape=(drivable.size,) * 2)
    return dijkstra(graph, directed=False, indices=index[row, column]).reshape(drivable.shape)
