"""`pps report`: a study's results as one HTML page."""

from pathlib import Path

import click

from pps_core.cli._shared import data_option
from pps_core.errors import InputError
from pps_core.study.analysis.report import report


@click.command()
@data_option
@click.option("--out", type=Path, default="report.html", metavar="FILE", help="The page to write.")
def command(data: Path, out: Path) -> None:
    """Write a study's results, or who is ready, as one HTML page."""
    if out.is_dir() or ".sqlite" in out.name:
        raise InputError(f"--out must name the page to write, such as report.html; got {out}")
    page = report(data)
    out.parent.mkdir(parents=True, exist_ok=True)
    out.write_text(page, encoding="utf-8")
    click.echo(out)
