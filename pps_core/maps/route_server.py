"""What the parameters of Nav2's route server say about the choice of a route on a graph."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # so that `import pps_core` loads no file readers
    from pps_core.maps.nodes import Node

TAGS = {  # a scorer's parameter that names a key of an edge's metadata, and the usual key
    "DistanceScorer": ("speed_tag", "speed_limit"),
    "TimeScorer": ("speed_tag", "abs_speed_limit"),
    "PenaltyScorer": ("penalty_tag", "penalty"),
    "SemanticScorer": ("semantic_key", "class"),
}


@dataclass(frozen=True)
class Scorer:
    """One of the `edge_cost_functions`. Each kind reads only some of these."""

    kind: str
    weight: float = 1.0
    tag: str = ""
    time_tag: str = "abs_time_taken"
    max_vel: float = 0.5  # m/s
    max_cost: float = 253.0
    use_maximum: bool = True
    invalid_on_collision: bool = True
    classes: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class RouteServer:
    """The defaults stand in where the parameters have no route server."""

    scorers: tuple[Scorer, ...] = (
        Scorer("DistanceScorer", tag="speed_limit"),
        Scorer("PenaltyScorer", tag="penalty"),
        Scorer("CostmapScorer"),
    )
    given: bool = False
    percent_tag: str = ""  # the key by which AdjustSpeedLimit slows the robot, if that runs
    nearest: int = 5  # the nodes among which it looks for one that no wall hides
    search: int = 10_000  # the pixels that it searches for one, from a start


def read_route_server(server: Node) -> RouteServer:
    if not server.given:
        return RouteServer()
    scorers = server.names("edge_cost_functions", ["DistanceScorer"])
    tags = [
        str(server.get(f"{name}.speed_tag", "speed_limit"))
        for name in server.names("operations", ["AdjustSpeedLimit"])
        if server.plugin(name, name) == "AdjustSpeedLimit"
    ]
    searches = server.switch("enable_nn_search", True)
    return RouteServer(
        tuple(_scorer(server, name) for name in scorers),
        True,
        tags[0] if tags else "",
        int(server.number("num_nearest_nodes", 5, 1, 1e6)) if searches else 1,
        int(server.number("max_nn_search_iterations", 10_000, high=2**31)),
    )


def _scorer(server: Node, name: str) -> Scorer:
    kind = server.plugin(name, name)
    key, usual = TAGS.get(kind, ("", ""))
    classes = server.names(f"{name}.semantic_classes")
    return Scorer(
        kind,
        server.number(f"{name}.weight", 1, high=1e9),
        str(server.get(f"{name}.{key}", usual)),
        str(server.get(f"{name}.time_tag", Scorer.time_tag)),
        server.number(f"{name}.max_vel", Scorer.max_vel, low=0.001),
        server.number(f"{name}.max_cost", Scorer.max_cost, low=0.001),
        server.switch(f"{name}.use_maximum", True),
        server.switch(f"{name}.invalid_on_collision", True),
        {each: server.number(f"{name}.{each}", 0, -1e9, 1e9) for each in classes},
    )
