"""What a fleet's layout says, whatever its format."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pps_core.errors import InputError
from pps_core.files.text import brief, parse_number
from pps_core.maps.lines import Floats
from pps_core.spelling import match


@dataclass(frozen=True, eq=False)
class Edge:
    """One direction of a lane."""

    name: str
    line: Floats  # (K, 2) from its start to its end
    limit: float = math.inf  # m/s
    wait: float = 0.0  # seconds, at doors
    loads: frozenset[str] | None = None  # the loads with which it may be driven, if not all


@dataclass(frozen=True)
class Landmark:
    name: str
    at: tuple[float, float]
    icon: str = "goal"


@dataclass(frozen=True, eq=False)
class Layout:
    """One level, for one kind of vehicle. Places are in metres."""

    path: Path
    title: str
    chosen: Mapping[str, str]  # by the task file's key
    edges: Sequence[Edge]
    landmarks: Sequence[Landmark]
    timed: bool  # whether the fleet is known to take the quickest way
    notes: Sequence[str]
    walls: Sequence[Floats] = ()  # each (2, 2)
    doors: Sequence[Floats] = ()
    drawing: Path | None = None
    placing: tuple[complex, complex] = (1, 0)  # metres = a (x - iy) + b, from pixels


def choose(key: str, offered: Mapping[str, str], given: Mapping[str, Any]) -> str:
    """One of a layout's levels, vehicle types or fleets, by its ID or by its name."""
    what, wanted = key.replace("_", " "), given.get(key)
    if wanted is None and len(offered) <= 1:
        return next(iter(offered), "")
    by_name = {name: id_ for id_, name in offered.items() if name}
    if found := match(str(wanted), offered) or by_name.get(match(str(wanted), by_name) or ""):
        return found
    each = ", ".join(f"{id_} ({name})" if name else id_ for id_, name in offered.items())
    problem = f"there are {len(offered)} {what}s"
    if wanted is not None:
        problem = f"there is no {what} {brief(wanted)}"
    raise InputError(
        f"{problem}; choose one with --{key.replace('_', '-')} (`floor.{key}`): {each or 'none'}"
    )


def number(value: Any, what: str) -> float:
    """Exporters also write numbers as text."""
    with suppress(InputError):
        if abs(found := parse_number(str(value))) <= 1e8:
            return found
    raise InputError(f"{what} is {brief(value)}; expected a finite number, with no unit")
