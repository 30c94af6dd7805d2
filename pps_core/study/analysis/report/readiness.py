"""Whether each person is ready, on what evidence, and which mistakes remain."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from pps_core.study.analysis.dataset import Record
from pps_core.study.participants.crew import Entry
from pps_core.study.participants.status import DUE, READY
from pps_core.study.records import Reply, StudyVersion, TaskSummary, Turn
from pps_core.study.storage.findings import (
    FoundMistake,
    ItemEvidence,
    described,
    found_mistakes,
    item_evidence,
    since_whole,
    situation,
)
from pps_core.tutor.routes import wording

CERTIFYING = ("trace",)  # other methods count a demonstration as learnt without checking
MISSES_SHOWN = 4


@dataclass(frozen=True)
class Readiness:
    participant: str
    ready: bool
    why: str
    probability: float | None = None  # that the person believes in the taught policy, if any fits
    right: int = 0
    asked: int = 0
    streak: int = 0  # right answers in a row, at the end
    right_since: int = 0  # since the last demonstration
    asked_since: int = 0
    demonstrations: int = 0
    minutes: float = 0.0
    mistakes: Sequence[tuple[str, float]] = ()  # that remain: description, probability
    corrected: Sequence[FoundMistake] = ()
    misses: Sequence[str] = ()  # the latest wrong answers that no later right one made good
    items: Sequence[ItemEvidence] = ()


def readiness(study: StudyVersion, session: Record, task: str) -> Readiness | None:
    """None unless the person's method checks mastery with questions."""
    arm, status = session.member.arm, session.member.status
    tutored = [t for t in session.turns if t.basis.task == task and t.reply and t.reply.assessment]
    method = tutored[-1].basis.method if tutored else study.arms.get(arm)
    if method not in CERTIFYING and not any(turn.basis.route for turn in tutored):
        return None
    if session.failed or (status == "done" and not tutored and not study.training):
        return None
    lessons, worker = since_whole(session.turns, session.events), session.status
    turns = next((each for each in lessons[::-1] if any(t.basis.task == task for t in each)), [])
    answered = [(t, t.reply) for t in turns if t.reply and t.reply.assessment]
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
    descriptions = described(session.turns, task, session.descriptions(task, study))
    summary = replace(study.tasks[task], descriptions=descriptions)
    if worker and worker.finished:
        why = "" if worker.status == READY else "Is due. " * (worker.status == DUE) + worker.why
    elif worker and status == "done":
        why = "The lesson gave no verdict."
    elif view is None:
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
    found = [f for each in lessons for f in found_mistakes(each, task, descriptions)]
    found = list({f.name: f for f in found}.values())
    remaining = {f.name: 0.0 for f in found if f.status == "remaining"} | (
        view.mistakes if view and not worker else {}
    )
    return Readiness(
        session.member.participant,
        ready=not why,
        why=why or "The answers show mastery.",
        probability=view.belief[view.taught] if view and view.fits and not worker else None,
        right=marks.count(1),
        asked=len(marks),
        streak=len(list(takewhile(bool, reversed(marks)))),
        right_since=since.count(1),
        asked_since=len(since),
        demonstrations=sum(turn.step.kind == "demonstration" for turn, _ in answered),
        minutes=sum(turn.seconds_spent(reply) for turn, reply in answered) / 60,
        mistakes=[(descriptions.get(k, k), p) for k, p in remaining.items()],
        corrected=[f for f in found if f.name not in remaining],
        misses=list(dict.fromkeys(_misses(answered, summary)))[-MISSES_SHOWN:],
        items=item_evidence(lessons, task),
    )


def of_crew(crew: Sequence[Entry], judged: Sequence[Readiness]) -> list[Readiness]:
    """Everyone on the crew page, under the same names and with the same verdicts."""
    known, found = {each.participant: each for each in judged}, []
    for worker in crew:
        id_, ready = worker.participant, worker.status == READY
        name = id_ if worker.name in ("", id_) else f"{worker.name} ({id_})"
        one = known.get(id_) or Readiness(id_, False, worker.why)
        why = one.why if one.ready == ready else worker.why
        found.append(replace(one, participant=name, ready=ready, why=why))
    return found


def _misses(answered: list[tuple[Turn, Reply]], task: TaskSummary) -> Iterator[str]:
    latest = {_subject(turn): (turn, reply) for turn, reply in answered if reply.score is not None}
    for turn, reply in sorted(latest.values(), key=lambda pair: pair[0].step.number):
        if reply.score:
            continue
        step, right, asked = turn.step, turn.basis.correct, _asked(turn, task)
        # A fact's choices may be places in a picture, whose letters mean nothing without it.
        is_pictured = turn.basis.item and (step.marks or (step.closeup and step.closeup.spots))
        if right is not None and isinstance(reply.value, int) and not is_pictured:
            said, done = step.choices[reply.value].label, step.choices[right].label
            yield f"{asked} This person chose “{said}”, not “{done}”."
        elif reply.finding:
            yield f"{asked} {wording.finding(reply.finding, task.descriptions)}"


def _asked(turn: Turn, task: TaskSummary) -> str:
    """Where a question is set, or else its words. A fact's title needs the text that it follows."""
    step = turn.step
    words = f"{step.text} {step.title}".strip() if turn.basis.item else step.title
    words = situation(step, task.floor) or words
    return words if words.endswith(("?", ".")) else f"{words}:"


def _subject(turn: Turn) -> Hashable:
    """Equal for questions on one fact, state, zone, rule or trip."""
    step, fact = turn.step, turn.basis.item.rpartition("#")[0]
    return fact, turn.basis.states, step.zone, step.rule, step.start, step.goal
