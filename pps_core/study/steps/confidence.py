"""The rating that may follow a question. It is a survey of one field, so any client can show it."""

from collections.abc import Mapping
from typing import Any

from pps_core.language import say
from pps_core.study.messages import Step
from pps_core.study.schema import TEXT, keys
from pps_core.study.steps import fields

SCHEMA = {
    **keys(
        "true asks how sure the person is, after each question. Or give a scale or a slider.",
        title=TEXT,
        **{
            key: fields.SCHEMA["properties"][key]
            for key in ("label", "scale", "slider", "min", "max", "step")
        },
    ),
    "type": ["boolean", "object"],
}
USUAL = {"scale": [say("A pure guess"), say("Certain")], "max": 5}


def page(given: bool | Mapping[str, Any]) -> Step | None:
    if given is False:
        return None
    own = {} if given is True else given
    entry = {"name": "confidence", "label": say("How sure are you of it?"), "required": True}
    entry |= {} if "scale" in own or "slider" in own else USUAL
    title = own.get("title", say("Your last answer"))
    return Step(0, "survey", title, fields=tuple(fields.read({**entry, **own})))
