"""A robot's keep-out and speed filters: which are on, whose mask is whose, and what it means."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from pps_core.maps.layers import plugins
from pps_core.maps.nodes import Node, ParameterFiles, is_placeholder
from pps_core.spelling import fold

KINDS = {"KeepoutFilter": "keepout", "SpeedFilter": "speed"}
PERCENT, ABSOLUTE = "1", "2"  # an info server's `type`
TOP_SPEEDS = (  # of MPPI, DWB, Regulated Pure Pursuit (twice) and the Graceful controller
    "vx_max",
    "max_vel_x",
    "desired_linear_vel",
    "max_linear_vel",
    "v_linear_max",
)
USUAL_SPEED = 0.5  # m/s, the default of all but DWB


@dataclass(frozen=True)
class Filter:
    kind: str  # "keepout" or "speed"
    name: str
    local: bool  # whether it is in the local costmap, which the planner does not read
    topic: str  # of its info server
    off: str = ""  # why it does nothing
    mask: str = ""  # the stem of the file that its mask server loads, if the parameters say


@dataclass(frozen=True)
class SpeedScale:
    """A speed mask's value v allows `base + multiplier * v` of `full`."""

    base: float = 100.0
    multiplier: float = -1.0
    full: float = 100.0
    guesses: tuple[str, ...] = ()


def read_filters(files: ParameterFiles) -> tuple[Filter, ...]:
    found = []
    heard = files.node("controller_server").get("speed_limit_topic", "speed_limit")
    for costmap in files.node("global_costmap"), files.node("local_costmap"):
        for name, kind, enabled in _filters_of(costmap):
            topic = str(costmap.get(f"{name}.filter_info_topic", ""))
            server, off = _server(files, topic), ""
            said = costmap.get(f"{name}.speed_limit_topic", "speed_limit")
            if not enabled:
                off = f"the parameters switch the {kind} filter off"
            elif kind == "speed" and server and server.get("type", "0") == "0":
                off = f"the speed filter does nothing, as {server.name} has the `type` 0"
            elif kind == "speed" and _last(said) != _last(heard) and not is_placeholder(said):
                off = f"the controller does not listen to the speed filter's topic {said!r}"
            local, mask = costmap.name == "local_costmap", _mask(files, server) if server else ""
            found.append(Filter(kind, name, local, topic, off, mask))
    return tuple(found)


def paired(filters: Sequence[Filter], masks: Sequence[Path]) -> tuple[list[Path], list[str]]:
    """Of the masks for some filters of one kind, those that the robot obeys; and notes.

    A mask belongs to the filter that loads a file of its name, or that has its name. The others
    go to the other filters in order, and if they are too few, to those that are on.
    """
    by_topic = {f.topic or f.name: f for f in sorted(filters, key=lambda f: not f.off)}
    left = [by_topic[key] for key in dict.fromkeys(f.topic or f.name for f in filters)]
    owners: dict[Path, Filter] = {}
    for mask in masks:
        if named := [f for f in left if fold(mask.stem) in (fold(f.mask), fold(f.name))]:
            left.remove(owners.setdefault(mask, named[0]))
    others = [mask for mask in masks if mask not in owners]
    if len(others) < len(left):
        left.sort(key=lambda f: bool(f.off))
    owners |= zip(others, left, strict=False)
    if filters and all(f.off for f in filters):
        owners = dict.fromkeys(masks, filters[0]) | owners
    notes = [f"{f.off}, so {mask.name} is left out" for mask, f in owners.items() if f.off]
    notes += [
        f"the parameters have a {f.kind} filter, {f.name!r}; give its mask as `floor.{f.kind}`"
        for f in left[len(others) :]
        if not f.off
    ]
    notes += [
        f"the parameters have no filter for {mask.name}, so the robot may not obey that mask"
        for mask in masks
        if filters and mask not in owners
    ]
    return [mask for mask in masks if mask not in owners or not owners[mask].off], notes


def read_speed_scale(files: ParameterFiles, filters: Sequence[Filter]) -> SpeedScale:
    """From the info server that the speed filter hears. Without a filter, from any."""
    topic = next((f.topic for f in filters if f.kind == "speed" and not f.off), "")
    servers = [_server(files, topic)] if topic else _servers(files)
    server = next((s for s in servers if s and s.get("type") in (PERCENT, ABSOLUTE)), None)
    if server is None:
        guess = (
            f"the parameters have no info server for the speed filter's topic {topic!r},"
            " so its `base` of 100 and `multiplier` of -1 are guessed; add that server's file"
        )
        return SpeedScale(guesses=(guess,))
    scale = SpeedScale(server.number("base", 0, -1000), server.number("multiplier", 1, -1000))
    own, smoother = _top_speed(files.node("controller_server")), files.node("velocity_smoother")
    cap = smoother.given and next(iter(smoother.numbers("max_velocity")), USUAL_SPEED)
    top = min((speed for speed in (own, cap) if speed > 0), default=0)
    if server.get("type") == PERCENT:  # of the controller's own, which the smoother may cap
        return replace(scale, full=100 * top / own) if 0 < top < own else scale
    guess = (
        f"speed limits are in m/s, and the robot's top speed is guessed as {USUAL_SPEED}; add the"
        " controller server's parameters"
    )
    return replace(scale, full=top or USUAL_SPEED, guesses=(guess,) * (not top))


def _filters_of(costmap: Node) -> list[tuple[str, str, bool]]:
    """A fault in another layer of the local costmap bears on no route."""
    if costmap.name == "global_costmap":
        listed = [each for plugin in plugins(costmap) for each in plugin.all()]
        return [(p.name, KINDS[p.kind], p.enabled) for p in listed if p.kind in KINDS]
    return [
        (name, KINDS[costmap.plugin(name)], costmap.switch(f"{name}.enabled", True))
        for key in ("plugins", "filters")
        for name in map(str, costmap.get(key, ()))
        if costmap.plugin(name) in KINDS
    ]


def _top_speed(controller: Node) -> float:
    """Of its first plugin, or of the one that a rotation shim wraps. 0 if it is not known."""
    first = next(iter(controller.names("controller_plugins")), "FollowPath")
    own = [key for key in controller.values if key.startswith(f"{first}.")]
    for key in own:
        if key.rpartition(".")[2] in TOP_SPEEDS:
            return controller.number(key, USUAL_SPEED, -1000)
    return 0.0


def _servers(files: ParameterFiles) -> list[Node]:
    found = (files.node(name) for name in files.having("filter_info_topic", "mask_topic"))
    return [node for node in found if not node.name.endswith("_costmap")]


def _server(files: ParameterFiles, topic: str) -> Node | None:
    """The launch file decides the namespaces, so a topic may also be known by its last part."""
    topics = [(s, str(s.get("filter_info_topic", "costmap_filter_info"))) for s in _servers(files)]
    exact = [server for server, own in topics if own.strip("/") == topic.strip("/")]
    return next(iter(exact or [s for s, own in topics if _last(own) == _last(topic)]), None)


def _mask(files: ParameterFiles, server: Node) -> str:
    for node in map(files.node, files.having("topic_name")):
        if _last(node.get("topic_name")) == _last(server.get("mask_topic")):
            return PurePosixPath(str(node.get("yaml_filename", ""))).stem
    return ""


def _last(topic: object) -> str:
    return str(topic).rpartition("/")[2]
