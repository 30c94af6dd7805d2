"""Tap every area of the map that has one rule."""

import random
from collections.abc import Iterator
from typing import Any

from pps_core.files.cells import Row, as_json
from pps_core.language import say
from pps_core.study.messages import Step, Value
from pps_core.study.records import Basis, Turn
from pps_core.study.steps.kind import Context, GradedKind, Json, Screen, require, texts
from pps_core.tutor.routes import ZoneSelection

TITLES = {
    "none": say("Tap every area with no rule, where the robot drives as usual"),
    "keep_out": say("Tap every area that the robot never enters"),
    "slow": say("Tap every area in which the robot slows down"),
    "avoid": say("Tap every area that the robot goes round if it can, but may enter"),
    "lane": say("Tap every area that the robot prefers as a lane"),
    "one_way_east": say("Tap every way that the robot drives only to the right"),
    "one_way_north": say("Tap every way that the robot drives only upwards"),
    "one_way_west": say("Tap every way that the robot drives only to the left"),
    "one_way_south": say("Tap every way that the robot drives only downwards"),
}


class SelectStep(GradedKind):
    name, event, table = "select", ZoneSelection, "selections"

    def screen(self, event: ZoneSelection, context: Context) -> Screen:
        task, zones = context.task, {zone.name: zone for zone in context.task.zones}
        step = Step(
            0,
            self.name,
            TITLES[event.rule],
            frames=(task.frame(),),
            rule=event.rule,
            zones=event.zones,
            marks=tuple(zones[name].mark(False) for name in event.zones),
        )
        right = tuple(name for name in event.zones if zones[name].rule == event.rule)
        return step, Basis(section=context.section, zones=right)

    def question(self, turn: Turn) -> ZoneSelection:
        return ZoneSelection(turn.step.rule, turn.step.zones)

    def check(self, step: Step, value: Value) -> None:
        require(len(texts(value)) <= len(step.zones), "send each zone's name at most once")

    def guess(self, step: Json, rng: random.Random) -> Any:
        return [name for name in step["zones"] if rng.random() < 0.5]

    def words(self, step: Step, value: Value) -> str:
        marks = zip(step.zones, step.marks, strict=True)
        return ", ".join(mark.label for name, mark in marks if name in texts(value)) or "None"

    def expected(self, turn: Turn) -> str:
        return self.words(turn.step, turn.basis.zones)

    def rows(self, turn: Turn) -> Iterator[Row]:
        if (reply := turn.reply) and (found := reply.finding):
            yield {
                "rule": turn.step.rule,
                "offered": as_json(turn.step.zones),
                "selected": as_json(reply.value),
                "expected": as_json(turn.basis.zones),
                "right": found.right,
                "shows": as_json(found.shows),
                "seconds": reply.seconds,
            }
