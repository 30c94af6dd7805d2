"""What changes for the robot when it is given other masks."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from pps_core.domains.routes.rasters import Rasters
from pps_core.domains.routes.regions import AROUND, speed_limits
from pps_core.domains.routes.zones import Mask
from pps_core.maps import lines
from pps_core.maps.cells import to_boxes
from pps_core.maps.map_files import OCCUPIED, UNKNOWN
from pps_core.scene import Box, Floor

MOST_PLACES = 3
WORDS = {
    "opened": "Opens to the robot",
    "cheaper": "Is avoided less",
    "faster": "Is driven faster",
    "barred": "Is newly barred",
    "costlier": "Is avoided more",
    "slower": "Is driven more slowly",
}


@dataclass(frozen=True)
class Effect:
    kind: str  # a key of WORDS
    text: str
    boxes: tuple[Box, ...]


def effects(old: Rasters, new: Rasters) -> list[Effect]:
    """Those that give the robot more freedom come first."""
    was, now = (_barred(ground) for ground in (old, new))
    cost = np.sign(new.keepout.clip(min=0) - old.keepout.clip(min=0)) * (~was & ~now)
    before, after = (speed_limits(g.robot)[g.speed.clip(min=0)] for g in (old, new))
    pace = np.sign(after - before) * ~now
    cells = was & ~now, cost < 0, pace > 0, now & ~was, cost > 0, pace < 0
    return [
        Effect(kind, f"{WORDS[kind]}: {_extent(part, new.floor)}.", to_boxes(part))
        for kind, part in zip(WORDS, cells, strict=True)
        if part.any()
    ]


def _barred(ground: Rasters) -> Mask:
    """A keep-out mask that has a value for unmapped space makes it floor."""
    mapped = ground.free | (ground.occupancy == UNKNOWN) & (ground.keepout != UNKNOWN)
    return ~mapped | (ground.keepout == OCCUPIED)


def _extent(cells: Mask, floor: Floor) -> str:
    parts, count = ndimage.label(cells, AROUND)
    largest = np.argsort(-np.bincount(parts[cells])[1:], kind="stable")[:MOST_PLACES] + 1
    pixels = (np.argwhere(parts == part) for part in largest)
    places = ", ".join(lines.named(floor.to_map(*each[len(each) // 2][::-1])) for each in pixels)
    more = f" and {count - MOST_PLACES} more places" * (count > MOST_PLACES)
    return f"{max(cells.sum() * floor.cell**2, 0.01):,.2f} m², at {places}{more}"
