"""What a JSON Schema expects at one place, and its complaints in plain words."""

from collections.abc import Mapping
from typing import Any

from jsonschema import ValidationError

from pps_core.errors import unknown
from pps_core.files.text import brief

Schema = Mapping[str, Any]

TYPE_WORDS = {
    "object": "`key: value` lines",
    "array": "a list",
    "string": "text",
    "number": "a number",
    "integer": "a whole number",
    "boolean": "true or false",
    "null": "nothing",
}
TYPE_NAMES = {bool: "boolean", int: "integer", float: "number", str: "string", type(None): "null"}
BOUNDS = {
    "minimum": "at least {}",
    "maximum": "at most {}",
    "exclusiveMinimum": "more than {}",
    "exclusiveMaximum": "less than {}",
    "const": "{!r}",
    "pattern": "text of the form {}",
}
SIZES = {
    "minItems": "at least {} in the list",
    "maxItems": "at most {} in the list",
    "minLength": "at least {} characters",
    "maxLength": "at most {} characters",
    "minProperties": "at least {} of the keys",
    "maxProperties": "at most {} of the keys",
}


def resolve(schema: Schema | bool, root: Schema) -> Schema:
    """`schema` with its local $ref written out."""
    if isinstance(schema, bool):
        return {}
    if "$ref" not in schema:
        return schema
    target = root
    for key in schema["$ref"].split("/")[1:]:
        target = target[key]
    own = {key: value for key, value in schema.items() if key != "$ref"}
    return combine(resolve(target, root), own)


def combine(first: Schema, second: Schema) -> dict[str, Any]:
    """Both schemas' keywords and properties; the second has the last word."""
    both = {**first, **second}
    if "properties" in both:
        both["properties"] = {**first.get("properties", {}), **second.get("properties", {})}
    return both


def words(schema: Schema) -> list[Any]:
    """The only values that `schema` allows, if it lists them."""
    return [schema["const"]] if "const" in schema else list(schema.get("enum", ()))


def types(schema: Schema) -> list[str]:
    """The types that `schema` allows; none if it does not say."""
    named = schema.get("type", [TYPE_NAMES.get(type(word), "array") for word in words(schema)])
    return [named] if isinstance(named, str) else list(dict.fromkeys(named))


def expected(kinds: list[str]) -> str:
    return " or ".join(TYPE_WORDS[kind] for kind in kinds)


def complaint(error: ValidationError) -> str:
    """One line on why a value is not valid."""
    rule, value = str(error.validator), error.instance
    limit: Any = error.validator_value
    if rule == "required":
        missing = next(key for key in limit if key not in value)  # type: ignore[operator]
        return f"the key {missing!r} is missing; add it"
    if rule == "enum":
        return unknown("value", str(value)[:60], map(str, limit))
    if rule == "type":
        return f"expected {expected(types({'type': limit}))}, got {brief(value)}"
    if rule in BOUNDS:
        return f"expected {BOUNDS[rule].format(limit)}, got {brief(value)}"
    if rule == "minLength" and not value:
        return "expected text, got nothing"
    if rule in SIZES:
        return f"expected {SIZES[rule].format(limit)}, got {len(value)}"  # type: ignore[arg-type]
    if rule == "uniqueItems":
        return "an entry is listed twice; remove one"
    if rule in ("oneOf", "anyOf"):
        if all("required" in branch for branch in limit):
            keys = ", ".join(" and ".join(branch["required"]) for branch in limit)
            return f"give {'exactly ' if rule == 'oneOf' else ''}one of the keys: {keys}"
        if error.context:
            return complaint(error.context[0])
    return " ".join(error.message.split())[-200:]
