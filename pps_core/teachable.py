"""What a task is. The study, the commands and the ROS nodes know a task only by this interface."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, TypeVar

from pps_core.changes import ZoneChange, ZoneSummary
from pps_core.errors import InputError
from pps_core.media import Media
from pps_core.scene import Choice, CloseUp, Frame, Layout, Mark, Note, Obstacle, Place

Kind = TypeVar("Kind", bound="Teachable")


@dataclass(frozen=True)
class Page:
    """What a trainee reads and sees on one screen."""

    title: str
    note: Note = Note()  # noqa: RUF009 (it is frozen)
    frames: tuple[Frame, ...] = ()
    closeup: CloseUp | None = None


@dataclass(frozen=True)
class Quiz:
    """A question with fixed choices. `right` has the indexes of the right ones, the best first."""

    page: Page
    choices: tuple[Choice, ...]
    right: tuple[int, ...]
    why: Page  # follows a wrong answer

    @classmethod
    def rotated(cls, page: Page, answers: Sequence[str], right: int, why: Page, by: int) -> "Quiz":
        """Of answers whose first `right` are right, moved round by so many places."""
        count = len(answers)
        choices = tuple(Choice(answers[(index - by) % count]) for index in range(count))
        return cls(page, choices, tuple((index + by) % count for index in range(right)), why)


@dataclass(frozen=True)
class Fact:
    """Something to know that is tested by quizzes. A lesson takes them in turn, from any one on."""

    name: str  # stable, and no candidate's
    truth: str  # in a sentence or two, for the worker
    mistake: str  # completes "This person ..."
    quizzes: tuple[Quiz, ...]
    basis: str  # all that decides it, without wording; when this changes, workers are due


class Teachable(ABC):
    """A robot's behaviour, and the wrong ideas that a person may have of it.

    Each idea is a candidate, and the one numbered `robot` is the truth. A task does no I/O and
    never changes. CONTRIBUTING.md tells how to add a kind of task.
    """

    domain: ClassVar[str]  # its name in the registry

    title: str
    names: tuple[str, ...] = ("robot",)  # of the candidates: short, unique, and stable
    descriptions: tuple[str, ...] = ("knows the robot",)  # each completes "This person ..."
    robot: int = 0
    previous: int | None = None  # the candidate that was true before a software update
    choices: tuple[Choice, ...] = ()  # the answers that its usual question offers

    # What the robot does

    @property
    @abstractmethod
    def fingerprint(self) -> str:
        """A hash of all that bears on the robot's behaviour, questions and scores.

        Wording is left out. Stored data knows its task by this, so a release must not change it.
        """

    def behaviour(self) -> Mapping[str, object]:
        """All but the zones that decides what the robot does, by the keys of `changes.ASPECTS`.

        When one of them differs in a later version, workers are due, unless it `keeps` its runs.
        """
        return {}

    def runs(self) -> tuple[tuple[Place, ...], ...]:
        """Some of the robot's routes, if a small change to its files may leave them as they are."""
        return ()

    def keeps(self, runs: Sequence[Sequence[Place]], changed: Sequence[Obstacle]) -> bool:
        """Whether the robot drives an earlier version's `runs`, but for any by `changed` zones."""
        return False

    @property
    def caveats(self) -> tuple[str, ...]:
        """Where the lesson may differ from the robot. Everyone who relies on it is told."""
        return ()

    def zone_summaries(self) -> tuple[ZoneSummary, ...]:
        """The named parts of the floor, and their rules."""
        return ()

    def disputed(self) -> dict[str, str]:
        """The name of the zone that each candidate has wrong, if it has just one wrong."""
        return {name: zone.name for zone in self.zone_summaries() for name in zone.mistakes}

    def labels(self) -> tuple[str, ...]:
        """Of its goals, or of its actions."""
        return tuple(choice.label for choice in self.choices)

    # What a person sees

    @property
    def layout(self) -> Layout | None:
        """Its floor, if it has one."""
        return None

    @property
    def media(self) -> Media:
        """The pictures and videos that its frames refer to."""
        return {}

    @abstractmethod
    def briefings(self) -> list[Page]:
        """The pages that give a trainee the rules. There is at least one."""

    def rules(self, candidates: Sequence[int]) -> list[str]:
        """The truths that someone who holds these candidates has missed, a sentence each."""
        return []

    @property
    def lacks(self) -> str:
        """What its author must add before a verdict on it means anything; usually nothing."""
        return ""

    @cached_property
    def facts(self) -> tuple[Fact, ...]:
        """What a training tests beside the candidates."""
        return ()

    def with_facts(self: Kind, facts: Sequence[Fact]) -> Kind:
        """The same task, with these in place of its own."""
        return self._with(facts=tuple(facts))

    def _with(self: Kind, **changes: Any) -> Kind:
        """A copy that shares all that has been worked out."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), **changes)
        return twin

    def numbered(self, names: Iterable[str]) -> list[int]:
        """The candidates of these names. A log may also name one that is no longer found."""
        return [self._numbers[name] for name in names if name in self._numbers]

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.names)}

    # What a study file may name

    def locate(self, place: Mapping[str, Any], testing: bool = False) -> int:
        """The state that a study file describes, for a lesson or else for a test."""
        raise InputError("this task has no states to name; use a `lesson` or `quizzes`")

    def still(self, state: int) -> Frame:
        """A state that `locate` gave, on its own."""
        return Frame()

    def require_runs(self, candidate: int) -> None:
        """InputError unless a candidate can be taught in place of the robot."""
        if candidate != self.robot:
            raise InputError("on this task only what the robot does can be taught")

    # After its zones have changed

    def with_former_rules(self, changed: Sequence[ZoneChange]) -> "Teachable":
        """The task in which the rules of an earlier version are mistakes to look for."""
        return self

    def former_ideas(self, changed: Sequence[ZoneChange]) -> list[str]:
        """In a task from `with_former_rules`, the candidates of someone who keeps an old rule."""
        return []

    def mark(self, zone: ZoneSummary) -> Mark:
        """A zone of any version, with its rule in the task's own words."""
        return Mark(zone.shown, zone.boxes, zone.rule)
