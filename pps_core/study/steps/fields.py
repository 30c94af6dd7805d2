"""The questions of a survey: how a study file writes each kind, and what answers it."""

import random
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from decimal import Decimal
from typing import Any

from babel.numbers import get_group_symbol

from pps_core.errors import Cause, InputError, Refusal
from pps_core.language import ENGLISH, say
from pps_core.language.catalogue import locale_of
from pps_core.study.messages import Field
from pps_core.study.schema import NAME, STRING, TEXT, Schema, keys, list_of, text_of, texts

MOST_POINTS = 11  # on a scale
NUMBER = re.compile(r"-?\d{1,15}([.,]\d{1,15})?", re.ASCII)
GROUPED = re.compile(r"-?[1-9]\d{0,2}([.,])\d{3}")  # as 2,500, which may be 2.5 or 2500
BOUND = {"type": "number", "minimum": -1e12, "maximum": 1e12}
NUMERIC = "number", "slider", "scale"  # the kinds whose answer is a number
SCORING: dict[str, Schema] = {  # see answer_key.py
    "subscale": NAME,
    "reverse": {"type": "boolean"},
    "check": NAME,
    "correct": {
        **keys("A right answer, a list of them, or their bounds.", min=BOUND, max=BOUND),
        **list_of(STRING, 30),
        "type": ["string", "array", "object"],
        "minLength": 1,
        "minProperties": 1,
    },
}
ROW = keys("One row of a grid.", ["name", "label"], name=NAME, label=TEXT, **SCORING)
SCHEMA = keys(
    "Free text, unless it has `options`, `number`, `scale` or `slider`.",
    ["name", "label"],
    name=NAME,
    label=TEXT,
    options=texts(2, 30),
    number={"type": "boolean", "default": False},
    scale={**list_of(text_of(300), MOST_POINTS), "minItems": 2},
    slider={**list_of(text_of(300), 2), "minItems": 2},
    min=BOUND,
    max=BOUND,
    step={**BOUND, "minimum": 1e-6},
    rows=list_of(ROW, 30),
    required={"type": "boolean", "default": True},
    **SCORING,
)


def read(given: Mapping[str, Any]) -> Iterator[Field]:
    """One entry of a study file. A grid gives a field for each of its rows."""
    try:
        field = _field(given)
    except InputError as error:
        raise InputError(f"the field {given['name']!r} {error}") from None
    for row in given.get("rows", ()):
        yield replace(field, name=row["name"], label=row["label"], group=field.label)
    if "rows" not in given:
        yield field


def check(field: Field, text: str, language: str = ENGLISH) -> None:
    """Refuse a text that is no answer. A comma may part thousands, and so may a language's mark."""
    if fix := _fault(field, text, "," + get_group_symbol(locale_of(language))):
        raise Refusal(Cause.INVALID, fix)


def number(text: str) -> float:
    """Of an answer that has passed `check`."""
    return float(text.replace(",", "."))


def guess(field: Mapping[str, Any], rng: random.Random) -> str:
    """A valid answer at random, to a field as it comes over HTTP."""
    if field["options"]:
        return rng.choice(field["options"])
    if field["kind"] == "text":
        return "simulated"
    low, high, step = field["low"], field["high"], _exact(field["step"] or 1)
    if low is None:
        low = _exact(18 if high is None else high - 52) // step * step - step * (high is not None)
    steps = 52 if high is None else int((_exact(high) - _exact(low)) / step)
    number = f"{_exact(low) + step * rng.randint(0, steps):f}"
    return f"{number}0" if GROUPED.fullmatch(number) else number


def _fault(field: Field, text: str, grouping: str) -> str:
    if not text.strip():
        return f"please answer: {field.label}" if field.required else ""
    if field.options and text not in field.options:
        return f"choose one of the options for: {field.label}"
    if field.kind not in ("number", "slider"):
        return ""
    if not NUMBER.fullmatch(text := text.strip()):
        return say("give a number for: {question}", question=field.label)
    if (grouped := GROUPED.fullmatch(text)) and grouped[1] in grouping and field.kind == "number":
        part = text.rstrip("0").rstrip(".,") if text.endswith("0") else f"{text}0"
        whole = text.replace(grouped[1], "")
        return f"{text} is ambiguous; write {whole} or {part} for: {field.label}"
    number = Decimal(text.replace(",", "."))
    if field.low is not None and number < _exact(field.low):
        return f"give at least {field.low} for: {field.label}"
    if field.high is not None and number > _exact(field.high):
        return f"give at most {field.high} for: {field.label}"
    if field.step and (number - _exact(field.low or 0)) % _exact(field.step):
        return f"go in steps of {field.step} from {field.low or 0} for: {field.label}"
    return ""


def _field(given: Mapping[str, Any]) -> Field:
    named = [key for key in ("options", "scale", "slider", "number") if given.get(key)]
    kind, *others = named or ["text"]
    if others and (kind, others) != ("options", ["number"]):
        raise InputError(f"has both `{kind}` and `{others[0]}`; keep one")
    field = Field(given["name"], given["label"], kind, required=given["required"])
    low, high, step = map(given.get, ("min", "max", "step"))
    if kind in ("options", "text"):
        if (low, high, step) != (None, None, None):
            raise InputError("has bounds and is no number; add `number: true`, or remove them")
        options = tuple(given.get("options", ()))
        if len(set(options)) < len(options):
            raise InputError("has an option twice; remove one")
        return replace(field, kind="choice" if options else kind, options=options)
    if kind == "scale":
        return _scale(field, given["scale"], 1 if low is None else low, high, step)
    if kind == "slider":
        low, high, step = low or 0, 100 if high is None else high, step or 1
        if (_exact(high) - _exact(low)) % _exact(step):
            raise InputError(f"cannot get from {low} to {high} in steps of {step}; change `step`")
    if low is not None and high is not None and low >= high:
        raise InputError(f"goes from {low} to {high}; make `max` larger than `min`")
    return replace(field, low=low, high=high, step=step, anchors=tuple(given.get("slider", ())))


def _scale(field: Field, labels: list[str], low: float, high: float | None, step: Any) -> Field:
    """Its labels are spread evenly over its points."""
    points = len(labels) if high is None else high - low + 1
    if low % 1 or points % 1 or step not in (None, 1) or not 2 <= points <= MOST_POINTS:
        raise InputError(f"needs 2 to {MOST_POINTS} whole points in a row; or make it a `slider`")
    apart, left = divmod(int(points) - 1, len(labels) - 1)
    if left:
        raise InputError(
            f"has {len(labels)} labels for {points:g} points; label each point, or the two ends"
        )
    anchors = tuple("" if n % apart else labels[n // apart] for n in range(int(points)))
    return replace(
        field, options=tuple(str(int(low) + n) for n in range(int(points))), anchors=anchors
    )


def _exact(number: Any) -> Decimal:
    return Decimal(str(number))
