"""`pps bots`: simulated participants through the real HTTP routes."""

import asyncio
import time
from collections import Counter
from collections.abc import Sequence

import click
import numpy as np
from tqdm import tqdm

from pps_core.cli._shared import Number, allow_code_option
from pps_core.study.definition.check_answers import CheckAnswers
from pps_core.study.definition.loader import load_study
from pps_core.web.bots import Bot, Pace, make_bots, play_all

SECONDS = Number(0, 86_400)


@click.command()
@click.argument("url")
@click.option(
    "--count",
    type=click.IntRange(1, 5000),
    default=1,
    show_default=True,
    help="How many take the study at once.",
)
@click.option("--seed", default=0, show_default=True, help="Decides their random answers.")
@click.option("--think", type=SECONDS, default=Pace.think, help="Mean seconds before each answer.")
@click.option(
    "--patience",
    type=SECONDS,
    default=Pace.patience,
    show_default=True,
    help="Seconds to keep trying while the server is away.",
)
@click.option("--study", help="Its file, from which they pass its checks nine times in ten.")
@allow_code_option
def command(
    url: str,
    count: int,
    seed: int,
    think: float,
    patience: float,
    study: str | None,
    allow_code: bool,
) -> None:
    """Send simulated participants through the study at URL.

    They answer at random, and their data is marked as simulated. Exits with 0 if all finish.
    """
    url = url if "://" in url else f"http://{url}"
    check_answers = CheckAnswers(load_study(study, allow_code=allow_code)) if study else None
    bots = make_bots(url, count, seed, Pace(think, patience), check_answers)
    started = time.monotonic()
    asyncio.run(_play(bots))
    finished = sum(bot.finished for bot in bots)
    latencies = [seconds for bot in bots for seconds in bot.latencies]
    if latencies:
        click.echo(
            f"{finished} of {count} bots finished in {time.monotonic() - started:.1f} s: "
            f"{len(latencies)} answers, {sum(bot.retries for bot in bots)} retries"
        )
        p50, p95, p99, most = 1000 * np.percentile(latencies, [50, 95, 99, 100])
        click.echo(
            f"Answer to next step: p50 {p50:.1f} ms, p95 {p95:.1f} ms, p99 {p99:.1f} ms, "
            f"max {most:.1f} ms"
        )
    if finished < count:
        [(reason, _)] = Counter(bot.failure for bot in bots if bot.failure).most_common(1)
        raise click.ClickException(f"{count - finished} of {count} bots did not finish: {reason}")


async def _play(bots: Sequence[Bot]) -> None:
    playing = asyncio.create_task(play_all(bots))
    with tqdm(total=len(bots), unit="bot", disable=None, leave=False) as bar:
        while not playing.done():
            await asyncio.wait([playing], timeout=0.5)
            bar.n = sum(bot.finished for bot in bots)
            bar.set_postfix(
                answers=sum(len(bot.confirmed) for bot in bots),
                retries=sum(bot.retries for bot in bots),
            )
    await playing
