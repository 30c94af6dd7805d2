"""What every method of teaching states and actions has in common."""

from abc import abstractmethod
from dataclasses import dataclass
from hashlib import blake2b

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pps_core.discrete.task import Task
from pps_core.errors import InputError
from pps_core.tutor.discrete.runs import Runs, runs
from pps_core.tutor.events import Explanation, Query, Question
from pps_core.tutor.model import Model
from pps_core.tutor.options import distribution, switch, whole

TIE = 1e-9  # scores this close to the best are as good


@dataclass(eq=False, kw_only=True)
class Method(Model):
    """A `Model` for a task of states and actions. `asked` holds the state of each answer."""

    prior: ArrayLike | None = None  # (K,) the belief before any event

    def __post_init__(self) -> None:
        self.task: Task
        self.shown: tuple[Explanation, ...]
        super().__post_init__()
        if self.prior is not None:
            self.belief = distribution("prior", self.prior, len(self.belief))
        self.quiz: tuple[tuple[int, int], ...] = ()  # (state, answer) in the open quiz
        self.quiz_length = self.quiz_size

    def check_nearest(self, nearest: bool) -> None:
        """For the methods that have this option."""
        if switch("nearest", nearest) and self.task.layout is None:
            raise InputError("nearest needs a task with a floor, and this one has none")

    # What a method decides

    @abstractmethod
    def question_scores(self) -> NDArray[np.float64]:
        """(N,): how good a question each of `task.states` makes."""

    def describe(self) -> str:
        held = int(self.belief.argmax())
        if self.belief[held] - self.belief.min() < TIE and len(self.belief) > 1:
            return "Nothing is known yet about what this person believes."
        what = "knows what the robot does" if held == self.taught else self.task.descriptions[held]
        return f"This person most probably {what} ({self.belief[held]:.0%})."

    # Events; a method extends those that it learns from

    def observe(self, evidence: tuple[int, int]) -> None:
        self.answer(*evidence)

    def answer(self, state: int, action: int) -> None:
        """The person expects `action` in `state`."""
        self.asked += (state,)
        self.quiz += ((state, action),)
        if len(self.quiz) == self.quiz_length:
            self.end_quiz()

    def start_quiz(self, size: int) -> None:
        self.end_quiz()
        self.quiz_length = size

    def end_quiz(self) -> None:
        """The open quiz, which may be empty, is over."""
        self.quiz, self.quiz_length = (), self.quiz_size

    def teach(self, candidate: int) -> None:
        self.end_quiz()
        super().teach(candidate)

    def check(self, explanation: Explanation) -> None:
        run = explanation
        if not isinstance(run, Explanation) or not 0 < len(run.states) == len(run.actions):
            raise InputError("show() takes an Explanation with one action for each of its states")
        whole("a state", run.end, 0, len(self.task.candidates.base) - 1)
        for state, action in zip(run.states, run.actions, strict=True):
            self.row(state)
            Question(state).evidence(self.task, action)

    # Choosing

    @property
    def runs(self) -> Runs:
        """The taught policy's run from each of `task.states`."""
        return runs(self.task, self.taught, self.horizon)

    def choose_question(self) -> Query:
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

    def row(self, state: int) -> int:
        """The place in `task.states` of a caller's state; InputError if it has none."""
        rows = self.rows([whole("a state", state, 0, len(self.task.candidates.base) - 1)])
        if not len(rows):
            raise InputError(f"state {state} is never asked about or shown; use one of task.states")
        return int(rows[0])

    def _best(self, scores: NDArray[np.floating], used: list[int], *key: int) -> int:
        """Ties go to the least used state, and then by the seed."""
        rows = np.flatnonzero(scores >= scores.max() - TIE)
        if len(rows) > 1:
            states, before = self.task.states[rows], np.sort(used)
            uses = before.searchsorted(states, "right") - before.searchsorted(states)
            rows = rows[uses == uses.min()]
        draw = blake2b(repr((self.seed, *key)).encode(), digest_size=8)  # quicker than an `rng`
        return int(rows[int.from_bytes(draw.digest(), "big") % len(rows)])
