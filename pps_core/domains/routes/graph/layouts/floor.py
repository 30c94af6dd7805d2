"""Makes a map for a layout that has none: from its walls, or its drawing, or else plain."""

import math
from pathlib import Path

import numpy as np
import yaml
from PIL import Image, ImageDraw

from pps_core.domains.routes.graph.layouts.layout import Layout
from pps_core.errors import InputError
from pps_core.maps.lines import Floats
from pps_core.maps.map_files import UNMAPPED

MARGIN = 3.0  # metres of floor round the lanes
IN_VIEW = 8.0  # metres from them, within which walls are worth showing
FINE = 4_000  # square metres, up to which a pixel is 5 cm
WIDE = 40_000  # square metres, beyond which only the floor near the lanes is mapped
MOST_PIXELS = 16_000_000
WALL, CLEAR = 0.15, 0.7  # metres: a wall's thickness, and the width that is kept free for a lane
FREE, SOLID = 254, 0


def write_floor(layout: Layout, path: Path) -> None:
    """A Nav2 map's YAML file and image. Nothing on it bars a lane, a door or a landmark."""
    lanes = [edge.line for edge in layout.edges]
    if not lanes:
        raise InputError(f"{layout.path}: there is no edge that this vehicle may drive on")
    low, high = _bounds(np.vstack(lanes), layout)
    area = float(np.prod(high - low))
    cell = 0.05 if area <= FINE else 0.1 if area / 0.01 <= MOST_PIXELS else 0.2
    if area / cell**2 > MOST_PIXELS:
        size = " x ".join(f"{side:,.0f}" for side in high - low)
        raise InputError(f"{layout.path}: its lanes span {size} m; give its places in metres")
    columns, rows = np.ceil((high - low) / cell).astype(int).tolist()
    image = Image.new("L", (columns, rows), FREE if area <= WIDE else UNMAPPED)  # row 0 is south
    if not layout.walls and layout.drawing and layout.drawing.is_file():
        image.paste(SOLID, mask=_dark(layout, image.size, low, cell))
    pen = ImageDraw.Draw(image)

    def stroke(line: Floats, width: float, grey: int) -> None:
        places, half = (line - low) / cell - 0.5, max(width / cell, 3) / 2
        pen.line(places.ravel().tolist(), grey, round(2 * half))
        for x, y in places.tolist():
            pen.ellipse((x - half + 0.5, y - half + 0.5, x + half - 0.5, y + half - 0.5), grey)

    for line in lanes if area > WIDE else ():
        stroke(line, 2 * MARGIN, FREE)
    for wall in layout.walls:
        stroke(wall, WALL, SOLID)
    for door in layout.doors:
        stroke(door, max(WALL, 3 * cell) + 2 * cell, FREE)
    for landmark in layout.landmarks:
        stroke(np.array([landmark.at] * 2), 4 * cell, FREE)
    for line in lanes:
        stroke(line, max(CLEAR, 6 * cell), FREE)
    Image.fromarray(np.asarray(image)[::-1]).save(path.with_suffix(".png"))
    keys = {"image": path.with_suffix(".png").name, "resolution": cell, "negate": 0}
    keys |= {"origin": [*low.tolist(), 0.0], "occupied_thresh": 0.65, "free_thresh": 0.196}
    path.write_text(yaml.safe_dump(keys, sort_keys=False, default_flow_style=None), "utf-8")


def _bounds(lanes: Floats, layout: Layout) -> tuple[Floats, Floats]:
    low, high = lanes.min(axis=0), lanes.max(axis=0)
    if not layout.walls:
        return np.floor(low - MARGIN), np.ceil(high + MARGIN)
    walls = np.vstack(layout.walls).clip(low - IN_VIEW, high + IN_VIEW)
    held = np.vstack([walls, low - 1, high + 1])
    return np.floor(held.min(axis=0) - 0.5), np.ceil(held.max(axis=0) + 0.5)


def _dark(layout: Layout, size: tuple[int, int], low: Floats, cell: float) -> Image.Image:
    """Where the drawing is dark, on the map's pixels."""
    assert layout.drawing
    try:
        with Image.open(layout.drawing) as picture:
            paper = Image.new("RGBA", picture.size, "white")
            grey = Image.alpha_composite(paper, picture.convert("RGBA")).convert("L")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise InputError(f"{layout.drawing}: expected a whole picture: {error}") from None
    factor, shift = layout.placing
    coarser = max(math.floor(cell / abs(factor)), 1)
    ink = grey.point(lambda value: 255 * (value < 128)).reduce(coarser)
    step, start = cell / factor / coarser, (complex(*low) - shift) / factor / coarser
    back = step.real, -step.imag, start.real, -step.imag, -step.real, -start.imag
    laid = ink.transform(size, Image.AFFINE, back)  # type: ignore[attr-defined]
    return laid.point(lambda value: 255 * (value > 60))
