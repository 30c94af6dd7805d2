"""Every demonstration that could be shown, and what each says about every candidate."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_matrix, csr_matrix

from pps_core.discrete.candidates import Candidates
from pps_core.discrete.task import Task
from pps_core.tutor.cache import per_task
from pps_core.tutor.discrete.splits import around, blur, refilled
from pps_core.tutor.events import Explanation

IMPOSSIBLE = 1e-30  # stands for a probability of 0 where a logarithm is taken


@dataclass(frozen=True, eq=False)
class Runs:
    """One policy's run from each of a task's N states. Row i starts in `task.states[i]`."""

    policy: NDArray[np.integer]  # (S,) its actions
    steps: NDArray[np.int32]  # (N, H) the states in which it acts; -1 after the last
    ends: NDArray[np.int32]  # (N,) where the last action leads

    def explanation(self, row: int, reason: str = "") -> Explanation:
        """The run in one row."""
        states = self.steps[row][self.steps[row] >= 0]
        actions = self.policy[states]
        end = int(self.ends[row])
        return Explanation(tuple(states.tolist()), tuple(actions.tolist()), end, reason)

    def visits(self) -> csr_matrix:
        """(N, S): 1 where a run acts in a state."""
        taken = self.steps >= 0
        starts = np.r_[0, taken.sum(axis=1).cumsum()]
        shape = len(self.steps), len(self.policy)
        return csr_matrix((np.ones(starts[-1]), self.steps[taken], starts), shape=shape)


@per_task
def runs(task: Task, taught: int, horizon: int) -> Runs:
    """Follow a candidate until it rests, loops or leaves `task.states`, or for `horizon` steps.

    Where actions slip, each run is one draw from the dynamics, and the same for every tutor.
    """
    task.require_runs(taught)
    policy = task.candidates.policy(taught)
    inside = np.zeros(len(policy), dtype=bool)
    inside[task.states] = True
    rng = np.random.default_rng(0)
    ends = task.states.astype(np.int32)
    going = np.arange(len(ends))
    columns: list[NDArray[np.int32]] = []
    while len(going) and len(columns) < horizon:
        here = ends[going]
        columns.append(np.full(len(ends), -1, dtype=np.int32))
        columns[-1][going] = here
        ends[going] = there = task.dynamics.sample(policy, rng)[here]
        new = inside[there]
        for earlier in columns:
            new &= earlier[going] != there
        going = going[new]
    return Runs(policy, np.stack(columns, axis=1), ends)


@per_task
def doubts(task: Task, taught: int, horizon: int, smoothing: float) -> csc_matrix:
    """(N, K): 1 - Pr(run | candidate) / Pr(run | taught). It is 0 wherever the two agree."""
    run, candidates = runs(task, taught, horizon), around(task, taught)
    smoothed = blur(candidates.distributions, smoothing, len(task.choices))
    logs = np.log(np.maximum(smoothed, IMPOSSIBLE))
    departures = candidates.departures.T
    ratios = logs[departures.data - 1, run.policy.astype(np.int32)[departures.indices]]
    ratios -= logs[candidates.base, run.policy][departures.indices]
    result = run.visits().tocsc() @ refilled(departures, ratios)
    np.negative(np.expm1(result.data, out=result.data), out=result.data)
    return result


def doubt_of(candidates: Candidates, run: Explanation) -> NDArray[np.float64]:
    """(K,): the same for any one run, with the taught policy as the base, and never below 0."""
    logs = np.zeros(len(candidates))
    for state, action in zip(run.states, run.actions, strict=True):
        departing, followed = candidates.departing(state)
        chances = np.maximum(candidates.distributions[followed, action], IMPOSSIBLE)
        usual = max(candidates.distributions[candidates.base[state], action], IMPOSSIBLE)
        logs[departing] += np.log(chances / usual)
    return -np.expm1(np.minimum(logs, 0))
