"""Words for participants, in any language. docs/serving.md tells how to add one.

Code marks a whole sentence with `say`, and gets English that remembers how it was made. That is a
`str` like any other until a step is presented, when a `Catalogue` gives it in each of the study's
languages. An f-string, `+`, `*` or `str.join` makes plain English of it: use `say` and `joined`.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

ENGLISH = "en"
BLANK = re.compile(r"\{(\w+)\}")


class Text(str):
    """A wording, and a function that gives the same from another language's catalogue."""

    through: Callable[[Any], str]


def text(wording: str, translate: Callable[..., str], *arguments: Any) -> Text:
    """In another language it is `translate(*arguments, catalogue)`."""
    made = Text(wording)
    made.through = partial(translate, *arguments)
    return made


def say(sentence: str, /, **values: Any) -> Text:
    """`say("It keeps out of “{zone}”.", zone=label)`. The values are texts or numbers.

    Blanks without a value stay, so a table may hold `say("...")` for a later `say` to fill in.
    """
    return text(filled(sentence, values, _english), _said, (str(sentence),), values)


def say_count(one: str, several: str, count: float, /, **values: Any) -> Text:
    """As `say`, in the form that suits `count`, which also fills `{count}`."""
    values["count"] = count
    english = filled(one if count == 1 else several, values, _english)
    return text(english, _said, (one, several), values)


def joined(separator: str, parts: Iterable[str]) -> Text:
    """As `separator.join`, without the parts that are empty."""
    kept = tuple(filter(None, parts))
    return text(separator.join(kept), _joined, separator, kept)


def listed(parts: Iterable[str]) -> Text:
    """Such as "a, b and c"."""
    *others, last = parts = tuple(parts)
    return text(f"{', '.join(others)} and {last}" if others else last, _listed, parts)


def capital(words: str) -> Text:
    """With its first letter in upper case."""
    return text(words[:1].upper() + words[1:], _capital, words)


def written(given: str | Mapping[str, str] | None, name: str = "") -> str:
    """A text of a user's file: one wording, or one for each language, the original first.

    A label that is not given, or not in English, has its thing's `name` as the original.
    """
    if not given:
        return name
    if isinstance(given, str):
        return given
    english = any(code.lower().startswith(ENGLISH) for code in given)
    wordings = dict(given) if english or not name else {ENGLISH: name, **given}
    return text(next(iter(wordings.values())), _chosen, wordings)


def filled(sentence: str, values: Mapping[str, Any], spell: Callable[[Any], str]) -> str:
    return BLANK.sub(lambda b: spell(values[b[1]]) if b[1] in values else b[0], sentence)


def _english(value: Any) -> str:
    return value if isinstance(value, str) else f"{value:,.15g}"


def _said(forms: tuple[str, ...], values: Mapping[str, Any], catalogue: Any) -> str:
    return filled(catalogue.sentence(forms, values.get("count")), values, catalogue.spell)


def _joined(separator: str, parts: tuple[str, ...], catalogue: Any) -> str:
    return separator.join(map(catalogue.spell, parts))


def _listed(parts: tuple[str, ...], catalogue: Any) -> str:
    return catalogue.listed([*map(catalogue.spell, parts)])


def _capital(words: str, catalogue: Any) -> str:
    return str(capital(catalogue.spell(words)))


def _chosen(given: Mapping[str, str], catalogue: Any) -> str:
    return catalogue.choose(given)


def paragraphs(*texts: str) -> str:
    """Those that are not empty, each once."""
    return joined("\n\n", dict.fromkeys(texts))
