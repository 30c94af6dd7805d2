"""`pps init`: a task and a study for a Nav2 map."""

import math
import shlex
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from pps_core.cli._shared import Number
from pps_core.domains.grid.reader import read_site
from pps_core.domains.grid.starter import Starter, write_site
from pps_core.domains.routes.reader import read_route_site
from pps_core.domains.routes.starter import RouteStarter, write_route_site
from pps_core.domains.starters import refuse_existing
from pps_core.errors import InputError
from pps_core.files.text import parse_number
from pps_core.study.definition.loader import study_for

FILE = click.Path(path_type=Path)
ONLY_FOR = {
    "grid": ("cell", "rules", "seed"),
    "nav2": ("speed", "params", "tree", "graph", "level", "vehicle_type", "fleet", "top_speed"),
}


def _metres(_: click.Context, option: click.Parameter, text: str | None) -> float | None:
    if text is None:
        return None
    least = 0.01 if option.name == "cell" else 0
    try:
        length = parse_number(text)
    except InputError:
        length = math.nan
    if not least <= length <= 10:
        raise click.BadParameter(f"expected metres from {least} to 10, such as 0.5; got {text!r}")
    return length


def _file(name: str, text: str, several: bool = False) -> Callable[[Any], Any]:
    """An option that names a file. Click alone would drop all but the last without a word."""

    def given(_: click.Context, __: click.Parameter, paths: tuple[Path, ...]) -> Any:
        if len(paths) > 1 and not several:
            raise InputError(f"{name} is given {len(paths)} times, and takes one file; keep one")
        return (paths if several else paths[0]) if paths else None

    return click.option(name, type=FILE, multiple=True, callback=given, help=text)


@click.command()
@click.option(
    "--planner",
    type=click.Choice(["nav2", "grid"], case_sensitive=False),
    help="Teach Nav2's routes, or moves on a grid.  [default: nav2; with --cell, grid]",
)
@_file("--map", "A Nav2 map's YAML file.")
@_file("--keepout", "A Nav2 keep-out mask's YAML file; once for each mask.", several=True)
@_file("--speed", "A Nav2 speed mask's YAML file.")
@_file(
    "--graph", "A route graph of nav2_route; or a VDMA LIF or Open-RMF layout, which needs no map."
)
@click.option("--level", help="Which of the layout's levels, if it has several.")
@click.option("--vehicle-type", help="Which of a LIF file's vehicle types.")
@click.option("--fleet", help="Which of an Open-RMF level's graphs, by number or name.")
@click.option(
    "--top-speed",
    type=Number(0.01, 100),
    metavar="M/S",
    help="A fleet robot's.  [default: the layout's highest limit; 1 if that may be lower]",
)
@_file(
    "--params",
    "The robot's nav2_params.yaml; a later one overrides an earlier one.  [default: Nav2's]",
    several=True,
)
@_file("--tree", "Its behaviour tree.  [default: the one that the parameters name, or Nav2's]")
@click.option(
    "--radius",
    callback=_metres,
    metavar="METRES",
    help="The robot's.  [default: as in the parameters; on a grid, 0.2]",
)
@click.option(
    "--cell",
    callback=_metres,
    metavar="METRES",
    help="A grid cell's side.  [default: 0.5, or less if the map needs it]",
)
@click.option(
    "--rules", type=click.IntRange(0, 1000), help="Example rules on a grid.  [default: up to 6]"
)
@click.option("--seed", type=click.IntRange(0), help="Picks those examples.  [default: 0]")
@click.option("--out", type=FILE, required=True, help="The folder to write.")
def command(planner: str | None, out: Path, **options: Any) -> None:
    """Write a task and a study for your Nav2 map, or your fleet's layout."""
    given = {name: value for name, value in options.items() if value is not None}
    grid = planner == "grid" if planner else "cell" in given
    other = "nav2" if grid else "grid"
    if stray := [name for name in ONLY_FOR[other] if name in given]:
        raise InputError(
            f"--{stray[0].replace('_', '-')} is only for --planner {other}; add that, or omit it"
        )
    if "map" not in given and "graph" not in given:
        raise click.UsageError("Missing option '--map'.")
    study = out / "study.yaml"
    refuse_existing(study)
    if not grid:
        task = write_route_site(RouteStarter(**given), out)
        routes = read_route_site(task)
        notes = (*(routes.conduct.concerns if routes.conduct else ()), *routes.notes)
        holds = f"{len(routes.zones)} zones from its files, to be named"
    else:
        if len(masks := given.pop("keepout", [None])) > 1:
            raise InputError("a grid takes one --keepout; keep one, or make a route task")
        task = write_site(Starter(keepout=masks[0], **given), out)
        site = read_site(task)
        notes, cells = site.notes, f"{site.grid.floor.columns} x {site.grid.floor.rows} cells"
        holds = f"{cells}, {len(site.goals)} example goals and {len(site.plan.rules)} rules"
    study.write_text(study_for("operator" if grid else "routes", task.name), encoding="utf-8")
    for note in notes:
        click.echo(f"Warning: {note}", err=True)
    click.echo(
        f"Wrote {task} and {study}: {holds}.\n"
        f"Name and draw its zones:  pps edit {shlex.quote(str(task))}\n"
        f"Check it, and see trips:  pps check {shlex.quote(str(task))}\n"
        f"Train someone:            pps serve {shlex.quote(str(study))}"
    )
