"""The `pps` command. Each public module here is one subcommand, and names it `command`."""

import importlib
import pkgutil
import warnings
from typing import Any

import click

from pps_core.errors import InputError


class Commands(click.Group):
    """Imports only the subcommand that runs, and reports a user's mistake in one line."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [m.name for m in pkgutil.iter_modules(__path__) if not m.name.startswith("_")]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        return importlib.import_module(f"{__name__}.{cmd_name}").command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Glyph")  # a letter that a picture's font lacks
                return super().invoke(ctx)
        except (InputError, OSError) as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=Commands)
def main() -> None:
    """Teach people what a robot will do."""
