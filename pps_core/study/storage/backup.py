"""A data folder's health: opening it to read, checking that it is whole, and copying it safely."""

import os
import shutil
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from pps_core.errors import InputError
from pps_core.study.storage.migrations import FORMAT, for_backup
from pps_core.study.storage.reader import FILE

LOCK = "server.lock"


def checked_format(db: sqlite3.Connection, path: Path) -> int:
    """The format of a log that is whole, or 0 if it is empty."""
    with _explained(path):
        [version] = db.execute("PRAGMA user_version").fetchone()
        [page] = db.execute("PRAGMA page_size").fetchone()
        # SQLite takes the end of a cut page for zeros. With a journal, that may hold the rest.
        journal = path.with_name(f"{FILE}-wal")
        if path.stat().st_size % page and not (journal.exists() and journal.stat().st_size):
            raise sqlite3.DatabaseError("its end is cut off")
        if db.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise sqlite3.DatabaseError("some of its pages are broken")
    if version > FORMAT:
        raise InputError(
            f"{path} has the data format {version}, newer than this PPS's {FORMAT}; upgrade PPS"
        )
    return int(version)


@contextmanager
def snapshot(data: Path) -> Iterator[tuple[sqlite3.Connection, int]]:
    """The log as it is at this moment, and its format. A server may go on writing meanwhile."""
    path = source = Path(data) / FILE
    missing = InputError(f"there is no study data in {data}; give the folder that holds {FILE}")
    if not path.is_file():
        raise missing
    with ExitStack() as stack, _explained(path):
        # To read a log that was copied from a running server, SQLite must write a file beside it.
        if not os.access(data, os.W_OK) and not path.with_name(f"{FILE}-shm").exists():
            source = Path(stack.enter_context(TemporaryDirectory()), FILE)
            for file in Path(data).glob(f"{FILE}*"):
                shutil.copyfile(file, source.with_name(file.name))
        db = sqlite3.connect(f"{source.resolve().as_uri()}?mode=ro", uri=True)
        stack.enter_context(closing(db)).execute("BEGIN")
        if not (version := checked_format(db, path)):
            raise missing
        yield db, version


def back_up(data: Path, out: Path) -> Path:
    """Copy a data folder to a new one, which appears only once it is whole."""
    if out.exists() or out.resolve().is_relative_to(data.resolve()):
        raise InputError(f"{out} exists, or is inside the data; name a new folder for the backup")
    out.parent.mkdir(parents=True, exist_ok=True)
    with (
        snapshot(data) as stored,
        for_backup(*stored) as db,
        TemporaryDirectory(dir=out.parent) as scratch,
    ):
        folder = Path(scratch, "data")
        shutil.copytree(data, folder, ignore=shutil.ignore_patterns(f"{FILE}*", LOCK))
        folder.chmod(0o700)
        with closing(sqlite3.connect(folder / FILE)) as copy:
            db.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")
        return folder.rename(out)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        raise InputError(
            f"the work on {path} failed ({error}); check the disks' space and permissions"
        ) from None
    except (sqlite3.DatabaseError, zlib.error) as error:
        raise InputError(
            f"{path} is damaged, and cannot be read ({error}); keep a copy of it, and restore the"
            " folder from a backup, or rescue its rows with the command .recover of `sqlite3`"
        ) from None
