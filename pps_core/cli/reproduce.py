"""`pps reproduce`: redraw the results of both papers."""

import json
from pathlib import Path

import click
from tqdm import tqdm

from pps_core.simulation.papers.figures import FIGURES


@click.command(context_settings={"show_default": True})
@click.option(
    "--only",
    multiple=True,
    type=click.Choice(list(FIGURES), case_sensitive=False),
    help="Repeat for each figure.  [default: all]",
)
@click.option(
    "--runs",
    type=click.IntRange(2, 10_000),
    default=20,
    help="Simulated users with each prior, in Figures 4 and 5.",
)
@click.option("--seed", type=click.IntRange(0, 2**32), default=0, help="The first user's seed.")
@click.option(
    "--format",
    "suffix",
    type=click.Choice(["png", "pdf", "svg"], case_sensitive=False),
    default="png",
    help="Of the pictures.",
)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="results",
    help="The folder for the pictures, and for their numbers as JSON.",
)
def command(only: tuple[str, ...], runs: int, seed: int, suffix: str, out: Path) -> None:
    """Redraw the papers' results with simulated users.

    These are Figures 4, 5 and 8 of "PPS: Personalized Policy Summarization", and the schoolyard
    curves of "Evaluating Posterior Probabilities of Mental Models".
    """
    out.mkdir(parents=True, exist_ok=True)
    for name in tqdm(dict.fromkeys(only or FIGURES), unit="figure", leave=False):
        made = FIGURES[name](runs, seed)
        picture, numbers = out / f"{name}.{suffix}", out / f"{name}.json"
        made.figure.savefig(picture)
        numbers.write_text(json.dumps(made.numbers, indent=1), encoding="utf-8")
        tqdm.write(f"Wrote {picture} and {numbers}")
