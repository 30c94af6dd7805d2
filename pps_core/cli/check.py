"""`pps check`: validate a task or a study, and draw a task."""

from collections.abc import Callable, Sequence
from pathlib import Path

import click

from pps_core.cli._shared import allow_code_option, picture_option
from pps_core.domains.concerns import Review
from pps_core.domains.registry import BUILT_IN, draw, review, task_of, task_path, write_card
from pps_core.domains.typos import typos
from pps_core.files import Document, read_yaml
from pps_core.spelling import match
from pps_core.study.definition import loader
from pps_core.study.definition.study import Study
from pps_core.study.definition.texts import gaps
from pps_core.teachable import Teachable


@click.command()
@click.argument("name", metavar="FILE")
@picture_option("FILE.preview.png")
@click.option("--picture/--no-picture", default=True, help="Whether to draw the task and its card.")
@allow_code_option
def command(name: str, out: Path | None, picture: bool, allow_code: bool) -> None:
    """Check a task or a study, and draw the task.

    FILE is a task file, a study file, or the name of a built-in one.
    """
    path = BUILT_IN.get(name) or loader.BUILT_IN.get(name) or task_path(name)
    document = read_yaml(path, {})
    _warn_of_typos(document)
    beside = Path(path.name) if path in (*BUILT_IN.values(), *loader.BUILT_IN.values()) else path
    if match("steps", document.data) or match("tasks", document.data):
        study = loader.study_of(document.typed(loader.SCHEMA), allow_code, _warn_of_typos)
        click.echo(f"Study {study.name}: {len(study.blocks)} steps; arms: {', '.join(study.arms)}.")
        _describe(study)
        if remark := gaps(study):
            click.echo(f"Note: {remark}")
        for key, task in study.tasks.items():
            _summarise(task)
            ending = f".{key}" * (len(study.tasks) > 1) + ".card.pdf"
            if picture and study.training:
                _card(task, beside.with_suffix(ending), [c.spell for c in study.languages])
        return
    task = task_of(document, allow_code)
    click.echo("\n".join(["", *_summarise(task).table]))
    out = out or beside.with_suffix(".preview.png")
    if picture and draw(task, out):
        click.echo(f"Drew {out}")
        _card(task, out.with_name(f"{path.stem}.card.pdf"), [str])


def _card(task: Teachable, path: Path, spells: Sequence[Callable[[str], str]]) -> None:
    if write_card(task, path, spells):
        click.echo(f"Wrote {path}, a card to print and hang by the robot")


def _warn_of_typos(document: Document) -> None:
    for typo in typos(document):
        click.echo(f"Warning: {typo}", err=True)


def _describe(study: Study) -> None:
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


def _summarise(task: Teachable) -> Review:
    found = review(task)
    for warning in found.warnings:
        click.echo(f"Warning: {warning}", err=True)
    click.echo(found.summary)
    for note in found.notes:
        click.echo(f"Note: {note}")
    return found
