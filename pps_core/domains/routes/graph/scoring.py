"""What each edge of a route graph costs, by the route server's `edge_cost_functions`."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pps_core.domains.routes.graph.geojson import Graph
from pps_core.domains.routes.navfn.terrain import samples
from pps_core.domains.routes.network import Indexes
from pps_core.domains.routes.site import RouteSite
from pps_core.files.text import some
from pps_core.maps import lines
from pps_core.maps.costmap import NO_INFORMATION, Costs
from pps_core.maps.lines import Floats
from pps_core.maps.map_files import OCCUPIED
from pps_core.maps.route_server import RouteServer, Scorer
from pps_core.scene import Floor


@dataclass(frozen=True, eq=False)
class Priced:
    """E straight, directed edges. Costs are in metres of plain lane; inf where one is closed."""

    path: Path
    nodes: Floats  # (N, 2)
    edges: Indexes  # (E, 2)
    costs: Floats  # (E,)
    own: Floats  # (E,) what the file's own numbers make of the cost, without the costmap
    paces: Floats  # (E,)
    notes: list[str]
    rivals: Sequence[Floats] = ()  # other costs by which the robot may choose, for all we know
    stops: int | None = None  # so many of the first nodes are real; the others lie along curves
    detours: bool = True  # whether the robot is known to go round a slow lane


def scored(graph: Graph, site: RouteSite, guarded: bool) -> Priced:
    scorers, notes = site.server.scorers, []
    ends = graph.nodes[graph.edges]
    lengths = lines.steps(ends)[:, 0]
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
            held = ends.clip(*site.floor.corners)
            room += [_crowding(along(site.floor, site.costs, *pair), scorer) for pair in held]
        elif scorer.kind != "DynamicEdgesScorer":
            notes.append(f"the edge scorer {scorer.kind} is not modelled")
    if graph.tagged("penalty", 0).any() and all(s.kind != "PenaltyScorer" for s in scorers):
        notes.append("its penalties do not count, since the route server has no PenaltyScorer")
    fixed = graph.fixed(every=not scorers)
    own, room = np.where(np.isnan(fixed), own, fixed), np.where(np.isnan(fixed), room, 0)
    closed = np.isinf(room) | impassable(site, ends, guarded)
    notes += left_out([graph.named(edge) for edge in range(len(ends))], closed)
    costs = np.where(closed, np.inf, np.maximum(own + room, 1e-6)) / (rate or 1)
    paces = np.clip(_paces(graph, site.server, notes), 0.05, 1).round(3)
    told = [f"{graph.path.name}: {note}" for note in notes]
    return Priced(graph.path, graph.nodes, graph.edges, costs, own / (rate or 1), paces, told)


def impassable(site: RouteSite, ends: Floats, guarded: bool) -> Any:
    """(E,): no robot follows an edge through a wall, nor through a keep-out zone if `guarded`."""
    floor = site.floor
    solid = (site.occupancy >= site.parameters.lethal) | guarded & (site.mask == OCCUPIED)
    return np.array(
        [
            not (floor.holds(*a) and floor.holds(*b)) or along(floor, solid, a, b).any()
            for a, b in ends
        ]
    )


def left_out(names: Sequence[str], closed: Any) -> list[str]:
    lost = list(dict.fromkeys(names[edge] for edge in np.flatnonzero(closed).tolist()))
    note = (
        f"{len(lost)} of its {len(set(names))} edges come too near an obstacle, a keep-out zone or"
        f" unmapped floor, and are left out: {some(lost)}"
    )
    return [note] * bool(lost)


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
                f"no AdjustSpeedLimit operation applies its `{scorer.tag}`, so the robot only"
                " avoids those lanes, and the lesson does not call them slow"
            )
        paces = paces if server.given else np.minimum(paces, shares)
    if ((percents > 0) & (percents <= 1)).any():
        notes.append(
            f"AdjustSpeedLimit takes `{server.percent_tag}` as percent, so the robot all but stops"
            " where that is 1 or less; give the operation a `speed_tag` of its own, in percent"
        )
    return np.where(percents > 0, percents / 100, paces)
