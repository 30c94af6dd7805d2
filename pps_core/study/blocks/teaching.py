"""Blocks in which the tutor asks and shows."""

from collections.abc import Sequence
from dataclasses import replace

from pps_core.language import paragraphs, say_count
from pps_core.study.blocks.base import Block, Position, Screen
from pps_core.study.messages import Step
from pps_core.study.records import Basis, Reply, Turn
from pps_core.study.schema import METHOD, NAME, PLACE, TEXT, block_keys, count, list_of
from pps_core.study.steps import confidence
from pps_core.study.steps.notice import briefings
from pps_core.tutor import Query, Tutor


class Examples(Block):
    schema = block_keys(
        "Fixed demonstrations, the same for everyone: one run from each of `starts`.",
        ["starts"],
        task=NAME,
        starts=list_of(PLACE),
        watch=TEXT,
        **METHOD,
    )
    tutored = True

    def prepare(self) -> None:
        self.starts = self.each("starts", self.task.locate)
        self.length = len(self.starts)

    def present(self, at: Position, tutor: Tutor) -> Screen:
        run = tutor.rollout(self.starts[at.index])
        return self.screen(run, "example", tutor.taught)


class Demonstrations(Block):
    schema = block_keys(
        "Demonstrations that the method chooses.",
        ["count"],
        task=NAME,
        count=count(),
        watch=TEXT,
        **METHOD,
    )
    tutored = chooses = True

    def prepare(self) -> None:
        self.length = self.settings["count"]

    def present(self, at: Position, tutor: Tutor) -> Screen:
        return self.screen(tutor.demonstration(), "demonstration", tutor.taught)


class Quizzes(Block):
    schema = block_keys(
        "`count` quizzes of `size` questions each, which the arm's method chooses. `text` stays"
        " in view in each.",
        task=NAME,
        count=count(1),
        size=count(4),
        ask=TEXT,
        text=TEXT,
        confidence=confidence.SCHEMA,
        **METHOD,
    )
    tutored = chooses = True

    def prepare(self) -> None:
        self.length = self.settings["count"] * self.settings["size"]

    def present(self, at: Position, tutor: Tutor) -> Screen:
        self._open_quiz(at, tutor)
        return self.screen(tutor.ask(), "quiz", tutor.taught)

    def absorb(self, at: Position, tutor: Tutor, turn: Turn, reply: Reply) -> None:
        self._open_quiz(at, tutor)
        super().absorb(at, tutor, turn, reply)

    def _open_quiz(self, at: Position, tutor: Tutor) -> None:
        if at.index % self.settings["size"] == 0:
            tutor.start_quiz(self.settings["size"])


class Lesson(Block):
    schema = block_keys(
        "The method asks or shows until it is satisfied, or the minutes or the steps run out.",
        task=NAME,
        minutes={"type": "number", "exclusiveMinimum": 0, "default": 30},
        steps=count(300),
        ask=TEXT,
        watch=TEXT,
        confidence=confidence.SCHEMA,
        **METHOD,
    )
    tutored = chooses = True

    def prepare(self) -> None:
        self.refresh(briefings(self.task) if self.training else [])

    def refresh(self, notices: list[Step], *focus: Sequence[str]) -> None:
        """Begin with these notices. `focus` names the items for `Tutor.focus`, if any."""
        self.briefings, self.length = notices, len(notices) + self.settings["steps"]
        self.focus = focus

    def present(self, at: Position, tutor: Tutor) -> Screen | None:
        if at.index < len(self.briefings):
            step = self.briefings[at.index]
            if at.index == len(self.briefings) - 1:
                limit = say_count(
                    "The lesson ends when you are ready, or after {count} minute.",
                    "The lesson ends when you are ready, or after {count} minutes.",
                    self._minutes,
                )
                step = replace(step, text=paragraphs(step.text, limit))
            return step, Basis(section="briefing")
        chosen = None if at.seconds >= 60 * self._minutes else tutor.propose()
        if chosen is None:
            return None
        section = "quiz" if isinstance(chosen, Query) else "demonstration"
        return self.screen(chosen, section, tutor.taught)

    def share(self, at: Position, tutor: Tutor) -> float:
        """Outside training it must not tell how well the person is doing."""
        used = max(super().share(at, tutor), at.seconds / 60 / self._minutes)
        return max(used, tutor.progress) if self.training else used

    @property
    def _minutes(self) -> float:
        return self.settings["minutes"]
