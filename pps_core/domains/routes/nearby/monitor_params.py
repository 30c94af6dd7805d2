"""Reads the `collision_monitor` node, and finds out whether it protects anyone."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from pps_core.domains.routes.nearby.geometry import Polygon, circle
from pps_core.domains.routes.nearby.monitor import ABSENT, Guard, Monitor, Outline
from pps_core.errors import InputError
from pps_core.maps.nodes import Node, ParameterFiles, is_placeholder

ACTIONS = "stop", "slowdown", "limit", "approach", "none"
FED = "cmd_vel_smoothed", "cmd_vel_nav"  # under Nav2's own launch file
HEIGHTS = 0.3, 1.2  # a point cloud must take in some of this, or it shows no standing person
REMEDY = "if your launch file puts it before the base, give its topics as `robot.monitor_topics`"


def is_humble(files: ParameterFiles) -> bool:
    """Unless the files show a later Nav2, since Humble is the less safe."""
    written = [
        (key, value.written)
        for name in ("behavior_server", "planner_server", "collision_monitor")
        for key, value in files.node(name).values.items()
    ]
    plugins = [str(value) for key, value in written if key.endswith(".plugin")]
    if plugins := [plugin for plugin in plugins if plugin.startswith("nav2_")]:
        return any("/" in plugin for plugin in plugins)
    if points := [value for key, value in written if key.endswith(".points")]:
        return any(isinstance(value, list) for value in points)
    return not files.node("docking_server").given and not any(
        key.endswith(".min_points") for key, _ in written
    )


def read_monitor(
    node: Node,
    footprints: Mapping[str, Polygon],
    humble: bool,
    topics: Sequence[str],
    notes: list[str],
) -> Monitor:
    """`footprints` are by costmap. `topics` are those that feed it and that the base reads."""
    if not node.given and "polygons" not in node.values:
        return Monitor(fault=ABSENT)
    try:
        sources = [s for s in node.names("observation_sources") if _is_on(node, f"{s}.enabled")]
        read = [_guard(node, name, sources, footprints, humble) for name in node.names("polygons")]
        usual = node.number("source_timeout", 2.0, high=1e9)
        timeouts = [node.number(f"{s}.source_timeout", usual, high=1e9) for s in sources]
        if not _is_on(node, "enabled"):
            return Monitor(fault="its `enabled` is not true")
    except InputError as error:
        return Monitor(fault=f"its parameters cannot be used ({error})")
    guards = tuple(guard for guard in read if isinstance(guard, Guard))
    left = [reason for reason in read if isinstance(reason, str) and reason]
    left += [
        f"{guard.name!r} has no scan, or point cloud at a person's height, among its sources"
        for guard in guards
        if not guard.sees_people
    ]
    monitor = Monitor(guards, max(timeouts) if timeouts and all(timeouts) and not humble else 0.0)
    if not monitor.trusted:
        return replace(monitor, fault="; ".join(left) or "none of its `polygons` slows the robot")
    notes += [f"the lesson does not count on a Collision Monitor zone: {reason}" for reason in left]
    return replace(monitor, fault=_misfit(node, humble) or _unwired(node, humble, topics))


def _is_on(node: Node, key: str) -> bool:
    return not is_placeholder(node.get(key)) and node.switch(key, True)


def _guard(
    node: Node, name: str, live: list[str], footprints: Mapping[str, Polygon], humble: bool
) -> Guard | str:
    """Or else why the zone does nothing, if that is worth saying."""
    given = {key: v.written for key, v in node.values.items() if key.startswith(f"{name}.")}
    if unknown := [k for k, v in given.items() if is_placeholder(v) and not k.endswith("_topic")]:
        return f"a launch file fills in `{unknown[0]}`"
    if (action := node.get(f"{name}.action_type")) not in ACTIONS:
        raise node.error("polygons", f"{name!r} needs an `action_type`: {', '.join(ACTIONS)}")
    outlines = _outlines(node, name, footprints if action == "approach" else None, humble)
    sources = node.names(f"{name}.sources_names", live)
    if strays := set(sources) - set(node.names("observation_sources")):
        raise node.error(f"{name}.sources_names", f"{min(strays)!r} is no observation source")
    if action == "none":
        return ""
    if not node.switch(f"{name}.enabled", True):
        return f"{name!r} is disabled"
    if not outlines:
        return f"the files give {name!r} no shape"
    if not (sources := [source for source in sources if source in live]):
        return f"{name!r} has no enabled source"

    def number(key: str, default: float, low: float = 0) -> float:
        return node.number(f"{name}.{key}", default, low, 1e6)

    needed = number("max_points", 3, -1) + 1  # which is all that Humble reads
    if f"{name}.max_points" not in given:
        needed = max(number("min_points", 4), needed * humble)
    sure = any(_shows_people(node, source) for source in sources)
    guard = Guard(name, action, outlines, int(needed), sees_people=sure)
    if action == "slowdown":
        return replace(guard, ratio=number("slowdown_ratio", 0.5))
    if action == "limit":
        return replace(guard, limits=(number("linear_limit", 0.5), number("angular_limit", 0.5)))
    if action == "approach":
        horizon = node.number(f"{name}.time_before_collision", 2.0, 0.001, 60)
        return replace(guard, horizon=horizon, step=number("simulation_time_step", 0.1, 0.001))
    return guard


def _outlines(
    node: Node, name: str, footprints: Mapping[str, Polygon] | None, humble: bool
) -> tuple[Outline, ...]:
    kind = node.get(f"{name}.type")
    if kind == "velocity_polygon":
        holonomic = node.switch(f"{name}.holonomic", False)
        parts = node.names(f"{name}.velocity_polygons")
        return tuple(_by_velocity(node, f"{name}.{part}", holonomic) for part in parts)
    if kind not in ("polygon", "circle"):
        raise node.error("polygons", f"{name!r} needs a `type`: polygon, circle, velocity_polygon")
    if kind == "circle":
        radius = node.number(f"{name}.radius", 0, high=100)
        return (Outline(circle(radius), radius),) * bool(radius)
    if footprints and (humble or len(node.numbers(f"{name}.points")) < 8):
        topic = str(node.get(f"{name}.footprint_topic", "local_costmap/published_footprint"))
        return tuple(Outline(f) for key, f in footprints.items() if f"{key}/published" in topic)
    if f"{name}.points" not in node.values and f"{name}.polygon_sub_topic" in node.values:
        return ()
    return (Outline(_corners(node, name)),)


def _corners(node: Node, name: str) -> Polygon:
    numbers = node.numbers(f"{name}.points")
    if len(numbers) < 8 or len(numbers) % 2 or max(map(abs, numbers)) > 100:
        raise node.error("polygons", f"{name!r} needs four or more `points`, in metres")
    return tuple((x, y) for x, y in np.reshape(numbers, (-1, 2)).tolist())


def _by_velocity(node: Node, name: str, holonomic: bool) -> Outline:
    def span(first: str, last: str, most: float | None = None) -> tuple[float, float]:
        if most is None and not {f"{name}.{first}", f"{name}.{last}"} <= node.values.keys():
            raise node.error("polygons", f"{name!r} needs `{first}` and `{last}`")
        low = node.number(f"{name}.{first}", -(most or 0), -1e9, 1e9)
        return low, node.number(f"{name}.{last}", most or 0, -1e9, 1e9)

    direction = span("direction_start_angle", "direction_end_angle", math.pi) if holonomic else None
    spans = span("linear_min", "linear_max"), span("theta_min", "theta_max")
    return Outline(_corners(node, name), 0.0, *spans, direction)


def _shows_people(node: Node, source: str) -> bool:
    """A range sensor looks one way, and a polygon source shows only what a detector has found."""
    kind = node.get(f"{source}.type", "scan")
    lowest = node.number(f"{source}.min_height", 0.05, -1000)
    highest = node.number(f"{source}.max_height", 0.5, -1000)
    return kind == "scan" or (kind == "pointcloud" and lowest < HEIGHTS[1] and highest > HEIGHTS[0])


def _misfit(node: Node, humble: bool) -> str:
    """What would make the node of this version fail at start-up."""
    for name in node.names("polygons"):
        points, action = node.get(f"{name}.points"), node.get(f"{name}.action_type")
        kinds = {action, node.get(f"{name}.type")} & {"limit", "none", "velocity_polygon"}
        if humble and kinds:
            return f"these seem to be Humble's files, and Humble has no `{min(kinds)}`"
        if points and isinstance(points, list) != humble and not (humble and action == "approach"):
            form = "Humble takes a flat list" if humble else "Nav2 since Jazzy takes text in quotes"
            return f"it would not start: for `{name}.points`, {form}"
    return ""


def _unwired(node: Node, humble: bool, topics: Sequence[str]) -> str:
    if humble and not topics:
        return f"the files show no Nav2 later than Humble, which launches none; {REMEDY}"
    usual = "cmd_vel_raw" if humble else FED[0]
    for key, default, chained in (
        ("cmd_vel_in_topic", usual, topics[:1] or FED),
        ("cmd_vel_out_topic", "cmd_vel", topics[1:] or ["cmd_vel"]),
    ):
        topic = str(node.get(key, default))
        if topic.lstrip("/") not in (name.lstrip("/") for name in chained):
            return f"its `{key}` is {topic}, and the chain to the base has {chained[0]}; {REMEDY}"
    return ""
