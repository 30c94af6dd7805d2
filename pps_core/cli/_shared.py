"""The options, and the wait for Ctrl-C, that several commands have."""

import math
import signal
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

PICTURES = (".png", ".pdf", ".svg")

allow_code_option = click.option(
    "--allow-code", is_flag=True, help="Let task files import the code that they name."
)
data_option = click.option(
    "--data", type=Path, required=True, metavar="DIR", help="The study's data folder."
)


class Number(click.FloatRange):
    """Click's own range lets NaN pass."""

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> float:
        if math.isnan(number := super().convert(value, param, ctx)):
            self.fail("give a number", param, ctx)
        return number


def picture_option(default: str) -> Callable[[Any], Any]:
    def checked(_: click.Context, __: click.Parameter, path: Path | None) -> Path | None:
        if path and path.suffix.lower() not in PICTURES:
            raise click.BadParameter(f"end it in one of {', '.join(PICTURES)}")
        return path

    return click.option(
        "--out",
        type=click.Path(dir_okay=False, path_type=Path),
        callback=checked,
        help=f"The picture: PNG, PDF or SVG.  [default: {default}]",
    )


def catch_signals(*numbers: int) -> Callable[[], None]:
    """From now on these do not end the process. Gives a function that waits for one of them."""
    caught: list[int] = []  # not an Event: a handler that set one could deadlock on its lock
    for number in numbers:
        signal.signal(number, lambda which, _: caught.append(which))

    def wait() -> None:
        while not caught:
            time.sleep(0.1)

    return wait
