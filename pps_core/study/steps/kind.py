"""What a kind of step is: its screen, its check and score, its rows, and a bot's answer."""

import random
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from pps_core.errors import Cause, InputError, Refusal
from pps_core.files.cells import Row
from pps_core.scene import Note
from pps_core.study.messages import MAX_TEXT, Step, Value
from pps_core.study.records import Basis, Reply, Turn
from pps_core.teachable import Page
from pps_core.tutor import Query, Tutor
from pps_core.tutor.events import UNSURE, Evidence, Finding

Json = dict[str, Any]
Screen = tuple[Step, Basis]  # the protocol fills in the number, the progress and the task


@dataclass(frozen=True)
class Context:
    """Where a tutor's question or demonstration is put before a person."""

    task: Any
    settings: Mapping[str, Any]  # of the block
    training: bool
    section: str
    policy: int  # the candidate against which an answer is right or wrong


class Kind(ABC):
    name: ClassVar[str]  # its steps' `kind`, which several may share
    event: ClassVar[type | None] = None  # the tutor's question or demonstration that it shows
    table: ClassVar[str] = ""  # of the export, if it has one of its own

    def made(self, turn: Turn) -> bool:
        """Whether a step of its name is one of its own."""
        return True

    def screen(self, event: Any, context: Context) -> Screen:
        """The step that shows an `event`."""
        raise NotImplementedError(f"{type(self).__name__} shows no event")

    @abstractmethod
    def check(self, step: Step, value: Value) -> None:
        """Refuse a value that does not answer `step`."""

    @abstractmethod
    def guess(self, step: Json, rng: random.Random) -> Any:
        """A valid answer at random, to a step as it comes over HTTP."""

    def question(self, turn: Turn) -> Query | None:
        """The tutor's question that a step asks, from what the log holds of it."""
        return None

    def score(self, basis: Basis, value: Value) -> float | None:
        """From 0 to 1, where the step's basis alone says what is right."""
        return None

    def finding(self, task: Any, turn: Turn, value: Value) -> Finding | None:
        """What an answer shows, where the task grades it. It refuses one that cannot be graded."""
        return None

    def absorb(self, tutor: Tutor, turn: Turn, reply: Reply) -> None:  # noqa: B027
        """Tell the tutor of a finished step, from what the log holds of it."""

    def words(self, step: Step, value: Value) -> str:
        """The answer as the person saw it, if it is made of choices."""
        return ""

    def expected(self, turn: Turn) -> str:
        """The right answers, in the same words."""
        right = () if turn.basis.correct is None else (turn.basis.correct, *turn.basis.as_good)
        return " or ".join(self.words(turn.step, choice) for choice in right)

    def answer(self, turn: Turn, value: Value) -> str:
        return "Not sure" if value == UNSURE else self.words(turn.step, value)

    def typed(self, step: Step, value: Value) -> list[int]:
        """Which entries of the answer are the person's own words."""
        return []

    def rows(self, turn: Turn) -> Iterator[Row]:
        """Its own columns of `table`."""
        return iter(())


class GradedKind(Kind):
    """A question that its task grades. The log keeps the finding, so a replay grades nothing."""

    @abstractmethod
    def question(self, turn: Turn) -> Query: ...

    def finding(self, task: Any, turn: Turn, value: Value) -> Finding:
        try:
            return self.question(turn).evidence(task, value).finding
        except InputError as error:
            raise Refusal(Cause.INVALID, str(error)) from None

    def absorb(self, tutor: Tutor, turn: Turn, reply: Reply) -> None:
        assert reply.finding
        drawn = reply.value if turn.basis.route and isinstance(reply.value, tuple) else ()
        tutor.observe(Evidence(self.question(turn), reply.finding, drawn))


def noted(step: Step, note: Note) -> Step:
    return replace(step, text=note.text, marks=note.marks, window=note.window)


def paged(kind: str, page: Page) -> Step:
    return noted(Step(0, kind, page.title, frames=page.frames, closeup=page.closeup), page.note)


def texts(value: Value) -> tuple[str, ...]:
    if not isinstance(value, tuple) or not all(isinstance(text, str) for text in value):
        raise Refusal(Cause.INVALID, "send a list of texts")
    require(all(len(text) <= MAX_TEXT for text in value), f"use at most {MAX_TEXT} characters")
    return value


def require(condition: bool, fix: str) -> None:
    if not condition:
        raise Refusal(Cause.INVALID, fix)
