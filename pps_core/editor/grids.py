"""A grid task that is being edited."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from pps_core.domains.grid import reader, review
from pps_core.domains.grid.model import Goal, GridSite
from pps_core.domains.grid.planner import Roads
from pps_core.domains.grid.task import site_task
from pps_core.domains.grid.world import GridWorld
from pps_core.editor.draft import Data, Draft, Thing, edit
from pps_core.errors import InputError
from pps_core.files import Document
from pps_core.maps.floors import drawn_floor, map_grid
from pps_core.maps.map_files import read_map
from pps_core.scene import Floor, Place
from pps_core.spelling import fold


class GridDraft(Draft[GridSite]):
    """The whole map is shown, while a task keeps only the part of it that has goals."""

    schema = reader.SCHEMA
    rules = tuple(reader.SCHEMA["definitions"]["rule"]["enum"])

    def __init__(self, document: Document, floor: Floor | None = None) -> None:
        super().__init__(document)
        self.floor = floor or _whole_floor(document)
        self.lattice = *self.floor.to_map(0, 0), self.floor.cell

    def read(self, document: Document) -> GridSite:
        return reader.grid_site(document)

    @property
    def following(self) -> Callable[[Document], "GridDraft"]:
        return partial(GridDraft, floor=self.floor)

    def zones(self) -> Iterator[Thing]:
        corner = np.subtract(self.site.grid.place(0, 0), self.lattice[:2]) / self.floor.cell
        shift = np.array([*np.rint(corner), 0, 0], dtype=int)
        entries = [self.entry("zones", index) for index in range(len(self.document.data["zones"]))]
        sound = {thing.name: thing for thing in entries if not thing.fault}
        fixed = "a grid task takes its mask as it is"
        for zone in self.site.zones:
            thing = sound.get(zone.name) or Thing("zone", zone.name, source="keepout", fixed=fixed)
            boxes = (shift + zone.area.boxes).tolist()
            yield replace(thing, rule=zone.kind, pace=zone.pace, boxes=boxes)
        yield from (thing for thing in entries if thing.fault)

    def warnings(self) -> list[str]:
        return [*review.review(site_task(self.site)).warnings]

    def route(self, start: Place, goal: Place) -> np.ndarray:
        """A robot with a front starts facing the quickest way."""
        world, grid = GridWorld(self.site), self.site.grid
        first, last = (Goal("", "", "", "", *grid.cell(at), "always", None) for at in (start, goal))
        way = Roads(world, self.site.plan.rules).to(last)
        poses = [min(world.arrivals(first), key=way.distance.__getitem__)]
        if np.isinf(way.distance[poses[0]]):
            raise InputError("no route joins these places, since obstacles or rules part them")
        while way.distance[poses[-1]]:
            poses.append(world.next[way.action[poses[-1]], poses[-1]])
        cells = dict.fromkeys(world.cell[poses].tolist())
        return np.array([grid.place(*divmod(cell, world.shape[1])[::-1]) for cell in cells])

    def changed(self, thing: Thing, values: Mapping[str, Any] | None) -> "GridDraft":
        if not (place := self.place_of(thing)):
            raise InputError(f"{thing.name!r} cannot be changed here: {thing.fixed}")
        data = self.data()
        edit(data, place, values)
        name = None if values is None else values.get("name", thing.name)
        if name != thing.name:
            _follow(data, thing, name)
        return self.following(self.holding(data))


def _whole_floor(document: Document) -> Floor:
    """On a drawing a place is a column and a row, as it is on this floor."""
    given = document.data["floor"]
    if "map" not in given:
        return replace(drawn_floor(document), cell=1.0, x=-0.5, y=-0.5)
    source = read_map(document.file("floor", "map"))
    return map_grid(source, float(given["cell"]), document.data["robot"]["radius"]).floor


def _follow(data: Data, thing: Thing, name: str | None) -> None:
    """Rename a thing in `visit` and `previous` too, or take it out of them."""

    def now(word: str) -> str | None:
        return name if fold(word) == fold(thing.name) else word

    for plan in data, data.get("previous"):
        if isinstance(plan, dict) and thing.kind == "goal" and "visit" in plan:
            plan["visit"] = list(filter(None, map(now, plan["visit"])))
        if isinstance(plan, dict) and thing.kind == "zone" and "rules" in plan:
            plan["rules"] = {now(zone): rule for zone, rule in plan["rules"].items() if now(zone)}
