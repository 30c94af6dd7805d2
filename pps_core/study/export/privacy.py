"""Records with nothing in them that names a person."""

import random
from dataclasses import replace

from pps_core.study.entries import Turn
from pps_core.study.kinds import KINDS
from pps_core.study.records import Records

IDENTIFYING = (
    "joined_at",
    "last_seen_at",
    "answered_at",
    "ended_at",
    "served_at",
    "prolific_study_id",
    "prolific_session_id",
)
REMOVED = "[removed]"


def deidentified(records: Records) -> Records:
    """People are shuffled and then numbered. The order is kept nowhere, so it cannot be undone."""
    sessions = random.SystemRandom().sample(records.sessions, len(records.sessions))
    digits = max(3, len(str(len(sessions))))
    return replace(
        records,
        sessions=[
            replace(
                session,
                member=replace(session.member, participant=f"person-{number:0{digits}}"),
                turns=[_untyped(turn) for turn in session.turns],
            )
            for number, session in enumerate(sessions, start=1)
        ],
    )


def _untyped(turn: Turn) -> Turn:
    """A turn without the words that the person typed."""
    if turn.reply is None or not isinstance(texts := turn.reply.value, tuple):
        return turn
    typed = KINDS[turn.step.kind].typed(turn.step, texts)
    value = tuple(REMOVED if index in typed and text else text for index, text in enumerate(texts))
    return replace(turn, reply=replace(turn.reply, value=value))
