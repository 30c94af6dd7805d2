"""A region of a mask as the `box` or `polygon` that a task file would give for it."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import ndimage

from pps_core.domains.routes.rasters import Rasters
from pps_core.domains.routes.zones import Mask, Zone
from pps_core.errors import InputError
from pps_core.maps import lines

MAX_CORNERS = 200
MARGIN = 4  # pixels by which an outline may be off


def shape_of(region: Zone, ground: Rasters, exact: bool) -> dict[str, Any]:
    """Unless it is `exact`, it may cover obstacles too, and a slanted side becomes one line.

    Where an exact outline has too many corners, it goes a little outside, and so loses no pixel.
    """
    floor, (rows, columns) = ground.floor, region.window
    cells = region.cells if exact else region.cells | ~ground.free[region.window]
    if cells.all():
        return {"box": region.corners(floor).round(9).tolist()}
    holes, _ = ndimage.label(ndimage.binary_fill_holes(region.cells) & ~region.cells)
    filled = np.pad(region.cells | (holes > 0) & ~np.isin(holes, holes[~cells]), MARGIN)
    for tolerance in (0, 1, 2, MARGIN)[not exact :]:  # pixels
        rims = _rims(ndimage.maximum_filter(filled, 2 * tolerance * exact + 1))
        outer, *others = (lines.simplified(rim - MARGIN, tolerance or 0.01) for rim in rims)
        # Each further rim is reached between the pixels, by a way that is then retraced.
        bends = [[rim[0, 0], outer[0, 1]] for rim in others]
        detours = [np.vstack([b, rim, b, outer[0]]) for b, rim in zip(bends, others, strict=True)]
        if len(corners := np.vstack([outer, *detours])[:-1]) <= MAX_CORNERS:
            places = np.add(corners, (columns.start, rows.start)) * floor.cell + floor.corners[0]
            return {"polygon": places.round(9).tolist()}
    raise InputError(
        f"{region.name!r} needs more than {MAX_CORNERS} corners; change it in an image editor"
    )


def _rims(cells: Mask) -> Iterator[lines.Floats]:
    """Closed lines of pixel corners, as column and row, round the cells and round their holes."""
    framed, onward = np.pad(cells, 1), defaultdict(list)
    sides = {
        ((0, 0), (1, 0)): framed[:-2, 1:-1],
        ((1, 0), (1, 1)): framed[1:-1, 2:],
        ((1, 1), (0, 1)): framed[2:, 1:-1],
        ((0, 1), (0, 0)): framed[1:-1, :-2],
    }
    for (start, end), neighbours in sides.items():
        for row, column in np.argwhere(cells & ~neighbours).tolist():
            onward[column + start[0], row + start[1]].append((column + end[0], row + end[1]))
    for corner in list(onward):
        rim = [corner]
        while onward[rim[-1]]:
            rim.append(onward[rim[-1]].pop())
        if len(rim) > 1:
            yield np.array(rim, dtype=float)
