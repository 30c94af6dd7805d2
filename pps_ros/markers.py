"""The scene as RViz markers. Sizes are in a painter's unit, so that any floor looks the same."""

import math
import textwrap
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np
from geometry_msgs.msg import Point, Vector3
from PIL.ImageColor import getrgb
from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker

from pps_core.scene import (
    OBSTACLE_COLOUR,
    ROBOT_COLOUR,
    RULE_COLOURS,
    Box,
    Floor,
    Frame,
    Item,
    Mark,
    Obstacle,
    to_mask,
)
from pps_ros.map_messages import points_message, pose_message

Stance = tuple[float, float, float | None]  # x and y in the map frame, and any yaw
Size = tuple[float, float, float]

MAX_CUBES = 3000  # a floor with more solid cells leaves them to the `map` topic
INK, WHITE, GREY, ALERT = "#1F2937", "#FFFFFF", "#9CA3AF", "#B34700"
HEIGHTS = {"wall": 0.5, "furniture": 0.35, "plant": 0.45, "water": 0.04}
SHAPES: dict[str, tuple[int, Size]] = {
    "goal": (Marker.CYLINDER, (0.8, 0.8, 0.06)),
    "charger": (Marker.CUBE, (0.75, 0.75, 0.06)),
    "door": (Marker.CUBE, (0.9, 0.9, 0.06)),
    "debris": (Marker.CUBE, (0.7, 0.7, 0.12)),
    "fire": (Marker.SPHERE, (0.55, 0.55, 0.7)),
    "person": (Marker.CYLINDER, (0.35, 0.35, 0.7)),
    "red_house": (Marker.CYLINDER, (0.65, 0.65, 0.45)),
    "medicine": (Marker.SPHERE, (0.6, 0.35, 0.35)),
}
BLOCK = Marker.CUBE, (0.55, 0.55, 0.4)  # any other item
SPACE = 0.55  # of the height of a text. rviz2 would make each space a metre wide.
PLAIN = str.maketrans(
    dict(zip("‘’“”–—−×·øØłŁđĐı°", "''\"\"---x.oOlLdDio", strict=True))  # noqa: RUF001
    | {"ß": "ss", "æ": "ae", "Æ": "AE", "œ": "oe", "Œ": "OE", "→": "->"}
)


def ascii_text(text: str) -> str:
    """rviz2's font has no other letters, and would leave blanks. Accents go; the rest become ?."""
    parts = unicodedata.normalize("NFKD", text.translate(PLAIN))
    plain = "".join(part for part in parts if not unicodedata.combining(part))
    return plain.encode("ascii", "replace").decode()


class Painter:
    """Draws on one floor. The caller gives each marker its header, namespace and id."""

    def __init__(self, floor: Floor, unit: float | None = None) -> None:
        """`unit` is in metres, and by default a cell."""
        self.floor, self.unit = floor, unit or floor.cell
        self._small = 0.27 if floor.radius else 0.0  # the size of a map's many labels

    def ground(self) -> Iterator[Marker]:
        """The floor and its zones, and a grid's lines and obstacles."""
        floor = self.floor
        centre = floor.to_map((floor.columns - 1) / 2, (floor.rows - 1) / 2)
        width, depth = (count * floor.cell / self.unit for count in (floor.columns, floor.rows))
        yield self._shape(Marker.CUBE, centre, (width, depth, 0.1), WHITE, -0.14)
        if not floor.radius:
            yield from self._grid()
        for area in floor.areas:
            if area.boxes and area.kind == "zone":
                yield self._patch(area.boxes, area.colour, 0.3 if floor.radius else 0.55, 0.02)

    def zone_names(self, marks: Sequence[Mark]) -> Iterator[Marker]:
        """Those that no mark names."""
        named = {"", *(mark.label for mark in marks if not mark.former)}
        for area in self.floor.areas:
            if area.boxes and area.kind == "zone" and area.label not in named:
                yield self._name(area.label, area.boxes)

    def marks(self, marks: Sequence[Mark]) -> Iterator[Marker]:
        """Each in the colour of its rule, if it tells one. Where two overlap, the smaller shows."""
        for mark in (mark for mark in marks if mark.boxes):
            colour = RULE_COLOURS.get(mark.rule, ROBOT_COLOUR)
            boxes = _uncovered(mark.boxes, (other.boxes for other in marks))
            yield self._patch(boxes, colour, 0.25 if mark.former else 0.5, 0.05)
            told = "no rule" if mark.rule == "none" else mark.rule.replace("_", " ")
            told = "before" if mark.former else told
            if label := f"{mark.label}\n({told})" if told else mark.label:
                yield self._name(label.strip(), mark.boxes)

    def line(
        self, places: Sequence[Sequence[float]], colour: str, kind: int = Marker.LINE_STRIP
    ) -> Marker:
        """Through places in the `map` frame."""
        marker = self._shape(kind, (0, 0), (0.1, 0, 0), colour, 0.12)
        marker.pose.orientation = pose_message(0, 0).orientation
        marker.points = points_message(places)
        return marker

    def obstacle(self, box: Obstacle) -> Marker:
        width, depth = np.subtract(box[1], box[0]) / self.unit
        return self._shape(Marker.CUBE, np.mean(box, axis=0), (width, depth, 0.6), OBSTACLE_COLOUR)

    def pin(self, at: Sequence[float], label: str, colour: str) -> Iterator[Marker]:
        yield self._shape(Marker.CYLINDER, at, (0.5, 0.5, 0.1), colour, 0.08)
        yield self.text(label, (at[0], at[1] - 0.95 * self.unit), 0.36, colour)

    def item(self, item: Item) -> Iterator[Marker]:
        kind, size = SHAPES.get(item.icon, BLOCK)
        at = self.floor.to_map(item.column, item.row)
        share = 0.5 if self.floor.radius else 1.0  # a map has many goals, and they fill no cell
        size = size[0] * share, size[1] * share, size[2]
        yield self._shape(kind, at, size, item.colour)
        if item.heading is not None:
            yield self._pointer(at, self.floor.yaw + math.radians(item.heading), size[2])
        label = f"{item.label} {item.badge}" if item.badge not in item.label else item.label
        if label:
            behind = at[0], at[1] + 0.55 * share * self.unit  # for the camera, so not over the item
            yield self.text(
                textwrap.fill(label, 12), behind, self._small or 0.34, above=size[2] + 0.4
            )

    def path(self, frames: Sequence[Frame]) -> Iterator[Marker]:
        """A line through the cells of a demonstration, with a dot on each."""
        cells = [(f.robot.column + 0.5, f.robot.row + 0.5) for f in frames if f.robot]
        if ends := [end for leg in pairwise(cells) if leg[0] != leg[1] for end in leg]:
            yield self._points(Marker.LINE_LIST, ends, (0.1, 0, 0), ROBOT_COLOUR, 0.1)
        if cells:
            yield self._points(Marker.SPHERE_LIST, cells, (0.22, 0.22, 0.22), ROBOT_COLOUR, 0.1)

    def robot(self, place: Stance, colour: str = ROBOT_COLOUR) -> Iterator[Marker]:
        x, y, yaw = place
        lift = 0.5 if self.floor.robot == "drone" and colour == ROBOT_COLOUR else 0.04
        across = max(0.7, 2 * self.floor.radius / self.unit)
        yield self._shape(Marker.CYLINDER, (x, y), (across, across, 0.24), colour, lift)
        if yaw is not None:
            yield self._pointer((x, y), yaw, lift + 0.24)

    def highlight(self, place: Stance) -> Marker:
        """The cell that a question asks about."""
        return self._shape(Marker.CUBE, place[:2], (1.0, 1.0, 0.03), "#F0E442")

    def text(
        self, text: str, at: Sequence[float], size: float, colour: str = INK, above: float = 0.5
    ) -> Marker:
        scale = SPACE * size, 0, size
        marker = self._shape(Marker.TEXT_VIEW_FACING, at, scale, colour, above - size / 2)
        marker.text = ascii_text(text)
        return marker

    def _grid(self) -> Iterator[Marker]:
        floor = self.floor
        ends = [(c, r) for c in range(floor.columns + 1) for r in (0, floor.rows)]
        ends += [(c, r) for r in range(floor.rows + 1) for c in (0, floor.columns)]
        yield self._points(Marker.LINE_LIST, ends, (0.025, 0, 0), "#C5CAD3", 0.01)
        for area in floor.areas if floor.solid().sum() <= MAX_CUBES else ():
            if area.boxes and area.kind != "zone":
                height, side = HEIGHTS.get(area.kind, 0.5), floor.cell / self.unit
                rows, columns = np.nonzero(to_mask(area.boxes, (floor.rows, floor.columns)))
                cells = list(zip(columns + 0.5, rows + 0.5, strict=True))
                size = side, side, height
                yield self._points(Marker.CUBE_LIST, cells, size, area.colour, height / 2)

    def _patch(self, boxes: Sequence[Box], colour: str, opacity: float, z: float) -> Marker:
        triangles = (0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)
        corners = [(c + x * w, r + y * h) for c, r, w, h in boxes for x, y in triangles]
        patch = self._points(Marker.TRIANGLE_LIST, corners, (1, 1, 1), colour, z)
        patch.scale = Vector3(x=1.0, y=1.0, z=1.0)  # which multiplies a triangle's corners
        patch.color.a = opacity
        return patch

    def _name(self, label: str, boxes: Sequence[Box]) -> Marker:
        zones = (area.boxes for area in self.floor.areas if area.kind == "zone")
        boxes = _uncovered(boxes, zones)  # or it would stand on the name of a zone within
        column, row, width, height = max(boxes, key=lambda box: box[2] * box[3])
        middle = self.floor.to_map(column + (width - 1) / 2, row + (height - 1) / 2)
        return self.text(label, middle, self._small or 0.3)

    def _pointer(self, at: Sequence[float], yaw: float, above: float) -> Marker:
        """A white arrow across the top of something."""
        arrow = self._shape(Marker.ARROW, at, (0.11, 0.3, 0.26), WHITE)
        arrow.pose = pose_message(at[0], at[1], yaw, (above + 0.03) * self.unit)
        arrow.points = [Point(x=-0.26 * self.unit), Point(x=0.34 * self.unit)]
        return arrow

    def _shape(
        self, kind: int, at: Sequence[float], size: Size, colour: str, bottom: float = 0.0
    ) -> Marker:
        unit = self.unit
        red, green, blue = (value / 255 for value in getrgb(colour)[:3])
        return Marker(
            type=kind,
            pose=pose_message(at[0], at[1], self.floor.yaw, (bottom + size[2] / 2) * unit),
            scale=Vector3(x=size[0] * unit, y=size[1] * unit, z=size[2] * unit),
            color=ColorRGBA(r=red, g=green, b=blue, a=1.0),
        )

    def _points(
        self, kind: int, points: Sequence[tuple[float, float]], size: Size, colour: str, z: float
    ) -> Marker:
        """A marker made of points, which count cells from the floor's corner."""
        floor = self.floor
        marker = self._shape(kind, (floor.x, floor.y), size, colour, z - size[2] / 2)
        marker.points = [Point(x=float(c * floor.cell), y=float(r * floor.cell)) for c, r in points]
        return marker


def _uncovered(boxes: Sequence[Box], others: Iterable[Sequence[Box]]) -> Sequence[Box]:
    """What the smaller of the other shapes leave of a shape; all of it, if they leave nothing."""
    left, size = np.array(boxes), sum(width * height for _, _, width, height in boxes)
    left[:, 2:] += left[:, :2]  # west, south, east and north
    for other in others:
        if not 0 < sum(width * height for _, _, width, height in other) < size:
            continue
        # Its largest boxes stand for it, since a ragged edge has hundreds.
        for column, row, width, height in sorted(other, key=lambda box: -box[2] * box[3])[:8]:
            low = np.maximum(left[:, :2], (column, row))
            high = np.minimum(left[:, 2:], (column + width, row + height))
            if not (hit := (low < high).all(axis=1)).any():
                continue
            (w, s, e, n), (x0, y0), (x1, y1) = left[hit].T, low[hit].T, high[hit].T
            rims = (w, s, x0, n), (x1, s, e, n), (x0, s, x1, y0), (x0, y1, x1, n)
            left = np.concatenate([left[~hit], *(np.column_stack(rim) for rim in rims)])
            left = left[(left[:, :2] < left[:, 2:]).all(axis=1)]
    return [(w, s, e - w, n - s) for w, s, e, n in left.tolist()] or boxes
