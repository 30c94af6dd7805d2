"""Reads an Open-RMF `building.yaml`, as its traffic editor saves it."""

import math
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from pps_core.domains.routes.graph.layouts.layout import Edge, Landmark, Layout, choose, number
from pps_core.errors import InputError
from pps_core.files.text import TRUTHS, brief
from pps_core.maps.lines import Floats

Yaml = dict[str, Any]  # every scalar is text

DOOR = 8.0  # seconds that RMF's planner allows for opening a door and closing it
EARTH = 111_320.0  # metres in a degree of latitude, about


def read_rmf(path: Path, data: Yaml, given: Mapping[str, Any]) -> Layout:
    levels = {name: level for name, level in data["levels"].items() if level.get("lanes")}
    if not levels:
        raise InputError("no level has `lanes`; draw them in the traffic editor")
    level = levels[name := choose("level", dict.fromkeys(levels, ""), given)]
    vertices = level["vertices"]
    places = _metres(data, name, [vertex[:2] for vertex in vertices])
    graphs: dict[str, list[Any]] = {}
    for lane in level["lanes"]:
        graphs.setdefault(_value(lane, "graph_idx", "0"), []).append(lane)
    indexes = sorted(graphs, key=lambda index: number(index, "a graph_idx"))
    fleet = choose("fleet", {i: _fleet(data, i, graphs[i], vertices) for i in indexes}, given)
    lanes, doors = graphs[fleet], level.get("doors") or ()
    leaves = [places[_ends(door, vertices)] for door in doors]
    edges = []
    for lane in lanes:
        line, label = places[_ends(lane, vertices)], f"{lane[0]}-{lane[1]}"
        limit = number(_value(lane, "speed_limit", "0"), f"lane {label}'s speed_limit")
        wait = DOOR * sum(_cross(line, leaf) for leaf in leaves)
        ways = [line, line[::-1]] if _is(lane, "bidirectional") else [line]
        edges += [Edge(label, way, limit if limit > 0 else math.inf, wait) for way in ways]
    landmarks = []
    for index in sorted({index for lane in lanes for index in _ends(lane, vertices)}):
        vertex = vertices[index]
        if (named := vertex[3] if len(vertex) > 3 else "") or _is(vertex, "is_charger"):
            landmarks.append(Landmark(named or "charger", tuple(places[index]), _icon(vertex)))
    landmarks += [
        Landmark(_value(door, "name") or "door", tuple(leaf.mean(axis=0)), "door")
        for door, leaf in zip(doors, leaves, strict=True)
    ]
    lifts = list(_lifts(data, name))
    drawing = (level.get("drawing") or {}).get("filename")
    title = data.get("name") or "building"  # which is the editor's default
    title = path.name.partition(".")[0] if title == "building" else title
    return Layout(
        path,
        ", ".join([title, *[name] * (len(levels) > 1)]),
        {"level": name, "fleet": fleet},
        edges,
        landmarks + lifts,
        True,
        list(_notes(data, lanes, edges, bool(lifts))),
        [places[_ends(wall, vertices)] for wall in level.get("walls") or ()],
        leaves,
        path.parent / drawing if drawing and _system(data) == "reference_image" else None,
        _placing(data, name) if _system(data) == "reference_image" else (1, 0),
    )


def _value(entry: Sequence[Any], key: str, default: str = "") -> str:
    """An entry may end in its parameters, each a type and a value."""
    given = entry[-1].get(key) if isinstance(entry[-1], dict) else None
    return str(given[1]) if given else default


def _is(entry: Sequence[Any], key: str) -> bool:
    return TRUTHS.get(_value(entry, key).lower(), False)


def _ends(entry: Sequence[Any], vertices: Sequence[Any]) -> list[int]:
    ends = [int(number(end, "a vertex's index")) for end in entry[:2]]
    if not 0 <= min(ends) <= max(ends) < len(vertices):
        raise InputError(f"{ends} names a vertex that its level does not have")
    return ends


def _place(entry: Sequence[Any]) -> tuple[float, float]:
    what = f"a coordinate in {brief(list(entry[:2]))}"
    return number(entry[0], what), number(entry[1], what)


def _icon(vertex: Sequence[Any]) -> str:
    handles = _value(vertex, "pickup_dispenser") or _value(vertex, "dropoff_ingestor")
    return "charger" if _is(vertex, "is_charger") else "box" if handles else "goal"


def _fleet(data: Yaml, index: str, lanes: list[Any], vertices: Sequence[Any]) -> str:
    """A graph's name, or else the type of the robots that start on it."""
    named = ((data.get("graphs") or {}).get(index) or {}).get("name")
    types = (_value(vertices[i], "spawn_robot_type") for e in lanes for i in _ends(e, vertices))
    return named or next(filter(None, types), "").rpartition("/")[2]


def _system(data: Yaml) -> str:
    return data.get("coordinate_system") or "reference_image"


def _metres(data: Yaml, level: str, places: Sequence[Sequence[str]]) -> Floats:
    """(N, 2): places as a level gives them, in the building's frame."""
    given = np.array([_place(place) for place in places])
    if _system(data) == "cartesian_meters":
        return given
    if _system(data) == "wgs84":  # east and north of the level's first vertex
        origin = _place(data["levels"][level]["vertices"][0])
        return (given - origin) * EARTH * np.array([math.cos(math.radians(origin[1])), 1])
    if _system(data) != "reference_image":
        raise InputError(
            f"the coordinate system {brief(_system(data))} is not modelled; use reference_image,"
            " cartesian_meters or wgs84"
        )
    factor, shift = _placing(data, level)
    placed = factor * (given @ (1, -1j)) + shift
    return np.column_stack([placed.real, placed.imag])


def _placing(data: Yaml, name: str) -> tuple[complex, complex]:
    """metres = a (x - iy) + b. Fiducials of the same names lay a level on the reference level."""
    levels = data["levels"]
    reference = data.get("reference_level_name") or next(iter(levels))
    own, theirs = (
        {mark[2]: complex(*_place(mark)).conjugate() for mark in marks}
        for marks in (levels[key].get("fiducials") or () for key in (name, reference))
    )
    shared = sorted(own.keys() & theirs.keys())
    if name == reference or len({own[key] for key in shared}) < 2:
        return _scale(name, levels[name]), 0
    fitted = np.linalg.lstsq(
        np.array([(own[key], 1) for key in shared]), [theirs[key] for key in shared], rcond=None
    )[0] * _scale(reference, levels[reference])
    return complex(fitted[0]), complex(fitted[1])


def _scale(name: str, level: Yaml) -> float:
    """Metres for a pixel."""
    scales = []
    for measured in level.get("measurements") or ():
        ends = (level["vertices"][end][:2] for end in _ends(measured, level["vertices"]))
        if pixels := math.dist(*map(_place, ends)):
            scales.append(number(_value(measured, "distance", "0"), "a distance") / pixels)
    if not scales or min(scales) <= 0:
        raise InputError(
            f"level {name} has no measurement, so its scale is unknown; add one in the traffic"
            " editor"
        )
    return float(np.mean(scales))


def _cross(one: Floats, other: Floats) -> bool:
    def parts(line: Floats, ends: Floats) -> bool:
        sides = ((ends - line[0]) @ (1, 1j) * ((line[1] - line[0]) @ (1, -1j))).imag
        return bool(sides.min() < 0 <= sides.max())

    return parts(one, other) and parts(other, one)


def _lifts(data: Yaml, level: str) -> Iterator[Landmark]:
    for name, lift in (data.get("lifts") or {}).items():
        if level in (lift.get("level_doors") or ()):
            drawn_on = lift.get("reference_floor_name") or next(iter(data["levels"]))
            drawn_on = level if _system(data) == "wgs84" else drawn_on
            at = _metres(data, drawn_on, [(lift["x"], lift["y"])])[0]
            yield Landmark(name, tuple(at), "door")


def _notes(data: Yaml, lanes: list[Any], edges: list[Edge], lifts: bool) -> Iterator[str]:
    if any(edge.wait for edge in edges):
        yield "no trip is asked on which the wait at a door decides the route"
    if _system(data) == "wgs84":
        yield "places are in metres east and north of the first vertex, not in the fleet's frame"
    found = {
        "trips by lift": lifts,
        "which way the robot faces": any(_value(lane, "orientation") for lane in lanes),
        "mutex groups": any(_value(lane, "mutex") for lane in lanes),
        "the time to turn and to speed up": True,
        "detours for other traffic": True,
    }
    yield f"not modelled: {', '.join(what for what in found if found[what])}"
