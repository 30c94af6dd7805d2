"""`pps compare`: hold a robot's recordings against the routes that a task teaches."""

import json
from pathlib import Path
from typing import Any

import click

from pps_core.bags import report
from pps_core.bags.comparison import compare
from pps_core.bags.findings import findings
from pps_core.bags.recording import SOURCES, ReadOptions
from pps_core.cli._shared import Number, picture_option
from pps_core.domains.registry import BUILT_IN, load_task, task_path


@click.command()
@click.argument("name", metavar="TASK")
@click.argument("bags", metavar="BAG...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
@picture_option("TASK.compare.png")
@click.option("--picture/--no-picture", default=True, help="Whether to draw the trips.")
@click.option(
    "--source",
    type=click.Choice(SOURCES),
    help="The topic to read.  [default: the first of these that places the robot]",
)
@click.option(
    "--map-frame", default=ReadOptions.map_frame, show_default=True, help="The map's frame."
)
@click.option("--base-frame", help="The robot's frame.  [default: base_footprint or base_link]")
@click.option(
    "--pause",
    type=Number(0.5),
    default=ReadOptions.pause,
    show_default=True,
    help="The seconds at rest that end a trip.",
)
def command(
    name: str, bags: tuple[Path, ...], as_json: bool, out: Path | None, picture: bool, **how: Any
) -> None:
    """Compare a robot's recorded trips with a task's routes.

    TASK is a route task. Each BAG is a rosbag2 folder, or its .mcap or .db3 file, with /tf,
    /amcl_pose or /plan.
    """
    task = load_task(path := task_path(name), domain="route")
    comparison = compare(task, bags, ReadOptions(**how))
    found = findings(task.site, comparison)
    for note in comparison.notes:
        click.echo(f"Warning: {note}", err=True)
    if as_json:
        click.echo(json.dumps(report.as_data(comparison, found), indent=2))
    else:
        click.echo("\n".join(report.sentences(comparison, found)))
    if picture:
        from pps_core.bags.picture import draw_comparison

        beside = Path(path.name) if path in BUILT_IN.values() else path
        out = out or beside.with_suffix(".compare.png")
        draw_comparison(task.site, comparison, found, out)
        click.echo(f"Drew {out}", err=as_json)
