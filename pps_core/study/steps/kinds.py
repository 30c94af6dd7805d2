"""The kinds of step: what answers each, how that is scored and exported, and what a bot sends.

To add one, subclass `Kind` and list it in KINDS. A step names it in lower case.
"""

import random
from abc import ABC, abstractmethod
from typing import Any

from pps_core.errors import Cause, Refusal
from pps_core.language import say
from pps_core.study.messages import MAX_RANKED, MAX_TEXT, Step, Value
from pps_core.study.records import Basis
from pps_core.study.steps import fields

Json = dict[str, Any]


class Kind(ABC):
    @abstractmethod
    def check(self, step: Step, value: Value) -> None:
        """Refuse a value that does not answer `step`."""

    @abstractmethod
    def guess(self, step: Json, rng: random.Random) -> Any:
        """A valid answer at random, to a step as it comes over HTTP."""

    def score(self, basis: Basis, value: Value) -> float | None:
        """From 0 to 1, where the step's basis alone says what is right."""
        return None

    def words(self, step: Step, value: Value) -> str:
        """The answer as the person saw it, if it is one choice."""
        return ""

    def typed(self, step: Step, value: Value) -> list[int]:
        """Which entries of the answer are the person's own words."""
        return []


class NoticeKind(Kind):
    def check(self, step: Step, value: Value) -> None:
        _require(value is True, f"a {step.kind} is confirmed with the value true")

    def guess(self, step: Json, rng: random.Random) -> Any:
        return True


class DemonstrationKind(NoticeKind):
    """Watched, and then confirmed as a notice is."""


class DoneKind(NoticeKind):
    """Takes an answer only where it offers another try."""


class ConsentKind(NoticeKind):
    def check(self, step: Step, value: Value) -> None:
        _require(isinstance(value, bool), "send true to take part, or false to leave")


class QuestionKind(Kind):
    def check(self, step: Step, value: Value) -> None:
        last = len(step.choices) - 1
        _require(type(value) is int and 0 <= value <= last, f"send a whole number from 0 to {last}")

    def guess(self, step: Json, rng: random.Random) -> Any:
        return rng.randrange(len(step["choices"]))

    def score(self, basis: Basis, value: Value) -> float | None:
        return None if basis.correct is None else float(value in (basis.correct, *basis.as_good))

    def words(self, step: Step, value: Value) -> str:
        assert isinstance(value, int)
        return step.choices[value].label


class RouteKind(Kind):
    """Its trip checks the places against the floor, and judges them."""

    def check(self, step: Step, value: Value) -> None:
        places = isinstance(value, tuple) and all(isinstance(place, tuple) for place in value)
        _require(places, "send the route as a list of places, each [x, y]")

    def guess(self, step: Json, rng: random.Random) -> Any:
        west, south, east, north = step["window"]
        bend = [round(rng.uniform(west, east), 2), round(rng.uniform(south, north), 2)]
        return [step["start"], *[bend] * rng.randrange(2), step["goal"]]


class SurveyKind(Kind):
    def check(self, step: Step, value: Value) -> None:
        texts = _texts(value)
        _require(len(texts) == len(step.fields), f"send {len(step.fields)} texts, one a field")
        for field, text in zip(step.fields, texts, strict=True):
            fields.check(field, text)

    def guess(self, step: Json, rng: random.Random) -> Any:
        return [fields.guess(field, rng) for field in step["fields"]]

    def typed(self, step: Step, value: Value) -> list[int]:
        return [index for index, field in enumerate(step.fields) if field.kind == "text"]


class RankingKind(Kind):
    """Its block knows the right order, and scores it."""

    def check(self, step: Step, value: Value) -> None:
        texts = _texts(value)
        _require(len(texts) <= MAX_RANKED, f"rank at most {MAX_RANKED} objectives")
        _require(all(map(str.strip, texts)), "an objective is empty; delete it")
        _require(len(set(texts)) == len(texts), say("an objective is there twice; delete one"))

    def guess(self, step: Json, rng: random.Random) -> Any:
        labels = [choice["label"] for choice in step["choices"]]
        return rng.sample(labels, len(labels))

    def typed(self, step: Step, value: Value) -> list[int]:
        suggested = {choice.label for choice in step.choices}
        return [index for index, text in enumerate(_texts(value)) if text not in suggested]


KINDS: dict[str, Kind] = {
    kind.__name__.removesuffix("Kind").lower(): kind()
    for kind in (
        NoticeKind,
        DemonstrationKind,
        DoneKind,
        ConsentKind,
        QuestionKind,
        RouteKind,
        SurveyKind,
        RankingKind,
    )
}


def _texts(value: Value) -> tuple[str, ...]:
    if not isinstance(value, tuple) or not all(isinstance(text, str) for text in value):
        raise Refusal(Cause.INVALID, "send a list of texts")
    _require(all(len(text) <= MAX_TEXT for text in value), f"use at most {MAX_TEXT} characters")
    return value


def _require(condition: bool, fix: str) -> None:
    if not condition:
        raise Refusal(Cause.INVALID, fix)
