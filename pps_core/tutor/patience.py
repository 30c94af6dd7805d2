"""When more of the same lesson would not help, and a person needs their trainer."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

RELAPSES = 10  # corrections of one mistake, after each of which it was made again
MISSES = 7  # wrong answers in one state
REPEATS = 10  # answers in one state
UNEXPLAINED = 30  # wrong answers in all, if no candidate accounts for them


@dataclass(frozen=True)
class Patience:
    """What has gone wrong in this try."""

    asked: tuple[int, ...] = ()  # states
    missed: tuple[int, ...] = ()
    corrected: frozenset[int] = frozenset()  # the candidates shown wrong since they were last seen
    relapses: tuple[int, ...] = ()  # candidates

    def watched(self, corrected: Iterable[int]) -> "Patience":
        return replace(self, corrected=self.corrected.union(corrected))

    def answered(self, state: int) -> "Patience":
        return replace(self, asked=(*self.asked, state))

    def erred(self, state: int, blamed: Iterable[int]) -> "Patience":
        """After a wrong answer, which probably came from the candidates `blamed`."""
        again = self.corrected.intersection(blamed)
        asked, missed = (*self.asked, state), (*self.missed, state)
        return Patience(asked, missed, self.corrected - again, (*self.relapses, *again))

    def spent(self, fits: bool) -> bool:
        limits = (self.relapses, RELAPSES), (self.missed, MISSES), (self.asked, REPEATS)
        if any(max(Counter(events).values(), default=0) >= limit for events, limit in limits):
            return True
        return not fits and len(self.missed) >= UNEXPLAINED
