"""The study's SQLite log: its format, and reading it. `store.py` writes it."""

import json
import sqlite3
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pps_core.errors import InputError
from pps_core.scene import Area, Choice, Floor, Frame, Item, Pose
from pps_core.study.entries import Assessment, Basis, Event, Reply, Turn
from pps_core.study.steps import Field, Step, Value

FILE = "study.sqlite"
FORMAT = 1  # PRAGMA user_version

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


@dataclass(frozen=True)
class TaskSummary:
    """What analysis needs of a task, so that the data can be read without its files."""

    title: str
    descriptions: dict[str, str]  # of the candidates, by name
    robot: str
    floor: Floor | None


@dataclass(frozen=True)
class Frozen:
    """The study as it was when its data began."""

    name: str
    title: str
    text: str
    fingerprints: dict[str, str]
    salt: str  # makes this study's tokens its own
    dropout_minutes: float
    arms: dict[str, str]  # each one's method
    tasks: dict[str, TaskSummary]
    lessons: tuple[str, ...]  # the tasks that are taught until mastery


def to_json(value: object) -> str:
    return json.dumps(value, default=vars, ensure_ascii=False, separators=(",", ":"))


def from_json(text: str) -> Value:
    value = json.loads(text)
    return tuple(value) if isinstance(value, list) else value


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

    def frozen(self) -> Frozen:
        data = json.loads(self.db.execute("SELECT definition FROM study").fetchone()[0])
        tasks = {
            name: TaskSummary(**{**task, "floor": task["floor"] and _floor(task["floor"])})
            for name, task in data["tasks"].items()
        }
        return Frozen(**{**_tuples(data), "tasks": tasks})

    def turns(self, session: int) -> list[Turn]:
        rows = self.db.execute(
            "SELECT s.time, screen, basis, a.time, value, seconds, score, delivery, assessment"
            " FROM steps s LEFT JOIN answers a USING (session, number)"
            " WHERE session = ? ORDER BY number",
            [session],
        )
        return [
            Turn(time, _step(screen), Basis(**_tuples(json.loads(basis))), _reply(*reply))
            for time, screen, basis, *reply in rows
        ]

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


def _tuples(data: dict[str, Any]) -> dict[str, Any]:
    return {key: tuple(v) if isinstance(v, list) else v for key, v in data.items()}


def _floor(data: dict[str, Any]) -> Floor:
    areas = (Area(**{**a, "boxes": tuple(map(tuple, a["boxes"]))}) for a in data["areas"])
    return Floor(**{**data, "areas": tuple(areas)})


def _frame(data: dict[str, Any]) -> Frame:
    robot, items = data["robot"] and Pose(**data["robot"]), (Item(**i) for i in data["items"])
    return Frame(**{**data, "robot": robot, "items": tuple(items)})


def _step(screen: bytes) -> Step:
    data = _tuples(json.loads(zlib.decompress(screen)))
    data["frames"] = tuple(map(_frame, data["frames"]))
    data["choices"] = tuple(Choice(**choice) for choice in data["choices"])
    data["fields"] = tuple(Field(**_tuples(field)) for field in data["fields"])
    return Step(**data)


def _reply(
    time: float | None, value: str, seconds: float, score: float, delivery: str, assessment: str
) -> Reply | None:
    if time is None:
        return None
    view = json.loads(assessment)
    return Reply(time, from_json(value), seconds, score, delivery, view and Assessment(**view))
