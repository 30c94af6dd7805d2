"""What the answer to a survey's field counts for: a check, or a subscale."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from pps_core.errors import InputError, Refusal
from pps_core.spelling import fold, one_of
from pps_core.study.messages import Field
from pps_core.study.records import Key
from pps_core.study.steps import fields


@dataclass(frozen=True)
class Expected:
    """The answers that pass a check. Options go by place, which outlasts a rewording."""

    places: tuple[int, ...] = ()
    texts: tuple[str, ...] = ()
    spans: tuple[tuple[float, float], ...] = ()

    def met(self, field: Field, text: str) -> bool:
        if not text.strip():
            return False
        if self.spans:
            return any(low <= fields.number(text) <= high for low, high in self.spans)
        if self.places:
            return field.options.index(text) in self.places
        return fold(text) in map(fold, self.texts)

    def example(self, field: Field) -> str:
        if self.places or self.texts:
            return field.options[self.places[0]] if self.places else self.texts[0]
        low, high = self.spans[0]
        return f"{low if math.isfinite(low) else high:.15g}"


def read(given: Mapping[str, Any]) -> Iterator[tuple[Field, Key, Expected | None]]:
    """One entry of a study file. A grid's rows have its keys, but a check is in no subscale."""
    for field, row in zip(fields.read(given), given.get("rows", [{}]), strict=True):
        own = {**given, **({"subscale": ""} if "check" in row else {}), **row}
        key = Key(
            field.name, own.get("check", ""), own.get("subscale", ""), own.get("reverse", False)
        )
        try:
            if bool(key.check) != ("correct" in own):
                raise InputError("needs both `check` and `correct`, or neither")
            if (key.subscale or key.reverse) and not ends(field):
                raise InputError("has no score; make it a scale, a slider or a bounded number")
            expected = _expected(field, own["correct"]) if key.check else None
        except InputError as error:
            raise InputError(f"the field {field.name!r} {error}") from None
        yield field, key, expected


def ends(field: Field) -> tuple[float, float] | None:
    """Its least and its greatest answer, if it has both."""
    if field.kind == "scale":
        return float(field.options[0]), float(field.options[-1])
    return None if field.low is None or field.high is None else (field.low, field.high)


def points(field: Field, text: str, reverse: bool) -> float | None:
    """The number that was given; reversed, the one as far from the other end."""
    if field.kind not in fields.NUMERIC or not text.strip():
        return None
    number = fields.number(text)
    return round(sum(ends(field) or ()) - number, 9) if reverse else number


def _expected(field: Field, correct: Any) -> Expected:
    if isinstance(correct, dict):
        if field.kind not in fields.NUMERIC:
            raise InputError("is no number, so list its right answers under `correct`")
        low, high = correct.get("min", -math.inf), correct.get("max", math.inf)
        least, most = ends(field) or (-math.inf, math.inf)
        if max(low, least) > min(high, most):
            raise InputError("has no answer within the bounds under `correct`")
        return Expected(spans=((max(low, least), min(high, most)),))
    answers = [correct] if isinstance(correct, str) else correct
    if field.options:
        places = {
            word: n for words in (field.anchors, field.options) for n, word in enumerate(words)
        }
        places.pop("", None)
        try:
            return Expected(places=tuple(places[one_of("answer", a, places)] for a in answers))
        except InputError as error:
            raise InputError(f"has under `correct` an {error}") from None
    if field.kind == "text":
        return Expected(texts=tuple(answers))
    try:
        for answer in answers:
            fields.check(field, answer)
        return Expected(spans=tuple((n, n) for n in map(fields.number, answers)))
    except (Refusal, ValueError) as error:
        raise InputError(f"would refuse its own `correct` ({error})") from None
