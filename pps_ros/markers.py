"""The scene as RViz markers. Sizes are in cells, so that a scaled floor looks the same."""

import math
import textwrap
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from geometry_msgs.msg import Point, Vector3
from PIL.ImageColor import getrgb
from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker

from pps_core.scene import ROBOT_COLOUR, Area, Floor, Frame, Item
from pps_ros.conversions import pose_message

Place = tuple[float, float, float | None]  # x and y in the map frame, and any yaw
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


class Painter:
    """Draws on one floor. The caller gives each marker its header, namespace and id."""

    def __init__(self, floor: Floor) -> None:
        self.floor = floor
        self.centre = floor.to_map((floor.columns - 1) / 2, (floor.rows - 1) / 2)

    def ground(self) -> Iterator[Marker]:
        """The floor, its grid lines, its obstacles and its zones."""
        floor = self.floor
        yield self._shape(Marker.CUBE, self.centre, (floor.columns, floor.rows, 0.1), WHITE, -0.14)
        ends = [(c, r) for c in range(floor.columns + 1) for r in (0, floor.rows)]
        ends += [(c, r) for r in range(floor.rows + 1) for c in (0, floor.columns)]
        yield self._points(Marker.LINE_LIST, ends, (0.025, 0, 0), "#C5CAD3", 0.01)
        few = floor.solid().sum() <= MAX_CUBES
        for area in floor.areas:
            if area.boxes and area.kind == "zone":
                yield from self._zone(area)
            elif area.boxes and few:
                height = HEIGHTS.get(area.kind, 0.5)
                rows, columns = np.nonzero(Floor(floor.columns, floor.rows, (area,)).solid())
                cells = list(zip(columns + 0.5, rows + 0.5, strict=True))
                yield self._points(Marker.CUBE_LIST, cells, (1, 1, height), area.colour, height / 2)

    def item(self, item: Item) -> Iterator[Marker]:
        kind, size = SHAPES.get(item.icon, BLOCK)
        at = self.floor.to_map(item.column, item.row)
        yield self._shape(kind, at, size, item.colour)
        if item.heading is not None:
            yield self._pointer(at, self.floor.yaw + math.radians(item.heading), size[2])
        label = f"{item.label} {item.badge}" if item.badge not in item.label else item.label
        if label:
            behind = at[0], at[1] + 0.55 * self.floor.cell  # for the camera, so not over the item
            yield self.text(textwrap.fill(label, 12), behind, 0.34, above=size[2] + 0.4)

    def path(self, frames: Sequence[Frame]) -> Iterator[Marker]:
        """A line through the cells of a demonstration, with a dot on each."""
        cells = [(f.robot.column + 0.5, f.robot.row + 0.5) for f in frames if f.robot]
        if ends := [end for leg in pairwise(cells) if leg[0] != leg[1] for end in leg]:
            yield self._points(Marker.LINE_LIST, ends, (0.1, 0, 0), ROBOT_COLOUR, 0.1)
        if cells:
            yield self._points(Marker.SPHERE_LIST, cells, (0.22, 0.22, 0.22), ROBOT_COLOUR, 0.1)

    def robot(self, place: Place, colour: str = ROBOT_COLOUR) -> Iterator[Marker]:
        x, y, yaw = place
        lift = 0.5 if self.floor.robot == "drone" and colour == ROBOT_COLOUR else 0.04
        yield self._shape(Marker.CYLINDER, (x, y), (0.7, 0.7, 0.24), colour, lift)
        if yaw is not None:
            yield self._pointer((x, y), yaw, lift + 0.24)

    def highlight(self, place: Place) -> Marker:
        """The cell that a question asks about."""
        return self._shape(Marker.CUBE, place[:2], (1.0, 1.0, 0.03), "#F0E442")

    def text(
        self, text: str, at: Sequence[float], size: float, colour: str = INK, above: float = 0.5
    ) -> Marker:
        marker = self._shape(Marker.TEXT_VIEW_FACING, at, (0, 0, size), colour, above - size / 2)
        marker.text = text
        return marker

    def _zone(self, area: Area) -> Iterator[Marker]:
        triangles = (0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)
        corners = [(c + x * w, r + y * h) for c, r, w, h in area.boxes for x, y in triangles]
        patch = self._points(Marker.TRIANGLE_LIST, corners, (1, 1, 1), area.colour, 0.02)
        patch.scale = Vector3(x=1.0, y=1.0, z=1.0)  # which multiplies a triangle's corners
        patch.color.a = 0.55
        yield patch
        if area.label:
            column, row, width, height = max(area.boxes, key=lambda box: box[2] * box[3])
            middle = self.floor.to_map(column + (width - 1) / 2, row + (height - 1) / 2)
            yield self.text(area.label, middle, 0.3)

    def _pointer(self, at: Sequence[float], yaw: float, above: float) -> Marker:
        """A white arrow across the top of something."""
        arrow = self._shape(Marker.ARROW, at, (0.11, 0.3, 0.26), WHITE)
        arrow.pose = pose_message(at[0], at[1], yaw, (above + 0.03) * self.floor.cell)
        arrow.points = [Point(x=-0.26 * self.floor.cell), Point(x=0.34 * self.floor.cell)]
        return arrow

    def _shape(
        self, kind: int, at: Sequence[float], size: Size, colour: str, bottom: float = 0.0
    ) -> Marker:
        cell = self.floor.cell
        red, green, blue = (value / 255 for value in getrgb(colour)[:3])
        return Marker(
            type=kind,
            pose=pose_message(at[0], at[1], self.floor.yaw, (bottom + size[2] / 2) * cell),
            scale=Vector3(x=size[0] * cell, y=size[1] * cell, z=size[2] * cell),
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
