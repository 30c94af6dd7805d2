"""When more of the same lesson would not help, and a person needs their trainer."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

RELAPSES = 10  # corrections of one mistake, after each of which it was made again
MISSES = 7  # wrong answers in one state
OFTEN, REPEATS = 4, 10  # answers in one state, after which it is avoided; and the most
UNEXPLAINED = 30  # wrong answers in all, if no candidate accounts for them


@dataclass(frozen=True)
class Patience:
    """What has been tried in vain since the lesson began, or was renewed."""

    asked: tuple[int, ...] = ()  # states, as are the next two
    missed: tuple[int, ...] = ()
    worn: tuple[int, ...] = ()  # those asked OFTEN
    corrected: frozenset[int] = frozenset()  # the candidates shown wrong since they were last seen
    relapses: tuple[int, ...] = ()  # candidates

    def watched(self, corrected: Iterable[int]) -> "Patience":
        return replace(self, corrected=self.corrected.union(corrected))

    def answered(self, state: int) -> "Patience":
        worn = self.worn + (state,) * (self.asked.count(state) + 1 == OFTEN)
        return replace(self, asked=(*self.asked, state), worn=worn)

    def erred(self, state: int, blamed: Iterable[int]) -> "Patience":
        """After a wrong answer, which probably came from the candidates `blamed`."""
        again = self.corrected.intersection(blamed)
        return replace(
            self.answered(state),
            missed=(*self.missed, state),
            corrected=self.corrected - again,
            relapses=(*self.relapses, *again),
        )

    def spent(self, fits: bool) -> bool:
        limits = (self.relapses, RELAPSES), (self.missed, MISSES), (self.asked, REPEATS)
        if any(max(Counter(events).values(), default=0) >= limit for events, limit in limits):
            return True
        return not fits and len(self.missed) >= UNEXPLAINED
