"""The crew's list and its cards: importing, printing, revoking, and joining two records."""

import re
import secrets
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass, replace
from threading import RLock

from pps_core.errors import Cause, Refusal
from pps_core.study.participants.admission import tidy
from pps_core.study.participants.list_files import Listed, id_key
from pps_core.study.records import Worker
from pps_core.study.storage.identities import folded, hashed, new_code
from pps_core.study.storage.writer import Writer


@dataclass(frozen=True)
class Row:
    """What an import does with one line of the file."""

    line: int
    action: str  # added, updated, unchanged; or renamed, which gives an ID to another name
    participant: str
    name: str
    team: str
    old_name: str
    has_record: bool


@dataclass(frozen=True)
class Import:
    added: int
    updated: int  # with those who are renamed
    unchanged: int
    absent: int  # on the list, and not in the file; they stay
    rows: list[Row]
    unlisted: list[str]  # who have a record, and no card to open it


class CrewList:
    def __init__(self, writer: Writer, lock: RLock, forget: Callable[[int], None]) -> None:
        """`forget` drops what is in memory of a session."""
        self._writer, self._lock, self._forget = writer, lock, forget

    def preview(self, people: Sequence[Listed]) -> Import:
        """What importing them would do."""
        with self._lock:
            listed = {worker.participant: worker for worker in self._writer.crew()}
            members = self._writer.roster.members(time.time())
        trained = {member.participant for member in members}
        rows = [
            _row(person, id_, listed.get(id_), id_ in trained)
            for person, id_ in zip(people, _ids(people, listed, trained), strict=True)
        ]
        counts, taken = Counter(row.action for row in rows), {row.participant for row in rows}
        workers = [member.participant for member in members if member.role == "participant"]
        return Import(
            counts["added"],
            counts["updated"] + counts["renamed"],
            counts["unchanged"],
            len(listed.keys() - taken),
            rows,
            [id_ for id_ in workers if id_ not in taken and id_ not in listed],
        )

    def enlist(self, people: Sequence[Listed], renames: Container[int] = ()) -> Import:
        """Add or update each of them. A name changes only on the lines in `renames`.

        Cards stay as they are. From the first import on, nothing but a card opens a session.
        """
        writer = self._writer
        with self._lock, writer.transaction():
            plan = self.preview(people)
            for row in plan.rows:
                if row.action == "renamed" and row.line not in renames:
                    raise Refusal(
                        Cause.CONFLICT,
                        f"line {row.line} gives the ID {row.participant!r} of {row.old_name!r} to"
                        f" {row.name!r}, so nothing was imported; fix the list, or confirm on the"
                        " crew page that they are one person",
                    )
                old = writer.worker(row.participant)
                cards, since = (old.cards, old.time) if old else ("", time.time())
                writer.put_worker(Worker(row.participant, row.name, row.team, cards, since))
            if not writer.needs_cards():
                writer.require_cards()
        return plan

    def card(self, participant: str) -> tuple[Worker, str]:
        """A new code for a worker. Their earlier ones stay valid, and none can be read again."""
        code = new_code()
        with self._lock, self._writer.transaction():
            worker = self._worker(participant)
            self._writer.put_worker(replace(worker, cards=f"{worker.cards} {hashed(code)}".strip()))
        return worker, code

    def revoke(self, participant: str) -> None:
        """Cancel all of a worker's cards, and sign their tablets out."""
        writer = self._writer
        with self._lock, writer.transaction():
            worker = self._worker(participant)
            writer.put_worker(replace(worker, cards=""))
            if session := writer.session_of(worker.participant):
                writer.note(session, "released")

    def join(self, record: str, participant: str) -> None:
        """Give a listed worker the record that they made under another ID.

        If they have trained under both, the one with the later verdict counts. The other is kept
        as a pilot's, and is erased with them.
        """
        writer = self._writer
        with self._lock, writer.transaction():
            id_ = self._worker(participant).participant
            if not (session := writer.session_of(record)) or writer.worker(record):
                raise Refusal(Cause.NOT_FOUND, "no record that is off the list has this ID")
            sessions = sorted(filter(None, [session, writer.session_of(id_)]), key=self._judged_at)
            for each in sessions[:-1]:
                writer.rename(each, f"{id_}~{secrets.token_hex(4)}")
                writer.note(each, "marked", "pilot")
            writer.rename(sessions[-1], id_)
            for each in sessions:
                writer.note(each, "released")
                self._forget(each)

    def _judged_at(self, session: int) -> tuple[float, int]:
        verdict = self._writer.last_verdict(session, "ready IS NOT NULL")
        return verdict.time if verdict else 0.0, session

    def _worker(self, participant: str) -> Worker:
        if worker := self._writer.worker(participant):
            return worker
        raise Refusal(Cause.NOT_FOUND, "nobody on the crew's list has this ID")


def _ids(people: Sequence[Listed], listed: dict[str, Worker], trained: Iterable[str]) -> list[str]:
    """Each one's ID as the data spells it. With no column of IDs, a worker is known by name."""
    known: dict[tuple[str, str], list[str]] = defaultdict(list)
    for id_ in dict.fromkeys([*listed, *sorted(trained)]):
        for key in ("exact", id_), ("folded", folded(id_)), ("number", id_key(id_)):
            known[key].append(id_)
    for worker in listed.values():
        known["name", _name_key(worker.name)].append(worker.participant)
    ids: dict[str, int] = {}
    for person in people:
        id_ = person.participant or tidy(person.name or "")
        namesakes = [] if person.participant else known["name", _name_key(id_)]
        found = known["exact", id_] + known["folded", folded(id_)] + known["number", id_key(id_)]
        found = [each for each in found if each in listed] or namesakes or found
        id_ = next(iter(found), id_)
        if id_ in ids or (found is namesakes and len(found) > 1):
            raise Refusal(
                Cause.INVALID,
                f"line {person.line}: several workers have this name; add a column of IDs",
            )
        ids[id_] = person.line
    return list(ids)


def _row(person: Listed, id_: str, old: Worker | None, has_record: bool) -> Row:
    old_name, old_team = (old.name, old.team) if old else ("", "")
    name, team = person.name or old_name, old_team if person.team is None else person.team
    if not old:
        action = "added"
    elif old_name and _name_key(name) != _name_key(old_name):
        action = "renamed"
    else:
        action = "unchanged" if (name, team) == (old_name, old_team) else "updated"
    return Row(person.line, action, id_, name, team, old_name, has_record)


def _name_key(name: str) -> str:
    """Equal for "Ruiz, Zoë" and "Zoë Ruiz"."""
    return " ".join(sorted(re.findall(r"[^\s,.]+", folded(name))))
