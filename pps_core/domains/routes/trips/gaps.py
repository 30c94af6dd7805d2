"""Gaps that look passable on the map, and are too narrow for the robot."""

import math

import numpy as np
from scipy import ndimage
from scipy.sparse.csgraph import dijkstra

from pps_core.domains.routes.navfn.terrain import centres
from pps_core.domains.routes.regions import AROUND
from pps_core.domains.routes.site import RouteSite
from pps_core.domains.routes.zones import Mask, Zone, zone_of
from pps_core.maps.lines import Floats

WIDE = 0.6  # a gap of this share of the robot's width looks passable
LONG = 3.0  # the most metres through one
WORTH = 8.0  # metres that the way round one must cost, beyond the way through
MOST = 200


def roomy(site: RouteSite) -> Mask:
    """The pixels on which the middle of the robot seems to fit."""
    cell = site.floor.cell
    clearance = ndimage.distance_transform_edt(~site.walls & (site.mask < 100)) * cell - cell / 2
    return clearance >= max(WIDE * site.parameters.inscribed, cell)


def find_gaps(site: RouteSite, seems: Mask, main: Mask) -> Floats:
    """(G, 2, 2): the two mouths of each gap. `main` marks the planner's nodes that it works among.

    Each pixel that `seems` open belongs to the nearest that is. In a gap, neighbouring pixels
    belong to places that are far apart for the robot.
    """
    planner, floor = site.planner, site.floor
    nearest = ndimage.distance_transform_edt(
        ~site.drivable, return_distances=False, return_indices=True
    )
    mouths, seams = [], np.zeros_like(seems)
    for up, right in (1, 0), (0, 1):
        here, there = np.s_[: floor.rows - up, : floor.columns - right], np.s_[up:, right:]
        rows, columns = np.nonzero(seems[here] & seems[there] & ~site.drivable[here])
        pairs = np.stack([nearest[:, rows, columns], nearest[:, rows + up, columns + right]])
        apart = np.hypot(*(pairs[0] - pairs[1])) * floor.cell
        kept = (apart > 3 * floor.cell) & (apart <= LONG)
        seams[rows[kept], columns[kept]] = True
        mouths.append(np.vstack([rows, columns, apart, *pairs])[:, kept])
    rows, columns, apart, *ends = np.hstack(mouths)
    labels = ndimage.label(seams, AROUND)[0][rows.astype(int), columns.astype(int)]
    order = np.lexsort((apart, labels))
    gaps: list[Floats] = []
    for best in order[np.unique(labels[order], return_index=True)[1]]:
        gap = centres(floor, *np.reshape([end[best] for end in ends], (2, 2)).T)
        first, last = planner.entry(gap[0]), planner.entry(gap[1])
        known = any(math.dist(gap.mean(axis=0), other.mean(axis=0)) < 1 for other in gaps)
        if known or len(gaps) == MOST or not main[[first, last]].all():
            continue
        if np.isinf(dijkstra(planner.roads, indices=first, limit=WORTH + apart[best])[last]):
            gaps.append(gap)
    return np.reshape(gaps, (-1, 2, 2))


def gap_zones(site: RouteSite, gaps: Floats) -> list[Zone]:
    """Each is the free floor between its two mouths on which the robot does not fit."""
    floor, zones = site.floor, []
    taken = {zone.name for zone in site.zones}
    names = (name for n in range(1, MOST + len(taken) + 1) if (name := f"gap {n}") not in taken)
    reach = site.parameters.inscribed + 2 * floor.cell
    for first, last in gaps:
        low = (
            ((np.minimum(first, last) - reach - (floor.x, floor.y)) / floor.cell)
            .astype(int)[::-1]
            .clip(0)
        )
        size = ((np.abs(last - first) + 2 * reach) / floor.cell).astype(int)[::-1] + 2
        window = np.s_[low[0] : low[0] + size[0], low[1] : low[1] + size[1]]
        tight = ~site.walls[window] & ~site.drivable[window]
        offsets, way = (
            centres(floor, *np.indices(tight.shape) + low[:, None, None]) - first,
            last - first,
        )
        along = (offsets @ way / (way @ way)).clip(0, 1)
        cells = tight & (np.linalg.norm(offsets - along[..., None] * way, axis=-1) <= reach)
        zones.append(zone_of(next(names), "narrow", cells, (int(low[0]), int(low[1]))))
    return zones
