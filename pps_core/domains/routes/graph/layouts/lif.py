"""Reads the VDMA's Layout Interchange Format (LIF), in which VDA 5050 fleets exchange layouts.

Its own examples fail its schema, so only what a lesson needs is asked for.
"""

import math
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from pps_core.domains.routes.graph.layouts.layout import Edge, Landmark, Layout, choose, number
from pps_core.errors import InputError
from pps_core.files.text import TRUTHS, brief, some
from pps_core.maps import lines
from pps_core.maps.lines import Floats

Json = dict[str, Any]

NEAR = 0.5  # metres by which a curve may miss its node, and be joined to it
BEND = math.radians(15)  # from one piece of a curve to the next
UNLOADED, LOADED = "unloaded", "loaded"


def read_lif(path: Path, data: Json, given: Mapping[str, Any]) -> Layout:
    layouts = {str(each.get("layoutId", n)): each for n, each in enumerate(data["layouts"], 1)}
    names = {id_: str(each.get("layoutName") or "") for id_, each in layouts.items()}
    layout = layouts[level := choose("level", names, given)]
    types = [own["vehicleTypeId"] for edge in layout["edges"] for own in _all(edge, "Edge")]
    vehicle = choose("vehicle_type", dict.fromkeys(map(str, types), ""), given)
    known = {str(node["nodeId"]) for each in layouts.values() for node in each.get("nodes") or ()}
    here = {str(node["nodeId"]): node for node in layout["nodes"]}
    nodes = {id_: node for id_, node in here.items() if _own(node, "Node", vehicle) is not None}
    places = {id_: _at(node) for id_, node in nodes.items()}
    owned = [(e, own) for e in layout["edges"] if (own := _own(e, "Edge", vehicle)) is not None]
    sets = {str(name) for _, own in owned for name in _restriction(own).get("loadSetNames") or ()}
    edges, leaving, moved = [], [], []
    for edge, own in owned:
        ends = str(edge["startNodeId"]), str(edge["endNodeId"])
        name = str(edge.get("edgeId") or "-".join(ends))
        if missing := [end for end in ends if end not in known]:
            raise InputError(f"edge {brief(name)} ends at {brief(missing[0])}, which is no node")
        if not set(ends) <= set(here):
            leaving.append(name)
        elif set(ends) <= set(nodes) and (loads := _loads(own, sets)) != frozenset():
            line, missed = _line(name, own.get("trajectory"), np.array([places[e] for e in ends]))
            moved += [name] * missed
            limit = number(own.get("maxSpeed") or 0, f"the maxSpeed of edge {brief(name)}")
            edges.append(Edge(name, line, limit if limit > 0 else math.inf, loads=loads))
    notes = [
        "a LIF file does not say how the fleet manager picks among routes, so the lesson asks only"
        " about trips on which the shortest and the quickest way agree",
        *_unmodelled([own for _, own in owned], edges),
    ]
    if leaving:
        notes.append(f"edges that lead to another level are left out: {some(leaving)}")
    if moved:
        notes.append(
            f"curves that miss their nodes are moved and scaled to join them: {some(moved)}"
        )
    project = (data.get("metaInformation") or {}).get("projectIdentification")
    title = str((len(layouts) == 1 and project) or names[level] or level)
    landmarks = list(_landmarks(layout.get("stations") or (), nodes, vehicle))
    chosen = {"level": level, "vehicle_type": vehicle}
    return Layout(path, title, chosen, edges, landmarks, False, notes)


def _all(thing: Json, kind: str) -> list[Json]:
    return thing.get(f"vehicleType{kind}Properties") or []


def _own(thing: Json, kind: str, vehicle: str) -> Json | None:
    """A vehicle type's properties of a node or an edge. None if it may not use it."""
    own = (each for each in _all(thing, kind) if str(each["vehicleTypeId"]) == vehicle)
    return next(own, None) if vehicle and f"vehicleType{kind}Properties" in thing else {}


def _at(node: Json) -> tuple[float, float]:
    x, y = (
        number(node["nodePosition"][axis], f"the {axis} of node {brief(node['nodeId'])}")
        for axis in "xy"
    )
    return x, y


def _restriction(own: Json) -> Json:
    return own.get("loadRestriction") or {}


def _loads(own: Json, sets: set[str]) -> frozenset[str] | None:
    given = _restriction(own)
    unloaded, loaded = (TRUTHS.get(str(given.get(key)).lower(), True) for key in (UNLOADED, LOADED))
    named = {str(name) for name in given.get("loadSetNames") or ()}
    if unloaded and loaded and not named:
        return None
    return frozenset([UNLOADED] * unloaded + list(named or {LOADED, *sets}) * loaded)


def _line(name: str, curve: Json | None, ends: Floats) -> tuple[Floats, bool]:
    """An edge's places, and whether its curve had to be moved."""
    if not curve or not curve.get("controlPoints"):
        return ends, False
    read = partial(number, what=f"a number in the trajectory of edge {brief(name)}")
    given = ((p["x"], p["y"], p.get("weight") or 1) for p in curve["controlPoints"])
    points = np.array([list(map(read, point)) for point in given])
    knots = [read(knot) for knot in curve["knotVector"]]
    degree = len(knots) - len(points) - 1
    stated = read(curve.get("degree") or degree)
    ordered = knots == sorted(knots) and knots[degree] < knots[len(points)] if degree > 0 else False
    if not (ordered and stated == degree < len(points) and points[:, 2].min() > 0):
        raise InputError(
            f"the trajectory of edge {brief(name)} is no curve; its `knotVector` must rise, and"
            " have as many entries as its control points, its `degree` and one more"
        )
    points[:, :2] *= points[:, 2:]
    at = np.union1d(np.linspace(knots[degree], knots[len(points)], 400), knots[degree:-degree])
    from scipy.interpolate import BSpline  # here, since it takes half a second and few need it

    weighted = BSpline(knots, points, degree)(at)
    line = weighted[:, :2] / weighted[:, 2:]
    if lines.steps(np.array([line[[-1, 0]], ends]).swapaxes(0, 1)).max() <= NEAR:
        line = line[::-1] if math.dist(line[0], ends[0]) > math.dist(line[0], ends[1]) else line
    missed = bool(np.hypot(*(line[[0, -1]] - ends).T).max() > NEAR)
    if missed:
        own, (first, last) = line @ (1, 1j), ends @ (1, 1j)
        own = first + (own - own[0]) * (last - first) / (own[-1] - own[0] or math.inf)
        line = np.column_stack([own.real, own.imag])
    line = lines.simplified(line, 0.002)
    turned = lines.running(np.abs(np.diff(np.unwrap(np.angle(np.diff(line @ (1, 1j)))))))
    kept = line[1:-1][np.diff(turned // BEND) > 0]
    if len(line) > 2 and lines.gap(np.vstack([line[0], kept, line[-1]]), line) > 0.1:
        kept = lines.simplified(line, 0.03)[1:-1]
    return np.vstack([ends[0], kept, ends[1]]), missed


def _landmarks(stations: Any, nodes: Mapping[str, Json], vehicle: str) -> Iterator[Landmark]:
    """Each station, at the first of its nodes that the vehicle may use; and the other chargers."""
    chargers = [
        id_
        for id_, node in nodes.items()
        for action in (_own(node, "Node", vehicle) or {}).get("actions") or ()
        if action.get("actionType") == "startCharging"
    ]
    served: set[str] = set()
    for station in stations:
        if ids := [
            id_ for id_ in map(str, station.get("interactionNodeIds") or ()) if id_ in nodes
        ]:
            name = str(station.get("stationName") or station.get("stationId") or ids[0])
            icon = "charger" if set(ids) & set(chargers) else "box"
            served.update(ids)
            yield Landmark(name, _at(nodes[ids[0]]), icon)
    for id_ in dict.fromkeys(id_ for id_ in chargers if id_ not in served):
        name = str(nodes[id_].get("nodeName") or id_)
        yield Landmark(name, _at(nodes[id_]), "charger")


def _unmodelled(owned: list[Json], edges: list[Edge]) -> Iterator[str]:
    if restricted := [edge.name for edge in edges if edge.loads]:
        yield (
            "what the vehicle carries is not modelled, so an edge counts as open if any load may"
            f" use it, and no trip is asked whose route depends on the load: {some(restricted)}"
        )
    others = {
        "which way the vehicle faces": ("vehicleOrientation",),
        "where it may turn": ("rotationAtStartNodeAllowed", "rotationAtEndNodeAllowed"),
        "limits of height": ("maxHeight", "minHeight"),
        "actions on edges": ("actions",),
    }
    found = [what for what, keys in others.items() if any(o.get(k) for o in owned for k in keys)]
    yield f"not modelled: {', '.join([*found, 'other traffic'])}"
