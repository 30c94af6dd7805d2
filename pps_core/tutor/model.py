"""What a tutor needs of its model of one person, whatever the type of task."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from pps_core.tutor.events import Explanation, Query, Question
from pps_core.tutor.mastery import Tally
from pps_core.tutor.options import number, whole

MAX_HORIZON = 1000


@dataclass(eq=False)
class Model(ABC):
    """A model of one person, and the rules that choose from it. Keyword fields are its options.

    Choosing changes nothing. Events replace attributes and never change one in place, so that a
    shallow copy is a snapshot.
    """

    listens: ClassVar[bool] = True  # whether answers bear on `mastered`
    counts: ClassVar[bool] = False  # whether it goes by the mastery rule, as a verdict must

    task: Any
    seed: int
    quiz_size: int
    horizon: int
    training: bool
    _: KW_ONLY
    taught: int = -1  # the candidate being taught; the tutor's default is the robot
    budget: float | None = 3600.0  # seconds, after which `next` ends the lesson
    question_seconds: float = 8.0
    demonstration_seconds: float = 45.0

    def __post_init__(self) -> None:
        size = len(self.task.names)
        self.seed = whole("seed", self.seed, 0)
        self.quiz_size = whole("quiz_size", self.quiz_size, 1)
        self.horizon = whole("horizon", self.horizon, 1, MAX_HORIZON)
        self.taught = whole("taught", self.taught, 0, size - 1)
        if self.budget is not None:
            number("budget", self.budget, 0)
        number("question_seconds", self.question_seconds, 0.001)
        number("demonstration_seconds", self.demonstration_seconds, 0.001)
        self.belief: NDArray[np.float64] = np.full(size, 1 / size)
        self.asked: tuple[Any, ...] = ()  # one entry for every answered question
        self.shown: tuple[Any, ...] = ()

    # Choosing

    @abstractmethod
    def choose_question(self) -> Query:
        """The best question to ask now."""

    @abstractmethod
    def choose_demonstration(self) -> Any:
        """The best run to show now."""

    @abstractmethod
    def choose_step(self) -> type[Question] | type[Explanation] | None:
        """Whether to ask, to show, or to end the lesson."""

    def rng(self, *key: int) -> np.random.Generator:
        """Random numbers that depend on the seed and `key` alone, never on earlier draws."""
        return np.random.default_rng([self.seed, *key])

    # Events

    @abstractmethod
    def observe(self, evidence: Any) -> None:
        """The person has answered; this is what the question made of it."""

    @abstractmethod
    def check(self, explanation: Any) -> None:
        """InputError unless a caller's demonstration is one of this task."""

    def show(self, explanation: Any) -> None:
        """The person has watched a run."""
        self.shown += (explanation,)

    def focus(self, whole: Sequence[str], weak: Sequence[str]) -> None:  # noqa: B027
        """Before any other event: test these items in full, and only a sample of the rest."""

    def start_quiz(self, size: int) -> None:  # noqa: B027
        """The next `size` answers are one quiz."""

    def teach(self, candidate: int) -> None:
        """From now on the robot follows another candidate."""
        self.taught = candidate

    def renew(self) -> None:  # noqa: B027
        """The trainer lets the person go on: it is not `stuck`, and keeps what it knows of them."""

    # Judging

    @abstractmethod
    def mastered(self) -> bool:
        """Whether the person knows the taught policy."""

    @abstractmethod
    def understanding(self) -> float:
        """The probability that the person takes in a demonstration."""

    @abstractmethod
    def describe(self) -> str:
        """What the person most probably believes, in plain words."""

    def seconds(self) -> float:
        """What the lesson has cost so far."""
        asking = len(self.asked) * self.question_seconds
        return asking + len(self.shown) * self.demonstration_seconds

    def stuck(self) -> bool:
        """Whether it has given up, since more of the same would not help this person."""
        return False

    def evidence(self) -> list[Tally]:
        """The items that the last step marked; at the first step and the last, all of them."""
        return []

    def unlearnt(self) -> list[Tally]:
        return []

    def progress(self) -> float:
        """How much of the way to mastery is done, from 0 to 1; 0 if the method cannot tell."""
        return 0.0

    def fits(self) -> bool:
        """Whether the candidates account for the answers. True if the method cannot tell."""
        return True

    def mistakes(self) -> NDArray[np.float64]:
        """(K,): the probability that the person holds each wrong candidate."""
        return np.where(np.arange(len(self.belief)) == self.taught, 0.0, self.belief)
