"""`pps export`: a study's data as CSV tables."""

from pathlib import Path

import click

from pps_core.cli._shared import data_option
from pps_core.study.analysis.export import export


@click.command()
@data_option
@click.option("--out", type=Path, default="export", metavar="DIR", help="Where the tables go.")
@click.option(
    "--deidentify",
    is_flag=True,
    help="Give people random labels, and leave out Prolific IDs, typed text and clock times.",
)
def command(data: Path, out: Path, deidentify: bool) -> None:
    """Write a study's data as CSV tables, with a codebook."""
    for path in export(data, out, deidentify=deidentify):
        click.echo(path)
