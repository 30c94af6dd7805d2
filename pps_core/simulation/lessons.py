"""One teacher with one simulated learner."""

import math
from dataclasses import dataclass
from typing import Any

from pps_core.discrete.task import Task
from pps_core.simulation.learners.kinds import make_learner
from pps_core.simulation.teachers import Teacher
from pps_core.tutor import Query, Question, Tutor

QUIZ_SIZE = 4
QUESTIONS = 8  # before each demonstration, for a teacher that is sent back to a learner


@dataclass(frozen=True)
class Schedule:
    """How lessons run.

    With `questions` unset the teacher leads, through `next()`. If it stops while the learner is
    wrong, it is sent back to teach in fixed rounds, so that stopping early never looks fast.
    """

    questions: int | None = None  # fixed rounds instead: this many before each demonstration
    steps: int = 300  # the most that a teacher may take while it leads
    demonstrations: int = 200  # the most in all, after which a run is unfinished
    horizon: int = 15


@dataclass(frozen=True)
class Effort:
    """What it cost until the learner was first right, or until the limit if not `finished`."""

    demonstrations: int
    questions: int
    seconds: float
    finished: bool
    # The teacher's verdicts while it led; all are false in fixed rounds.
    passed_wrong: bool  # `mastered` at some step when the learner was wrong
    passed_right: bool  # `mastered` at the end, and the learner was right
    right_at_end: bool
    none_fits: bool
    referred: bool = False  # the teacher gave up, and sent the learner to a trainer
    lesson_seconds: float = 0.0  # until it stopped


class SimulatedLesson:
    """Passes questions, answers and demonstrations between the two, and counts them."""

    def __init__(self, tutor: Tutor, learner: Any) -> None:
        self.tutor, self.learner = tutor, learner
        self.demonstrations = 0
        self.asked: list[Query] = []

    @property
    def questions(self) -> int:
        return len(self.asked)

    def run(self, steps: int, demonstrations: float = math.inf) -> bool:
        """Let the teacher lead, up to these limits. Says whether it came to its own end."""
        for _ in range(steps):
            if self.demonstrations >= demonstrations:
                return False
            if not self.step():
                return True
        return False

    def round(self, questions: int) -> None:
        """Some questions and then a demonstration, whatever the teacher wants."""
        for _ in range(questions):
            self.ask()
        self.show()

    def ask(self) -> None:
        if self.questions % QUIZ_SIZE == 0:
            self.learner.start_quiz()
        self._answer()

    def quiz(self, size: int) -> None:
        self.tutor.start_quiz(size)
        self.learner.start_quiz()
        for _ in range(size):
            self._answer()

    def show(self) -> None:
        self.learner.watch(self.tutor.show())
        self.demonstrations += 1

    def step(self) -> bool:
        """Whatever the teacher wants next; false if that is to stop."""
        event = self.tutor.next()
        if isinstance(event, Query):
            self.ask()
        elif event is not None:
            self.learner.watch(event)
            self.demonstrations += 1
        return event is not None

    @property
    def cost(self) -> tuple[int, int, float]:
        return self.demonstrations, self.questions, self.tutor.seconds

    def _answer(self) -> None:
        self.asked.append(asked := self.tutor.ask())
        put = asked.state if isinstance(asked, Question) else asked
        self.tutor.answer(self.learner.answer(put))


def teach(task: Task, teacher: Teacher, kind: str, seed: int, plan: Schedule) -> Effort:
    """Run one lesson. The seed fixes the learner, so that all teachers meet the same people."""
    learner = make_learner(kind, task, seed)
    tutor = teacher.tutor(task, learner, seed, plan.horizon)
    lesson = SimulatedLesson(tutor, learner)
    cost = lesson.cost if learner.right else None
    verdicts, ending = (False, False, False, False), (False, 0.0)
    if plan.questions is None:
        passed_wrong = not learner.right and tutor.mastered
        for _ in range(plan.steps):
            if not lesson.step():
                break
            passed_wrong |= not learner.right and tutor.mastered
            if cost is None and learner.right:
                cost = lesson.cost
        verdicts = passed_wrong, tutor.mastered and learner.right, learner.right, not tutor.fits
        ending = tutor.stuck, tutor.seconds
    questions = QUESTIONS if plan.questions is None else plan.questions
    while cost is None and lesson.demonstrations < plan.demonstrations:
        lesson.round(questions * teacher.asks)
        if learner.right:
            cost = lesson.cost
    return Effort(*(cost or lesson.cost), cost is not None, *verdicts, *ending)


def names_held_policy(task: Task, teacher: Teacher, kind: str, seed: int, questions: int) -> bool:
    """Whether, after only questions, the teacher's likeliest candidate is the learner's."""
    learner = make_learner(kind, task, seed)
    lesson = SimulatedLesson(teacher.tutor(task, learner, seed), learner)
    for _ in range(questions):
        lesson.ask()
    return bool(lesson.tutor.belief.argmax() == learner.belief.argmax())
