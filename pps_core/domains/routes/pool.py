"""The trips that a lesson may ask about, and the two things that a route can show of a zone.

A route *crosses* a zone if no unsteady hand could have meant to miss it. It *avoids* a zone if,
between two of its own places, a way through that zone would have been clearly cheaper.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import cKDTree

from pps_core.domains.routes.zones import Mask, Zone
from pps_core.maps.lines import Floats, as_places
from pps_core.scene import Obstacle, Place

HAND = 0.5  # metres by which a drawing may stray from what was meant
CLEARLY = 0.04  # the share of its cost that a short cut must save
SAVING = 0.1  # metres that it must save on top of that
ALONG_LANE = 2.0  # metres that a route must keep to a lane, to have used it
LONGEST = 26.0  # metres in a trip


@dataclass(frozen=True, eq=False)
class Proposal:
    """A trip that may test a mistake, by the (N, 2) way of someone who holds it."""

    way: Floats
    obstacles: tuple[Obstacle, ...]


@dataclass(frozen=True, eq=False)
class TripPool:
    """T trips among P places, on a site with Z zones.

    A *probe* is a place deep in a zone. Its field holds the cost from it to each of N nodes, for a
    robot that could enter that zone. For a lane, the probes lie in the grey beside it.
    """

    zones: tuple[Zone, ...]  # the site's, and then the gaps that a fair trip can test
    places: Floats  # (P, 2)
    ends: NDArray[np.int32]  # (T, 2) each trip's start and goal, among `places`
    lengths: Floats  # (T,) of the robot's route
    crosses: Mask  # (T, Z) by the robot's route, with room to spare
    avoids: Mask  # (T, Z) likewise
    plain: Mask  # (T, Z) of those that cross it, some on which any way round is a clear detour
    nodes: Floats  # (N, 2)
    probes: NDArray[np.int32]  # (Q,) each one's zone
    fields: NDArray[np.float16]  # (N, Q)
    sides: NDArray[np.int16]  # (N, Z) equal where a way round the zone joins two nodes; -1 inside

    @cached_property
    def tree(self) -> cKDTree:
        return cKDTree(self.nodes)

    @cached_property
    def bends(self) -> Floats:
        """(T,): the share of each route's length that a straight line would save."""
        return 1 - np.hypot(*np.diff(self.places[self.ends], axis=1)[:, 0].T) / self.lengths

    def trip(self, index: int) -> tuple[Place, Place]:
        start, goal = as_places(self.places[self.ends[index]])
        return start, goal

    def trips_between(self, start: Place, goal: Place) -> NDArray[np.intp]:
        """The trips that join these two places: one, or none if a caller made them up."""
        ends = np.abs(self.places[:, None] - (start, goal)).max(axis=2).min(axis=1) < 0.01
        return np.flatnonzero(ends[self.ends].all(axis=1))


def crossed(zone: Zone, rows: NDArray[Any], columns: NDArray[Any], barred: Mask) -> Mask:
    """(...): whether a section, given by its (..., K) pixels, offers no way past the zone."""
    inside = zone.holds(rows, columns)
    return inside[..., inside.shape[-1] // 2] & (inside | barred).all(axis=-1)


def saving(spent: Floats, away: NDArray[np.floating]) -> Floats:
    """(..., Q): the most that a short cut by each probe saves, beyond the share CLEARLY.

    saving = max over places a, b of (1 - CLEARLY) (spent_b - spent_a) - away_a - away_b

    Args:
        spent: (..., L) a route's cost up to each of its places.
        away: (..., L, Q) the cost from each of them to each probe.
    """
    credit = ((1 - CLEARLY) * spent[..., None]).astype(np.float32)
    return (credit - away).max(axis=-2) - (credit + away).min(axis=-2)
