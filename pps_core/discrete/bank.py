"""Recorded episodes as a task's view. A state is a row of the recording: one picture."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pps_core.errors import InputError
from pps_core.language import joined, say
from pps_core.media import Media
from pps_core.scene import Frame, Layout

Rows = NDArray[np.intp]

READING = say("{feature}: {number}")
UNKNOWN = "\N{EN DASH}"  # with no reading at all, the picture would jump into the caption's room


@dataclass(frozen=True, eq=False)
class Bank:
    """S rows, in the order of time. Only the robot's own runs are known."""

    pictures: tuple[str, ...]  # the address of each row's
    media: Media
    episodes: Rows  # (S,) rising from 0
    features: NDArray[np.float64]  # (S, F); NaN in a row that is no situation
    feature_names: tuple[str, ...]
    seconds: float  # from one picture to the next
    lead_up: int  # the pictures that are played before a situation's own
    readings: tuple[int, ...] = ()  # the features that are written under each picture
    # Situations of episodes that no tutor asks about or shows, in the order for a test.
    held_out: Rows = field(default_factory=lambda: np.empty(0, np.intp))
    digest: str = ""  # of the pictures, the values and `held_out`
    remarks: tuple[str, ...] = ()  # what its author should know
    layout: Layout | None = None

    def frame(self, state: int) -> Frame:
        """A situation with what led up to it, and nothing that came after."""
        return self._after(self.around(state).start, state)

    def frames(self, states: Sequence[int]) -> tuple[Frame, ...]:
        """A run, in which each frame's clip goes on from the frame before."""
        return self.frame(states[0]), *(self._after(*pair) for pair in pairwise(states))

    def around(self, state: int) -> range:
        """The rows of a situation's lead-up, and those in whose lead-up it is."""
        first, end = self.episodes.searchsorted(self.episodes[state] + np.arange(2)).tolist()
        return range(max(first, state - self.lead_up), min(end, state + self.lead_up + 1))

    def locate(self, place: Mapping[str, Any]) -> int:
        key, number = next(iter(place.items()), ("", ""))
        if len(place) != 1 or key not in ("state", "held_out") or not str(number).isdecimal():
            raise InputError("name a situation as {held_out: 3}, or by its row as {state: 12}")
        if key == "held_out" and not 1 <= int(number) <= len(self.held_out):
            raise InputError(f"{len(self.held_out):,} situations are held out, numbered from 1")
        return int(self.held_out[int(number) - 1] if key == "held_out" else number)

    def _after(self, first: int, state: int) -> Frame:
        values = self.features[state].tolist()
        numbers = {f: round(values[f], decimals) + 0.0 for f, decimals in self._decimals.items()}
        readings = (
            say(READING, feature=self.feature_names[f], number=UNKNOWN if math.isnan(n) else n)
            for f, n in numbers.items()
        )
        return Frame(
            caption=joined("  ·  ", readings),
            image=self.pictures[state],
            clip=self.pictures[first:state],
            seconds=round((state - first) * self.seconds, 3),
        )

    @cached_property
    def _decimals(self) -> dict[int, int]:
        """For each reading, enough to show a hundredth of its spread."""
        spreads = {f: np.nanstd(self.features[:, f]) or 1.0 for f in self.readings}
        return {f: max(2 - math.floor(math.log10(spread)), 0) for f, spread in spreads.items()}
