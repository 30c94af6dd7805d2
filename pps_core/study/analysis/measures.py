"""What one person's answers come to: the names of their tests, their scores, gains and ratings."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from pps_core.study.records import Basis, Turn
from pps_core.study.steps import answer_key, fields
from pps_core.study.steps.survey import filled

ACTION, TASK, QUIZ = "Action-level", "Task-level", "Quizzes"
TESTED = {"action": ACTION, "teamwork": ACTION, "ranking": TASK}  # by section


@dataclass(frozen=True)
class Measure:
    """One number for each person."""

    task: str
    kind: str  # one of those above, or a subscale
    name: str = ""  # of its test or its survey
    condition: str = ""
    since: str = ""  # if it is a gain, the earlier test


def names(turns: Sequence[Turn]) -> dict[int, str]:
    """Of each block that is a test or a survey. Those that would be confused get numbers."""
    found: dict[int, str] = {}
    earlier: dict[tuple[str, ...], list[str]] = defaultdict(list)  # their conditions
    firsts = {t.basis.block: t for t in turns if is_tested(t) or is_survey(t)}
    for block, turn in sorted(firsts.items()):
        basis, kind = turn.basis, turn.step.kind
        stem = "test" if kind == "question" else basis.section
        alike = earlier[kind, stem, basis.task]
        alike += [] if basis.test else [basis.condition]
        number = sum(condition in ("", basis.condition) for condition in alike)
        found[block] = basis.test or (
            stem if (kind, number) == ("survey", 1) else f"{stem} {number}"
        )
    return found


def is_tested(turn: Turn) -> bool:
    return turn.basis.section in TESTED and turn.step.kind != "survey"


def is_survey(turn: Turn) -> bool:
    return turn.step.kind == "survey" and not turn.basis.rates


def chance(turn: Turn) -> float:
    """That a guess is right. For a drawing it is taken to be even."""
    choices = len(turn.step.choices)
    return (1 + len(turn.basis.as_good)) / choices if turn.step.kind == "question" else 0.5


def conditions(turns: Sequence[Turn]) -> list[str]:
    """In the order in which they were met."""
    return list(dict.fromkeys(turn.basis.condition for turn in turns if turn.basis.condition))


def measure_of(turn: Turn, named: dict[int, str]) -> Measure | None:
    """The one that a question counts towards."""
    basis = turn.basis
    if is_tested(turn):
        return Measure(basis.task, TESTED[basis.section], named[basis.block], basis.condition)
    return Measure(basis.task, QUIZ, "", basis.condition) if basis.section == "quiz" else None


def percentages(turns: Sequence[Turn]) -> dict[Measure, float]:
    """Each score, in the order of the file, and after it any gain that it shows."""
    marks, bases, named = defaultdict(list), dict[Measure, Basis](), names(turns)
    for turn in sorted(turns, key=lambda turn: turn.basis.block):
        if turn.reply and turn.reply.score is not None and (measure := measure_of(turn, named)):
            marks[measure].append(100 * turn.reply.score)
            bases.setdefault(measure, turn.basis)
    found = {}
    for measure, each in marks.items():
        found[measure] = round(fmean(each), 9)
        if before := _start(measure, bases):
            gain = round(found[measure] - fmean(marks[before]), 9)
            found[replace(measure, since=before.name)] = gain
    return found


def _start(measure: Measure, bases: dict[Measure, Basis]) -> Measure | None:
    """The test from which a gain counts."""
    wanted = bases[measure].gain
    alike = (
        other
        for other in bases
        if (other.task, other.kind) == (measure.task, measure.kind)
        and other.condition in (measure.condition, "")
        and wanted in (True, other.name)
    )
    first = next(alike, measure)
    return None if first == measure or measure.kind == QUIZ else first


def subscales(turns: Sequence[Turn]) -> dict[Measure, list[float | None]]:
    """The points of each one's items, with None for one that was skipped."""
    found, named = defaultdict(list), names(turns)
    for turn in sorted(filter(is_survey, turns), key=lambda turn: turn.basis.block):
        for _, field, key, text in filled(turn):
            if key.subscale:
                measure = Measure("", key.subscale, named[turn.basis.block], turn.basis.condition)
                found[measure].append(answer_key.points(field, text, key.reverse))
    return found


def mean_of(points: Sequence[float | None]) -> float | None:
    given = [each for each in points if each is not None]
    return round(fmean(given), 6) if given else None


def confidences(turns: Sequence[Turn]) -> dict[int, float]:
    """By the number of the step that was rated."""
    return {
        turn.basis.rates: fields.number(turn.reply.value[0])
        for turn in turns
        if turn.basis.rates and turn.reply and isinstance(turn.reply.value, tuple)
    }
