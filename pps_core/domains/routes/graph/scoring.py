"""What each edge of a route graph costs, by the route server's `edge_cost_functions`."""

import math
from collections.abc import Sequence

import numpy as np

from pps_core.domains.routes.graph.geojson import Graph
from pps_core.domains.routes.navfn.terrain import samples
from pps_core.domains.routes.site import RouteSite
from pps_core.maps import costmap, lines
from pps_core.maps.lines import Floats
from pps_core.maps.params import Scorer

MOST_LISTED = 5
USUAL = Scorer("DistanceScorer"), Scorer("PenaltyScorer"), Scorer("CostmapScorer")


def scored(
    graph: Graph, site: RouteSite, given: Sequence[Scorer] | None
) -> tuple[Floats, Floats, Floats, list[str]]:
    """(E,) each: its cost, what the file's own numbers make of it, and its pace; and notes.

    Costs are in metres of plain lane, and inf where an edge is closed.
    """
    scorers, notes = USUAL if given is None else given, []
    lengths = lines.steps(graph.nodes[graph.edges])[:, 0]
    own, room, rate = np.zeros(len(lengths)), np.zeros(len(lengths)), 0.0
    paces = np.ones(len(lengths))
    highest = _highest(graph, site)
    for scorer in scorers:
        if scorer.kind == "DistanceScorer":
            limits = graph.tagged(scorer.tag or "speed_limit", 1)
            own += scorer.weight * np.divide(lengths, limits, out=own + np.inf, where=limits > 0)
            paces, rate = np.where(limits > 1, limits / 100, limits), rate + scorer.weight
            if (limits > 1).any():
                notes.append(
                    "speed limits over 1 are taken as percent. DistanceScorer divides by them all"
                    " the same, so the robot prefers those lanes; write 0.5 for half speed"
                )
        elif scorer.kind == "TimeScorer":
            limits = graph.tagged(scorer.tag or "abs_speed_limit", 0)
            limits[limits == 0] = scorer.full_speed
            own += scorer.weight * lengths / limits
            paces, rate = limits / scorer.full_speed, rate + scorer.weight / scorer.full_speed
        elif scorer.kind == "PenaltyScorer":
            own += scorer.weight * graph.tagged(scorer.tag or "penalty", 0)
        elif scorer.kind == "CostmapScorer":
            room += np.where(highest >= 253, np.inf, scorer.weight * highest / 253)
        elif scorer.kind != "DynamicEdgesScorer":
            notes.append(f"the edge scorer {scorer.kind} is not modelled")
    if graph.tagged("penalty", 0).any() and all(s.kind != "PenaltyScorer" for s in scorers):
        notes.append("its penalties do not count, since the route server has no PenaltyScorer")
    fixed = graph.fixed()
    own, room = np.where(np.isnan(fixed), own, fixed), np.where(np.isnan(fixed), room, 0)
    if (blocked := highest >= 253).any():
        ids = [str(graph.properties[e].get("id")) for e in np.flatnonzero(blocked)]
        notes.append(
            f"{len(ids)} of its {len(lengths)} edges touch an obstacle, a keep-out zone or unmapped"
            f" floor, and are left out: {', '.join(ids[:MOST_LISTED])}"
            + ", ..."
            * (len(ids) > MOST_LISTED)
        )
    costs = np.where(blocked, np.inf, np.maximum(own + room, 1e-6))
    told = [f"{graph.path.name}: {note}" for note in notes]
    return costs / (rate or 1), own / (rate or 1), np.clip(paces, 0.05, 1).round(3), told


def _highest(graph: Graph, site: RouteSite) -> Floats:
    """(E,): the costmap's highest value along each edge; 255 if it leaves the map."""
    floor = site.floor
    costs = costmap.costmap(site.occupancy, site.mask, floor.cell, site.parameters)
    highest = np.full(len(graph.edges), 255.0)
    for index, (first, last) in enumerate(graph.nodes[graph.edges]):
        if floor.holds(*first) and floor.holds(*last):
            count = math.ceil(math.dist(first, last) / floor.cell) + 1
            highest[index] = samples(floor, costs, first, last, count).max()
    return highest
