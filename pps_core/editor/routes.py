"""A route task that is being edited, together with its robot's masks."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from pps_core.domains.routes import reader, review
from pps_core.domains.routes.loader import route_task
from pps_core.domains.routes.rasters import Rasters, read_rasters
from pps_core.domains.routes.reader import source_of
from pps_core.domains.routes.task import RouteTask
from pps_core.domains.routes.zones import ANSWERS, Zone
from pps_core.editor import comments, masks, source
from pps_core.editor.draft import Data, Draft, Thing, edit, updated
from pps_core.editor.entries import is_network, names_any, naming, rule_of
from pps_core.editor.outlines import shape_of
from pps_core.errors import InputError
from pps_core.files.documents import Document, parse_yaml
from pps_core.scene import Place
from pps_core.spelling import fold

PAINTED = ("box", "polygon", "rule", "pace", "cost")  # the keys of a zone that a mask holds
UNMASKED = "none of the robot's masks"


@dataclass(frozen=True, eq=False)
class Stored:
    """The masks as they are on the disk, and the typed zones that are painted in them."""

    ground: Rasters
    regions: list[Zone]  # those that the zones stand for
    zones: list[Zone]
    values: list[list[Any]]  # their PAINTED ones
    exact: dict[str, Data] = field(default_factory=dict)  # regions' shapes, by their simple ones


class RouteDraft(Draft[RouteTask]):
    """Once an edit changes what the masks hold, `ground` has them without any typed zone."""

    schema = reader.SCHEMA
    rules = tuple(ANSWERS)
    lattice = 0.0, 0.0, 0.05

    def __init__(
        self, document: Document, ground: Rasters | None = None, stored: Stored | None = None
    ) -> None:
        self.ground = ground or read_rasters(document)
        super().__init__(document)
        floor = self.site.site.floor
        self.floor = replace(floor, areas=tuple(a for a in floor.areas if a.kind != "zone"))
        self.stored = stored or self._stored()

    def read(self, document: Document) -> RouteTask:
        return route_task(document, self.ground)

    @property
    def following(self) -> Callable[[Document], "RouteDraft"]:
        return partial(RouteDraft, ground=self.ground, stored=self.stored)

    @property
    def repainted(self) -> bool:
        return self.ground is not self.stored.ground

    def typed(self) -> list[Zone]:
        """The file's own zones, but for the faulty ones."""
        entries = (self.entry("zones", index) for index in range(len(self.document.data["zones"])))
        names = {thing.name for thing in entries if not thing.fault}
        return [zone for zone in self.site.site.zones if zone.name in names]

    def regions(self) -> dict[Zone, Zone]:
        """Each region of the masks that is a zone of its own, and that zone."""
        typed = self.typed()
        shown = {(z.rule, z.boxes): z for z in self.site.site.zones if z not in typed}
        return {
            z: shown[z.rule, z.boxes] for z in self.ground.regions if (z.rule, z.boxes) in shown
        }

    def hidden(self) -> list[Zone]:
        """The regions that lie mostly under typed zones, and so are no zones of their own."""
        regions, typed = self.regions(), self.typed()
        return [
            region
            for region in self.ground.regions
            if region not in regions and any(_alike(region, zone) for zone in typed)
        ]

    def bare(self) -> "RouteDraft":
        """With nothing in the masks where a typed zone has taken the place of a region."""
        hidden = self.hidden()
        over = [zone for zone in self.typed() if any(_alike(region, zone) for region in hidden)]
        return self._wiped(hidden, over, self.data())

    def unsimplified(self) -> "RouteDraft":
        """A region that was given a shape to drag, and was not dragged, has every pixel again."""
        data, exact = self.data(), self.stored.exact
        data["zones"] = [updated(entry, exact.get(_shape(entry), {})) for entry in data["zones"]]
        return self if data == self.document.data else self.following(self.holding(data))

    def zones(self) -> Iterator[Thing]:
        data, zones = self.document.data, {zone.name: zone for zone in self.site.site.zones}
        for key in "zones", "regions":
            for index, values in enumerate(data[key]):
                thing = replace(self.entry(key, index), rule=values.get("rule", "none"))
                zone = None if thing.fault else zones.pop(thing.name, None)
                yield _shown(thing, zone, key == "regions") if zone else thing
        for zone in zones.values():
            fixed = "it stands for all the graph's lanes" * is_network(zone, self.site.site)
            yield _shown(Thing("zone", zone.name, fixed=fixed), zone, True)

    def warnings(self) -> list[str]:
        """Repainted masks can only be saved with every zone in them."""
        found = review.concerns(self.site)
        return [warning for warning in found if not (self.repainted and UNMASKED in warning)]

    def route(self, start: Place, goal: Place) -> np.ndarray:
        return self.site.route(start, goal)

    def changed(self, thing: Thing, values: Mapping[str, Any] | None) -> "RouteDraft":
        data, place = self.data(), self.place_of(thing)
        repaints = values is None or not values.keys().isdisjoint(PAINTED)
        if thing.fixed or (repaints and thing.source == "graph"):
            why = thing.fixed or "its place and its rule come from the route graph"
            raise InputError(f"{thing.name!r} cannot be changed here: {why}")
        if thing.source and repaints:
            [region] = (found for found, zone in self.regions().items() if zone.name == thing.name)
            return self.without([region]) if values is None else self.lifted([region], values)
        if place:
            edit(data, place, values)
        else:
            [zone] = (zone for zone in self.site.site.zones if zone.name == thing.name)
            data["regions"].append(updated(naming(zone, self.site.site), values or {}))
        in_mask = self.repainted or _painted(thing.values) in self.stored.values
        if repaints and in_mask and (not self.repainted or thing.rule == "lane"):
            return self.without([], data)
        return self.following(self.holding(data))

    def without(self, gone: list[Zone], data: Data | None = None) -> "RouteDraft":
        """With these regions wiped off the masks, and the typed zones that are painted in them.

        The other regions are named in the file, or they would be numbered anew.
        """
        data = self.data() if data is None else data
        if self.repainted:  # the zones were wiped before
            return self._wiped(gone, gone, data)
        return self._wiped(gone + self.stored.regions, gone + self.stored.zones, data)

    def _wiped(self, gone: list[Zone], wiped: list[Zone], data: Data) -> "RouteDraft":
        named = {values["name"] for values in data["regions"]}
        data["regions"] = [v for v in data["regions"] if not names_any(v, gone, self.floor)] + [
            naming(zone, self.site.site)
            for region, zone in self.regions().items()
            if region not in gone and zone.name not in named
        ]
        left = [zone.rule for zone in self.regions() if zone not in gone]
        left += [entry.get("rule", "none") for entry in data["zones"]]
        had_lanes = any(zone.rule == "lane" for zone in (*self.regions(), *self.typed()))
        kept = [region for region in self.ground.regions if region not in gone]
        ground = masks.wiped(self.ground, wiped, kept, had_lanes and "lane" not in left)
        return RouteDraft(self.holding(data), ground, self.stored)

    def lifted(self, regions: list[Zone], values: Mapping[str, Any] | None = None) -> "RouteDraft":
        """With these regions as typed zones. They keep every pixel, or workers would be told that
        they moved; unless `values` only repeat the rule, which asks for a shape to drag."""
        data, remarks = self.data(), {}
        for region in regions:
            entry: Data = {"name": self._name_of(region)}
            for index, given in enumerate(data["regions"]):
                if names_any(given, [region], self.floor):
                    entry = updated(given, {"at": None, "mask": None})
                    remark = source.remark(self.document.text, ("regions", index))
                    remarks[len(data["zones"])] = "" if comments.RULE.fullmatch(remark) else remark
            shape = exact = shape_of(region, self.ground, exact=True)
            if values == {"rule": region.rule}:
                shape = shape_of(region, self.ground, exact=False)
                self.stored.exact[_shape(shape)] = dict.fromkeys(shape) | exact
            entry |= shape | rule_of(region, self.ground)
            data["zones"].append(updated(entry, values or {}))
        draft = self.without(regions, data)
        text = draft.document.text
        for index, remark in remarks.items():
            text = source.remarked(text, ("zones", index), remark)
        return draft.following(parse_yaml(text, self.document.path, self.schema))

    def _name_of(self, region: Zone) -> str:
        if zone := self.regions().get(region):
            return zone.name
        name, taken = region.name, {fold(thing.name) for thing in self.zones()}
        while fold(name) in taken:
            name += "b"
        return name

    def _stored(self) -> Stored:
        """A zone stands for a region only if each holds all of the other."""
        ground, mask = self.ground, self.site.site.mask
        held = [z for z in self.typed() if z.rule == "lane" or reader.is_held(z, ground, mask)]
        regions = [region for region in self.hidden() if masks.covers(held, region, ground)]
        zones = {z.name: z for z in held if any(_alike(region, z) for region in regions)}
        values = [
            _painted(entry) for entry in self.document.data["zones"] if entry["name"] in zones
        ]
        return Stored(ground, regions, list(zones.values()), values)


def _shown(thing: Thing, zone: Zone, is_region: bool) -> Thing:
    origin = source_of(zone) if is_region else ""
    return replace(thing, source=origin, rule=zone.rule, pace=zone.pace, boxes=zone.boxes)


def _shape(entry: Mapping[str, Any]) -> str:
    return repr([entry.get("box"), entry.get("polygon")])


def _painted(entry: Mapping[str, Any]) -> list[Any]:
    return [entry.get(key) for key in PAINTED]


def _alike(region: Zone, zone: Zone) -> bool:
    return region.rule == zone.rule and masks.overlap(zone, region)
