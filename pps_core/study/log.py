"""The study's SQLite log: its tables, and reading them. `store.py` writes it."""

import sqlite3
import zlib
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from pps_core.errors import InputError
from pps_core.study.entries import Assessment, Basis, Event, Frozen, Reply, Turn
from pps_core.study.migrations import FORMAT
from pps_core.study.steps import Step
from pps_core.study.stored import from_json
from pps_core.tutor.routes import Finding

FILE = "study.sqlite"

TABLES = """
CREATE TABLE study (definition TEXT NOT NULL);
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
"""


class Log:
    """Queries on an open log."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db

    def version(self, path: Path) -> int:
        """The format of the data, or 0 if there is none yet."""
        try:
            [version] = self.db.execute("PRAGMA user_version").fetchone()
        except sqlite3.DatabaseError as error:
            raise InputError(f"{path} cannot be read ({error}); restore it from a copy") from None
        if version > FORMAT:
            raise InputError(
                f"{path} has the data format {version}, newer than this PPS's {FORMAT}; upgrade PPS"
            )
        return int(version)

    @cached_property
    def frozen(self) -> Frozen:
        return from_json(self._first("SELECT definition FROM study"), Frozen)

    def arm(self, session: int) -> str:
        query = "SELECT detail FROM events WHERE session = ? AND kind = 'assigned'"
        return self._first(query, session) or ""

    def turns(self, session: int) -> list[Turn]:
        rows = self.db.execute(
            "SELECT s.time, screen, basis, a.time, value, seconds, score, delivery, assessment,"
            " finding FROM steps s LEFT JOIN answers a USING (session, number)"
            " WHERE session = ? ORDER BY number",
            [session],
        )
        arm, turns = self.arm(session), []
        for time, screen, stored, *answer in rows:
            basis, reply = from_json(stored, Basis), _reply(*answer)
            if reply and reply.assessment and not self.frozen.listens(arm, basis.task):
                reply = replace(reply, assessment=reply.assessment.without_verdict())
            turns.append(Turn(time, from_json(zlib.decompress(screen), Step), basis, reply))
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

    def session_opened_by(self, key: str) -> int | None:
        """The session whose latest key this is, unless it has been released since."""
        return self._first(
            "SELECT session FROM events e WHERE kind = 'key' AND detail = ? AND id = (SELECT"
            " max(id) FROM events WHERE session = e.session AND kind IN ('key', 'released'))",
            key,
        )

    def _first(self, query: str, *parameters: object) -> Any:
        row = self.db.execute(query, parameters).fetchone()
        return row and row[0]


def _reply(
    time: float | None, value: str, seconds: float, score: float, delivery: str, *records: str
) -> Reply | None:
    if time is None:
        return None
    view, finding = map(from_json, records, (Assessment, Finding))
    return Reply(time, from_json(value), seconds, score, delivery, view, finding)
