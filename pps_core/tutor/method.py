"""What every teaching method has in common."""

from abc import ABC, abstractmethod
from dataclasses import KW_ONLY, dataclass
from hashlib import blake2b

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pps_core.task import Task
from pps_core.tutor.events import Explanation, Question
from pps_core.tutor.options import distribution, number, whole
from pps_core.tutor.runs import Runs, runs

TIE = 1e-9  # scores this close to the best are as good
MAX_HORIZON = 1000


@dataclass(eq=False)
class Method(ABC):
    """A model of one person, and the rules that choose from it. Keyword fields are its options.

    Choosing changes nothing. Events replace attributes and never change one in place, so that a
    shallow copy is a snapshot.
    """

    task: Task
    seed: int
    quiz_size: int
    horizon: int
    _: KW_ONLY
    taught: int = -1  # the candidate being taught; the tutor's default is the robot
    prior: ArrayLike | None = None  # (K,) the belief before any event
    budget: float | None = 3600.0  # seconds, after which `next` ends the lesson
    question_seconds: float = 8.0
    demonstration_seconds: float = 45.0

    def __post_init__(self) -> None:
        size = len(self.task.candidates)
        self.seed = whole("seed", self.seed, 0)
        self.quiz_size = whole("quiz_size", self.quiz_size, 1)
        self.horizon = whole("horizon", self.horizon, 1, MAX_HORIZON)
        self.taught = whole("taught", self.taught, 0, size - 1)
        if self.budget is not None:
            number("budget", self.budget, 0)
        number("question_seconds", self.question_seconds, 0.001)
        number("demonstration_seconds", self.demonstration_seconds, 0.001)
        self.belief: NDArray[np.float64] = np.full(size, 1 / size)
        if self.prior is not None:
            self.belief = distribution("prior", self.prior, size)
        self.asked: tuple[int, ...] = ()  # the state of every answered question
        self.shown: tuple[Explanation, ...] = ()
        self.quiz: tuple[tuple[int, int], ...] = ()  # (state, answer) in the open quiz
        self.quiz_length = self.quiz_size

    # What a method decides

    @abstractmethod
    def question_scores(self) -> NDArray[np.float64]:
        """(N,): how good a question each of `task.states` makes."""

    @abstractmethod
    def choose_demonstration(self) -> Explanation:
        """The best run to show now."""

    @abstractmethod
    def choose_step(self) -> type[Question] | type[Explanation] | None:
        """Whether to ask, to show, or to end the lesson."""

    @abstractmethod
    def mastered(self) -> bool:
        """Whether the person knows the taught policy."""

    @abstractmethod
    def understanding(self) -> float:
        """The probability that the person takes in a demonstration."""

    def fits(self) -> bool:
        """Whether the candidates account for the answers. True if the method cannot tell."""
        return True

    def mistakes(self) -> NDArray[np.float64]:
        """(K,): the probability that the person holds each wrong candidate."""
        return np.where(np.arange(len(self.belief)) == self.taught, 0.0, self.belief)

    def describe(self) -> str:
        """What the person most probably believes, in plain words."""
        held = int(self.belief.argmax())
        if self.belief[held] - self.belief.min() < TIE and len(self.belief) > 1:
            return "Nothing is known yet about what this person believes."
        what = "knows what the robot does" if held == self.taught else self.task.descriptions[held]
        return f"This person most probably {what} ({self.belief[held]:.0%})."

    # Events; a method extends those that it learns from

    def answer(self, state: int, action: int) -> None:
        """The person expects `action` in `state`."""
        self.asked += (state,)
        self.quiz += ((state, action),)
        if len(self.quiz) == self.quiz_length:
            self.end_quiz()

    def start_quiz(self, size: int) -> None:
        """The next `size` answers are one quiz."""
        self.end_quiz()
        self.quiz_length = size

    def end_quiz(self) -> None:
        """The open quiz, which may be empty, is over."""
        self.quiz, self.quiz_length = (), self.quiz_size

    def show(self, explanation: Explanation) -> None:
        """The person has watched a run."""
        self.shown += (explanation,)

    def teach(self, candidate: int) -> None:
        """From now on the robot follows another candidate."""
        self.end_quiz()
        self.taught = candidate

    # Choosing

    @property
    def runs(self) -> Runs:
        """The taught policy's run from each of `task.states`."""
        return runs(self.task, self.taught, self.horizon)

    def choose_question(self) -> Question:
        """The best question, but no state twice in one quiz while another is left."""
        scores = self.question_scores()
        repeats = self.rows([state for state, _ in self.quiz])
        if len(set(repeats)) < len(scores):
            scores[repeats] = -np.inf
        used = [*self.asked, *(explanation.states[0] for explanation in self.shown)]
        row = self._best(scores, used, 0, len(self.asked))
        return Question(int(self.task.states[row]))

    def best_run(self, scores: NDArray[np.floating], reason: str = "") -> Explanation:
        """The run with the highest of the (N,) scores. Answers have no part in breaking ties."""
        used = [explanation.states[0] for explanation in self.shown]
        return self.runs.explanation(self._best(scores, used, 1, len(used)), reason)

    def rows(self, states: ArrayLike) -> NDArray[np.intp]:
        """The places in `task.states` of those of `states` that are in it."""
        known = self.task.states
        wanted = np.array(states, dtype=known.dtype)
        places = np.minimum(known.searchsorted(wanted), len(known) - 1)
        return places[known[places] == wanted]

    def rng(self, *key: int) -> np.random.Generator:
        """Random numbers that depend on the seed and `key` alone, never on earlier draws."""
        return np.random.default_rng([self.seed, *key])

    def _best(self, scores: NDArray[np.floating], used: list[int], *key: int) -> int:
        """Ties go to the least used state, and then by the seed."""
        rows = np.flatnonzero(scores >= scores.max() - TIE)
        if len(rows) > 1:
            states, before = self.task.states[rows], np.sort(used)
            uses = before.searchsorted(states, "right") - before.searchsorted(states)
            rows = rows[uses == uses.min()]
        draw = blake2b(repr((self.seed, *key)).encode(), digest_size=8)  # quicker than an `rng`
        return int(rows[int.from_bytes(draw.digest(), "big") % len(rows)])
