"""Route tasks on Nav2's maps with random zones, for the benchmarks."""

import shutil
from pathlib import Path

import numpy as np
import yaml

from pps_core import load_task
from pps_core.domains.routes.navfn.terrain import pixels
from pps_core.domains.routes.starter import RouteStarter, write_route_site

RULES = "keep_out", "slow", "none"


def with_zones(maps: Path, name: str, count: int, seed: int, out: Path, masks: bool = True) -> Path:
    """A task with `count` boxes of 1.2 to 3.5 m a side, a third of them with each rule.

    They overlap no other typed zone and no keep-out region, and lie mostly on open floor.
    """
    shutil.rmtree(out, ignore_errors=True)
    given = (maps / f"{name}_{kind}.yaml" for kind in ("keepout", "speed") if masks)
    path = write_route_site(RouteStarter(maps / f"{name}.yaml", *given), out)
    site, rng = load_task(path).site, np.random.default_rng(seed)
    parts = site.planner.parts()
    nodes = site.planner.nodes[parts == np.bincount(parts).argmax()]
    taken, zones = site.mask == 100, []
    for attempt in range(200_000):
        if len(zones) == count:
            break
        half = rng.uniform(0.6, 0.6 + 1.15 * 0.9995**attempt, 2)
        box = (nodes[rng.integers(len(nodes))] + np.array([-half, half])).round(2)
        window = tuple(slice(*ends) for ends in pixels(site.floor, box))
        if not (taken[window] & ~site.walls[window]).any() and site.drivable[window].mean() > 0.7:
            taken[
                tuple(slice(*ends) for ends in pixels(site.floor, box + np.array([[-0.1], [0.1]])))
            ] = True
            zones.append(
                {
                    "name": f"zone {len(zones) + 1}",
                    "box": box.tolist(),
                    "rule": RULES[len(zones) % 3],
                }
            )
    assert len(zones) == count, f"only {len(zones)} zones fit"
    data = yaml.safe_load(path.read_text(encoding="utf-8")) | {"zones": zones, "goals": []}
    path.write_text(yaml.safe_dump(data, sort_keys=False), encoding="utf-8")
    return path
