"""How often a training calls simulated people ready, on any kind of task."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby, product
from typing import Any, cast

import numpy as np
from matplotlib.figure import Figure

from pps_core import estimates
from pps_core.estimates import Estimate
from pps_core.simulation.learners.trainees import make_trainee
from pps_core.simulation.lessons import SimulatedLesson
from pps_core.simulation.presentation import annotated, bar_panels, percent
from pps_core.simulation.teachers import Teacher
from pps_core.simulation.trials import Report, trials
from pps_core.teachable import Teachable
from pps_core.tutor.routes import Trip

STEPS = 300  # the most in one try, as in a study file by default
TRIES = 10
FOLLOW_UPS = 3


@dataclass(frozen=True)
class Outcome:
    """One person's tries, and if they passed, their follow-ups."""

    passed: bool
    tries: int
    right: bool  # whether they held no mistake at the end of the day
    stayed: bool  # whether they then went through the follow-ups with no wrong answer
    questions: int
    drawings: int
    corrections: int
    seconds: float
    follow_up_seconds: float  # the first one's


@dataclass(frozen=True)
class Result:
    """One teacher with one kind of learner."""

    learner: str
    method: str
    passed: Estimate
    passed_at_once: Estimate
    passed_wrong: Estimate  # of all
    stayed: Estimate
    questions: float  # the median
    drawn: float  # the share of all questions
    minutes: Estimate
    outcomes: tuple[Outcome, ...]  # one for each seed


def train(task: Teachable, teacher: Teacher, learner: Any, seed: int) -> Outcome:
    """They take every try that is offered. Someone who is referred to their trainer gets none."""
    teacher = teacher.with_options(training=True)
    lesson, tries = SimulatedLesson(teacher.tutor(task, learner, seed), learner), 1
    while not lesson.run(STEPS) and tries < TRIES:
        tries += 1
    tutor, right = lesson.tutor, learner.right
    later: list[float] = []
    stayed = passed = tutor.mastered and tutor.certifies
    weak = [tally.item.name for tally in tutor.evidence if tally.misses]
    while stayed and len(later) < FOLLOW_UPS:
        fresh_seed = 2**32 * (len(later) + 1) + seed
        check = SimulatedLesson(teacher.tutor(task, learner, fresh_seed), learner)
        check.tutor.focus(weak=weak)
        learner.sleep()
        check.run(STEPS, demonstrations=1)
        stayed = not check.demonstrations
        later.append(check.tutor.seconds)
    drawings = sum(isinstance(question, Trip) for question in lesson.asked)
    steps = lesson.questions, drawings, lesson.demonstrations
    return Outcome(passed, tries, right, stayed, *steps, tutor.seconds, sum(later[:1]))


def compare(
    task: Teachable,
    teachers: Sequence[Teacher],
    kinds: Sequence[str],
    seeds: Sequence[int],
    jobs: int = 1,
    progress: Report | None = None,
) -> list[Result]:
    """Give every teacher the same learner for each kind and seed; see `trials`."""
    for kind, teacher in product(kinds, teachers):  # so that a mistake shows before the work starts
        teacher.with_options(training=True).tutor(task, make_trainee(kind, task, 0), 0)
    found = trials(partial(_train_kind, task), teachers, kinds, seeds, jobs, progress)
    return [summarise(kind, label, outcomes) for kind, label, outcomes, _ in found]


def summarise(kind: str, label: str, outcomes: Sequence[Outcome]) -> Result:
    flags = (
        (o.passed, o.passed and o.tries == 1, o.passed and not o.right, o.stayed) for o in outcomes
    )
    passed, at_once, wrongly, stayed = [
        cast(Estimate, estimates.share(each)) for each in zip(*flags, strict=True)
    ]
    questions = [o.questions for o in outcomes]
    return Result(
        kind,
        label,
        passed,
        at_once,
        wrongly,
        stayed,
        questions=float(np.median(questions)),
        drawn=sum(o.drawings for o in outcomes) / max(sum(questions), 1),
        minutes=estimates.mean([o.seconds / 60 for o in outcomes], least=0),
        outcomes=tuple(outcomes),
    )


def table(results: Sequence[Result]) -> str:
    header = ["ready", "at once", "ready, wrong", "stays", "questions", "drawn", "minutes"]
    rows: list[list[str]] = []
    for method, group in groupby(sorted(results, key=lambda r: r.method), lambda r: r.method):
        rows += [[], [method, *header]]
        rows += [
            [
                f"  {r.learner}",
                *(f"{s.value:.1%}" for s in (r.passed, r.passed_at_once, r.passed_wrong, r.stayed)),
                f"{r.questions:g}",
                f"{r.drawn:.0%}",
                f"{r.minutes:.1f}",
            ]
            for r in group
        ]
    notes = (
        f"Shares of all. ready: within {TRIES} tries. ready, wrong: while holding a mistake. stays:"
        f" ready, and no wrong answer in {FOLLOW_UPS} follow-ups. questions: the median. minutes:"
        " of all tries after the briefing, with 95% intervals."
    )
    return annotated(rows, notes)


def plot(results: Sequence[Result], title: str) -> Figure:
    """Minutes and verdicts, in a row of panels for each kind of learner."""
    measures = {
        "Minutes in the lesson": lambda result: result.minutes,
        "Called ready (%)": lambda result: percent(result.passed),
    }
    return bar_panels(title, results, measures)


def _train_kind(task: Teachable, teacher: Teacher, kind: str, seed: int) -> Outcome:
    return train(task, teacher, make_trainee(kind, task, seed), seed)
