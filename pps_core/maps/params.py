"""What a robot's Nav2 parameters say about its size, its global costmap and its planner."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from pps_core.errors import InputError
from pps_core.files.text import brief
from pps_core.maps.costmap import Container, Inflation, Keepout, Layer, Parameters, inscribed_radius
from pps_core.maps.filters import Filter, SpeedScale, read_filters, read_speed_scale
from pps_core.maps.layers import plugins, stacked
from pps_core.maps.nodes import Node, ParameterFiles, is_placeholder


@dataclass(frozen=True)
class Body:
    """In metres."""

    inscribed: float = Parameters.inscribed
    width: float = 2 * Parameters.inscribed
    length: float = 0.0  # 0 if it is round


@dataclass(frozen=True)
class RobotParams:
    parameters: Parameters = field(default_factory=Parameters)
    body: Body = field(default_factory=Body)
    speed: SpeedScale = field(default_factory=SpeedScale)
    filters: tuple[Filter, ...] = ()
    notes: tuple[str, ...] = ()
    files: ParameterFiles = field(default_factory=ParameterFiles)  # for what other nodes do

    def obeying(self, kind: str) -> list[Filter]:
        """The filters that act on a mask. The planner does not see a local keep-out filter."""
        return [f for f in self.filters if f.kind == kind and (kind == "speed" or not f.local)]

    def switched_off(self, kind: str) -> bool:
        return bool(self.obeying(kind)) and all(f.off for f in self.obeying(kind))


def read_params(paths: Sequence[Path], radius: float | None = None) -> RobotParams:
    """What the files leave out has the default of Nav2's code, as it has on the robot.

    With no file, the values are those of Jazzy's own. `radius` replaces the robot's footprint.
    """
    body = Body() if radius is None else _round(radius, 0.01)
    if not paths:
        return RobotParams(Parameters(body.inscribed), body)
    files = ParameterFiles(paths)
    costmap, planner = files.node("global_costmap"), files.node("planner_server")
    if not costmap.given and "plugins" not in costmap.values:
        raise InputError(
            f"{', '.join(map(str, paths))}: there is no `global_costmap` with `ros__parameters` in"
            " it; give each parameter file that Nav2 is launched with"
        )
    body = _body(costmap) if radius is None else body
    stack, filters = stacked(costmap, plugins(costmap)), read_filters(files)
    notes = stack.notes
    if not stack.mapped:
        notes.append("the costmap has no static layer; routes are planned on the map all the same")
    first, *others = planner.names("planner_plugins") or ["GridBased"]
    if (plugin := planner.plugin(first)) not in ("NavfnPlanner", ""):
        notes.append(f"the planner {plugin} is not modelled; routes are NavFn's on its costmap")
    if others:
        notes.append(f"only the first planner, {first}, is modelled, and not {', '.join(others)}")
    if costmap.switch("rolling_window", False):
        notes.append("`rolling_window` is not modelled; routes are planned on the whole map")
    layers = stack.layers + [Keepout()] * (Keepout() not in _unpacked(stack.layers))
    parameters = Parameters(
        body.inscribed,
        tuple(layers),
        costmap.switch("track_unknown_space", False),
        planner.switch(f"{first}.allow_unknown", True),
        costmap.switch("trinary_costmap", True),
        int(min(costmap.number("lethal_cost_threshold", 100, 1, 1e6), 100)),
    )
    speed, named = read_speed_scale(files, filters), ", ".join(path.name for path in paths)
    told = tuple(f"{named}: {note}" for note in notes)
    return RobotParams(_with_layer_radii(parameters), body, speed, filters, told, files)


def _unpacked(layers: Sequence[Layer]) -> Iterator[Layer]:
    for layer in layers:
        yield from _unpacked(layer.layers) if isinstance(layer, Container) else [layer]


def _with_layer_radii(parameters: Parameters) -> Parameters:
    """Where layers have radii of their own, the largest decides where the robot fits."""
    inflations = [layer for layer in _unpacked(parameters.layers) if isinstance(layer, Inflation)]
    if all(layer.inscribed is None for layer in inflations):
        return parameters

    def explicit(layer: Layer) -> Layer:
        if isinstance(layer, Container):
            return replace(layer, layers=tuple(map(explicit, layer.layers)))
        if isinstance(layer, Inflation) and layer.inscribed is None:
            return replace(layer, inscribed=parameters.inscribed)
        return layer

    radii = [parameters.inscribed if i.inscribed is None else i.inscribed for i in inflations]
    return replace(parameters, inscribed=max(radii), layers=tuple(map(explicit, parameters.layers)))


def _round(radius: float, padding: float) -> Body:
    inscribed = inscribed_radius(float(radius), padding)
    return Body(inscribed, 2 * inscribed)


def _body(costmap: Node) -> Body:
    padding = costmap.number("footprint_padding", 0.01, -1, 10)
    text = re.sub(r"[\s'\"]", "", str(costmap.get("footprint", "")))
    key = "robot_radius" if text in ("", "[]") else "footprint"
    if is_placeholder(costmap.get(key)):
        raise costmap.error(
            key,
            f"a launch file fills in {brief(costmap.get(key))}, so the robot's size is unknown;"
            " give it in a later parameter file, or as --radius (`robot.radius`)",
        )
    if key == "robot_radius":
        return _round(costmap.number(key, 0.1, high=10), padding)
    corner = r"\[[^][,]+,[^][,]+\]"
    if not re.fullmatch(rf"\[{corner}(,?{corner}){{2,}},?\]", text):
        example = '"[[0.3, 0.2], [-0.3, 0.2], [-0.3, -0.2], [0.3, -0.2]]"'
        raise costmap.error(key, f"expected three or more corners, as {example}")
    corners = np.reshape(costmap.numbers(key), (-1, 2))
    length, width = np.ptp(corners, axis=0).tolist()
    if (inscribed := inscribed_radius(corners.tolist(), padding)) > 10:
        raise costmap.error(key, f"this robot is {width:g} m wide; give the corners in metres")
    return Body(inscribed, width, length)
