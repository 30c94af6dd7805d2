"""Brings a log of any released format up to the present one, a format at a time."""

import json
import sqlite3
import time
from collections.abc import Callable
from typing import Any

from pps_core.files.text import fold
from pps_core.study.definition.amendments import loaded
from pps_core.study.storage.identities import hashed, is_pilot

# The fingerprints of the built-in study files that wrote format 1.
BUILT_IN_THEN = {
    "online": "4096b9f962f7e7b8ce16657bc854bbb0ea2d640ef0b358deaebd16e07be206e6",
    "operator": "236ba9a361104c36ab1ad70e0018e236cdf87636cb76f6bc642ff6a4b35366db",
    "paper": "c9bea0bd0da4eae368639fa7983f2faced67c121d00891c54fabd0640bca8988",
    "quick": "7adab5eaa203e6b0dae019b597d2cc4207ee9419313280f7f74c4dea4b577269",
}
DEAF_THEN = "generic", "highlights", "highlights_div", "disagreements", "random", "set_cover"

CREW_TABLES = """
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
# Format 1's report called someone ready whose last assessment showed the robot's policy mastered.
MASTERED = """
SELECT json_extract(assessment, '$.mastered') AND json_extract(assessment, '$.taught') = ?
FROM answers JOIN steps USING (session, number)
WHERE session = ? AND assessment != 'null' AND json_extract(basis, '$.task') = ?
ORDER BY number DESC
"""


def _to_format_2(db: sqlite3.Connection) -> None:
    """A study has versions, an answer may have a finding, and a training keeps its verdicts."""
    db.execute("ALTER TABLE answers ADD COLUMN finding TEXT NOT NULL DEFAULT 'null'")
    db.execute("ALTER TABLE answers ADD COLUMN language TEXT NOT NULL DEFAULT ''")
    db.execute("ALTER TABLE answers ADD COLUMN missed TEXT NOT NULL DEFAULT '[]'")
    db.execute("ALTER TABLE steps ADD COLUMN version INTEGER NOT NULL DEFAULT 1")
    db.execute(
        "CREATE TABLE crew (folded TEXT PRIMARY KEY, participant TEXT NOT NULL, name TEXT NOT NULL,"
        " team TEXT NOT NULL, card TEXT NOT NULL, time REAL NOT NULL)"
    )
    for statement in CREW_TABLES.split(";"):
        db.execute(statement)
    study = json.loads(db.execute("SELECT definition FROM study").fetchone()[0])
    built_in = BUILT_IN_THEN.get(study["name"]) == study["fingerprints"]["the study file"]
    [began] = db.execute("SELECT coalesce(min(time), 0) FROM sessions").fetchone()
    training = _was_training(study)
    study |= {"fingerprint_version": 1, "built_in": built_in, "training": training, "time": began}
    db.execute("UPDATE study SET definition = ?", [json.dumps(study, ensure_ascii=False)])
    ends = db.execute("SELECT session, number, time FROM steps WHERE kind = 'done'").fetchall()
    for session, number, ended in ends if training else ():
        ready = all(
            db.execute(MASTERED, [study["tasks"][task]["robot"], session, task]).fetchone() == (1,)
            for task in study["lessons"]
        )
        db.execute(
            "INSERT INTO verdicts SELECT ?1, ?2, ?3, 1, ?4, 1, 1, count(score), total(score = 1)"
            " FROM answers WHERE session = ?1",
            [session, number, ended, ready],
        )


def _was_training(study: dict[str, Any]) -> bool:
    """Format 1 had no key for it. Its trainings gave one certifying lesson to all, and no test."""
    blocks = {fold(kind) for step in loaded(study["text"])["steps"] for kind in step}
    research = blocks & {"consent", "test", "ranking"}
    return list(study["arms"].values()) == ["trace"] and bool(study["lessons"]) and not research


def _to_format_3(db: sqlite3.Connection) -> None:
    """Each line is one change to what is stored."""
    _rename_corrected(db)
    _begin_follow_ups(db)
    _mark_methods_that_ignore_answers(db)
    _hash_cards(db)
    _restore_workers_taken_for_pilots(db)


def _mark_methods_that_ignore_answers(db: sqlite3.Connection) -> None:
    """On a route task, whose floor has a radius, every method heeded them."""
    arms: dict[str, Any] = {}
    tasks: dict[str, Any] = {}
    for (definition,) in db.execute("SELECT definition FROM study ORDER BY rowid").fetchall():
        study = json.loads(definition)
        arms, tasks = arms | study["arms"], tasks | study["tasks"]
    assessed = db.execute(
        "SELECT answers.rowid, basis, (SELECT detail FROM events e WHERE e.session = steps.session"
        " AND kind = 'assigned' ORDER BY id DESC) FROM answers JOIN steps USING (session, number)"
        " WHERE assessment != 'null'"
    )
    for row, stored, arm in assessed.fetchall():
        basis = json.loads(stored)
        on_routes = (tasks[basis["task"]]["floor"] or {}).get("radius")
        if not on_routes and (basis.get("method") or arms.get(arm)) in DEAF_THEN:
            marked = "json_set(assessment, '$.listens', json('false'))"
            db.execute(f"UPDATE answers SET assessment = {marked} WHERE rowid = ?", [row])


def _begin_follow_ups(db: sqlite3.Connection) -> None:
    """Those who passed long ago get the usual time for their first."""
    db.execute("UPDATE study SET definition = json_set(definition, '$.upgraded', ?)", [time.time()])


def _hash_cards(db: sqlite3.Connection) -> None:
    """Where there is a list, tablets are signed out too: some may never have shown a card."""
    db.execute("ALTER TABLE crew RENAME COLUMN card TO cards")
    for key, code in db.execute("SELECT folded, cards FROM crew").fetchall():
        db.execute("UPDATE crew SET cards = ? WHERE folded = ?", [hashed(code), key])
    db.execute("CREATE TABLE cards_required (since REAL NOT NULL)")
    db.execute("INSERT INTO cards_required SELECT time FROM crew ORDER BY time LIMIT 1")
    db.execute(
        "INSERT INTO events SELECT NULL, session, max(time), max(number), 'released', ''"
        " FROM steps, cards_required GROUP BY session"
    )


def _restore_workers_taken_for_pilots(db: sqlite3.Connection) -> None:
    study = json.loads(db.execute("SELECT definition FROM study").fetchone()[0])
    prefix = loaded(study["text"]).get("pilot_prefix", "pilot")
    pilots = db.execute("SELECT id, participant FROM sessions WHERE role = 'pilot'").fetchall()
    for session, participant in pilots if study["training"] else ():
        if not is_pilot(participant, prefix, training=True):
            db.execute("UPDATE sessions SET role = 'participant' WHERE id = ?", [session])


def _rename_corrected(db: sqlite3.Connection) -> None:
    db.execute(
        "UPDATE events SET detail = json_remove(json_set(detail, '$.corrected',"
        " json_extract(detail, '$.mended')), '$.mended') WHERE kind = 'refresher'"
    )


MIGRATIONS: dict[int, Callable[[sqlite3.Connection], None]] = {2: _to_format_2, 3: _to_format_3}
FORMAT = max(MIGRATIONS)  # PRAGMA user_version


def migrate(db: sqlite3.Connection, version: int) -> None:
    """Call it inside a transaction, so that the log is left whole in one format or the other."""
    for following in range(version + 1, FORMAT + 1):
        MIGRATIONS[following](db)
        db.execute(f"PRAGMA user_version = {following}")
