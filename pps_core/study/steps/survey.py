"""Questions about the person, or their confidence in an answer."""

import random
from collections.abc import Iterator
from typing import Any

from pps_core.files.cells import Row
from pps_core.study.messages import Field, Step, Value
from pps_core.study.records import Key, Turn
from pps_core.study.steps import answer_key, fields
from pps_core.study.steps.kind import Json, Kind, require, texts


class SurveyStep(Kind):
    name = table = "survey"

    def check(self, step: Step, value: Value) -> None:
        given = texts(value)
        require(len(given) == len(step.fields), f"send {len(step.fields)} texts, one a field")
        for field, text in zip(step.fields, given, strict=True):
            fields.check(field, text)

    def guess(self, step: Json, rng: random.Random) -> Any:
        return [fields.guess(field, rng) for field in step["fields"]]

    def typed(self, step: Step, value: Value) -> list[int]:
        return [index for index, field in enumerate(step.fields) if field.kind == "text"]

    def rows(self, turn: Turn) -> Iterator[Row]:
        """A confidence rating stands beside the answer that it rates, and not here."""
        for position, field, key, text in () if turn.basis.rates else filled(turn):
            yield {
                "survey": turn.basis.section,
                "field": field.name,
                "question": field.label,
                "grid": field.group,
                "kind": field.kind,
                "options": field.options,
                "anchors": field.anchors,
                "option": field.options.index(text) + 1 if text in field.options else None,
                "answer": text.strip().replace(",", ".") if field.kind in fields.NUMERIC else text,
                "position": position,
                "subscale": key.subscale,
                "reversed": key.reverse,
                "points": answer_key.points(field, text, key.reverse),
            }


def filled(turn: Turn) -> Iterator[tuple[int, Field, Key, str]]:
    """A survey's fields in the order of the file: the place where each was shown, and its text."""
    if turn.reply and isinstance(texts := turn.reply.value, tuple):
        places = {field.name: place for place, field in enumerate(turn.step.fields)}
        for key in turn.basis.keys or map(Key, places):
            place = places[key.name]
            yield place + 1, turn.step.fields[place], key, texts[place]
