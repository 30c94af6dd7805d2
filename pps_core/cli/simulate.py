"""`pps simulate`: compare teaching methods on simulated learners."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click
from tqdm import tqdm

from pps_core import InputError, RouteTask, load_task
from pps_core.files.text import fold
from pps_core.simulation import presentation, route_lessons, workers
from pps_core.simulation.comparison import compare
from pps_core.simulation.kinds import KINDS
from pps_core.simulation.lessons import Plan
from pps_core.simulation.teachers import Teacher
from pps_core.tutor import METHODS
from pps_core.tutor.methods import ROUTE_METHODS

NEED_VALUES = ("highlights", "highlights_div", "disagreements")
TEACHERS = ("set_cover", *METHODS, "oracle")  # the first is the reference
LEARNERS = ("one_mistake", "several_mistakes")
EPILOG = (
    f"Methods: {', '.join(METHODS)}, oracle.\n\nLearners: {', '.join(KINDS)}.\n\n"
    f"On a route task, methods: {', '.join(ROUTE_METHODS)}. Learners: {', '.join(workers.KINDS)}."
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
    "--learner", "learners", multiple=True, default=LEARNERS, help="Repeat for each kind."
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
    default=Plan.demonstrations,
    help="Demonstrations after which a run is unfinished.",
)
@click.option("--horizon", default=Plan.horizon, help="The most steps in a demonstration.")
@click.option("--jobs", type=click.IntRange(1), help="Processes.  [default: one for each core]")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="results",
    help="The folder for comparison.json and comparison.png.",
)
@click.option("--allow-code", is_flag=True, help="Let the task file import the code that it names.")
def command(
    name: str,
    methods: tuple[str, ...],
    learners: tuple[str, ...],
    runs: int,
    seed: int,
    questions: int | None,
    limit: int,
    horizon: int,
    jobs: int | None,
    out: Path,
    allow_code: bool,
) -> None:
    """Compare teaching methods on simulated learners.

    TASK is a built-in task or a task file; by default warehouse. Every method teaches the same
    learners until they are right; on a route task, until it gives its verdict.
    """
    kinds = list(dict.fromkeys(map(fold, learners)))
    teachers = [Teacher.parse(label) for label in dict.fromkeys(methods)]
    task = load_task(name, allow_code=allow_code)
    plan, seeds = Plan(questions, demonstrations=limit, horizon=horizon), range(seed, seed + runs)
    if on_routes := isinstance(task, RouteTask):
        if plan != Plan():
            raise InputError("--questions, --limit and --horizon are not for a route task")
        teachers = teachers or [Teacher.parse(method) for method in ROUTE_METHODS]
    elif not teachers:
        teachers = [Teacher.parse(method) for method in dict.fromkeys(TEACHERS)]
        if task.values is None:
            click.echo(f"Left out, as the task has no values: {', '.join(NEED_VALUES)}.", err=True)
            teachers = [teacher for teacher in teachers if teacher.method not in NEED_VALUES]
    out.mkdir(parents=True, exist_ok=True)
    size = f"{len(task.zones)} zones" if on_routes else f"{len(task.names)} candidates"
    title = f"{task.title}: {size}, {runs} simulated learners of each kind"
    results: list[Any]
    with tqdm(total=len(teachers) * len(kinds) * runs, unit="lesson", leave=False) as bar:
        if on_routes:
            results = route_lessons.compare(task, teachers, kinds, seeds, jobs or -1, bar.update)
            table, figure = route_lessons.table(results), route_lessons.plot(results, title)
        else:
            results = compare(task, teachers, kinds, seeds, plan, jobs or -1, bar.update)
            table, figure = presentation.table(results, plan), presentation.plot(results, title)
    click.echo(f"{title}\n{table}")
    record = {
        "task": name,
        "simulated": True,
        "seeds": list(seeds),
        "plan": None if on_routes else asdict(plan),
        "results": [asdict(result) for result in results],
    }
    (out / "comparison.json").write_text(json.dumps(record, indent=1), encoding="utf-8")
    figure.savefig(out / "comparison.png")
    click.echo(f"\nWrote {out / 'comparison.json'} and {out / 'comparison.png'}")
