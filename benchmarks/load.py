"""How many participants one `pps serve` carries, each answering every two seconds.

Starts the real server on loopback, with its data on disk and its console open, and prints a table.
The clients share the machine, so their own delays count against the server.
CROWDS are the numbers of participants to try, until the server saturates.
"""

import asyncio
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import aiohttp
import click
import numpy as np

from pps_core.web.bots import Bot, Pace, make_bots
from pps_core.web.throttle import NEW_SESSIONS

TARGET = 0.1  # seconds from an answer to the next step, at the 95th percentile
TYPICAL = 2.0  # seconds between a participant's answers


@dataclass(frozen=True)
class Server:
    pid: int
    url: str
    console: str

    def peak_megabytes(self) -> float:
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) / 1000

    def cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


@contextmanager
def serving(study: str) -> Iterator[Server]:
    with tempfile.TemporaryDirectory(dir=".") as data:  # the system's may be in memory
        command = [sys.executable, "-m", "pps_core.cli", "serve", study, "--port", "0"]
        with subprocess.Popen([*command, "--data", data], stdout=subprocess.PIPE, text=True) as run:
            try:
                assert run.stdout
                url, console = re.findall(r"http://\S+", "".join(next(run.stdout) for _ in "123"))
                yield Server(run.pid, url, console)
            finally:
                run.terminate()


async def watch_console(link: str) -> None:
    url, token = link.split("#")
    async with aiohttp.ClientSession(headers={"Authorization": f"Bearer {token}"}) as http:
        while True:
            async with http.get(f"{url}api/overview", raise_for_status=True) as response:
                await response.read()
            await asyncio.sleep(2)


async def load(server: Server, seats: int, think: float, seconds: float) -> list[Bot]:
    """Keep `seats` participants at work: whoever finishes is followed by another."""
    bots: list[Bot] = []

    async def seat(index: int) -> None:
        await asyncio.sleep(random.Random(index).uniform(0, TYPICAL))
        while True:
            bots.append(bot := make_bots(server.url, 1, len(bots), Pace(think))[0])
            await bot.play()

    tasks = [asyncio.create_task(seat(index)) for index in range(seats)]
    tasks.append(asyncio.create_task(watch_console(server.console)))
    failed, _ = await asyncio.wait(tasks, timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
    for task in failed:
        task.result()
    return bots


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--study", default="paper")
@click.option("--answers", default=36_000, help="Offered in each run: 120 steps of 300 people.")
@click.argument("crowds", type=click.IntRange(1, 10_000), nargs=-1)
def main(study: str, answers: int, crowds: tuple[int, ...]) -> None:
    print("| Participants | Answers/s | p50 ms | p95 ms | p99 ms | Errors | CPU | Peak MB |")
    print("|---:|---:|---:|---:|---:|---:|---:|---:|")
    for crowd in crowds or (300, 600, 900, 1200, 1800, 2400):
        # One address may start only so many sessions, so a larger crowd is fewer, faster bots.
        seats = min(crowd, NEW_SESSIONS * 3 // 5)
        seconds = TYPICAL * answers / crowd
        with serving(study) as server:
            before, started = server.cpu_seconds(), time.monotonic()
            bots = asyncio.run(load(server, seats, TYPICAL * seats / crowd, seconds))
            cpu = (server.cpu_seconds() - before) / (time.monotonic() - started)
            megabytes = server.peak_megabytes()
        latencies = [latency for bot in bots for latency in bot.latencies]
        errors = sum(bot.retries + bool(bot.failure) for bot in bots)
        p50, p95, p99 = 1000 * np.percentile(latencies, [50, 95, 99])
        print(
            f"| {crowd} | {len(latencies) / seconds:.0f} | {p50:.1f} | {p95:.1f} | {p99:.1f} "
            f"| {errors} | {cpu:.0%} | {megabytes:.0f} |",
            flush=True,
        )
        if p95 > 1000 * TARGET:
            print(f"\nSaturated at {crowd}: p95 is over {1000 * TARGET:.0f} ms.")
            break


if __name__ == "__main__":
    main()
