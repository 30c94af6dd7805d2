"""Writing the log. Rows are only ever added, until a person is erased."""

import logging
import secrets
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from pps_core.errors import Cause, InputError, Refusal
from pps_core.study import fingerprints
from pps_core.study.definition import Study, study_of_text
from pps_core.study.entries import Event, Frozen, Reply, TaskSummary, Turn
from pps_core.study.log import FILE, TABLES, Log
from pps_core.study.migrations import FORMAT, migrate
from pps_core.study.roster import Roster
from pps_core.study.steps import Join
from pps_core.study.stored import to_json

logger = logging.getLogger(__name__)


class Store(Log):
    """The one writer of a data folder. Write inside `transaction`, which ends on the disk.

    Its `study` is the one given, unless the data began under an earlier form of a built-in one.
    """

    def __init__(self, folder: Path, study: Study) -> None:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with ExitStack() as opened:
            try:
                _lock(opened.enter_context(closing(_connect(folder / "server.lock"))), folder)
                super().__init__(opened.enter_context(closing(_connect(folder / FILE))))
                self.study = self._prepare(folder, study)
            except sqlite3.Error as error:
                raise InputError(
                    f"cannot keep data in {folder} ({error}); choose another"
                ) from None
            self.roster = Roster(self)
            self._opened = opened.pop_all()

    def close(self) -> None:
        with suppress(sqlite3.Error):  # leaves one whole file, unless a reader has it open
            self.db.execute("PRAGMA journal_mode = DELETE")
        self._opened.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        try:
            with self.db:
                self.db.execute("BEGIN IMMEDIATE")
                yield
        except sqlite3.OperationalError as error:
            raise Refusal(
                Cause.NOT_STORED,
                f"nothing was saved, because the study's disk is full or failing ({error});"
                " ask the experimenter to free space",
            ) from error

    def add_session(self, join: Join, role: str, time: float) -> int:
        row = None, join.participant, role, join.study_id, join.session_id, time
        return self._insert("sessions", *row)

    def add_step(self, session: int, turn: Turn) -> None:
        step, screen = turn.step, zlib.compress(to_json(turn.step).encode(), 1)
        row = step.number, turn.time, step.kind, step.progress, to_json(turn.basis), screen
        self._insert("steps", session, *row)
        self.roster.touch(session)

    def add_answer(self, session: int, number: int, reply: Reply) -> None:
        row = reply.time, to_json(reply.value), reply.seconds, reply.score, reply.delivery
        self._insert(
            "answers", session, number, *row, *map(to_json, (reply.assessment, reply.finding))
        )

    def add_event(self, session: int, event: Event) -> None:
        self._insert("events", None, session, event.time, event.number, event.kind, event.detail)
        self.roster.touch(session)

    def erase(self, session: int) -> bool:
        """Delete a session, and say whether its bytes have also left the files."""
        with self.transaction():
            self.db.execute("DELETE FROM sessions WHERE id = ?", [session])
        self.roster.touch(session)
        return self._scrub()

    def _scrub(self) -> bool:
        try:
            self.db.execute("VACUUM")  # deleting alone can leave copies in the gaps of pages
            busy, *_ = self.db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        except sqlite3.OperationalError:
            return False
        return not busy

    def _insert(self, table: str, *row: object) -> int:
        marks = ", ".join("?" * len(row))
        return self.db.execute(f"INSERT INTO {table} VALUES ({marks})", row).lastrowid or 0

    def _prepare(self, folder: Path, study: Study) -> Study:
        """A study that is refused leaves the data as it was, in its format too."""
        version = self.version(folder / FILE)
        for setting in "synchronous=FULL", "foreign_keys=1", "secure_delete=1", "busy_timeout=5000":
            self.db.execute(f"PRAGMA {setting}")
        with self.db:
            tables = "" if version else f"{TABLES} PRAGMA user_version = {FORMAT};"
            self.db.executescript(f"BEGIN; {tables}")
            migrate(self.db, version or FORMAT)
            if self._first("SELECT count(*) FROM sessions"):
                study = _resumed(study, self.frozen, folder)
            else:  # nobody has joined yet, so the study may still change
                self.db.execute("DELETE FROM study")
                self._insert("study", to_json(_freeze(study)))
        self.db.execute("PRAGMA journal_mode=WAL")
        self._scrub()  # in case the last process ended in the middle of an erasure
        return study


def _resumed(study: Study, frozen: Frozen, folder: Path) -> Study:
    if (
        study.built_in
        and frozen.built_in
        and study.name == frozen.name
        and study.text != frozen.text
    ):
        study = study_of_text(frozen.name, frozen.text)
        logger.warning(
            "%s began under an earlier form of the study %r, and goes on under that;"
            " use a new data folder for the present one.",
            folder,
            frozen.name,
        )
    prints = study.fingerprints(frozen.fingerprint_version)
    for what, fingerprint in frozen.fingerprints.items():
        if prints.get(what) != fingerprint:
            raise InputError(
                f"{folder} holds answers to the study {frozen.name!r}, and {what} has changed"
                " since; use a new data folder, or undo the change (`pps export` writes out the"
                " study file as it was)"
            )
    return study


def _connect(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(path, timeout=0.5, isolation_level=None, check_same_thread=False)


def _lock(lock: sqlite3.Connection, folder: Path) -> None:
    """Hold an empty database open for writing: a lock that ends with the process, on any system."""
    try:
        lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
    except sqlite3.OperationalError as error:
        if "locked" not in str(error):
            raise
        raise InputError(
            f"another server is already using {folder}; stop it, or use another data folder"
        ) from None


def _freeze(study: Study) -> Frozen:
    tasks = {
        name: TaskSummary(
            task.title,
            dict(zip(task.names, task.descriptions, strict=True)),
            task.names[task.robot],
            task.view.layout.floor if task.view.layout else None,
        )
        for name, task in study.tasks.items()
    }
    return Frozen(
        study.name,
        study.welcome.title,
        study.text,
        study.fingerprints(),
        secrets.token_hex(16),
        study.dropout_minutes,
        {name: arm.method for name, arm in study.arms.items()},
        tasks,
        tuple(dict.fromkeys(lesson.settings["task"] for lesson in study.lessons)),
        fingerprints.VERSION,
        study.built_in,
        study.training,
    )
