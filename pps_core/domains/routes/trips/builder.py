"""Makes a site's TripPool: places, the trips among them, and what each trip would show."""

import numpy as np
from tqdm import tqdm

from pps_core.domains.routes.navfn.planner import Planner
from pps_core.domains.routes.pool import TripPool
from pps_core.domains.routes.site import RouteSite
from pps_core.domains.routes.trips.gaps import find_gaps, gap_zones, roomy
from pps_core.domains.routes.trips.places import trip_places, working_part
from pps_core.domains.routes.trips.probes import Arrays, probed
from pps_core.domains.routes.trips.search import ROUNDS, SHORTEST, TripFinder
from pps_core.domains.routes.trips.slits import turn_on_a_slit
from pps_core.errors import InputError

IN_GAP = 1.5  # the price of a pixel in a gap, for someone who thinks that the robot fits


def assembled(site: RouteSite, arrays: Arrays) -> TripPool:
    rest = {name: array for name, array in arrays.items() if name != "gaps"}
    return TripPool((*site.zones, *gap_zones(site, arrays["gaps"])), **rest)


def pool_arrays(site: RouteSite) -> Arrays:
    """All that takes time to work out. On a terminal it shows its progress."""
    main = working_part(site)
    prices, gaps = site.prices(site.unruled()), np.empty((0, 2, 2))
    if site.gaps:
        seems = roomy(site)
        gaps = find_gaps(site, seems, main)
    zones = [*site.zones, *gap_zones(site, gaps)]
    for gap in zones[len(site.zones) :]:
        prices[gap.window][gap.cells & seems[gap.window]] = IN_GAP
    opened = Planner(site.floor, prices)
    places, trips = site.answers.agreeing() if site.answers else trip_places(site, main)
    with tqdm(
        total=len(zones) + ROUNDS * len(places),
        desc="Planning trips",
        unit="",
        leave=False,
        disable=None,
    ) as bar:
        arrays = probed(site, zones, opened, bar)
        finder = TripFinder(site, zones, arrays, places, bar)
        arrays |= finder.find(trips, more=not site.answers)
    fair = ~turn_on_a_slit(site, opened, places, arrays["ends"], arrays["lengths"])
    for name in "ends", "lengths", "crosses", "avoids", "plain":
        arrays[name] = arrays[name][fair]
    if not len(arrays["ends"]):
        raise InputError(
            f"no trip of {SHORTEST:g} m has room; check the robot's radius and the keep-out zones"
        )
    kept = arrays["avoids"].any(axis=0) | (np.arange(len(zones)) < len(site.zones))
    for name in "crosses", "avoids", "plain", "sides":
        arrays[name] = np.ascontiguousarray(arrays[name][:, kept])
    probes = kept[arrays["probes"]]
    arrays["fields"] = np.ascontiguousarray(arrays["fields"][:, probes])
    arrays["probes"] = (kept.cumsum() - 1)[arrays["probes"][probes]].astype(np.int32)
    return arrays | {"gaps": gaps[kept[len(site.zones) :]]}
