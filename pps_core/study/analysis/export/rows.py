"""The columns that several tables share."""

from collections.abc import Iterator

from pps_core.files.cells import Row
from pps_core.study.analysis import measures
from pps_core.study.analysis.dataset import Record
from pps_core.study.records import Reply, StudyVersion, Turn


def who(session: Record) -> Row:
    return {key: getattr(session.member, key) for key in ("participant", "role", "arm", "status")}


def where(session: Record, turn: Turn) -> Row:
    basis = turn.basis
    return who(session) | {
        "step": turn.step.number,
        "block": basis.block,
        "section": basis.section,
        "task": basis.task,
        "condition": basis.condition,
        "state": basis.states[0] if basis.states else None,
        "version": turn.version,
        "language": turn.reply and turn.reply.language,
    }


def answered(session: Record) -> Iterator[tuple[Row, Turn, Reply]]:
    for turn in session.turns:
        if turn.reply:
            yield where(session, turn), turn, turn.reply


def order(study: StudyVersion, session: Record) -> str:
    """The balanced order that a person was given, or else their conditions as they met them."""
    if orders := study.orders.get(session.member.arm):
        return orders[session.member.order]
    return " > ".join(measures.conditions(session.turns))
