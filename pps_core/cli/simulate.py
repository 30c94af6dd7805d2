"""`pps simulate`: compare teaching methods on simulated learners."""

import json
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import click
from tqdm import tqdm

from pps_core import InputError, load_task
from pps_core.cli._shared import allow_code_option
from pps_core.discrete.task import COMPUTED_VALUES
from pps_core.simulation import presentation, transfer, verdicts
from pps_core.simulation.comparison import compare
from pps_core.simulation.learners.kinds import BY_LIKENESS, KINDS
from pps_core.simulation.learners.traits import KINDS as TRAINEES
from pps_core.simulation.learners.traits import ON_ROUTES
from pps_core.simulation.lessons import Schedule
from pps_core.simulation.teachers import Teacher
from pps_core.spelling import fold
from pps_core.tutor import METHODS
from pps_core.tutor.methods import ROUTE_METHODS, methods_for

NEED_VALUES = ("highlights", "highlights_div", "disagreements")
NEED_RUNS = ("disagreements", "oracle")  # of other policies, or a mind that is made of them
TEACHERS = ("set_cover", *METHODS, "oracle")  # the first is the reference
LEARNERS = ("one_mistake", "several_mistakes")
RECORDED_LIMIT = 10
EPILOG = (
    f"Methods: {', '.join(METHODS)}, oracle.\n\nLearners: {', '.join(KINDS)}.\n\n"
    f"Learners in a training: {', '.join(TRAINEES)}.\n\n"
    f"On a route task, methods: {', '.join(ROUTE_METHODS)}. More learners: {', '.join(ON_ROUTES)}."
)


@click.command(epilog=EPILOG, context_settings={"show_default": True})
@click.argument("name", metavar="[TASK]", default="warehouse")
@click.option(
    "--method",
    "methods",
    multiple=True,
    metavar="NAME[:OPTION=VALUE,...]",
    help="Repeat for each method; the first is the reference.  [default: all]",
)
@click.option(
    "--learner",
    "learners",
    multiple=True,
    help=f"Repeat for each kind.  [default: {', '.join(LEARNERS)}]",
)
@click.option(
    "--training",
    is_flag=True,
    help="Count who is called ready, through retries and follow-ups.  [default: on a route task]",
)
@click.option("--runs", type=click.IntRange(2, 100_000), default=20, help="Learners of each kind.")
@click.option("--seed", type=click.IntRange(0, 2**32), default=0, help="The first learner's seed.")
@click.option(
    "--questions",
    type=click.IntRange(0, 1000),
    help="Ask this many before each demonstration.  [default: the method decides]",
)
@click.option(
    "--limit",
    type=click.IntRange(1),
    help=f"Most demonstrations.  [default: {Schedule.demonstrations}; on a bank {RECORDED_LIMIT}]",
)
@click.option("--horizon", default=Schedule.horizon, help="The most steps in a demonstration.")
@click.option("--jobs", type=click.IntRange(1), help="Processes.  [default: one for each core]")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="results",
    help="The folder for comparison.json and comparison.png.",
)
@allow_code_option
def command(
    name: str,
    methods: tuple[str, ...],
    learners: tuple[str, ...],
    training: bool,
    runs: int,
    seed: int,
    questions: int | None,
    limit: int | None,
    horizon: int,
    jobs: int | None,
    out: Path,
    allow_code: bool,
) -> None:
    """Compare teaching methods on simulated learners.

    TASK is a built-in task or a task file; by default warehouse. Every method teaches the same
    learners until they are right; in a training, until it gives its verdict. On a recording,
    they are tested afterwards on the episodes that are held out.
    """
    teachers = [Teacher.parse(label) for label in dict.fromkeys(methods)]
    task = load_task(name, allow_code=allow_code)
    training |= methods_for(task, False)["trace"].counts  # whose lesson has no other end
    bank = None if training else task.bank
    usual = LEARNERS + BY_LIKENESS * bool(bank and bank.feature_names)
    kinds = list(dict.fromkeys(map(fold, learners or usual)))
    limit = limit or (RECORDED_LIMIT if bank else Schedule.demonstrations)
    plan = Schedule(questions, demonstrations=limit, horizon=horizon)
    seeds = range(seed, seed + runs)
    if training:
        if plan != Schedule():
            raise InputError(
                "--questions, --limit and --horizon are not for a training or a route task"
            )
        teachers = teachers or [
            Teacher.parse(name) for name, model in methods_for(task, True).items() if model.counts
        ]
    elif not teachers:
        teachers = [Teacher.parse(method) for method in dict.fromkeys(TEACHERS)]
        teachers = [each for each in teachers if not (bank and each.method in NEED_RUNS)]
        if task.values is None:
            click.echo(f"Left out, as the task has no values: {', '.join(NEED_VALUES)}.", err=True)
            teachers = [teacher for teacher in teachers if teacher.method not in NEED_VALUES]
    valued = any(teacher.method in NEED_VALUES for teacher in teachers)
    if computed := not training and valued and task.computed_values:
        task = replace(task, computed_values=False)  # it is said once, under the table
    out.mkdir(parents=True, exist_ok=True)
    title = f"{task.title}: {len(task.names)} candidates, {runs} simulated learners of each kind"
    results: list[Any]
    with tqdm(total=len(teachers) * len(kinds) * runs, unit="lesson", leave=False) as bar:
        if training:
            results = verdicts.compare(task, teachers, kinds, seeds, jobs or -1, bar.update)
            table, figure = verdicts.table(results), verdicts.plot(results, title)
        elif bank:
            results = transfer.compare(task, teachers, kinds, seeds, plan, jobs or -1, bar.update)
            table, figure = transfer.table(task, results, plan), transfer.plot(results, title)
        else:
            results = compare(task, teachers, kinds, seeds, plan, jobs or -1, bar.update)
            table, figure = presentation.table(results, plan), presentation.plot(results, title)
    click.echo(f"{title}\n{table}" + f"\n\nNote: {COMPUTED_VALUES}." * computed)
    record = {
        "task": name,
        "simulated": True,
        "values_computed_by_pps": computed,
        "seeds": list(seeds),
        "plan": None if training else asdict(plan),
        "results": [asdict(result) for result in results],
    }
    (out / "comparison.json").write_text(json.dumps(record, indent=1), encoding="utf-8")
    figure.savefig(out / "comparison.png")
    click.echo(f"\nWrote {out / 'comparison.json'} and {out / 'comparison.png'}")
