"""Reading requests. Only types are checked here; the engine checks meaning.

Whatever passes fits a ROS message too: 32-bit integers, finite numbers, and UTF-8 without NUL.
"""

import json
import re
from typing import Any

from aiohttp import web

from pps_core.errors import Cause, Refusal
from pps_core.study.messages import Answer, Join, Value
from pps_core.tutor.events import UNSURE

MAX_INTEGER = 2**31 - 1
NOT_TEXT = re.compile("[\0\ud800-\udfff]")
BEARER = re.compile(r"Bearer +([!-~]{1,200}) *", re.IGNORECASE)


class Body:
    """A JSON object, whose getters refuse a field that is missing or of another type."""

    def __init__(self, fields: dict[str, Any]) -> None:
        self._fields = fields

    @classmethod
    async def of(cls, request: web.Request) -> "Body":
        try:
            fields = json.loads(await request.read(), parse_constant=_no_constant)
        except (ValueError, RecursionError, ConnectionError, web.RequestPayloadError):
            fields = None
        if not isinstance(fields, dict):
            raise Refusal(Cause.INVALID, "the body is not valid; send one JSON object, in UTF-8")
        return cls(fields)

    def text(self, name: str, default: str | None = None) -> str:
        found = self._get(name, default)
        if not isinstance(found, str):
            raise self._wrong(name, "text in quotes")
        return _clean(name, found)

    def flag(self, name: str, default: bool | None = None) -> bool:
        found = self._get(name, default)
        if not isinstance(found, bool):
            raise self._wrong(name, "true or false")
        return found

    def integer(self, name: str) -> int:
        found = self._get(name)
        if type(found) is not int or abs(found) > MAX_INTEGER:
            raise self._wrong(name, "a whole number of at most 32 bits")
        return found

    def seconds(self, name: str) -> float | None:
        found = self._get(name)
        if found is None:
            return None
        if type(found) not in (int, float) or not 0 <= found <= MAX_INTEGER:
            raise self._wrong(name, "a time of 0 seconds or more, or leave it out")
        return float(found)

    def mapping(self, name: str) -> dict[str, Any]:
        found = self._get(name)
        if not isinstance(found, dict):
            raise self._wrong(name, "a JSON object")
        return found

    def place(self, name: str) -> tuple[float, float]:
        if not _is_place(found := self._get(name)):
            raise self._wrong(name, "[x, y]")
        return float(found[0]), float(found[1])

    def value(self, name: str) -> Value:
        found = self._get(name)
        if isinstance(found, bool) or found == UNSURE:
            return found
        if isinstance(found, int):
            return self.integer(name)
        if isinstance(found, list) and all(isinstance(entry, str) for entry in found):
            return tuple(_clean(name, entry) for entry in found)
        if isinstance(found, list) and all(map(_is_place, found)):
            return tuple((float(x), float(y)) for x, y in found)
        raise self._wrong(
            name, 'the index of a choice, true, false, "unsure", or a list of texts or of [x, y]'
        )

    def _get(self, name: str, default: Any = None) -> Any:
        found = self._fields.get(name)
        return default if found is None else found

    def _wrong(self, name: str, expected: str) -> Refusal:
        found = self._get(name)
        if found is None:
            came = "is missing"
        elif isinstance(found, list | dict):
            came = "cannot be this list or object"
        else:
            came = f"cannot be {json.dumps(found):.40}"
        return Refusal(Cause.INVALID, f'"{name}" {came}; send {expected}')


def _is_place(entry: Any) -> bool:
    pair = isinstance(entry, list) and len(entry) == 2
    return pair and all(type(v) in (int, float) and abs(v) <= MAX_INTEGER for v in entry)


def _clean(name: str, text: str) -> str:
    if found := NOT_TEXT.search(text):
        code = f"U+{ord(found[0]):04X}"
        raise Refusal(Cause.INVALID, f'"{name}" holds {code}, which is not text; remove it')
    return text


def _no_constant(word: str) -> None:
    raise Refusal(Cause.INVALID, f"the body is not valid, as it holds {word}; send finite numbers")


async def read_join(request: web.Request) -> Join:
    body = await Body.of(request)
    return Join(
        participant=body.text("participant"),
        key=body.text("key"),
        simulated=body.flag("simulated", False),
        study_id=body.text("study_id", ""),
        session_id=body.text("session_id", ""),
    )


async def read_answer(request: web.Request) -> Answer:
    body = await Body.of(request)
    number, value = body.integer("number"), body.value("value")
    return Answer(number, value, body.seconds("seconds"), body.text("language", ""))


def read_token(request: web.Request) -> str:
    if found := BEARER.fullmatch(request.headers.get("Authorization", "")):
        return found[1]
    raise Refusal(Cause.UNKNOWN_TOKEN, 'send the header "Authorization: Bearer TOKEN"')
