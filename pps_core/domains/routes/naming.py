"""Names zones by where they are, which tells nothing of their rules."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import count

import numpy as np

from pps_core.domains.routes.graph.zones import Lane
from pps_core.domains.routes.navfn.terrain import centres
from pps_core.domains.routes.zones import Mask, Zone
from pps_core.language import say
from pps_core.maps.lines import Floats
from pps_core.scene import Floor, Item
from pps_core.spelling import fold

NEAR = 4.0  # metres from a zone's middle, within which a landmark names it
LONGEST = 60  # characters in such a landmark's label
COMPASS = (  # the catalogues know these with "area" and with "way"
    ("south-west", "south", "south-east"),
    ("west", "central", "east"),
    ("north-west", "north", "north-east"),
)


def by_place(
    zones: Sequence[Zone], floor: Floor, site: Mask, goals: Sequence[Item], taken: Collection[str]
) -> list[str]:
    """For each zone: its nearest landmark, or else its ninth of the `site`, and a number if needed.

    `taken` holds folded names that none may have.
    """
    goals = [goal for goal in goals if len(goal.label) <= LONGEST]
    landmarks = centres(floor, *np.reshape([(g.row, g.column) for g in goals], (-1, 2)).T)
    rows, columns = (np.flatnonzero(site.any(axis=axis) | ~site.any()) for axis in (1, 0))
    low, high = centres(floor, rows[[0, -1]], columns[[0, -1]])
    places: list[tuple[bool, str | None, str]] = []
    for zone in zones:
        lane, middle = isinstance(zone, Lane), _middle(zone, floor)
        if (away := np.hypot(*(landmarks - middle).T)).min(initial=np.inf) <= NEAR:
            places.append((lane, goals[away.argmin()].label, ""))
        else:
            column, row = (3 * (middle - low) / (high - low + 1e-9)).astype(int).clip(0, 2)
            places.append((lane, None, COMPASS[row][column]))
    counts, used, names = Counter(places), set(taken), []
    for place in places:
        offered = (_name(*place, number) for number in count(int(counts[place] > 1)))
        names.append(next(name for name in offered if fold(name) not in used))
        used.add(fold(names[-1]))
    return names


def _name(lane: bool, landmark: str | None, compass: str, number: int) -> str:
    """The number 0 is left out."""
    if landmark is None:
        return f"{compass} {'way' if lane else 'area'} {number or ''}".strip()
    if number:
        words = say("way {number} by {landmark}") if lane else say("area {number} by {landmark}")
    else:
        words = say("way by {landmark}") if lane else say("area by {landmark}")
    return say(words, landmark=landmark, number=number)


def _middle(zone: Zone, floor: Floor) -> Floats:
    rows, columns = np.nonzero(zone.cells)
    return centres(floor, rows.mean() + zone.window[0].start, columns.mean() + zone.window[1].start)
