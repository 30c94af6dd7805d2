"""Slits between a keep-out zone and an obstacle, of which nobody can tell if the robot fits."""

import math

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from scipy.sparse.csgraph import dijkstra

from pps_core.routes import lines
from pps_core.routes.lines import Floats
from pps_core.routes.planner import Planner
from pps_core.routes.site import RouteSite
from pps_core.routes.survey import LONGEST
from pps_core.routes.terrain import pixels
from pps_core.routes.zones import Mask

DOUBT = 0.2  # metres by which a person may misjudge a zone's edge
SHORTER = 0.95, 1.0  # the share of a route's length, less these metres, that tempts them
MOST = 200  # slits that are looked at


def turn_on_a_slit(
    site: RouteSite, opened: Planner, places: Floats, ends: NDArray[np.int32], lengths: Floats
) -> Mask:
    """(T,): the trips that would be clearly shorter by a slit, if its zone were a little smaller.

    Args:
        opened: The roadmap without the keep-out zones.
    """
    floor, reach = site.floor, 2 * math.ceil(DOUBT / site.floor.cell) + 1
    kept_out, fits = site.mask == 100, np.isfinite(opened.terrain.prices)
    core = ndimage.minimum_filter(kept_out | site.walls, reach) & kept_out
    between = ndimage.maximum_filter(kept_out & fits, reach) & ndimage.maximum_filter(~fits, reach)
    candidates = np.flatnonzero((between & ~core)[pixels(floor, opened.nodes)])
    slits = candidates[lines.spread(opened.nodes[candidates], 1.0, MOST)]
    tempted = np.zeros(len(ends), dtype=bool)
    if len(slits):
        nodes = opened.nodes[opened.edges]
        costs = lines.steps(nodes)[:, 0] * site.greys[pixels(floor, nodes.mean(axis=1))]
        roads = opened.priced(np.where(opened.over_edges(core, np.max), np.inf, costs))
        trips = opened.nearest(places)[ends]
        for slit in slits:
            away = dijkstra(roads, indices=slit, limit=LONGEST / 2)
            tempted |= away[trips].sum(axis=1) < SHORTER[0] * lengths - SHORTER[1]
    return tempted
