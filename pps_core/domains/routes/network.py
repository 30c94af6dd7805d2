"""A route graph: the lanes that Nav2's route server follows, and ways that only look like one."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import cKDTree

from pps_core.domains.routes import obstacles
from pps_core.maps import lines
from pps_core.maps.lines import Floats
from pps_core.scene import Obstacle

Indexes = NDArray[np.intp]

ON_LANE = 1.0  # metres by which a drawing may stray from a lane, as on a rounded corner
APART = 1.3  # metres between two ways that no drawing could confuse


@dataclass(frozen=True, eq=False)
class Network:
    """N nodes, joined by L straight links. Arc l runs along link l, and arc L + l runs back."""

    nodes: Floats  # (N, 2)
    links: Indexes  # (L, 2)
    costs: Floats  # (2 L,) the robot's, in metres of plain lane; inf where it does not drive
    cuts: Indexes  # (C, 2) nodes that open floor joins, by a line that leaves every link
    rivals: tuple[Floats, ...] = ()  # other costs by which the robot may choose, for all we know
    stops: int | None = None  # so many of the first nodes are real; the others lie along curves

    @cached_property
    def arcs(self) -> Indexes:
        """(2 L, 2): the node that each leaves, and the one that it reaches."""
        return np.vstack([self.links, self.links[:, ::-1]])

    @cached_property
    def lengths(self) -> Floats:
        """(2 L,)"""
        return lines.steps(self.nodes[self.arcs])[:, 0]

    @cached_property
    def fingerprint(self) -> str:
        costs = (each.round(4) for each in (self.costs, *self.rivals))
        arrays = self.nodes, self.links.astype(np.int64), *costs
        return sha256(b"".join(array.tobytes() for array in arrays)).hexdigest()

    def blocked(self, boxes: tuple[Obstacle, ...], radius: float) -> "Network":
        """Without the lanes on which a robot of this radius would touch a box."""
        count = int(self.lengths.max() / 0.1) + 2
        touched = np.tile(obstacles.within(self.along(count), boxes, radius).any(axis=0), 2)
        other = copy(self)
        costs, *rivals = (np.where(touched, np.inf, each) for each in (self.costs, *self.rivals))
        vars(other).update(costs=costs, rivals=tuple(rivals))
        return other

    def both_ways(self, links: Sequence[int] | Indexes) -> Indexes:
        """The arcs of these links."""
        return np.concatenate([links, np.add(links, len(self.links))]).astype(np.intp)

    def nearest(self, places: Any) -> Indexes:
        return self._tree.query(places)[1]

    def search(self, costs: Floats, starts: Any) -> tuple[Floats, Indexes]:
        """The least cost from each start to every node, and the node before it on that way."""
        table = self._numbered
        roads = csr_matrix((costs[table.data - 1], table.indices, table.indptr), table.shape)
        return dijkstra(roads, indices=starts, return_predecessors=True)

    def traced(self, before: Indexes, goal: int) -> Indexes:
        """The arcs of the way to a goal, from one row of a search. Empty if there is none."""
        taken = []
        while before[goal] >= 0:
            taken.append(self._arc[before[goal], goal])
            goal = before[goal]
        return np.array(taken[::-1], dtype=np.intp)

    def way(self, costs: Floats, start: int, goal: int) -> Indexes:
        return self.traced(self.search(costs, start)[1], goal)

    def certain(self, ways: Sequence[Indexes]) -> NDArray[np.bool_]:
        """Whether each way is the robot's by all the rival costs that offer any."""
        sure = np.ones(len(ways), dtype=bool)
        ends = np.reshape([self.visited(way)[[0, -1]] for way in ways], (-1, 2))
        starts, rows = np.unique(ends[:, 0], return_inverse=True)
        for costs in self.rivals if len(ways) else ():
            least = self.search(costs, starts)[0][rows, ends[:, 1]]
            sure &= [costs[way].sum() for way in ways] <= least * 1.001
        return sure

    def visited(self, way: Indexes) -> Indexes:
        return np.r_[self.arcs[way[0], 0], self.arcs[way, 1]]

    def line(self, way: Indexes) -> Floats:
        return self.nodes[self.visited(way)]

    def along(self, count: int) -> Floats:
        """(count, L, 2): even places along each link."""
        first, last = self.nodes[self.links.T]
        return first + np.linspace(0, 1, count)[:, None, None] * (last - first)

    def strays(self, way: Indexes, other: Indexes) -> bool:
        """Whether a way gets so far from another that a drawing tells them apart."""
        count = len(self.links)
        return bool(self._apart[np.ix_(way % count, other % count)].all(axis=1).any())

    def stands_apart(self, links: Sequence[int]) -> bool:
        """Whether no other lane runs so near these links that a drawing could mean either."""
        others = np.setdiff1d(np.flatnonzero(np.isfinite(self.costs)) % len(self.links), links)
        return self.strays(np.array(links), others)

    @cached_property
    def _apart(self) -> NDArray[np.bool_]:
        """(L, L): whether the middle of the one link is far from all of the other."""
        middles = self.nodes[self.links].mean(axis=1)
        return np.column_stack(
            [lines.distances(middles, ends) > APART for ends in self.nodes[self.links]]
        )

    @cached_property
    def _arc(self) -> dict[tuple[int, int], int]:
        return {(first, last): arc for arc, (first, last) in enumerate(self.arcs.tolist())}

    @cached_property
    def _numbered(self) -> csr_matrix:
        numbers = np.arange(1, len(self.arcs) + 1)
        return csr_matrix((numbers, tuple(self.arcs.T)), shape=(len(self.nodes),) * 2)

    @cached_property
    def _tree(self) -> cKDTree:
        return cKDTree(self.nodes)
