"""Where a recorded robot goes into a task's keep-out zones."""

import numpy as np

from pps_core.domains.routes.navfn.terrain import pixels
from pps_core.domains.routes.site import RouteSite
from pps_core.domains.routes.zones import Zone
from pps_core.maps import lines
from pps_core.maps.lines import Floats

GRAZE = 0.3  # metres by which a controller and a localiser may take a robot over a zone's rim
ASTRAY = 1.0  # metres from its route, at which it is not merely grazing a thin zone


class KeepOuts:
    def __init__(self, site: RouteSite) -> None:
        self._site = site
        zones = (zone for zone in site.zones if zone.rule == "keep_out")
        self._depths = {zone: zone.depths() * site.floor.cell for zone in zones}

    def entries(self, line: Floats, taught: Floats | None = None) -> dict[Zone, tuple[float, ...]]:
        """For each zone that a line enters: how deep, and the x and y of that place.

        Leaving the zone in which it starts is no entry, though going deeper into it is. A zone
        that is too thin to get deep into is entered by a line that is off its route there.
        """
        places, found = self._places(line), {}
        under = pixels(self._site.floor, places)
        for zone, depths in self._depths.items():
            depth = zone.sampled(depths, *under)
            if not (inside := depth > 0).any():
                continue
            leaving = np.logical_and.accumulate(inside)
            slack = GRAZE if depth[0] > GRAZE else GRAZE / 3
            depth[leaving & (depth <= depth[0] + slack)] = 0
            astray = taught is None or lines.distances(places[inside], taught).min() > ASTRAY
            if depth.max() > GRAZE or (astray and depth.max() >= 0.8 * depths.max()):
                found[zone] = depth.max(), *places[depth.argmax()]
        return found

    def once_out(self, line: Floats) -> Floats:
        """A line from where it has left the zone in which it starts, if it does."""
        places = self._places(line)
        under = pixels(self._site.floor, places)
        started_inside = any(zone.holds(*under)[0] for zone in self._depths)
        return places[self._site.drivable[under].argmax() :] if started_inside else line

    def _places(self, line: Floats) -> Floats:
        return lines.divided(line.clip(*self._site.floor.corners), 0.05)
