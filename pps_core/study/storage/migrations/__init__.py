"""Brings a log of any released format up to the present one. No other code knows an old format.

`migrate` needs only the log. `served.completed` adds what must come from the study's own tasks.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from pps_core.study.storage.migrations import to_format_2, to_format_3

MIGRATIONS = {2: to_format_2.migrate, 3: to_format_3.migrate}
FORMAT = max(MIGRATIONS)  # PRAGMA user_version


def migrate(db: sqlite3.Connection, version: int) -> None:
    """Call it inside a transaction, so that the log is left whole in one format or the other."""
    for following in range(version + 1, FORMAT + 1):
        MIGRATIONS[following](db)
        db.execute(f"PRAGMA user_version = {following}")


@contextmanager
def for_reading(db: sqlite3.Connection, version: int) -> Iterator[sqlite3.Connection]:
    """The log in the present format. Reading changes nothing, so a passing copy is migrated."""
    with closing(sqlite3.connect("")) as copy:
        if version < FORMAT:
            db.backup(copy)
            migrate(copy, version)
        yield copy if version < FORMAT else db


@contextmanager
def for_backup(db: sqlite3.Connection, version: int) -> Iterator[sqlite3.Connection]:
    """The log in its own format, unless that holds the codes of cards in clear."""
    with closing(sqlite3.connect(":memory:")) as copy:
        if in_clear := version == 2 and db.execute("SELECT 1 FROM crew").fetchone():
            db.backup(copy)
            migrate(copy, version)
            copy.executescript("VACUUM")
        yield copy if in_clear else db
