"""Writes a first task for a Nav2 map, in a folder that holds all that the task needs."""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path
from string import Template
from tempfile import TemporaryDirectory

import numpy as np

from pps_core.domains.grid.examples import example_goals, example_rules
from pps_core.domains.grid.model import Rule
from pps_core.domains.grid.reader import read_site
from pps_core.domains.starters import copy_map, refuse_existing
from pps_core.errors import InputError
from pps_core.maps.cells import Grid
from pps_core.maps.floors import fitting_cell, map_grid, masked_cells
from pps_core.maps.map_files import read_map

TEMPLATE = Path(__file__).with_name("starter.yaml")
USUAL_RULES = 6


@dataclass(frozen=True)
class Starter:
    """What `pps init` is told. Without `rules` there are up to six, as many as fit.

    Without `cell` it is 0.5 m, or less if the robot could otherwise use too little of the map.
    """

    map: Path
    cell: float | None = None
    keepout: Path | None = None
    radius: float = 0.2
    rules: int | None = None
    seed: int = 0


def write_site(starter: Starter, out: Path) -> Path:
    """Write `task.yaml`, with example goals and rules, and copies of the maps. Returns its path.

    The same seed gives the same task. No file is overwritten, and after an error none is left.
    """
    refuse_existing(out / "task.yaml", out / "map")
    with TemporaryDirectory() as scratch:
        _draft(starter, Path(scratch))
        shutil.copytree(Path(scratch, "map"), out / "map")
        return Path(shutil.copy(Path(scratch, "task.yaml"), out))


def _draft(starter: Starter, folder: Path) -> None:
    rng = np.random.default_rng(starter.seed)
    source = copy_map(read_map(starter.map), folder / "map" / "floor.yaml")
    cell = fitting_cell(source, starter.radius) if starter.cell is None else starter.cell
    grid = map_grid(source, cell, starter.radius)
    free = grid.free
    if starter.keepout:
        mask = copy_map(read_map(starter.keepout), folder / "map" / "keepout.yaml")
        free = free & ~masked_cells(mask, grid)
    cells = example_goals(free, ~source.touched(source.unmapped, grid.floor), rng)
    text = Template(TEMPLATE.read_text(encoding="utf-8")).safe_substitute(
        dict(zip(("pickup", "dropoff", "charger"), (grid.place(*c) for c in cells), strict=True)),
        title=json.dumps(starter.map.stem.replace("_", " ").capitalize()[:80]),
        keepout="keepout" if starter.keepout else "# keepout",
        cell=cell,
        radius=starter.radius,
    )
    path = folder / "task.yaml"
    path.write_text(text.replace("# $zones\n", ""), encoding="utf-8")

    site = read_site(path)
    wanted = USUAL_RULES if starter.rules is None else starter.rules
    rules = example_rules(site, wanted, rng)
    if (placed := sum(rule.kind != "none" for rule in rules)) < (starter.rules or 0):
        raise InputError(f"only {placed} rules fit on this map; use fewer, or smaller cells")
    rules.sort(key=lambda rule: (-rule.boxes[0][1], rule.boxes[0][0]))
    zones = "".join(_zone(site.grid, number, rule) for number, rule in enumerate(rules, start=1))
    path.write_text(text.replace("# $zones\n", zones), encoding="utf-8")


def _zone(grid: Grid, number: int, rule: Rule) -> str:
    [(column, row, width, height)] = rule.boxes
    box = [
        grid.place(column - 0.4, row - 0.4),
        grid.place(column + width - 0.6, row + height - 0.6),
    ]
    pace = f", pace: {rule.pace}" if rule.kind == "slow" else ""
    return f"  - {{name: zone {number}, box: {box}, rule: {rule.kind}{pace}}}\n"
