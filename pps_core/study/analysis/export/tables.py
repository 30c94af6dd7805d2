"""The rows of each table. codebook.yaml says what their columns mean."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from statistics import fmean

import numpy as np

from pps_core.files.cells import Row, clock
from pps_core.maps import lines
from pps_core.study.analysis import measures
from pps_core.study.analysis.dataset import Record
from pps_core.study.analysis.export.designs import checks, subscales
from pps_core.study.analysis.export.rows import answered, order, where, who
from pps_core.study.participants.status import READY
from pps_core.study.records import Frozen
from pps_core.study.steps import answer_key
from pps_core.study.steps.fields import NUMERIC
from pps_core.study.steps.kinds import KINDS
from pps_core.study.storage.findings import found_mistakes
from pps_core.tutor.routes import wording


def participants(study: Frozen, session: Record) -> Iterator[Row]:
    member = session.member
    yield who(session) | {
        "method": study.arms.get(member.arm),
        "answers": sum(turn.reply is not None for turn in session.turns),
        "progress": member.progress,
        "ready": _ready(session),
        "versions": _json(sorted({turn.version for turn in session.turns})),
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


def answers(study: Frozen, session: Record) -> Iterator[Row]:
    named, rated = measures.names(session.turns), measures.confidences(session.turns)
    for row, turn, reply in answered(session):
        labels = [choice.label for choice in turn.step.choices]
        right = turn.basis.correct
        yield row | {
            "value": _json(reply.value),
            "kind": turn.step.kind,
            "choice": KINDS[turn.step.kind].words(turn.step, reply.value),
            "right_value": right,
            "right_choice": None if right is None else labels[right],
            "as_good": _json(turn.basis.as_good) if turn.basis.as_good else None,
            "zone": turn.step.zone,
            "score": reply.score,
            "seconds": reply.seconds,
            "server_seconds": round(turn.seconds_until(reply.time), 3),
            "answered_at": clock(reply.time),
            "test": named[turn.basis.block] if measures.is_tested(turn) else "",
            "item": turn.basis.item,
            "confidence": rated.get(turn.step.number),
        }


def demonstrations(study: Frozen, session: Record) -> Iterator[Row]:
    aborts = [event for event in session.events if event.kind == "aborted"]
    for turn in session.turns:
        if turn.step.kind == "demonstration":
            start = turn.step.frames[0].robot
            reasons = [event.detail for event in aborts if event.number == turn.step.number]
            yield where(session, turn) | {
                "taught": turn.basis.taught,
                "method": study.method(session.member.arm, turn.basis),
                "column": start and start.column,
                "row": start and start.row,
                "states": _json(turn.basis.states),
                "actions": _json([choice.label for choice in turn.step.choices]),
                "route": _json(turn.step.route) if turn.step.route else None,
                "corrects": _json(turn.basis.corrects),
                "text": turn.step.text,
                "reason": turn.basis.reason,
                "delivery": turn.reply and turn.reply.delivery,
                "aborts": len(reasons),
                "abort_reasons": _json(reasons),
                "seconds": turn.reply and turn.reply.seconds,
            }


def drawings(study: Frozen, session: Record) -> Iterator[Row]:
    for row, turn, reply in answered(session):
        if turn.step.start and turn.step.goal and (found := reply.finding):
            yield row | {
                **dict(zip(("start_x", "start_y"), turn.step.start, strict=True)),
                **dict(zip(("goal_x", "goal_y"), turn.step.goal, strict=True)),
                "drawn": _json(lines.as_places(np.array(reply.value))),
                "route": _json(turn.basis.route),
                "right": found.right,
                "shows": _json(found.shows),
                "refutes": _json(found.refutes),
                "fault": found.fault,
                **dict(zip(("x", "y"), found.place or (None, None), strict=True)),
                "finding": wording.finding(found, session.descriptions(row["task"], study)),
                "seconds": reply.seconds,
            }


def mistakes(study: Frozen, session: Record) -> Iterator[Row]:
    for task in study.tasks:
        for lesson in session.lessons():
            for found in found_mistakes(lesson, task, session.descriptions(task, study)):
                yield who(session) | {"task": task, "candidate": found.name} | vars(found)


def survey(study: Frozen, session: Record) -> Iterator[Row]:
    for turn in filter(measures.is_survey, session.turns):
        for position, field, key, text in measures.answered(turn):
            yield where(session, turn) | {
                "survey": turn.basis.section,
                "field": field.name,
                "question": field.label,
                "kind": field.kind,
                "options": field.options,
                "anchors": field.anchors,
                "option": field.options.index(text) + 1 if text in field.options else None,
                "answer": text.strip().replace(",", ".") if field.kind in NUMERIC else text,
                "position": position,
                "subscale": key.subscale,
                "reversed": key.reverse,
                "points": answer_key.points(field, text, key.reverse),
            }


def rankings(study: Frozen, session: Record) -> Iterator[Row]:
    for row, turn, reply in answered(session):
        if turn.step.kind == "ranking" and isinstance(reply.value, tuple):
            suggested = [choice.label for choice in turn.step.choices]
            deleted = [(None, text) for text in suggested if text not in reply.value]
            for rank, text in [*enumerate(reply.value, start=1), *deleted]:
                place = suggested.index(text) + 1 if text in suggested else None
                origin = {"origin": "suggested" if place else "own", "suggestion": place}
                yield row | {"rank": rank, "objective": text} | origin


def scores(study: Frozen, session: Record) -> Iterator[Row]:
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


def assessments(study: Frozen, session: Record) -> Iterator[Row]:
    for row, _, reply in answered(session):
        if view := reply.assessment:
            yield row | vars(view) | {"probability": view.belief[view.taught]}


def beliefs(study: Frozen, session: Record) -> Iterator[Row]:
    for row in assessments(study, session):
        for candidate, probability in row["belief"].items():
            yield row | {"candidate": candidate, "probability": probability}


def candidates(study: Frozen) -> Iterator[Row]:
    for task, summary in study.tasks.items():
        for name, description in summary.descriptions.items():
            robot = name == summary.robot
            yield {"task": task, "candidate": name, "description": description, "robot": robot}


def verdicts(study: Frozen, session: Record) -> Iterator[Row]:
    for verdict in session.verdicts:
        yield (
            who(session)
            | vars(verdict)
            | {
                "step": verdict.number,
                "first_step": verdict.began,
                "ended_at": clock(verdict.time),
            }
        )


def versions(versions: Sequence[Frozen]) -> Iterator[Row]:
    for number, version in enumerate(versions, start=1):
        for change in version.changes or [""]:
            yield {
                "version": number,
                "edition": version.edition,
                "served_at": clock(version.time),
                "change": change,
            }


OF_EACH_PERSON: dict[str, Callable[[Frozen, Record], Iterator[Row]]] = {
    rows.__name__: rows
    for rows in (
        participants,
        answers,
        demonstrations,
        drawings,
        mistakes,
        survey,
        rankings,
        scores,
        assessments,
        beliefs,
        verdicts,
        subscales,
        checks,
    )
}


def _ready(session: Record) -> bool | None:
    standing = session.standing
    return standing.status == READY if standing and standing.finished else None


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
