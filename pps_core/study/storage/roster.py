"""Who is in a study, and who has dropped out."""

from dataclasses import dataclass, replace

from pps_core.study.storage.identities import folded
from pps_core.study.storage.reader import Reader

MARKS = ("participant", "pilot", "dropout")


@dataclass(frozen=True)
class Member:
    """Where one person is. Times are seconds since 1970."""

    id: int
    participant: str
    role: str  # participant, pilot or bot; each is balanced and reported on its own
    arm: str  # empty until they have consented
    status: str  # active, done or dropout; or by a check, excluded or screened
    released: bool  # waiting to go on from another tablet
    study_id: str
    session_id: str
    joined: float
    last_seen: float  # when the current step was presented
    number: int  # of the current step
    kind: str
    task: str
    progress: float
    order: int = 0  # which of their arm's


MEMBER = """
SELECT p.id, participant, study_id, session_id, p.time AS joined, s.time AS last_seen,
    (SELECT min(rowid) FROM steps WHERE session = p.id) AS first_row, s.rowid AS last_row,
    s.number, s.kind, json_extract(basis, '$.task') AS task, progress,
    coalesce((SELECT detail FROM events WHERE session = p.id AND kind = 'marked'
        AND detail != 'dropout' AND role != 'bot' ORDER BY id DESC), role) AS role,
    coalesce((SELECT detail FROM events WHERE session = p.id AND kind = 'assigned'
        ORDER BY id DESC), '') AS arm,
    coalesce((SELECT 0 + detail FROM events WHERE session = p.id AND kind = 'ordered'), 0)
        AS "order",
    (SELECT kind = 'released' FROM events WHERE session = p.id AND kind IN ('key', 'released')
        ORDER BY id DESC) AS released,
    CASE WHEN s.kind = 'done' AND json_extract(basis, '$.section') IN ('excluded', 'screened')
            THEN json_extract(basis, '$.section')
        WHEN s.kind = 'done' THEN 'done'
        WHEN EXISTS (SELECT 1 FROM events WHERE session = p.id AND kind = 'marked'
            AND detail = 'dropout' AND number = s.number) THEN 'dropout'
        ELSE 'active' END AS status
FROM sessions p JOIN steps s ON s.session = p.id
WHERE p.id = ? ORDER BY s.number DESC LIMIT 1
"""


class Roster:
    """Everyone in a log. It reads a person again only after `touch`, so asking is cheap."""

    def __init__(self, log: Reader) -> None:
        self._log = log
        self._dropout_seconds = 60 * log.latest.dropout_minutes
        self._members: dict[int, Member] = {}
        self._rows: dict[int, tuple[int, int]] = {}  # where their first and last steps stand
        self._spellings: dict[str, str] = {}  # by folded ID
        self._touched = {id_ for (id_,) in log.db.execute("SELECT id FROM sessions")}

    def touch(self, session: int) -> None:
        self._touched.add(session)

    def spelling(self, participant: str) -> str:
        """An ID as the log has it, or empty if it has none like it."""
        self._catch_up()
        exact = self._log.session_of(participant)
        return participant if exact else self._spellings.get(folded(participant), "")

    def members(self, now: float) -> list[Member]:
        """In the order of joining.

        Someone unfinished is a dropout if the experimenter says so, if they have been silent for
        `dropout_minutes`, or if a peer has done the whole study during their silence. An answer
        makes them active again. What came first is told by the log, since a clock may be set back.
        """
        self._catch_up()
        everyone = self._members.values()
        overtaken_at = {m.role: self._rows[m.id][0] for m in everyone if m.status == "done"}

        def judged(member: Member) -> Member:
            silent = member.status == "active" and (
                member.last_seen < now - self._dropout_seconds
                or self._rows[member.id][1] < overtaken_at.get(member.role, 0)
            )
            return replace(member, status="dropout") if silent else member

        return [judged(member) for member in everyone]

    def _catch_up(self) -> None:
        for old in filter(None, map(self._members.get, self._touched)):
            self._spellings.pop(folded(old.participant), None)
        for session in sorted(self._touched):
            self._read(session)
        self._touched.clear()

    def _read(self, session: int) -> None:
        cursor = self._log.db.execute(MEMBER, [session])
        if values := cursor.fetchone():
            row = {column[0]: v for column, v in zip(cursor.description, values, strict=True)}
            self._rows[session] = row.pop("first_row"), row.pop("last_row")
            row["released"] = bool(row["released"])
            self._members[session] = Member(**row)
            self._spellings.setdefault(folded(row["participant"]), row["participant"])
        else:
            self._members.pop(session, None)
