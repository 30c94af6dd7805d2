"""Changes a YAML file's text only where its data changes, so that every other character stays.

Loading and dumping would respell the file, and move the comments that follow a deleted entry.
"""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import partial
from typing import Any

import yaml

from pps_core.files.documents import Keys
from pps_core.files.syntax import Loader
from pps_core.spelling import match

Splice = tuple[int, int, str]  # the start and end of what goes, and what comes instead
Change = tuple[Keys, Callable[[str, "Span"], Splice]]  # a collection, and what happens to it


@dataclass
class Span:
    """Where a value stands in the text. An alias is a value of its own, with no parts."""

    start: int
    end: int
    parts: dict[Any, "Span"] = field(default_factory=dict)  # by key or index
    block: bool = False  # a collection without brackets
    key: tuple[int, int] | None = None  # where its key stands

    @property
    def first(self) -> int:
        return self.key[0] if self.key else self.start

    def commented(self, text: str) -> bool:
        return "#" in text[self.start : self.end]

    def part(self, key: str | int) -> "Span | None":
        return self.parts.get(key if isinstance(key, int) else match(key, map(str, self.parts)))


def revised(text: str, old: dict[str, Any], new: dict[str, Any]) -> str:
    """`text` holds the data `old`, and the result `new`, unless a YAML anchor is in the way."""
    for keys, change in list(_changes(text, _span(text), (), old, new)):
        start, end, words = change(text, _span(text, keys))
        text = text[:start] + words + text[end:]
    return text


def remark(text: str, keys: Keys) -> str:
    """The comment at the end of a value's last line, with the spaces before it."""
    end = _span(text, keys).end
    rest = text[end : _line_end(text, end)]
    return rest if rest.lstrip().startswith("#") else ""


def remarked(text: str, keys: Keys, comment: str) -> str:
    end = _line_end(text, _span(text, keys).end)
    return text[:end] + comment + text[end:]


def _changes(text: str, span: Span, keys: Keys, old: Any, new: Any) -> Iterator[Change]:
    """For two mappings or two lists. Each change leaves the keys of the later ones valid."""

    def within(key: str | int, before: Any, after: Any) -> Iterator[Change]:
        part = span.part(key)
        if part and part.parts and type(before) is type(after):
            plain = isinstance(after, list) and not {dict, str} & set(map(type, before))
            if not plain or part.block or part.commented(text):
                yield from _changes(text, part, (*keys, key), before, after)
                return
        yield keys, partial(_put, key, after)

    if isinstance(new, dict):
        for key, value in new.items():
            if old.get(key) != value:
                yield from within(key, old.get(key), value)
        yield from ((keys, partial(_drop, key)) for key in old if key not in new and span.part(key))
        return
    runs = SequenceMatcher(None, [*map(repr, old)], [*map(repr, new)], autojunk=False)
    for _, first, last, start, stop in reversed(runs.get_opcodes()):
        paired = min(last - first, stop - start)
        if added := new[start + paired : stop]:
            yield keys, partial(_insert, last, added)
        for index in reversed(range(first, last)):
            if index >= first + paired:
                yield keys, partial(_drop, index)
            elif old[index] != (after := new[start + index - first]):
                yield from within(index, old[index], after)


def _put(key: str | int, value: Any, text: str, parent: Span) -> Splice:
    parts, part = list(parent.parts.values()), parent.part(key)
    indent = " " * _column(text, parts[0].first)
    entries = parent.block and value and isinstance(value, list) and isinstance(value[0], dict)
    below = _lines(f"{indent}  ", value) if entries else ""
    words = "" if entries else f" {_flow(value)}"
    if part is None and parent.block:
        end = _line_end(text, parent.end)
        return end, end, f"\n{indent}{_flow(key)}:{words}{below}"
    if part is None:
        return parts[-1].end, parts[-1].end, f", {_flow(key)}:{words}"
    if not part.parts and text[part.start : part.end].startswith("[") and part.commented(text):
        return part.start + 1, part.start + 1, _flow(value)[1:-1]
    if part.key and (entries or part.block or part.start == part.end):
        end = _line_end(text, part.end) if entries else part.end
        return part.key[1], end, f":{words}{text[part.end : end]}{below}"
    return part.start, part.end, _flow(value)


def _insert(index: int, values: list[Any], text: str, parent: Span) -> Splice:
    beside, listed = parent.parts[max(index - 1, 0)], ", ".join(map(_flow, values))
    if not parent.block:
        end, start = beside.end, beside.start
        return (end, end, f", {listed}") if index else (start, start, f"{listed}, ")
    dash = text.rindex("-", 0, beside.start)
    end = _line_end(text, beside.end) if index else text.rindex("\n", 0, dash)
    return end, end, _lines(" " * _column(text, dash), values)


def _drop(key: str | int, text: str, parent: Span) -> Splice:
    """With it goes the comment at the end of its line."""
    part = parent.part(key)
    assert part
    if not parent.block:
        if comma := re.compile(r"\s*, *").match(text, part.end):
            return part.first, comma.end(), ""
        before = text[: part.first].rstrip(" ")
        return len(before) - 1 if before.endswith(",") else part.first, part.end, ""
    start = part.first if part.key else text.rindex("-", 0, part.start)
    line, end = start - _column(text, start), _line_end(text, part.end)
    if text[line:start].strip():  # the first key of an entry, after its dash
        return start, len(text) - len(text[end:].lstrip()), ""
    return line, end + 1, ""


def _span(text: str, keys: Keys = ()) -> Span:
    events = yaml.parse(text, Loader)
    span: Any = _built(text, next(e for e in events if isinstance(e, yaml.NodeEvent)), events)
    for key in keys:
        span = span.part(key)
    return span


def _built(text: str, event: Any, events: Iterator[Any]) -> Span:
    span = Span(event.start_mark.index, event.end_mark.index)
    if getattr(event, "style", None) in ("|", ">"):
        span.end = len(text[: span.end].rstrip())
    if not isinstance(event, yaml.CollectionStartEvent):
        return span
    span.block = not event.flow_style
    while not isinstance(inner := next(events), yaml.CollectionEndEvent):
        part = _built(text, inner, events)
        if isinstance(event, yaml.MappingStartEvent):
            key, part = part, _built(text, next(events), events)
            part.key = key.start, key.end
        span.parts[getattr(inner, "value", "") if part.key else len(span.parts)] = part
    span.end = part.end if span.block else inner.end_mark.index  # type: ignore[union-attr]
    return span


def _flow(value: Any) -> str:
    options: Any = {"width": math.inf, "allow_unicode": True, "sort_keys": False}
    return yaml.safe_dump([value], default_flow_style=True, **options).strip()[1:-1]


def _lines(indent: str, values: list[Any]) -> str:
    return "".join(f"\n{indent}- {_flow(value)}" for value in values)


def _column(text: str, index: int) -> int:
    return index - text.rfind("\n", 0, index) - 1


def _line_end(text: str, index: int) -> int:
    return len(text) if (end := text.find("\n", index)) < 0 else end
