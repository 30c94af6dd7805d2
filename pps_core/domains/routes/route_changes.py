"""Whether the robot drives on one version of a site as it did on another."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.sparse.csgraph import dijkstra

from pps_core.domains.routes import obstacles
from pps_core.domains.routes.navfn.planner import TOLERANCE
from pps_core.domains.routes.navfn.terrain import corridor
from pps_core.domains.routes.pool import LONGEST, TripPool
from pps_core.domains.routes.site import RouteSite
from pps_core.maps import lines
from pps_core.maps.lines import Floats
from pps_core.scene import Obstacle

STARTS, GOALS = 20, 8  # trips all over the floor
BY_ZONE = 4  # more trips past each zone whose cost matters
MOVED = 0.5, 1.01  # metres apart, and times the cost, from which a route has moved
MANY = 0.04  # the share of such routes that is a change
REROUTED = 1.5, 1.08  # one route that has moved this far is a change too


def usual_routes(site: RouteSite, pool: TripPool) -> list[Floats]:
    """The robot's, on trips all over the floor."""
    rng, places = np.random.default_rng(0), pool.places
    trips = []
    for start in lines.spread(places, 1.0, STARTS * (10 if site.network else 1)):
        away = np.hypot(*(places - places[start]).T)
        goals = rng.permutation(np.flatnonzero((away > 0) & (away < LONGEST)))[:GOALS]
        trips += [(start, goal) for goal in goals]
    for index, zone in enumerate(site.zones):
        if zone.rule in ("avoid", "lane"):
            past = np.flatnonzero(pool.avoids[:, index] | pool.crosses[:, index])
            trips += map(tuple, pool.ends[rng.permutation(past)[:BY_ZONE]])
    if site.network:
        trips += map(tuple, site.network.arcs)
    ways = _ways(site, places[np.reshape(trips, (-1, 2)).astype(int)])
    return [lines.simplified(way, 0.05).round(2) for way in ways if way is not None]


def drives(site: RouteSite, routes: Sequence[Floats], changed: tuple[Obstacle, ...]) -> bool:
    """Whether it still takes these routes, but for those by the boxes that are known to differ.

    Of two ways that cost the same the planner may take either, which is no change.
    """
    ends, moved = np.reshape([route[[0, -1]] for route in routes], (-1, 2, 2)), 0
    for old, new in zip(routes, _ways(site, ends), strict=True):
        both = np.vstack([lines.divided(way, 0.2) for way in (old, new) if way is not None])
        if obstacles.within(both, changed, 1.0).any():
            continue
        if new is None:
            return False
        if (gap := lines.gap(old, new)) > MOVED[0]:
            ratio = _cost(site, old) / _cost(site, new)
            if site.network and ratio > MOVED[1]:
                return False
            if gap > REROUTED[0] and ratio > REROUTED[1]:
                return False
            moved += ratio > MOVED[1]
    return moved <= MANY * len(routes)


def _ways(site: RouteSite, ends: Floats) -> Iterator[Floats | None]:
    """For (T, 2, 2) trips; None where there is none. One search serves those from one start."""
    network, planner, searches = site.network, site.planner, {}
    nodes = network.nodes if network else planner.nodes
    nearest = (network or planner).nearest(ends.reshape(-1, 2)).reshape(-1, 2)
    for trip, (first, last) in zip(ends, nearest, strict=True):
        if first not in searches:
            searches[first] = (
                network.search(network.costs, first)
                if network
                else dijkstra(planner.roads, indices=first, return_predecessors=True)
            )
        away, before = searches[first]
        taken = [last]
        while before[taken[-1]] >= 0:
            taken.append(before[taken[-1]])
        reached = np.abs(nodes[[first, last]] - trip).max() <= TOLERANCE and away[last] < np.inf
        yield nodes[[first, *taken[::-1]]] if reached else None


def _cost(site: RouteSite, way: Floats) -> float:
    """To the robot as it is now; inf if it cannot keep to that way."""
    if network := site.network:
        middles = network.nodes[network.arcs].mean(axis=1)
        on_it = np.where(lines.distances(middles, way) < 0.2, network.costs, np.inf)
        first, last = network.nearest(way[[0, -1]])
        return float(network.search(on_it, first)[0][last]) + 1e-9
    terrain = site.planner.terrain
    return float(terrain.along(terrain.cheapest_through(corridor(way, 0.15))).sum()) + 1e-9
