"""How one version of a task differs from another, in words for the trainer and for the worker."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from pps_core.language import say
from pps_core.study.records import TaskSummary, ZoneSummary

ASPECTS = {
    "floor": say("The floor plan has changed."),
    "lanes": say("The robot's lanes have changed."),
    "goals": say("The robot's goals, or their order, have changed."),
    "robot": say("The robot, or the way that it moves, has changed."),
    "unknown": say("The robot's task has changed."),
}
# Two zones are one if they agree in the first of these, or failing that in a later one.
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


@dataclass(frozen=True)
class Changes:
    """What someone who knew earlier versions of a task has to learn. False if that is nothing."""

    zones: tuple[ZoneChange, ...] = ()
    aspects: tuple[str, ...] = ()  # keys of ASPECTS; any of them may alter every route

    def __bool__(self) -> bool:
        return bool(self.zones or self.aspects)

    @classmethod
    def since(cls, known: Iterable[TaskSummary | None], task: TaskSummary) -> "Changes":
        """A zone that changed several times is compared with the first of `known` that differs."""
        zones: dict[tuple[bool, str], ZoneChange] = {}
        aspects: list[str] = []
        for old in known:
            if old is None or old.rest.keys() != task.rest.keys():
                aspects.append("unknown")
                continue
            aspects += [aspect for aspect in task.rest if old.rest[aspect] != task.rest[aspect]]
            for pair in pairs(old.zones, task.zones):
                if pair.matters:
                    zones.setdefault((pair.new is None, pair.zone.name), pair)
        return cls(tuple(zones.values()), tuple(dict.fromkeys(aspects)))

    def for_trainer(self) -> list[str]:
        return [*(ASPECTS[key] for key in self.aspects), *(p.for_trainer() for p in self.zones)]


def pairs(before: Sequence[ZoneSummary], after: Sequence[ZoneSummary]) -> Iterator[ZoneChange]:
    """Names come second, since the regions of a mask are numbered anew when one is added."""
    old, new = dict(enumerate(before)), dict(enumerate(after))
    for likeness in LIKENESSES:
        waiting = {likeness(zone): index for index, zone in old.items()}
        for index, zone in list(new.items()):
            if (found := waiting.pop(likeness(zone), None)) is not None:
                yield ZoneChange(old.pop(found), new.pop(index))
    yield from (ZoneChange(zone, None) for zone in old.values())
    yield from (ZoneChange(None, zone) for zone in new.values())


def rule_of(zone: ZoneSummary) -> str:
    if zone.rule == "slow":
        return f"slow at {zone.pace:.0%}"
    return "no rule" if zone.rule == "none" else zone.rule.replace("_", " ")
