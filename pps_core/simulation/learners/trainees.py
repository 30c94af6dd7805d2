"""Simulated people in a training. They know nothing of items or of the mastery rule."""

from dataclasses import replace
from functools import singledispatch
from typing import Any

import numpy as np

from pps_core.discrete.task import Task
from pps_core.domains.routes.task import RouteTask
from pps_core.errors import InputError, unknown
from pps_core.simulation.learners.traits import KINDS, Traits
from pps_core.simulation.learners.workers import make_worker
from pps_core.teachable import Teachable
from pps_core.tutor import Explanation
from pps_core.tutor.events import UNSURE


class Operator:
    """Expects the robot's policy but for some mistakes, and takes any action that seems as good."""

    def __init__(self, task: Task, traits: Traits, rng: np.random.Generator) -> None:
        self.task, self.traits, self._rng = task, traits, rng
        wrong = [k for k in range(len(task.names)) if len(task.wrong_states(k))]
        held = rng.permutation(wrong)[: rng.integers(traits.mistakes[0], traits.mistakes[1] + 1)]
        self.mistakes = [self._own_idea() if traits.unforeseen else self._of(k) for k in held]
        self._right_for = 0  # answers

    @property
    def right(self) -> bool:
        return not any(self.mistakes) and self.traits.lapse < 1

    def start_quiz(self) -> None:
        """A quiz makes no difference to them."""

    def sleep(self) -> None:
        self._right_for = 0

    def answer(self, state: int) -> Any:
        rng, traits, task = self._rng, self.traits, self.task
        self._right_for -= 1
        if rng.random() < traits.lapse:
            return int(rng.integers(len(task.choices)))
        theirs = [mistake[state] for mistake in self.mistakes if state in mistake]
        if theirs and self._right_for < 0 and not (traits.tosses and rng.random() < 0.5):
            return UNSURE if traits.admits else theirs[0]
        return int(rng.choice(task.equally_good(task.robot, state)))

    def watch(self, run: Explanation) -> None:
        for mistake in self.mistakes:
            if shown := mistake.keys() & set(run.states):
                self._right_for = self.traits.lasts
                learnt = self._rng.random() < self.traits.learning
                for state in list(mistake) if learnt else shown if self.traits.copies else ():
                    del mistake[state]

    def _of(self, candidate: int) -> dict[int, int]:
        states = self.task.wrong_states(candidate)
        actions = self.task.candidates.policy(candidate)[states]
        return dict(zip(states.tolist(), actions.tolist(), strict=True))

    def _own_idea(self) -> dict[int, int]:
        """They never expect one of the robot's actions."""
        good = self.task.good_actions(self.task.robot)[self.task.states]
        alone = good & (good.sum(axis=1, keepdims=True) == 1)
        action = int(self._rng.choice(np.flatnonzero(alone.any(axis=0))))
        other = (action + int(self._rng.integers(1, good.shape[1]))) % good.shape[1]
        return dict.fromkeys(self.task.states[alone[:, action]].tolist(), other)


def make_trainee(kind: str, task: Teachable, seed: int, **changes: Any) -> Any:
    """The same kind and seed give every teacher the same one."""
    return _trainee(task, kind, seed, **changes)


@singledispatch
def _trainee(task: Teachable, kind: str, seed: int, **changes: Any) -> Any:
    raise InputError(f"there are no simulated people for a {task.domain} task")


@_trainee.register
def _worker(task: RouteTask, kind: str, seed: int, **changes: Any) -> Any:
    return make_worker(kind, task, seed, **changes)


@_trainee.register
def _operator(task: Task, kind: str, seed: int, **changes: Any) -> Any:
    if kind not in KINDS:
        raise InputError(unknown("learner", kind, KINDS))
    rng = np.random.default_rng([seed, *kind.encode()])
    return Operator(task, replace(KINDS[kind], **changes), rng)
