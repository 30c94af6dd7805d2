"""The separate regions of a robot's masks. Each is a zone."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from pps_core.domains.routes.zones import Mask, Zone, zone_of
from pps_core.errors import InputError
from pps_core.maps.costmap import Occupancy
from pps_core.maps.map_files import OCCUPIED, UNKNOWN, Map
from pps_core.maps.params import RobotParams
from pps_core.scene import Floor

MAX_ZONES = 1000
SPECK = 0.05  # square metres; a smaller region still bars the robot, but is no zone
FRINGE = 0.15  # metres; grey that is thinner is the soft edge of something else
AROUND = np.ones((3, 3))


def laid_on(floor: Floor, mask: Map) -> Occupancy:
    """A mask's value under the middle of each pixel of a floor; unknown beyond its edge."""
    framed = np.pad(mask.occupancy, 1, constant_values=UNKNOWN)
    axes = (floor.rows, floor.y - mask.y), (floor.columns, floor.x - mask.x)
    under = (
        np.floor((offset + (np.arange(count) + 0.5) * floor.cell) / mask.resolution).clip(-1, size)
        for (count, offset), size in zip(axes, mask.occupancy.shape, strict=True)
    )
    return framed[np.ix_(*(index.astype(int) + 1 for index in under))]


def background(mask: Occupancy, reachable: Mask) -> int:
    """The grey that covers most of the floor, which makes lanes of what is white; or else 0."""
    values = mask[reachable & (mask < OCCUPIED)]
    greys = values[values > 0]
    return int(np.bincount(greys).argmax()) if len(greys) > len(values) / 2 else 0


def speed_limits(robot: RobotParams) -> NDArray[np.float64]:
    """(128,): the share of full speed that each value of a speed mask allows."""
    limits = (robot.speed.base + robot.speed.multiplier * np.arange(128)) / robot.speed.full
    limits[(limits <= 0) | (limits >= 1) | (np.arange(128) == 0)] = 1  # as Nav2, no limit
    return limits


def regions(
    floor: Floor,
    keepout: Occupancy,
    speed: Occupancy,
    robot: RobotParams,
    free: Mask,
    reachable: Mask,
) -> list[Zone]:
    """Masks often repeat the map, so only what lies where the robot could otherwise be counts.

    The zones are numbered as one reads a page, so that a name tells nothing of the rule.
    """
    grey = background(keepout, reachable)
    paces = speed_limits(robot).astype(np.float32)[speed.clip(min=0)]
    painted = [
        ("keep_out", keepout == OCCUPIED),
        ("avoid", (keepout > 1.2 * grey) & (keepout < OCCUPIED)),
    ]
    if grey:
        painted.append(("lane", (keepout >= 0) & (keepout < 0.8 * grey)))
    tenths = (10 * paces).astype(np.int8)
    painted += [("slow", tenths == tenth) for tenth in np.unique(tenths[reachable]) if tenth < 10]
    found = []
    for rule, cells in painted:
        for window, part in _parts(floor, cells & free, reachable, solid=rule == "keep_out"):
            pace = round(float(np.median(paces[window][part])), 3) if rule == "slow" else 1.0
            found.append((window, part, rule, pace))
    if len(found) > MAX_ZONES:
        raise InputError(f"the masks have {len(found):,} regions, and the limit is {MAX_ZONES:,}")
    band = max(round(3 / floor.cell), 1)
    found.sort(key=lambda f: (-((f[0][0].start + f[0][0].stop) // 2 // band), f[0][1].start))
    return [
        zone_of(f"area {number}", rule, part, (window[0].start, window[1].start), pace=pace)
        for number, (window, part, rule, pace) in enumerate(found, start=1)
    ]


def _parts(floor: Floor, cells: Mask, reachable: Mask, solid: bool) -> Iterator[tuple[Any, Mask]]:
    if not (cells & reachable).any():
        return
    labels, _ = ndimage.label(cells, AROUND)
    body = reachable & ndimage.minimum_filter(cells, 1 if solid else math.ceil(FRINGE / floor.cell))
    large = np.bincount(labels[body], minlength=labels.max() + 1) * floor.cell**2 >= SPECK
    for number, window in enumerate(ndimage.find_objects(labels), start=1):
        if large[number]:
            part = labels[window] == number  # and then the obstacles that stand in it
            closed = ndimage.binary_closing(np.pad(part, 3), AROUND, 3)[3:-3, 3:-3]
            yield window, part | ndimage.binary_fill_holes(closed) & ~reachable[window]
