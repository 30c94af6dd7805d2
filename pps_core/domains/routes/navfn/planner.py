"""The cheapest way between two places, as Nav2's NavFn planner would find it.

NavFn lets a wave spread over every pixel. Here Dijkstra's algorithm runs on a roadmap with 32
directions, and its path is then pulled taut under the same prices, which takes milliseconds.
"""

import math
from collections.abc import Sequence
from copy import copy
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import connected_components, dijkstra
from scipy.spatial import cKDTree

from pps_core.domains.routes.navfn.terrain import Terrain, centres, corridor, pixels, samples
from pps_core.errors import InputError
from pps_core.maps import lines
from pps_core.maps.lines import Floats
from pps_core.scene import Floor

SPACING = 0.25  # metres between the roadmap's nodes
TOLERANCE = 0.5  # metres by which a blocked start or goal is moved, as NavFn moves a goal
STRIDE = 0.15  # the most metres between the places of a route
MOVES = [
    (up, right)
    for up in range(4)
    for right in range(-3, 4)
    if math.gcd(up, right) == 1 and (up, right) > (0, 0)
]


class Planner:
    """A roadmap with one node in each small square of a floor, on the square's cheapest pixel.

    So in a narrow passage the nodes lie along its middle, and it stays open.

    Args:
        prices: (rows, columns) 1 on open floor, more where driving is costlier, inf where barred.
            A barrier must be two pixels thick.
    """

    def __init__(self, floor: Floor, prices: NDArray[Any]) -> None:
        self.floor = floor
        self.terrain = Terrain(floor, prices.astype(np.float32, copy=False), floor.cell)
        squares, self.nodes = _nodes(floor, self.terrain.prices)
        framed = np.pad(squares, 3, constant_values=-1)
        rows, columns = np.nonzero(squares >= 0)
        edges, costs = [], []
        for up, right in MOVES:
            pairs = np.column_stack(
                [squares[rows, columns], framed[rows + up + 3, columns + right + 3]]
            )
            pairs = pairs[pairs[:, 1] >= 0]
            cost = self.terrain.costs(self.nodes[pairs[:, 0]], self.nodes[pairs[:, 1]])
            edges.append(pairs[np.isfinite(cost)])
            costs.append(cost[np.isfinite(cost)])
        self.edges: NDArray[np.int32] = np.concatenate(edges)  # (E, 2)
        self.costs: Floats = np.concatenate(costs)  # (E,)
        both = np.concatenate([self.edges, self.edges[:, ::-1]])
        numbers = np.tile(np.arange(1, len(self.edges) + 1, dtype=np.int32), 2)
        self._numbered = csr_matrix((numbers, tuple(both.T)), shape=(len(self.nodes),) * 2)
        self.roads = self.priced(self.costs)

    @property
    def lengths(self) -> Floats:
        """(E,): each edge's metres."""
        return lines.steps(self.nodes[self.edges])[:, 0]

    def priced(self, costs: Floats) -> csr_matrix:
        """The roadmap with other (E,) costs. inf closes an edge."""
        table = self._numbered
        return csr_matrix((costs[table.data - 1], table.indices, table.indptr), shape=table.shape)

    def without(self, closed: NDArray[np.bool_], roads: csr_matrix | None = None) -> csr_matrix:
        """The roadmap, or these other `roads`, with no way out of the (N,) `closed` nodes."""
        roads = self.roads if roads is None else roads
        costs = np.where(np.repeat(closed, np.diff(roads.indptr)), np.inf, roads.data)
        return csr_matrix((costs, roads.indices, roads.indptr), shape=roads.shape)

    def repriced(self, prices: NDArray[np.float32], changed: NDArray[np.bool_]) -> "Planner":
        """The same roadmap on prices that differ only beside the (N,) `changed` nodes."""
        other, table = copy(self), self._numbered[np.flatnonzero(changed)]
        other.terrain, other.costs = Terrain(self.floor, prices, self.floor.cell), self.costs.copy()
        edges = np.unique(table.data) - 1
        other.costs[edges] = other.terrain.costs(*self.nodes[self.edges[edges]].swapaxes(0, 1))
        other.roads, other._tree = other.priced(other.costs), self._tree
        return other

    def over_edges(self, raster: NDArray[Any], reduce: Any) -> NDArray[Any]:
        """(E,): a raster's values along each edge, reduced by a function such as np.max."""
        count = math.ceil(4 * SPACING / self.floor.cell)
        parts = np.array_split(self.edges, len(self.edges) // 50_000 + 1)
        ends = (self.nodes[part].swapaxes(0, 1) for part in parts)
        return np.concatenate(
            [reduce(samples(self.floor, raster, a, b, count), axis=0) for a, b in ends]
        )

    def parts(self, opened: NDArray[np.bool_] | None = None) -> NDArray[np.int32]:
        """(N,): a number for each connected part, by way of all edges or the (E,) `opened` ones."""
        edges = self.edges if opened is None else self.edges[opened]
        links = np.ones(len(edges), dtype=bool), tuple(edges.T)
        return connected_components(csr_matrix(links, shape=self.roads.shape), directed=False)[1]

    def nearest(self, places: Floats) -> NDArray[np.intp]:
        """The node nearest to each place, whatever lies between."""
        return self._tree.query(places)[1]

    def route(self, start: Sequence[float], goal: Sequence[float], most: float = np.inf) -> Floats:
        """(N, 2): the cheapest route, which is sought first among those that cost up to `most`."""
        ends = self.stand("start", start), self.stand("goal", goal)
        way = self.way(*ends, self.roads, most)
        if way is None and (way := self.way(*ends, self.roads)) is None:
            raise InputError(
                f"no route joins {lines.named(ends[0])} and {lines.named(ends[1])}, since obstacles"
                " or keep-out zones part them; choose other places"
            )
        for reach in 0.25, 0.1:
            way = self.terrain.pulled(lines.divided(way, SPACING))
            eased = self.terrain.cheapest_through(corridor(way, reach))
            if self.terrain.along(eased).sum() < self.terrain.along(way).sum():
                way = eased
        return lines.divided(self.terrain.pulled(way), STRIDE)

    def way(
        self, start: Floats, goal: Floats, roads: csr_matrix, most: float = np.inf
    ) -> Floats | None:
        """(N, 2): the cheapest line of nodes between two open places; None if it is over `most`."""
        first, node = self.entry(start), self.entry(goal)
        away, before = dijkstra(roads, indices=first, limit=most, return_predecessors=True)
        if np.isinf(away[node]):
            return None
        taken = [node]
        while taken[-1] != first:
            taken.append(before[taken[-1]])
        return np.vstack([start, self.nodes[taken[::-1]], goal])

    def entry(self, place: Floats) -> int:
        """The node that is cheapest to drive straight to."""
        near = np.atleast_1d(self._tree.query(place, min(12, len(self.nodes)))[1])
        return int(near[self.terrain.costs(place[None], self.nodes[near]).argmin()])

    def stand(self, what: str, given: Any) -> Floats:
        """A caller's place, or an open one within TOLERANCE of it; InputError if there is none."""
        try:
            place = np.array(given, dtype=np.float64)
        except (TypeError, ValueError):
            place = np.empty(0)
        if place.shape != (2,) or not np.isfinite(place).all():
            raise InputError(f"the {what} is {given!r:.40}; give two finite numbers, as [x, y]")
        if not self.floor.holds(*place):
            raise InputError(
                f"the {what} {lines.named(place)} is off the floor, {extent(self.floor)}"
            )
        if np.isfinite(self.terrain.prices[pixels(self.floor, place)]):
            return place
        nodes = self.nodes[np.isfinite(self.terrain.prices[pixels(self.floor, self.nodes)])]
        nearest = nodes[np.hypot(*(nodes - place).T).argmin()] if len(nodes) else place + np.inf
        if math.dist(nearest, place) > TOLERANCE:
            raise InputError(
                f"the {what} {lines.named(place)} is in an obstacle or a keep-out zone; the nearest"
                f" free place is {lines.named(nearest)}"
            )
        return nearest

    @cached_property
    def _tree(self) -> cKDTree:
        return cKDTree(self.nodes)


def extent(floor: Floor) -> str:
    low, high = map(lines.named, floor.corners)
    return f"which runs from {low} to {high} in metres in the map frame"


def _nodes(floor: Floor, prices: NDArray[np.float32]) -> tuple[NDArray[np.int32], Floats]:
    """The node in each square, or -1, and (N, 2) their places. Of equal pixels, the middle wins."""
    side = max(round(SPACING / floor.cell), 1)
    padded = np.pad(prices, [(0, -size % side) for size in prices.shape], constant_values=np.inf)
    shape = len(padded) // side, padded.shape[1] // side
    blocks = padded.reshape(shape[0], side, shape[1], side).swapaxes(1, 2).reshape(*shape, -1)
    off_centre = np.hypot(*(np.indices((side, side)).reshape(2, -1) - side // 2)) / side
    best = (blocks * (1 + 0.5 * off_centre).astype(np.float32)).argmin(axis=2)
    rows, columns = np.nonzero(np.isfinite(blocks).any(axis=2))
    if not len(rows):
        raise InputError("the robot fits nowhere on this floor; check its radius and the map")
    squares = np.full(shape, -1, dtype=np.int32)
    squares[rows, columns] = np.arange(len(rows))
    up, right = np.divmod(best[rows, columns], side)
    return squares, centres(floor, rows * side + up, columns * side + right)
