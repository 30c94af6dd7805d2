"""The tables for a design's analysis: trials, subscales and checks."""

from collections import Counter
from collections.abc import Iterator

from pps_core.files.cells import Row
from pps_core.study.analysis import measures
from pps_core.study.analysis.dataset import Record
from pps_core.study.analysis.export.rows import answered, order, where, who
from pps_core.study.records import StudyVersion


def trials(study: StudyVersion, session: Record) -> Iterator[Row]:
    turns, arm = session.turns, session.member.arm
    named, rated = measures.names(turns), measures.confidences(turns)
    met = measures.conditions(turns)
    sequence, asked = order(study, session), Counter[int]()
    for row, turn, reply in answered(session):
        if measures.is_tested(turn) and turn.step.kind == "question":
            basis = turn.basis
            asked[basis.block] += 1
            yield row | {
                "condition": basis.condition if met else arm,
                "order": sequence or "fixed",
                "period": met.index(basis.condition) + 1 if basis.condition else int(not met),
                "test": named[basis.block],
                "item": basis.item,
                "position": asked[basis.block],
                "correct": int(reply.score or 0),
                "confidence": rated.get(turn.step.number),
                "seconds": reply.seconds,
            }


def subscales(study: StudyVersion, session: Record) -> Iterator[Row]:
    for measure, points in measures.subscales(session.turns).items():
        yield who(session) | {
            "survey": measure.name,
            "condition": measure.condition,
            "subscale": measure.kind,
            "items": len(points),
            "answers": len(points) - points.count(None),
            "mean": measures.mean_of(points),
        }


def checks(study: StudyVersion, session: Record) -> Iterator[Row]:
    for turn in session.turns:
        for key in turn.basis.keys:
            if key.check and turn.reply:
                passed = key.name not in turn.reply.missed
                yield where(session, turn) | {
                    "check": key.check,
                    "item": key.name,
                    "passed": passed,
                }
