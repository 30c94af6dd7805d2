"""Temporary obstacles: boxes on the floor that the robot knows of, and plans round."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pps_core.errors import InputError
from pps_core.maps import costmap, lines
from pps_core.maps.costmap import Inflation, Parameters
from pps_core.maps.lines import Floats
from pps_core.scene import Floor, Obstacle

MAX_OBSTACLES = 100


def checked(given: Any) -> tuple[Obstacle, ...]:
    """A caller's boxes, each from its south-west corner to its north-east one."""
    try:
        boxes = np.array(given, dtype=np.float64)
    except (TypeError, ValueError):
        boxes = np.empty(1)
    if not boxes.size:
        return ()
    if boxes.shape[1:] != (2, 2) or not np.isfinite(boxes).all() or len(boxes) > MAX_OBSTACLES:
        raise InputError(
            f"give up to {MAX_OBSTACLES} obstacles in a list, each a box as [[x0, y0], [x1, y1]]"
        )
    return tuple((low, high) for low, high in map(lines.as_places, np.sort(boxes, axis=1)))


def covered(floor: Floor, box: Obstacle | Floats, margin: int = 0) -> tuple[slice, slice]:
    """The rows and columns that a box touches, and `margin` more on each side."""
    low, high = ((np.array(box) - (floor.x, floor.y)) / floor.cell).round(6)[:, ::-1]
    first, stop = np.floor(low), np.maximum(np.ceil(high), np.floor(low) + 1)
    rows, columns = np.clip([first - margin, stop + margin], 0, (floor.rows, floor.columns)).T
    return slice(*map(int, rows)), slice(*map(int, columns))


def reach(floor: Floor, parameters: Parameters) -> int:
    """The pixels round an obstacle whose price it may raise."""
    radii = [layer.radius for layer in parameters.layers if isinstance(layer, Inflation)]
    return math.ceil(max(radii, default=0) / floor.cell) + 2


def priced(
    prices: NDArray[np.float32], floor: Floor, parameters: Parameters, boxes: tuple[Obstacle, ...]
) -> NDArray[np.float32]:
    """The robot's prices once it has seen the boxes, which Nav2 inflates as it does walls."""
    prices = prices.copy()
    for box in boxes:
        around, inside = covered(floor, box, reach(floor, parameters)), covered(floor, box)
        alone = np.zeros(prices[around].shape, dtype=np.int8)
        sides = zip(inside, around, strict=True)
        alone[tuple(slice(a.start - b.start, a.stop - b.start) for a, b in sides)] = 100
        if alone.size:
            costs = costmap.costmap(alone, np.full_like(alone, -1), floor.cell, parameters)
            np.maximum(prices[around], costmap.prices(costs, parameters), out=prices[around])
    return prices


def within(places: Floats, boxes: tuple[Obstacle, ...], margin: float = 0.0) -> NDArray[np.bool_]:
    """(...): whether each of the (..., 2) places is in a box that has grown by `margin`."""
    inside = np.zeros(places.shape[:-1], dtype=bool)
    xs, ys = places[..., 0], places[..., 1]
    for (west, south), (east, north) in boxes:
        across = (xs >= west - margin) & (xs <= east + margin)
        inside |= across & (ys >= south - margin) & (ys <= north + margin)
    return inside
