"""Trips that are made up when a lesson needs them, each to test one mistake."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice

import numpy as np

from pps_core.domains.routes.pool import Proposal
from pps_core.maps import lines
from pps_core.scene import Obstacle, Place

KEPT = 8192


@dataclass(frozen=True)
class Drill:
    """A trip on which whoever holds a certain mistake draws wrongly."""

    start: Place
    goal: Place
    obstacles: tuple[Obstacle, ...]

    @classmethod
    def of(cls, proposal: Proposal) -> "Drill":
        start, goal = lines.as_places(proposal.way[[0, -1]])
        return cls(start, goal, proposal.obstacles)


class Drills:
    """Each candidate has another for each variant. The candidate 0's only have an obstacle."""

    def __init__(
        self,
        proposed: Callable[[int, np.random.Generator], Iterator[Proposal]],
        is_fair: Callable[[int, Proposal], bool],
    ) -> None:
        self._proposed, self._is_fair = proposed, is_fair
        self.drill, self._first = lru_cache(KEPT)(self._drill), lru_cache(KEPT)(self._propose)

    def sketch(self, candidate: int, variant: int) -> Drill | None:
        """What a drill will most likely be, in a fraction of the time."""
        first = self._first(candidate, variant)
        return Drill.of(first) if first else None

    def _drill(self, candidate: int, variant: int) -> Drill | None:
        """None if none is found. The variant 0 is sought hardest: it tells whether there is any."""
        first = self._first(candidate, variant)
        found = (
            chain([first], islice(self._proposals(candidate, variant), 1, None)) if first else ()
        )
        return next((Drill.of(p) for p in found if self._is_fair(candidate, p)), None)

    def _propose(self, candidate: int, variant: int) -> Proposal | None:
        return next(self._proposals(candidate, variant), None)

    def _proposals(self, candidate: int, variant: int) -> Iterator[Proposal]:
        rng = np.random.default_rng([candidate, variant])
        rounds = (self._proposed(candidate, rng) for _ in range(1 if variant else 3))
        return chain.from_iterable(rounds)
