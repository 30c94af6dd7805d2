"""How two study files differ, and which differences affect no choice and no score."""

import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from textwrap import shorten
from typing import Any

import yaml

from pps_core.files.documents import Keys
from pps_core.spelling import fold, match

LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
# Keys that may be amended: at the top of the file, in a check, anywhere in a step, and a step's
# lists, whose entries may be reworded where they stand.
TOP = "format title welcome done languages login delivery on_abort ready_days follow_ups training"
IN_CHECKS = "title", "text", "code", "link"
IN_STEPS = "title", "text", "ask", "watch", "label", "caption"
LISTS = "options", "choices", "objectives", "wrong", "scale", "slider"


@dataclass(frozen=True)
class Difference:
    """One value. It is None in the file that lacks it."""

    keys: Keys
    old: Any
    new: Any

    def __str__(self) -> str:
        place = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in self.keys)
        if isinstance(self.old, str) and isinstance(self.new, str):
            old, new = _differing(self.old, self.new)
            return f"`{place[1:]}` has changed from “{old}” to “{new}”."
        what = "is new" if self.old is None else "is gone" if self.new is None else "has changed"
        return f"`{place[1:]}` {what}."


def compare(old: str, new: str) -> tuple[list[Difference], list[Difference]]:
    """The differences of substance, and the amendments. `admit` and the tasks are left out."""
    found = list(_differences((), _content(old), _content(new)))
    amended = [difference for difference in found if _is_amendment(difference, found)]
    return [difference for difference in found if difference not in amended], amended


def admitted(text: str) -> str:
    """How many IDs a study file admits, and a hash of them."""
    ids = loaded(text).get("admit", [])
    return f"{len(ids)} {hashlib.sha256(json.dumps(sorted(ids)).encode()).hexdigest()}"


def without_ids(text: str, unwanted: Callable[[str], bool]) -> str:
    """A study file without some of the IDs that it admits, or any comment among them."""
    root = yaml.compose(text, LOADER)
    for key, listed in root.value if root else ():
        if fold(key.value) != "admit":
            continue
        entries = listed.value if isinstance(listed, yaml.SequenceNode) else [listed]
        if any(unwanted(entry.value) for entry in entries):
            kept = [entry.value for entry in entries if not unwanted(entry.value)]
            end = (listed if getattr(listed, "flow_style", False) else entries[-1]).end_mark.index
            after = text[end:]
            if after.partition("\n")[0].strip().startswith("#"):
                after = "\n" + after.partition("\n")[2]
            ids = json.dumps(kept or ["(not kept with the data)"], ensure_ascii=False)
            return f"{text[: key.end_mark.index]}: {ids}{after}"
    return text


def loaded(text: str) -> dict[str, Any]:
    """A study file that was once accepted, with every value as text."""
    return _folded(yaml.load(text, LOADER))


def _folded(mapping: dict[str, Any]) -> dict[str, Any]:
    return {fold(key): value for key, value in mapping.items()}


def _content(text: str) -> dict[str, Any]:
    content = loaded(text)
    content.pop("admit", None)
    return content | {"tasks": dict.fromkeys(content["tasks"], "")}


def _differences(keys: Keys, old: Any, new: Any) -> Iterator[Difference]:
    if isinstance(old, dict) and isinstance(new, dict):
        if keys[:1] == ("steps",):
            old, new = _by_place(_folded(old)), _by_place(_folded(new))
        for key in old | new:
            yield from _differences((*keys, key), old.get(key), new.get(key))
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from _differences((*keys, index), *pair)
    elif old != new:
        yield Difference(keys, old, new)


def _by_place(question: dict[str, Any], labels: Sequence[str] = ()) -> dict[str, Any]:
    """With the right choices named by their places, which outlast a rewording."""
    for key in "choices", "options", "scale":
        labels = [*map(_original, question[key])] if key in question else labels

    def place(answer: Any) -> Any:
        right = isinstance(answer, str) and match(answer, labels)
        return f"choice {labels.index(right) + 1}" if right else answer

    if "rows" in question:
        question = question | {"rows": [_by_place(_folded(r), labels) for r in question["rows"]]}
    if (correct := question.get("correct")) is None:
        return question
    places = [*map(place, correct)] if isinstance(correct, list) else place(correct)
    return question | {"correct": places}


def _is_amendment(difference: Difference, found: list[Difference]) -> bool:
    keys = difference.keys
    if keys[0] == "checks":
        return keys[2:] != () and fold(str(keys[2])) in IN_CHECKS
    if keys[0] == "questions":
        return keys[2:] != () and fold(str(keys[2])) in ("text", "why")
    if keys[0] != "steps":
        return keys[0] in TOP.split()
    if any(key in IN_STEPS for key in keys):
        return True
    # An entry that takes the words of another has been moved, and not reworded.
    block = keys[: max(n for n, key in enumerate(keys) if key == "steps") + 3]
    near = (d for d in found if d.keys[: len(block)] == block and d is not difference)
    listed = any(key in LISTS and isinstance(entry, int) for key, entry in pairwise(keys))
    moved = filter(None, (_original(d.old) for d in near))
    return listed and _original(difference.new) not in moved


def _original(words: Any) -> Any:
    """Of a text that is given in several languages, the first."""
    return next(iter(words.values()), "") if isinstance(words, dict) else words


def _differing(old: str, new: str) -> tuple[str, ...]:
    """Each text in a few words, from shortly before the first that differs."""
    words = old.split(), new.split()
    same = next((n for n, (a, b) in enumerate(zip(*words, strict=False)) if a != b), None)
    start = max((min(map(len, words)) if same is None else same) - 3, 0)
    parts = (shorten(" ".join(each[start:]), 80, placeholder="…") for each in words)
    return tuple("…" * bool(start) + part for part in parts)
