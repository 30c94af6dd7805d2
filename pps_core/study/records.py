"""Everything in a data folder, for analysis. Reading is safe while a server runs."""

import sqlite3
import time
from contextlib import ExitStack, closing
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from pps_core.study.entries import Event, Frozen, Refresher, TaskSummary, Turn, Verdict
from pps_core.study.log import Log
from pps_core.study.migrations import FORMAT, migrate
from pps_core.study.roster import Member, Roster
from pps_core.study.safekeeping import snapshot
from pps_core.study.standing import Standing, Standings
from pps_core.study.stored import from_json


@dataclass(frozen=True)
class Record:
    """One person's session."""

    member: Member
    turns: list[Turn]
    events: list[Event]
    verdicts: list[Verdict]
    standing: Standing | None  # in a training

    def lessons(self) -> list[list[Turn]]:
        """Its turns, parted where each refresher begins."""
        firsts = [1, *(event.number for event in self.events if event.kind == "refresher")]
        return [self.turns[a - 1 : b - 1] for a, b in pairwise([*firsts, len(self.turns) + 1])]

    def descriptions(self, task: str, summary: TaskSummary) -> dict[str, str]:
        """Of a task's candidates, with those that this person's refreshers added."""
        plans = (from_json(e.detail, Refresher) for e in self.events if e.kind == "refresher")
        added = {p.name: p.description for plan in plans for p in plan.added if p.task == task}
        return summary.descriptions | added


@dataclass(frozen=True)
class Records:
    study: Frozen
    sessions: list[Record]
    versions: list[Frozen]


def read(data: Path) -> Records:
    with snapshot(data) as (db, version), ExitStack() as stack:
        log = Log(db)
        if version < FORMAT:  # reading changes nothing, so a passing copy is migrated
            log = Log(stack.enter_context(closing(sqlite3.connect(""))))
            db.backup(log.db)
            migrate(log.db, version)
        now, standings = time.time(), Standings(log)

        def record(member: Member) -> Record:
            id_ = member.id
            standing = standings.of(id_, now) if log.frozen.training else None
            return Record(member, log.turns(id_), log.events(id_), log.verdicts(id_), standing)

        return Records(log.frozen, [*map(record, Roster(log).members(now))], log.versions)
