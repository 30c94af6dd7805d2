"""The JSON Schema of a study file. Each block brings its own part."""

from collections.abc import Mapping, Sequence
from typing import Any

from pps_core.language import ENGLISH
from pps_core.study.messages import MAX_ID
from pps_core.tutor import METHODS
from pps_core.tutor.methods import ROUTE_METHODS

Schema = dict[str, Any]

FORMAT = 2
STRING = {"type": "string", "minLength": 1, "maxLength": 20_000}
NAME = {"type": "string", "minLength": 1, "maxLength": 60}
PLACE = {"type": "object", "description": "A state, such as {at: [3, 4], facing: east}."}


def text_of(most: int) -> Schema:
    """What a participant reads: one wording, or one for each language."""
    wording = {**STRING, "maxLength": most}
    by_language = {"additionalProperties": wording, "minProperties": 1}
    return {**wording, "type": ["string", "object"], **by_language}


def is_text(schema: Schema) -> bool:
    return schema.get("type", ())[:2] == TEXT["type"]


TEXT = text_of(20_000)


def keys(description: str, required: Sequence[str] = (), /, **properties: Schema) -> Schema:
    return {
        "description": description,
        "type": "object",
        "properties": properties,
        "required": list(required),
        "additionalProperties": False,
    }


def list_of(item: Schema, most: int = 1000) -> Schema:
    return {"type": "array", "items": item, "minItems": 1, "maxItems": most}


def texts(fewest: int, most: int) -> Schema:
    return {**list_of(text_of(300), most), "minItems": fewest, "uniqueItems": True}


def count(default: int | None = None) -> Schema:
    whole = {"type": "integer", "minimum": 1, "maximum": 1000}
    return whole if default is None else {**whole, "default": default}


def named(item: Schema) -> Schema:
    return {"type": "object", "additionalProperties": item, "minProperties": 1, "maxProperties": 20}


def blank(schema: Schema) -> Schema:
    """Its key may stand with nothing after it."""
    kinds = schema["type"] if isinstance(schema["type"], list) else [schema["type"]]
    return {**schema, "type": [*kinds, "null"], "default": None}


def one_of(*words: str) -> Schema:
    return {"enum": list(words), "default": words[0]}


METHOD: dict[str, Schema] = {
    "method": {"enum": list(METHODS | ROUTE_METHODS)},
    "options": {
        "type": "object",
        "additionalProperties": {"type": ["number", "boolean", "string"]},
    },
}
SHUFFLE = one_of("fixed", "shuffled")


def block_keys(description: str, required: Sequence[str] = (), /, **properties: Schema) -> Schema:
    """Any entry under `steps` may be for some `arms` only, and may be a `condition`."""
    arms = {**list_of(NAME, 20), "type": ["array", "string"]}
    return keys(description, required, **properties, arms=arms, condition=NAME)


def study_schema(blocks: Mapping[str, Schema], confidence: Schema) -> Schema:
    arm = keys("The teaching method of the blocks that name none, and its options.", **METHOD)
    steps = list_of({"$ref": "#/definitions/step"})
    group = block_keys(
        "Steps that belong together. They take its `task`, `method` and `confidence`.",
        ["steps"],
        name=NAME,
        order=one_of("fixed", "balanced", "shuffled"),
        task=NAME,
        **METHOD,
        confidence=confidence,
        steps=steps,
    )
    step = {**keys("One block.", **blocks, group=group), "minProperties": 1, "maxProperties": 1}
    link = {**STRING, "pattern": "^https?://"}
    check = keys(
        "What becomes of those who miss more than `allow` of its questions, and their last page.",
        allow={"type": "integer", "minimum": 0, "default": 0},
        then=one_of("exclude", "screen_out"),
        title=TEXT,
        text=TEXT,
        code=NAME,
        link=link,
    )
    question = keys(
        "The trainer's own question. Without `choices` and `correct` it is never asked.",
        ["name", "text"],
        name=NAME,
        task=NAME,
        text=text_of(300),
        media=blank(STRING),
        choices={**texts(0, 8), "default": []},
        correct=blank(STRING),
        why=blank(text_of(1000)),
    )
    done = keys(
        "The last page. Its code and link are sent only once every answer is stored.",
        title={**TEXT, "default": "Thank you"},
        text={**TEXT, "default": "You have finished."},
        code=NAME,
        link=link,
    )
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        **keys(
            "A PPS study.",
            ["tasks", "steps"],
            format={"type": "integer", "minimum": 1, "maximum": FORMAT, "default": FORMAT},
            title={**TEXT, "default": "What will the robot do?"},
            welcome=TEXT,
            languages={**list_of(NAME, 20), "type": ["array", "string"], "default": [ENGLISH]},
            training={"type": "boolean", "default": False},
            ready_days={"type": "number", "exclusiveMinimum": 0, "maximum": 36_500},
            follow_ups={
                "description": "The days after a whole lesson on which a short check opens.",
                **list_of({"type": "number", "exclusiveMinimum": 0, "maximum": 36_500}, 100),
                "minItems": 0,
            },
            login=one_of("id", "prolific"),
            admit=list_of({**NAME, "maxLength": MAX_ID}, 100_000),
            pilot_prefix={**NAME, "default": "pilot"},
            dropout_minutes={"type": "number", "exclusiveMinimum": 0, "default": 20},
            delivery=one_of("screen", "robot", "robot_if_free"),
            on_abort=one_of("screen", "repeat"),
            seed={"type": "integer", "minimum": 0, "default": 0},
            horizon=count(15),
            quiz_size=count(4),
            from_previous={"type": "boolean", "default": False},
            arms={**named(arm), "default": {"all": {"method": "trace", "options": {}}}},
            tasks=named(STRING),
            steps=steps,
            checks=named(check),
            questions={**list_of(question, 50), "minItems": 0, "default": []},
            done={**done, "default": {"title": "Thank you", "text": "You have finished."}},
        ),
        "definitions": {"step": step},
    }
