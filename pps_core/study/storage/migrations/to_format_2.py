"""A study gains versions, an answer may have a finding, and a training keeps its verdicts."""

import json
import sqlite3
from typing import Any

from pps_core.spelling import fold
from pps_core.study.definition.amendments import loaded
from pps_core.study.storage.reader import VERDICT_TABLES

# The fingerprints of the built-in study files that wrote format 1.
BUILT_IN_THEN = {
    "online": "4096b9f962f7e7b8ce16657bc854bbb0ea2d640ef0b358deaebd16e07be206e6",
    "operator": "236ba9a361104c36ab1ad70e0018e236cdf87636cb76f6bc642ff6a4b35366db",
    "paper": "c9bea0bd0da4eae368639fa7983f2faced67c121d00891c54fabd0640bca8988",
    "quick": "7adab5eaa203e6b0dae019b597d2cc4207ee9419313280f7f74c4dea4b577269",
}
# Format 1's report called someone ready whose last assessment showed the robot's policy mastered.
MASTERED = """
SELECT json_extract(assessment, '$.mastered') AND json_extract(assessment, '$.taught') = ?
FROM answers JOIN steps USING (session, number)
WHERE session = ? AND assessment != 'null' AND json_extract(basis, '$.task') = ?
ORDER BY number DESC
"""


def migrate(db: sqlite3.Connection) -> None:
    db.execute("ALTER TABLE answers ADD COLUMN finding TEXT NOT NULL DEFAULT 'null'")
    db.execute("ALTER TABLE answers ADD COLUMN language TEXT NOT NULL DEFAULT ''")
    db.execute("ALTER TABLE answers ADD COLUMN missed TEXT NOT NULL DEFAULT '[]'")
    db.execute("ALTER TABLE steps ADD COLUMN version INTEGER NOT NULL DEFAULT 1")
    db.execute(
        "CREATE TABLE crew (folded TEXT PRIMARY KEY, participant TEXT NOT NULL, name TEXT NOT NULL,"
        " team TEXT NOT NULL, card TEXT NOT NULL, time REAL NOT NULL)"
    )
    for statement in VERDICT_TABLES.split(";"):
        db.execute(statement)
    study = json.loads(db.execute("SELECT definition FROM study").fetchone()[0])
    built_in = BUILT_IN_THEN.get(study["name"]) == study["fingerprints"]["the study file"]
    [began] = db.execute("SELECT coalesce(min(time), 0) FROM sessions").fetchone()
    training = _was_training(study)
    study |= {"built_in": built_in, "training": training, "time": began}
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
