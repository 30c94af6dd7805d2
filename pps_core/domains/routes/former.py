"""Where a rule of an earlier version held, and none does now."""

from scipy import ndimage

from pps_core.changes import ZoneChange
from pps_core.domains.routes.site import RouteSite
from pps_core.domains.routes.zones import AVOIDED, Zone, zone_of
from pps_core.language import say
from pps_core.scene import to_mask

THINNEST = 0.5  # metres; what a zone has given up is not tested where it is thinner


class Vacated(Zone):
    """It is not drawn on the floor."""


def vacated(site: RouteSite, pair: ZoneChange) -> Zone | None:
    """Of a zone that has moved, only a route can ask: a question would name the answer."""
    old = pair.old
    if not old or old.rule == "none" or (pair.new and not (pair.moved and old.rule in AVOIDED)):
        return None
    cells = to_mask(old.boxes, site.occupancy.shape) & site.drivable
    for zone in site.zones:
        cells[zone.window] &= ~zone.cells
    side = max(round(THINNEST / site.floor.cell), 1)
    cells = ndimage.maximum_filter(ndimage.minimum_filter(cells, side), side) & cells
    if not cells.any():
        return None
    name = old.name_beside(site.zones)
    label = old.shown if name == old.name else say("{zone} (old place)", zone=old.shown)
    return Vacated(**vars(zone_of(name, "none", cells, label=label, suspected=(old.rule,))))
