"""`pps check`: validate a task or a study, and draw a task."""

import warnings
from pathlib import Path

import click
import numpy as np

from pps_core.discrete.task import Task
from pps_core.domains.grid.review import concerns, remarks
from pps_core.domains.registry import BUILT_IN, task_of, task_path
from pps_core.domains.routes import review
from pps_core.domains.routes.task import RouteTask
from pps_core.domains.slips import slips
from pps_core.files import Document, read_yaml
from pps_core.spelling import match
from pps_core.study.definition import study as definition
from pps_core.study.definition import translation

LISTED = 200  # candidates
PICTURES = (".png", ".pdf", ".svg")


@click.command()
@click.argument("name", metavar="FILE")
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The task's picture: PNG, PDF or SVG.  [default: FILE.preview.png]",
)
@click.option("--picture/--no-picture", default=True, help="Whether to draw the task.")
@click.option("--allow-code", is_flag=True, help="Let a task file import the code that it names.")
def command(name: str, out: Path | None, picture: bool, allow_code: bool) -> None:
    """Check a task or a study, and draw the task.

    FILE is a task file, a study file, or the name of a built-in one.
    """
    if out and out.suffix.lower() not in PICTURES:
        raise click.BadParameter(f"end it in one of {', '.join(PICTURES)}", param_hint="--out")
    path = task_path(name) if name in BUILT_IN else definition.BUILT_IN.get(name) or task_path(name)
    document = read_yaml(path, {})
    _warn_of_slips(document)
    if match("steps", document.data) or match("tasks", document.data):
        study = definition.study_of(document.typed(definition.SCHEMA), allow_code, _warn_of_slips)
        click.echo(f"Study {study.name}: {len(study.blocks)} steps; arms: {', '.join(study.arms)}.")
        _describe(study)
        if remark := translation.gaps(study):
            click.echo(f"Note: {remark}")
        for task in study.tasks.values():
            _summarise(task)
        return
    task = task_of(document, allow_code)
    _summarise(task)
    if isinstance(task, Task):
        _list(task)
    else:
        _list_zones(task)
    if picture:
        from pps_core.domains.grid import preview
        from pps_core.domains.routes import preview as routes

        beside = Path(path.name) if path in BUILT_IN.values() else path
        out = out or beside.with_suffix(".preview.png")
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph")  # a letter that the font lacks
            (preview if isinstance(task, Task) else routes).draw_sheet(task, out)
        click.echo(f"Drew {out}")


def _warn_of_slips(document: Document) -> None:
    for slip in slips(document):
        click.echo(f"Warning: {slip}", err=True)


def _describe(study: definition.Study) -> None:
    for concern in study.concerns:
        click.echo(f"Warning: {concern}", err=True)
    for arm in study.arms if study.design.common() < len(study.blocks) else ():
        click.echo(f"Arm {arm}: {len(study.taken(arm))} steps; methods: {study.methods(arm)}.")
        for order in filter(None, study.orders(arm)):
            click.echo(f"  Order: {order}")
    for name, check in study.checks.items():
        count = max(
            sum(key.check == name for block in study.taken(arm) for key in block.keys)
            for arm in study.arms
        )
        click.echo(f"Check {name}: {check.rule.lower()} of {count}.")


def _summarise(task: Task | RouteTask) -> None:
    if isinstance(task, Task):
        layout = task.view.layout
        floor = f"{layout.floor.columns} x {layout.floor.rows} cells, " if layout else ""
        click.echo(
            f"{task.title}: {floor}{len(task.candidates.base):,} states "
            f"({len(task.states):,} can be asked about), {len(task.names):,} candidates."
        )
    else:
        site = task.site.floor
        click.echo(
            f"{task.title}: {site.columns * site.cell:.1f} x {site.rows * site.cell:.1f} m, for a"
            f" robot {2 * site.radius:.2f} m wide; {len(task.zones):,} zones and"
            f" {len(task.pool.ends):,} trips. What the robot senses on its way is not modelled."
        )
    for concern in concerns(task) if isinstance(task, Task) else review.concerns(task):
        click.echo(f"Warning: {concern}", err=True)
    for remark in remarks(task) if isinstance(task, Task) else ():
        click.echo(f"Note: {remark}")


def _list_zones(task: RouteTask) -> None:
    click.echo(f"\n{'tested by':22}rule")
    for index, zone in enumerate(task.zones[:LISTED]):
        click.echo(f"{review.testing(task, index):22}{zone.sentence}")
    if len(task.zones) > LISTED:
        click.echo(f"{'':22}and {len(task.zones) - LISTED:,} more")


def _list(task: Task) -> None:
    truth = task.candidates.policy(task.robot)[task.states]
    click.echo("\n  states  that differ from the robot, for a person who ...")
    for candidate, sentence in enumerate(task.descriptions[:LISTED]):
        count = np.count_nonzero(task.candidates.policy(candidate)[task.states] != truth)
        click.echo(f"{count:8,}  {sentence}  [{task.names[candidate]}]")
    if len(task.names) > LISTED:
        click.echo(f"{'':8}  and {len(task.names) - LISTED:,} more")
