"""What each edge of a fleet's layout costs, and what else it might cost."""

import math
from dataclasses import replace
from itertools import pairwise

import numpy as np

from pps_core.domains.routes.graph.geojson import MAX_EDGES, MAX_NODES
from pps_core.domains.routes.graph.layouts.layout import Edge, Layout
from pps_core.domains.routes.graph.scoring import Priced, impassable, left_out
from pps_core.domains.routes.pool import LONGEST
from pps_core.domains.routes.site import RouteSite
from pps_core.errors import InputError
from pps_core.files.text import some
from pps_core.maps import lines
from pps_core.maps.lines import Floats

USUAL_SPEED = 1.0  # m/s
SAME = 0.1  # metres within which two edges between the same places are one lane
TIE = 1e-4  # of two ways that are as short, this makes the quicker one cheaper
MAX_PLACES = 3 * MAX_NODES  # with those along curves


def priced(layout: Layout, site: RouteSite, guarded: bool, top: float | None) -> Priced:
    """A lane is as quick as the quickest edge along it, so it is slow only if it always is."""
    nodes, stops, pairs, edges = _pieces(layout)
    lengths = lines.steps(nodes[pairs])[:, 0]
    limits = np.array([edge.limit for edge in edges])
    notes, limited = list(layout.notes), np.isfinite(limits)
    notes.append("trips with an obstacle assume that the fleet closes that lane, and goes round")
    guessed = top is None and bool(limited.any() and not limited.all())
    if top is None:
        top = limits.max() if limited.all() else limits[limited].max(initial=USUAL_SPEED)
    if guessed:
        notes.append(
            f"the robot's top speed is guessed as {top:g} m/s, and lanes with a lower limit are"
            " taught as slow; give it as --top-speed (`robot.top_speed`)"
        )
    closed = impassable(site, nodes[pairs], guarded)
    notes += left_out([edge.name for edge in edges], closed)
    lengths[closed] = np.inf
    own_paces = np.minimum(limits / top, 1)
    quickest = lengths / own_paces
    waits = np.array([edge.wait / (len(edge.line) - 1) for edge in edges])
    ways = [quickest, quickest + top * waits]
    ways += [lengths] * (guessed or not layout.timed)
    ways += [lengths / np.minimum(limits / (2 * top), 1)] * guessed
    loads = sorted({load for edge in edges for load in edge.loads or ()})
    barred = [[bool(edge.loads and load not in edge.loads) for edge in edges] for load in loads]
    if loads:  # some load that no restriction names
        barred.append([edge.loads is not None for edge in edges])
    rivals = ways + [np.where(shut, np.inf, way) for shut in barred for way in ways]
    _, arcs = np.unique(pairs, axis=0, return_inverse=True)
    paces = np.zeros(len(pairs))
    np.maximum.at(paces, arcs.ravel(), own_paces)
    paces = paces[arcs.ravel()].clip(min=0.05).round(3)
    driven = set(map(tuple, pairs.tolist()))
    one_way = [(last, first) not in driven for first, last in pairs.tolist()]
    if both := dict.fromkeys(edges[e].name for e in np.flatnonzero(one_way & (paces < 1))):
        notes.append(f"of a slow one-way lane, only the direction is tested: {some(list(both))}")
    costs = quickest if layout.timed else (1 - TIE) * lengths + TIE * quickest
    told = [f"{layout.path.name}: {note}" for note in notes]
    rivals = [rival for rival in np.unique(rivals, axis=0) if not np.array_equal(rival, costs)]
    return Priced(layout.path, nodes, pairs, costs, costs, paces, told, rivals, stops, layout.timed)


def _pieces(layout: Layout) -> tuple[Floats, int, np.ndarray, list[Edge]]:
    """(N, 2) places, of which so many are nodes; (E, 2) straight pieces, and each one's edge."""
    numbers: dict[tuple[float, ...], int] = {}

    def numbered(places: Floats) -> list[int]:
        return [numbers.setdefault(tuple(p), len(numbers)) for p in places.round(2).tolist()]

    whole = [part for edge in layout.edges for part in _parts(edge)]
    ends = [numbered(edge.line[[0, -1]]) for edge in whole]
    stops = len(numbers)
    drawn: dict[tuple[int, int], list[Floats]] = {}
    pairs, edges = [], []
    for edge, (first, last) in zip(whole, ends, strict=True):
        others = drawn.setdefault((first, last), [])
        near = (o for o in others if o.shape == (2, 2) == edge.line.shape or _same(o, edge.line))
        if (line := next(near, None)) is None:
            others.append(line := edge.line)
            drawn.setdefault((last, first), []).append(line[::-1])
        along = numbered(line)
        pieces = [pair for pair in pairwise(along) if pair[0] != pair[1]]
        pairs += pieces
        edges += [edge] * len(pieces)
    if not (pairs and stops <= MAX_NODES and len(numbers) <= MAX_PLACES and len(ends) <= MAX_EDGES):
        raise InputError(
            f"{layout.path}: there are {stops:,} nodes and {len(ends):,} edges to drive on, and"
            f" {len(numbers):,} places with those along curves; a layout has from 2 to"
            f" {MAX_NODES:,} nodes, to {MAX_EDGES:,} edges and to {MAX_PLACES:,} places"
        )
    return np.array(list(numbers)), stops, np.array(pairs), edges


def _parts(edge: Edge) -> list[Edge]:
    """A straight edge that is longer than any trip is divided, so that trips can end along it."""
    if len(edge.line) > 2 or lines.length(edge.line) < LONGEST:
        return [edge]
    order = 1 if edge.line[0].tolist() < edge.line[1].tolist() else -1  # both ways round alike
    places = lines.divided(edge.line[::order], LONGEST / 2)[::order]
    wait = edge.wait / (len(places) - 1)
    return [replace(edge, line=np.array(pair), wait=wait) for pair in pairwise(places)]


def _same(one: Floats, other: Floats) -> bool:
    return math.isclose(lines.length(one), lines.length(other), abs_tol=3 * SAME) and (
        lines.gap(one, other) <= SAME
    )
