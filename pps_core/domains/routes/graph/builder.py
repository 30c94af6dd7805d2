"""Makes a route graph into a network and its zones, and finds the trips that test them."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from PIL import Image, ImageDraw
from scipy.spatial import cKDTree

from pps_core.domains.routes.graph.grader import LaneGrader
from pps_core.domains.routes.graph.scoring import Priced, along
from pps_core.domains.routes.graph.zones import ONE_WAY, Lane, UnpricedLane
from pps_core.domains.routes.navfn.planner import extent
from pps_core.domains.routes.navfn.terrain import pixels
from pps_core.domains.routes.network import APART, Indexes, Network
from pps_core.domains.routes.pool import LONGEST, TripPool
from pps_core.domains.routes.site import RouteSite
from pps_core.domains.routes.zones import Zone, zone_of
from pps_core.errors import InputError
from pps_core.language import say
from pps_core.maps import lines
from pps_core.maps.lines import Floats
from pps_core.maps.map_files import OCCUPIED
from pps_core.scene import AREA_COLOURS, Area

WIDTH = 0.4  # metres of a lane on the screen
COSTLY = 1.15  # times its length that a lane must cost, to be avoided
STRAIGHT = math.radians(20)  # the most that a lane bends at a node
CUT = 10.0  # metres in a short cut, at most
DECOYS = 2, 20  # short cuts that are drawn like lanes: at least, and one for this many nodes
TRIPS = 2000
SHORTEST = 1.0  # metres between a trip's ends
SPARE = 0.5  # metres by which a trip must pass each test


def laid_out(graph: Priced, site: RouteSite) -> tuple[RouteSite, list[Lane]]:
    """The site with its network and the zone of all its lanes, and the ways that have a name.

    Those with a rule have one, and so do some short cuts and as many plain lanes, so that a name
    does not tell the rule.
    """
    opened = np.isfinite(graph.costs) & (graph.edges[:, 0] != graph.edges[:, 1])
    if not opened.any():
        raise InputError(
            f"{graph.path}: every edge touches an obstacle or leaves the floor,"
            f" {extent(site.floor)}; give the map that this graph was drawn on"
        )
    used, edges = np.unique(graph.edges[opened], return_inverse=True)
    nodes, edges = graph.nodes[used], edges.reshape(-1, 2)
    links, link = np.unique(np.sort(edges, axis=1), axis=0, return_inverse=True)
    arcs = link.ravel() + len(links) * (edges[:, 0] > edges[:, 1])
    columns = graph.costs, graph.own, graph.paces, *graph.rivals
    table = np.full((len(columns), 2 * len(links)), np.inf)
    for row, values in zip(table, columns, strict=True):
        np.minimum.at(row, arcs, values[opened])
    stops = graph.stops and int(np.searchsorted(used, graph.stops))
    real = Network(nodes, links, table[0], _cuts(site, nodes, links, stops))
    decoys = _decoys(real)
    never = np.full((2, len(decoys)), np.inf)
    costs, _, _, *rivals = (np.hstack([row.reshape(2, -1), never]).ravel() for row in table)
    network = Network(
        nodes,
        np.vstack([links, decoys]),
        costs,
        np.array([cut for cut in real.cuts if _leaves(nodes, cut, decoys)], int).reshape(-1, 2),
        tuple(rivals),
        stops,
    )
    runs = list(_runs(real, _rules(real, table[1], table[2])))
    plain = [run for run in runs if run[0] == "none" and _has_way_round(real, run[2])]
    plain.sort(key=lambda run: -real.lengths[run[2]].sum())
    runs = [run for run in runs if run[0] != "none"] + plain[: max(len(decoys), DECOYS[0])]
    runs += [("keep_out", 1.0, [len(links) + index]) for index in range(len(decoys))]
    runs.sort(key=lambda run: tuple(nodes[network.links[run[2]]].mean(axis=(0, 1)).round(1)))
    named = [
        _lane(site, network, f"way {number}", rule, taken, pace=pace)
        for number, (rule, pace, taken) in enumerate(runs, start=1)
    ]
    named = named if graph.detours else [UnpricedLane(**vars(lane)) for lane in named]
    whole = _lane(site, network, "lanes", "lane", list(range(len(links))), label=say("lanes"))
    drawn = _lane(site, network, "lanes", "lane", list(range(len(network.links))))
    area = Area("zone", whole.label, AREA_COLOURS["zone"], drawn.boxes)
    floor = replace(site.floor, areas=(*site.floor.areas, area))
    site = replace(site, floor=floor, network=network, zones=(whole,), gaps=False)
    return replace(site, notes=tuple(graph.notes)), named


def driven(site: RouteSite, zone: Zone) -> bool:
    """Whether an open lane runs through a zone's part of the keep-out mask."""
    if not (network := site.network):
        return False
    arcs = network.nodes[network.arcs[np.isfinite(network.costs)]]
    barred = np.zeros(site.mask.shape, dtype=bool)
    barred[zone.window] = zone.cells & (site.mask[zone.window] == OCCUPIED)
    low, high = zone.corners(site.floor)
    near = arcs[((arcs.max(axis=1) >= low) & (arcs.min(axis=1) <= high)).all(axis=1)]
    return any(along(site.floor, barred, *ends).any() for ends in near)


def lane_pool(site: RouteSite) -> TripPool:
    """Trips run between nodes. A zone of the masks is tested by none, and so is asked about."""
    network = site.network
    assert network
    grader, stops = LaneGrader(network, site.zones), network.nodes[: network.stops]
    away, before = network.search(network.costs, np.arange(len(stops)))
    direct = np.linalg.norm(stops[:, None] - stops, axis=2)
    ends = np.argwhere(
        np.isfinite(away[:, : len(stops)]) & (direct >= SHORTEST) & (direct < LONGEST)
    )
    # The nearer pairs are the likelier, since those show a one-way lane best.
    luck = np.random.default_rng(0).random(len(ends)) * direct[tuple(ends.T)]
    ends = ends[np.argsort(luck, kind="stable")[:TRIPS]]
    ways = [network.traced(before[start], goal) for start, goal in ends]
    lengths = np.array([network.lengths[way].sum() for way in ways])
    if not (fair := (lengths <= 2 * LONGEST) & network.certain(ways)).any():
        raise InputError(f"the graph's lanes have no trip of {SHORTEST:g} m; check its map")
    ways = [way for way, kept in zip(ways, fair, strict=True) if kept]
    none: Any = np.empty((0, 2))
    tests = grader.shown(ways, SPARE)
    trips = ends[fair].astype(np.int32)
    return TripPool(site.zones, network.nodes, trips, lengths[fair], *tests, *[none] * 4)


def _rules(network: Network, own: Floats, paces: Floats) -> list[tuple[str, float]]:
    """Each link's rule, and its pace."""
    rules = []
    for link, arcs in enumerate(network.both_ways(np.arange(len(network.links))).reshape(2, -1).T):
        driven = arcs[np.isfinite(network.costs[arcs])]
        pace, rule = float(paces[driven].min()), "none"
        if len(driven) == 1:
            east, north = np.diff(network.nodes[network.arcs[driven[0]]], axis=0)[0]
            rule = list(ONE_WAY)[round(math.atan2(north, east) / (math.pi / 2))]
        elif own[driven].max() * pace > COSTLY * network.lengths[link]:
            rule = "avoid"
        elif pace < 1:
            rule = "slow"
        rules.append((rule, pace))
    return rules


def _runs(network: Network, rules: list[tuple[str, float]]) -> Iterator[tuple[str, float, Any]]:
    """Links of one rule that go straight on. A plain lane also ends at each junction."""
    at: list[list[int]] = [[] for _ in network.nodes]
    for link, ends in enumerate(network.links.tolist()):
        for node in ends:
            at[node].append(link)
    left = dict.fromkeys(range(len(rules)))
    while left:
        run = [first := left.popitem()[0]]
        for behind, node in network.links[first], network.links[first][::-1]:
            while rules[first][0] in ONE_WAY or len(at[node]) == 2:
                onward = {
                    link: network.links[link].sum() - node  # its other end
                    for link in at[node]
                    if link in left and rules[link] == rules[first]
                }
                straight = [
                    link
                    for link, other in onward.items()
                    if _bend(network.nodes[[behind, node, other]]) < STRAIGHT
                ]
                if not straight:
                    break
                del left[straight[0]]
                run.append(straight[0])
                behind, node = node, onward[straight[0]]
        yield *rules[first], run


def _has_way_round(network: Network, links: list[int]) -> bool:
    costs, (first, last) = network.costs.copy(), network.links[links[0]]
    costs[network.both_ways(links)] = np.inf
    return network.stands_apart(links) and len(network.way(costs, first, last)) > 0


def _bend(line: Floats) -> float:
    before, after = np.diff(line, axis=0) @ (1, 1j)
    return abs(float(np.angle(after * np.conj(before))))


def _cuts(site: RouteSite, nodes: Floats, links: Indexes, stops: int | None) -> Indexes:
    """(C, 2): the nodes between which the robot could drive straight, and well off every lane."""
    pairs = cKDTree(nodes[:stops]).query_pairs(CUT, output_type="ndarray")
    pairs = pairs[np.lexsort(pairs.T)]
    lanes = cKDTree(np.vstack([lines.divided(ends, 0.1) for ends in nodes[links]]))
    shares = np.linspace(0, 1, round(CUT / 0.1))[:, None, None]
    places = nodes[pairs[:, 0]] + shares * (nodes[pairs[:, 1]] - nodes[pairs[:, 0]])
    clear = site.drivable[pixels(site.floor, places)].all(axis=0)
    return pairs[clear][lanes.query(places[::5, clear])[0].max(axis=0, initial=0) > APART]


def _decoys(network: Network) -> Indexes:
    """(D, 2): the short cuts that would save the most, apart from each other."""
    starts, goals = network.cuts.T
    away = network.search(np.where(np.isinf(network.costs), np.inf, network.lengths), None)[0]
    by_lanes = np.minimum(away[starts, goals], away[goals, starts])
    saved = np.minimum(by_lanes, LONGEST) - 1.3 * lines.steps(network.nodes[network.cuts])[:, 0]
    chosen = np.empty((0, 2), dtype=int)
    for cut in network.cuts[np.argsort(-saved, kind="stable")[: (saved > 0).sum()]]:
        room = len(chosen) < max(DECOYS[0], len(network.nodes) // DECOYS[1])
        middles = network.nodes[chosen].mean(axis=1) - network.nodes[cut].mean(axis=0)
        if room and (np.hypot(*middles.T) > CUT / 2).all():
            chosen = np.vstack([chosen, cut])
    return chosen


def _leaves(nodes: Floats, cut: Indexes, decoys: Indexes) -> bool:
    """Whether a short cut is far from every decoy, so that taking it is leaving the lanes."""
    middle = nodes[cut].mean(axis=0, keepdims=True)
    return all(lines.distances(middle, ends)[0] > APART for ends in nodes[decoys])


def _lane(
    site: RouteSite, network: Network, name: str, rule: str, links: list[int], **rest: Any
) -> Lane:
    floor = site.floor
    segments = np.stack(pixels(floor, network.nodes[network.links[links]])[::-1], axis=-1)
    width = max(round(WIDTH / floor.cell), 1)
    corner = (segments.min(axis=(0, 1)) - width).clip(min=0)
    size = np.minimum(segments.max(axis=(0, 1)) + width, (floor.columns, floor.rows)) - corner
    image = Image.new("1", tuple(size.tolist()))
    for segment in segments - corner:
        ImageDraw.Draw(image).line(segment.ravel().tolist(), 1, width)
    zone = zone_of(name, rule, np.array(image), (int(corner[1]), int(corner[0])), **rest)
    if rule in ONE_WAY:
        zone = replace(zone, suspected=("none",))
    return Lane(**vars(zone), links=tuple(links))
