"""`pps init`: a task and a study for a Nav2 map."""

import math
import shlex
from pathlib import Path

import click

from pps_core.domains.site import read_site
from pps_core.domains.site.starter import Starter, refuse_existing, write_site
from pps_core.errors import InputError
from pps_core.files.text import parse_number
from pps_core.study.definition import study_text

FILE = click.Path(path_type=Path)


def _metres(_: click.Context, option: click.Parameter, text: str) -> float:
    least = 0.01 if option.name == "cell" else 0
    try:
        length = parse_number(text)
    except InputError:
        length = math.nan
    if not least <= length <= 10:
        raise click.BadParameter(f"expected metres from {least} to 10, such as 0.5; got {text!r}")
    return length


@click.command(context_settings={"show_default": True})
@click.option("--map", "source", type=FILE, required=True, help="A Nav2 map's YAML file.")
@click.option("--cell", default="0.5", callback=_metres, metavar="METRES", help="A cell's side.")
@click.option("--keepout", type=FILE, help="A Nav2 keep-out mask's YAML file.")
@click.option("--radius", default="0.2", callback=_metres, metavar="METRES", help="The robot's.")
@click.option("--rules", type=click.IntRange(0, 1000), help="Example rules.  [default: up to 6]")
@click.option("--seed", type=click.IntRange(0), default=0, help="Picks the examples.")
@click.option("--out", type=FILE, required=True, help="The folder to write.")
def command(
    source: Path,
    cell: float,
    keepout: Path | None,
    radius: float,
    rules: int | None,
    seed: int,
    out: Path,
) -> None:
    """Write a task and a study for your Nav2 map, with examples to edit."""
    study = out / "study.yaml"
    refuse_existing(study)
    task = write_site(Starter(source, cell, keepout, radius, rules, seed), out)
    text = study_text("operator").replace("  site: warehouse", "  site: task.yaml")
    study.write_text(text, encoding="utf-8")
    site = read_site(task)
    for note in site.notes:
        click.echo(f"Warning: {note}", err=True)
    click.echo(
        f"Wrote {task} and {study}: {site.grid.floor.columns} x {site.grid.floor.rows} cells, "
        f"{len(site.goals)} example goals and {len(site.plan.rules)} rules.\n"
        f"Edit the task, and see it drawn:  pps check {shlex.quote(str(task))}\n"
        f"Train someone:                    pps serve {shlex.quote(str(study))}"
    )
