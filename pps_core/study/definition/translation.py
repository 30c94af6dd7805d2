"""A study's texts in several languages, from its file to the steps that carry them.

A step keeps each text in its original wording, which is also what answers and exports hold. Its
`translations` give, for each language, the texts that differ, by paths such as `choices.2.label`.
So the page can change language at any moment, and the tutor and the log never depend on it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from pps_core.errors import InputError
from pps_core.files import Document
from pps_core.files.schemas import resolve
from pps_core.language import ENGLISH, written
from pps_core.language.catalogue import Catalogue, locale_of
from pps_core.scene import Floor
from pps_core.study.messages import Step, Welcome
from pps_core.study.schema import Schema, is_text

Shown = TypeVar("Shown", Step, Floor, Welcome)

WORDS = {"title", "text", "feedback", "label", "caption", "options", "anchors", "group"}


def catalogues(codes: Sequence[str], folder: Path | None) -> tuple[Catalogue, ...]:
    found = {(catalogue := Catalogue(code, folder)).code: catalogue for code in codes}
    for code, catalogue in found.items():
        if not catalogue.files and catalogue.locale.language != ENGLISH:
            raise InputError(
                f"PPS has no {catalogue.locale.english_name} yet; take {code} out for now, and"
                f" run `pps translate` with this file and {code}"
            )
    return tuple(found.values())


def translated(shown: Shown, languages: Sequence[Catalogue]) -> Shown:
    texts = list(texts_of(shown))
    translations = {
        language.code: {
            path: said for path, words in texts if (said := language.spell(words)) != words
        }
        for language in languages
    }
    return replace(shown, translations={code: t for code, t in translations.items() if t})


def texts_of(record: Any, path: str = "") -> Iterator[tuple[str, str]]:
    """All that a person may read in a step, a floor or a part of either, each with its path."""
    for name, value in vars(record).items():
        if not value or not (name in WORDS or _holds_records(value)):
            continue
        several = isinstance(value, tuple)
        for index, part in enumerate(value if several else [value]):
            here = f"{path}{name}.{index}" if several else path + name
            if name not in WORDS:
                yield from texts_of(part, f"{here}.")
            elif part:
                yield here, part


def _holds_records(value: Any) -> bool:
    return hasattr(value[0] if isinstance(value, tuple) else value, "__dataclass_fields__")


def worded(document: Document, root: Schema, spoken: Sequence[str]) -> dict[str, Any]:
    """A study file's data, in which each text that is given by language has become one `Text`."""

    def convert(value: Any, schema: Schema, *keys: str | int) -> Any:
        schema = dict(resolve(schema, root)) if "$ref" in schema else schema
        if isinstance(value, dict) and is_text(schema):
            with document.blaming(*keys):
                _check_languages(value, spoken)
            return written(value)
        if isinstance(value, dict):
            known, other = schema.get("properties", {}), schema.get("additionalProperties") or {}
            return {key: convert(v, known.get(key, other), *keys, key) for key, v in value.items()}
        if isinstance(value, list):
            return [convert(v, schema.get("items", {}), *keys, n) for n, v in enumerate(value)]
        return value

    return convert(document.data, root)


def _check_languages(wordings: dict[str, str], spoken: Sequence[str]) -> None:
    """`Note: this` in a list is YAML for a mapping, and "No" is even a language."""
    fix = "put text with a colon or brackets in quotes"
    try:
        given = {locale_of(code).language for code in wordings}
    except InputError as error:
        raise InputError(f"{error}, or {fix}") from None
    if not given.intersection(spoken):
        raise InputError(f"this text is in none of the study's `languages`; add one, or {fix}")
