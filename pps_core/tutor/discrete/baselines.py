"""Teachers that ask nothing, to compare with. Each shows everyone the same demonstrations.

Like `generic`, they can pose quizzes, so that all arms of a study have the same procedure.
"""

import logging
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import dijkstra

from pps_core.discrete.candidates import Candidates
from pps_core.discrete.task import COMPUTED_VALUES, Task
from pps_core.errors import InputError
from pps_core.tutor.cache import per_task
from pps_core.tutor.discrete.paper import Generic
from pps_core.tutor.discrete.runs import runs
from pps_core.tutor.events import Explanation
from pps_core.tutor.options import switch, whole

BY_OUR_VALUES = "That is by values that PPS computed, not the agent's own."

logger = logging.getLogger(__name__)


@dataclass(eq=False, kw_only=True)
class Summary(Generic):
    """A list of runs that sums up one policy. It starts anew after a software update."""

    needs_values: ClassVar[bool] = False

    every_step: bool = True

    def __post_init__(self) -> None:
        super().__post_init__()
        self.previous = self.task.previous
        self.first = 0  # the first of `shown` that is of the taught policy

    def teach(self, candidate: int) -> None:
        if candidate != self.taught:
            self.previous, self.first = self.taught, len(self.shown)
        super().teach(candidate)

    @property
    def summary(self) -> tuple[Explanation, ...]:
        """What has been shown of the taught policy."""
        return self.shown[self.first :]

    def views(self) -> NDArray[np.intp]:
        """(S,): how often the summary has shown each state."""
        seen = np.array([state for run in self.summary for state in run.states], dtype=np.intp)
        return np.bincount(seen, minlength=len(self.runs.policy))

    def require_values(self, name: str) -> None:
        if self.task.values is None:
            raise InputError(
                f"{name} needs action values, and this task has none; "
                "give the task values, or use set_cover"
            )
        _say_whose_values(self.task)

    def best_run(self, scores: NDArray[np.floating], reason: str = "") -> Explanation:
        computed = self.needs_values and self.task.computed_values
        return super().best_run(scores, f"{reason} {BY_OUR_VALUES}" if computed else reason)


@dataclass(eq=False, kw_only=True)
class Random(Summary):
    """Runs from random states, none twice until all are used.

    Weakness: on a large site most runs show nothing that anyone doubts.
    """

    def choose_demonstration(self) -> Explanation:
        return self.best_run(np.zeros(len(self.task.states)), "It was drawn at random.")


@dataclass(eq=False, kw_only=True)
class Highlights(Summary):
    """HIGHLIGHTS (Amir and Amir 2018): the states where the choice of action matters most.

    I(s) = max_a Q(s, a) - min_a Q(s, a). Each is shown in the middle of a run, and a state that
    has been shown is skipped until all have been.

    Weakness: what matters to the robot need not be what the person has got wrong.
    """

    needs_values = True

    second_best: bool = False  # subtract the second-best value instead of the worst

    def __post_init__(self) -> None:
        super().__post_init__()
        switch("second_best", self.second_best)
        self.require_values("HIGHLIGHTS")

    def eligible(self) -> NDArray[np.bool_]:
        """(N,): which of `task.states` may be the next highlight."""
        views = self.views()[self.task.states]
        return views == views.min()

    def choose_demonstration(self) -> Explanation:
        importance = _importance(self.task, self.taught, self.second_best)
        state = self.best_run(np.where(self.eligible(), importance, -np.inf)).states[0]
        rows, places = np.nonzero(self.runs.steps == state)
        centred = np.full(len(importance), -np.inf)
        centred[rows] = -np.abs(places - self.horizon // 2)
        return self.best_run(centred, "It passes a state where the choice of action matters most.")


@dataclass(eq=False, kw_only=True)
class DiverseHighlights(Highlights):
    """HIGHLIGHTS-DIV (Amir and Amir 2018): the same, but only states far from all those shown.

    When none is far enough, the farthest will do.

    Weakness: two rules that apply side by side count as one.
    """

    spacing: int = 4  # the fewest steps between a highlight and any state that has been shown

    def __post_init__(self) -> None:
        super().__post_init__()
        whole("spacing", self.spacing, 1)

    def eligible(self) -> NDArray[np.bool_]:
        unseen, seen = super().eligible(), np.flatnonzero(self.views())
        if not len(seen):
            return unseen
        steps = dijkstra(_moves(self.task), False, seen, unweighted=True, min_only=True)
        steps = np.minimum(steps[self.task.states], self.spacing)
        return unseen & (steps == steps[unseen].max())


@dataclass(eq=False, kw_only=True)
class Disagreements(Summary):
    """DISAGREEMENTS (Amitai and Amir 2022): where two policies part, and end farthest apart.

    I(s) = |V(end of one's run) - V(end of the other's)|, with V the sum of both policies' values,
    each scaled from 0 to 1. The other policy is the one before the software update. A task with
    no update takes every wrong candidate in turn.

    Weakness: it corrects only a person who believes in that other policy.
    """

    needs_values = True

    def __post_init__(self) -> None:
        super().__post_init__()
        self.require_values("DISAGREEMENTS")
        if self.task.bank:
            raise InputError("DISAGREEMENTS runs two policies, and a recording holds only one")

    def choose_demonstration(self) -> Explanation:
        rivals = _refutable(self.task, self.taught, self.horizon)
        if not len(rivals):
            return self.best_run(np.zeros(len(self.task.states)), "No candidate acts otherwise.")
        rival = int(self.rng(3).permutation(rivals)[len(self.summary) % len(rivals)])
        if self.previous is not None and self.previous in rivals:
            rival = self.previous
        rows, gaps = _partings(self.task, self.taught, rival, self.horizon)
        views = self.views()[self.task.states[rows]]
        scores = np.full(len(self.task.states), -np.inf)
        scores[rows] = np.where(views == views.min(), gaps, -np.inf)
        return self.best_run(scores, f"Here the robot parts from {self.task.names[rival]}.")


@dataclass(eq=False, kw_only=True)
class SetCover(Summary):
    """After SCOT (Brown and Niekum 2019): the run that refutes most candidates not yet refuted.

    Once all are refuted it covers them again, and equal runs go by what they add to later covers.
    It is the strongest teacher that asks nothing.

    Weakness: each person sits through the corrections of everyone else's mistakes.
    """

    def choose_demonstration(self) -> Explanation:
        table = refutations(self.task, self.taught, self.horizon)
        times = self._times_refuted()
        lead = times - times.min(initial=len(self.summary))
        weights = np.zeros(len(self.belief))
        weights[_refutable(self.task, self.taught, self.horizon)] = (1 / len(weights)) ** lead
        return self.best_run(table @ weights, "It refutes the most candidates that are left.")

    def mastered(self) -> bool:
        return super().mastered() and bool(self._times_refuted().all())

    def _times_refuted(self) -> NDArray[np.integer]:
        """For each candidate that some run refutes, how many in the summary do."""
        table = _departures(self.task, self.taught)
        times = np.zeros(table.shape[1], dtype=int)
        for run in self.summary:
            refuted = [table.indices[table.indptr[s] : table.indptr[s + 1]] for s in run.states]
            times[np.concatenate(refuted)] += 1  # a repeated index counts once
        return times[_refutable(self.task, self.taught, self.horizon)]


@per_task
def refutations(task: Task, taught: int, horizon: int) -> csr_matrix:
    """(N, K): 1 where a run takes an action that a candidate does not prefer."""
    return (runs(task, taught, horizon).visits() @ _departures(task, taught)).sign()


@per_task
def _departures(task: Task, taught: int) -> csr_matrix:
    """(S, K): not zero where a candidate prefers another action than the taught one."""
    policy = task.candidates.policy
    policies = map(policy, range(len(task.candidates)))
    return Candidates.from_actions(policies, policy(taught), len(task.choices)).by_state.T


@per_task
def _refutable(task: Task, taught: int, horizon: int) -> NDArray[np.intp]:
    return np.flatnonzero(refutations(task, taught, horizon).getnnz(axis=0))


@per_task
def _say_whose_values(task: Task) -> None:
    if task.computed_values:
        logger.warning("Warning: %s: %s", task.title, COMPUTED_VALUES)


def _action_values(task: Task, candidate: int) -> NDArray[np.float64]:
    """(S, A), with an impossible action worth as much as the worst possible one of its state."""
    assert task.values is not None
    values = task.values(candidate).astype(np.float64)
    possible = np.isfinite(values)
    worst = values.min(axis=1, keepdims=True, where=possible, initial=np.inf)
    lowest = values.min(where=possible, initial=0.0)
    return np.where(possible, values, np.where(np.isfinite(worst), worst, lowest))


@per_task
def _importance(task: Task, taught: int, second_best: bool) -> NDArray[np.float64]:
    ordered = np.sort(_action_values(task, taught)[task.states], axis=1)
    gaps = ordered[:, -1] - ordered[:, max(ordered.shape[1] - 2, 0) if second_best else 0]
    return gaps / (gaps.max() or 1.0)


@per_task
def _partings(
    task: Task, taught: int, rival: int, horizon: int
) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
    """The rows of `task.states` where two policies part, and the importance of each."""
    ours, theirs = runs(task, taught, horizon), runs(task, rival, horizon)
    rows = np.flatnonzero((ours.policy != theirs.policy)[task.states])
    best = [_action_values(task, candidate).max(axis=1) for candidate in (taught, rival)]
    worth = np.sum([(v - v.min()) / (np.ptp(v) or 1.0) for v in best], axis=0)
    return rows, np.abs(worth[ours.ends[rows]] - worth[theirs.ends[rows]])


@per_task
def _moves(task: Task) -> csr_matrix:
    """(S, S): not zero where an action can lead from one of `task.states` to a state."""
    successors = task.dynamics.successors
    possible = task.dynamics.chances[task.states] > 0
    ends = task.states[np.nonzero(possible)[0]], successors[task.states][possible]
    return csr_matrix((np.ones(len(ends[0])), ends), shape=(len(successors),) * 2)
