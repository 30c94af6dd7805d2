"""What a task file says, once its places have become cells."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from pps_core.maps.cells import Grid
from pps_core.scene import Area, Box

DIRECTIONS = ("east", "north", "west", "south")  # counter-clockwise: a heading is 90 x the index
STEPS = ((1, 0), (0, 1), (-1, 0), (0, -1))
ONE_WAY = tuple(f"one_way_{direction}" for direction in DIRECTIONS)


@dataclass(frozen=True)
class Goal:
    """A cell to visit. It is present `until_done` (by staying on it), `sometimes` or `always`."""

    name: str
    label: str
    icon: str
    badge: str
    column: int
    row: int
    presence: str
    enter: int | None  # the only direction of travel in which it is entered


@dataclass(frozen=True, order=True)
class Rule:
    """What holds in one zone. `kind` is keep_out, slow or one of ONE_WAY."""

    zone: str
    kind: str
    boxes: tuple[Box, ...]
    pace: float = 1.0  # the share of full speed
    label: str = field(default="", compare=False)  # the zone's name as people see it


@dataclass(frozen=True)
class GridZone:
    """A marked part of the floor, the rule that holds there, and those that a person may assume."""

    name: str
    label: str
    area: Area
    kind: str
    pace: float = 0.3
    mistaken_for: tuple[str, ...] = ()

    def rules(self, *kinds: str) -> list[Rule]:
        return [
            Rule(self.name, kind, self.area.boxes, self.pace if kind == "slow" else 1.0, self.label)
            for kind in kinds
            if kind != "none"
        ]


@dataclass(frozen=True)
class Plan:
    """All that decides a policy. The robot has one, and so has each mistaken person."""

    visit: tuple[Goal, ...]
    nearest: bool  # the nearest goal first, rather than in the order of `visit`
    rules: frozenset[Rule]


@dataclass(frozen=True, eq=False)
class GridSite:
    """A whole task file."""

    title: str
    grid: Grid
    heading: bool
    actions: tuple[str, ...]  # in the order of priority
    goals: tuple[Goal, ...]
    zones: tuple[GridZone, ...]
    avoid_other_goals: bool
    plan: Plan
    previous: Plan | None
    former_zones: tuple[GridZone, ...]  # these two are as they were with the previous plan
    former_actions: tuple[str, ...]
    mistakes: tuple[str, ...]  # the families of candidates to generate
    likelihood: str | None
    map: Path | None  # the Nav2 map that the grid was made from
    notes: tuple[str, ...]  # warnings about the map


def the(label: str) -> str:
    """A name inside a sentence: "the loading bay", but "aisle 3" and "dock B"."""
    if label[1:2].islower():
        label = label[0].lower() + label[1:]
    return label if re.search(r"^the |\d$| [A-Z]$", label) else f"the {label}"
