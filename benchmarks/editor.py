"""CPU time of the site editor's operations on Nav2's maps, with their masks and 24 more zones.

python benchmarks/editor.py [FOLDER OF NAV2'S MAPS]
"""

import sys
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from pps_core.domains.routes.starter import RouteStarter, write_route_site
from pps_core.domains.routes.trips.places import working_part
from pps_core.editor import Editor
from pps_core.maps import lines

MAPS = Path(__file__).parents[2] / "shared" / "maps"
ZONES, ROUNDS = 24, 3


def measure(path: Path) -> dict[str, float]:
    times = defaultdict(list)

    def timed(what: str, work: Callable[..., Any], *arguments: Any) -> Any:
        began = time.process_time()
        result = work(*arguments)
        times[what].append(time.process_time() - began)
        return result

    editor = timed("open", Editor, path)
    trip = [thing.values["at"] for thing in editor.draft.things() if thing.kind == "goal"][:2]
    site = editor.draft.site.site
    nodes = site.planner.nodes[working_part(site)]
    boxes = [np.array([at, at + 0.6]).round(2) for at in nodes[lines.spread(nodes, 1, 2 * ZONES)]]
    for number, box in enumerate(boxes[-ZONES:]):
        rule = ("keep_out", "slow", "avoid")[number % 3]
        editor.add("zone", {"name": f"zone {number}", "box": box.tolist(), "rule": rule})
    for turn in range(1, ROUNDS + 1):
        moved = {"box": (boxes[-ZONES] + 0.1 * turn).round(2).tolist()}
        timed("move a zone", editor.change, "zone", "zone 0", moved)
        timed("the first route after it", editor.draft.route, *trip)
        timed("another route", editor.draft.route, *trip[::-1])
        timed("warnings", editor.draft.warnings)
    timed("save with masks", editor.save, True)
    return {what: median(seconds) for what, seconds in times.items()}


def main() -> None:
    maps = Path(sys.argv[1] if sys.argv[1:] else MAPS)
    if not maps.is_dir():
        print(f"Skipped: there is no {maps}; give the folder nav2_bringup/maps.")
        return
    for name in "depot", "warehouse":
        starter = RouteStarter(*(maps / f"{name}{end}.yaml" for end in ("", "_keepout", "_speed")))
        with TemporaryDirectory() as scratch:
            for what, seconds in measure(write_route_site(starter, Path(scratch))).items():
                print(f"{name:10}{what:26}{seconds:6.2f} s")


if __name__ == "__main__":
    main()
