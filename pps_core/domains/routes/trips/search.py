"""Finds the trips that test the most rules, and that test them for a person too.

A person keeps less clear of walls than the robot, and may take another way that looks as short. So
a trip counts as testing a zone only if the shortest way and the robot's way both do.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import cKDTree

from pps_core.domains.routes.grader import AS_SHORT, SLACK
from pps_core.domains.routes.navfn.terrain import pixels
from pps_core.domains.routes.pool import ALONG_LANE, HAND, LONGEST, SAVING, crossed, saving
from pps_core.domains.routes.site import RouteSite
from pps_core.domains.routes.trips.probes import Arrays
from pps_core.domains.routes.zones import AVOIDED, BARRED, Mask, Zone
from pps_core.maps import lines
from pps_core.maps.lines import Floats

ROUNDS = 3  # of searches from every place
SHORTEST = 2.5  # metres between a trip's ends
EVERY = 3  # one place in so many starts trips, since a search costs more than another goal does
SAMPLED = 36, 36  # trips from each start in the first round: among the nearest, and among all
NEAREST = 72  # places
PROMISING = 6  # places for each zone, between which the second round tries more trips
PAIRED = 150  # the most of those from each start
KEPT = 150, 30  # trips for each zone: those that test the most, and the shortest
ROUND_IT = 10  # trips for each zone, on which the way round it is planned too
SPARE = 0.1  # metres by which a way must pass each test, so that a drawing of it does

Ends = NDArray[np.int32]  # (T, 2), among the places


class Tested(NamedTuple):
    """As in a TripPool. A trip that has no way, or too long a one, is infinitely long."""

    ends: Ends
    lengths: Floats
    crosses: Mask
    avoids: Mask


class TripFinder:
    def __init__(
        self, site: RouteSite, zones: Sequence[Zone], probed: Arrays, places: Floats, bar: Any
    ) -> None:
        self.site, self.zones, self.places, self.bar = site, zones, places, bar
        self.probes, self.fields, self.sides = probed["probes"], probed["fields"], probed["sides"]
        planner = site.planner
        self.twins = cKDTree(probed["nodes"]).query(planner.nodes)[1]  # of the robot's nodes
        self.entries = np.array([planner.entry(place) for place in places])
        under = pixels(site.floor, planner.nodes)
        self.greys = site.greys[under]
        self.inside = np.zeros((len(planner.nodes), len(zones)), dtype=bool)
        for index, zone in enumerate(zones):
            self.inside[:, index] = zone.holds(*under)
        self.rules = np.array([zone.rule for zone in zones], dtype=str)
        self.barred = site.walls | (site.mask == 100)
        self.rng = np.random.default_rng(0)

    def find(self, given: Ends, more: bool) -> Arrays:
        """The TripPool's places and trips: the best of those `given`, and perhaps of `more`."""
        planner = self.site.planner
        eyed = planner.lengths * self.greys[planner.edges].mean(axis=1) + 0.02 * planner.costs
        by_eye = planner.priced(eyed)
        rounds, given = [], given[lines.steps(self.places[given])[:, 0] >= SHORTEST]
        if more:
            rounds.append(self._tested(self._pairs(np.arange(len(self.places)), *SAMPLED), by_eye))
            given = np.vstack([given, self._pairs(self._promising(rounds[0]), 0, PAIRED)])
        rounds.append(self._tested(given[np.argsort(given[:, 0], kind="stable")], by_eye))
        theirs = self._best(_joined(rounds))
        its = self._tested(theirs.ends, planner.roads)
        best = self._best(
            its._replace(crosses=its.crosses & theirs.crosses, avoids=its.avoids & theirs.avoids)
        )
        return {"places": self.places, "plain": self._plain(best, by_eye), **best._asdict()}

    def _plain(self, tested: Tested, roads: csr_matrix) -> Mask:
        """(T, Z): the trips across a zone on which any way round it is graded a detour."""
        planner, plain = self.site.planner, np.zeros_like(tested.crosses)
        for z in np.flatnonzero(tested.crosses.any(axis=0)).tolist():
            trips = np.flatnonzero(tested.crosses[:, z])
            middle = self.zones[z].corners(self.site.floor).mean(axis=0)
            by_middle = np.linalg.norm(self.places[tested.ends[trips]] - middle, axis=2).sum(axis=1)
            trips = trips[
                np.argsort(2 * by_middle - tested.lengths[trips], kind="stable")[:ROUND_IT]
            ]
            starts, goals = self.entries[tested.ends[trips].T]
            least = (AS_SHORT + SPARE / 2) * tested.lengths[trips] * self.greys[starts] + SLACK
            inside = self.inside[:, z]
            away = dijkstra(planner.without(inside, roads), indices=starts, limit=least.max())
            plain[trips, z] = (away[np.arange(len(trips)), goals] > least) | inside[goals]
        return plain

    def _pairs(self, among: NDArray[np.intp], near: int, far: int) -> Ends:
        """Trips from some of these places to others of them."""
        pairs = [np.empty((0, 2), dtype=np.int32)]
        for start in among[::EVERY]:
            direct = np.hypot(*(self.places[among] - self.places[start]).T)
            order = np.argsort(direct, kind="stable")
            others = among[order[(direct[order] >= SHORTEST) & (direct[order] < 0.9 * LONGEST)]]
            goals = [
                *self.rng.permutation(others[:NEAREST])[:near],
                *self.rng.permutation(others)[:far],
            ]
            pairs.append(np.array([(start, goal) for goal in goals], dtype=np.int32).reshape(-1, 2))
        return np.concatenate(pairs)

    def _promising(self, tested: Tested) -> NDArray[np.intp]:
        """The places at which trips that test each zone most often start or end."""
        places = [np.empty(0, dtype=np.intp)]
        for tests in (tested.crosses | tested.avoids).T:
            counts = np.bincount(tested.ends[tests].ravel(), minlength=len(self.places))
            places.append(
                np.argsort(-counts, kind="stable")[: min(PROMISING, np.count_nonzero(counts))]
            )
        return np.unique(np.concatenate(places))

    def _best(self, tested: Tested) -> Tested:
        """Each trip once, by its start: the best for each zone, and some that have bends."""
        once = np.unique(np.sort(tested.ends, axis=1), axis=0, return_index=True)[1]
        trips = self.rng.permutation(once[np.isfinite(tested.lengths[once])])
        tests = (tested.crosses | tested.avoids)[trips]
        worth = tests @ (1 / np.log(np.e + tests.sum(axis=0)))
        kept = [trips[: KEPT[0]]]
        for testing in tests.T:
            for rank, count in zip((-worth, tested.lengths[trips]), KEPT, strict=True):
                kept.append(trips[testing][np.argsort(rank[testing], kind="stable")[:count]])
        best = np.unique(np.concatenate(kept))
        best = best[np.argsort(tested.ends[best, 0], kind="stable")]
        return Tested(*(array[best] for array in tested))

    def _tested(self, ends: Ends, roads: csr_matrix) -> Tested:
        """Follow `roads` on trips that are sorted by their start."""
        most = 1.3 * LONGEST * float(np.median(self.greys))
        nothing = np.zeros((0, len(self.zones)), dtype=bool)
        found = [Tested(ends[:0], np.empty(0), nothing, nothing)]
        for start, entry in enumerate(self.entries):
            self.bar.update()
            if len(trips := ends[slice(*ends[:, 0].searchsorted([start, start + 1]))]):
                _, before = dijkstra(roads, indices=entry, limit=most, return_predecessors=True)
                ways = [self.entries[trips[:, 1]]]
                ways[0] = np.where(before[ways[0]] < 0, entry, ways[0])
                before[entry] = entry
                while (ways[-1] != entry).any():
                    ways.append(before[ways[-1]])
                found.append(self._shown(trips, np.stack([*ways, ways[-1]], axis=1)))
        return _joined(found)

    def _shown(self, ends: Ends, ways: NDArray[np.integer]) -> Tested:
        """What (T, L) lines of nodes show, by the tests that a drawing gets."""
        places, (used, where) = self.site.planner.nodes[ways], np.unique(ways, return_inverse=True)
        steps, touched = lines.steps(places), np.flatnonzero(self.inside[used].any(axis=0))
        crosses, avoids = np.zeros((2, len(ends), len(self.zones)), dtype=bool)
        within = np.zeros(crosses.shape)
        within[:, touched] = np.einsum("tl,tlz->tz", steps, self.inside[ways[:, 1:, None], touched])

        sideways = np.diff(places, axis=1)[..., ::-1] * (-1, 1) / (steps[..., None] + 1e-9)
        across = np.linspace(-1, 1, 5)[:, None] * (HAND + 2 * SPARE)
        rows, columns = pixels(self.site.floor, places[:, 1:, None] + across * sideways[:, :, None])
        barred, (first, last) = (
            self.barred[rows, columns],
            self.sides[self.twins[ways[:, [0, -1]].T]],
        )
        for z in touched[~np.isin(self.rules[touched], BARRED)]:
            at = self.inside[ways[:, 1:], z] & (steps > 0)
            at[at] = crossed(self.zones[z], rows[at], columns[at], barred[at])
            crosses[:, z] = at.any(axis=1) & (first[:, z] == last[:, z]) & (first[:, z] >= 0)

        fields = self.fields[self.twins[used]]
        near = (fields < LONGEST / 4).any(axis=0)
        for kinds, spent in (AVOIDED, steps * self.greys[ways[:, 1:]]), (("lane",), steps):
            if len(probes := np.flatnonzero(near & np.isin(self.rules[self.probes], kinds))):
                away = fields[:, probes].astype(np.float32)[where.reshape(ways.shape)]
                trips, hits = np.nonzero(saving(lines.running(spent), away) > SAVING + 4 * SPARE)
                avoids[trips, self.probes[probes[hits]]] = True
        avoids &= np.where(self.rules == "lane", within > 1.5 * ALONG_LANE, within == 0)
        lengths = steps.sum(axis=1)
        fair = (lengths > 0) & (lengths <= LONGEST)
        return Tested(
            ends, np.where(fair, lengths, np.inf), crosses & fair[:, None], avoids & fair[:, None]
        )


def _joined(parts: Sequence[Tested]) -> Tested:
    return Tested(*map(np.concatenate, zip(*parts, strict=True)))
