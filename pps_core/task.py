"""A task: states, actions, transitions, and the candidate policies that a person may believe in."""

import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pps_core.candidates import Candidates
from pps_core.dynamics import Dynamics
from pps_core.errors import InputError
from pps_core.scene import Choice, Frame, Layout, View


class NumberedStates:
    """The view of a task that has nothing to draw."""

    layout: Layout | None = None

    def frame(self, state: int) -> Frame:
        return Frame(caption=f"State {state}")

    def locate(self, place: Mapping[str, Any]) -> int:
        if set(place) != {"state"}:
            raise InputError("this task has no floor; name a state by number, as {state: 12}")
        return int(place["state"])


@dataclass(frozen=True, eq=False)
class Task:
    """What is taught. Make one with `load_task`, `from_arrays` or `from_gymnasium`."""

    dynamics: Dynamics
    candidates: Candidates
    robot: int  # the candidate that is true
    states: NDArray[np.integer]  # those that may be asked about or shown; a run ends outside them
    names: tuple[str, ...]  # of the candidates: short, unique, and stable when a file is edited
    descriptions: tuple[str, ...]  # of the candidates: each completes "This person ..."
    choices: tuple[Choice, ...]  # the actions, in the order of the robot's priority
    view: View
    title: str = "Task"
    previous: int | None = None  # the candidate that was true before a software update
    values: Callable[[int], NDArray[np.floating]] | None = None  # candidate -> (S, A) action values
    merged: tuple[tuple[str, str], ...] = ()  # (name dropped, name of the twin that was kept)

    @cached_property
    def actions(self) -> NDArray[np.integer]:
        """(K, S): each candidate's preferred actions. Dense, so it is built only when read."""
        shape = len(self.candidates), len(self.candidates.base)
        actions = np.empty(shape, dtype=np.min_scalar_type(-len(self.choices) - 1))
        for candidate, row in enumerate(actions):
            row[:] = self.candidates.policy(candidate)
        return actions

    def distinct(self) -> "Task":
        """This task with identical candidates merged, since no answer could tell them apart."""
        twins = self.candidates.twins(self.states)
        keeper = [self.robot if twin == twins[self.robot] else twin for twin in twins]
        kept = sorted(set(keeper))
        if len(kept) == len(keeper):
            return self
        values = self.values
        return replace(
            self,
            candidates=self.candidates.select(kept),
            robot=kept.index(self.robot),
            previous=None if self.previous is None else kept.index(keeper[self.previous]),
            names=tuple(self.names[k] for k in kept),
            descriptions=tuple(self.descriptions[k] for k in kept),
            values=None if values is None else lambda k: values(kept[k]),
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
        """
        moves, policies = np.asarray(transitions), np.asarray(candidates)
        n_states, n_actions = moves.shape[:2]
        table = None if values is None else np.asarray(values)
        task = cls(
            Dynamics.from_next_states(moves)
            if moves.ndim == 2
            else Dynamics.from_probabilities(moves),
            Candidates.from_actions(policies, policies[robot], n_actions)
            if policies.ndim == 2
            else Candidates.from_probabilities(policies, robot),
            robot,
            np.arange(n_states) if states is None else np.unique(states),
            names=tuple(f"candidate {k}" for k in range(len(policies))),
            descriptions=tuple(f"expects candidate {k}" for k in range(len(policies))),
            choices=tuple(Choice(f"Action {a}") for a in range(n_actions)),
            view=NumberedStates(),
            values=None if table is None else table.__getitem__,
        ).distinct()
        if task.merged:
            pairs = ", ".join(f"{dropped} into {kept}" for dropped, kept in task.merged[:5])
            warnings.warn(f"merged {len(task.merged)} identical candidates: {pairs}", stacklevel=2)
        return task

    @classmethod
    def from_gymnasium(cls, env: Any, policy: ArrayLike | Callable[[int], int]) -> "Task":
        """Make a task from an environment with a transition table; candidates are generated."""
        from pps_core.domains.gym import gym_task

        return gym_task(env, policy)
