"""The rows of each table. codebook.yaml says what their columns mean."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from statistics import fmean

from pps_core.files.cells import Row, as_json, clock
from pps_core.study.analysis import measures
from pps_core.study.analysis.dataset import Record
from pps_core.study.analysis.export.designs import checks, subscales
from pps_core.study.analysis.export.rows import answered, order, where, who
from pps_core.study.participants.status import READY
from pps_core.study.records import StudyVersion
from pps_core.study.steps.kinds import ALL, kind_of
from pps_core.study.storage.findings import counts, found_mistakes
from pps_core.tutor.routes import wording


def participants(study: StudyVersion, session: Record) -> Iterator[Row]:
    member = session.member
    yield who(session) | {
        "method": study.arms.get(member.arm),
        "answers": sum(turn.reply is not None for turn in session.turns),
        "progress": member.progress,
        "ready": _ready(session),
        "versions": as_json(sorted({turn.version for turn in session.turns})),
        "language": next((t.reply.language for t in session.turns[::-1] if t.reply), ""),
        "seconds": round(
            sum((a.seconds_until(b.time) for a, b in pairwise(session.turns)), 0.0), 3
        ),
        "joined_at": clock(member.joined),
        "last_seen_at": clock(member.last_seen),
        "order": order(study, session),
        "failed": session.failed,
        "prolific_study_id": member.study_id,
        "prolific_session_id": member.session_id,
    }


def answers(study: StudyVersion, session: Record) -> Iterator[Row]:
    named, rated = measures.names(session.turns), measures.confidences(session.turns)
    for row, turn, reply in answered(session):
        labels = [choice.label for choice in turn.step.choices]
        right = turn.basis.correct
        yield row | {
            "value": as_json(reply.value),
            "kind": turn.step.kind,
            "choice": kind_of(turn).answer(turn, reply.value),
            "right_value": right,
            "right_choice": None if right is None else labels[right],
            "as_good": as_json(turn.basis.as_good) if turn.basis.as_good else None,
            "zone": turn.step.zone,
            "score": reply.score,
            "seconds": reply.seconds,
            "server_seconds": round(turn.seconds_until(reply.time), 3),
            "answered_at": clock(reply.time),
            "test": named[turn.basis.block] if measures.is_tested(turn) else "",
            "item": turn.basis.item,
            "confidence": rated.get(turn.step.number),
        }


def of_steps(table: str, study: StudyVersion, session: Record) -> Iterator[Row]:
    """A table that belongs to some kinds of step."""
    for turn in session.turns:
        kind = kind_of(turn)
        for row in kind.rows(turn) if kind.table == table else ():
            if found := turn.reply and turn.reply.finding:
                words = session.descriptions(turn.basis.task, study)
                row["finding"] = wording.finding(found, words)
            yield where(session, turn) | row


def demonstrations(study: StudyVersion, session: Record) -> Iterator[Row]:
    aborts = [event for event in session.events if event.kind == "aborted"]
    bases = {turn.step.number: turn.basis for turn in session.turns}
    for row in of_steps("demonstrations", study, session):
        reasons = [event.detail for event in aborts if event.number == row["step"]]
        yield row | {
            "method": study.chooser(session.member.arm, bases[row["step"]].method),
            "aborts": len(reasons),
            "abort_reasons": as_json(reasons),
        }


def mistakes(study: StudyVersion, session: Record) -> Iterator[Row]:
    for task in study.tasks:
        for lesson in session.lessons():
            for found in found_mistakes(lesson, task, session.descriptions(task, study)):
                yield who(session) | {"task": task, "candidate": found.name} | vars(found)


def items(study: StudyVersion, session: Record) -> Iterator[Row]:
    for task in study.tasks:
        for lesson in session.lessons():
            for count in counts(lesson, task).values():
                row = {"task": task, "first_step": lesson[0].step.number, "item": count.name}
                needs = dict(zip(("needed", "applied"), count.needs, strict=True))
                yield who(session) | row | vars(count) | needs


def scores(study: StudyVersion, session: Record) -> Iterator[Row]:
    marks, named = defaultdict(list), measures.names(session.turns)
    for turn in session.turns:
        if turn.reply and turn.reply.score is not None:
            basis = turn.basis
            key = basis.task, basis.section, named.get(basis.block, ""), basis.condition
            marks[key].append(turn.reply.score)
    for (task, section, test, condition), each in marks.items():
        yield who(session) | {
            "task": task,
            "section": section,
            "test": test,
            "condition": condition,
            "answers": len(each),
            "score": round(fmean(each), 6),
        }


def assessments(study: StudyVersion, session: Record) -> Iterator[Row]:
    for row, _, reply in answered(session):
        if view := reply.assessment:
            yield row | vars(view) | {"probability": view.belief.get(view.taught)}


def beliefs(study: StudyVersion, session: Record) -> Iterator[Row]:
    for row in assessments(study, session):
        for candidate, probability in row["belief"].items():
            yield row | {"candidate": candidate, "probability": probability}


def candidates(study: StudyVersion) -> Iterator[Row]:
    for task, summary in study.tasks.items():
        for name, description in summary.descriptions.items():
            robot = name == summary.robot
            yield {"task": task, "candidate": name, "description": description, "robot": robot}


def verdicts(study: StudyVersion, session: Record) -> Iterator[Row]:
    for verdict in session.verdicts:
        steps = {"step": verdict.number, "first_step": verdict.began}
        yield who(session) | vars(verdict) | steps | {"ended_at": clock(verdict.time)}


def versions(versions: Sequence[StudyVersion]) -> Iterator[Row]:
    for number, version in enumerate(versions, start=1):
        for change in version.changes or [""]:
            yield {
                "version": number,
                "edition": version.edition,
                "served_at": clock(version.time),
                "change": change,
            }


OF_EACH_PERSON: dict[str, Callable[[StudyVersion, Record], Iterator[Row]]] = {
    kind.table: partial(of_steps, kind.table) for kind in ALL if kind.table
} | {
    rows.__name__: rows
    for rows in (
        participants,
        answers,
        demonstrations,
        mistakes,
        items,
        scores,
        assessments,
        beliefs,
        verdicts,
        subscales,
        checks,
    )
}


def _ready(session: Record) -> bool | None:
    worker = session.status
    return worker.status == READY if worker and worker.finished else None
