"""Several teachers with the same simulated workers, on a route task."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby, product
from textwrap import fill

import numpy as np
from matplotlib.figure import Figure

from pps_core import estimates
from pps_core.domains.routes.task import RouteTask
from pps_core.estimates import Estimate
from pps_core.simulation.presentation import aligned, bar_panels
from pps_core.simulation.teachers import Teacher
from pps_core.simulation.trials import Report, trials
from pps_core.simulation.workers import SimulatedWorker, make_worker
from pps_core.tutor.routes import Correction, RuleQuestion, Trip

STEPS = 300  # the most in a lesson
UNSEEN = 20  # trips on which each worker is tried afterwards


@dataclass(frozen=True)
class RouteOutcome:
    """One whole lesson."""

    passed: bool
    right: bool  # whether the worker held no mistake at its end
    drawings: int
    choices: int
    corrections: int
    seconds: float
    predicted: float  # the share of unseen trips on which their beliefs lead the robot's way


@dataclass(frozen=True)
class RouteResult:
    """One teacher with one kind of worker."""

    learner: str
    method: str
    passed: Estimate
    passed_wrong: Estimate
    questions: float  # the median
    drawn: float  # the share of all questions
    minutes: Estimate
    predicted: Estimate
    outcomes: tuple[RouteOutcome, ...]  # one for each seed


def teach(task: RouteTask, teacher: Teacher, worker: SimulatedWorker, seed: int) -> RouteOutcome:
    tutor, counts, seen = teacher.tutor(task, worker, seed), Counter[type](), set()
    while counts.total() < STEPS and (step := tutor.next()) is not None:
        counts[type(step)] += 1
        if isinstance(step, Correction):
            worker.watch(step)
        else:
            tutor.answer(worker.answer(step))
            seen.add(step)
    # The same trips for every teacher: between any two places, and not only those that test a zone.
    pairs = np.random.default_rng([seed, 1]).choice(np.unique(task.pool.ends), (UNSEEN, 2))
    trips = [Trip(*map(tuple, task.pool.places[pair].tolist())) for pair in pairs]
    predicted = [worker.predicts(t.start, t.goal) for t in trips if t not in seen]
    steps = counts[Trip], counts[RuleQuestion], counts[Correction]
    return RouteOutcome(
        tutor.mastered, worker.right, *steps, tutor.seconds, float(np.mean(predicted))
    )


def compare(
    task: RouteTask,
    teachers: Sequence[Teacher],
    kinds: Sequence[str],
    seeds: Sequence[int],
    jobs: int = 1,
    progress: Report | None = None,
) -> list[RouteResult]:
    """Give every teacher the same worker for each kind and seed; see `trials`."""
    for kind, teacher in product(kinds, teachers):  # so that a mistake shows before the work starts
        teacher.tutor(task, make_worker(kind, task, 0), 0)
    found = trials(partial(_teach_kind, task), teachers, kinds, seeds, jobs, progress)
    return [summarise(kind, label, outcomes) for kind, label, outcomes, _ in found]


def summarise(kind: str, label: str, outcomes: Sequence[RouteOutcome]) -> RouteResult:
    passed = estimates.share([o.passed for o in outcomes])
    wrongly = estimates.share([o.passed and not o.right for o in outcomes])
    assert passed and wrongly
    questions = [o.drawings + o.choices for o in outcomes]
    return RouteResult(
        kind,
        label,
        passed,
        wrongly,
        float(np.median(questions)),
        sum(o.drawings for o in outcomes) / max(sum(questions), 1),
        estimates.mean([o.seconds / 60 for o in outcomes], least=0),
        estimates.mean([o.predicted for o in outcomes], least=0),
        tuple(outcomes),
    )


def table(results: Sequence[RouteResult]) -> str:
    header = ["passed", "passed, wrong", "questions", "drawn", "minutes", "predicted"]
    rows: list[list[str]] = []
    for learner, group in groupby(results, lambda result: result.learner):
        rows += [[], [learner, *header]]
        rows += [
            [
                f"  {r.method}",
                *(f"{share.value:.1%}" for share in (r.passed, r.passed_wrong)),
                f"{r.questions:g}",
                f"{r.drawn:.0%}",
                f"{r.minutes:.1f}",
                f"{r.predicted.value:.1%}",
            ]
            for r in group
        ]
    notes = (
        "passed, wrong: called ready while holding a mistake, of all. questions: the median."
        " minutes: of the whole lesson after its briefing, with 95% intervals. predicted: the"
        " unseen trips on which their beliefs then lead within 1 m of where the true rules do."
    )
    return f"{aligned(rows)}\n\n{fill(notes, 100)}"


def plot(results: Sequence[RouteResult], title: str) -> Figure:
    """Minutes and predictions, in a row of panels for each kind of worker."""

    def measures(result: RouteResult) -> tuple[Estimate, Estimate]:
        percents = (min(100 * share, 100) for share in vars(result.predicted).values())
        return result.minutes, Estimate(*percents)

    figure, axes = bar_panels(results, measures)
    axes[-1, 0].set_xlabel("Minutes in the lesson")
    axes[-1, 1].set_xlabel("Unseen trips predicted rightly afterwards (%)")
    figure.suptitle(f"{title}\nMeans and 95% intervals".replace("$", r"\$"), fontsize=11)
    return figure


def _teach_kind(task: RouteTask, teacher: Teacher, kind: str, seed: int) -> RouteOutcome:
    return teach(task, teacher, make_worker(kind, task, seed), seed)
