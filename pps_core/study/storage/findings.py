"""What the log says of one person's mistakes, for the console, the export and the report."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from pps_core.maps import lines
from pps_core.scene import Floor
from pps_core.study.messages import Step
from pps_core.study.records import Count, Event, Mistake, Refresher, TaskSummary, Turn
from pps_core.study.storage.schema import from_json
from pps_core.tutor.mastery import MISAPPLIED, MISSAID, TOLD

LIKELY = 0.5  # the probability after a wrong move at which an uncorrected mistake counts as found


@dataclass(frozen=True)
class FoundMistake:
    name: str  # of the candidate
    description: str
    step: int  # whose answer first showed it
    corrections: int
    status: str  # corrected or remaining


@dataclass(frozen=True)
class ItemEvidence:
    """One item on the evidence page."""

    truth: str
    marks: list[str]  # of each lesson that tested it, in order
    rule: str  # what the last of those asked of it
    met: bool


def lessons_of(turns: list[Turn], events: Sequence[Event]) -> list[list[Turn]]:
    """A person's turns, parted where each refresher or follow-up begins."""
    firsts = [1, *(event.number for event in events if event.kind == "refresher")]
    return [turns[a - 1 : b - 1] for a, b in pairwise([*firsts, len(turns) + 1])]


def plans_of(events: Sequence[Event]) -> list[Refresher]:
    """Of each of a person's lessons after the first."""
    return [from_json(event.detail, Refresher) for event in events if event.kind == "refresher"]


def since_whole(turns: list[Turn], events: Sequence[Event]) -> list[list[Turn]]:
    """Their last whole lesson and those after it. One that is only opened is left out."""
    kept: list[list[Turn]] = []
    for plan, lesson in zip([None, *plans_of(events)], lessons_of(turns, events), strict=True):
        if not kept or any(turn.reply and turn.reply.score is not None for turn in lesson):
            kept = [*kept, lesson] if plan and plan.focus else [lesson]
    return kept


def counts(turns: Sequence[Turn], task: str) -> dict[str, Count]:
    """Each item's latest, by name. Only a lesson by the mastery rule has any."""
    views = (t.reply.assessment for t in turns if t.basis.task == task and t.reply)
    return {count.name: count for view in views if view for count in view.counts}


def described(turns: Sequence[Turn], task: str, candidates: Mapping[str, str]) -> dict[str, str]:
    """The descriptions of a task's candidates, and the mistakes of its other items, by name."""
    return {name: count.mistake for name, count in counts(turns, task).items()} | dict(candidates)


def item_evidence(lessons: Sequence[Sequence[Turn]], task: str) -> list[ItemEvidence]:
    """From a whole lesson and those after it. Items that are not met come first."""
    history: dict[str, list[Count]] = {}
    for turns in lessons:
        for name, count in counts(turns, task).items():
            if count.marks or count.needs[0]:
                history.setdefault(name, []).append(count)
    found = [
        ItemEvidence(
            last.truth or f"Not: {last.mistake}",
            [c.marks for c in each],
            _rule(*last.needs, last.in_words),
            last.met,
        )
        for each in history.values()
        for last in each[-1:]
    ]
    return sorted(found, key=lambda item: item.met)


def _rule(answers: int, applied: int, in_words: bool) -> str:
    if not answers:
        return "none wrong"
    parts = [f"{applied} of them applied"] * bool(applied) + ["1 in words"] * in_words
    return ", ".join([f"{answers} right in a row", *parts])


def found_mistakes(
    turns: Sequence[Turn], task: str, descriptions: Mapping[str, str]
) -> list[FoundMistake]:
    """Each mistake about the policy taught last. Only a later answer shows one corrected."""
    assessed = [t for t in turns if t.basis.task == task and t.reply and t.reply.assessment]
    assessed = [turn for turn in assessed if turn.basis.taught == assessed[-1].basis.taught]
    find = _by_counts if counts(assessed, task) else _by_beliefs
    return find(assessed, descriptions)


def _by_counts(assessed: Sequence[Turn], descriptions: Mapping[str, str]) -> list[FoundMistake]:
    """Under the mastery rule: each item that was answered wrongly, and then explained."""
    task = assessed[0].basis.task
    latest, first = counts(assessed, task), dict[str, int]()
    for turn in assessed:
        for name, count in counts([turn], task).items():
            if {MISAPPLIED, MISSAID} & set(count.marks) and TOLD in latest[name].marks:
                first.setdefault(name, turn.step.number)
    return [
        FoundMistake(
            name,
            descriptions.get(name, latest[name].mistake),
            step,
            latest[name].marks.count(TOLD),
            "corrected" if latest[name].met else "remaining",
        )
        for name, step in first.items()
    ]


def _by_beliefs(assessed: Sequence[Turn], descriptions: Mapping[str, str]) -> list[FoundMistake]:
    """Under any other method: each candidate that a wrong answer showed, or made likely."""
    corrections = Counter(name for turn in assessed for name in turn.basis.corrects)
    first, remaining = dict[str, int](), set[str]()
    for turn in assessed:
        reply = turn.reply
        assert reply and reply.assessment
        held, shown, gone = reply.assessment.mistakes, set[str](), set[str]()
        if reply.finding:
            shown, gone = set(reply.finding.shows), set(reply.finding.refutes)
        elif reply.score == 0:
            shown = {name for name in held if held[name] >= LIKELY or name in corrections}
        elif reply.score == 1:
            gone = remaining
        first |= {name: turn.step.number for name in sorted(shown) if name not in first}
        remaining = remaining - (gone - set(held)) | shown
        if reply.assessment.mastered and reply.score == 1:
            remaining = set()
    return [
        FoundMistake(
            name,
            descriptions.get(name, name),
            step,
            corrections[name],
            "remaining" if name in remaining else "corrected",
        )
        for name, step in first.items()
    ]


def lesson_mistakes(
    turns: Sequence[Turn], tasks: Mapping[str, TaskSummary], refresher: Refresher | None
) -> Iterator[tuple[Mistake, bool]]:
    """Each mistake that one lesson found, and whether it was corrected."""
    added = {(p.task, p.name): p for p in refresher.added} if refresher else {}
    for task, summary in tasks.items():
        zones = {name: zone.name for zone in summary.zones for name in zone.mistakes}
        for found in found_mistakes(turns, task, summary.descriptions):
            usual = Mistake(task, zones.get(found.name, ""), found.name, found.description)
            yield added.get((task, found.name), usual), found.status == "corrected"


def situation(step: Step, floor: Floor | None) -> str:
    """Where a step is set, in a few words."""
    if step.start and step.goal:
        return f"From {lines.named(step.start)} to {lines.named(step.goal)} m"
    if not step.frames:
        return ""
    robot, caption = step.frames[0].robot, step.frames[0].caption.rstrip(".")
    if not (floor and robot):
        return caption
    place = f"At {lines.named(floor.to_map(robot.column, robot.row))} m"
    return f"{place} ({caption})" if caption else place
