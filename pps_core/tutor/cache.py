"""Tables that depend on the task alone are built once, and shared by all of its tutors."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary

from pps_core.teachable import Teachable

Builder = TypeVar("Builder", bound=Callable[..., Any])


def per_task(build: Builder) -> Builder:
    """Keep `build(task, *arguments)` as long as the task lives. It must not refer to the task."""
    built: WeakKeyDictionary[Teachable, dict[tuple, Any]] = WeakKeyDictionary()

    @wraps(build)
    def cached(task: Teachable, *arguments: Any) -> Any:
        results = built.setdefault(task, {})
        if arguments not in results:
            results[arguments] = build(task, *arguments)
        return results[arguments]

    return cast(Builder, cached)
