"""Writing the log. Rows are only ever added, until a person is erased."""

import sqlite3
import time
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import astuple
from pathlib import Path

from pps_core.errors import Cause, InputError, Refusal
from pps_core.language import say
from pps_core.study.definition.study import Study
from pps_core.study.definition.versions import as_begun, begun, continued, without
from pps_core.study.messages import Join
from pps_core.study.records import Event, Reply, StudyVersion, Turn, Verdict, Worker
from pps_core.study.storage.backup import LOCK, checked_format
from pps_core.study.storage.findings import lesson_mistakes
from pps_core.study.storage.identities import folded
from pps_core.study.storage.migrations import FORMAT, migrate
from pps_core.study.storage.migrations.served import completed
from pps_core.study.storage.reader import FILE, TABLES, Reader
from pps_core.study.storage.roster import Roster
from pps_core.study.storage.schema import to_json

PATIENCE = 5000  # milliseconds for which another program's hold on the data is waited out


class Writer(Reader):
    """The one writer of a data folder. Write inside `transaction`, which ends on the disk.

    Its `study` is the one given, as it is to run on this data. `is_new` says whether that has just
    been recorded as another version.
    """

    def __init__(self, folder: Path, study: Study) -> None:
        self.is_new = False
        self._traces = False  # whether the journal may still hold someone who was erased
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with ExitStack() as opened:
            try:
                _lock(opened.enter_context(closing(_connect(folder / LOCK))), folder)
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
                say(
                    "nothing was saved, because the study's disk is full or failing ({reason});"
                    " ask the experimenter to free space",
                    reason=str(error),
                ),
            ) from error
        if self._traces:
            self._empty_journal(0)

    @contextmanager
    def batch(self) -> Iterator[None]:
        """The transactions inside reach the disk together, at the end, and so wait for it once."""
        changes = self.db.total_changes
        self.db.execute("PRAGMA synchronous=NORMAL")
        try:
            yield
        finally:
            self.db.execute("PRAGMA synchronous=FULL")
        if self.db.total_changes != changes:
            with self.transaction():  # any write now flushes the whole journal
                self.db.execute(f"PRAGMA user_version = {FORMAT}")

    def add_session(self, join: Join, role: str, time: float) -> int:
        row = None, join.participant, role, join.study_id, join.session_id, time
        return self._insert("sessions", *row)

    def add_step(self, session: int, turn: Turn) -> None:
        step, screen = turn.step, zlib.compress(to_json(turn.step).encode(), 1)
        row = step.number, turn.time, step.kind, step.progress, to_json(turn.basis), screen
        self._insert("steps", session, *row, turn.version)
        self.roster.touch(session)

    def add_answer(self, session: int, number: int, reply: Reply) -> None:
        row = reply.time, to_json(reply.value), reply.seconds, reply.score, reply.delivery
        records = map(to_json, (reply.assessment, reply.finding))
        missed = to_json(reply.missed)
        self._insert("answers", session, number, *row, *records, reply.language, missed)

    def add_event(self, session: int, event: Event) -> None:
        self._insert("events", None, session, *astuple(event))
        self.roster.touch(session)

    def note(self, session: int, kind: str, detail: str = "") -> None:
        """Add an event now, at the session's current step."""
        number = self._first("SELECT max(number) FROM steps WHERE session = ?", session)
        self.add_event(session, Event(time.time(), number, kind, detail))

    def add_verdict(self, session: int, verdict: Verdict) -> None:
        """With each mistake that the lesson found, and whether it was corrected."""
        self._insert("verdicts", session, *astuple(verdict))
        turns = self.turns(session, verdict.began, verdict.number)
        tasks, (_, refresher) = self.versions[verdict.version - 1].tasks, self.lesson(session)
        for mistake, corrected in lesson_mistakes(turns, tasks, refresher):
            row = verdict.number, verdict.version, *astuple(mistake), corrected
            self._insert("mistakes", session, *row)

    def put_worker(self, worker: Worker) -> None:
        self.db.execute(
            "INSERT INTO crew VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (folded) DO UPDATE"
            " SET name = excluded.name, team = excluded.team, cards = excluded.cards",
            [folded(worker.participant), *astuple(worker)],
        )

    def require_cards(self) -> None:
        """For good. Every tablet is signed out, since none has shown a card."""
        self._insert("cards_required", time.time())
        for (session,) in self.db.execute("SELECT id FROM sessions").fetchall():
            self.note(session, "released")

    def rename(self, session: int, participant: str) -> None:
        self.db.execute("UPDATE sessions SET participant = ? WHERE id = ?", [participant, session])
        self.roster.touch(session)

    def erase(self, participant: str, session: int | None, patient: bool) -> bool:
        """Delete a person, and say whether their bytes have also left the files.

        Deleting alone can leave copies in the gaps of pages, so the file is written anew. Unless
        it may be `patient`, and if the person has only read and confirmed, just the small tables
        that named them are; and a program that is reading them is outlasted, not waited for.
        """
        key = folded(participant)
        answered = "SELECT 1 FROM answers WHERE session = ? AND value != 'true'"
        whole = patient or bool(self._first(answered, session))
        with self.transaction():
            self.db.execute("DELETE FROM sessions WHERE id = ?", [session])
            self.db.execute("DELETE FROM crew WHERE folded = ?", [key])
            self._keep([without(v, lambda id_: folded(id_) == key) for v in self.versions])
        if session:
            self.roster.touch(session)
        return self._scrub(whole)

    def _scrub(self, whole: bool) -> bool:
        try:
            if whole:
                self.db.execute("VACUUM")
            else:
                self._rewrite("sessions", "crew", "events")
        except sqlite3.OperationalError:
            return False
        return self._empty_journal(PATIENCE * whole)

    def _rewrite(self, *tables: str) -> None:
        """A table that is emptied has its pages zeroed."""
        self.db.execute("PRAGMA foreign_keys = 0")
        try:
            with self.db:
                self.db.execute("BEGIN IMMEDIATE")
                for table in tables:
                    self.db.execute(f"CREATE TEMP TABLE kept AS SELECT * FROM {table}")
                    self.db.execute(f"DELETE FROM {table}")
                    self.db.execute(f"INSERT INTO {table} SELECT * FROM kept")
                    self.db.execute("DROP TABLE kept")
        finally:
            self.db.execute("PRAGMA foreign_keys = 1")

    def _empty_journal(self, milliseconds: int) -> bool:
        """Until that succeeds, it is tried again after each transaction."""
        self._traces = True
        self.db.execute(f"PRAGMA busy_timeout = {milliseconds}")
        with suppress(sqlite3.OperationalError):
            self._traces = bool(self._first("PRAGMA wal_checkpoint(TRUNCATE)"))
        self.db.execute(f"PRAGMA busy_timeout = {PATIENCE}")
        return not self._traces

    def _keep(self, versions: list[StudyVersion]) -> None:
        if versions != self.versions:
            self.db.execute("DELETE FROM study")
            for version in versions:
                self._insert("study", to_json(version))
            del self.versions
            vars(self).pop("latest", None)

    def _insert(self, table: str, *row: object) -> int:
        marks = ", ".join("?" * len(row))
        return self.db.execute(f"INSERT INTO {table} VALUES ({marks})", row).lastrowid or 0

    def _prepare(self, folder: Path, study: Study) -> Study:
        """A study that is refused leaves the data as it was, in its format too."""
        version = checked_format(self.db, folder / FILE)
        self.db.executescript(
            "PRAGMA synchronous=FULL; PRAGMA foreign_keys=1; PRAGMA secure_delete=1;"
            f" PRAGMA busy_timeout={PATIENCE}"
        )
        with self.db:
            tables = "" if version else f"{TABLES} PRAGMA user_version = {FORMAT};"
            self.db.executescript(f"BEGIN; {tables}")
            migrate(self.db, version or FORMAT)
            if self._first("SELECT count(*) FROM sessions"):
                study = as_begun(self.versions[-1], study, folder)
                versions = continued(completed(self, version, study), study, time.time(), folder)
                self.is_new = len(versions) > len(self.versions)
            else:
                versions = [begun(self.versions, study, time.time())]
            self._keep(versions)
        self.db.execute("PRAGMA journal_mode=WAL")
        self._scrub(whole=True)  # in case the last process ended in the middle of an erasure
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
