"""The limit on new sessions from one address."""

import time
from collections import Counter
from collections.abc import Callable

from pps_core.errors import Cause, Refusal
from pps_core.language import say
from pps_core.study.messages import Join

NEW_SESSIONS = 1000  # from one address in one window
WINDOW = 60.0  # seconds


class Throttle:
    """Counts attempts to start. An ID and key that were let in before are resuming, and free."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._window_ends = clock() + WINDOW
        self._attempts: Counter[str] = Counter()
        self._known: set[int] = set()  # hashes, so that no ID outlives its withdrawal here

    def check(self, address: str, join: Join) -> None:
        if hash((join.participant, join.key)) in self._known:
            return
        now = self._clock()
        if now >= self._window_ends:
            self._window_ends = now + WINDOW
            self._attempts.clear()
        self._attempts[address] += 1
        if self._attempts[address] > NEW_SESSIONS:
            raise Refusal(
                Cause.TOO_MANY,
                say(
                    "over {most} sessions were started from your network within a minute; try"
                    " again in {seconds} seconds",
                    most=str(NEW_SESSIONS),
                    seconds=round(self._window_ends - now + 1),
                ),
            )

    def remember(self, join: Join) -> None:
        self._known.add(hash((join.participant, join.key)))
