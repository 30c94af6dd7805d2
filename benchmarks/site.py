"""Time and memory to build a task from Nav2's warehouse map, and from ten times the cells.

python benchmarks/site.py [FOLDER OF NAV2'S MAPS]
"""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

from pps_core import load_task
from pps_core.domains.site.starter import Starter, write_site

MAPS = Path(__file__).parents[2] / "shared" / "maps"
RULES = 75  # with 19 imagined rules, 5 mistakes about goals and the robot: 100 candidates
CELLS = 0.5, 0.158


def build(path: Path) -> str:
    began = time.perf_counter()
    task = load_task(path)
    seconds = time.perf_counter() - began
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    size = (
        f"{len(task.candidates.base):>9,} states, {len(task.names) + len(task.merged)} candidates"
    )
    return f"{size}: {seconds:5.1f} s, {megabytes:.0f} MB"


def main() -> None:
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
