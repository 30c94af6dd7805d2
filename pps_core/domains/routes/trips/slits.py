"""Slits from a keep-out zone to an obstacle or another zone: nobody can tell if the robot fits."""

import math

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from scipy.sparse.csgraph import dijkstra

from pps_core.domains.routes.navfn.planner import Planner
from pps_core.domains.routes.navfn.terrain import pixels
from pps_core.domains.routes.pool import LONGEST
from pps_core.domains.routes.site import RouteSite
from pps_core.domains.routes.zones import Mask
from pps_core.maps import lines
from pps_core.maps.lines import Floats

DOUBT = 0.2  # metres by which a person may misjudge a zone's edge
SHORTER = 0.95, 1.0  # the share of a route's length, less these metres, that tempts them
THROUGH = 2.0  # metres from a slit, within which the floor on both its sides is reached
MOST = 200  # slits that are looked at


def turn_on_a_slit(
    site: RouteSite, opened: Planner, places: Floats, ends: NDArray[np.int32], lengths: Floats
) -> Mask:
    """(T,): the trips that would be shorter by a slit, if its zone were a little smaller.

    Smaller zones shorten any way a little, so it must be clearly shorter, unless the slit joins
    places between which the robot has to go round.

    Args:
        opened: The roadmap without the keep-out zones.
    """
    floor, reach = site.floor, 2 * math.ceil(DOUBT / site.floor.cell) + 1
    kept_out, fits = site.mask == 100, np.isfinite(opened.terrain.prices)
    core = ndimage.minimum_filter(kept_out | site.walls, reach) & kept_out
    # Each zone has a number, and all obstacles the next. A slit is near two numbers.
    numbers, count = ndimage.label(kept_out & fits)
    numbers[~fits] = count + 1
    least = ndimage.minimum_filter(np.where(numbers, numbers, count + 1), reach)
    between = ndimage.maximum_filter(numbers, reach) > least
    candidates = np.flatnonzero((between & ~core)[pixels(floor, opened.nodes)])
    slits = candidates[lines.spread(opened.nodes[candidates], 1.0, MOST)]
    tempted = np.zeros(len(ends), dtype=bool)
    if len(slits):
        robot, trips = site.planner, opened.nearest(places)[ends]
        costs = opened.lengths * site.greys[pixels(floor, opened.nodes[opened.edges].mean(axis=1))]
        roads = opened.priced(np.where(opened.over_edges(core, np.max), np.inf, costs))
        own, twins = robot.priced(robot.lengths), opened.nearest(robot.nodes)
        for slit in slits:
            away = dijkstra(roads, indices=slit, limit=LONGEST)
            beside = np.flatnonzero(away[twins] <= THROUGH)
            closed = np.isinf(dijkstra(own, indices=beside[:1], limit=2.5 * THROUGH)[:, beside])
            share, less = (1, 0) if closed.any() else SHORTER
            tempted |= away[trips].sum(axis=1) < share * lengths - less
    return tempted
