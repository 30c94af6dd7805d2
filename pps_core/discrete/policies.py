"""States, actions, transitions, and the candidate policies that a person may believe in."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from pps_core.discrete.candidates import Candidates
from pps_core.discrete.dynamics import Dynamics
from pps_core.scene import Choice, View

Values = Callable[[int], NDArray[np.floating]]  # candidate -> (S, A) action values
Ties = Callable[[int], NDArray[np.bool_]]  # candidate -> (S, A) actions as good as its own


@dataclass(frozen=True, eq=False)
class Policies:
    """The tables of a task, with S states, A actions and K candidates."""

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

    @cached_property
    def actions(self) -> NDArray[np.integer]:
        """(K, S): each candidate's preferred actions. Dense, so it is built only when read."""
        shape = len(self.candidates), len(self.candidates.base)
        actions = np.empty(shape, dtype=np.min_scalar_type(-len(self.choices) - 1))
        for candidate, row in enumerate(actions):
            row[:] = self.candidates.policy(candidate)
        actions.flags.writeable = False
        return actions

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

    def _accepted(self, candidate: int) -> NDArray[np.bool_]:
        if candidate not in self._kept:
            self._kept[candidate] = self.good_actions(candidate)
        return self._kept[candidate]

    @cached_property
    def _kept(self) -> dict[int, NDArray[np.bool_]]:
        """The `good_actions` of the few candidates that are ever taught."""
        return {}
