"""What a route task's file says of a region: an entry that names it, or the keys of its rule."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from pps_core.domains.routes.navfn.terrain import pixels
from pps_core.domains.routes.rasters import Rasters
from pps_core.domains.routes.reader import source_of
from pps_core.domains.routes.regions import background
from pps_core.domains.routes.site import RouteSite
from pps_core.domains.routes.zones import Zone, deepest
from pps_core.editor.draft import Data
from pps_core.scene import Floor


def rule_of(region: Zone, ground: Rasters) -> Data:
    grey = background(ground.keepout, ground.reachable)
    cost = int(np.median(ground.keepout[region.window][region.cells])) - grey
    more: dict[str, Data] = {
        "slow": {"pace": max(region.pace, 0.05)},
        "lane": {"cost": grey},
        "avoid": {"cost": min(max(cost, 1), 99)},
    }
    return {"rule": region.rule, **more.get(region.rule, {})}


def naming(zone: Zone, site: RouteSite) -> Data:
    """An entry of `regions`. A graph's ways meet, so its place lies on no other way."""
    rows, columns = np.mgrid[zone.window]
    own = zone.cells.copy()
    for other in site.zones:
        if source_of(other) == "graph" and other is not zone and not is_network(other, site):
            own &= ~other.holds(rows, columns)
    inside = deepest(replace(zone, cells=own) if own.any() else zone)
    at = [round(value, 3) for value in site.floor.to_map(*inside[::-1])]
    return {"name": zone.name, "at": at, "mask": source_of(zone)}


def names_any(entry: Data, regions: Iterable[Zone], floor: Floor) -> bool:
    under = pixels(floor, np.array([entry["at"]], dtype=float))
    return any(z.holds(*under)[0] and entry.get("mask") in (None, source_of(z)) for z in regions)


def is_network(zone: Zone, site: RouteSite) -> bool:
    """Whether it is the zone of all a graph's lanes, which has no entry."""
    return bool(site.network) and zone is site.zones[0]
