"""Whether each person is ready, on what evidence, and which mistakes remain."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from pps_core.scene import Floor
from pps_core.study.entries import Reply, Turn
from pps_core.study.log import Frozen
from pps_core.study.protocol import LONGEST_STEP
from pps_core.study.records import Record, Records

CERTIFYING = ("trace",)  # other methods count a demonstration as learnt without checking
MISSES_SHOWN = 4


@dataclass(frozen=True)
class Readiness:
    participant: str
    ready: bool
    why: str
    probability: float | None  # that the person believes in the taught policy, if any one fits
    right: int
    asked: int
    streak: int  # right answers in a row, at the end
    right_since: int  # since the last demonstration
    asked_since: int
    demonstrations: int
    minutes: float
    mistakes: list[tuple[str, float]]  # description, probability
    misses: list[str]  # the latest wrong answers that no later right one in that state made good


def readiness(records: Records, task: str) -> list[Readiness]:
    """Everyone in an arm whose method checks mastery with questions."""
    study = records.study
    return [
        _assess(study, session, task)
        for session in records.sessions
        if study.arms.get(session.member.arm) in CERTIFYING
    ]


def _assess(study: Frozen, session: Record, task: str) -> Readiness:
    answered = [(t, t.reply) for t in session.turns if t.reply and t.reply.assessment]
    answered = [(turn, reply) for turn, reply in answered if turn.basis.task == task]
    view = answered[-1][1].assessment if answered else None
    # Answers from before a software update say nothing of the policy that is taught now.
    answered = [
        (turn, reply) for turn, reply in answered if view and turn.basis.taught == view.taught
    ]
    marks = [reply.score for _, reply in answered if reply.score is not None]
    since = [
        reply.score for _, reply in takewhile(lambda p: p[1].score is not None, answered[::-1])
    ]
    status, summary = session.member.status, study.tasks[task]
    if view is None:
        why = "Has not begun."
    elif view.taught != summary.robot:
        why = "Has not been taught the robot's present policy."
    elif view.mastered:
        why = ""
    elif status == "done":
        why = "The time or the steps ran out before the answers showed mastery."
    else:
        why = "Is still training." if status == "active" else "Stopped before the end."
    if why and view and not view.fits:
        why += " The answers fit no known mistake; go through them together."
    return Readiness(
        session.member.participant,
        ready=not why,
        why=why or "The answers show mastery.",
        probability=view.belief[view.taught] if view and view.fits else None,
        right=marks.count(1),
        asked=len(marks),
        streak=len(list(takewhile(bool, reversed(marks)))),
        right_since=since.count(1),
        asked_since=len(since),
        demonstrations=len(answered) - len(marks),
        minutes=sum(min(reply.time - turn.time, LONGEST_STEP) for turn, reply in answered) / 60,
        mistakes=[(summary.descriptions[k], p) for k, p in view.mistakes.items()] if view else [],
        misses=list(dict.fromkeys(_misses(answered, summary.floor)))[-MISSES_SHOWN:],
    )


def _misses(answered: list[tuple[Turn, Reply]], floor: Floor | None) -> Iterator[str]:
    latest = {t.basis.states[0]: (t, reply) for t, reply in answered if reply.score is not None}
    for turn, reply in sorted(latest.values(), key=lambda pair: pair[0].step.number):
        if turn.basis.correct is not None and isinstance(reply.value, int) and not reply.score:
            frame, choices = turn.step.frames[0], turn.step.choices
            place = frame.caption.rstrip(".")
            if floor and frame.robot:
                x, y = floor.to_map(frame.robot.column, frame.robot.row)
                place = f"At ({x:.1f}, {y:.1f}) m" + f" ({place})" * bool(place)
            said, done = choices[reply.value].label, choices[turn.basis.correct].label
            yield f"{place}: chose “{said}”, not “{done}”."
