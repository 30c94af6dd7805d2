"""The two kinds of mistake that PPS reports without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches
from enum import Enum


class InputError(ValueError):
    """The caller's mistake: a bad file, array or option. One line that says how to fix it."""


class Cause(Enum):
    """Why a request was refused. The values are HTTP statuses, and ROS replies carry them too."""

    INVALID = 400
    UNKNOWN_TOKEN = 401
    NOT_ADMITTED = 403
    NOT_FOUND = 404
    CONFLICT = 409
    TOO_MANY = 429
    UNAVAILABLE = 503
    NOT_STORED = 507


class Refusal(Exception):
    """A peer's request that cannot be met, such as a stale answer. It has changed nothing."""

    def __init__(self, cause: Cause, message: str) -> None:
        super().__init__(message)
        self.cause = cause


def unknown(what: str, name: str, valid: Iterable[str]) -> str:
    """Say that `name` is no known `what`, with the nearest valid name or else a list of them."""
    names = list(valid)
    if nearest := get_close_matches(name, names, n=1):
        return f"unknown {what} {name!r}; did you mean {nearest[0]!r}?"
    listed = ", ".join(names[:12]) + (", ..." if len(names) > 12 else "")
    return f"unknown {what} {name!r}; use one of: {listed}"
