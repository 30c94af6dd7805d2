"""Blocks that measure what a person has learnt."""

import random
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from itertools import combinations
from typing import Any

from pps_core.errors import InputError
from pps_core.scene import Choice
from pps_core.spelling import one_of
from pps_core.study.blocks.base import Block, Position, Screen
from pps_core.study.messages import MAX_RANKED, Step, Value
from pps_core.study.records import Basis, Key, Reply, Turn
from pps_core.study.schema import (
    NAME,
    PLACE,
    SHUFFLE,
    STRING,
    TEXT,
    Schema,
    block_keys,
    keys,
    list_of,
    texts,
)
from pps_core.study.steps import confidence
from pps_core.study.steps.kinds import KINDS
from pps_core.tutor import Question

NAMED: dict[str, Schema] = {
    "name": NAME,
    "gain": {
        **NAME,
        "type": ["boolean", "string"],
        "description": "The test from which its gain counts, if not the first; false for none.",
    },
    "task": NAME,
    "confidence": confidence.SCHEMA,
}


def _named(basis: Basis, settings: Mapping[str, Any]) -> Basis:
    return replace(basis, test=settings.get("name", ""), gain=settings.get("gain", True))


class Test(Block):
    schema = block_keys(
        "Fixed questions on the robot's true policy. No tutor learns from them. With `check`, they"
        " count towards that, and not as a test.",
        ["questions"],
        **NAMED,
        check=NAME,
        order=SHUFFLE,
        ask=TEXT,
        questions=list_of(
            keys(
                "An action question; with `ask`, `choices` and `correct`, a teamwork question.",
                ["show"],
                show=PLACE,
                ask=TEXT,
                choices=texts(2, 12),
                correct=STRING,
            )
        ),
    )

    def prepare(self) -> None:
        self.questions: list[Screen] = []
        check, teamwork = self.settings.get("check"), Counter[str]()
        for step, basis in self.each("questions", self._screen):
            item = f"{self.task_name}:{basis.states[0]}"
            if basis.section == "teamwork":
                teamwork[item] += 1
                item += f":{teamwork[item]}"
            basis = replace(_named(basis, self.settings), item=item)
            if check:
                basis = replace(basis, section="check", keys=(Key(item, check),))
            self.questions.append((step, basis))
        self.keys = [key for _, basis in self.questions for key in basis.keys]
        self.length = len(self.questions)

    def present(self, at: Position, tutor: None) -> Screen:
        return self.arranged(self.questions, at.seed)[at.index]

    def grade(self, turn: Turn, reply: Reply) -> Reply:
        graded = super().grade(turn, reply)
        return replace(graded, missed=tuple(k.name for k in turn.basis.keys if not graded.score))

    def check_answers(self) -> list[tuple[Step, Any]]:
        return [(step, basis.correct) for step, basis in self.questions if basis.keys]

    def _screen(self, question: Mapping[str, Any]) -> Screen:
        state = self.task.locate(question["show"], testing=True)
        if len(question) == 1:
            return self.screen(Question(state), "action", self.task.robot)
        if len(question) < 4:
            raise InputError("a teamwork question needs all of `ask`, `choices` and `correct`")
        labels, frames = question["choices"], (self.task.still(state),)
        step = Step(0, "question", question["ask"], frames=frames, choices=(*map(Choice, labels),))
        correct = labels.index(one_of("choice", question["correct"], labels))
        return step, Basis(section="teamwork", states=(state,), correct=correct)


class Ranking(Block):
    schema = block_keys(
        "The robot's `objectives`, most important first, are shown shuffled with the `wrong` ones.",
        ["objectives"],
        **NAMED,
        title=TEXT,
        text=TEXT,
        objectives=texts(1, MAX_RANKED // 3),
        wrong={**texts(0, MAX_RANKED // 3), "default": []},
    )

    def prepare(self) -> None:
        self.right, self.wrong = self.settings["objectives"], self.settings["wrong"]
        if both := set(self.right) & set(self.wrong):
            raise InputError(f"{both.pop()!r} is under `objectives` and `wrong`; remove one")
        self.shown = [*self.right, *self.wrong]
        if len(set(self.shown)) < len(self.shown):
            raise InputError("an objective is listed twice; remove one")
        shuffler = random.Random(0)
        shuffler.shuffle(self.shown)
        while len(self.right) > 1 and [o for o in self.shown if o in self.right] == self.right:
            shuffler.shuffle(self.shown)

    def present(self, at: Position, tutor: None) -> Screen:
        page = self.page("ranking", choices=(*map(Choice, self.shown),))
        return page, _named(Basis(section="ranking"), self.settings)

    def grade(self, turn: Turn, reply: Reply) -> Reply:
        """By their places in the step, since the objectives may have been reworded after it."""
        KINDS["ranking"].check(turn.step, reply.value)
        assert isinstance(reply.value, tuple)
        today = dict(zip((choice.label for choice in turn.step.choices), self.shown, strict=True))
        return replace(reply, score=self.score(turn, tuple(map(today.get, reply.value))))

    def score(self, turn: Turn, value: Value) -> float:
        """The share of right judgements: keep or delete each, and the order of each true pair."""
        assert isinstance(value, tuple)
        judgements = [
            *(objective in value for objective in self.right),
            *(objective not in value for objective in self.wrong),
            *(
                first in value and second in value[value.index(first) :]
                for first, second in combinations(self.right, 2)
            ),
        ]
        return sum(judgements) / len(judgements)
