"""Everything in a data folder, for analysis. Reading is safe while a server runs."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from pps_core.study.participants.crew import Entry, readout
from pps_core.study.participants.status import Statuses, WorkerStatus
from pps_core.study.records import Event, StudyVersion, Turn, Verdict
from pps_core.study.storage.backup import snapshot
from pps_core.study.storage.findings import lessons_of, plans_of
from pps_core.study.storage.migrations import for_reading
from pps_core.study.storage.reader import Reader
from pps_core.study.storage.roster import Member, Roster


@dataclass(frozen=True)
class Record:
    """One person's session."""

    member: Member
    turns: list[Turn]
    events: list[Event]
    verdicts: list[Verdict]
    status: WorkerStatus | None  # in a training

    @property
    def failed(self) -> str:
        """The check by which they were excluded or screened out."""
        return self.turns[-1].basis.reason if self.turns[-1].step.kind == "done" else ""

    def lessons(self) -> list[list[Turn]]:
        return lessons_of(self.turns, self.events)

    def descriptions(self, task: str, study: StudyVersion) -> dict[str, str]:
        """Of a task's candidates, with those that this person's refreshers added."""
        plans = plans_of(self.events)
        added = {p.name: p.description for plan in plans for p in plan.added if p.task == task}
        return study.tasks[task].descriptions | added


@dataclass(frozen=True)
class Records:
    study: StudyVersion
    sessions: list[Record]
    versions: list[StudyVersion]


class Archive:
    """An open log, from which people are read one at a time, so that memory does not grow."""

    def __init__(self, log: Reader) -> None:
        self._log, self._statuses, self._now = log, Statuses(log), time.time()
        self.study, self.versions = log.latest, log.versions
        self._roster = Roster(log)
        self.members = self._roster.members(self._now)

    def crew(self) -> list[Entry]:
        """As the crew page has it."""
        return readout(self._log, self._roster, self._statuses).workers

    def record(self, member: Member) -> Record:
        log, id_ = self._log, member.id
        status = self._statuses.of(id_, self._now) if self.study.training else None
        return Record(member, log.turns(id_), log.events(id_), log.verdicts(id_), status)


@contextmanager
def opened(data: Path) -> Iterator[Archive]:
    with snapshot(data) as stored, for_reading(*stored) as db:
        yield Archive(Reader(db))


def read(data: Path) -> Records:
    """All of it at once."""
    with opened(data) as archive:
        return Records(archive.study, [*map(archive.record, archive.members)], archive.versions)
