"""ROS 2 parameter files, merged key by key, and read one node at a time.

A value is checked only when it is asked for, so nothing in another node can refuse a file.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from pps_core.errors import InputError
from pps_core.files import Document, syntax
from pps_core.files.documents import Keys
from pps_core.files.text import TRUTHS, brief, parse_number, read_text

PLACEHOLDER = re.compile(r"^[A-Z][A-Z0-9_]{5,}$|\$\(.+\)|\$\{.+\}|<.+>|\{\{.+\}\}|^@.+@$")


def is_placeholder(value: Any) -> bool:
    """Whether a launch file is to fill it in, as `$(var radius)` or KEEPOUT_ZONE_ENABLED."""
    return bool(PLACEHOLDER.search(str(value)))


@dataclass(frozen=True)
class Value:
    """Text, or a list, and where it was written."""

    document: Document
    keys: Keys
    written: Any


class ParameterFiles:
    """A later file overrides an earlier one. `notes` gathers the values that had to be guessed."""

    def __init__(self, paths: Sequence[Path] = ()) -> None:
        self.paths = tuple(paths)
        self.notes: list[str] = []
        self._sections: dict[tuple[str, ...], dict[str, Value]] = {}
        for path in paths:
            document = _read(path)
            # Nav2's launch files sort the nodes, which puts wildcards before names.
            for keys, values in sorted(_sections(document.data), key=lambda s: _is_named(s[0])):
                section = self._sections.setdefault(_parts(keys), {})
                section.update(_flattened(document, values, keys))

    def having(self, *keys: str) -> list[str]:
        """The names of the nodes that have any of these parameters."""
        found = (parts[-1] for parts, values in self._sections.items() if values.keys() & keys)
        return list(dict.fromkeys(found))

    def node(self, name: str) -> "Node":
        """A node that no file names has only the values under `/**`."""
        found = {parts: values for parts, values in self._sections.items() if _fits(parts, name)}
        own = [parts for parts in found if parts[-1] == name]
        robots = {tuple(p for p in parts if p not in ("*", "**", name)): parts for parts in own}
        robots.pop((), None)
        if len(robots) > 1 and (last := next(iter(found[own[-1]].values()), None)):
            problem = f"a second robot's {name}; keep one robot in this file"
            raise last.document.error(last.keys[: last.keys.index("ros__parameters")], problem)
        values = {key: value for section in found.values() for key, value in section.items()}
        return Node(name, bool(own), values, self.notes)


@dataclass(frozen=True)
class Node:
    """One node's parameters, by dotted name. Each getter takes the default of Nav2's code."""

    name: str
    given: bool  # whether a file names this node
    values: dict[str, Value]
    notes: list[str]

    def get(self, name: str, default: Any = None) -> Any:
        """As it is written: text, or a list."""
        return self.values[name].written if name in self.values else default

    def error(self, name: str, message: str) -> InputError:
        return self.values[name].document.error(self.values[name].keys, message)

    def number(self, name: str, default: float, low: float = 0, high: float = 1000) -> float:
        if name not in self.values or self._guessed(name, f"{default:g}"):
            return float(default)
        try:
            if not low <= (number := parse_number(str(self.get(name)))) <= high:
                raise InputError(f"expected a number from {low:g} to {high:g}, got {number:g}")
        except InputError as error:
            raise self.error(name, str(error)) from None
        return number

    def numbers(self, name: str, default: Sequence[float] = ()) -> list[float]:
        """From a list, a list of lists, or text that holds one, as "[[0.3, 0.2], [0.3, -0.2]]"."""
        if name not in self.values or self._guessed(name, str(list(default))):
            return list(default)
        try:
            return [parse_number(word) for word in re.findall(r"[^][,\s'\"]+", str(self.get(name)))]
        except InputError as error:
            raise self.error(name, str(error)) from None

    def switch(self, name: str, default: bool) -> bool:
        """A placeholder is true. For `enabled`, where Nav2's own files have one, without a note."""
        word = str(self.get(name, default))
        if word.lower() in TRUTHS:
            return TRUTHS[word.lower()]
        if not (is_placeholder(word) if name.endswith("enabled") else self._guessed(name, "true")):
            raise self.error(name, f"expected true or false, got {brief(word)}")
        return True

    def names(self, name: str, default: Sequence[str] = ()) -> list[str]:
        listed = self.get(name, list(default))
        if not isinstance(listed, list):
            if listed == "" or self._guessed(name, str(list(default))):
                return list(default)
            raise self.error(name, f'expected a list, as ["static_layer"], got {brief(listed)}')
        return [str(entry) for entry in listed if entry]

    def plugin(self, name: str, default: str = "") -> str:
        """Its class, which Humble writes after a slash and Jazzy after colons."""
        return re.split("::|/", str(self.get(f"{name}.plugin", default)))[-1]

    def _guessed(self, name: str, guess: str) -> bool:
        if not is_placeholder(written := self.get(name)):
            return False
        note = (
            f"{self.values[name].document.path.name}: a launch file fills in {self.name}'s `{name}`"
            f" ({brief(written)}), so {guess} is a guess; give its value in a later parameter file"
        )
        if note not in self.notes:
            self.notes.append(note)
        return True


def _read(path: Path) -> Document:
    text = read_text(path, syntax.MAX_BYTES)
    document = Document(path, text, syntax.compose(text, path))
    document.data.update(_plain(document, document.root, ()))
    return document


def _plain(document: Document, node: yaml.Node, keys: Keys) -> Any:
    """Scalars stay text. As in Nav2's launch files, the last of two equal keys counts."""
    if isinstance(node, yaml.ScalarNode):
        return node.value
    if len(keys) > syntax.MAX_DEPTH:
        raise document.error(keys, f"nested deeper than {syntax.MAX_DEPTH} levels")
    if isinstance(node, yaml.SequenceNode):
        return [_plain(document, child, (*keys, "")) for child in node.value]
    if any(not isinstance(key, yaml.ScalarNode) for key, _ in node.value):  # as {{ radius }}
        return document.text[node.start_mark.index : node.end_mark.index]
    data: dict[str, Any] = {}
    for key, child in node.value:
        if key.value == "<<":
            for source in child.value if isinstance(child, yaml.SequenceNode) else [child]:
                inherited = _plain(document, source, (*keys, "<<"))
                data = inherited | data if isinstance(inherited, dict) else data
        else:
            document.lines[(*keys, key.value)] = key.start_mark.line + 1
            data[key.value] = _plain(document, child, (*keys, key.value))
    return data


def _sections(data: Any, keys: Keys = ()) -> Iterator[tuple[Keys, dict[str, Any]]]:
    for key, value in data.items() if isinstance(data, dict) else ():
        if key == "ros__parameters" and _parts((*keys, key)) and isinstance(value, dict):
            yield (*keys, key), value
        else:
            yield from _sections(value, (*keys, key))


def _parts(keys: Keys) -> tuple[str, ...]:
    """Of a section's node name, with its namespace."""
    return tuple(filter(None, "/".join(map(str, keys[:-1])).split("/")))


def _is_named(keys: Keys) -> bool:
    return "*" not in _parts(keys)[-1]


def _fits(parts: tuple[str, ...], name: str) -> bool:
    """A costmap's node has a namespace of its own name, which `/*` does not reach into."""
    costmaps = {part for part in parts if part.endswith("_costmap")}
    if parts[-1] == "*":
        return costmaps == ({name} if name.endswith("_costmap") else set())
    return parts[-1] == name or (parts[-1] == "**" and costmaps <= {name})


def _flattened(
    document: Document, values: dict[str, Any], keys: Keys, prefix: str = ""
) -> Iterator[tuple[str, Value]]:
    for key, value in values.items():
        if isinstance(value, dict):
            yield from _flattened(document, value, (*keys, key), f"{prefix}{key}.")
        else:
            yield prefix + key, Value(document, (*keys, key), value)
