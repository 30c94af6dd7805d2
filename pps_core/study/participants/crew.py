"""A training's crew, as its trainer sees it: who is ready, and the evidence."""

import time
from dataclasses import dataclass
from threading import RLock

from pps_core.errors import Cause, Refusal
from pps_core.study.participants.status import DUE, NOT_YET, CommonMistake, Statuses, WorkerStatus
from pps_core.study.records import Verdict
from pps_core.study.storage.reader import Reader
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
    follow_up_opens: float | None
    follow_up_overdue: float | None
    referred: bool  # they go on only once the trainer lets them


@dataclass(frozen=True)
class Version:
    number: int
    time: float
    changes: tuple[str, ...]
    caveats: list[str]


@dataclass(frozen=True)
class Readout:
    title: str
    versions: list[Version]
    workers: list[Entry]
    stumbles: list[CommonMistake]


@dataclass(frozen=True)
class Attempt:
    """One try at a lesson, and each mistake that it found: in words, and if it was corrected."""

    verdict: Verdict
    mistakes: list[tuple[str, bool]]
    follow_up: bool


class Crew:
    """Those on the list, and anyone else who has joined. Pilots and bots are left out."""

    def __init__(self, writer: Writer, statuses: Statuses, lock: RLock) -> None:
        self._writer, self._statuses, self._lock = writer, statuses, lock

    def readout(self) -> Readout:
        with self._lock:
            return readout(self._writer, self._writer.roster, self._statuses)

    def attempts(self, participant: str) -> list[Attempt]:
        with self._lock:
            session = self._writer.session_of(participant) or 0
            verdicts, found = self._writer.verdicts(session), self._writer.mistakes(session)
            plans = [self._writer.lesson(session, verdict.began)[1] for verdict in verdicts]
        return [
            Attempt(
                verdict,
                [(p.description, done) for n, _, p, done in found if n == verdict.number],
                bool(plan and plan.follow_up),
            )
            for verdict, plan in zip(verdicts, plans, strict=True)
        ]

    def clear(self, participant: str) -> None:
        """Let someone who was referred to the trainer go on."""
        with self._lock, self._writer.transaction():
            session = self._writer.session_of(participant) or 0
            if not self._writer.is_referred(session):
                raise Refusal(Cause.NOT_FOUND, "nobody with this ID is waiting for their trainer")
            self._writer.note(session, "cleared")

    def news(self) -> list[str]:
        """Lines to print at the start: what has just changed, and who is due."""
        latest, lines = self._writer.latest, []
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
                status.follow_up.opens if status.follow_up else None,
                status.follow_up.overdue if status.follow_up else None,
                status.referred,
            )
        )
    versions = [
        Version(n, v.time, v.changes, v.caveats) for n, v in enumerate(log.versions, start=1)
    ]
    return Readout(log.latest.title, versions, entries, statuses.stumbles(set(people.values())))
