"""The study's SQLite log: its tables, and reading them. `writer.py` writes it."""

import sqlite3
import zlib
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import Any

from pps_core.study.messages import Step
from pps_core.study.records import (
    Assessment,
    Basis,
    Event,
    Mistake,
    Refresher,
    Reply,
    StudyVersion,
    Turn,
    Verdict,
    Worker,
)
from pps_core.study.storage.identities import folded
from pps_core.study.storage.schema import from_json
from pps_core.tutor.events import Finding

FILE = "study.sqlite"

VERDICT_TABLES = """
CREATE TABLE verdicts (
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    number INTEGER NOT NULL,
    time REAL NOT NULL,
    version INTEGER NOT NULL,
    ready INTEGER,
    whole INTEGER NOT NULL,
    began INTEGER NOT NULL,
    asked INTEGER NOT NULL,
    correct INTEGER NOT NULL,
    PRIMARY KEY (session, number)
);
CREATE TABLE mistakes (
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    number INTEGER NOT NULL,  -- of the verdict
    version INTEGER NOT NULL,
    task TEXT NOT NULL,
    zone TEXT NOT NULL,
    name TEXT NOT NULL,
    description TEXT NOT NULL,
    corrected INTEGER NOT NULL
);
CREATE INDEX mistakes_of_session ON mistakes (session, number);
"""
TABLES = (
    """
CREATE TABLE study (definition TEXT NOT NULL);  -- one row for each version, in order
CREATE TABLE sessions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    participant TEXT NOT NULL UNIQUE,
    role TEXT NOT NULL,
    study_id TEXT NOT NULL,
    session_id TEXT NOT NULL,
    time REAL NOT NULL
);
CREATE TABLE steps (
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    number INTEGER NOT NULL,
    time REAL NOT NULL,
    kind TEXT NOT NULL,
    progress REAL NOT NULL,
    basis TEXT NOT NULL,
    screen BLOB NOT NULL,  -- the step as it was sent: JSON, deflated
    version INTEGER NOT NULL DEFAULT 1,
    PRIMARY KEY (session, number)
);
CREATE TABLE answers (
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    number INTEGER NOT NULL,
    time REAL NOT NULL,
    value TEXT NOT NULL,
    seconds REAL,
    score REAL,
    delivery TEXT NOT NULL,
    assessment TEXT NOT NULL,
    finding TEXT NOT NULL DEFAULT 'null',
    language TEXT NOT NULL DEFAULT '',
    missed TEXT NOT NULL DEFAULT '[]',
    PRIMARY KEY (session, number)
);
CREATE TABLE events (
    id INTEGER PRIMARY KEY,
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    time REAL NOT NULL,
    number INTEGER NOT NULL,
    kind TEXT NOT NULL,
    detail TEXT NOT NULL
);
CREATE INDEX events_of_session ON events (session, kind);
CREATE INDEX keys ON events (detail) WHERE kind = 'key';
CREATE TABLE crew (
    folded TEXT PRIMARY KEY,
    participant TEXT NOT NULL,
    name TEXT NOT NULL,
    team TEXT NOT NULL,
    cards TEXT NOT NULL,
    time REAL NOT NULL
);
CREATE TABLE cards_required (since REAL NOT NULL);  -- one row, from the first import on
"""
    + VERDICT_TABLES
)


class Reader:
    """Queries on an open log."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db

    @cached_property
    def versions(self) -> list[StudyVersion]:
        """Version 1 is the first."""
        rows = self.db.execute("SELECT definition FROM study ORDER BY rowid")
        return [from_json(definition, StudyVersion) for (definition,) in rows]

    @cached_property
    def latest(self) -> StudyVersion:
        """The latest version, with the arms, tasks and candidates of earlier ones too."""
        latest = self.versions[-1]
        arms, tasks = dict(latest.arms), dict(latest.tasks)
        for old in self.versions[-2::-1]:
            arms = arms | old.arms | arms
            for name, then in old.tasks.items():
                task = tasks.get(name, then)
                known = task.descriptions
                tasks[name] = replace(task, descriptions=known | then.descriptions | known)
        return replace(latest, arms=arms, tasks=tasks)

    def arm(self, session: int) -> str:
        return self._last_event(session, "assigned")[1]

    def order(self, session: int) -> int:
        return int(self._last_event(session, "ordered")[1] or 0)

    def turns(self, session: int, first: int = 1, last: int = 2**62) -> list[Turn]:
        rows = self.db.execute(
            "SELECT s.time, screen, basis, version, a.time, value, seconds, score, delivery,"
            " assessment, finding, language, missed FROM steps s LEFT JOIN answers a"
            " USING (session, number) WHERE session = ? AND number BETWEEN ? AND ? ORDER BY number",
            [session, first, last],
        )
        turns = []
        for time, screen, stored, version, *answer in rows:
            basis, reply = from_json(stored, Basis), _reply(*answer)
            if reply and reply.assessment and not reply.assessment.listens:
                reply = replace(reply, assessment=reply.assessment.without_verdict())
            step = from_json(zlib.decompress(screen), Step)
            turns.append(Turn(time, step, basis, reply, version))
        return turns

    def events(self, session: int) -> list[Event]:
        query = "SELECT time, number, kind, detail FROM events WHERE session = ? ORDER BY id"
        return [Event(*row) for row in self.db.execute(query, [session])]

    def value(self, session: int, number: int) -> str | None:
        """The JSON of one stored answer."""
        query = "SELECT value FROM answers WHERE session = ? AND number = ?"
        return self._first(query, session, number)

    def session_of(self, participant: str) -> int | None:
        return self._first("SELECT id FROM sessions WHERE participant = ?", participant)

    def participant(self, session: int) -> str:
        return self._first("SELECT participant FROM sessions WHERE id = ?", session)

    def ids(self, session: int) -> tuple[str, str, str]:
        """The participant's own, and Prolific's for the study and the session."""
        query = "SELECT participant, study_id, session_id FROM sessions WHERE id = ?"
        return self.db.execute(query, [session]).fetchone()

    def session_opened_by(self, key: str) -> int | None:
        """The session whose latest key this is, unless it has been released since."""
        return self._first(
            "SELECT session FROM events e WHERE kind = 'key' AND detail = ? AND id = (SELECT"
            " max(id) FROM events WHERE session = e.session AND kind IN ('key', 'released'))",
            key,
        )

    def is_released(self, session: int) -> bool:
        return self._last_event(session, "key", "released")[0] == "released"

    # A training's records

    def lesson(self, session: int, number: int = 2**62) -> tuple[int, Refresher | None]:
        """The first step of the lesson that a step is in, and its plan unless it is the first."""
        query = (
            "SELECT number, detail FROM events WHERE session = ? AND kind = 'refresher'"
            " AND number <= ? ORDER BY id DESC"
        )
        began, plan = self.db.execute(query, [session, number]).fetchone() or (1, "null")
        return began, from_json(plan, Refresher)

    def verdicts(self, session: int) -> list[Verdict]:
        query = "SELECT * FROM verdicts WHERE session = ? ORDER BY number"
        return [_verdict(row) for row in self.db.execute(query, [session])]

    def last_verdict(self, session: int, condition: str) -> Verdict | None:
        query = f"SELECT * FROM verdicts WHERE session = ? AND {condition} ORDER BY number DESC"
        row = self.db.execute(f"{query} LIMIT 1", [session]).fetchone()
        return row and _verdict(row)

    def passes(self, session: int) -> list[float]:
        """The times of the last whole lesson that was passed, and of every pass since."""
        rows = self.db.execute(
            "SELECT time FROM verdicts WHERE session = ?1 AND ready AND number >= (SELECT"
            " coalesce(max(number), 0) FROM verdicts WHERE session = ?1 AND ready AND whole)"
            " ORDER BY number",
            [session],
        )
        return [time for (time,) in rows]

    def first_miss(self, session: int, after: int) -> float | None:
        """The time of the first wrong or unsure answer after a step."""
        query = "SELECT min(time) FROM answers WHERE session = ? AND number > ? AND score < 1"
        return self._first(query, session, after)

    def is_referred(self, session: int) -> bool:
        return self._last_event(session, "referred", "cleared")[0] == "referred"

    def versions_met(self, session: int, first: int) -> tuple[int, ...]:
        """In order: those of the verdicts from the step `first` on, and of any lesson since."""
        rows = self.db.execute(
            "SELECT version FROM verdicts WHERE session = ?1 AND number = ?2 UNION SELECT version"
            " FROM steps WHERE session = ?1 AND number > ?2 AND kind != 'done' ORDER BY version",
            [session, first],
        )
        return tuple(version for (version,) in rows)

    def mistakes(self, session: int) -> list[tuple[int, int, Mistake, bool]]:
        """In order: a verdict's number and version, a mistake, and if it was corrected."""
        rows = self.db.execute(
            "SELECT number, version, task, zone, name, description, corrected FROM mistakes"
            " WHERE session = ? ORDER BY rowid",
            [session],
        )
        return [(number, v, Mistake(*row), bool(corrected)) for number, v, *row, corrected in rows]

    def everyones_mistakes(self) -> Iterable[tuple[int, int, str, str, str]]:
        """The session, the version, the task, the zone's name and the description."""
        return self.db.execute("SELECT session, version, task, zone, description FROM mistakes")

    def crew(self) -> list[Worker]:
        query = "SELECT participant, name, team, cards, time FROM crew ORDER BY rowid"
        return [Worker(*row) for row in self.db.execute(query)]

    def needs_cards(self) -> bool:
        return bool(self._first("SELECT 1 FROM cards_required"))

    def worker(self, participant: str) -> Worker | None:
        """In any spelling of their ID."""
        query = "SELECT participant, name, team, cards, time FROM crew WHERE folded = ?"
        row = self.db.execute(query, [folded(participant)]).fetchone()
        return row and Worker(*row)

    def _last_event(self, session: int, *kinds: str) -> tuple[str, str]:
        """Its kind and its detail; both are empty if there is none."""
        marks = ", ".join("?" * len(kinds))
        query = f"SELECT kind, detail FROM events WHERE session = ? AND kind IN ({marks})"
        return self.db.execute(f"{query} ORDER BY id DESC", [session, *kinds]).fetchone() or (
            "",
            "",
        )

    def _first(self, query: str, *parameters: object) -> Any:
        row = self.db.execute(query, parameters).fetchone()
        return row and row[0]


def _verdict(row: tuple[Any, ...]) -> Verdict:
    _, number, time, version, ready, whole, *counts = row
    passed = None if ready is None else bool(ready)
    return Verdict(number, time, version, passed, bool(whole), *counts)


def _reply(time: float | None, value: str, *rest: Any) -> Reply | None:
    if time is None:
        return None
    seconds, score, delivery, view, finding, language, missed = rest
    view, finding = from_json(view, Assessment), from_json(finding, Finding)
    value, missed = from_json(value), from_json(missed)
    return Reply(time, value, seconds, score, delivery, view, finding, language, missed)
