"""Reads a route graph as nav2_route does: points are nodes, and lines are directed edges."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from pps_core.domains.routes.network import Indexes
from pps_core.errors import InputError
from pps_core.files.text import brief
from pps_core.maps.lines import Floats

MAX_BYTES = 20_000_000
MAX_NODES, MAX_EDGES = 1000, 4000


@dataclass(frozen=True, eq=False)
class Graph:
    """An edge runs straight between its nodes, whatever line the file draws for it."""

    path: Path
    nodes: Floats  # (N, 2)
    edges: Indexes  # (E, 2)
    properties: tuple[dict[str, Any], ...]  # of each edge
    node_properties: tuple[dict[str, Any], ...]

    def tagged(self, tag: str, default: float) -> Floats:
        """(E,): a number in each edge's metadata."""
        found = [self._number(e, e.get("metadata"), tag, default) for e in self.properties]
        return np.array(found, dtype=float)

    def fixed(self, every: bool = False) -> Floats:
        """(E,): the costs that no scorer may override, or else every edge's; NaN elsewhere."""
        costs = np.full(len(self.edges), math.nan)
        for index, edge in enumerate(self.properties):
            if every or edge.get("overridable") is False:
                costs[index] = self._number(edge, edge, "cost", 0)
        self.require(~(costs <= 0), "no `cost` above 0, and no scorer may give it one; add one")
        return costs

    def require(self, sound: Any, problem: str) -> None:
        for index in np.flatnonzero(~sound).tolist():
            raise InputError(f"{self.path}: edge {self.named(index)} has {problem}")

    def named(self, edge: int) -> str:
        return brief(self.properties[edge].get("id"))

    def _number(self, edge: dict[str, Any], within: Any, key: str, default: float) -> float:
        value = within.get(key) if isinstance(within, dict) else None
        if value is None:
            return default
        if type(value) not in (int, float) or not abs(value) < 1e300:
            raise InputError(
                f"{self.path}: edge {brief(edge.get('id'))} has the {key} {brief(value)}; give a"
                " finite number, without quotes"
            )
        return float(value)


def read_graph(path: Path, data: Any) -> Graph:
    try:
        features = [(f["geometry"] or {}, dict(f["properties"])) for f in data["features"]]
        points = [(shape, given) for shape, given in features if shape.get("type") == "Point"]
    except (LookupError, TypeError, ValueError, AttributeError):
        raise InputError(
            f"{path}: expected GeoJSON `features`, each with a `geometry` and `properties`; give"
            " the file that the route server loads, a LIF file or an Open-RMF building.yaml"
        ) from None
    edges = [given for shape, given in features if "LineString" in str(shape.get("type"))]
    if not (0 < len(points) <= MAX_NODES and 0 < len(edges) <= MAX_EDGES):
        raise InputError(
            f"{path}: there are {len(points):,} nodes and {len(edges):,} edges; a graph has from 1"
            f" to {MAX_NODES:,} nodes (points), and to {MAX_EDGES:,} edges (lines)"
        )
    numbers: dict[str, int] = {}
    for number, (_, given) in enumerate(points):
        if numbers.setdefault(str(given.get("id")), number) != number or given.get("id") is None:
            raise InputError(f"{path}: node {number + 1} in the file needs an `id` of its own")
    for edge in edges:
        for key in "startid", "endid":
            if str(edge.get(key)) not in numbers:
                raise InputError(
                    f"{path}: the {key} of edge {brief(edge.get('id'))} is {brief(edge.get(key))},"
                    " and no node has that id"
                )
    nodes = np.array([_place(path, *point) for point in points])
    ends = [[numbers[str(edge[key])] for key in ("startid", "endid")] for edge in edges]
    return Graph(path, nodes, np.array(ends), tuple(edges), tuple(given for _, given in points))


def _place(path: Path, shape: dict[str, Any], given: dict[str, Any]) -> list[float]:
    node, at = f"{path}: node {brief(given['id'])}", shape.get("coordinates")
    if (frame := given.get("frame") or "map") != "map":
        raise InputError(f"{node} is in the frame {brief(frame)}; give its place in `map`")
    numbers = isinstance(at, list) and len(at) >= 2 and all(type(v) in (int, float) for v in at)
    if not (numbers and at and np.isfinite(at).all()):
        raise InputError(f"{node} is at {brief(at)}; give two finite numbers, as [x, y]")
    return [round(float(value), 3) for value in at[:2]]
