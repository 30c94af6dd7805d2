"""Reads a task file into a GridSite."""

from dataclasses import replace
from pathlib import Path

from pps_core import likelihood
from pps_core.domains.grid.model import DIRECTIONS, Goal, GridSite, GridZone, Plan
from pps_core.domains.schemas import floor_schema
from pps_core.errors import InputError
from pps_core.files import Document, read_yaml
from pps_core.language import capital, written
from pps_core.maps.cells import Grid
from pps_core.maps.floors import MappedGrid, area, read_floor
from pps_core.scene import AREA_COLOURS, Area
from pps_core.spelling import fold, one_of

MAX_STATES = 5_000_000
SCHEMA = floor_schema(Path(__file__).with_name("grid.schema.yaml"))
ACTIONS = {
    False: ("stay", *DIRECTIONS),
    True: ("stay", "forward", "backward", "turn_left", "turn_right"),
}


def read_site(path: Path) -> GridSite:
    """Read and check a task file. Nothing is planned yet."""
    return grid_site(read_yaml(path, SCHEMA))


def grid_site(document: Document) -> GridSite:
    data = document.data
    ground = read_floor(document)
    grid = ground.grid
    _check_size(document, grid)
    goals, zones = _goals(document, grid), _zones(document, ground)
    plan = _plan(document, goals, zones)
    previous: Plan | None = None
    old_zones, old_actions = zones, _actions(document)
    if isinstance(data.get("previous"), str):
        old = read_yaml(document.file("previous"), SCHEMA)
        (previous, old_zones), old_actions = _old_file(old, grid, goals, zones), _actions(old)
    elif "previous" in data:
        previous, old_zones = _old_values(document, goals, zones)
    return GridSite(
        title=data.get("title", document.path.stem),
        grid=grid,
        heading=data["robot"]["heading"],
        actions=_actions(document),
        goals=goals,
        zones=tuple(zones),
        avoid_other_goals=data["avoid_other_goals"],
        plan=plan,
        previous=previous,
        former_zones=tuple(old_zones),
        former_actions=old_actions,
        mistakes=tuple(data["mistakes"]),
        likelihood=_likelihood(document),
        map=ground.map,
        notes=ground.notes,
    )


def _check_size(document: Document, grid: Grid) -> None:
    passing = sum(goal["presence"] != "always" for goal in document.data["goals"])
    headings = 4 if document.data["robot"]["heading"] else 1
    sets = max(2**passing, len(document.data["goals"]))  # each goal needs routes of its own
    if grid.free.size * headings * sets > MAX_STATES:
        raise document.error(
            ["goals"],
            f"{grid.free.size:,} cells x {headings} headings x {sets:,} sets of goals is over "
            f"the limit of {MAX_STATES:,} states; use a larger `cell` or fewer goals",
        )


def _actions(document: Document) -> tuple[str, ...]:
    robot = document.data["robot"]
    valid = ACTIONS[robot["heading"]]
    actions = tuple(robot.get("actions", valid))
    if not set(valid) - {"backward"} <= set(actions) <= set(valid):
        optional = " (backward may be left out)" if robot["heading"] else ""
        raise document.error(
            ["robot", "actions"],
            f"with `heading: {str(robot['heading']).lower()}`, list {', '.join(valid)} "
            f"in any order{optional}",
        )
    return actions


def _likelihood(document: Document) -> str | None:
    if (rule := document.data.get("likelihood")) is None:
        return None
    with document.blaming("likelihood"):
        return one_of("likelihood rule", rule, likelihood.RULES)


def _goals(document: Document, grid: Grid) -> tuple[Goal, ...]:
    goals: list[Goal] = []
    for index, given in enumerate(document.data["goals"]):
        with document.blaming("goals", index, "at"):
            cell = grid.cell(given["at"])
        for other in goals:
            if fold(other.name) == fold(given["name"]):
                raise document.error(["goals", index], f"{other.name!r} is taken; rename one")
            if (other.column, other.row) == cell:
                raise document.error(["goals", index], f"shares {other.name!r}'s cell; move one")
        label = written(given.get("label"), given["name"].replace("_", " "))
        enter = DIRECTIONS.index(given["enter"]) if "enter" in given else None
        looks = capital(label), given["icon"], given["badge"]
        goals.append(Goal(given["name"], *looks, *cell, given["presence"], enter))
    return tuple(goals)


def _zones(document: Document, ground: MappedGrid) -> list[GridZone]:
    grid, zones = ground.grid, {}
    for number, boxes in enumerate(ground.masked, start=1):
        drawn = Area("zone", f"Area {number}", AREA_COLOURS["zone"], boxes)
        zones[f"area_{number}"] = GridZone(f"area {number}", f"area {number}", drawn, "keep_out")
    for index, given in enumerate(document.data["zones"]):
        name, kind = given["name"], given.get("rule", "none")
        if fold(name) in zones:
            owner = "another zone or a region of the mask"
            raise document.error(["zones", index], f"{name!r} is taken by {owner}; rename it")
        cells = grid.box(given["box"]) if "box" in given else grid.polygon(given["polygon"])
        if not (cells := cells & grid.free).any():
            raise document.error(
                ["zones", index], f"covers no free cell of the floor, {grid.extent()}"
            )
        label = written(given.get("label"), name.replace("_", " "))
        drawn = area("zone", label, cells)
        assumed = given.get("mistaken_for", ["keep_out"] if kind == "none" else [])
        zones[fold(name)] = GridZone(name, label, drawn, kind, given["pace"], tuple(assumed))
    return list(zones.values())


def _plan(document: Document, goals: tuple[Goal, ...], zones: list[GridZone], *within: str) -> Plan:
    """The plan at the top of the file, with whatever the key `within` says instead."""
    given = {**document.data, **(document.data[within[0]] if within else {})}
    named = {goal.name: goal for goal in goals}
    with document.blaming(*within, "visit"):
        visit = [named[one_of("goal", name, named)] for name in given.get("visit", named)]
        if len(set(visit)) < len(visit):
            raise InputError("a goal is listed twice; give a second visit a goal of its own")
    if nearest := given.get("order") == "nearest":
        visit.sort(key=goals.index)
    rules = frozenset(rule for zone in zones for rule in zone.rules(zone.kind))
    return Plan(tuple(visit), nearest, rules)


def _old_values(
    document: Document, goals: tuple[Goal, ...], zones: list[GridZone]
) -> tuple[Plan, list[GridZone]]:
    named = {zone.name: zone for zone in zones}
    for spelt, kind in document.data["previous"].get("rules", {}).items():
        with document.blaming("previous", "rules", spelt):
            name = one_of("zone", spelt, named)
        named[name] = replace(named[name], kind=kind)
    return _plan(document, goals, list(named.values()), "previous"), list(named.values())


def _old_file(
    document: Document, grid: Grid, goals: tuple[Goal, ...], zones: list[GridZone]
) -> tuple[Plan, list[GridZone]]:
    """An older file's plan and zones. A zone that was only renamed has not changed."""
    ground = read_floor(document)
    if replace(ground.grid.floor, areas=(), robot="") != replace(grid.floor, areas=(), robot=""):
        raise InputError(
            f"{document.path} has another grid; give both files the same map and `cell`"
        )
    places = {(goal.column, goal.row): goal for goal in goals}
    old_goals = _goals(document, grid)
    for index, goal in enumerate(old_goals):
        if (goal.column, goal.row) not in places:
            raise document.error(
                ["goals", index],
                "the new file has no goal here; add one, and leave it out of the new `visit`",
            )
    names = {zone.area.boxes: zone.name for zone in zones}
    old_zones = [
        replace(zone, name=names.get(zone.area.boxes, zone.name))
        for zone in _zones(document, ground)
    ]
    plan = _plan(document, old_goals, old_zones)
    visit = [places[goal.column, goal.row] for goal in plan.visit]
    visit = sorted(visit, key=goals.index) if plan.nearest else visit
    return replace(plan, visit=tuple(visit)), old_zones
