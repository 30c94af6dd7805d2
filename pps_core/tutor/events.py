"""What a tutor puts before a person, and what it makes of their answers."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any

from pps_core.discrete.task import Task
from pps_core.errors import InputError, unknown
from pps_core.scene import Place
from pps_core.teachable import Quiz, Teachable
from pps_core.tutor.options import whole

UNSURE = "unsure"  # in a training, an answer to any question


class Query(ABC):
    """Any type of question."""

    @abstractmethod
    def evidence(self, task: Any, answer: Any) -> Any:
        """What an answer shows, as a `Model` observes it; InputError if it is no answer to this."""


@dataclass(frozen=True)
class Finding:
    """What one answer shows. Mistakes go by their candidates' names."""

    right: bool
    shows: tuple[str, ...] = ()  # the likeliest first
    refutes: tuple[str, ...] = ()
    fault: str = ""  # "obstacle" or "detour", if a wrong drawing fits no known mistake
    place: Place | None = None  # where a drawing is wrong


@dataclass(frozen=True)
class Question(Query):
    """What will the robot do in this state?"""

    state: int

    def evidence(self, task: Task, answer: int) -> tuple[int, int]:
        """The state, and the action that the person expects in it."""
        return self.state, whole("an action", answer, 0, len(task.choices) - 1)


@dataclass(frozen=True)
class Explanation:
    """A demonstration: the robot takes `actions[i]` in `states[i]`, and arrives in `end`."""

    states: tuple[int, ...]
    actions: tuple[int, ...]
    end: int
    reason: str = field(default="", compare=False)  # why it was chosen; not for participants
    corrects: tuple[int, ...] = field(default=(), compare=False)  # candidates, likeliest first


@dataclass(frozen=True)
class Evidence:
    """A question, and what its answer showed."""

    question: Query
    finding: Finding
    drawn: tuple[Place, ...] = ()


@dataclass(frozen=True)
class Unsure:
    """A question that was answered with "Not sure"."""

    question: Query


@dataclass(frozen=True)
class FactQuestion(Query):
    """One of the quizzes of a task's fact. Answer with an index into its choices."""

    fact: str
    variant: int = 0

    def quiz(self, task: Teachable) -> Quiz:
        quizzes = {fact.name: fact.quizzes for fact in task.facts}
        if self.fact not in quizzes:
            raise InputError(unknown("fact", self.fact, quizzes))
        return quizzes[self.fact][self.variant % len(quizzes[self.fact])]

    def evidence(self, task: Teachable, answer: int) -> Evidence:
        quiz, fact = self.quiz(task), (self.fact,)
        right = whole("a choice", answer, 0, len(quiz.choices) - 1) in quiz.right
        return Evidence(self, Finding(True, refutes=fact) if right else Finding(False, fact))


@dataclass(frozen=True)
class FactCorrection:
    """The page that explains the answer to a question on a fact."""

    question: FactQuestion
