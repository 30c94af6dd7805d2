"""Follow-ups begin and cards are hashed. Steps that format 1 wrote gain what it left out."""

import json
import sqlite3
import time
import zlib
from collections import Counter
from typing import Any

from pps_core.study.definition.amendments import admitted, loaded
from pps_core.study.storage.identities import hashed, is_pilot

DEAF_THEN = "generic", "highlights", "highlights_div", "disagreements", "random", "set_cover"


def migrate(db: sqlite3.Connection) -> None:
    """Each line is one change to what is stored."""
    _rename_corrected(db)
    _complete_versions(db)
    _name_methods(db)
    _name_test_items(db)
    _offer_another_try(db)
    _mark_methods_that_ignore_answers(db)
    _hash_cards(db)
    _restore_workers_taken_for_pilots(db)


def _complete_versions(db: sqlite3.Connection) -> None:
    """Follow-ups begin now, so those who passed long ago get the usual time for their first."""
    for row, definition in db.execute("SELECT rowid, definition FROM study").fetchall():
        study = json.loads(definition) | {"follow_ups_since": time.time()}
        study["admitted"] = study.get("admitted") or admitted(study["text"])
        stored = json.dumps(study, ensure_ascii=False)
        db.execute("UPDATE study SET definition = ? WHERE rowid = ?", [stored, row])


def _name_methods(db: sqlite3.Connection) -> None:
    """Format 1 had one method for each arm."""
    for arm, method in _of_all_versions(db, "arms", latest=False).items():
        db.execute(
            "UPDATE steps SET basis = json_set(basis, '$.method', ?)"
            " WHERE json_extract(basis, '$.method') IS NULL"
            " AND json_extract(basis, '$.section') IN ('quiz', 'demonstration', 'example')"
            " AND ? = (SELECT detail FROM events e WHERE e.session = steps.session"
            " AND kind = 'assigned' ORDER BY id DESC)",
            [method, arm],
        )


def _name_test_items(db: sqlite3.Connection) -> None:
    """By their states; a teamwork question also by its place in its block."""
    tested = db.execute(
        "SELECT rowid, session, basis FROM steps WHERE json_extract(basis, '$.item') IS NULL"
        " AND json_extract(basis, '$.section') IN ('action', 'teamwork') ORDER BY session, number"
    )
    asked = Counter[tuple[int, int]]()
    for row, session, stored in tested.fetchall():
        basis = json.loads(stored)
        asked[session, basis["block"]] += 1
        place = f":{asked[session, basis['block']]}" * (basis["section"] == "teamwork")
        _set(db, row, "item", f"{basis['task']}:{basis['states'][0]}{place}")


def _offer_another_try(db: sqlite3.Connection) -> None:
    """Format 1's last page had no way on for someone who was not ready."""
    last_pages = db.execute(
        "SELECT steps.rowid, screen FROM steps JOIN verdicts USING (session, number)"
        " WHERE kind = 'done' AND NOT ready"
    )
    for row, screen in last_pages.fetchall():
        if not json.loads(zlib.decompress(screen)).get("again"):
            _set(db, row, "section", "due")


def _mark_methods_that_ignore_answers(db: sqlite3.Connection) -> None:
    """On a route task, whose floor has a radius, every method heeded them."""
    tasks = _of_all_versions(db, "tasks", latest=True)
    assessed = db.execute(
        "SELECT answers.rowid, basis FROM answers JOIN steps USING (session, number)"
        " WHERE assessment != 'null'"
    )
    for row, stored in assessed.fetchall():
        basis = json.loads(stored)
        on_routes = (tasks[basis["task"]]["floor"] or {}).get("radius")
        if not on_routes and basis.get("method") in DEAF_THEN:
            marked = "json_set(assessment, '$.listens', json('false'))"
            db.execute(f"UPDATE answers SET assessment = {marked} WHERE rowid = ?", [row])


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


def _of_all_versions(db: sqlite3.Connection, key: str, latest: bool) -> dict[str, Any]:
    """Their arms or tasks by name, each as the latest has it, or else the earliest."""
    rows = db.execute("SELECT definition FROM study ORDER BY rowid").fetchall()
    ordered = rows if latest else rows[::-1]
    return {name: value for (row,) in ordered for name, value in json.loads(row)[key].items()}


def _set(db: sqlite3.Connection, row: int, key: str, value: str) -> None:
    query = "UPDATE steps SET basis = json_set(basis, ?, ?) WHERE rowid = ?"
    db.execute(query, [f"$.{key}", value, row])
