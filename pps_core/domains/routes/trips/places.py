"""Where trips may start and end."""

import math

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import cKDTree

from pps_core.domains.routes.navfn.planner import SPACING
from pps_core.domains.routes.navfn.terrain import centres, pixels
from pps_core.domains.routes.site import RouteSite
from pps_core.domains.routes.zones import Mask
from pps_core.maps.lines import Floats

PLACES = 250  # on a site of up to about 1,000 square metres; a larger one gets more
APART = 0.5, 2.2  # the fewest and the most metres between places
LARGE = 25.0  # square metres; a zone of this size may hold others, so trips may end in it
OUTSIDE = 0.5  # metres from a zone, at which a trip straight across it starts and ends
BESIDE = 1.0  # metres between those that are added round each zone


def goal_places(site: RouteSite) -> Floats:
    cells = np.reshape([(goal.row, goal.column) for goal in site.goals], (-1, 2))
    return centres(site.floor, *cells.T)


def working_part(site: RouteSite) -> Mask:
    """The planner's nodes in the part of the floor with the most goals, then the most room."""
    planner = site.planner
    parts, mapped = planner.parts(), site.occupancy[pixels(site.floor, planner.nodes)] >= 0
    sizes = np.bincount(parts, mapped)
    goals = np.bincount(parts[planner.nearest(goal_places(site))], minlength=len(sizes))
    return mapped & (
        parts == ((goals + sizes / (sizes.sum() + 1)) * (sizes > sizes.max() / 20)).argmax()
    )


def open_places(site: RouteSite, usable: Mask) -> tuple[Mask, Floats]:
    """Those of the `usable` nodes that are clear of walls and zones, if the floor has the room.

    Someone who thinks that the robot keeps out of a zone could not draw a trip that ends in it.
    Also, each node's distance from the nearest zone that the robot does not enter.
    """
    planner, floor = site.planner, site.floor
    under = pixels(floor, planner.nodes)
    rims: dict[bool, list[Floats]] = {False: [np.full((1, 2), 1e12)], True: [np.full((1, 2), 1e12)]}
    for zone in site.zones:
        if zone.rule in ("keep_out", "avoid") or (
            zone.rule != "lane" and zone.cells.sum() * floor.cell**2 < LARGE
        ):
            step = max(round(0.1 / floor.cell), 1)
            rows, columns = (
                step * at + side.start
                for at, side in zip(
                    np.nonzero(zone.cells[::step, ::step]), zone.window, strict=True
                )
            )
            rims[zone.rule in ("keep_out", "avoid")].append(centres(floor, rows, columns))
    crossed, avoided = (cKDTree(np.vstack(rims[kind])).query(planner.nodes)[0] for kind in rims)
    inflation = planner.terrain.prices[under] / site.greys[under]
    for wanted in inflation < 2.5, avoided > 0.3, crossed > 0.3:
        if (usable & wanted).sum() > usable.sum() / 4:
            usable = usable & wanted
    return usable, avoided


def trip_places(site: RouteSite, main: Mask) -> tuple[Floats, NDArray[np.int32]]:
    """(P, 2) places, and (T, 2) the trips among them that run straight across each zone.

    The places are the goals, even ones all over the floor, and more beside the zones.
    """
    planner, goals = site.planner, goal_places(site)
    usable, from_zones = open_places(site, main)
    reached = site.drivable[pixels(site.floor, goals)] & usable[planner.nearest(goals)]
    apart = float(np.clip(math.sqrt(usable.sum() * SPACING**2 / PLACES), *APART))
    nodes, beside = planner.nodes[usable], usable & (from_zones < 0.7)
    even = _thinned(planner.nodes[usable & (from_zones > 0.7 + apart / 4)], apart)
    corners = np.reshape([zone.corners(site.floor) for zone in site.zones], (-1, 1, 2, 2))
    middles, halves = corners.mean(axis=2), np.diff(corners, axis=2)[:, :, 0] / 2 + OUTSIDE
    sides = middles + halves * np.array([(-1, 0), (1, 0), (0, -1), (0, 1)])
    across = nodes[cKDTree(nodes).query(sides.reshape(-1, 2))[1]]
    places = [across, goals[reached], even, _thinned(planner.nodes[beside], BESIDE)]
    distinct, index = np.unique(np.vstack(places).round(3), axis=0, return_inverse=True)
    return distinct, index.ravel()[: len(across)].reshape(-1, 2).astype(np.int32)


def _thinned(places: Floats, apart: float) -> Floats:
    """In each square of this side, the place nearest its middle."""
    squares = np.floor(places / apart)
    order = np.argsort(np.hypot(*(places - (squares + 0.5) * apart).T), kind="stable")
    return places[order[np.unique(squares[order] @ (1, 1e9), return_index=True)[1]]]
