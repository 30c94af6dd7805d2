"""States in words, for a task that has nothing to draw."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pps_core.errors import InputError, unknown
from pps_core.language import say
from pps_core.scene import Frame, Layout
from pps_core.spelling import match


@dataclass(frozen=True, eq=False)
class Captions:
    """The view of states that have a name or a number, and no picture."""

    count: int
    names: Sequence[str] = ()
    layout: Layout | None = None

    def frame(self, state: int) -> Frame:
        return Frame(caption=self.names[state] if self.names else f"State {state}")

    def locate(self, place: Mapping[str, Any]) -> int:
        if set(place) != {"state"}:
            raise InputError("this task has no floor; name a state as {state: 12}")
        given = str(place["state"])
        if name := match(given, self.names):
            return list(self.names).index(name)
        if given.isdecimal() and int(given) < self.count:
            return int(given)
        if self.names:
            raise InputError(unknown("state", given, self.names))
        raise InputError(f"expected a state from 0 to {self.count - 1}, got {given!r}")

    def where(self, states: NDArray[np.integer]) -> str:
        some = examples((self.names[s] if self.names else s for s in states[:4]), len(states))
        return f"in states {some}" if len(states) > 1 else say("in state {state}", state=some)


def examples(some: Iterable[object], count: int) -> str:
    """Such as "3, 4, 7 and 12 more"."""
    shown = [str(one) for one in some]
    return ", ".join(shown) + (f" and {count - len(shown):,} more" if count > len(shown) else "")
