"""What all blocks share.

A block does no I/O. `present` chooses a step and changes nothing; `absorb` tells the tutor what
happened. Resuming calls only `absorb`, so it never chooses or grades again.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from pps_core.errors import InputError
from pps_core.study.blocks.ordering import Entry, shuffled
from pps_core.study.messages import Step, Value
from pps_core.study.records import Key, Reply, Turn
from pps_core.study.schema import Schema
from pps_core.study.steps import confidence
from pps_core.study.steps.kind import Context, Screen
from pps_core.study.steps.kinds import kind_of, screen
from pps_core.teachable import Teachable
from pps_core.tutor import Query, Tutor
from pps_core.tutor.events import UNSURE, Unsure


@dataclass(frozen=True)
class Position:
    """How far a person is into a block."""

    index: int = 0
    seconds: float = 0.0
    seed: str = ""  # of their shuffles in it


class EntryError(InputError):
    """A mistake in one entry of a block's list. `keys` lead to it from the block."""

    keys: tuple[str, int]


class Block(ABC):
    """One entry under `steps`.

    Args:
        settings: What the file says, which has passed `schema`.
        task: The one that it names.
        training: Whether the person is told the rules and how they did.
    """

    schema: ClassVar[Schema]
    tutored = False  # whether its steps need the person's tutor
    chooses = False  # whether its method chooses them
    needs_task = True
    needs_consent = False  # whether a person may decline it and leave
    teaches: int | None = None  # the candidate taught from this block on, if it names one
    length = 1  # the most steps that it takes, apart from confidence ratings
    keys: Sequence[Key] = ()  # of its checks and subscales
    focus: Sequence[Sequence[str]] = ()  # in a refresher, the arguments of `Tutor.focus`

    def __init__(self, settings: Mapping[str, Any], task: Any, training: bool = False) -> None:
        self.settings, self.training = settings, training
        self._task, self.task_name = task, str(settings.get("task", ""))
        self.condition: str = settings.get("condition", "")
        self.rating = confidence.page(settings.get("confidence", False))
        method = settings.get("method", ""), repr(sorted(settings.get("options", {}).items()))
        self.tutor_key = self.task_name, self.condition, *method
        self.prepare()

    def for_training(self, tasks: Mapping[str, Teachable]) -> "Block":
        """The same entry in a training, on its task among these."""
        return type(self)(self.settings, tasks.get(self.task_name), training=True)

    def prepare(self) -> None:  # noqa: B027
        """Work out what is the same for everyone, and raise InputError for a bad setting."""

    @abstractmethod
    def present(self, at: Position, tutor: Any) -> Screen | None:
        """The step at `at.index`, which is under `length`; None ends the block early."""

    def grade(self, turn: Turn, reply: Reply) -> Reply:
        """The reply with its score and its finding. It refuses one that answers nothing."""
        kind = kind_of(turn)
        if reply.value == UNSURE and self.takes_unsure and kind.question(turn):
            return replace(reply, score=0.0)
        kind.check(turn.step, reply.value)
        if finding := kind.finding(self._task, turn, reply.value):
            return replace(reply, score=float(finding.right), finding=finding)
        return replace(reply, score=self.score(turn, reply.value))

    def score(self, turn: Turn, value: Value) -> float | None:
        return kind_of(turn).score(turn.basis, value)

    def absorb(self, at: Position, tutor: Tutor, turn: Turn, reply: Reply) -> None:
        """Tell the tutor of a finished step. A demonstration counts only once it is confirmed."""
        if reply.value != UNSURE:
            kind_of(turn).absorb(tutor, turn, reply)
        elif tutor.takes_unsure and (question := kind_of(turn).question(turn)):
            tutor.observe(Unsure(question))

    @property
    def takes_unsure(self) -> bool:
        return self.training and self.tutored

    def check_answers(self) -> list[tuple[Step, Any]]:
        """For bots: each step that has checks, and what passes them; a survey's, by field."""
        return []

    def share(self, at: Position, tutor: Any) -> float:
        """How much of the block is done, from 0 to 1."""
        return at.index / self.length

    @property
    def task(self) -> Any:
        if self._task is None:
            raise InputError("add `task`, with one of the names under `tasks`")
        return self._task

    def screen(self, event: Any, section: str, policy: int) -> Screen:
        """The step for a tutor's question or demonstration, while `policy` is taught."""
        step, basis = screen(
            event, Context(self.task, self.settings, self.training, section, policy)
        )
        return replace(step, unsure=self.takes_unsure and isinstance(event, Query)), basis

    def each(self, key: str, read: Callable[[Any], Entry]) -> list[Entry]:
        """Read the entries of a setting, so that a mistake in one gets its own line."""
        entries = []
        for index, given in enumerate(self.settings[key]):
            try:
                entries.append(read(given))
            except InputError as error:
                placed = EntryError(str(error))
                placed.keys = key, index
                raise placed from error
        return entries

    def arranged(self, entries: Sequence[Entry], seed: str) -> Sequence[Entry]:
        return shuffled(entries, seed) if self.settings["order"] == "shuffled" else entries

    def page(self, kind: str, **shown: Any) -> Step:
        return Step(0, kind, self.settings.get("title", ""), self.settings.get("text", ""), **shown)
