"""What a `nav2_params.yaml` says about the global costmap, the planners and the speed filter."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pps_core.errors import InputError
from pps_core.files import Document, read_yaml
from pps_core.files.documents import Keys
from pps_core.files.text import TRUTHS, brief, parse_number
from pps_core.maps.costmap import Inflation, Keepout, Parameters, inscribed_radius

USUAL_LAYERS = {
    "static_layer": "StaticLayer",
    "obstacle_layer": "ObstacleLayer",
    "inflation_layer": "InflationLayer",
}
SENSING = ("ObstacleLayer", "VoxelLayer", "RangeSensorLayer", "DenoiseLayer")


@dataclass(frozen=True)
class Scorer:
    """One of the route server's `edge_cost_functions`."""

    kind: str
    weight: float = 1.0
    tag: str = ""  # the key of an edge's metadata that it reads, if not the usual one
    full_speed: float = 0.5  # m/s


@dataclass(frozen=True)
class RobotParams:
    """A speed mask's value v allows `base + multiplier * v` of `full_speed`."""

    parameters: Parameters = field(default_factory=Parameters)
    base: float = 100.0
    multiplier: float = -1.0
    full_speed: float = 100.0
    filters: Mapping[str, bool] | None = None  # whether "keepout" and "speed" are on, if listed
    notes: tuple[str, ...] = ()
    scorers: tuple[Scorer, ...] | None = None  # if there is a route server


class _Node:
    """One node's parameters by dotted name, from wherever the file gives them."""

    def __init__(self, document: Document, name: str) -> None:
        self.document = document
        self.values: dict[str, tuple[Keys, Any]] = {}
        found = [(keys, values) for keys, values in _sections(document.data) if _names(keys, name)]
        own = [keys for keys, _ in found if "*" not in str(keys[-2]).rpartition("/")[2]]
        self.given = bool(own)
        if len({_namespace(keys) for keys in own} - {""}) > 1:
            raise document.error(own[-1], f"a second robot's {name}; keep one robot in this file")
        for keys, values in sorted(found, key=lambda pair: pair[0] in own):
            self.values.update(_flattened(values, keys))

    def get(self, name: str, default: Any = None) -> Any:
        return self.values[name][1] if name in self.values else default

    def error(self, name: str, message: str) -> InputError:
        return self.document.error(self.values[name][0], message)

    def number(self, name: str, default: float, low: float = 0, high: float = 1000) -> float:
        if name not in self.values:
            return default
        with self.document.blaming(*self.values[name][0]):
            if not low <= (number := parse_number(str(self.get(name)))) <= high:
                raise InputError(f"expected a number from {low:g} to {high:g}, got {number:g}")
        return number

    def switch(self, name: str, default: bool) -> bool:
        """A placeholder that a launch file fills in, such as KEEPOUT_ZONE_ENABLED, is true."""
        word = str(self.get(name, default))
        if word.lower() not in TRUTHS and not re.fullmatch(r"[A-Z_]{6,}|\$\(.+\)|<.+>", word):
            raise self.error(name, f"expected true or false, got {brief(word)}")
        return TRUTHS.get(word.lower(), True)

    def names(self, name: str, default: Any = ()) -> list[str]:
        listed = self.get(name, list(default))
        if not isinstance(listed, list):
            raise self.error(name, f'expected a list, as ["static_layer"], got {brief(listed)}')
        return [str(entry) for entry in listed if entry]

    def plugin(self, name: str) -> str:
        """Its class, which Humble writes after a slash and Jazzy after colons."""
        return re.split("::|/", str(self.get(f"{name}.plugin", USUAL_LAYERS.get(name, ""))))[-1]


def read_params(path: Path) -> RobotParams:
    """What the file leaves out has the default of Nav2's code, as it has on the robot."""
    document = read_yaml(path, {})
    costmap, planner = _Node(document, "global_costmap"), _Node(document, "planner_server")
    if not costmap.given and "plugins" not in costmap.values:
        raise InputError(
            f"{path}: there is no `global_costmap` with `ros__parameters` in it; give the"
            " parameter file that Nav2 is launched with"
        )
    layers, filters, notes = _layers(costmap)
    first, *others = planner.names("planner_plugins") or ["GridBased"]
    if (plugin := planner.plugin(first)) not in ("NavfnPlanner", ""):
        notes.append(f"the planner {plugin} is not modelled; routes are NavFn's on its costmap")
    if others:
        notes.append(f"only the first planner, {first}, is modelled, and not {', '.join(others)}")
    if costmap.switch("rolling_window", False):
        notes.append("`rolling_window` is not modelled; routes are planned on the whole map")
    parameters = Parameters(
        _inscribed(costmap),
        layers,
        costmap.switch("track_unknown_space", False),
        planner.switch(f"{first}.allow_unknown", True),
        costmap.switch("trinary_costmap", True),
        int(costmap.number("lethal_cost_threshold", 100, 1, 100)),
    )
    told = tuple(f"{path.name}: {note}" for note in notes)
    return RobotParams(parameters, *_speeds(document), filters, told, _scorers(document))


def _scorers(document: Document) -> tuple[Scorer, ...] | None:
    if not (server := _Node(document, "route_server")).given:
        return None
    return tuple(
        Scorer(
            server.plugin(name) or name,
            server.number(f"{name}.weight", 1, high=1e6),
            str(server.get(f"{name}.speed_tag") or server.get(f"{name}.penalty_tag") or ""),
            server.number(f"{name}.max_vel", 0.5, low=0.001),
        )
        for name in server.names("edge_cost_functions", ["DistanceScorer"])
    )


def _layers(costmap: _Node) -> tuple[tuple[Inflation | Keepout, ...], dict[str, bool], list[str]]:
    layers: list[Inflation | Keepout] = []
    filters, notes, has_map = {}, [], False
    for key in "plugins", "filters":
        for name in costmap.names(key, USUAL_LAYERS if key == "plugins" else ()):
            kind, enabled = costmap.plugin(name), costmap.switch(f"{name}.enabled", True)
            if not kind:
                raise costmap.error(key, f"{name!r} has no `plugin` of its own; add it")
            if kind in ("KeepoutFilter", "SpeedFilter"):
                filters[kind.removesuffix("Filter").lower()] = enabled
            if not enabled or kind in (*SENSING, "SpeedFilter"):
                continue
            if kind == "KeepoutFilter":
                layers.append(Keepout())
            elif kind == "InflationLayer":
                layers.append(_inflation(costmap, name))
            elif kind == "StaticLayer" and not has_map:
                has_map = True
                if layers:
                    notes.append(f"layers before {name!r} are modelled as if they came after it")
            else:
                notes.append(f"the layer {name!r} ({kind}) is not modelled")
    if not has_map:
        notes.append("the costmap has no static layer; routes are planned on the map all the same")
    return tuple(layers if Keepout() in layers else [*layers, Keepout()]), filters, notes


def _inflation(costmap: _Node, name: str) -> Inflation:
    return Inflation(
        costmap.number(f"{name}.inflation_radius", 0.55, high=50),
        costmap.number(f"{name}.cost_scaling_factor", 10.0),
        costmap.switch(f"{name}.inflate_unknown", False),
        costmap.switch(f"{name}.inflate_around_unknown", False),
    )


def _inscribed(costmap: _Node) -> float:
    padding = costmap.number("footprint_padding", 0.01, high=10)
    text = re.sub(r"[\s'\"]", "", str(costmap.get("footprint", "")))
    if text in ("", "[]"):
        return inscribed_radius(costmap.number("robot_radius", 0.1, high=10), padding)
    corner = r"\[([^][,]+),([^][,]+)\]"
    if not re.fullmatch(rf"\[{corner}(,{corner}){{2,}},?\]", text):
        example = '"[[0.3, 0.2], [-0.3, 0.2], [-0.3, -0.2], [0.3, -0.2]]"'
        raise costmap.error("footprint", f"expected three or more corners, as {example}")
    with costmap.document.blaming(*costmap.values["footprint"][0]):
        corners = [[parse_number(value) for value in pair] for pair in re.findall(corner, text)]
        if (radius := inscribed_radius(corners, padding)) > 10:
            raise InputError(f"this robot is {2 * radius:g} m wide; give the corners in metres")
    return radius


def _speeds(document: Document) -> tuple[float, float, float]:
    """From the filter's info server, which is known by its `type`: 1 for percent, 2 for m/s."""
    for keys, values in _sections(document.data):
        if "filter_info_topic" in values and values.get("type") in ("1", "2"):
            server, full = _Node(document, str(keys[-2]).rpartition("/")[2]), 100.0
            if values["type"] == "2":
                limits = _Node(document, "velocity_smoother").names("max_velocity", ["0.5"])
                with document.blaming(*keys):
                    full = parse_number(limits[0]) if limits else 0.5
            return server.number("base", 0, -1000), server.number("multiplier", 1, -1000), full
    return RobotParams.base, RobotParams.multiplier, RobotParams.full_speed


def _sections(data: Any, keys: Keys = ()) -> Iterator[tuple[Keys, dict[str, Any]]]:
    for key, value in data.items() if isinstance(data, dict) else ():
        if key == "ros__parameters" and keys and isinstance(value, dict):
            yield (*keys, key), value
        else:
            yield from _sections(value, (*keys, key))


def _names(keys: Keys, node: str) -> bool:
    return str(keys[-2]).rstrip("/").rpartition("/")[2] in (node, "**")


def _namespace(keys: Keys) -> str:
    parts = "/".join(map(str, keys[:-1])).split("/")
    return "/".join(part for part in parts if part not in ("", "*", "**", parts[-1]))


def _flattened(values: dict[str, Any], keys: Keys, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in values.items():
        if isinstance(value, dict):
            yield from _flattened(value, (*keys, key), f"{prefix}{key}.")
        else:
            yield prefix + key, ((*keys, key), value)
