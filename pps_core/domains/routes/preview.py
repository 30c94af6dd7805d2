"""Draws a route task with matplotlib, on axes in metres. `pps check` saves the whole sheet."""

import math
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from pps_core.domains.routes.navfn.terrain import centres
from pps_core.domains.routes.nearby import card
from pps_core.domains.routes.nearby.card import plain
from pps_core.domains.routes.network import Network
from pps_core.domains.routes.review import goal_routes
from pps_core.domains.routes.task import RouteTask
from pps_core.domains.routes.trips.places import goal_places
from pps_core.domains.routes.zones import Zone
from pps_core.maps.lines import Floats
from pps_core.scene import ROBOT_COLOUR, RULE_COLOURS, Area, Floor

WIDTH = 16  # inches
ACROSS = 5  # zones in a row
MOST_ZONES = 60
MARGIN = 2.0  # metres round the site
ARROWS = "#111827"
FINEST = 1500  # pixels along a side of the picture of a floor


class Sheet:
    """A figure with the whole site on top, and below it rows of small panels."""

    def __init__(
        self, floor: Floor, zones: Sequence[Zone], tall: float, panels: int, dpi: int
    ) -> None:
        """`tall` is the height over the width of what the top shows."""
        top, side = WIDTH * float(np.clip(tall, 0.3, 0.9)), WIDTH / ACROSS
        rows, self._floor = math.ceil(panels / ACROSS), floor
        self.figure = Figure(figsize=(WIDTH, top + rows * side), dpi=dpi, constrained_layout=True)
        self.grid = self.figure.add_gridspec(1 + rows, ACROSS, height_ratios=[top] + [side] * rows)
        self.top = self.figure.add_subplot(self.grid[0, :])
        draw_site(self.top, floor, zones)

    def panel(self, index: int, held: Floats, margin: float) -> Axes:
        """A square of the site that holds these (N, 2) places, with a margin in metres."""
        ax = self.figure.add_subplot(self.grid[1 + index // ACROSS, index % ACROSS])
        image = np.asarray(self.top.images[0].get_array())
        ax.imshow(image, **placed(self._floor), interpolation="nearest")
        x, y = (held.min(axis=0) + held.max(axis=0)) / 2
        half = np.ptp(held, axis=0).max() / 2 + margin
        ax.set(xlim=(x - half, x + half), ylim=(y - half, y + half), xticks=[], yticks=[])
        return ax

    def legend(self, keys: Sequence[Artist], columns: int) -> None:
        place: Any = {"loc": "upper center", "bbox_to_anchor": (0.5, -0.05)}
        self.top.legend(handles=keys, ncol=columns, frameon=False, **place)


def draw_site(ax: Axes, floor: Floor, zones: Sequence[Zone] | None = None) -> None:
    """The map with its zones' names. Given the `zones`, they have their rules' colours."""
    areas = [area for area in floor.areas if area.kind == "zone"]
    if zones is not None:
        areas = [Area("zone", zone.label, RULE_COLOURS[zone.rule], zone.boxes) for zone in zones]
    ax.imshow(_image(floor, areas), **placed(floor))
    for area in areas:
        boxes = np.array(area.boxes)
        middles = boxes[:, :2] + boxes[:, 2:] / 2 - 0.5
        middle = np.average(middles, axis=0, weights=boxes[:, 2] * boxes[:, 3])
        inside = middle.clip(boxes[:, :2], boxes[:, :2] + boxes[:, 2:] - 1)
        place = floor.to_map(*inside[np.hypot(*(inside - middle).T).argmin()])
        ax.text(*place, plain(area.label), size=7, ha="center", va="bottom", clip_on=True)
    ax.set(xlabel="x (m)", ylabel="y (m)")


def draw_sheet(task: RouteTask, path: Path) -> None:
    """The site with the routes between its goals, and for each zone a trip that tests it."""
    floor, zones = task.site.floor, task.zones[:MOST_ZONES]
    low, high = _bounds(task)
    (width, height), conduct = high - low, task.site.conduct
    panels = len(zones) + ACROSS * bool(conduct)  # the robot has a row of its own
    sheet = Sheet(floor, task.zones, height / width, panels, dpi=100)
    figure, grid, ax = sheet.figure, sheet.grid, sheet.top
    ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]))
    if task.site.network:
        _directions(ax, task.site.network, max(width, height) / 60)
    for route in () if task.site.fleet else goal_routes(task):
        ax.plot(*route.T, color=ROBOT_COLOUR, lw=1.5)
    for goal, place in zip(task.site.goals, goal_places(task.site), strict=True):
        ax.plot(*place, "o", color=goal.colour)
        ax.annotate(plain(goal.label), place, (5, 5), textcoords="offset points", weight="bold")
    rules = dict.fromkeys(zone.rule for zone in task.zones)
    keys = [Patch(color=RULE_COLOURS[rule], alpha=0.45, label=rule) for rule in rules]
    if keys:
        sheet.legend(keys, 6)
    shown = "lanes" if task.site.fleet else "routes"
    some = f" (the first {len(zones)})" * (len(zones) < len(task.zones))
    ax.set_title(plain(f"{task.title}: the robot's {shown}. Below, a trip for each zone{some}"))
    for index in range(len(zones)):
        _example(sheet, task, index)
    if conduct:
        keys = card.draw_robot([figure.add_subplot(grid[-1, n]) for n in range(4)], conduct)
        ax = figure.add_subplot(grid[-1, 4], frame_on=False, xticks=[], yticks=[])
        ax.legend(handles=keys, loc="center", frameon=False)
    figure.savefig(path)


def write_card(task: RouteTask, path: Path, spells: Sequence[card.Spell]) -> bool:
    if conduct := task.site.conduct:
        card.write_card(task.title, conduct, task.facts, path, spells)
    return bool(conduct)


def _bounds(task: RouteTask) -> np.ndarray:
    """(2, 2): the corners of the lanes, or else of the mapped floor; with zones and landmarks."""
    site, floor = task.site, task.site.floor
    mapped = (site.occupancy >= 0) & (not site.network)
    rows, columns = (np.flatnonzero(mapped.any(axis=axis)) for axis in (1, 0))
    held = [goal_places(site), *(zone.corners(floor) for zone in task.zones)]
    if len(rows):
        held.append(centres(floor, rows[[0, -1]], columns[[0, -1]]))
    places = np.vstack(held)
    return np.clip([places.min(axis=0) - MARGIN, places.max(axis=0) + MARGIN], *floor.corners)


def _directions(ax: Axes, network: Network, size: float) -> None:
    """An arrowhead for each way in which a lane is driven, at most one in every `size` metres."""
    arcs = network.nodes[network.arcs[np.isfinite(network.costs)]]
    ax.add_collection(LineCollection(list(arcs), colors=ARROWS, linewidths=0.8))
    ahead = np.diff(arcs, axis=1)[:, 0]
    lengths = np.hypot(*ahead.T)[:, None]
    ahead = ahead / np.maximum(lengths, 1e-9)
    places = arcs.mean(axis=1) + ahead * np.minimum(lengths / 5, size / 2)
    shown = np.unique(np.hstack([places // size, ahead.round()]), axis=0, return_index=True)[1]
    head: Any = {"width": 0.001, "headwidth": 7, "headlength": 9, "headaxislength": 8, "scale": 110}
    ax.quiver(*places[shown].T, *ahead[shown].T, pivot="mid", color=ARROWS, zorder=3, **head)


def _example(sheet: Sheet, task: RouteTask, index: int) -> None:
    pool, zone = task.pool, task.zones[index]
    corners = zone.corners(task.site.floor)
    if (pool.crosses | pool.avoids)[:, index].any():
        route = task.route(*pool.trip(task.example(index)))
        ax = sheet.panel(index, np.vstack([corners, route]), 1.5)
        ax.plot(*route.T, "-o", color=ROBOT_COLOUR, markevery=[0, len(route) - 1], ms=4)
    else:
        ax = sheet.panel(index, corners, 1.5)
        ax.set_xlabel("No fair trip tests it, so it is asked about", size=8)
    (west, south), (east, north) = corners
    ax.plot([west, east, east, west, west], [south, south, north, north, south], "k:", lw=1)
    ax.set_title(plain(textwrap.fill(zone.sentence, 44)), size=8)


def placed(floor: Floor) -> dict[str, Any]:
    """What `imshow` needs to put a floor's raster in its place."""
    (west, south), (east, north) = floor.corners
    return {"origin": "lower", "extent": (west, east, south, north)}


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
