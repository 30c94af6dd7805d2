"""From an answer to the next step through ROS, beside the same study under `pps serve`.

    python benchmarks/ros_latency.py

One tablet at a time answers the `paper` study at random over HTTP, with all five nodes running.
Each time holds HTTP, DDS both ways, the tutor and the write to disk. Target: p95 under 50 ms.
"""

import asyncio
import sys
import tempfile
from pathlib import Path

import numpy as np

from pps_core.web.bots import Pace, make_bots

sys.path.insert(0, str(Path(__file__).parents[1] / "test"))

SESSIONS = 10


def measure(name: str, url: str) -> None:
    times: list[float] = []
    for bot in make_bots(url, SESSIONS, seed=0, pace=Pace(think=0.02)):
        asyncio.run(bot.play())
        assert bot.finished, bot.failure
        times += bot.latencies
    p50, p95, p99 = 1000 * np.percentile(times, [50, 95, 99])
    first, last = (1000 * np.median(part) for part in (times[:200], times[-200:]))
    print(
        f"{name:<10} {len(times)} answers: p50 {p50:.1f} ms, p95 {p95:.1f} ms, p99 {p99:.1f} ms;"
        f" median of the first 200 {first:.1f} ms, of the last {last:.1f} ms"
    )


def main(folder: Path) -> None:
    from ros import workspace

    workspace.activate()
    from ros.graph import Graph
    from ros.lab import Lab
    from serving import Server

    with Graph(folder) as graph:
        lab = Lab(graph, "paper", robot="sim")
        measure("ROS", lab.start("study", "tablet", "scene", "driver", "sim_robot").ready().url)
    server = Server(folder / "serve", "paper").start()
    try:
        measure("pps serve", server.url)
    finally:
        server.stop()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
