"""Several teachers with the same simulated learners."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from pps_core import estimates
from pps_core.discrete.captions import Captions
from pps_core.discrete.task import Task
from pps_core.estimates import Estimate
from pps_core.simulation.learners.kinds import make_learner
from pps_core.simulation.lessons import Effort, Schedule, teach
from pps_core.simulation.teachers import Teacher
from pps_core.simulation.trials import Report, trials


@dataclass(frozen=True)
class Result:
    """One teacher with one kind of learner. A mean is a lower bound if any run is unfinished."""

    learner: str
    method: str
    demonstrations: Estimate
    questions: Estimate
    seconds: Estimate
    unfinished: int
    demonstrations_ratio: Estimate | None  # to the first teacher, with the same learners
    seconds_ratio: Estimate | None
    passed_wrong: Estimate | None  # of all learners; None in fixed rounds
    passed_right: Estimate | None  # of those who were right when the teacher stopped
    none_fits: Estimate | None
    outcomes: tuple[Effort, ...]  # one for each seed


def compare(
    task: Task,
    teachers: Sequence[Teacher],
    kinds: Sequence[str],
    seeds: Sequence[int],
    plan: Schedule,
    jobs: int = 1,
    progress: Report | None = None,
) -> list[Result]:
    """Give every teacher the same learner for each kind and seed; see `trials`."""
    for kind in kinds:  # so that a mistake shows before the work starts
        learner = make_learner(kind, task, seeds[0])
        for teacher in teachers:
            teacher.tutor(task, learner, seeds[0], plan.horizon)
    view = Captions(len(task.candidates.base), layout=task.layout)  # workers draw nothing
    unseen = replace(task, view=view)
    found = trials(partial(teach, unseen, plan=plan), teachers, kinds, seeds, jobs, progress)
    return [summarise(*trial, plan) for trial in found]


def summarise(
    kind: str, label: str, outcomes: Sequence[Effort], references: Sequence[Effort], plan: Schedule
) -> Result:
    """Estimates from one teacher's lessons, and from another's with the same learners."""
    demonstrations, seconds = [o.demonstrations for o in outcomes], [o.seconds for o in outcomes]
    led = outcomes if plan.questions is None else []
    return Result(
        learner=kind,
        method=label,
        demonstrations=estimates.mean(demonstrations, least=0),
        questions=estimates.mean([o.questions for o in outcomes], least=0),
        seconds=estimates.mean(seconds, least=0),
        unfinished=sum(not o.finished for o in outcomes),
        demonstrations_ratio=estimates.ratio(
            demonstrations, [o.demonstrations for o in references]
        ),
        seconds_ratio=estimates.ratio(seconds, [o.seconds for o in references]),
        passed_wrong=estimates.share([o.passed_wrong for o in led]),
        passed_right=estimates.share([o.passed_right for o in led if o.right_at_end]),
        none_fits=estimates.share([o.none_fits for o in led]),
        outcomes=tuple(outcomes),
    )
