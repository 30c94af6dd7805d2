"""How well simulated learners predict a recorded agent in episodes that no lesson used."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby

import numpy as np
from matplotlib.figure import Figure

from pps_core import estimates
from pps_core.discrete.bank import Rows
from pps_core.discrete.task import Task
from pps_core.errors import InputError
from pps_core.estimates import Estimate
from pps_core.simulation.learners.kinds import make_learner
from pps_core.simulation.learners.policies import Learner
from pps_core.simulation.lessons import Schedule, SimulatedLesson
from pps_core.simulation.presentation import annotated, bar_panels, percent
from pps_core.simulation.teachers import Teacher
from pps_core.simulation.trials import Report, trials

MOST_TESTED = 1000  # situations


@dataclass(frozen=True)
class TransferOutcome:
    demonstrations: int
    questions: int
    before: float  # the share of held-out situations that the learner predicts, untaught
    predicted: float  # the same after the lesson
    balanced: float  # the same, with each of the agent's actions weighing equally
    passed: bool | None  # None if the method ignores answers


@dataclass(frozen=True)
class TransferResult:
    learner: str
    method: str
    demonstrations: Estimate
    questions: Estimate
    before: Estimate
    predicted: Estimate
    balanced: Estimate
    lead: Estimate  # in `predicted`, over the first method, with the same learners
    passed: Estimate | None
    predicted_by_passed: float | None
    outcomes: tuple[TransferOutcome, ...]


def teach(task: Task, teacher: Teacher, kind: str, seed: int, plan: Schedule) -> TransferOutcome:
    """One lesson of at most `plan.demonstrations`, between two tests that teach nothing."""
    before, _ = _scores(task, make_learner(kind, task, seed))
    learner = make_learner(kind, task, seed)
    tutor = teacher.tutor(task, learner, seed, plan.horizon)
    lesson = SimulatedLesson(tutor, learner)
    if plan.questions is None:
        lesson.run(plan.steps, plan.demonstrations)
    else:
        for _ in range(plan.demonstrations):
            lesson.round(plan.questions * teacher.asks)
    passed = tutor.mastered if teacher.asks and plan.questions is None else None
    return TransferOutcome(
        lesson.demonstrations, lesson.questions, before, *_scores(task, learner), passed
    )


def compare(
    task: Task,
    teachers: Sequence[Teacher],
    kinds: Sequence[str],
    seeds: Sequence[int],
    plan: Schedule,
    jobs: int = 1,
    progress: Report | None = None,
) -> list[TransferResult]:
    """Give every teacher the same learner for each kind and seed."""
    assert task.bank
    if not len(task.bank.held_out):
        raise InputError("no situation is held out to test on; raise `held_out` in the task file")
    task = replace(task, view=replace(task.bank, media={}))  # workers draw nothing
    for kind in kinds:  # so that a mistake shows before the work starts
        for teacher in teachers:
            teacher.tutor(task, make_learner(kind, task, seeds[0]), seeds[0]).demonstration()
    found = trials(partial(teach, task, plan=plan), teachers, kinds, seeds, jobs, progress)
    return [_summarise(*trial) for trial in found]


def table(task: Task, results: Sequence[TransferResult], plan: Schedule) -> str:
    header = ["demonstrations", "questions", "before", "predicts", "balanced", "lead", "passed"]
    rows: list[list[str]] = []
    for learner, group in groupby(results, lambda result: result.learner):
        rows += [[], [learner, *header, "who predict"], *map(_row, group)]
    actions = task.candidates.policy(task.robot)[_tested(task)]
    notes = (
        f"Means with 95% intervals, after at most {plan.demonstrations} demonstrations. before,"
        f" predicts: right answers, slips included, in {len(actions):,} situations of episodes that"
        f" no lesson used; the commonest action alone gets"
        f" {np.bincount(actions).max() / len(actions):.0%}. balanced: with each action weighing"
        f" equally, where one action gets {1 / len(set(actions)):.0%}. lead: points ahead of"
        f" {results[0].method}, with the same learners. passed: learners called ready, and what"
        " they predict."
    )
    return annotated(rows, notes)


def plot(results: Sequence[TransferResult], title: str) -> Figure:
    measures = {
        "Demonstrations": lambda result: result.demonstrations,
        "% of held-out situations predicted": lambda result: percent(result.predicted),
    }
    return bar_panels(title, results, measures)


def _tested(task: Task) -> Rows:
    """Evenly spread, so that each action keeps its share."""
    assert task.bank
    return np.sort(task.bank.held_out)[:: -(-len(task.bank.held_out) // MOST_TESTED)]


def _scores(task: Task, learner: Learner) -> tuple[float, float]:
    states = _tested(task)
    actions = task.candidates.policy(task.robot)[states]
    right = actions == [learner.answer(state) for state in states.tolist()]
    return float(right.mean()), float(np.mean([right[actions == a].mean() for a in set(actions)]))


def _summarise(
    kind: str, label: str, found: list[TransferOutcome], references: list[TransferOutcome]
) -> TransferResult:
    measures = "demonstrations", "questions", "before", "predicted", "balanced"
    ready = [outcome.predicted for outcome in found if outcome.passed]
    return TransferResult(
        kind,
        label,
        **{name: estimates.mean([getattr(o, name) for o in found], least=0) for name in measures},
        lead=estimates.difference(*([o.predicted for o in each] for each in (found, references))),
        passed=estimates.share([o.passed for o in found if o.passed is not None]),
        predicted_by_passed=float(np.mean(ready)) if ready else None,
        outcomes=tuple(found),
    )


def _row(result: TransferResult) -> list[str]:
    passed = result.passed
    return [
        f"  {result.method}",
        f"{result.demonstrations.value:.1f}",
        f"{result.questions.value:.0f}",
        f"{result.before.value:.0%}",
        f"{result.predicted:.0%}",
        f"{result.balanced.value:.0%}",
        f"{percent(result.lead):+.1f}",
        "-" if passed is None else f"{passed.value:.0%}",
        "-" if result.predicted_by_passed is None else f"{result.predicted_by_passed:.0%}",
    ]
