"""What a drawn route shows of a route graph.

A drawing stands for the way along the links that lies nearest to it, an allowed one if any is near.
"""

from collections.abc import Sequence
from copy import copy

import numpy as np

from pps_core.domains.routes import obstacles
from pps_core.domains.routes.grader import AS_SHORT, NOT_FAR_OFF, SLACK, WANDERING, Grade, farthest
from pps_core.domains.routes.graph.zones import Lane
from pps_core.domains.routes.network import ON_LANE, Indexes, Network
from pps_core.domains.routes.pool import HAND
from pps_core.domains.routes.site import RouteSite
from pps_core.domains.routes.zones import Mask, Zone
from pps_core.maps import lines
from pps_core.maps.lines import Floats
from pps_core.scene import Obstacle, Place

CLEAR = 1.1  # times the length of a short cut that a way must have, to have forgone it


class LaneGrader:
    def __init__(self, network: Network, zones: Sequence[Zone]) -> None:
        self.network, self.zones = network, zones
        self.boxes: tuple[Obstacle, ...] = ()
        lanes = {z: zone for z, zone in enumerate(zones) if isinstance(zone, Lane)}
        self.whole = next(z for z, lane in lanes.items() if lane.rule == "lane")
        self.lanes = {z: lane for z, lane in lanes.items() if z != self.whole}
        self.owners = np.full(len(network.arcs), -1)  # each arc's lane
        for z, lane in self.lanes.items():
            self.owners[network.both_ways(lane.links)] = z
        self.crossable = {
            z
            for z, lane in self.lanes.items()
            if lane.rule != "keep_out" and network.stands_apart(lane.links)
        }
        # A person knows which lanes are costly, and no more of the robot's costs than that.
        costly = [z for z, lane in self.lanes.items() if lane.rule in ("avoid", "slow")]
        self.costly = np.isin(self.owners, costly)
        # Nor do they know in which direction, if it is only one.
        driven = np.where(np.isinf(network.costs), 0, network.costs)
        either = np.tile(driven.reshape(2, -1).max(axis=0), 2)
        known = np.where(self.costly, either, network.lengths)
        self.known = np.where(np.isinf(network.costs), np.inf, known)

    def blocked(self, site: RouteSite, boxes: tuple[Obstacle, ...]) -> "LaneGrader":
        """For the `site` that these obstacles make of its own."""
        assert site.network
        other = copy(self)
        other.network, other.boxes = site.network, boxes
        other.known = np.where(np.isinf(site.network.costs), np.inf, self.known)
        return other

    def read(self, drawn: Floats, route: Floats) -> Grade:
        """Grade a drawing of the trip on which the robot takes `route`."""
        network = self.network
        start, goal = network.nearest(route[[0, -1]])
        drawn = lines.simplified(
            np.vstack([route[:1], lines.steadied(drawn, HAND), route[-1:]]), 0.1
        )
        place, its = farthest(drawn, route), network.way(network.costs, start, goal)
        if lines.length(drawn) > WANDERING * (lines.length(route) + 5):
            return Grade(fault="detour", place=place)
        fine = lines.divided(drawn, 0.1)
        if len(hit := fine[obstacles.within(fine, self.boxes)]):
            return Grade(fault="obstacle", place=lines.as_places(hit)[0])
        off = lines.distances(network.along(9).reshape(-1, 2), drawn).reshape(9, -1)
        nearness = network.lengths * np.tile(0.01 + (off**2).mean(axis=0), 2)
        driven = np.isfinite(network.costs)
        for allowed in driven, driven | (self.owners >= 0):  # or else what a rule accounts for
            way = network.way(np.where(allowed, nearness, np.inf), start, goal)
            if len(way) and self._fits(way, drawn, route):
                return self._read(way, its, place)
        if lines.gap(drawn, route) <= ON_LANE:
            return Grade()
        lanes = network.along(100)[:, driven.reshape(2, -1).any(axis=0)]
        strays = max(np.hypot(*(lanes.reshape(-1, 2) - p).T).min() for p in lines.divided(drawn, 1))
        if strays > ON_LANE or lines.length(drawn) <= NOT_FAR_OFF * lines.length(route):
            return Grade(missed=(self.whole,), place=place)
        return Grade(fault="detour", place=place)

    def shown(self, ways: Sequence[Indexes], spare: float = 0.0) -> tuple[Mask, Mask, Mask]:
        """(T, Z) each: what allowed ways cross, avoid and cross plainly, as in a `TripPool`.

        A short cut must save `spare` metres more than it would have to in a drawing.
        """
        network = self.network
        crosses, avoids, plain = np.zeros((3, len(ways), len(self.zones)), dtype=bool)
        visited = [network.visited(way) for way in ways]
        ends = np.array([nodes[[0, -1]] for nodes in visited])
        costs = np.array([self.known[way].sum() for way in ways])
        starts, rows = np.unique(ends[:, 0], return_inverse=True)
        least = network.search(self.known, starts)[0][rows, ends[:, 1]]  # by any allowed way
        cheaper = (costs - SLACK - spare) / CLEAR
        for z, lane in self.lanes.items():
            uses = np.array([z in self.owners[way] for way in ways])
            if z in self.crossable:
                for t, cost in self._others(lane.closed(network, self.known), ways, ends, uses):
                    crosses[t, z], plain[t, z] = True, cost > AS_SHORT * costs[t] + SLACK + spare
            if lane.rule != "none":
                nodes = network.nodes[network.links[list(lane.links)].ravel()]
                by_it = np.linalg.norm(network.nodes[ends][:, :, None] - nodes, axis=3).sum(axis=1)
                near = by_it.min(axis=1) < cheaper
                for t, cost in self._others(lane.overlooked(network, self.known), ways, ends, near):
                    avoids[t, z] = cost < cheaper[t] and least[t] > CLEAR * cost
        for t, way in enumerate(ways):
            spent = np.full(len(network.nodes), np.nan)
            spent[visited[t]] = lines.running(network.lengths[way])
            by_lanes = np.abs(np.diff(spent[network.cuts], axis=1))[:, 0]
            across = lines.steps(network.nodes[network.cuts])[:, 0]
            avoids[t, self.whole] = (by_lanes > CLEAR * across + SLACK + spare).any()
        return crosses, avoids, plain

    def _others(
        self, costs: Floats, ways: Sequence[Indexes], ends: Indexes, among: Mask
    ) -> list[tuple[int, float]]:
        """The trips on which these costs lead another way that can be told apart, with its cost."""
        network, found = self.network, []
        starts, rows = np.unique(ends[among, 0], return_inverse=True)
        if len(starts):
            away, before = network.search(costs, starts)
            for t, row in zip(np.flatnonzero(among).tolist(), rows, strict=True):
                other = network.traced(before[row], ends[t, 1])
                if len(other) and (
                    network.strays(other, ways[t]) or network.strays(ways[t], other)
                ):
                    found.append((t, float(away[row, ends[t, 1]])))
        return found

    def _fits(self, way: Indexes, drawn: Floats, route: Floats) -> bool:
        line = np.vstack([route[:1], self.network.line(way), route[-1:]])
        return lines.gap(line, drawn) <= ON_LANE

    def _read(self, way: Indexes, its: Indexes, place: Place) -> Grade:
        network, known = self.network, self.known
        start, goal = network.visited(way)[[0, -1]]

        def lanes_of(arcs: Indexes) -> tuple[int, ...]:
            return tuple(z for z in dict.fromkeys(self.owners[arcs].tolist()) if z >= 0)

        if len(forbidden := way[np.isinf(known[way])]):
            return Grade(missed=lanes_of(forbidden), place=place)
        cost = known[way].sum()
        if cost > AS_SHORT * known[its].sum() + SLACK:
            costly = lanes_of(np.setdiff1d(way[self.costly[way]], its))
            as_short = network.lengths[way].sum() <= AS_SHORT * network.lengths[its].sum() + SLACK
            if costly and as_short:
                return Grade(missed=costly, place=place)
            round_it = {
                z: network.search(self.lanes[z].closed(network, known), start)[0][goal]
                for z in lanes_of(its)
                if z not in lanes_of(way) and self.lanes[z].rule in ("none", "slow", "avoid")
            }
            if dodged := [z for z, least in round_it.items() if cost <= AS_SHORT * least < np.inf]:
                return Grade(dodged=tuple(dodged), place=place)
            far_off = cost > NOT_FAR_OFF * known[its].sum() + SLACK
            return Grade(fault="detour", place=place) if far_off else Grade()
        crosses, avoids, _ = (tuple(np.flatnonzero(row[0]).tolist()) for row in self.shown([way]))
        return Grade(crosses, avoids)
