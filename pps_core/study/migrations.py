"""Brings a log of any released format up to the present one, a format at a time."""

import json
import sqlite3
from collections.abc import Callable

# The fingerprints of the built-in study files that wrote format 1.
BUILT_IN_THEN = {
    "online": "4096b9f962f7e7b8ce16657bc854bbb0ea2d640ef0b358deaebd16e07be206e6",
    "operator": "236ba9a361104c36ab1ad70e0018e236cdf87636cb76f6bc642ff6a4b35366db",
    "paper": "c9bea0bd0da4eae368639fa7983f2faced67c121d00891c54fabd0640bca8988",
    "quick": "7adab5eaa203e6b0dae019b597d2cc4207ee9419313280f7f74c4dea4b577269",
}


def _to_format_2(db: sqlite3.Connection) -> None:
    """An answer may have a finding, and a study says how it was fingerprinted and if it is ours."""
    db.execute("ALTER TABLE answers ADD COLUMN finding TEXT NOT NULL DEFAULT 'null'")
    study = json.loads(db.execute("SELECT definition FROM study").fetchone()[0])
    built_in = BUILT_IN_THEN.get(study["name"]) == study["fingerprints"]["the study file"]
    study |= {"fingerprint_version": 1, "built_in": built_in, "training": False}
    db.execute("UPDATE study SET definition = ?", [json.dumps(study, ensure_ascii=False)])


MIGRATIONS: dict[int, Callable[[sqlite3.Connection], None]] = {2: _to_format_2}
FORMAT = max(MIGRATIONS)  # PRAGMA user_version


def migrate(db: sqlite3.Connection, version: int) -> None:
    """Call it inside a transaction, so that the log is left whole in one format or the other."""
    for following in range(version + 1, FORMAT + 1):
        MIGRATIONS[following](db)
        db.execute(f"PRAGMA user_version = {following}")
