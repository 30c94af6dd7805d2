"""What each edge of a route graph costs, by the route server's `edge_cost_functions`."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pps_core.domains.routes.graph.geojson import Graph
from pps_core.domains.routes.navfn.terrain import samples
from pps_core.domains.routes.site import RouteSite
from pps_core.maps import lines
from pps_core.maps.costmap import NO_INFORMATION, Costs
from pps_core.maps.lines import Floats
from pps_core.maps.map_files import OCCUPIED
from pps_core.maps.route_server import RouteServer, Scorer
from pps_core.scene import Floor

MOST_LISTED = 5


def scored(
    graph: Graph, site: RouteSite, guarded: bool
) -> tuple[Floats, Floats, Floats, list[str]]:
    """(E,) each: its cost, what the file's own numbers make of it, and its pace; and notes.

    Costs are in metres of plain lane, and inf where an edge is closed. Whatever the scorers say,
    the robot cannot follow an edge through a wall, nor through a keep-out zone if `guarded`.
    """
    scorers, notes = site.server.scorers, []
    ends = graph.nodes[graph.edges]
    lengths = lines.steps(ends)[:, 0]
    on_floor = [site.floor.holds(*first) and site.floor.holds(*last) for first, last in ends]
    ends = ends.clip(*site.floor.corners)
    own, room, rate = np.zeros(len(lengths)), np.zeros(len(lengths)), 0.0
    for scorer in scorers:
        if scorer.kind == "DistanceScorer":
            limits = graph.tagged(scorer.tag, 1)
            graph.require(limits >= 0, f"a {scorer.tag} below 0; give a number from 0 up")
            own += np.divide(scorer.weight * lengths, limits, out=own + np.inf, where=limits > 0)
            rate += scorer.weight
        elif scorer.kind == "TimeScorer":
            taken = graph.tagged(scorer.time_tag, 0)
            own += scorer.weight * np.where(taken > 0, taken, lengths / _speeds(graph, scorer))
            rate += scorer.weight / scorer.max_vel
        elif scorer.kind == "PenaltyScorer":
            own += scorer.weight * graph.tagged(scorer.tag, 0)
        elif scorer.kind == "SemanticScorer":
            own += scorer.weight * _classes(graph, scorer)
            notes += ["its SemanticScorer has no `semantic_classes`"] * (not scorer.classes)
        elif scorer.kind == "CostmapScorer":
            room += [_crowding(along(site.floor, site.costs, *pair), scorer) for pair in ends]
        elif scorer.kind != "DynamicEdgesScorer":
            notes.append(f"the edge scorer {scorer.kind} is not modelled")
    if graph.tagged("penalty", 0).any() and all(s.kind != "PenaltyScorer" for s in scorers):
        notes.append("its penalties do not count, since the route server has no PenaltyScorer")
    fixed = graph.fixed(every=not scorers)
    own, room = np.where(np.isnan(fixed), own, fixed), np.where(np.isnan(fixed), room, 0)
    solid = (site.occupancy >= site.parameters.lethal) | guarded & (site.mask == OCCUPIED)
    walled = [along(site.floor, solid, *pair).any() for pair in ends]
    closed = np.isinf(room) | ~np.array(on_floor) | walled
    if closed.any():
        ids = [graph.named(edge) for edge in np.flatnonzero(closed)]
        notes.append(
            f"{len(ids)} of its {len(lengths)} edges come too near an obstacle, a keep-out zone or"
            f" unmapped floor, and are left out: {', '.join(ids[:MOST_LISTED])}"
            + ", ..."
            * (len(ids) > MOST_LISTED)
        )
    costs = np.where(closed, np.inf, np.maximum(own + room, 1e-6))
    paces = np.clip(_paces(graph, site.server, notes), 0.05, 1).round(3)
    told = [f"{graph.path.name}: {note}" for note in notes]
    return costs / (rate or 1), own / (rate or 1), paces, told


def along(floor: Floor, raster: NDArray[Any], first: Floats, last: Floats) -> NDArray[Any]:
    """A raster's values under a straight line."""
    return samples(floor, raster, first, last, math.ceil(math.dist(first, last) / floor.cell) + 1)


def _crowding(costs: Costs, scorer: Scorer) -> float:
    """CostmapScorer's cost for an edge, from the costmap's values along it."""
    if scorer.invalid_on_collision and NO_INFORMATION != scorer.max_cost <= costs.max():
        return math.inf
    cost = costs[costs != NO_INFORMATION].max(initial=0) if scorer.use_maximum else costs.mean()
    return scorer.weight * float(cost) / scorer.max_cost


def _speeds(graph: Graph, scorer: Scorer) -> Floats:
    limits = graph.tagged(scorer.tag, 0)
    return np.where(limits > 0, limits, scorer.max_vel)


def _classes(graph: Graph, scorer: Scorer) -> Floats:
    """(E,): SemanticScorer's cost, for the class of each edge and of the node that it reaches."""

    def cost(properties: dict[str, Any]) -> float:
        given = properties.get("metadata")
        given = given if isinstance(given, dict) else {}
        names = [str(given.get(scorer.tag))] if scorer.tag else given
        return sum(scorer.classes.get(name, 0.0) for name in names)

    of_nodes = np.array([cost(node) for node in graph.node_properties])
    return of_nodes[graph.edges[:, 1]] + [cost(edge) for edge in graph.properties]


def _paces(graph: Graph, server: RouteServer, notes: list[str]) -> Floats:
    """(E,): the share of full speed. A scorer only prices a limit; AdjustSpeedLimit applies it."""
    paces = np.ones(len(graph.edges))
    percents = graph.tagged(server.percent_tag, math.nan)
    for scorer in (s for s in server.scorers if s.kind in ("DistanceScorer", "TimeScorer")):
        if scorer.kind == "TimeScorer":
            shares = _speeds(graph, scorer) / scorer.max_vel
        else:
            limits = graph.tagged(scorer.tag, 1)
            shares = np.where(limits > 1, limits / 100, limits)
            if (limits > 1).any():
                notes.append(
                    "speed limits over 1 are taken as percent. DistanceScorer divides by them all"
                    " the same, so the robot prefers those lanes; give DistanceScorer a `speed_tag`"
                    " of its own, whose values are shares of full speed"
                )
        if server.given and ((shares > 0) & (shares < 1) & np.isnan(percents)).any():
            notes.append(
                f"no AdjustSpeedLimit operation applies its `{scorer.tag}`, so the robot may not"
                " slow down on the lanes that the lesson calls slow"
            )
        paces = np.minimum(paces, shares)
    if ((percents > 0) & (percents <= 1)).any():
        notes.append(
            f"AdjustSpeedLimit takes `{server.percent_tag}` as percent, so the robot all but stops"
            " where that is 1 or less; give the operation a `speed_tag` of its own, in percent"
        )
    return np.where(percents > 0, percents / 100, paces)
