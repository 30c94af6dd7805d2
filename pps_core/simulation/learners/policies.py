"""Simulated people. They answer and watch as a participant does, and can also be looked into."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from pps_core.discrete.task import Task
from pps_core.tutor import Explanation

SMOOTHING = 1e-3  # the chance that a Bayesian learner allows for the robot acting at random


class Learner(Protocol):
    def start_quiz(self) -> None: ...

    def answer(self, state: int) -> int: ...

    def watch(self, explanation: Explanation) -> None: ...

    @property
    def belief(self) -> NDArray[np.float64]:
        """(K,): how much of this person's mind each candidate holds. Only an oracle may read it."""
        ...

    @property
    def right(self) -> bool:
        """Whether this person, slips aside, now expects what the robot does in every state."""
        ...


class BayesianLearner:
    """The simulated user of the paper's section 5.2: a belief over candidates, moved by Eq. 6.

    Args:
        prior: (K,) the first belief.
        probabilistic: Answers each quiz by a candidate drawn from the belief, not the likeliest.
        comprehension: The learner's own p_c.
        steps: How many steps of a demonstration it takes in; by default all.
    """

    def __init__(
        self,
        task: Task,
        prior: NDArray[np.float64],
        rng: np.random.Generator,
        probabilistic: bool = False,
        comprehension: float = 0.75,
        steps: int | None = None,
    ) -> None:
        self.belief = prior
        self._task, self._rng = task, rng
        self._probabilistic, self._comprehension, self._steps = probabilistic, comprehension, steps
        self.start_quiz()

    def start_quiz(self) -> None:
        chances = self.belief if self._probabilistic else self.belief == self.belief.max()
        self._held = self._rng.choice(len(chances), p=chances / chances.sum())

    def answer(self, state: int) -> int:
        chances = self._task.candidates.probabilities(state)[self._held]
        if self._probabilistic:
            return int(self._rng.choice(len(chances), p=chances / chances.sum()))
        return int(chances.argmax())

    def watch(self, explanation: Explanation) -> None:
        understood = self.belief
        for state, action in zip(
            explanation.states[: self._steps], explanation.actions, strict=False
        ):
            chances = self._task.candidates.probabilities(state)
            understood = understood * (chances[:, action] + SMOOTHING / chances.shape[1])
            understood /= understood.sum()
        self.belief = self._comprehension * understood + (1 - self._comprehension) * self.belief
        self.start_quiz()

    @property
    def right(self) -> bool:
        """The robot's candidate outweighs all others together, and by a clear margin if drawn."""
        return bool(self.belief[self._task.robot] > (0.9 if self._probabilistic else 0.5))


@dataclass(frozen=True)
class Misconception:
    """Where a person expects something other than what the robot does."""

    actions: dict[int, int]  # state -> the action expected
    candidate: int | None = None  # the candidate that describes it, if any does


@dataclass(frozen=True)
class Habits:
    """How a person answers and learns, whatever they believe."""

    slip: float = 0.1  # the chance of pressing any button at random
    learning: float = 0.9  # the chance of dropping a mistake that a demonstration contradicts
    favourite: float = 0.0  # the chance of pressing one favourite button without thinking


class MistakenLearner:
    """Expects the robot's policy but for some mistakes, and drops each whole or not at all.

    Where two mistakes overlap, the earlier one decides the answer.
    """

    def __init__(
        self,
        task: Task,
        mistakes: Sequence[Misconception],
        habits: Habits,
        rng: np.random.Generator,
    ) -> None:
        self.mistakes = list(mistakes)
        self._task, self._habits = task, habits
        self._policy = task.candidates.policy(task.robot)
        self._favourite = int(rng.integers(len(task.choices)))
        # Apart, so that a person's luck in learning is the same however much a teacher asks.
        self._answering, self._learning = map(np.random.default_rng, rng.integers(2**32, size=2))

    def start_quiz(self) -> None:
        """A quiz makes no difference to this learner."""

    def answer(self, state: int) -> int:
        if self._answering.random() < self._habits.favourite:
            return self._favourite
        if self._answering.random() < self._habits.slip:
            return int(self._answering.integers(len(self._task.choices)))
        expected = (m.actions[state] for m in self.mistakes if state in m.actions)
        return next(expected, int(self._policy[state]))

    def watch(self, explanation: Explanation) -> None:
        self.mistakes = [
            mistake
            for mistake in self.mistakes
            if mistake.actions.keys().isdisjoint(explanation.states)
            or self._learning.random() >= self._habits.learning
        ]

    @property
    def belief(self) -> NDArray[np.float64]:
        belief = np.zeros(len(self._task.candidates))
        held = [m.candidate for m in self.mistakes if m.candidate is not None] or [self._task.robot]
        belief[held] = 1 / len(held)
        return belief

    @property
    def right(self) -> bool:
        good, robot = self._task.equally_good, self._task.robot
        return all(a in good(robot, s) for m in self.mistakes for s, a in m.actions.items())


class Copier(MistakenLearner):
    """Never drops a mistake, but repeats the robot's action in each state that it was shown."""

    def watch(self, explanation: Explanation) -> None:
        left = (
            replace(m, actions={s: a for s, a in m.actions.items() if s not in explanation.states})
            for m in self.mistakes
        )
        self.mistakes = [mistake for mistake in left if mistake.actions]


class Tosser:
    """Goes by one candidate's rules, and tosses a coin among the actions that they make as good.

    It may turn to the robot's rules when a run crosses a state in which it could be wrong.
    """

    def __init__(self, task: Task, held: int, habits: Habits, rng: np.random.Generator) -> None:
        self._task, self._habits, self._rng = task, habits, rng
        self._held, self._good = held, task.good_actions(held)
        self._truth = task.good_actions(task.robot)

    def start_quiz(self) -> None:
        """A quiz makes no difference to this learner."""

    def answer(self, state: int) -> int:
        if self._rng.random() < self._habits.slip:
            return int(self._rng.integers(len(self._task.choices)))
        return int(self._rng.choice(np.flatnonzero(self._good[state])))

    def watch(self, explanation: Explanation) -> None:
        states = list(explanation.states)
        wrong = (self._good[states] & ~self._truth[states]).any()
        if wrong and self._rng.random() < self._habits.learning:
            self._held, self._good = self._task.robot, self._truth

    @property
    def belief(self) -> NDArray[np.float64]:
        return (np.arange(len(self._task.candidates)) == self._held).astype(np.float64)

    @property
    def right(self) -> bool:
        return self._held == self._task.robot
