"""One person's lesson."""

from collections.abc import Sequence
from copy import copy
from dataclasses import fields
from operator import methodcaller
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pps_core.errors import InputError, unknown
from pps_core.teachable import Teachable
from pps_core.tutor.discrete.method import Method
from pps_core.tutor.events import UNSURE, Explanation, Query, Question, Unsure
from pps_core.tutor.mastery import Tally
from pps_core.tutor.methods import methods_for
from pps_core.tutor.model import Model
from pps_core.tutor.options import switch, whole


class Tutor:
    """Asks a person what the robot will do, and shows the runs that correct them.

    It does no I/O, and each choice depends only on the seed and the events so far. So a tutor
    that is told a recorded session's questions, answers and demonstrations continues it exactly.

    Args:
        task: What is taught. Tutors that share a task share its tables.
        method: A name in `METHODS`, or for a route task in `ROUTE_METHODS`.
        seed: Breaks ties between equally good choices.
        quiz_size: The questions in a quiz, which asks no state twice.
        horizon: The most steps in a demonstration.
        training: Go by the mastery rule, take "unsure" for an answer, and use every kind of
            question. Without it, a lesson is as in a research study.
        options: The keyword fields of the method's class.
    """

    def __init__(
        self,
        task: Teachable,
        method: str = "trace",
        seed: int = 0,
        quiz_size: int = 4,
        horizon: int = 15,
        *,
        training: bool = False,
        **options: Any,
    ) -> None:
        if not isinstance(task, Teachable):
            raise InputError(f"task must be a Task, such as load_task('rescue'), not {task!r:.40}")
        methods = methods_for(task, switch("training", training))
        if not isinstance(method, str) or method not in methods:
            raise InputError(f"unknown method {method!r}; use one of: {', '.join(methods)}")
        valid = [field.name for field in fields(methods[method]) if field.kw_only and field.init]
        for name in options:
            if name not in valid:
                raise InputError(unknown(f"{method} option", name, valid))
        if options.get("taught") is None:
            options["taught"] = task.robot
        self.task: Any = task
        self.method = method
        self._model: Model = methods[method](task, seed, quiz_size, horizon, training, **options)
        self._question: Query | None = None
        self._before_show: Model | None = None
        self._since_show: tuple[methodcaller, ...] = ()

    def ask(self, state: int | Query | None = None) -> Any:
        """The open question, which stays the same until it is answered.

        Given a state or a question, pose that one.
        """
        if isinstance(state, Query):
            self._question = state
        elif state is not None:
            self._question = Question(int(self._method.task.states[self._method.row(state)]))
        elif self._question is None:
            self._question = self._model.choose_question()
        return self._question

    def answer(self, action: Any) -> None:
        """Take the person's answer to the open question."""
        if self._question is None:
            raise InputError("no question is open; call ask() before answer()")
        asked, unsure = self._question, isinstance(action, str) and action == UNSURE
        self.observe(
            Unsure(asked) if unsure and self.takes_unsure else asked.evidence(self.task, action)
        )

    def observe(self, evidence: Any) -> None:
        """Take what a question has made of an answer, and close any open question."""
        self._apply(methodcaller("observe", evidence))
        self._question = None

    def demonstration(self) -> Any:
        """The demonstration that `show()` would choose. It changes nothing."""
        return self._model.choose_demonstration()

    def show(self, explanation: Any = None) -> Any:
        """Choose a demonstration, or take the one given, and credit the person with it."""
        if explanation is None:
            explanation = self.demonstration()
        else:
            self._model.check(explanation)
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

    def propose(self) -> Any:
        """The step that `next()` would take. It changes nothing."""
        if self._question is not None:
            return self._question
        model = self._model
        kind = model.choose_step()
        cost = model.question_seconds if kind is Question else model.demonstration_seconds
        if kind is None or (model.budget is not None and self.seconds + cost > model.budget):
            return None
        return model.choose_question() if kind is Question else model.choose_demonstration()

    def next(self) -> Any:
        """Ask or show, as the method sees fit. None once it is satisfied or out of budget."""
        if (step := self.propose()) is None:
            return None
        return self.ask(step) if isinstance(step, Query) else self.show(step)

    def rollout(self, state: int) -> Explanation:
        """The taught policy's run from a state. It has no effect on the belief."""
        return self._method.runs.explanation(self._method.row(state))

    def renew(self) -> None:
        """Let a person who is `stuck` go on. What is known of them stays."""
        self._apply(methodcaller("renew"))

    def focus(self, whole: Sequence[str] = (), weak: Sequence[str] = ()) -> None:
        """Make the lesson a refresher or a follow-up. Call it before the first step.

        The items named in `whole` are tested in full. Of the others, about a minute's worth need
        one right answer each, the `weak` ones first. Any that is missed needs a full run.
        """
        self._apply(methodcaller("focus", tuple(whole), tuple(weak)))

    def start_quiz(self, size: int) -> None:
        """End any open quiz, and make the next `size` answers one quiz."""
        self._apply(methodcaller("start_quiz", whole("a quiz's size", size, 1)))

    def teach(self, candidate: int) -> None:
        """Switch to teaching another candidate, as after a software update."""
        last = len(self.task.names) - 1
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
    def listens(self) -> bool:
        """False for a method that ignores answers, whose `mastered` is therefore no verdict."""
        return self._model.listens

    @property
    def certifies(self) -> bool:
        """Whether `mastered` is a verdict: it follows the mastery rule, on enough to know."""
        return self._model.counts and not self.task.lacks

    @property
    def takes_unsure(self) -> bool:
        return self._model.counts and self._model.training

    @property
    def evidence(self) -> list[Tally]:
        """The items that the last step marked; at the first step and the last, all of them."""
        return self._model.evidence()

    @property
    def unlearnt(self) -> list[Tally]:
        """The items that were missed and are not yet met, the worst first."""
        return self._model.unlearnt()

    @property
    def stuck(self) -> bool:
        """Whether the method has ended the lesson because more of it would not help."""
        return self._model.stuck()

    @property
    def progress(self) -> float:
        """How much of the way to mastery is done, from 0 to 1; 0 if the method cannot tell."""
        return self._model.progress()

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
        return self._model.seconds()

    def _apply(self, event: methodcaller) -> None:
        event(self._model)
        self._since_show += (event,)

    @property
    def _method(self) -> Method:
        if not isinstance(self._model, Method):
            raise InputError("this task has no states; call ask() or show() with no argument")
        return self._model
