"""Polygons round a robot. Places are (..., 2) in metres, with x forwards and y to the left."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pps_core.maps.lines import Floats, as_places
from pps_core.scene import Place

Polygon = tuple[Place, ...]


def circle(radius: float, sides: int = 32) -> Polygon:
    angles = np.arange(sides) * math.tau / sides
    return as_places(radius * np.column_stack([np.cos(angles), np.sin(angles)]))


def box(west: float, south: float, east: float, north: float) -> Polygon:
    return as_places(np.array([(west, south), (east, south), (east, north), (west, north)]))


def farthest(polygon: Polygon) -> float:
    """The radius of the circle that it sweeps when it turns."""
    return max((math.hypot(*corner) for corner in polygon), default=0.0)


def inside(places: Floats, polygon: Polygon) -> NDArray[np.bool_]:
    """(...,): by counting the sides that a ray to the east crosses, as Nav2 does."""
    x, y = places[..., 0], places[..., 1]
    found = np.zeros(x.shape, dtype=bool)
    for (x0, y0), (x1, y1) in _sides(polygon):
        if y0 != y1:
            found ^= ((y <= y0) == (y > y1)) & (x0 + (y - y0) * (x1 - x0) / (y1 - y0) > x)
    return found


def gaps(places: ArrayLike, polygon: Polygon) -> Floats:
    """(...,): from each place to the polygon; 0 within it."""
    places, corners = np.asarray(places, dtype=float), np.array(polygon)
    sides, offsets = np.roll(corners, -1, axis=0) - corners, places[..., None, :] - corners
    along = (offsets * sides).sum(axis=-1) / np.maximum((sides**2).sum(axis=-1), 1e-12)
    away = np.linalg.norm(offsets - along.clip(0, 1)[..., None] * sides, axis=-1).min(axis=-1)
    return np.where(inside(places, polygon), 0.0, away)


def seen_from(places: ArrayLike, x: float, y: float, yaw: float) -> Floats:
    """The places in the frame of a robot that has this pose."""
    cos, sin = math.cos(yaw), math.sin(yaw)
    return (np.asarray(places, dtype=float) - (x, y)) @ np.array([[cos, -sin], [sin, cos]])


def common(polygon: Polygon, other: Polygon) -> Polygon:
    """The part of `polygon` that lies in `other`; less than that, if `other` is not convex."""
    turn = math.copysign(1, sum(a[0] * b[1] - a[1] * b[0] for a, b in _sides(other)))
    kept: Sequence[Floats] = list(np.array(polygon))
    for start, end in _sides(other):
        inwards = turn * np.array([start[1] - end[1], end[0] - start[0]])
        corners, kept = kept, []
        for a, b in zip([*corners[-1:], *corners[:-1]], corners, strict=True):
            before, after = (a - start) @ inwards, (b - start) @ inwards
            if before * after < 0:
                kept.append(a + (b - a) * before / (before - after))
            if after >= 0:
                kept.append(b)
    return as_places(np.array(kept)) if len(kept) > 2 else ()


def _sides(polygon: Polygon) -> list[tuple[Place, Place]]:
    return list(zip(polygon[-1:] + polygon[:-1], polygon, strict=True))
