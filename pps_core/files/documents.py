"""YAML files, typed by their schema.

YAML's own typing would make a zone named `no` false and the ID `007` seven. Here each scalar
becomes what the schema expects in its place, and otherwise stays text.
"""

import copy
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any

import yaml
from jsonschema import Draft7Validator

from pps_core.errors import InputError, unknown
from pps_core.files import schemas, syntax
from pps_core.files.schemas import Schema
from pps_core.files.text import TRUTHS, brief, parse_number, read_text
from pps_core.spelling import fold, match

Keys = tuple[str | int, ...]

KINDS: dict[type, str] = {yaml.MappingNode: "object", yaml.SequenceNode: "array"}
COMMAS = "commas part the values inside brackets, so write decimals with a point, as 1.5"
STRAY = "inside braces, put a space after each colon, and put text that holds a comma in quotes"


class DocumentError(InputError):
    """It also tells which value is wrong, and why without the file and line."""

    path: Path
    keys: Keys
    problem: str


@dataclass(frozen=True)
class Document:
    """A checked file that can still say on which line each value stands."""

    path: Path
    text: str
    root: yaml.MappingNode
    data: dict[str, Any] = field(default_factory=dict)
    lines: dict[Keys, int] = field(default_factory=dict)

    def typed(self, schema: Schema) -> "Document":
        """The same file by another schema, without parsing it again."""
        document = Document(self.path, self.text, self.root)
        reader = _Reader(document, schema)
        reader.check_format(self.root)
        document.data.update(reader.value(self.root, schema, ()))
        reader.check(document.data, schema, ())
        return document

    def error(self, keys: Sequence[str | int], message: str) -> InputError:
        """A mistake in the value at `keys`, such as ["zones", 2, "name"]."""
        written = tuple(keys)
        while written and written not in self.lines:
            written = written[:-1]
        line = f", line {self.lines[written]}" if written else ""
        place = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in keys)
        parts = f"{self.path}{line}", place.lstrip(".")[:100], message
        error = DocumentError(" ".join(": ".join(filter(None, parts)).splitlines()))
        error.path, error.keys, error.problem = self.path, tuple(keys), message
        return error

    @contextmanager
    def blaming(self, *keys: str | int) -> Iterator[None]:
        """Give any InputError the place of the value that led to it."""
        try:
            yield
        except InputError as error:
            raise self.error(keys, str(error)) from error

    def file(self, *keys: str | int) -> Path:
        """The file that the value at `keys` names, by a path from this file's folder."""
        value: Any = self.data
        for key in keys:
            value = value[key]
        path = self.path.parent / value.replace("\\", "/")
        if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises for a very long name)
            raise self.error(keys, f"there is no file {path}; give a path from this file's folder")
        return path

    def files(self, section: str, key: str) -> list[Path]:
        """As `file`, for a value that is one name, a list of names, or absent."""
        given = self.data[section].get(key, [])
        if isinstance(given, str):
            return [self.file(section, key)]
        return [self.file(section, key, index) for index in range(len(given))]


def load_schema(path: Path) -> dict[str, Any]:
    """A JSON Schema (draft 7) that is written in YAML."""
    return yaml.load(path.read_text(encoding="utf-8"), syntax.Loader)


def read_yaml(path: Path, schema: Schema) -> Document:
    """Read a file of `key: value` lines, with the schema's defaults filled in.

    If the schema gives the key `format` a maximum, a file of a newer format is refused as such.
    """
    return parse_yaml(read_text(Path(path), syntax.MAX_BYTES), Path(path), schema)


def parse_yaml(text: str, path: Path, schema: Schema) -> Document:
    """As `read_yaml`, for text that is or once was the file at `path`."""
    return Document(path, text, syntax.compose(text, path)).typed(schema)


@dataclass(frozen=True)
class _Reader:
    document: Document
    root: Schema

    def check_format(self, root: yaml.MappingNode) -> None:
        """This comes first, since a newer format may have keys that the schema lacks."""
        newest = self.root.get("properties", {}).get("format", {}).get("maximum")
        for name, child in root.value if newest else ():
            if fold(str(name.value)) == "format":
                self.document.lines["format",] = name.start_mark.line + 1
                if self.value(child, {"type": "integer"}, ("format",)) > newest:
                    problem = f"this PPS reads formats up to {newest}; upgrade PPS"
                    raise self.document.error(["format"], problem)

    def check(self, value: Any, schema: Schema, keys: Keys) -> None:
        shared = {"definitions": self.root.get("definitions", {})}
        for error in Draft7Validator({**schema, **shared}).iter_errors(value):
            raise self.document.error((*keys, *error.absolute_path), schemas.complaint(error))

    def value(self, node: yaml.Node, schema: Schema | bool, keys: Keys) -> Any:
        if len(keys) > syntax.MAX_DEPTH:
            raise self.document.error(keys, f"nested deeper than {syntax.MAX_DEPTH} levels")
        schema = schemas.resolve(schema, self.root)
        if "anyOf" in schema or "oneOf" in schema:
            return self.alternative(node, schema, keys)
        kinds, kind = schemas.types(schema), KINDS.get(type(node))
        if kind is None:
            return self.scalar(node, schema, keys)
        if kinds and kind not in kinds:
            fix = "; put text with a colon or brackets in quotes" if "string" in kinds else ""
            found = schemas.expected([kind])
            raise self.document.error(keys, f"expected {schemas.expected(kinds)}, got {found}{fix}")
        return (self.mapping if kind == "object" else self.sequence)(node, schema, keys)

    def alternative(self, node: yaml.Node, schema: Schema, keys: Keys) -> Any:
        """The value by the first branch that accepts it, or the likeliest branch's error."""
        common = {key: rule for key, rule in schema.items() if key not in ("anyOf", "oneOf")}
        options = schema.get("anyOf") or schema["oneOf"]
        branches = [schemas.combine(common, schemas.resolve(each, self.root)) for each in options]
        errors = []
        for branch in sorted(branches, key=lambda branch: _misfit(node, branch)):
            try:
                value = self.value(node, branch, keys)
                self.check(value, branch, keys)
                return value
            except InputError as error:
                errors.append(error)
        if all(set(each) == {"required"} for each in options):
            return self.value(node, common, keys)  # the final check names all the keys to pick from
        raise errors[0]

    def mapping(self, node: yaml.Node, schema: Schema, keys: Keys) -> dict[str, Any]:
        known = schema.get("properties", {})
        data: dict[str, Any] = {}
        merged: list[yaml.Node] = []
        for name, child in node.value:
            if not isinstance(name, yaml.ScalarNode):
                raise self.document.error(keys, "a key must be a word; put this text in quotes")
            if name.value == "<<":
                merged += child.value if isinstance(child, yaml.SequenceNode) else [child]
                continue
            key = match(name.value, known) or name.value
            here = (*keys, key)
            self.document.lines[here] = name.start_mark.line + 1
            if key in data:
                raise self.document.error(here, "this key is given twice; keep one")
            bare = child.value == "" and not getattr(child, "style", None)
            if getattr(node, "flow_style", False) and bare and key not in known:
                raise self.document.error(keys, COMMAS if key[:1].isdigit() else STRAY)
            rule = known.get(key, schema.get("additionalProperties", True))
            if rule is False:
                raise self.document.error(here, unknown("key", key[:60].lower(), known))
            data[key] = self.value(child, rule, here)
        for source in merged:
            if not isinstance(source, yaml.MappingNode) or len(keys) > syntax.MAX_DEPTH:
                raise self.document.error(keys, "`<<` must name `key: value` lines")
            written = set(map(fold, data))
            given = [pair for pair in source.value if fold(str(pair[0].value)) not in written]
            inherited = self.mapping(yaml.MappingNode(source.tag, given), schema, (*keys, "<<"))
            data = {**inherited, **data}
        return data if keys[-1:] == ("<<",) else self.with_defaults(data, schema)

    def with_defaults(self, data: dict[str, Any], schema: Schema) -> dict[str, Any]:
        for key, rule in schema.get("properties", {}).items():
            if key not in data and "default" in (rule := schemas.resolve(rule, self.root)):
                data[key] = copy.deepcopy(rule["default"])
                if isinstance(data[key], dict):
                    self.with_defaults(data[key], rule)
        return data

    def sequence(self, node: yaml.Node, schema: Schema, keys: Keys) -> list[Any]:
        rules = schema.get("items", True)
        each = schemas.resolve(rules[0] if isinstance(rules, list) else rules, self.root)
        if "number" in schemas.types(each) and _decimal_commas(node.value, schema):
            raise self.document.error(keys, f"{COMMAS}, and put a space after each comma")
        values = []
        for index, child in enumerate(node.value):
            self.document.lines[(*keys, index)] = child.start_mark.line + 1
            rule = rules
            if isinstance(rules, list):
                rule = rules[index] if index < len(rules) else True
            values.append(self.value(child, rule, (*keys, index)))
        return values

    def scalar(self, node: yaml.Node, schema: Schema, keys: Keys) -> Any:
        text, kinds = node.value, schemas.types(schema)
        plain, word = not getattr(node, "style", None), text.strip().lower()
        if plain and word in ("", "~", "null"):
            if "null" in kinds:
                return None
            if "array" in kinds:
                return []
            if "object" in kinds:
                return self.with_defaults({}, schema)
        if listed := match(text, [w for w in schemas.words(schema) if isinstance(w, str)]):
            return listed
        if not kinds or ("string" in kinds and not plain):
            return text
        if "boolean" in kinds and word in TRUTHS:
            return TRUTHS[word]
        if "number" in kinds or "integer" in kinds:
            try:
                number = parse_number(text)
            except InputError as error:
                if "string" not in kinds:
                    raise self.document.error(keys, str(error)) from None
            else:
                if re.fullmatch(r"[-+]?[0-9]{1,30}", word):
                    return int(word)
                return int(number) if "number" not in kinds and number.is_integer() else number
        if "string" in kinds:
            return text
        got = brief(text) if text else "nothing"
        raise self.document.error(keys, f"expected {schemas.expected(kinds)}, got {got}")


def _misfit(node: yaml.Node, branch: Schema) -> tuple[bool, int]:
    """How badly a node suits a branch: whether it has another shape, then its stray keys."""
    kinds, kind = schemas.types(branch), KINDS.get(type(node))
    if kind is None:
        return bool(kinds) and set(kinds) <= set(KINDS.values()), kinds == ["string"]
    known = branch.get("properties", {})
    strays = 0
    for name, child in node.value if kind == "object" else ():
        key = match(str(name.value), known)
        listed = [] if key is None else schemas.words(known[key] if known[key] is not True else {})
        strays += key is None or (bool(listed) and not match(str(child.value), map(str, listed)))
    return bool(kinds) and kind not in kinds, strays


def _decimal_commas(nodes: list[yaml.Node], schema: Schema) -> bool:
    """Whether a list such as [1,5, 2,5] may hold decimal commas. [1,5] is two numbers."""
    if any(not isinstance(node, yaml.ScalarNode) or "." in node.value for node in nodes):
        return False
    tight = [
        after.start_mark.index - before.end_mark.index == 1 and after.value[:1].isdigit()
        for before, after in pairwise(nodes)
    ]
    spaced = not all(tight) or any(";" in node.value for node in nodes)
    return any(tight) and (spaced or len(nodes) > schema.get("maxItems", len(nodes)))
