"""How a task's candidates stand to the policy being taught, and to each other."""

import numpy as np
from numpy.typing import NDArray

from pps_core.discrete.task import Task
from pps_core.tutor.cache import per_task
from pps_core.tutor.discrete.splits import around, splits


@per_task
def wrong_candidates(task: Task, taught: int) -> NDArray[np.bool_]:
    """(K,): the candidates that prefer another action than the taught one in some state."""
    table, preferred = splits(task, taught), task.candidates.preferred.astype(np.int32)
    departures = table.departures
    right = preferred[table.base][departures.indices]
    return _any(preferred[departures.data - 1] != right, departures.indptr)


@per_task
def parts(task: Task, taught: int, whole: int) -> NDArray[np.bool_]:
    """(K,): the candidates whose every departure from the taught policy `whole` also makes."""
    candidates = around(task, taught)
    departures = candidates.departures
    differs = (
        candidates.preferred[departures.data - 1] != candidates.policy(whole)[departures.indices]
    )
    return ~_any(differs, departures.indptr)


def _any(flags: NDArray[np.bool_], starts: NDArray[np.integer]) -> NDArray[np.bool_]:
    return np.array([part.any() for part in np.split(flags, starts[1:-1])])
