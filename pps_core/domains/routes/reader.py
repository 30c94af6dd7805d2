"""Reads a route task's file into a RouteSite."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from pps_core.domains.concerns import about
from pps_core.domains.routes import regions
from pps_core.domains.routes.graph.builder import driven, laid_out
from pps_core.domains.routes.graph.files import read_lanes
from pps_core.domains.routes.graph.layouts.layout import Layout
from pps_core.domains.routes.graph.layouts.pricing import priced
from pps_core.domains.routes.graph.scoring import scored
from pps_core.domains.routes.graph.zones import Lane
from pps_core.domains.routes.naming import by_place
from pps_core.domains.routes.navfn.planner import TOLERANCE, extent
from pps_core.domains.routes.navfn.terrain import centres, pixels
from pps_core.domains.routes.nearby.reader import read_conduct
from pps_core.domains.routes.rasters import Rasters, read_rasters
from pps_core.domains.routes.site import RouteSite
from pps_core.domains.routes.zones import Zone, zone_of
from pps_core.domains.schemas import floor_schema
from pps_core.files import Document, read_yaml
from pps_core.language import written
from pps_core.maps import lines
from pps_core.maps.cells import Grid
from pps_core.maps.costmap import Occupancy
from pps_core.maps.map_files import OCCUPIED
from pps_core.maps.route_server import RouteServer, read_route_server
from pps_core.scene import AREA_COLOURS, ITEM_COLOURS, Area, Item
from pps_core.spelling import fold

SCHEMA = floor_schema(Path(__file__).with_name("routes.schema.yaml"))
MOSTLY = 0.8  # of a zone's pixels
FITS = 0.15  # metres; a robot of this radius fits on every lane of a map that a layout gave


def read_route_site(path: Path) -> RouteSite:
    """Read and check a task file. Nothing is planned yet."""
    document = read_yaml(path, SCHEMA)
    return route_site(document, read_rasters(document))


def route_site(document: Document, ground: Rasters) -> RouteSite:
    floor, notes = ground.floor, list(ground.notes)
    with document.blaming("floor"):
        found = list(ground.regions)
    typed = _typed(document, ground)
    mask, grey = _painted(document, ground, typed)
    if "map" in document.data["floor"]:
        notes += _unmasked([z for z in typed if not is_held(z, ground, mask)], found, ground)
    site = RouteSite(
        title=document.data.get("title", document.path.stem),
        floor=floor,
        occupancy=ground.occupancy,
        mask=mask,
        grey=grey,
        parameters=ground.robot.parameters,
        zones=(),
        goals=_goals(document, ground),
        gaps=document.data["gaps"],
        length=ground.robot.body.length,
        conduct=read_conduct(document, ground.robot.files),
        hazards={
            given["name"]: written(given["hazard"])
            for given in (*document.data["regions"], *document.data["zones"])
            if given.get("hazard")
        },
    )
    if "graph" in document.data["floor"]:
        site, lanes = _laid_out(document, ground, site)
        found += lanes
    zones = []
    for zone in (*_labelled(document, ground, site.goals, found, typed, notes), *typed):
        if source_of(zone) == "keepout" and zone.rule == "keep_out" and driven(site, zone):
            mask[zone.window][zone.cells] = grey
            site = replace(site, mask=mask)
            note = (
                f"the route server sends the robot through the keep-out zone {zone.name!r}, so that"
                " zone is left out; add a CostmapScorer, or take its lanes off the graph"
            )
            notes.append(about(note, zone=zone.name))
        elif zone.rule == "keep_out" or (mask[zone.window][zone.cells] < OCCUPIED).any():
            zones.append(zone)
        else:
            note = f"{zone.name!r} lies wholly in a keep-out zone, so it is left out"
            notes.append(about(note, zone=zone.name))
    by_label = sorted(zones, key=lambda zone: (zone.label, zone.boxes))
    areas = (Area("zone", zone.label, AREA_COLOURS["zone"], zone.boxes) for zone in by_label)
    floor = replace(floor, areas=(*site.floor.areas, *areas))
    notes += (*site.notes, *ground.robot.files.notes)
    return replace(site, floor=floor, zones=(*site.zones, *zones), notes=tuple(notes))


def source_of(zone: Zone) -> str:
    """The `mask` of a region."""
    return "graph" if isinstance(zone, Lane) else "speed" if zone.rule == "slow" else "keepout"


def _laid_out(document: Document, ground: Rasters, site: RouteSite) -> tuple[RouteSite, list[Lane]]:
    lanes, robot = read_lanes(document.file("floor", "graph"), document.data["floor"]), ground.robot
    guarded = any(f.kind == "keepout" and f.local and not f.off for f in robot.filters)
    if isinstance(lanes, Layout):  # its robot fits wherever its lanes run, and looks for no other
        inscribed = min(site.parameters.inscribed, FITS)
        fitting = replace(site.parameters, inscribed=inscribed, allow_unknown=False)
        site = replace(site, parameters=fitting, server=RouteServer(nearest=1), fleet=True)
        if not {"radius", "params"} & document.data["robot"].keys():
            note = "the robot's size is guessed; give it as --radius (`robot.radius`)"
            lanes = replace(lanes, notes=[*lanes.notes, note])
        return laid_out(priced(lanes, site, guarded, document.data["robot"].get("top_speed")), site)
    site = replace(site, server=read_route_server(robot.files.node("route_server")))
    return laid_out(scored(lanes, site, guarded), site)


def _typed(document: Document, ground: Rasters) -> list[Zone]:
    grid, zones = Grid(replace(ground.floor, areas=()), metres=True), []
    for index, given in enumerate(document.data["zones"]):
        if (rule := given.get("rule", "none")).startswith("one_way"):
            raise document.error(
                ["zones", index, "rule"],
                "Nav2's costmap has no one-way zones; use keep_out, slow, avoid, lane or none",
            )
        cells = grid.box(given["box"]) if "box" in given else grid.polygon(given["polygon"])
        zone = zone_of(given["name"], rule, cells) if cells.any() else None
        if zone is None or not ground.free[zone.window][zone.cells].any():
            problem = f"covers no free part of the floor, {extent(ground.floor)}"
            raise document.error(["zones", index], problem)
        zones.append(replace(_worded(zone, given), pace=given["pace"] if rule == "slow" else 1.0))
    return zones


def _worded(zone: Zone, given: dict[str, Any]) -> Zone:
    suspected = zone.suspected
    if "mistaken_for" in given:
        suspected = tuple(dict.fromkeys(["none", *given["mistaken_for"]]))
    label = written(given.get("label"), given["name"])
    return replace(zone, name=given["name"], label=label, suspected=suspected)


def _named(
    document: Document, ground: Rasters, found: list[Zone], notes: list[str]
) -> dict[Zone, Zone]:
    """Each region that the file points at, and the same with the file's words."""
    named: dict[Zone, Zone] = {}
    for index, given in enumerate(document.data["regions"]):
        key: list[str | int] = ["regions", index]
        under = pixels(ground.floor, np.array([given["at"]], dtype=float))
        here = [
            z for z in found if z.holds(*under)[0] and given.get("mask") in (None, source_of(z))
        ]
        if not here and given.get("mask") == "graph":  # which ways have a name depends on all
            notes.append(f"{given['name']!r} is unused: no way at {given['at']} needs a name")
            continue
        if not here or not ground.floor.holds(*given["at"]):
            problem = f"no region of a mask lies at {given['at']}"
            raise document.error(key, f"{problem}; move `at` into one, or delete this")
        if len(here) > 1:
            masks = sorted({f"`mask: {source_of(zone)}`" for zone in here})
            fix = f"add {' or '.join(masks)}" if len(masks) > 1 else "move `at` off the junction"
            raise document.error(key, f"{len(here)} regions lie here; {fix}")
        if here[0] in named:
            problem = f"this region is named {named[here[0]].name!r} already; delete one"
            raise document.error(key, problem)
        named[here[0]] = _worded(here[0], given)
    return named


def _labelled(
    document: Document,
    ground: Rasters,
    goals: Sequence[Item],
    found: list[Zone],
    typed: list[Zone],
    notes: list[str],
) -> list[Zone]:
    """The masks' regions, with the file's names. A zone that is typed over one takes its place."""
    named = _named(document, ground, found, notes)
    taken = {"lanes"} if "graph" in document.data["floor"] else set()
    for key in "regions", "zones":
        for index, given in enumerate(document.data[key]):
            if fold(given["name"]) in taken:
                raise document.error([key, index], f"{given['name']!r} is taken; rename one")
            taken.add(fold(given["name"]))
    zones = []
    usual = by_place(found, ground.floor, ground.reachable, goals, ())
    shown = taken | {fold(zone.label) for zone in (*named.values(), *typed)}
    unnamed = [zone for zone in found if zone not in named]
    labels = dict(
        zip(unnamed, by_place(unnamed, ground.floor, ground.reachable, goals, shown), strict=True)
    )
    for zone, label in zip(found, usual, strict=True):
        if source_of(zone) != "graph" and _covered(zone, typed) >= MOSTLY:
            continue
        name = zone.name
        while zone not in named and fold(name) in taken:
            name += "b"
        worded = named.get(zone) or replace(zone, name=name, label=labels[zone])
        same = type(worded.label) is str and worded.label == label
        # The words that PPS chose can be translated, also once `pps init` has written them down.
        zones.append(replace(worded, label=label) if same else worded)
    return zones


def _covered(zone: Zone, others: Sequence[Zone], counted: Any = True) -> float:
    """The share of a zone's pixels, of those `counted`, that lie in others of the same rule."""
    rows, columns = np.nonzero(zone.cells & counted)
    rows, columns = rows + zone.window[0].start, columns + zone.window[1].start
    inside = np.zeros(len(rows), dtype=bool)
    for other in others:
        near = all(
            a.start < b.stop and b.start < a.stop
            for a, b in zip(zone.window, other.window, strict=True)
        )
        if other.rule == zone.rule and near:
            inside |= other.holds(rows, columns)
    return float(inside.mean())


def is_held(zone: Zone, ground: Rasters, mask: Occupancy) -> bool:
    """Whether the masks have all of a typed zone, even where a stricter rule hides it."""
    if zone.rule == "slow":
        values = ground.speed[zone.window][zone.cells].clip(min=0)
        return bool((regions.speed_limits(ground.robot)[values] < min(zone.pace + 0.05, 1)).all())
    if zone.rule == "lane":  # white means a lane only among grey
        return np.array_equal(ground.keepout, mask)
    return bool((ground.keepout[zone.window] == mask[zone.window])[zone.cells].all())


def _unmasked(typed: list[Zone], found: list[Zone], ground: Rasters) -> list[str]:
    return [
        about(
            f"the rule {zone.rule} in {zone.name!r} is in none of the robot's masks; the lesson"
            " teaches it, but the robot will not keep it",
            zone=zone.name,
        )
        for zone in typed
        if zone.rule != "none" and _covered(zone, found, ground.free[zone.window]) < MOSTLY
    ]


def _painted(document: Document, ground: Rasters, typed: list[Zone]) -> tuple[Occupancy, int]:
    """The keep-out mask as it would be with the typed zones in it, and its grey off the lanes."""
    mask, grey = ground.keepout.copy(), regions.background(ground.keepout, ground.reachable)
    costs = [given["cost"] for given in document.data["zones"]]
    lanes = [(zone, cost) for zone, cost in zip(typed, costs, strict=True) if zone.rule == "lane"]
    if lanes and not grey:
        grey = max(cost for _, cost in lanes)
        mask[ground.free & (mask <= 0)] = grey
    for zone, _ in lanes:
        part = mask[zone.window]
        part[zone.cells & (part == grey)] = 0
    for zone, cost in zip(typed, costs, strict=True):
        if zone.rule in ("keep_out", "avoid"):
            value = OCCUPIED if zone.rule == "keep_out" else min(grey + cost, OCCUPIED - 1)
            np.maximum(mask[zone.window], value, out=mask[zone.window], where=zone.cells)
    return mask, grey


def _goals(document: Document, ground: Rasters) -> tuple[Item, ...]:
    floor, goals = ground.floor, {}
    for index, given in enumerate(document.data["goals"]):
        at, name = np.array(given["at"], dtype=float), given["name"]
        if fold(name) in goals:
            raise document.error(["goals", index], f"{name!r} is taken; rename one")
        if not floor.holds(*at):
            problem = f"{given['at']} is off the floor, {extent(floor)}"
            raise document.error(["goals", index, "at"], problem)
        row, column = map(int, pixels(floor, at))
        if not ground.reachable[row, column] and ground.reachable.any():
            places = centres(floor, *np.nonzero(ground.reachable))
            nearest = places[np.hypot(*(places - at).T).argmin()]
            if not ground.free[row, column] and np.hypot(*(nearest - at)) > TOLERANCE:
                problem = f"{given['at']} is in an obstacle; the nearest free place is"
                raise document.error(["goals", index, "at"], f"{problem} {lines.named(nearest)}")
        label, icon = written(given.get("label"), name), given["icon"]
        goals[fold(name)] = Item(icon, label, ITEM_COLOURS[icon], column, row, given["badge"])
    return tuple(goals.values())
