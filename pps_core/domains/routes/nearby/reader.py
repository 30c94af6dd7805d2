"""Reads a robot's conduct from its parameters, its behaviour tree and its dock database.

Where the files leave a doubt, the less safe reading is taken. No parameter refuses a task.
"""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

import numpy as np

from pps_core.domains.routes.nearby import geometry
from pps_core.domains.routes.nearby.conduct import Conduct, Docking, Speeds
from pps_core.domains.routes.nearby.geometry import Polygon
from pps_core.domains.routes.nearby.monitor_params import is_humble, read_monitor
from pps_core.domains.routes.nearby.tree import DEFAULT_NAME, Tree, default_tree, read_tree
from pps_core.errors import InputError
from pps_core.files import Document, read_yaml
from pps_core.maps.layers import plugins
from pps_core.maps.lines import as_places
from pps_core.maps.nodes import Node, ParameterFiles, is_placeholder

NAMED = {  # for each key of a task's `robot`, the node and the parameter that names that file
    "tree": ("bt_navigator", "default_nav_to_pose_bt_xml"),
    "docks": ("docking_server", "dock_database"),
}
LIMITS = {  # each controller's keys for its speed forwards and turning, and their defaults
    "MPPIController": (("vx_max", 0.5), ("wz_max", 1.9)),
    "DWBLocalPlanner": (("max_vel_x", 0.0), ("max_vel_theta", 0.0)),
    "RegulatedPurePursuitController": (
        ("desired_linear_vel", 0.5),
        ("rotate_to_heading_angular_vel", 1.8),
    ),
    "GracefulController": (("v_linear_max", 0.5), ("v_angular_max", 1.0)),
}
POSE = {"type": "array", "minItems": 3, "maxItems": 3, "items": {"type": "number"}}
DOCK = {"type": "object", "required": ["pose"], "properties": {"pose": POSE}}
DATABASE = {
    "required": ["docks"],
    "properties": {"docks": {"type": "object", "additionalProperties": DOCK}},
}


def read_conduct(document: Document, files: ParameterFiles) -> Conduct | None:
    """None for a task without parameters, since Nav2's defaults are nobody's robot."""
    given = document.data["robot"]
    if not files.paths:
        for key in NAMED.keys() & given.keys():
            raise document.error(["robot", key], "give the robot's parameters too, or leave it out")
        return None
    found = {
        key: document.file("robot", key) if key in given else named_file(files, key)
        for key in NAMED
    }
    notes: list[str] = []
    sources: dict[str, str] = {}
    humble, node = is_humble(files), files.node("collision_monitor")
    body, footprints = _bodies(files, given.get("radius"), sources)
    monitor = read_monitor(node, footprints, humble, given.get("monitor_topics", ()), notes)
    sources["monitor"] = cited(node, "polygons", "cmd_vel_in_topic", "cmd_vel_out_topic")
    sources["sensors"] = cited(node, "observation_sources", "source_timeout")
    try:
        tree = _tree(files, found["tree"], humble, sources, notes)
    except InputError as error:
        if "tree" in given:
            raise
        tree = replace(default_tree(humble), replans=None)
        notes.append(f"{error}; the recoveries of Nav2's default tree are taught")
    lanes, costmap = "graph" in document.data["floor"], files.node("global_costmap")
    sources["planner"] = cited(costmap, "plugins")
    reroutes = None if lanes else _planner_senses(costmap) and tree.replans
    conduct = Conduct(body, Speeds(), monitor, tree.recoveries, reroutes, humble=humble)
    controller, behaviours = files.node("controller_server"), files.node("behavior_server")
    try:
        docking = _docking(files.node("docking_server"), found["docks"], sources, notes)
    except InputError as error:
        docking = Docking(0.25, 0.7, False)
        notes.append(f"{error}; docking is taught with Nav2's defaults, and no dock's place")
    try:
        checker = [*controller.names("progress_checker_plugins"), "progress_checker"][0]
        allowance = controller.number(key := f"{checker}.movement_time_allowance", 10, high=1e9)
        sources["patience"] = cited(controller, key)
        conduct = replace(
            conduct,
            speeds=_speeds(controller, files.node("velocity_smoother"), sources),
            spin=behaviours.number("max_rotational_vel", 1.0),
            patience=4 * allowance * (tree == default_tree(humble)),  # it fails four times first
        )
    except InputError as error:
        notes.append(f"{error}; the robot's speed is not taught, and no stop is promised")
    sees = given["sees_all_round"]
    return replace(conduct, docking=docking, sees_all_round=sees, sources=sources, notes=(*notes,))


def cited(node: Node, *keys: str) -> str:
    """Those of the keys that a file gives, after the names of the file and the node."""
    by_file: dict[str, list[str]] = {}
    for key in filter(node.values.__contains__, keys):
        by_file.setdefault(node.values[key].document.path.name, []).append(key)
    return "; ".join(f"{name}, {node.name}: {', '.join(named)}" for name, named in by_file.items())


def named_file(files: ParameterFiles, key: str) -> Path | None:
    """The tree or the dock database that the parameters name, if it is on this machine.

    They give its path on the robot, so it is also looked for in the package that they are in.
    """
    node, written, source = _named(files, key)
    if not written or _is_default(written):
        return None
    folder, path = node.values[source].document.path.parent, PurePosixPath(written)
    tails = (Path(*path.parts[-count:]) for count in (3, 2, 1) if len(path.parts) > count)
    near = (above / tail for tail in tails for above in (folder, folder / ".."))
    return next((p for p in (folder / path, *near) if os.path.isfile(p)), None)  # noqa: PTH113


def _named(files: ParameterFiles, key: str) -> tuple[Node, str, str]:
    """The node that names a file, the path as it is written, and the parameter."""
    name, parameter = NAMED[key]
    node = files.node(name)
    return node, str(node.get(parameter) or ""), parameter


def _is_default(written: str) -> bool:
    return written == DEFAULT_NAME or (
        written.endswith(f"/{DEFAULT_NAME}") and "nav2_bt_navigator" in written
    )


def _tree(
    files: ParameterFiles, path: Path | None, humble: bool, cites: dict[str, str], notes: list[str]
) -> Tree:
    usual, (node, written, key) = default_tree(humble), _named(files, "tree")
    cites["tree"] = path.name if path else "Nav2's default behaviour tree"
    if path is None:
        if not written or _is_default(written):
            return usual
        notes.append(
            f"the behaviour tree {written} ({cited(node, key)}) is not here, so the recoveries of"
            " Nav2's default are taught; give it as --tree (`robot.tree`)"
        )
        return replace(usual, replans=None)
    tree = read_tree(path)
    if not tree.unknown:
        return tree
    notes.append(
        f"{path.name}: {', '.join(tree.unknown)} is not modelled, so the lesson teaches that the"
        " robot may spin and back up; tell of anything more under the study's `questions`"
    )
    kinds = {move.kind for move in tree.recoveries}
    more = (move for move in usual.recoveries if move.kind not in (*kinds, "Wait"))
    return replace(tree, recoveries=(*tree.recoveries, *more))


def _bodies(
    files: ParameterFiles, radius: float | None, cites: dict[str, str]
) -> tuple[Polygon, dict[str, Polygon]]:
    """The largest outline that is given, and each costmap's as it publishes it, with padding."""
    bodies = {"`robot.radius`": geometry.circle(radius)} if radius else {}
    published = {}
    for node in map(files.node, ("local_costmap", "global_costmap")):
        try:
            key = "footprint"
            numbers = [] if radius and is_placeholder(node.get(key)) else node.numbers(key)
            padding = node.number("footprint_padding", 0.01, -1, 10)
            if len(numbers) >= 6 and not len(numbers) % 2:
                corners = np.reshape(numbers, (-1, 2))
                bodies[cited(node, key)] = as_places(corners)
            elif not is_placeholder(node.get(key)) and "robot_radius" in node.values:
                size = node.number("robot_radius", 0.1, high=10)
                angles = np.arange(16) * np.pi / 8
                corners = size * np.column_stack([np.cos(angles), np.sin(angles)])
                bodies[cited(node, "robot_radius")] = geometry.circle(size)
            else:
                continue
        except InputError:  # the planner's own reader tells of it, if it is the global costmap's
            continue
        published[node.name] = tuple(map(tuple, (corners + padding * np.sign(corners)).tolist()))
    bodies = {cite: body for cite, body in bodies.items() if geometry.farthest(body) > 0.01}
    bodies = bodies or {"Nav2's default radius": geometry.circle(0.1)}
    cites["body"] = max(bodies, key=lambda cite: geometry.farthest(bodies[cite]))
    return bodies[cites["body"]], {"none": bodies[cites["body"]]} | published


def _planner_senses(costmap: Node) -> bool | None:
    """Whether what blocks an aisle reaches the planner. None if a layer may do that, or not."""
    layers = [inner for layer in plugins(costmap) for inner in layer.all() if inner.enabled]
    for layer in layers:
        sources = costmap.get(f"{layer.name}.observation_sources", "")
        for source in sources if isinstance(sources, list) else sources.split():
            marking = str(costmap.get(f"{layer.name}.{source}.marking")).lower() != "false"
            if marking and layer.kind.endswith(("ObstacleLayer", "VoxelLayer")):
                return True
    plain = "StaticLayer", "InflationLayer", "Filter", "ObstacleLayer", "VoxelLayer", "DenoiseLayer"
    return False if all(layer.kind.endswith(plain) for layer in layers) else None


def _speeds(controller: Node, smoother: Node, cites: dict[str, str]) -> Speeds:
    """The fastest of the controllers, within the smoother's limits if the files have one."""
    names = controller.names("controller_plugins", ["FollowPath"] * controller.given)
    keys: list[str] = []
    limits = np.array([_limits(controller, name, keys) for name in names] or [(np.inf,) * 3])
    fastest, usual = limits.max(axis=0), Speeds()
    most = np.array([usual.forwards, usual.backwards, usual.turning])
    known = bool(np.isfinite(fastest[0]))
    if smoother.given:
        high = _axes(smoother, "max_velocity", [0.5, 0, 2.5])
        low = _axes(smoother, "min_velocity", [-0.5, 0, -2.5])
        most = np.abs([high[0], low[0], max(high[-1], -low[-1])])
        fastest, known = np.minimum(fastest, most), True
    forwards, backwards, turning = np.where(np.isfinite(fastest), fastest, most).tolist()
    braking = abs(_axes(smoother, "max_decel", [-2.5, 0, -3.2])[0]) or usual.braking
    smoothed = cited(smoother, "max_velocity", "min_velocity", "max_decel")
    cites["speeds"] = "; ".join(filter(None, [cited(controller, *keys), smoothed]))
    return Speeds(forwards or usual.forwards, backwards, turning, braking, known and forwards > 0)


def _axes(smoother: Node, key: str, default: Sequence[float]) -> Sequence[float]:
    if is_placeholder(smoother.get(key)):
        raise smoother.error(key, "a launch file fills it in")
    return smoother.numbers(key, default) or default


def _limits(node: Node, name: str, keys: list[str]) -> tuple[float, float, float]:
    """Forwards, backwards and turning; infinite where the files do not tell."""
    if node.plugin(name) == "RotationShimController":
        inner = f"{name}.primary_controller"
        kind = str(node.get(inner, "")).replace("/", "::").rpartition("::")[2] or node.plugin(inner)
        name = inner if f"{inner}.plugin" in node.values else name
        return *_of_kind(node, name, kind, keys)[:2], np.inf
    return _of_kind(node, name, node.plugin(name, "DWBLocalPlanner"), keys)


def _of_kind(node: Node, name: str, kind: str, keys: list[str]) -> tuple[float, float, float]:
    def number(key: str, default: float) -> float:
        keys.append(f"{name}.{key}")
        unknown = is_placeholder(node.get(keys[-1]))
        return np.inf if unknown else node.number(keys[-1], default, -1000)

    if kind not in LIMITS:  # most such controllers borrow one of Nav2's keys
        usual = (key for (key, _), _ in LIMITS.values() if f"{name}.{key}" in node.values)
        return max((number(key, 0) for key in usual), default=0) or np.inf, np.inf, np.inf
    (ahead, default), turning = LIMITS[kind]
    if f"{name}.max_linear_vel" in node.values:  # its name since Kilted
        ahead = "max_linear_vel"
    forwards = number(ahead, default) or np.inf
    if kind in ("MPPIController", "DWBLocalPlanner"):
        least = number("vx_min", -0.35) if kind == "MPPIController" else number("min_vel_x", 0)
        backwards = max(0.0, -least) if np.isfinite(least) else least
    else:
        keys += [f"{name}.allow_reversing", f"{name}.allow_backward"]
        backwards = forwards if any(node.switch(key, False) for key in keys[-2:]) else 0.0
    return forwards, backwards, number(*turning) or np.inf


def _docking(
    node: Node, database: Path | None, cites: dict[str, str], notes: list[str]
) -> Docking | None:
    kinds = node.names("dock_plugins")
    if not kinds and not database:
        return None
    docks = [
        (node.get(f"{name}.frame", "map"), node.numbers(f"{name}.pose"))
        for name in node.names("docks")
    ]
    cites["docking"] = cited(node, "dock_plugins", "docks", "controller.v_linear_max")
    if database:
        listed = read_yaml(database, DATABASE).data["docks"].values()
        docks = [(dock.get("frame", "map"), dock["pose"]) for dock in listed]
        cites["docking"] += f"; {database.name}"
    elif written := node.get("dock_database"):
        notes.append(
            f"the dock database {written} is not here, so the docks' places are not taught; give it"
            " as `robot.docks`"
        )
    offsets = (abs(node.number(f"{kind}.staging_x_offset", -0.7, -100)) for kind in kinds)
    backwards = node.switch("dock_backwards", False) or any(
        node.get(f"{kind}.dock_direction") == "backward" for kind in kinds
    )
    speed = node.number("controller.v_linear_max", 0.25, 0.001)
    mapped = (pose for frame, pose in docks if str(frame).endswith("map") and len(pose) == 3)
    places = tuple((x, y, yaw) for x, y, yaw in mapped)
    return Docking(speed, max(offsets, default=0.7), backwards, places)
