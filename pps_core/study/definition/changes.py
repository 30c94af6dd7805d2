"""How one version of a task differs from another, in words for the trainer and for the worker."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from pps_core.changes import ASPECTS, ZoneChange, ZoneSummary, pairs
from pps_core.scene import Floor, Obstacle, to_mask
from pps_core.study.records import TaskSummary

SLIVER = 0.15  # metres; a rule has not changed on a strip of floor that is thinner


@dataclass(frozen=True)
class Changes:
    """What someone who knew earlier versions of a task has to learn. False if that is nothing."""

    zones: tuple[ZoneChange, ...] = ()
    aspects: tuple[str, ...] = ()  # keys of ASPECTS; any of them may alter every route
    facts: tuple[str, ...] = ()  # by name

    def __bool__(self) -> bool:
        return bool(self.zones or self.aspects or self.facts)

    @classmethod
    def since(cls, known: Iterable[TaskSummary | None], task: TaskSummary) -> "Changes":
        """A zone that changed several times is compared with the first of `known` that differs."""
        zones: dict[tuple[bool, str], ZoneChange] = {}
        aspects: list[str] = []
        facts: list[str] = []
        for old in known:
            if old is None or old.rest.keys() != task.rest.keys():
                aspects.append("unknown")
                continue
            changed = changed_zones(old, task)
            differing = [aspect for aspect in task.rest if old.rest[aspect] != task.rest[aspect]]
            if (kept := task.keeps.get(old.fingerprint)) is False:
                differing = differing or ["routes"]
            if not kept or (changed and _grid(old.floor) != _grid(task.floor)):
                aspects += differing
            facts += [name for name in task.facts if old.facts.get(name) != task.facts[name]]
            for pair in changed:
                zones.setdefault((pair.new is None, pair.zone.name), pair)
        return cls(
            tuple(zones.values()), *(tuple(dict.fromkeys(each)) for each in (aspects, facts))
        )

    def for_trainer(self) -> list[str]:
        return [
            *(ASPECTS[key] for key in self.aspects),
            *(pair.for_trainer() for pair in self.zones),
            *(f"What there is to know of “{name}” has changed." for name in self.facts),
        ]


def changed_zones(old: TaskSummary, new: TaskSummary) -> list[ZoneChange]:
    """Those in which some of the floor has another rule than it had, however zones are cut."""
    before, after = ([zone for zone in task.zones if zone.real] for task in (old, new))
    found = [pair for pair in pairs(before, after) if pair.matters]
    if not (found and old.floor and new.floor):
        return found
    floor, then = new.floor, old.floor
    differs = np.zeros((floor.rows, floor.columns), dtype=bool)
    for rule in {_rule(zone) for zone in (*before, *after) if zone.rule != "none"}:
        was, now = ([zone for zone in zones if _rule(zone) == rule] for zones in (before, after))
        differs |= _cells(was, then, floor) ^ _cells(now, floor, floor)
    differs = ndimage.minimum_filter(differs, math.ceil(SLIVER / floor.cell - 1e-6))

    def lies_there(zone: ZoneSummary | None, own: Floor) -> bool:
        return bool(zone and zone.rule != "none" and differs[_cells([zone], own, floor)].any())

    return [pair for pair in found if lies_there(pair.old, then) or lies_there(pair.new, floor)]


def places_changed(old: TaskSummary, new: TaskSummary) -> list[Obstacle]:
    """A box round each of the `changed_zones`, as it was and as it is."""
    boxes = []
    for pair in changed_zones(old, new):
        for zone, floor in (pair.old, old.floor), (pair.new, new.floor):
            if zone and floor:
                cells = np.array(zone.boxes)
                corners = cells[:, :2].min(axis=0), (cells[:, :2] + cells[:, 2:]).max(axis=0)
                low, high = (floor.to_map(*(corner - 0.5)) for corner in corners)
                boxes.append((low, high))
    return boxes


def _rule(zone: ZoneSummary) -> tuple[str, float]:
    return zone.rule, round(zone.pace, 2)


def _grid(floor: Floor | None) -> tuple[float, ...]:
    return (floor.cell, floor.x, floor.y) if floor else ()


def _cells(zones: Iterable[ZoneSummary], own: Floor, floor: Floor) -> NDArray[np.bool_]:
    """(rows, columns) of `floor`: where these zones of another one lie."""
    boxes = np.reshape([box for zone in zones for box in zone.boxes], (-1, 4)) * float(own.cell)
    boxes[:, :2] += own.x - floor.x, own.y - floor.y
    low, high = (
        np.rint(c / floor.cell).clip(0) for c in (boxes[:, :2], boxes[:, :2] + boxes[:, 2:])
    )
    return to_mask(np.hstack([low, high - low]).astype(int), (floor.rows, floor.columns))
