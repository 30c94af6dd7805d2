"""What it takes to record a large bank, and to serve it.

Records the example agent with the real `pps record`, and starts `pps serve` on the result. Each
participant fetches all the pictures of each step, with no cache, and answers at random.
"""

import asyncio
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import aiohttp
import click
import numpy as np
from load import TYPICAL, serving

from pps_core.web.bots import random_value

AGENT = Path(__file__).parents[1] / "examples/aisle/aisle.py"


def record(situations: int, folder: Path) -> None:
    options = ["--policy", f"{AGENT}:values", "--situations", str(situations), "--allow-code"]
    command = [sys.executable, "-m", "pps_core.cli", "record", "Aisle-v0", *options]
    subprocess.run([*command, "--out", folder], check=True)
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    disk = sum(path.stat().st_size for path in folder.iterdir())
    print(
        f"\nRecording: {used.ru_utime + used.ru_stime:.0f} s of CPU, a peak of"
        f" {used.ru_maxrss / 1000:.0f} MB, and {disk / 1e6:.1f} MB on the disk."
    )


async def take_part(url: str, number: int, steps: int, waits: dict[str, list[float]]) -> None:
    rng = random.Random(number)

    async def timed(what: str, route: str, body: object = None) -> aiohttp.ClientResponse:
        began = time.perf_counter()
        response = await http.request("POST" if body else "GET", url + route, json=body)
        await response.read()
        waits[what].append(time.perf_counter() - began)
        return response

    await asyncio.sleep(rng.uniform(0, TYPICAL))
    async with aiohttp.ClientSession(raise_for_status=True) as http:
        join = {"participant": f"p{number}", "key": "key", "simulated": True}
        session = await (await timed("steps", "api/sessions", join)).json()
        http.headers["Authorization"], step = f"Bearer {session['token']}", session["step"]
        while step["kind"] != "done" and step["number"] <= steps:
            for frame in step["frames"]:
                for address in (*frame["clip"], frame["image"]):
                    await timed("pictures", address)
            await asyncio.sleep(sum(frame["seconds"] for frame in step["frames"]) + TYPICAL)
            answer = {"number": step["number"], "value": random_value(step, rng)}
            step = await (await timed("steps", "api/answers", answer)).json()


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--situations", default=16_000, help="Of which about 10,000 are taught.")
@click.option("--bank", type=click.Path(path_type=Path), help="Serve this folder instead.")
@click.option("--people", default=50)
@click.option("--steps", default=15, help="For each of them.")
def main(situations: int, bank: Path | None, people: int, steps: int) -> None:
    waits: dict[str, list[float]] = {"steps": [], "pictures": []}

    async def crowd(url: str) -> None:
        await asyncio.gather(*(take_part(url, number, steps, waits) for number in range(people)))

    with tempfile.TemporaryDirectory() as folder:
        if not bank:
            record(situations, bank := Path(folder))
        with serving(str(bank / "study.yaml")) as server:
            starting = server.cpu_seconds()
            asyncio.run(crowd(server.url))
            print(
                f"Serving {people} people: {starting:.1f} s of CPU to start, then"
                f" {server.cpu_seconds() - starting:.1f} s; a peak of"
                f" {server.peak_megabytes():.0f} MB."
            )
    for what, seconds in waits.items():
        p50, p95 = 1000 * np.percentile(seconds, [50, 95])
        print(f"{len(seconds):,} {what}: p50 {p50:.1f} ms, p95 {p95:.1f} ms.")


if __name__ == "__main__":
    main()
