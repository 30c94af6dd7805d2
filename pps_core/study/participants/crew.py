"""A training's crew, as its trainer sees it: who is ready, the evidence, the list and the cards."""

import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace
from threading import RLock

from pps_core.errors import Cause, Refusal
from pps_core.study.participants.admission import new_card
from pps_core.study.participants.status import DUE, NOT_YET, Statuses, Stumble, WorkerStatus
from pps_core.study.records import Verdict, Worker
from pps_core.study.storage.reader import Reader, folded
from pps_core.study.storage.roster import Roster
from pps_core.study.storage.writer import Writer

UNBEGUN = WorkerStatus(NOT_YET, None, "Has not begun.")
MOST_NAMED = 20  # people, in the news of a change


@dataclass(frozen=True)
class Entry:
    """One line of the crew page. Times are seconds since 1970."""

    participant: str
    name: str
    team: str
    has_card: bool
    status: str  # ready, due or not yet
    since: float
    why: str
    version: int | None  # that they last passed
    passed_at: float | None
    until: float | None  # when being ready runs out


@dataclass(frozen=True)
class Version:
    number: int
    time: float
    changes: tuple[str, ...]


@dataclass(frozen=True)
class Readout:
    title: str
    versions: list[Version]
    workers: list[Entry]
    stumbles: list[Stumble]


@dataclass(frozen=True)
class Attempt:
    """One try at a lesson, and each mistake that it found: in words, and if it was corrected."""

    verdict: Verdict
    mistakes: list[tuple[str, bool]]


@dataclass(frozen=True)
class Listed:
    """A row of the trainer's list. A value is None if the list has no column for it."""

    participant: str
    name: str | None = None
    team: str | None = None


@dataclass(frozen=True)
class Import:
    added: int
    updated: int
    unchanged: int
    absent: int  # on the list, and not in the file; they stay


class Crew:
    """Those on the list, and anyone else who has joined. Pilots and bots are left out."""

    def __init__(self, writer: Writer, statuses: Statuses, lock: RLock) -> None:
        self._writer, self._statuses, self._lock = writer, statuses, lock

    def readout(self) -> Readout:
        with self._lock:
            return readout(self._writer, self._writer.roster, self._statuses)

    def attempts(self, participant: str) -> list[Attempt]:
        with self._lock:
            session = self._writer.roster.spellings(participant).get(participant, 0)
            verdicts, found = self._writer.verdicts(session), self._writer.mistakes(session)
        return [
            Attempt(
                verdict, [(p.description, done) for n, _, p, done in found if n == verdict.number]
            )
            for verdict in verdicts
        ]

    def worker(self, participant: str) -> Worker:
        with self._lock:
            if worker := self._writer.worker(participant):
                return worker
        raise Refusal(Cause.NOT_FOUND, "nobody on the crew's list has this ID")

    def enlist(self, people: Sequence[Listed]) -> Import:
        """Add or update each of them. Cards stay as they are.

        Someone who has trained under their ID keeps that record, which now opens only by card.
        """
        writer, counts = self._writer, Counter[str]()
        with self._lock, writer.transaction():
            listed = {folded(worker.participant): worker for worker in writer.crew()}
            for participant, name, team in map(astuple, people):
                old = listed.pop(folded(participant), None)
                known = writer.roster.spellings(participant)
                spelt = participant if participant in known else next(iter(known), participant)
                new = old or Worker(spelt, "", "", new_card(), time.time())
                new = replace(new, name=new.name if name is None else name)
                new = replace(new, team=new.team if team is None else team)
                counts["unchanged" if new == old else "updated" if old else "added"] += 1
                writer.put_worker(new)
        return Import(counts["added"], counts["updated"], counts["unchanged"], len(listed))

    def revoke(self, participant: str) -> None:
        """Give a worker a new card. The old one opens nothing, and its tablets are signed out."""
        writer = self._writer
        with self._lock, writer.transaction():
            worker = self.worker(participant)
            writer.put_worker(replace(worker, card=new_card()))
            if session := writer.session_of(worker.participant):
                writer.note(session, "released")

    def news(self) -> list[str]:
        """Lines to print at the start: what has just changed, and who is due."""
        latest, lines = self._writer.frozen, []
        if self._writer.is_new:
            kind = "has changed" if latest.training else "has been amended"
            lines = [f"The study {kind}, and this is its version {len(self._writer.versions)}:"]
            lines += [f"  {words}" for words in latest.changes]
        workers = self.readout().workers if latest.training else []
        due = [worker.name or worker.participant for worker in workers if worker.status == DUE]
        if due:
            more = f" and {len(due) - MOST_NAMED} more" * (len(due) > MOST_NAMED)
            names = ", ".join(due[:MOST_NAMED]) + more
            lines.append(f"Due for a refresher, {len(due)} of {len(workers)}: {names}.")
        elif workers and lines:
            lines.append("Nobody is due for a refresher.")
        return lines


def readout(log: Reader, roster: Roster, statuses: Statuses) -> Readout:
    now, listed = time.time(), {worker.participant: worker for worker in log.crew()}
    members = {member.participant: member for member in roster.members(now)}
    people = {name: m.id for name, m in members.items() if m.role == "participant"}
    entries = []
    for participant in dict.fromkeys([*listed, *people]):
        worker, member = listed.get(participant), members.get(participant)
        status = statuses.of(member.id, now) if member else UNBEGUN
        began = member.joined if member else listed[participant].time
        passed = status.passed
        entries.append(
            Entry(
                participant,
                worker.name if worker else "",
                worker.team if worker else "",
                worker is not None,
                status.status,
                status.since or began,
                status.why,
                passed.version if passed else None,
                passed.time if passed else None,
                status.until,
            )
        )
    versions = [Version(n, v.time, v.changes) for n, v in enumerate(log.versions, start=1)]
    return Readout(log.frozen.title, versions, entries, statuses.stumbles(set(people.values())))
