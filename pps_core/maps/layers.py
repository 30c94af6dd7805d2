"""The layers and filters that a costmap's parameters list."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from pps_core.maps.costmap import Container, Inflation, Keepout, Layer
from pps_core.maps.nodes import Node, is_placeholder

USUAL = {
    "static_layer": "StaticLayer",
    "obstacle_layer": "ObstacleLayer",
    "inflation_layer": "InflationLayer",
}
SENSING = ("ObstacleLayer", "VoxelLayer", "RangeSensorLayer", "DenoiseLayer")  # ends of names
INFLATING = ("InflationLayer", "LegacyInflationLayer", "AsymmetricInflationLayer")


@dataclass(frozen=True)
class Plugin:
    name: str  # with that of its container before it
    kind: str  # "" if a launch file chooses the plugin
    enabled: bool
    inner: tuple["Plugin", ...] = ()

    def all(self) -> Iterator["Plugin"]:
        yield self
        for plugin in self.inner:
            yield from plugin.all()


def plugins(costmap: Node) -> list[Plugin]:
    """In the order in which they are laid."""
    return [*_listed(costmap, "plugins", list(USUAL)), *_listed(costmap, "filters", [])]


def _listed(costmap: Node, key: str, default: list[str], enabled: bool = True) -> Iterator[Plugin]:
    for entry in costmap.names(key, default):
        name = key.removesuffix(key.rpartition(".")[2]) + entry
        kind = costmap.plugin(name, USUAL.get(name, ""))
        if not kind and not is_placeholder(entry):
            raise costmap.error(key, f"{entry!r} has no `plugin` of its own; add it")
        on = enabled and costmap.switch(f"{name}.enabled", True)
        inner = _listed(costmap, f"{name}.plugins", [], on)
        yield Plugin(name, kind, on, tuple(inner) if kind == "PluginContainerLayer" else ())


@dataclass
class Stack:
    """The layers that bear on routes, after the map's own."""

    layers: list[Layer] = field(default_factory=list)
    mapped: bool = False  # whether there is a static layer
    notes: list[str] = field(default_factory=list)


def stacked(costmap: Node, listed: list[Plugin]) -> Stack:
    stack = Stack()
    for plugin in (plugin for plugin in listed if plugin.enabled):
        name, kind = plugin.name, plugin.kind
        if kind == "KeepoutFilter":
            stack.layers.append(Keepout())
        elif kind in INFLATING:
            stack.layers.append(_inflation(costmap, plugin, stack.notes))
        elif kind == "PluginContainerLayer":
            inner = stacked(costmap, list(plugin.inner))
            if stack.layers and costmap.number(f"{name}.combination_method", 1) != 1:
                stack.notes.append(f"{name!r} is modelled as if its `combination_method` were 1")
            if inner.mapped or Keepout() in inner.layers:  # or else it holds only what is sensed
                stack.layers.append(Container(tuple(inner.layers), inner.mapped))
            stack.mapped |= inner.mapped
            stack.notes += inner.notes
        elif kind == "StaticLayer" and not stack.mapped:
            stack.mapped = True
            if stack.layers:
                stack.notes.append(f"layers before {name!r} are modelled as if they came after it")
        elif not kind:
            stack.notes.append(
                f"the layer {name!r} is unknown, since a launch file fills it in; it is not"
                " modelled"
            )
        elif not kind.endswith((*SENSING, "SpeedFilter")):
            stack.notes.append(f"the layer {name!r} ({kind}) is not modelled")
    return stack


def _inflation(costmap: Node, plugin: Plugin, notes: list[str]) -> Inflation:
    name, custom = plugin.name, -1.0
    if plugin.kind == "AsymmetricInflationLayer":
        radius = costmap.number(f"{name}.inflation_radius", 2.0, high=50)
        sides = {costmap.number(f"{name}.cost_scaling_factor_{s}", 4.0) for s in ("left", "right")}
        if len(sides) > 1:
            notes.append(f"that {name!r} pushes the robot to one side of an aisle is not modelled")
        scaling = max(sides)
    else:
        radius = costmap.number(f"{name}.inflation_radius", 0.55, high=50)
        scaling = costmap.number(f"{name}.cost_scaling_factor", 10.0)
    if plugin.kind == "InflationLayer":
        custom = costmap.number(f"{name}.custom_inscribed_radius", -1, -1000, 10)
    return Inflation(
        radius,
        scaling,
        costmap.switch(f"{name}.inflate_unknown", False),
        costmap.switch(f"{name}.inflate_around_unknown", False),
        custom if custom >= 0 else None,
    )
