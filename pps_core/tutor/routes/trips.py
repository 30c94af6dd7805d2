"""Chooses the next trip to draw, and says which trips are evidence."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from pps_core.domains.routes import obstacles as blocking
from pps_core.domains.routes.task import RouteTask
from pps_core.domains.routes.trips.drills import Drill
from pps_core.maps import lines
from pps_core.maps.lines import Floats
from pps_core.tutor.routes.events import Trip
from pps_core.tutor.routes.items import WAY

FRESH = 3.0  # metres; a shown route that passes nearer to both ends of a trip could be copied
FIRST_DRILLS = 8  # people begin at one of so many for each item, so that few need to be made
TRIED = 6, 40  # drills that are looked at for a fresh one: usually, and when one must be
ROUNDS = 5, 60  # of planning: for each item that is left, and at most
EFFORT = 100.0  # metres of route that double the cost of a question
LUCK = 1.25  # the most by which chance raises a trip's worth, so that people get different ones


@dataclass(frozen=True, eq=False)
class TripChooser:
    """The pool's trips test several items at once. A drill tests one, and leaves no doubt."""

    task: RouteTask
    drills: bool
    seed: int
    novelty: Floats  # (T,) each trip's metres from a shown route, up to FRESH; below 0 once asked
    shown: tuple[Floats, ...] = ()
    past: tuple[Trip, ...] = ()

    @classmethod
    def start(cls, task: RouteTask, drills: bool, seed: int) -> "TripChooser":
        return cls(task, drills, seed, np.full(len(task.pool.ends), FRESH))

    def asked(self, trip: Trip) -> "TripChooser":
        novelty = self.novelty.copy()
        novelty[self._rows(trip)] = -1 - len(self.past)
        return replace(self, novelty=novelty, past=(*self.past, trip))

    def watched(self, route: Floats) -> "TripChooser":
        pool = self.task.pool
        away = lines.distances(pool.places, route)[pool.ends].max(axis=1)
        return replace(self, novelty=np.minimum(self.novelty, away), shown=(*self.shown, route))

    def tests(self, trip: Trip) -> list[str]:
        """The items that the robot's route on a trip bears on."""
        tested = self.task.tests[self._rows(trip)].nonzero()[1].tolist()
        return [*trip.tests, *(self.task.names[candidate] for candidate in tested)]

    def counts(self, trip: Trip, name: str, doubted: bool) -> bool:
        """Whether a right drawing is evidence on an item: it is fresh, or no trip is fresher."""
        if name in trip.tests:
            return True
        if name == WAY and self.task.site.conduct and not trip.obstacles and self._usual(WAY):
            return False  # a lesson on the robot's conduct has a blocked way drawn
        rows, fair = self._rows(trip), self._fair(name, doubted)
        if doubted and len(rows) and not np.isin(rows, fair).any():
            return False
        fresh = trip not in self.past and self._novelty(trip) >= FRESH
        best = len(rows) and self.novelty[rows[0]] >= self.novelty[fair].max(initial=-np.inf)
        return fresh or bool(best and not self._usual(name))

    def can_tell(self, name: str) -> bool:
        """Whether there is a trip on which someone who has an item wrong is told so."""
        return bool(len(self._fair(name, True)) or self._usual(name))

    def is_spent(self, name: str) -> bool:
        """Whether every trip that tests an item could be copied from a route that was shown."""
        if (self.novelty[self._fair(name, True)] >= FRESH).any():
            return False
        return not ((drill := self._drill(name, True)) and self._novelty(drill) >= FRESH)

    def choose(
        self,
        needs: Mapping[str, int],
        doubted: Collection[str],
        waiting: Collection[str],
        turn: int,
        unproved: Collection[str] = (),
    ) -> Trip:
        """The trip that does most for the drawings that each item `needs`.

        For those that are `unproved`, a fresh one is sought hardest.
        """
        rng, fresh = np.random.default_rng([self.seed, 1, turn]), {}
        luck = rng.uniform(1, LUCK, len(self.novelty))
        for name in needs:
            rows = self._fair(name, name in doubted)
            fresh[name] = rows[self.novelty[rows] >= FRESH]
        # Drills come first, since what follows them may as well be asked in between.
        for name in needs:
            alone = name == WAY and len(needs) == 1
            drilled = alone or (name != WAY and (name in doubted or not len(fresh[name])))
            drill = self._drill(name, name in unproved) if drilled else None
            if drill and (self._novelty(drill) >= FRESH or not len(fresh[name])):
                return drill
            if not len(fresh[name]) and len(rows := self._fair(name, name in doubted)):
                fresh[name] = rows[[self.novelty[rows].argmax()]]
        scores = self.worth(
            {name: rows for name, rows in fresh.items() if name != WAY}, needs, luck
        )
        scores += 1e-3 * luck * (0.1 + self.task.pool.bends) * (self.novelty >= FRESH)
        scores[fresh.get(WAY, [])] += 1e-2
        for name in waiting:
            scores[self._fair(name, False) if name != WAY else []] *= 0.5
        return Trip(*self.task.pool.trip(int((scores + 1e-6 * self.novelty).argmax())))

    def worth(
        self, fresh: Mapping[str, NDArray[np.integer]], needs: Mapping[str, int], luck: Floats
    ) -> Floats:
        """(T,): each trip's part in a short plan that tests all these items.

        The plan is a fractional set cover by multiplicative weights: take the best trip, make what
        it tests count less, and repeat. So a trip is valued for what few others test.
        """
        tests = np.zeros((len(luck), len(fresh)), dtype=np.float32)
        for column, rows in enumerate(fresh.values()):
            tests[rows, column] = 1
        value = luck / (1 + self.task.pool.lengths / EFFORT)
        weights, plan = np.ones(len(fresh), dtype=np.float32), np.zeros(len(luck))
        left = np.array([needs[name] for name in fresh])
        for _ in range(min(ROUNDS[0] * len(fresh), ROUNDS[1])):
            best = int((value * (tests @ weights)).argmax())
            weights *= 0.6 ** (tests[best] / left)
            plan[best] += 1
        return np.sqrt(plan) * tests.sum(axis=1)

    def _fair(self, name: str, doubted: bool) -> NDArray[np.integer]:
        """The pool's trips that test an item; if it is doubted, only those that leave no doubt."""
        task = self.task
        if name == WAY:
            return np.flatnonzero(task.pool.bends >= min(task.pool.bends.max(), 0.05))
        [candidate] = task.numbered([name])
        rows = task.tests.indices[slice(*task.tests.indptr[candidate : candidate + 2])]
        mistake = task.mistakes[candidate - 1]
        if doubted and mistake.refuted_by == "crosses":
            return rows[task.pool.plain[rows, mistake.zone]]
        return rows

    def _usual(self, name: str) -> Drill | None:
        """An item's first drill, if it has any."""
        return self.task.drill(sum(self.task.numbered([name])), 0) if self.drills else None

    def _drill(self, name: str, hard: bool = False) -> Trip | None:
        """The freshest of this person's next few."""
        if not (usual := self._usual(name)):
            return None
        candidate = sum(self.task.numbered([name]))  # 0 for the way
        used = sum(name in trip.tests for trip in self.past)
        first, stale = (self.seed + candidate) % FIRST_DRILLS + used, {}

        def trip_of(drill: Drill) -> Trip:
            return Trip(drill.start, drill.goal, drill.obstacles, (name,))

        def freshness(drill: Drill | None) -> float:
            return (
                self._novelty(trip_of(drill)) if drill and trip_of(drill) not in self.past else -1
            )

        for variant in range(first, first + TRIED[hard or bool(self.task.site.network)]):
            stale[variant] = freshness(self.task.sketch(candidate, variant))
            if stale[variant] >= FRESH:
                stale[variant] = freshness(drill := self.task.drill(candidate, variant))
                if drill and stale[variant] >= FRESH:
                    return trip_of(drill)
        drills = (self.task.drill(candidate, v) for v in sorted(stale, key=lambda v: -stale[v]))
        return trip_of(next((drill for drill in drills if drill and freshness(drill) >= 0), usual))

    def _novelty(self, trip: Trip) -> float:
        """A shown route is no help where a copy would meet an obstacle."""
        ends, away = np.array([trip.start, trip.goal]), [FRESH]
        for route in self.shown:
            gaps = np.linalg.norm(route[:, None] - ends, axis=2)
            if (gap := float(gaps.min(axis=0).max())) < FRESH:
                first, last = gaps.argmin(axis=0)
                part = route[first : last + 1] if first <= last else route[last : first + 1][::-1]
                copy = lines.divided(np.vstack([ends[0], part, ends[1]]), 0.1)
                away += [gap] * (not blocking.within(copy, trip.obstacles).any())
        return min(away)

    def _rows(self, trip: Trip) -> NDArray[np.intp]:
        rows = self.task.pool.trips_between(trip.start, trip.goal)
        return rows[:0] if trip.obstacles else rows
