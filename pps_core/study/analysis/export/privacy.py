"""Records with nothing in them that names a person."""

import random
from collections.abc import Iterator
from dataclasses import replace

from pps_core.study.analysis.dataset import Archive, Record
from pps_core.study.records import Turn
from pps_core.study.steps.kinds import KINDS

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


def deidentified(archive: Archive) -> Iterator[Record]:
    """People are shuffled and then numbered. The order is kept nowhere, so it cannot be undone."""
    members = random.SystemRandom().sample(archive.members, len(archive.members))
    digits = max(3, len(str(len(members))))
    for number, member in enumerate(members, start=1):
        record = archive.record(replace(member, participant=f"person-{number:0{digits}}"))
        yield replace(record, turns=[_untyped(turn) for turn in record.turns])


def _untyped(turn: Turn) -> Turn:
    """A turn without the words that the person typed."""
    if turn.reply is None or not isinstance(texts := turn.reply.value, tuple):
        return turn
    typed = KINDS[turn.step.kind].typed(turn.step, texts)
    value = tuple(REMOVED if index in typed and text else text for index, text in enumerate(texts))
    return replace(turn, reply=replace(turn.reply, value=value))
