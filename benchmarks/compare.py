"""Time and memory of `pps compare` on an hour of a made-up robot's recordings, in each storage.

python benchmarks/compare.py [TASK]

The recording has /tf at 50 Hz, a localiser's link at 10 Hz, and scans of 720 beams at 10 Hz.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from pps_core import load_task
from pps_core.maps import lines

sys.path.insert(0, str(Path(__file__).parents[1] / "test"))
from bags.recorder import drive, record, scans, tf

SECONDS, REST = 3600, 4.0


def tour(name: str) -> list[np.ndarray]:
    """Routes from one random place to the next, for an hour at 0.5 m/s."""
    task, rng = load_task(name), np.random.default_rng(0)
    parts = task.site.planner.parts()
    places = task.site.planner.nodes[parts == np.bincount(parts).argmax()]
    routes, here = [], rng.choice(places)
    while sum(lines.length(route) / 0.5 + REST for route in routes) < SECONDS:
        if lines.length(route := task.route(here, rng.choice(places))) > 4:
            routes.append(route)
            here = route[-1]
    return routes


def main() -> None:
    name = sys.argv[1] if sys.argv[1:] else "routes"
    routes = tour(name)
    track = drive(routes, REST, rate=50)
    for storage in "mcap", "sqlite3":
        with TemporaryDirectory() as scratch:
            bag = record(Path(scratch, "bag"), tf(track), scans(track, 720), storage=storage)
            size = sum(file.stat().st_size for file in bag.iterdir()) / 1e6
            words = ["compare", name, str(bag), "--json", f"--out={scratch}/trips.png"]
            began = time.perf_counter()
            run = subprocess.Popen(
                [sys.executable, "-m", "pps_core.cli", *words],
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
            )
            result, usage = json.load(run.stdout), os.wait4(run.pid, 0)[2]
            print(
                f"{storage:8}{size:4.0f} MB on disk: {time.perf_counter() - began:.0f} s,"
                f" {usage.ru_utime + usage.ru_stime:.0f} s of CPU, {usage.ru_maxrss / 1024:.0f} MB;"
                f" {len(routes)} trips made, {result['trips']} found, {result['agreeing']} agree"
            )


if __name__ == "__main__":
    main()
