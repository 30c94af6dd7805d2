"""The `floor` of a task file: a drawing, or a Nav2 map with its keep-out mask."""

import math
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from scipy import ndimage

from pps_core.errors import InputError
from pps_core.files import Document
from pps_core.language import capital, written
from pps_core.maps.cells import HAIR, MAX_CELLS, Grid, Mask, to_boxes
from pps_core.maps.map_files import OCCUPIED, Map, read_map
from pps_core.scene import AREA_COLOURS, Area, Box, Floor

MAX_ZONES = 2_000
REACH = 1.0  # metres
CELLS = (0.5, 0.4, 0.3, 0.25, 0.2, 0.15, 0.1)  # metres; the sizes that `fitting_cell` tries
ENOUGH = 0.5  # of a map's free space, for the robot to use


@dataclass(frozen=True, eq=False)
class MappedGrid:
    """A grid, and what else a map brings with it."""

    grid: Grid
    map: Path | None = None
    masked: tuple[tuple[Box, ...], ...] = ()  # each separate region of the keep-out mask
    notes: tuple[str, ...] = ()


def area(kind: str, label: str, cells: Mask) -> Area:
    return Area(kind, capital(label), AREA_COLOURS[kind], to_boxes(cells))


def read_floor(document: Document) -> MappedGrid:
    if "map" in document.data["floor"]:
        return _mapped(document)
    floor = replace(drawn_floor(document), robot=document.data["robot"]["icon"])
    return MappedGrid(Grid(floor, metres=False))


def map_grid(source: Map, cell: float, radius: float) -> Grid:
    """A whole map's cells. One is free if it holds no obstacle and the robot fits at its centre."""
    rows, columns = (math.ceil(n * source.resolution / cell - HAIR) for n in source.occupancy.shape)
    if rows * columns > MAX_CELLS:
        raise InputError(
            f"cells of {cell} m would number {rows * columns:,}, and the limit is {MAX_CELLS:,}; "
            "use larger cells"
        )
    floor = Floor(max(columns, 1), max(rows, 1), cell=cell, x=source.x, y=source.y)
    blocked = source.touched(source.obstacles, floor, max(radius - cell / 2, 0), beyond=True)
    if blocked.all():
        raise InputError(
            f"no cell of {cell} m is free for a robot of radius {radius} m; "
            "use smaller cells, or check the map's `negate` and thresholds"
        )
    return Grid(replace(floor, areas=(area("wall", "obstacle", blocked),)), metres=True)


def fitting_cell(source: Map, radius: float) -> float:
    """The largest of CELLS whose largest connected part keeps ENOUGH of the mapped free space.

    Failing that, the largest that keeps nearly as much as any does.
    """
    kept = {}
    for cell in CELLS:
        try:
            grid = map_grid(source, cell, radius)
        except InputError:  # nothing is free, or the cells are too many
            continue
        mapped = grid.free & ~source.touched(source.unmapped, grid.floor)
        kept[cell] = np.bincount(ndimage.label(grid.free)[0][mapped], minlength=1).max() * cell**2
        if kept[cell] >= ENOUGH * _mapped_area(source):
            return cell
    return next((cell for cell in kept if kept[cell] >= 0.8 * max(kept.values())), CELLS[0])


def _mapped_area(source: Map) -> float:
    return np.count_nonzero(~source.obstacles & ~source.unmapped) * source.resolution**2


def masked_cells(mask: Map, grid: Grid) -> Mask:
    return mask.touched(mask.occupancy == OCCUPIED, grid.floor)


def _mapped(document: Document) -> MappedGrid:
    given, robot = document.data["floor"], document.data["robot"]
    source = read_map(document.file("floor", "map"))
    with document.blaming("floor", "cell"):
        whole = map_grid(source, float(given["cell"]), robot["radius"])
    parts = ndimage.label(whole.free)[0]
    visited = []
    for index, goal in enumerate(document.data["goals"]):
        with document.blaming("goals", index, "at"):
            visited.append(parts[whole.cell(goal["at"])[::-1]])
    grid = Grid(replace(_cropped(whole.floor, np.isin(parts, visited)), robot=robot["icon"]), True)
    notes = source.notes()
    mapped = _mapped_area(source)
    if (kept := grid.free.sum() * grid.floor.cell**2) < ENOUGH * mapped:
        share = f"only {kept / mapped:.0%} of the map's free space"
        notes.append(f"the robot can use {share}; smaller cells may open narrow passages")
    ground = MappedGrid(grid, source.document.path, notes=tuple(notes))
    if "keepout" not in given:
        return ground
    mask = read_map(document.file("floor", "keepout"))
    with document.blaming("floor", "keepout"):
        return _with_mask(ground, mask)


def _with_mask(ground: MappedGrid, mask: Map) -> MappedGrid:
    """Masks often repeat the walls, so a region reaches across obstacles only for a short way."""
    floor, name = ground.grid.floor, mask.document.path.name
    painted = masked_cells(mask, ground.grid)
    cells, around = painted & ground.grid.free, np.ones((3, 3))
    joined = ndimage.binary_dilation(cells, around, math.ceil(REACH / floor.cell), painted)
    regions, count = ndimage.label(joined, around)
    if count > MAX_ZONES:
        raise InputError(f"{count:,} separate regions is over the limit of {MAX_ZONES:,}")
    notes = [*ground.notes, *mask.differences()]
    if not count:
        notes.append(f"{name}: the mask keeps the robot out of no free cell")
    if ((mask.occupancy > 0) & (mask.occupancy < OCCUPIED)).any():
        notes.append(f"{name}: partial costs are ignored; write them as slow zones")
    masked = tuple(to_boxes(cells & (regions == number)) for number in range(1, count + 1))
    return replace(ground, masked=masked, notes=tuple(notes))


def _cropped(floor: Floor, free: Mask) -> Floor:
    """The floor around `free`, with one cell to spare. All else in it becomes an obstacle."""
    rows, columns = np.nonzero(free)
    low, left = max(int(rows.min()) - 1, 0), max(int(columns.min()) - 1, 0)
    blocked = ~free[low : rows.max() + 2, left : columns.max() + 2]
    areas = (area("wall", "obstacle", blocked),) if blocked.any() else ()
    x, y = round(floor.x + left * floor.cell, 9), round(floor.y + low * floor.cell, 9)
    return replace(floor, columns=blocked.shape[1], rows=len(blocked), areas=areas, x=x, y=y)


def drawn_floor(document: Document) -> Floor:
    given, keys = document.data["floor"], ("floor", "drawing")
    legend = {"#": {"kind": "wall"}, **given["legend"]}
    lines = [line for text in given["drawing"].splitlines() if (line := "".join(text.split()))]
    if "keepout" in given:
        raise document.error(("floor", "keepout"), "a mask needs a `map`; on a drawing use zones")
    if not any("." in line for line in lines):
        raise document.error(keys, "nothing is free; draw each free cell as a dot")
    for number, line in enumerate(lines, start=1):
        if len(line) != len(lines[0]):
            widths = f"{len(line)} cells and the first has {len(lines[0])}"
            raise document.error(keys, f"row {number} from the top has {widths}; make them equal")
        if strange := sorted(set(line) - {".", *legend}):
            raise document.error(keys, f"row {number} holds {strange[0]!r}; add it to `legend`")
    if (count := len(lines) * len(lines[0])) > MAX_CELLS:
        raise document.error(keys, f"{count:,} cells is over the limit of {MAX_CELLS:,}")
    marks = np.array([list(line) for line in reversed(lines)])
    areas = tuple(
        area(meaning["kind"], written(meaning.get("label"), meaning["kind"]), marks == mark)
        for mark, meaning in legend.items()
        if (marks == mark).any()
    )
    return Floor(len(lines[0]), len(lines), areas, cell=float(given["cell"]))
