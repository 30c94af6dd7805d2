"""A person's own ideas: wrong answers that come back in a state, and that no candidate explains."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from pps_core.tutor.discrete.habits import STRAYING, Floats, Styles


@dataclass(frozen=True, eq=False)
class Ideas:
    """The chance of an own idea in each state, under the Z styles that allow for them.

    Only the n states that the person has met are stored; the others are still at their prior.
    """

    habits: Styles
    policy: NDArray[np.integer]  # (S,) the taught actions
    states: NDArray[np.intp]  # (n,) asked or shown, each once
    chances: Floats  # (A, Z, n) that the person's own idea there is each action

    @classmethod
    def start(cls, habits: Styles, policy: NDArray[np.integer]) -> "Ideas":
        chances = np.empty((habits.lapses.shape[1], STRAYING, 0))
        return cls(habits, policy, np.empty(0, dtype=np.intp), chances)

    @cached_property
    def totals(self) -> Floats:
        """(Z, n): the chance of any own idea."""
        return self.chances.sum(axis=0)

    def meeting(self, states: Sequence[int]) -> "Ideas":
        """With these states stored too."""
        new = sorted({state for state in states if state not in self.states})
        if not new:
            return self
        count = len(self.chances)
        wrong = (np.arange(count)[:, None, None] != self.policy[new]) / max(count - 1, 1)
        chances = np.concatenate([self.chances, wrong * self.habits.stray[:STRAYING, None]], axis=2)
        return Ideas(self.habits, self.policy, np.append(self.states, new), chances)

    def at(self, state: int) -> Floats:
        """(A, Y): the chances in one stored state, under every style."""
        chances = np.zeros(self.habits.lapses.T.shape)
        chances[:, :STRAYING] = self.chances[..., (self.states == state).argmax()]
        return chances

    def answered(self, state: int, action: int, lapse: Floats, evidence: Floats) -> "Ideas":
        """Bayes' rule in one stored state, for an answer whose (Y,) probability was `evidence`.

        `lapse` is the (Y,) chance of giving it without thought.
        """
        before = self.at(state)
        joint = before * lapse
        joint[action] += before[action] * self.habits.attention
        after = joint / np.maximum(evidence, joint.sum(axis=0) * (1 + 1e-6))
        chances = self.chances.copy()
        chances[..., (self.states == state).argmax()] = after[:, :STRAYING]
        return Ideas(self.habits, self.policy, self.states, chances)

    def watched(self, states: Sequence[int], learning: float) -> "Ideas":
        """After a run through `states`, in each of which an idea is dropped with this chance."""
        met = self.meeting(states)
        return replace(met, chances=met.chances * (1 - learning * np.isin(met.states, states)))
