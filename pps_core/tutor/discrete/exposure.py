"""Where a person could answer from memory, and so prove nothing about a rule."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from pps_core.discrete.candidates import Candidates
from pps_core.discrete.task import Task
from pps_core.tutor.cache import per_task
from pps_core.tutor.discrete.splits import around

# What a person has had of a state. A hinted one was answered wrongly, and may have been told since,
# or it looks like one that was met. A known one was answered rightly.
FRESH, HINTED, KNOWN, SHOWN = range(4)


@dataclass(frozen=True, eq=False)
class Exposure:
    """A right answer counts against a mistake only if the state is fresh.

    Once none is left in which the mistake shows, each hinted one must be answered rightly. Then
    the others count, since to remember them all is to know what the robot does.
    """

    candidates: Candidates  # with the taught policy as their base
    levels: dict[int, int]  # of the states that are not FRESH
    counts: NDArray[np.intp]  # (4, K): at each level, the states in which each candidate is wrong

    @classmethod
    def start(cls, task: Task, taught: int) -> "Exposure":
        counts = np.zeros((SHOWN + 1, len(task.candidates)), dtype=np.intp)
        counts[FRESH] = wrong_counts(task, taught)
        return cls(around(task, taught), {}, counts)

    @cached_property
    def floors(self) -> NDArray[np.intp]:
        """(K,): the lowest level among the states in which each candidate is wrong."""
        return (self.counts > 0).argmax(axis=0)

    @cached_property
    def arrays(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """The keys and the values of `levels`."""
        return np.fromiter(self.levels, np.intp), np.fromiter(self.levels.values(), np.intp)

    def last_unshown(self, candidate: int, most: int) -> list[int]:
        """The states in which a candidate is wrong and that were not shown, unless over `most`."""
        if self.counts[:SHOWN, candidate].sum() > most:
            return []
        departures = self.candidates.departures
        states = departures.indices[slice(*departures.indptr[candidate : candidate + 2])].tolist()
        return [s for s in states if self.levels.get(s) != SHOWN and candidate in self.wrong_in(s)]

    def counted(self, state: int) -> NDArray[np.bool_]:
        """(K,): whether a right answer in this state counts against each candidate."""
        level = self.levels.get(state, FRESH)
        return (self.floors >= level) & (level != HINTED)

    def answered(self, state: int, right: bool) -> "Exposure":
        return self.raised([state], KNOWN) if right else self._moved({state: HINTED})

    def raised(self, states: Sequence[int], level: int) -> "Exposure":
        """With these states at least at this level."""
        return self._moved({s: level for s in states if self.levels.get(s, FRESH) < level})

    def wrong_in(self, state: int) -> NDArray[np.integer]:
        """The candidates that are wrong in a state."""
        departing, followed = self.candidates.departing(state)
        preferred = self.candidates.preferred
        return departing[preferred[followed] != preferred[self.candidates.base[state]]]

    def _moved(self, levels: dict[int, int]) -> "Exposure":
        if not levels:
            return self
        counts = self.counts.copy()
        for state, level in levels.items():
            wrong = self.wrong_in(state)
            counts[self.levels.get(state, FRESH), wrong] -= 1
            counts[level, wrong] += 1
        return Exposure(self.candidates, self.levels | levels, counts)


@per_task
def wrong_counts(task: Task, taught: int) -> NDArray[np.intp]:
    """(K,): in how many of `task.states` each candidate prefers another action."""
    candidates = around(task, taught)
    departures, policy = candidates.departures, candidates.policy(taught)
    asked = np.zeros(len(policy), dtype=bool)
    asked[task.states] = True
    counts = np.empty(len(candidates), dtype=np.intp)
    for candidate in range(len(candidates)):
        span = slice(*departures.indptr[candidate : candidate + 2])
        where, theirs = departures.indices[span], candidates.preferred[departures.data[span] - 1]
        counts[candidate] = np.count_nonzero((theirs != policy[where]) & asked[where])
    return counts
