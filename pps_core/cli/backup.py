"""`pps backup`: a whole copy of a data folder."""

from pathlib import Path

import click

from pps_core.cli._shared import data_option
from pps_core.study.storage.backup import back_up


@click.command()
@data_option
@click.option("--out", type=Path, required=True, metavar="DIR", help="A new folder for the copy.")
def command(data: Path, out: Path) -> None:
    """Check and copy a data folder, also while its study runs."""
    click.echo(back_up(data, out))
