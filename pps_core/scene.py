"""The one scene description behind the tablet's SVG, the RViz markers and the previews.

A `Place` is in metres in the `map` frame. What stands on a floor is in its cells: columns count
from the left and rows from the bottom, and `Floor.to_map` turns them into a place. On a route task
a cell is a pixel of the map. Headings are in degrees, counter-clockwise from east.
Participants see all of a `Floor` and a `Frame`, so neither may give the policy away.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import dijkstra

Place = tuple[float, float]
Box = tuple[int, int, int, int]  # column, row, width, height
Obstacle = tuple[Place, Place]  # a box in metres, by its south-west and north-east corners
Window = tuple[float, float, float, float]  # west, south, east and north, in metres
Translations = Mapping[str, Mapping[str, str]]  # by language, then by a path such as areas.2.label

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
    "unknown": "#CDD1D6",
    "zone": "#A5B4FC",
}
RULE_COLOURS = {
    "none": "#9CA3AF",
    "keep_out": "#D55E00",
    "slow": "#E69F00",
    "avoid": "#CC79A7",
    "lane": "#009E73",
    "narrow": "#8A5A2B",
    **{f"one_way_{to}": "#56B4E9" for to in ("east", "north", "west", "south")},
}
SHAPE_COLOURS = {  # of a close-up
    "stop": "#009E73",
    "slow": "#E69F00",
    "unsure": "#6B7280",
    "reach": "#D55E00",
    "thing": "#8A5A2B",
    "solid": "#4B5563",
}
PERSON_COLOUR, PERSON_RADIUS = "#CC79A7", 0.2  # metres
ROBOT_COLOUR = "#0072B2"
OBSTACLE_COLOUR = "#7C2D12"  # of a temporary one
DRAWN_COLOUR = "#1F2937"  # of a person's route, which is also dashed


@dataclass(frozen=True)
class Choice:
    """An action or an answer, as a button shows it.

    `icon` is stay, east, north, west, south, forward, backward, turn_left, turn_right, or empty.
    """

    label: str
    icon: str = ""
    rule: str = ""  # in a question about a zone, the key of RULE_COLOURS that this answer means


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
    boxes: tuple[Box, ...]


@dataclass(frozen=True)
class Mark:
    """A part of the floor that one step points at. Its rule is empty while it is asked about."""

    label: str
    boxes: tuple[Box, ...]
    rule: str = ""  # a key of RULE_COLOURS
    text: str = ""  # the rule in one sentence
    former: bool = False  # where a zone was before an update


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
    radius: float = 0.0  # of a robot that drives freely, in metres; 0 if it moves cell by cell
    translations: Translations = field(default_factory=dict, hash=False)

    def solid(self) -> NDArray[np.bool_]:
        """(rows, columns): the cells that an obstacle fills."""
        boxes = (box for area in self.areas if area.kind != "zone" for box in area.boxes)
        return to_mask(boxes, (self.rows, self.columns))

    @property
    def corners(self) -> tuple[Place, Place]:
        """Its bottom-left and top-right corners."""
        return self.to_map(-0.5, -0.5), self.to_map(self.columns - 0.5, self.rows - 0.5)

    def holds(self, x: float, y: float, margin: float = 0.0) -> bool:
        """Whether a place is on the floor, or within `margin` of it, when its yaw is 0."""
        sides = (x - self.x, self.columns * self.cell), (y - self.y, self.rows * self.cell)
        return all(-margin <= along <= side + margin for along, side in sides)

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
    image: str = ""  # a data: URL, or the address of a picture or a video; see media.py
    pace: float = 1.0  # the share of its full speed at which the robot leaves this state
    clip: tuple[str, ...] = ()  # the addresses of the pictures that lead up to `image`
    seconds: float = 0.0  # how long they play


@dataclass(frozen=True)
class Shape:
    """A polygon in a close-up. `kind` is a key of SHAPE_COLOURS."""

    kind: str
    label: str
    corners: tuple[Place, ...]
    carried: bool = False  # it moves with the robot, and its corners are in the robot's frame


@dataclass(frozen=True)
class Spot:
    """A place in a close-up. A tap on it gives the choice of the same label."""

    label: str
    x: float
    y: float


@dataclass(frozen=True)
class Moment:
    """Where the robot and the person are. They move evenly from one moment to the next."""

    seconds: float
    x: float = 0.0
    y: float = 0.0
    yaw: float = 0.0  # radians
    person: Place | None = None
    caption: str = ""  # if empty, the one before stays


@dataclass(frozen=True)
class CloseUp:
    """The robot and a person from above, to scale: a still of one moment, or an animation.

    It is on no floor. Places are in metres from where the robot is when its x, y and yaw are 0.
    """

    window: Window
    body: tuple[Place, ...]  # the robot's outline, in its own frame
    moments: tuple[Moment, ...]
    shapes: tuple[Shape, ...] = ()
    spots: tuple[Spot, ...] = ()
    arrow: tuple[Place, ...] = ()  # a line that shows how the robot is moving, in a still

    def at(self, seconds: float) -> Moment:
        """Any moment of it, with the caption that holds then."""
        past = [m for m in self.moments if m.seconds <= seconds] or [self.moments[0]]
        last, coming = past[-1], self.moments[min(len(past), len(self.moments) - 1)]
        share = max(seconds - last.seconds, 0) / (coming.seconds - last.seconds or math.inf)

        def between(a: float, b: float) -> float:
            return a + share * (b - a)

        person = last.person
        if person and coming.person:
            person = between(person[0], coming.person[0]), between(person[1], coming.person[1])
        x, y, yaw = map(between, (last.x, last.y, last.yaw), (coming.x, coming.y, coming.yaw))
        caption = next((m.caption for m in reversed(past) if m.caption), "")
        return Moment(min(seconds, coming.seconds), x, y, yaw, person, caption)


class View(Protocol):
    """How a task's states look, and how a study file names one."""

    @property
    def layout(self) -> "Layout | None": ...

    def frame(self, state: int) -> Frame: ...

    def locate(self, place: Mapping[str, Any]) -> int:
        """The state that a study file describes; InputError if there is none."""
        ...


@dataclass(frozen=True)
class Note:
    """Words for a trainee, what they point at, and the part of the floor to keep in view."""

    text: str = ""
    marks: tuple[Mark, ...] = ()
    window: Window | None = None


@dataclass(frozen=True, eq=False)
class Layout:
    """A floor, with what a robot needs to drive on it. Participants see only the floor."""

    floor: Floor
    drivable: NDArray[np.bool_]  # (rows, columns): where the robot's centre may be
    cells: NDArray[np.integer]  # (S, 2): the column and row of each state; a route task has none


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
