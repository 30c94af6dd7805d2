"""Where each action leads."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Dynamics:
    """T(s'|s, a) as up to B outcomes for each state and action; B is 1 when nothing slips."""

    successors: NDArray[np.integer]  # (S, A, B)
    chances: NDArray[np.floating]  # (S, A, B); unused outcomes have chance 0

    @classmethod
    def from_next_states(cls, next_states: NDArray[np.integer]) -> "Dynamics":
        """From int (S, A)."""
        successors = next_states.astype(np.int32)[..., None]
        return cls(successors, np.broadcast_to(1.0, successors.shape))

    @classmethod
    def from_probabilities(cls, probabilities: NDArray[np.floating]) -> "Dynamics":
        """From float (S, A, S)."""
        states, actions, outcomes = np.nonzero(probabilities)
        pairs = states * probabilities.shape[1] + actions
        places = np.arange(len(pairs)) - pairs.searchsorted(pairs)
        shape = *probabilities.shape[:2], places.max() + 1
        successors, chances = np.zeros(shape, dtype=np.int32), np.zeros(shape)
        successors[states, actions, places] = outcomes
        chances[states, actions, places] = probabilities[states, actions, outcomes]
        return cls(successors, chances)

    def sample(self, actions: NDArray[np.integer], rng: np.random.Generator) -> NDArray[np.integer]:
        """(S,): one possible next state of every state s, after the action `actions[s]`."""
        states = np.arange(len(actions))
        bounds = self.chances[states, actions].cumsum(axis=1)
        draws = rng.random(len(actions)) * bounds[:, -1]
        return self.successors[states, actions, (bounds > draws[:, None]).argmax(axis=1)]
