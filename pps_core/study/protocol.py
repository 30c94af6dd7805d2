"""One person's way through a study. It does no I/O: turns and values go in, steps come out."""

import re
from dataclasses import replace

from pps_core.errors import Cause, Refusal
from pps_core.study.blocks import Position
from pps_core.study.definition import Study
from pps_core.study.entries import Assessment, Basis, Turn
from pps_core.study.steps import MAX_RANKED, MAX_TEXT, Field, Step, Value
from pps_core.tutor import Tutor

LONGEST_STEP = 300.0  # seconds; any more is a break, which a lesson's budget does not pay for


class Protocol:
    """`present` and `absorb` alternate. To resume, `absorb` the recorded turns alone."""

    def __init__(self, study: Study, arm: str = "") -> None:
        self.study = study
        self.arm = arm  # needed from the first step after consent
        self._tutors: dict[str, Tutor] = {}
        self._taught: dict[str, int] = {}
        self._number = 1
        self._block = 0
        self._at = Position()

    @property
    def awaits_consent(self) -> bool:
        """Whether a consent form comes before anything that needs an arm."""
        ahead = (b for b in self.study.blocks[self._block :] if b.needs_consent or b.tutored)
        return next((block.needs_consent for block in ahead), False)

    def present(self, time: float) -> Turn:
        """Choose the next step."""
        blocks = self.study.blocks
        while self._block < len(blocks):
            block = blocks[self._block]
            name = block.settings.get("task", "")
            tutor = self._tutor(name) if block.tutored else None
            if screen := block.present(self._at, tutor):
                step, basis = screen
                done = sum(b.length for b in blocks[: self._block])
                done_here = block.share(self._at) * block.length
                progress = (done + done_here) / sum(b.length for b in blocks)
                step = replace(step, number=self._number, progress=round(progress, 3))
                basis = replace(basis, block=self._block, task=name)
                if name:
                    task = self.study.tasks[name]
                    basis = replace(basis, taught=task.names[self._taught.get(name, task.robot)])
                    step = replace(step, task=name if step.frames and task.view.layout else "")
                return Turn(time, step, basis)
            self._enter(self._block + 1)
        return Turn(time, replace(self.study.done, number=self._number), Basis(self._block, "done"))

    def absorb(self, turn: Turn, value: Value, time: float) -> None:
        """Take the answer to a step."""
        if turn.basis.block != self._block:
            self._enter(turn.basis.block)
        block, name = self.study.blocks[self._block], turn.basis.task
        if block.teaches is not None:
            self._taught[name] = block.teaches
            if name in self._tutors:
                self._tutors[name].teach(block.teaches)
        if block.tutored:
            block.absorb(self._at, self._tutor(name), turn, value)
        spent = min(max(time - turn.time, 0.0), LONGEST_STEP)
        self._at = Position(self._at.index + 1, self._at.seconds + spent)
        self._number = turn.step.number + 1
        if self._at.index == block.length:
            self._enter(self._block + 1)

    def assess(self, turn: Turn) -> Assessment | None:
        """The tutor's view after `turn`, if it took part."""
        tutored = self.study.blocks[turn.basis.block].tutored
        return Assessment.of(self._tutor(turn.basis.task)) if tutored else None

    def _enter(self, block: int) -> None:
        self._block, self._at = block, Position()

    def _tutor(self, task: str) -> Tutor:
        if task not in self._tutors:
            self._tutors[task] = self.study.tutor(self.arm, task, self._taught.get(task))
        return self._tutors[task]


def check(step: Step, value: Value) -> None:
    """Refuse a value that does not answer `step`."""
    if step.kind == "question":
        last = len(step.choices) - 1
        _require(type(value) is int and 0 <= value <= last, f"send a whole number from 0 to {last}")
    elif step.kind == "consent":
        _require(isinstance(value, bool), "send true to take part, or false to leave")
    elif step.kind in ("survey", "ranking"):
        texts = _texts(value)
        if step.kind == "ranking":
            _require(len(texts) <= MAX_RANKED, f"rank at most {MAX_RANKED} objectives")
            _require(all(map(str.strip, texts)), "an objective is empty; delete it")
            _require(len(set(texts)) == len(texts), "an objective is there twice; delete one")
        else:
            _require(len(texts) == len(step.fields), f"send {len(step.fields)} texts, one a field")
            for field, text in zip(step.fields, texts, strict=True):
                _check_field(field, text)
    else:
        _require(value is True, f"a {step.kind} is confirmed with the value true")


def _texts(value: Value) -> tuple[str, ...]:
    if not isinstance(value, tuple):
        raise Refusal(Cause.INVALID, "send a list of texts")
    _require(all(len(text) <= MAX_TEXT for text in value), f"use at most {MAX_TEXT} characters")
    return value


def _check_field(field: Field, text: str) -> None:
    if not text.strip():
        _require(not field.required, f"please answer: {field.label}")
    elif field.kind == "choice":
        _require(text in field.options, f"choose one of the options for: {field.label}")
    elif field.kind == "number":
        number = re.fullmatch(r"\s*-?\d{1,15}([.,]\d{1,15})?\s*", text, re.ASCII)
        _require(number is not None, f"give a number for: {field.label}")


def _require(condition: bool, mend: str) -> None:
    if not condition:
        raise Refusal(Cause.INVALID, mend)
