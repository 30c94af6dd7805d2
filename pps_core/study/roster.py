"""Who is in a study, who has dropped out, and which arm the next person joins."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pps_core.study.log import Log

MARKS = ("participant", "pilot", "dropout")


@dataclass(frozen=True)
class Member:
    """Where one person is. Times are seconds since 1970."""

    id: int
    participant: str
    role: str  # participant, pilot or bot; each is balanced and reported on its own
    arm: str  # empty until they have consented
    status: str  # active, done or dropout
    released: bool  # waiting to go on from another tablet
    study_id: str
    session_id: str
    joined: float
    last_seen: float  # when the current step was presented
    number: int  # of the current step
    kind: str
    task: str
    progress: float


MEMBERS = """
SELECT p.id, participant, study_id, session_id, p.time AS joined, s.time AS last_seen,
    s.number, s.kind, json_extract(basis, '$.task') AS task, progress,
    coalesce((SELECT detail FROM events WHERE session = p.id AND kind = 'marked'
        AND detail != 'dropout' AND role != 'bot' ORDER BY id DESC), role) AS role,
    coalesce((SELECT detail FROM events WHERE session = p.id AND kind = 'assigned'), '') AS arm,
    (SELECT kind = 'released' FROM events WHERE session = p.id AND kind IN ('key', 'released')
        ORDER BY id DESC) AS released,
    (SELECT detail = 'dropout' AND number = s.number FROM events WHERE session = p.id
        AND kind = 'marked' ORDER BY id DESC) AS given_up
FROM sessions p JOIN steps s
    ON s.session = p.id AND s.number = (SELECT max(number) FROM steps WHERE session = p.id)
ORDER BY p.id
"""


def members(log: Log, now: float, dropout_minutes: float) -> list[Member]:
    """Everyone, in the order of joining.

    Someone unfinished is a dropout if the experimenter says so, if they have been silent for
    `dropout_minutes`, or if a peer has done the whole study during their silence. An answer makes
    them active again.
    """
    cursor = log.db.execute(MEMBERS)
    columns = [column[0] for column in cursor.description]
    rows = [dict(zip(columns, row, strict=True)) for row in cursor]
    overtaken_at = {row["role"]: row["joined"] for row in rows if row["kind"] == "done"}
    for row in rows:
        deadline = max(now - 60 * dropout_minutes, overtaken_at.get(row["role"], 0))
        gone = row.pop("given_up") or row["last_seen"] < deadline
        row["status"] = "done" if row["kind"] == "done" else "dropout" if gone else "active"
        row["released"] = bool(row["released"])
    return [Member(**row) for row in rows]


def assign(arms: Sequence[str], peers: Iterable[Member], rng: random.Random) -> str:
    """Draw among the arms with the fewest people: blocks of one place an arm, in random order.

    A dropout gives the place back. Between equally full arms, fewer completions goes first, so
    that a dropout who is not yet known as one does not skew the end result.
    """
    load = {arm: [0, 0] for arm in arms}
    for peer in peers:
        if peer.arm:
            load[peer.arm][0] += peer.status != "dropout"
            load[peer.arm][1] += peer.status == "done"
    least = min(load.values())
    return rng.choice([arm for arm in arms if load[arm] == least])
