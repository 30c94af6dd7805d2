"""A study file, read and checked."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from pps_core.errors import Cause, Refusal
from pps_core.language import say
from pps_core.language.catalogue import Catalogue
from pps_core.study.blocks import Block
from pps_core.study.blocks.ordering import Part
from pps_core.study.blocks.teaching import Lesson
from pps_core.study.definition import translation
from pps_core.study.definition.checks import Check
from pps_core.study.definition.illustrations import Illustration
from pps_core.study.definition.translation import Shown
from pps_core.study.messages import Step, Welcome
from pps_core.study.records import NO_METHOD
from pps_core.teachable import Teachable
from pps_core.tutor import Tutor

TRUST_IN_PREVIOUS = 0.9  # with `from_previous`, the first belief in the policy before the update


@dataclass(frozen=True)
class Arm:
    method: str = ""
    options: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Study:
    """A checked study file. docs/study.md describes its keys."""

    name: str
    text: str  # the file as it was written
    built_in: bool
    training: bool
    ready_days: float | None  # for how long a verdict of ready holds
    follow_ups: tuple[float, ...]  # days
    welcome: Welcome
    admit: tuple[str, ...]
    pilot_prefix: str
    dropout_minutes: float
    delivery: str
    on_abort: str
    seed: int
    horizon: int
    quiz_size: int
    from_previous: bool
    arms: Mapping[str, Arm]
    tasks: Mapping[str, Teachable]
    blocks: tuple[Block, ...]  # of all arms, as they are written
    design: Part
    checks: Mapping[str, Check]
    done: Step
    languages: tuple[Catalogue, ...]
    pictures: tuple[Illustration, ...] = ()  # of the trainer's questions
    concerns: tuple[str, ...] = ()  # warnings for whoever checks or serves it

    @property
    def warnings(self) -> list[str]:
        """Its own concerns, and its tasks' caveats."""
        caveats = (text for task in self.tasks.values() for text in task.caveats)
        return list(dict.fromkeys([*self.concerns, *caveats]))

    def translated(self, shown: Shown) -> Shown:
        """A step or a floor, with its texts in each of the study's languages."""
        return translation.translated(shown, self.languages)

    def language(self, code: str) -> str:
        """The language that an answer names, or else the first."""
        if code and code not in self.welcome.languages:
            raise Refusal(Cause.INVALID, say("this study is not in that language; reload the page"))
        return code or self.welcome.languages[0]

    def taken(self, arm: str) -> list[Block]:
        """An arm's blocks, as they are written."""
        return [self.blocks[index] for index in sorted(self.design.course(arm))]

    def orders(self, arm: str) -> list[str]:
        return [self.design.sequence(arm, order) for order in range(self.design.orders(arm))]

    def methods(self, arm: str) -> str:
        """Those that choose an arm's steps."""
        own = self.arms[arm].method
        used = [b.settings.get("method", own) for b in self.taken(arm) if b.chooses]
        if not any(block.chooses for block in self.blocks):
            used = [own]
        return ", ".join(dict.fromkeys(used)) or NO_METHOD

    def tutor(self, arm: str, block: Block, taught: int | None = None, person: str = "") -> Tutor:
        """A new tutor. In a training its seed is the `person`'s own.

        In research all share one, so two people's lessons differ only by their answers.
        """
        task, chosen = self.tasks[block.task_name], self.arms[arm]
        if "method" in block.settings:
            chosen = Arm(block.settings["method"], block.settings["options"])
        options: dict[str, Any] = {"budget": None, **chosen.options, "taught": taught}
        if self.from_previous and task.previous is not None:
            options["prior"] = np.full(len(task.names), (1 - TRUST_IN_PREVIOUS) / len(task.names))
            options["prior"][task.previous] += TRUST_IN_PREVIOUS
        method = chosen.method or "generic"  # for fixed demonstrations, which any method can show
        seed = zlib.crc32(person.encode()) if self.training else self.seed
        options["training"] = self.training
        return Tutor(task, method, seed, self.quiz_size, self.horizon, **options)

    @property
    def illustrations(self) -> list[Illustration]:
        shown = (block.settings["media"] for block in self.blocks if "media" in block.settings)
        return [*shown, *self.pictures]

    @property
    def lessons(self) -> list[Lesson]:
        return [block for block in self.blocks if isinstance(block, Lesson)]

    def fingerprints(self) -> dict[str, str]:
        """Of its tasks, and of the pictures and videos in its instructions."""
        tasks = {f"the task {name!r}": task.fingerprint for name, task in self.tasks.items()}
        return tasks | {f"the file {shown.name}": shown.address for shown in self.illustrations}
