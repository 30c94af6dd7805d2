"""What all blocks share.

A block does no I/O. `present` chooses a step and leaves the tutor's belief as it is; `absorb` tells
the tutor what happened. Resuming calls only `absorb`, so it never chooses again.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from pps_core.errors import InputError
from pps_core.scene import Frame
from pps_core.study.entries import Basis, Turn
from pps_core.study.schema import Schema
from pps_core.study.steps import Step, Value
from pps_core.task import Task
from pps_core.tutor import Explanation, Tutor

Screen = tuple[Step, Basis]  # the protocol fills in the number, the progress and the task

ASK = "What will the robot do next?"
WATCH = "Watch what the robot does"


@dataclass(frozen=True)
class Position:
    """How far a person is into a block."""

    index: int = 0
    seconds: float = 0.0


class Block(ABC):
    """One entry under `steps`. `settings` has passed `schema`; `task` is the one that it names."""

    schema: ClassVar[Schema]
    tutored = False  # whether its steps need the person's tutor
    needs_consent = False  # whether a person may decline it and leave
    teaches: int | None = None  # the candidate taught from this block on, if it names one
    length = 1  # the most steps that it takes

    def __init__(self, settings: Mapping[str, Any], task: Task | None) -> None:
        self.settings = settings
        self._task = task
        self.prepare()

    def prepare(self) -> None:  # noqa: B027
        """Work out what is the same for everyone, and raise InputError for a bad setting."""

    @abstractmethod
    def present(self, at: Position, tutor: Any) -> Screen | None:
        """The step at `at.index`, which is under `length`; None ends the block early."""

    def absorb(self, at: Position, tutor: Tutor, turn: Turn, value: Value) -> None:
        """Tell the tutor of a finished step. A demonstration counts only once it is confirmed."""
        states = turn.basis.states
        if turn.step.kind == "question":
            assert isinstance(value, int)
            tutor.ask(states[0])
            tutor.answer(value)
        elif turn.step.kind == "demonstration":
            tutor.show(Explanation(states[:-1], turn.basis.actions, states[-1]))

    def score(self, basis: Basis, value: Value) -> float | None:
        return None if basis.correct is None else float(value == basis.correct)

    def share(self, at: Position) -> float:
        """How much of the block is done, from 0 to 1."""
        return at.index / self.length

    @property
    def task(self) -> Task:
        if self._task is None:
            raise InputError("add `task`, with one of the names under `tasks`")
        return self._task

    def locate(self, place: Mapping[str, Any]) -> int:
        state = self.task.view.locate(place)
        if state not in self.task.states:
            raise InputError(f"the robot is never at {dict(place)}; choose a free place")
        return state

    def still(self, state: int) -> Frame:
        """A state on its own, without the pace that would give a slow zone away."""
        return replace(self.task.view.frame(state), pace=1.0)

    def page(self, kind: str, **shown: Any) -> Step:
        return Step(0, kind, self.settings.get("title", ""), self.settings.get("text", ""), **shown)

    def question(self, state: int, section: str, policy: int) -> Screen:
        task, title = self.task, self.settings.get("ask", ASK)
        step = Step(0, "question", title, frames=(self.still(state),), choices=task.choices)
        correct = int(task.candidates.policy(policy)[state])
        return step, Basis(section=section, states=(state,), correct=correct)

    def demonstration(self, run: Explanation, section: str = "demonstration") -> Screen:
        task, states = self.task, (*run.states, run.end)
        step = Step(
            0,
            "demonstration",
            self.settings.get("watch", WATCH),
            frames=tuple(task.view.frame(state) for state in states),
            choices=tuple(task.choices[action] for action in run.actions),
        )
        return step, Basis(section=section, states=states, actions=run.actions, reason=run.reason)
