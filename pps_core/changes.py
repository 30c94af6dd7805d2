"""A task's zones in any version, and how two versions of them differ."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from pps_core.language import say, written
from pps_core.scene import Box

Zone = TypeVar("Zone")

ASPECTS = {
    "floor": say("The floor plan has changed."),
    "lanes": say("The robot's lanes have changed."),
    "goals": say("The robot's goals, or their order, have changed."),
    "robot": say("The robot, or the way that it moves, has changed."),
    "routes": say("Some of the robot's routes have changed."),
    "unknown": say("The robot's task has changed."),
}


@dataclass(frozen=True)
class ZoneSummary:
    name: str
    label: str
    rule: str
    boxes: tuple[Box, ...]
    pace: float
    mistakes: tuple[str, ...] = ()  # the candidates that are wrong about it alone
    wordings: tuple[tuple[str, str], ...] = ()  # its label by language, where that differs
    real: bool = True  # if not, PPS has drawn it on a route graph, and it is no rule of the robot's

    @property
    def shown(self) -> str:
        """Its label for a participant, which outlasts the zone in every language."""
        return written(dict(self.wordings), self.label)

    def name_beside(self, zones: Sequence[Any]) -> str:
        """A name for it that none of a later version's zones has."""
        return f"former {self.name}" if any(z.name == self.name for z in zones) else self.name


# Names come second, since the regions of a mask are numbered anew when one is added.
LIKENESSES: tuple[Callable[[ZoneSummary], object], ...] = (
    lambda zone: (zone.boxes, zone.rule, zone.pace),
    lambda zone: zone.name,
    lambda zone: zone.boxes,
    lambda zone: zone.label,
)


@dataclass(frozen=True)
class ZoneChange:
    """A zone as it was and as it is. One of the two is None if it is new, or has gone."""

    old: ZoneSummary | None
    new: ZoneSummary | None

    @property
    def zone(self) -> ZoneSummary:
        """In its latest form."""
        zone = self.new or self.old
        assert zone
        return zone

    @property
    def moved(self) -> bool:
        return bool(self.old and self.new and self.old.boxes != self.new.boxes)

    @property
    def left(self) -> bool:
        """Whether it is no longer where it was."""
        return self.moved or self.new is None

    @property
    def matters(self) -> bool:
        """Whether a rule holds anywhere that it did not, or the reverse."""
        ruled = (zone and zone.rule != "none" and zone for zone in (self.old, self.new))
        old, new = (LIKENESSES[0](zone) if zone else None for zone in ruled)
        return old != new

    def for_worker(self) -> str:
        old, new, label = self.old, self.new, self.zone.shown
        if not old:
            return say("“{zone}” is new.", zone=label)
        if not new:
            return say("“{zone}” is gone.", zone=label)
        if old.rule != new.rule and self.moved:
            return say("“{zone}” has moved, and has a new rule.", zone=label)
        if old.rule != new.rule:
            return say("“{zone}” has a new rule.", zone=label)
        if self.moved:
            return say("“{zone}” has moved, or changed its shape.", zone=label)
        return say(
            "The robot now crosses “{zone}” at {new}% of its full speed, not {old}%.",
            zone=label,
            new=round(100 * new.pace),
            old=round(100 * old.pace),
        )

    def for_trainer(self) -> str:
        """Empty if nothing that a person sees has changed."""
        old, new = self.old, self.new
        if not (old and new):
            return f"“{self.zone.label}” ({rule_of(self.zone)}) is {'new' if new else 'gone'}."
        parts = {
            f"is now called “{new.label}”": old.label != new.label,
            "has moved or changed its shape": self.moved,
            f"has changed from {rule_of(old)} to {rule_of(new)}": rule_of(old) != rule_of(new),
        }
        said = ", and ".join(words for words, applies in parts.items() if applies)
        return said and f"“{old.label}” {said}."


def pairs(before: Sequence[ZoneSummary], after: Sequence[ZoneSummary]) -> Iterator[ZoneChange]:
    return (ZoneChange(old, new) for old, new in matched(before, after, LIKENESSES))


def matched(
    before: Sequence[Zone], after: Sequence[Zone], likenesses: Sequence[Callable[[Zone], object]]
) -> Iterator[tuple[Zone | None, Zone | None]]:
    """Each zone as it was and as it is, with None for a version that lacks it.

    Two zones are one if they agree in the first of the `likenesses`, or else in a later one.
    """
    old, new = dict(enumerate(before)), dict(enumerate(after))
    for likeness in likenesses:
        waiting = {likeness(zone): index for index, zone in old.items()}
        for index, zone in list(new.items()):
            if (found := waiting.pop(likeness(zone), None)) is not None:
                yield old.pop(found), new.pop(index)
    yield from ((zone, None) for zone in old.values())
    yield from ((None, zone) for zone in new.values())


def rule_of(zone: ZoneSummary) -> str:
    if zone.rule == "slow":
        return f"slow at {zone.pace:.0%}"
    return "no rule" if zone.rule == "none" else zone.rule.replace("_", " ")
