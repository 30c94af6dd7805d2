"""Draws a route task with matplotlib, on axes in metres. `pps check` saves the whole sheet."""

import math
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from pps_core.domains.routes.nearby import card
from pps_core.domains.routes.nearby.card import plain
from pps_core.domains.routes.review import goal_routes
from pps_core.domains.routes.task import RouteTask
from pps_core.domains.routes.trips.places import goal_places
from pps_core.domains.routes.zones import Zone
from pps_core.scene import ROBOT_COLOUR, RULE_COLOURS, Area, Floor

WIDTH = 16  # inches
ACROSS = 5  # zones in a row
MOST_ZONES = 60
FINEST = 1500  # pixels along a side of the picture of a floor


def placed(floor: Floor) -> dict[str, Any]:
    """What `imshow` needs to put a floor's raster in its place."""
    east, north = floor.x + floor.columns * floor.cell, floor.y + floor.rows * floor.cell
    return {"origin": "lower", "extent": (floor.x, east, floor.y, north)}


def draw_site(ax: Axes, floor: Floor, zones: Sequence[Zone] | None = None) -> None:
    """The map with its zones' names. Given the `zones`, they have their rules' colours."""
    areas = [area for area in floor.areas if area.kind == "zone"]
    if zones is not None:
        areas = [Area("zone", zone.label, RULE_COLOURS[zone.rule], zone.boxes) for zone in zones]
    ax.imshow(_image(floor, areas), **placed(floor))
    for area in areas:
        boxes = np.array(area.boxes)
        low, high = boxes[:, :2].min(axis=0), (boxes[:, :2] + boxes[:, 2:]).max(axis=0)
        corner = floor.to_map(low[0] - 0.5, high[1] - 0.5)
        ax.text(*corner, plain(area.label), size=7, ha="left", va="top", clip_on=True)
    ax.set(xlabel="x (m)", ylabel="y (m)")


def draw_sheet(task: RouteTask, path: Path) -> None:
    """The site with the routes between its goals, and for each zone a trip that tests it."""
    floor, zones = task.site.floor, task.zones[:MOST_ZONES]
    top, panel = WIDTH * float(np.clip(floor.rows / floor.columns, 0.3, 0.9)), WIDTH / ACROSS
    conduct = task.site.conduct
    rows = math.ceil(len(zones) / ACROSS) + bool(conduct)
    figure = Figure(figsize=(WIDTH, top + rows * panel), dpi=100, constrained_layout=True)
    grid = figure.add_gridspec(1 + rows, ACROSS, height_ratios=[top] + [panel] * rows)
    ax = figure.add_subplot(grid[0, :])
    draw_site(ax, floor, task.zones)
    for route in goal_routes(task):
        ax.plot(*route.T, color=ROBOT_COLOUR, lw=1.5)
    for goal, place in zip(task.site.goals, goal_places(task.site), strict=True):
        ax.plot(*place, "o", color=goal.colour)
        ax.annotate(plain(goal.label), place, (5, 5), textcoords="offset points", weight="bold")
    rules = dict.fromkeys(zone.rule for zone in task.zones)
    keys = [Patch(color=RULE_COLOURS[rule], alpha=0.45, label=rule) for rule in rules]
    if keys:
        ax.legend(
            handles=keys, loc="upper center", bbox_to_anchor=(0.5, -0.05), ncol=6, frameon=False
        )
    some = f" (the first {len(zones)})" * (len(zones) < len(task.zones))
    ax.set_title(plain(f"{task.title}: the robot's routes. Below, a trip for each zone{some}"))
    image = ax.images[0].get_array()
    for index, zone in enumerate(zones):
        ax = figure.add_subplot(grid[1 + index // ACROSS, index % ACROSS])
        _example(ax, task, index, np.asarray(image))
        ax.set_title(plain(textwrap.fill(zone.sentence, 44)), size=8)
    if conduct:
        keys = card.draw_robot([figure.add_subplot(grid[-1, n]) for n in range(4)], conduct)
        ax = figure.add_subplot(grid[-1, 4], frame_on=False, xticks=[], yticks=[])
        ax.legend(handles=keys, loc="center", frameon=False)
    figure.savefig(path)


def write_card(task: RouteTask, path: Path, spells: Sequence[card.Spell]) -> bool:
    if conduct := task.site.conduct:
        card.write_card(task.title, conduct, task.facts, path, spells)
    return bool(conduct)


def _example(ax: Axes, task: RouteTask, index: int, image: np.ndarray) -> None:
    pool, zone = task.pool, task.zones[index]
    ax.imshow(image, **placed(task.site.floor), interpolation="nearest")
    held = corners = zone.corners(task.site.floor)
    if (pool.crosses | pool.avoids)[:, index].any():
        route = task.route(*pool.trip(task.example(index)))
        ax.plot(*route.T, "-o", color=ROBOT_COLOUR, markevery=[0, len(route) - 1], ms=4)
        held = np.vstack([corners, route])
    else:
        ax.set_xlabel("No fair trip tests it, so it is asked about", size=8)
    (west, south), (east, north) = corners
    ax.plot([west, east, east, west, west], [south, south, north, north, south], "k:", lw=1)
    middle, half = (held.min(axis=0) + held.max(axis=0)) / 2, np.ptp(held, axis=0).max() / 2 + 1.5
    ax.set(xlim=middle[0] + (-half, half), ylim=middle[1] + (-half, half), xticks=[], yticks=[])


def _image(floor: Floor, zones: Sequence[Area]) -> np.ndarray:
    """RGB, thinned out so that every box keeps at least one pixel."""
    thin = math.ceil(max(floor.rows, floor.columns) / FINEST)
    image = np.ones((math.ceil(floor.rows / thin), math.ceil(floor.columns / thin), 3))
    for area in (*zones, *(area for area in floor.areas if area.kind != "zone")):
        colour, share = np.array(to_rgb(area.colour)), 0.45 if area.kind == "zone" else 1
        painted = np.zeros(image.shape[:2], dtype=bool)
        for column, row, width, height in area.boxes:
            top, right = math.ceil((row + height) / thin), math.ceil((column + width) / thin)
            painted[row // thin : top, column // thin : right] = True
        image[painted] += share * (colour - image[painted])
    return (255 * image).astype(np.uint8)
