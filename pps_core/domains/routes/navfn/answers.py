"""The routes that the robot's own planner gave for some trips."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256

import numpy as np
from numpy.typing import NDArray

from pps_core.maps.lines import Floats

AGREES = 1.0  # metres of gap, within which two routes are the same way


@dataclass(frozen=True, eq=False)
class Answers:
    """Each route begins exactly at its trip's start, and ends at its goal."""

    planner: str
    routes: tuple[Floats, ...]
    gaps: Floats  # (T,) from the modelled route

    def route(self, start: Sequence[float], goal: Sequence[float]) -> Floats | None:
        same = np.flatnonzero((np.abs(self._ends - (start, goal)) < 0.01).all(axis=(1, 2)))
        return self.routes[same[0]] if len(same) else None

    def agreeing(self) -> tuple[Floats, NDArray[np.int32]]:
        """(P, 2) places, and (T, 2) the trips among them on which the model is right."""
        ends = self._ends[self.gaps <= AGREES].reshape(-1, 2)
        places, index = np.unique(ends, axis=0, return_inverse=True)
        return places, index.reshape(-1, 2).astype(np.int32)

    @cached_property
    def fingerprint(self) -> str:
        return sha256(np.vstack(self.routes).tobytes() + self.gaps.tobytes()).hexdigest()

    @cached_property
    def _ends(self) -> Floats:
        return np.array([route[[0, -1]] for route in self.routes])
