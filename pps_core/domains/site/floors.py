"""The `floor` of a task file: a drawing, or a Nav2 map with its keep-out mask."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from pps_core.domains.site.grid import MAX_CELLS, Grid, Mask, to_boxes
from pps_core.errors import InputError
from pps_core.files import Document
from pps_core.scene import AREA_COLOURS, Area, Floor


@contextmanager
def at(document: Document, *keys: str | int) -> Iterator[None]:
    """Give the file, line and key to a mistake found inside."""
    try:
        yield
    except InputError as error:
        raise document.error(keys, str(error)) from None


def area(kind: str, label: str, cells: Mask) -> Area:
    return Area(kind, label[:1].upper() + label[1:], AREA_COLOURS[kind], to_boxes(cells))


def read_floor(document: Document) -> tuple[Grid, list[Mask], tuple[str, ...]]:
    """The grid, each separate region of the keep-out mask, and warnings."""
    floor = _drawing(document)
    return Grid(replace(floor, robot=document.data["robot"]["icon"]), metres=False), [], ()


def _drawing(document: Document) -> Floor:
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
        area(meaning["kind"], meaning.get("label", meaning["kind"]), marks == mark)
        for mark, meaning in legend.items()
        if (marks == mark).any()
    )
    return Floor(len(lines[0]), len(lines), areas, cell=float(given["cell"]))
