"""Draws the scene with matplotlib. Cell (c, r) spans c..c+1 and r..r+1."""

import math

from matplotlib.axes import Axes
from matplotlib.collections import PatchCollection
from matplotlib.patches import Circle, Rectangle, RegularPolygon

from pps_core.scene import ROBOT_COLOUR, Floor, Frame

FINEST_GRID = 150  # cells along a side, beyond which grid lines would hide the floor


def plain(text: str) -> str:
    """Text that matplotlib will not read as mathematics."""
    return text.replace("$", r"\$")


def draw_floor(ax: Axes, floor: Floor) -> None:
    """The grid, the obstacles and the zones."""
    ax.set(xlim=(0, floor.columns), ylim=(0, floor.rows), xticks=[], yticks=[], aspect="equal")
    if max(floor.columns, floor.rows) <= FINEST_GRID:
        ax.vlines(range(floor.columns), 0, floor.rows, colors="#E5E7EB", linewidths=0.4, zorder=0)
        ax.hlines(range(floor.rows), 0, floor.columns, colors="#E5E7EB", linewidths=0.4, zorder=0)
    for area in floor.areas:
        boxes = [Rectangle(box[:2], *box[2:]) for box in area.boxes]
        alpha, edge = (0.5, 0) if area.kind == "zone" else (None, 0.3)
        ax.add_collection(
            PatchCollection(boxes, color=area.colour, alpha=alpha, linewidth=edge, zorder=0.5)
        )


def draw_frame(ax: Axes, frame: Frame) -> None:
    """The items, each with its badge or initial, and the robot."""
    for item in frame.items:
        centre = item.column + 0.5, item.row + 0.5
        ax.text(
            *centre,
            plain(item.badge or item.label[:2]),
            bbox={"boxstyle": "circle,pad=0.25", "facecolor": item.colour, "edgecolor": "white"},
            color="white",
            fontsize=7,
            fontweight="bold",
            ha="center",
            va="center",
            zorder=4,
        )
    if (robot := frame.robot) is None:
        return
    centre = robot.column + 0.5, robot.row + 0.5
    ax.add_patch(Circle(centre, 0.4, color=ROBOT_COLOUR, zorder=5))
    if robot.heading is not None:
        turn = math.radians(robot.heading - 90)
        ax.add_patch(RegularPolygon(centre, 3, radius=0.25, orientation=turn, color="w", zorder=6))
