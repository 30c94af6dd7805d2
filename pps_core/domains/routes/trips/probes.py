"""Probes: what it would cost to cut through each zone, from anywhere near it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import cKDTree

from pps_core.domains.routes.navfn.planner import Planner
from pps_core.domains.routes.navfn.terrain import Terrain, pixels
from pps_core.domains.routes.pool import HAND
from pps_core.domains.routes.site import RouteSite
from pps_core.domains.routes.zones import AVOIDED, BARRED, Mask, Zone
from pps_core.maps import lines
from pps_core.maps.lines import Floats

PROBES = 8  # in a zone, at most
REACH = 18.0  # metres of cost, beyond which a probe's field is infinite
DEPTH = HAND + 0.2  # metres that a probe lies inside a zone that is large enough

Arrays = dict[str, NDArray[Any]]


def probed(site: RouteSite, zones: Sequence[Zone], opened: Planner, bar: Any) -> Arrays:
    """Each zone's probes with their fields, and the sides that it parts the floor into."""
    under, owners = pixels(site.floor, opened.nodes), site.owners(zones)
    highest = opened.over_edges(owners, np.max)
    lowest = opened.over_edges(np.where(owners == 0, np.int16(32767), owners), np.min)
    unruled = lowest == 32767
    soft = np.array([False, *(zone.rule == "avoid" for zone in zones), False])
    allowed = unruled | (soft[highest] & (lowest == highest))
    plain = opened.costs
    if site.grey:
        white = Terrain(site.floor, site.prices(np.minimum(site.unruled(), 0)), site.floor.cell)
        plain = white.costs(*opened.nodes[opened.edges].swapaxes(0, 1))
    parts, prices = opened.parts(), opened.terrain.prices[under]
    roomy = (np.bincount(parts)[parts] > len(parts) / 20) & (prices < 3 * site.greys[under])
    probes: list[int] = []
    fields = [np.empty((0, len(opened.nodes)), dtype=np.float16)]
    sides = np.zeros((len(opened.nodes), len(zones)), dtype=np.int16)
    for index, zone in enumerate(zones):
        inside = zone.holds(*under)
        if zone.rule not in BARRED:
            round_it = allowed & ~inside[opened.edges[:, 0]] & ~inside[opened.edges[:, 1]]
            sides[:, index] = np.where(inside, -1, opened.parts(round_it) % 32767)
        own = (highest == index + 1) & (lowest == highest)
        free = roomy & np.isin(owners[under], (0, index + 1))
        if len(nodes := _probes(opened.nodes, zone, inside, free)):
            costs = plain if zone.rule == "lane" else opened.costs
            roads = opened.priced(np.where(unruled | own, costs, np.inf))
            fields.append(dijkstra(roads, indices=nodes, limit=REACH).astype(np.float16))
            probes += [index] * len(nodes)
        bar.update()
    table = np.concatenate(fields).T
    return {
        "nodes": opened.nodes,
        "probes": np.array(probes, dtype=np.int32),
        "fields": table,
        "sides": sides,
    }


def _probes(nodes: Floats, zone: Zone, inside: Mask, free: Mask) -> NDArray[np.intp]:
    """Nodes deep in a zone, far apart. For a lane, they are as deep in the grey beside it."""
    if not inside.any() or inside.all():
        return np.empty(0, dtype=np.intp)
    low, high = nodes[inside].min(axis=0) - 5, nodes[inside].max(axis=0) + 5
    near = ((nodes >= low) & (nodes <= high)).all(axis=1)
    wanted, rest = (near & ~inside, inside) if zone.rule == "lane" else (inside, near & ~inside)
    chosen = np.flatnonzero(wanted & free)
    if not len(chosen) or not rest.any():
        return chosen[:0]
    depth = cKDTree(nodes[rest]).query(nodes[chosen])[0]
    if zone.rule == "lane":
        chosen = chosen[(depth > 2 * DEPTH) & (depth < 5 * DEPTH)]
    else:
        chosen = chosen[
            np.argsort(-depth, kind="stable")[: (depth >= min(DEPTH, depth.max())).sum()]
        ]
    count = PROBES * (3 if zone.rule == "lane" else 1) if zone.rule in (*AVOIDED, "lane") else 2
    return chosen[lines.spread(nodes[chosen], 0.8, count)]
