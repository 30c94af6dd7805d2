"""Simulated people who hold no candidate, and learn a recorded agent by likeness alone."""

import numpy as np
from numpy.typing import NDArray

from pps_core.discrete.task import Task
from pps_core.errors import InputError
from pps_core.simulation.learners.policies import Habits
from pps_core.tutor import Explanation

BLUR = 0.15  # the error in seeing a feature, in standard deviations


class Generaliser:
    """Expects the action of the most similar situation that it has watched.

    It sees the bank's features in place of the pictures, inexactly, and weighs them in its own way.

    Args:
        memory: How many of the latest situations it keeps; by default all.
        averages: It keeps only one mean situation for each action.
    """

    right = False  # likeness never gives every action

    def __init__(
        self,
        task: Task,
        rng: np.random.Generator,
        memory: int | None = None,
        averages: bool = False,
    ) -> None:
        if not task.bank or not task.bank.feature_names:
            raise InputError("this learner goes by features, so it needs a recording that has some")
        features = task.bank.features
        seen = features / np.where(spread := features[task.states].std(axis=0), spread, 1.0)
        weights = rng.exponential(size=features.shape[1]) * (spread > 0)
        self._seen = (seen + rng.normal(0, BLUR, seen.shape)) * np.sqrt(weights)
        self._task, self._rng, self._memory, self._averages = task, rng, memory, averages
        self._watched: list[tuple[int, int]] = []
        self._cases, self._actions = self._seen[:0], np.empty(0, dtype=int)

    def start_quiz(self) -> None:
        """A quiz makes no difference to this learner."""

    def answer(self, state: int) -> int:
        if self._rng.random() < Habits.slip or not self._watched:
            return int(self._rng.integers(len(self._task.choices)))
        return int(self._actions[((self._cases - self._seen[state]) ** 2).sum(axis=1).argmin()])

    def watch(self, explanation: Explanation) -> None:
        self._watched += zip(explanation.states, explanation.actions, strict=True)
        states, actions = np.array(self._watched[-(self._memory or 0) :]).T
        self._cases, self._actions = self._seen[states], actions
        if self._averages:
            self._actions = np.unique(actions)
            self._cases = np.array([self._cases[actions == a].mean(axis=0) for a in self._actions])

    @property
    def belief(self) -> NDArray[np.float64]:
        return np.zeros(len(self._task.candidates))
