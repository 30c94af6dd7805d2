"""A task: states, actions, transitions, and the candidate policies that a person may believe in."""

import math
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pps_core import likelihood
from pps_core.discrete import arrays
from pps_core.discrete.bank import Bank
from pps_core.discrete.candidates import Candidates
from pps_core.discrete.captions import Captions
from pps_core.discrete.dynamics import Dynamics
from pps_core.discrete.guide import Guide
from pps_core.errors import InputError, unknown
from pps_core.scene import Choice, Frame, View

Values = Callable[[int], NDArray[np.floating]]  # candidate -> (S, A) action values
Ties = Callable[[int], NDArray[np.bool_]]  # candidate -> (S, A) actions as good as its own

LARGEST_COPY = 64 * 2**20  # bytes; a larger array of action values is shared with the caller
MAX_PROBABILITIES = 30_000_000  # candidates x states x actions, under a likelihood rule
COMPUTED_VALUES = (
    "the policy gives only actions, so HIGHLIGHTS, DISAGREEMENTS and the likelihood rules use"
    " values that PPS computed from the transitions, not the agent's own; give those as the policy"
)


@dataclass(frozen=True, eq=False)
class Task:
    """What is taught. Make one with `load_task`, `from_arrays` or `from_gymnasium`."""

    dynamics: Dynamics
    candidates: Candidates
    robot: int  # the candidate that is true
    states: NDArray[np.integer]  # sorted; those that may be asked or shown. A run ends outside them
    names: tuple[str, ...]  # of the candidates: short, unique, and stable when a file is edited
    descriptions: tuple[str, ...]  # of the candidates: each completes "This person ..."
    choices: tuple[Choice, ...]  # the actions, in the order of the robot's priority
    view: View
    title: str = "Task"
    previous: int | None = None  # the candidate that was true before a software update
    values: Values | None = None
    merged: tuple[tuple[str, str], ...] = ()  # (name dropped, name of the twin that was kept)
    ties: Ties | None = None  # None if no action is known to be as good as another
    make_guide: Callable[["Task"], Guide] = Guide
    computed_values: bool = False  # the policy came without values, so PPS worked `values` out

    @property
    def bank(self) -> Bank | None:
        """The recorded episodes, if the states are their rows."""
        return self.view if isinstance(self.view, Bank) else None

    def frames(self, states: Sequence[int]) -> tuple[Frame, ...]:
        """How a run through these states looks."""
        return self.bank.frames(states) if self.bank else tuple(map(self.view.frame, states))

    @cached_property
    def guide(self) -> Guide:
        """What a trainee is told."""
        return self.make_guide(self)

    @cached_property
    def actions(self) -> NDArray[np.integer]:
        """(K, S): each candidate's preferred actions. Dense, so it is built only when read."""
        shape = len(self.candidates), len(self.candidates.base)
        actions = np.empty(shape, dtype=np.min_scalar_type(-len(self.choices) - 1))
        for candidate, row in enumerate(actions):
            row[:] = self.candidates.policy(candidate)
        actions.flags.writeable = False
        return actions

    def __repr__(self) -> str:
        sizes = len(self.candidates.base), len(self.choices), len(self.candidates)
        return "<Task {!r}: {} states, {} actions, {} candidates>".format(self.title, *sizes)

    def good_actions(self, candidate: int) -> NDArray[np.bool_]:
        """(S, A): the action that a candidate takes, and any that is as good in its eyes."""
        own = np.eye(len(self.choices), dtype=bool).take(self.candidates.policy(candidate), axis=0)
        return own if self.ties is None else own | self.ties(candidate)

    def equally_good(self, candidate: int, state: int) -> tuple[int, ...]:
        """One state's `good_actions`. Each is a right answer while this candidate is taught."""
        return tuple(np.flatnonzero(self._accepted(candidate)[state]).tolist())

    def wrong_states(self, candidate: int) -> NDArray[np.integer]:
        """Those of `states` in which a candidate's action is not as good as the robot's."""
        theirs = self.candidates.policy(candidate)[self.states]
        return self.states[~self._accepted(self.robot)[self.states, theirs]]

    def goes_on(self, candidate: int, end: int) -> bool:
        """Whether a candidate's run that is cut off in the state `end` would have gone further."""
        if end not in self.states:
            return False
        action = self.candidates.policy(candidate)[end]
        elsewhere = self.dynamics.successors[end, action] != end
        return bool(self.dynamics.chances[end, action][elsewhere].any())

    def require_runs(self, candidate: int) -> None:
        """InputError unless it is known where a candidate's actions lead."""
        if self.bank and candidate != self.robot:
            raise InputError(
                "a recording holds only the robot's own runs, so no other policy can be taught or"
                " run beside it; record that policy too, as a task of its own"
            )

    def _accepted(self, candidate: int) -> NDArray[np.bool_]:
        if candidate not in self._kept:
            self._kept[candidate] = self.good_actions(candidate)
        return self._kept[candidate]

    @cached_property
    def _kept(self) -> dict[int, NDArray[np.bool_]]:
        """The `good_actions` of the few candidates that are ever taught."""
        return {}

    def with_likelihood(self, rule: str) -> "Task":
        """This task with a model of how people answer and read runs: a rule in `likelihood.RULES`.

        The rule turns each candidate's action values into probabilities. `actions` stays the same.
        """
        if rule not in likelihood.RULES:
            raise InputError(unknown("likelihood rule", str(rule), likelihood.RULES))
        if self.values is None:
            raise InputError(f"the rule {rule} needs action values; give this task `values`")
        shape = len(self.candidates), len(self.candidates.base), len(self.choices)
        if math.prod(shape) > MAX_PROBABILITIES:
            raise InputError(
                f"the rule {rule} would need {math.prod(shape):,} probabilities, and the limit is "
                f"{MAX_PROBABILITIES:,}; use fewer states or candidates, or no rule"
            )
        table = np.empty(shape)
        for candidate, part in enumerate(table):
            part[:] = self.values(candidate)
        for start in range(0, shape[1], 256):  # in blocks, since a rule makes several copies
            block = table[:, start : start + 256]
            block[:] = likelihood.RULES[rule](block)
        candidates = Candidates.from_probabilities(table, self.robot, self.actions)
        return replace(self, candidates=candidates)

    def distinct(self) -> "Task":
        """This task with identical candidates merged, since no answer could tell them apart."""
        twins = self.candidates.twins(self.states)
        keeper = [self.robot if twin == twins[self.robot] else twin for twin in twins]
        kept = sorted(set(keeper))
        if len(kept) == len(keeper):
            return self
        return replace(
            self,
            candidates=self.candidates.select(kept),
            robot=kept.index(self.robot),
            previous=None if self.previous is None else kept.index(keeper[self.previous]),
            names=tuple(self.names[k] for k in kept),
            descriptions=tuple(self.descriptions[k] for k in kept),
            values=None if self.values is None else partial(_renumbered, self.values, kept),
            ties=None if self.ties is None else partial(_renumbered, self.ties, kept),
            merged=tuple((self.names[k], self.names[to]) for k, to in enumerate(keeper) if k != to),
        )

    @classmethod
    def from_arrays(
        cls,
        transitions: ArrayLike,
        candidates: ArrayLike,
        robot: int = 0,
        states: ArrayLike | None = None,
        values: ArrayLike | None = None,
    ) -> "Task":
        """Make a task from arrays. Identical candidates are merged, with a warning.

        Args:
            transitions: int (S, A) next states, or float (S, A, S) probabilities.
            candidates: int (K, S) actions, or float (K, S, A) probabilities, used as given.
            robot: The candidate that is true. The robot takes its most probable action.
            states: The states that may be asked about or shown; by default all.
            values: float (K, S, A) action values, for the rules and baselines that need them.
                Actions that share the best value are equally good.
                Past 64 MB it is not copied, so leave it unchanged. The other arrays are not kept.
        """
        moves = arrays.transitions(transitions)
        n_states, n_actions = moves.shape[:2]
        policies = arrays.candidates(candidates, n_states, n_actions)
        robot = arrays.robot(robot, len(policies))
        table = None
        if values is not None:
            table = arrays.values(values, (len(policies), n_states, n_actions))
            table = table.astype(np.float64) if table.nbytes <= LARGEST_COPY else table.view()
            table.flags.writeable = False
        made = (
            Candidates.from_actions(policies, policies[robot], n_actions)
            if policies.ndim == 2
            else Candidates.from_probabilities(policies, robot)
        )
        task = cls(
            Dynamics.from_next_states(moves)
            if moves.ndim == 2
            else Dynamics.from_probabilities(moves),
            made,
            robot,
            np.arange(n_states) if states is None else arrays.states(states, n_states),
            names=tuple(f"candidate {k}" for k in range(len(policies))),
            descriptions=tuple(f"expects candidate {k}" for k in range(len(policies))),
            choices=tuple(Choice(f"Action {a}") for a in range(n_actions)),
            view=Captions(n_states),
            values=None if table is None else table.__getitem__,
            ties=None if table is None else partial(_tied, table, made),
        ).distinct()
        if task.merged:
            pairs = ", ".join(f"{dropped} into {kept}" for dropped, kept in task.merged[:5])
            warnings.warn(f"merged {len(task.merged)} identical candidates: {pairs}", stacklevel=2)
        return task

    @classmethod
    def from_gymnasium(cls, env: Any, policy: ArrayLike | Callable[[int], int]) -> "Task":
        """Make a task from an environment with a transition table; candidates are generated."""
        from pps_core.domains.table.gym import gym_task

        return gym_task(env, policy)


def tied(values: NDArray[np.floating], actions: NDArray[np.integer]) -> NDArray[np.bool_]:
    """(S, A): the best actions by `values`, in the states where `actions` takes one of them.

    Values that never tell two actions apart say nothing, and give no ties.
    """
    best = values == values.max(axis=1, keepdims=True)
    return best & best[np.arange(len(best)), actions][:, None] & ~best.all()


def _tied(values: NDArray[np.floating], policies: Candidates, candidate: int) -> NDArray[np.bool_]:
    return tied(values[candidate], policies.policy(candidate))


def _renumbered(table: Callable[[int], NDArray], originals: list[int], candidate: int) -> NDArray:
    return table(originals[candidate])
