"""Time and memory to build a task from Nav2's warehouse map, and from ten times the cells or zones.

python benchmarks/site.py [FOLDER OF NAV2'S MAPS]
"""

import json
import random
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

from pps_core import load_task
from pps_core.domains.grid.starter import Starter, write_site

MAPS = Path(__file__).parents[2] / "shared" / "maps"
RULES = 75  # with 19 imagined rules, 5 mistakes about goals and the robot: 100 candidates
CELLS = 0.5, 0.158
ZONES, SIDE = (100, 1000), 64
KINDS = "keep_out", "slow", "one_way_east", "none"


def build(path: Path) -> str:
    began = time.perf_counter()
    task = load_task(path)
    seconds = time.perf_counter() - began
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    size = (
        f"{len(task.candidates.base):>9,} states, {len(task.names) + len(task.merged)} candidates"
    )
    return f"{size}: {seconds:5.1f} s, {megabytes:.0f} MB"


def by_zones(folder: Path) -> None:
    """An open floor with zones of one cell. Each zone adds one candidate. The time is the CPU's."""
    floor = {"drawing": ("." * SIDE + "\n") * SIDE}
    goals = [{"name": "dock", "at": [0, 0], "presence": "always"}]
    places = [[column, row] for column in range(1, SIDE, 2) for row in range(1, SIDE, 2)]
    random.Random(0).shuffle(places)
    for count in 1, *ZONES:  # the first only loads the libraries
        zones = [
            {"name": f"zone {number}", "box": [place, place], "rule": rule}
            for number, place, rule in zip(range(count), places, cycle(KINDS), strict=False)
        ]
        path = folder / "zones.yaml"
        path.write_text(json.dumps({"floor": floor, "goals": goals, "zones": zones}))
        began = time.process_time()
        load_task(path)
        if count in ZONES:
            print(f"{count:5,} zones on {SIDE} x {SIDE} cells: {time.process_time() - began:.2f} s")


def main() -> None:
    with TemporaryDirectory() as scratch:
        by_zones(Path(scratch))
    source = Path(sys.argv[1] if sys.argv[1:] else MAPS) / "warehouse.yaml"
    if not source.is_file():
        print(f"Skipped: there is no {source}; give the folder nav2_bringup/maps.")
        return
    with TemporaryDirectory() as scratch:
        path = write_site(Starter(source, CELLS[0], rules=RULES), Path(scratch))
        text = path.read_text()
        for cell in CELLS:
            for heading in ("false", "true"):
                changed = text.replace("heading: false", f"heading: {heading}")
                path.write_text(changed.replace(f"cell: {CELLS[0]}", f"cell: {cell}"))
                with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
                    print(f"{cell:5} m, heading {heading:5}", fresh.submit(build, path).result())


if __name__ == "__main__":
    main()
