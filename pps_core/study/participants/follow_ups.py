"""When a worker's next short check opens, and when it is overdue."""

from collections.abc import Sequence
from dataclasses import dataclass

DAY = 86_400.0  # seconds
GRACE = 3.0  # the fewest days for which a check is open before it is overdue


@dataclass(frozen=True)
class FollowUp:
    """Times are seconds since 1970."""

    opens: float
    overdue: float


def next_follow_up(days: Sequence[float], passes: Sequence[float], since: float) -> FollowUp | None:
    """Each is some `days` after a whole lesson, and the last gap repeats. None if there are none.

    A late check puts the next off, so that half the usual gap is left. Each stays open for half of
    its gap too.

    Args:
        passes: The times of that lesson and of every pass after it.
        since: When these days were set. No check was open before.
    """
    if not days:
        return None
    gaps = [DAY * (later - earlier) for earlier, later in zip([0, *days], days, strict=False)]
    gap, done = gaps[0], 0
    planned = opens = passes[0] + gap
    for time in passes[1:]:
        if time >= opens:
            done += 1
            gap = gaps[min(done, len(gaps) - 1)]
            planned += gap
            opens = max(planned, time + gap / 2)
    return FollowUp(opens, max(opens, since) + max(gap / 2, GRACE * DAY))
