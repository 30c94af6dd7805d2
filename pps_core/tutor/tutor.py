"""One person's lesson."""

from copy import copy
from dataclasses import fields
from operator import methodcaller
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pps_core.errors import InputError, unknown
from pps_core.task import Task
from pps_core.tutor.events import Explanation, Question
from pps_core.tutor.method import Method
from pps_core.tutor.methods import METHODS
from pps_core.tutor.options import whole


class Tutor:
    """Asks a person what the robot will do, and shows the runs that correct them.

    It does no I/O, and each choice depends only on the seed and the events so far. So a tutor
    that is told a recorded session's questions, answers and demonstrations continues it exactly.

    Args:
        task: What is taught. Tutors that share a task share its tables.
        method: A name in `METHODS`.
        seed: Breaks ties between equally good choices.
        quiz_size: The questions in a quiz, which asks no state twice.
        horizon: The most steps in a demonstration.
        options: The keyword fields of the method's class.
    """

    def __init__(
        self,
        task: Task,
        method: str = "trace",
        seed: int = 0,
        quiz_size: int = 4,
        horizon: int = 15,
        **options: Any,
    ) -> None:
        if not isinstance(task, Task):
            raise InputError(f"task must be a Task, such as load_task('rescue'), not {task!r:.40}")
        if not isinstance(method, str) or method not in METHODS:
            raise InputError(f"unknown method {method!r}; use one of: {', '.join(METHODS)}")
        valid = [field.name for field in fields(METHODS[method]) if field.kw_only and field.init]
        for name in options:
            if name not in valid:
                raise InputError(unknown(f"{method} option", name, valid))
        if options.get("taught") is None:
            options["taught"] = task.robot
        self.task = task
        self.method = method
        self._model = METHODS[method](task, seed, quiz_size, horizon, **options)
        self._question: Question | None = None
        self._before_show: Method | None = None
        self._since_show: tuple[methodcaller, ...] = ()

    def ask(self, state: int | None = None) -> Question:
        """The open question, which stays the same until it is answered. Given a state, pose it."""
        if state is not None:
            self._question = Question(int(self.task.states[self._row(state)]))
        elif self._question is None:
            self._question = self._model.choose_question()
        return self._question

    def answer(self, action: int) -> None:
        """Take the person's answer to the open question."""
        if self._question is None:
            raise InputError("no question is open; call ask() before answer()")
        self._apply(methodcaller("answer", self._question.state, self._action(action)))
        self._question = None

    def show(self, explanation: Explanation | None = None) -> Explanation:
        """Choose a demonstration, or take the one given, and credit the person with it."""
        if explanation is None:
            explanation = self._model.choose_demonstration()
        else:
            self._check(explanation)
        self._before_show, self._since_show = copy(self._model), ()
        self._model.show(explanation)
        return explanation

    def retract(self) -> None:
        """Take back the last demonstration, as if it had never been shown."""
        if self._before_show is None:
            raise InputError("there is no demonstration to take back; retract() follows show()")
        self._model, self._before_show = self._before_show, None
        for event in self._since_show:
            event(self._model)

    def next(self) -> Question | Explanation | None:
        """Ask or show, as the method sees fit. None once it is satisfied or out of budget."""
        if self._question is not None:
            return self._question
        model = self._model
        kind = model.choose_step()
        cost = model.question_seconds if kind is Question else model.demonstration_seconds
        if kind is None or (model.budget is not None and self.seconds + cost > model.budget):
            return None
        return self.ask() if kind is Question else self.show()

    def rollout(self, state: int) -> Explanation:
        """The taught policy's run from a state. It has no effect on the belief."""
        return self._model.runs.explanation(self._row(state))

    def start_quiz(self, size: int) -> None:
        """End any open quiz, and make the next `size` answers one quiz."""
        self._apply(methodcaller("start_quiz", whole("a quiz's size", size, 1)))

    def teach(self, candidate: int) -> None:
        """Switch to teaching another candidate, as after a software update."""
        last = len(self.task.candidates) - 1
        self._apply(methodcaller("teach", whole("candidate", candidate, 0, last)))

    def describe(self) -> str:
        """What the tutor thinks this person believes, in plain words."""
        return self._model.describe()

    @property
    def belief(self) -> NDArray[np.float64]:
        """(K,): the estimate of the person's belief in each candidate."""
        return self._model.belief.copy()

    @property
    def comprehension(self) -> float:
        """The probability that the person takes in a demonstration."""
        return float(self._model.understanding())

    @property
    def mastered(self) -> bool:
        """Whether the person knows the taught policy."""
        return self._model.mastered()

    @property
    def fits(self) -> bool:
        """False once the answers show that no candidate describes this person."""
        return self._model.fits()

    @property
    def mistakes(self) -> dict[int, float]:
        """The wrong candidates that are held with probability 0.25 or more, likeliest first."""
        chances = self._model.mistakes()
        ranked = np.argsort(-chances, kind="stable")
        return {int(k): float(chances[k]) for k in ranked[chances[ranked] >= 0.25]}

    @property
    def taught(self) -> int:
        """The candidate being taught."""
        return self._model.taught

    @property
    def seconds(self) -> float:
        """What the lesson has cost so far, at the stated price of each step."""
        model = self._model
        asking = len(model.asked) * model.question_seconds
        return asking + len(model.shown) * model.demonstration_seconds

    def _apply(self, event: methodcaller) -> None:
        event(self._model)
        self._since_show += (event,)

    def _state(self, state: int) -> int:
        return whole("a state", state, 0, len(self.task.candidates.base) - 1)

    def _row(self, state: int) -> int:
        rows = self._model.rows([self._state(state)])
        if not len(rows):
            raise InputError(f"state {state} is never asked about or shown; use one of task.states")
        return int(rows[0])

    def _action(self, action: int) -> int:
        return whole("an action", action, 0, len(self.task.choices) - 1)

    def _check(self, run: Explanation) -> None:
        if not isinstance(run, Explanation) or not 0 < len(run.states) == len(run.actions):
            raise InputError("show() takes an Explanation with one action for each of its states")
        self._state(run.end)
        for state in run.states:
            self._row(state)
        for action in run.actions:
            self._action(action)
