"""Blocks in which the tutor asks and shows."""

from pps_core.study.blocks.base import Block, Position, Screen
from pps_core.study.entries import Turn
from pps_core.study.schema import NAME, PLACE, TEXT, count, keys, list_of
from pps_core.study.steps import Value
from pps_core.tutor import Question, Tutor


class Examples(Block):
    schema = keys(
        "Fixed demonstrations, the same for everyone: one run from each of `starts`.",
        ["task", "starts"],
        task=NAME,
        starts=list_of(PLACE),
        watch=TEXT,
    )
    tutored = True

    def prepare(self) -> None:
        self.starts = [self.locate(place) for place in self.settings["starts"]]
        self.length = len(self.starts)

    def present(self, at: Position, tutor: Tutor) -> Screen:
        return self.demonstration(tutor.rollout(self.starts[at.index]), "example")


class Demonstrations(Block):
    schema = keys(
        "Demonstrations that the arm's method chooses.",
        ["task", "count"],
        task=NAME,
        count=count(),
        watch=TEXT,
    )
    tutored = True

    def prepare(self) -> None:
        self.length = self.settings["count"]

    def present(self, at: Position, tutor: Tutor) -> Screen:
        return self.demonstration(tutor.demonstration())


class Quizzes(Block):
    schema = keys(
        "`count` quizzes of `size` questions each, which the arm's method chooses.",
        ["task"],
        task=NAME,
        count=count(1),
        size=count(4),
        ask=TEXT,
    )
    tutored = True

    def prepare(self) -> None:
        self.length = self.settings["count"] * self.settings["size"]

    def present(self, at: Position, tutor: Tutor) -> Screen:
        self._open_quiz(at, tutor)
        return self.question(tutor.ask().state, "quiz", tutor.taught)

    def absorb(self, at: Position, tutor: Tutor, turn: Turn, value: Value) -> None:
        self._open_quiz(at, tutor)
        super().absorb(at, tutor, turn, value)

    def _open_quiz(self, at: Position, tutor: Tutor) -> None:
        if at.index % self.settings["size"] == 0:
            tutor.start_quiz(self.settings["size"])


class Lesson(Block):
    schema = keys(
        "The method asks or shows until it is satisfied, or the minutes or the steps run out.",
        ["task"],
        task=NAME,
        minutes={"type": "number", "exclusiveMinimum": 0, "default": 30},
        steps=count(300),
        ask=TEXT,
        watch=TEXT,
    )
    tutored = True

    def prepare(self) -> None:
        self.length = self.settings["steps"]

    def present(self, at: Position, tutor: Tutor) -> Screen | None:
        chosen = None if self.share(at) >= 1 else tutor.propose()
        if chosen is None:
            return None
        if isinstance(chosen, Question):
            return self.question(chosen.state, "quiz", tutor.taught)
        return self.demonstration(chosen)

    def share(self, at: Position) -> float:
        return max(super().share(at), at.seconds / 60 / self.settings["minutes"])
