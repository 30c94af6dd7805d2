"""How one version of a task differs from another, in words for the trainer and for the worker."""

from collections.abc import Iterable
from dataclasses import dataclass

from pps_core.changes import ASPECTS, ZoneChange, pairs
from pps_core.study.records import TaskSummary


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
