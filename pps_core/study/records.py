"""Everything in a data folder, for analysis. Reading is safe while a server runs."""

import sqlite3
import time
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

from pps_core.errors import InputError
from pps_core.study.entries import Event, Frozen, Turn
from pps_core.study.log import FILE, Log
from pps_core.study.migrations import FORMAT, migrate
from pps_core.study.roster import Member, Roster


@dataclass(frozen=True)
class Record:
    """One person's session."""

    member: Member
    turns: list[Turn]
    events: list[Event]


@dataclass(frozen=True)
class Records:
    study: Frozen
    sessions: list[Record]


def read(data: Path) -> Records:
    path = Path(data) / FILE
    missing = InputError(f"there is no study data in {data}; give the folder that holds {FILE}")
    if not path.is_file():
        raise missing
    with ExitStack() as stack:
        db = sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)
        log = Log(stack.enter_context(closing(db)))
        db.execute("BEGIN")  # one snapshot
        if not (version := log.version(path)):
            raise missing
        if version < FORMAT:  # reading changes nothing, so a passing copy is migrated
            log = Log(stack.enter_context(closing(sqlite3.connect(""))))
            db.backup(log.db)
            migrate(log.db, version)
        everyone = Roster(log).members(time.time())
        sessions = [
            Record(member, log.turns(member.id), log.events(member.id)) for member in everyone
        ]
        return Records(log.frozen, sessions)
