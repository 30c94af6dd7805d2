"""Lines through places. A line is (N, 2), in metres."""

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter1d
from scipy.spatial import cKDTree

from pps_core.scene import Place

Floats = NDArray[np.float64]


def steps(line: Floats) -> Floats:
    """(..., N - 1): the length of each segment."""
    return np.linalg.norm(np.diff(line, axis=-2), axis=-1)


def running(amounts: Floats) -> Floats:
    """(..., N): the sum of (..., N - 1) amounts up to each place."""
    return np.concatenate([np.zeros((*amounts.shape[:-1], 1)), amounts.cumsum(axis=-1)], axis=-1)


def length(line: Floats) -> float:
    return float(steps(line).sum())


def divided(line: Floats, spacing: float) -> Floats:
    """The same line, with places added so that no segment is longer than `spacing`."""
    counts = np.maximum(np.ceil(steps(line) / spacing), 1)
    at = np.interp(np.arange(counts.sum() + 1), running(counts), np.arange(len(line)))
    return np.column_stack([np.interp(at, np.arange(len(line)), axis) for axis in line.T])


def simplified(line: Floats, tolerance: float) -> Floats:
    """Few of its places, with none of the others over `tolerance` away (Douglas-Peucker)."""
    kept, spans = {0, len(line) - 1}, [(0, len(line) - 1)]
    while spans:
        first, last = spans.pop()
        chord, offsets = line[last] - line[first], line[first:last] - line[first]
        along = np.clip(offsets @ chord / (chord @ chord or 1.0), 0, 1)
        away = np.linalg.norm(offsets - along[:, None] * chord, axis=1)
        if away.max() > tolerance:
            kept.add(middle := first + int(away.argmax()))
            spans += [(first, middle), (middle, last)]
    return line[sorted(kept)]


def steadied(line: Floats, radius: float) -> Floats:
    """Each place as the mean of those drawn just before and after it, within `radius` of it."""
    around = np.arange(len(line))[:, None] + np.arange(-12, 13)
    others = line[around.clip(0, len(line) - 1)]
    near = np.linalg.norm(others - line[:, None], axis=2, keepdims=True) <= radius
    return (others * near).sum(axis=1) / near.sum(axis=1)


def smoothed(line: Floats, width: float) -> Floats:
    """The line with what shakes over less than about `width` metres taken out. Its ends stay."""
    even = divided(line, width / 2)
    mirrored = np.pad(even, ((8, 8), (0, 0)), mode="reflect", reflect_type="odd")
    return gaussian_filter1d(mirrored, 2, axis=0)[8:-8]


def distances(places: Floats, line: Floats) -> Floats:
    """(N,): from each place to a line, to within a few centimetres."""
    return cKDTree(divided(line, 0.05)).query(places)[0]


def gap(first: Floats, second: Floats) -> float:
    """The farthest that either line gets from the other."""
    pairs = (first, second), (second, first)
    return max(float(distances(divided(a, 0.1), b).max()) for a, b in pairs)


def spread(places: Floats, apart: float, most: int) -> list[int]:
    """Up to `most` of the places, from the first on, each as far from the others as can be."""
    chosen: list[int] = []
    away = np.full(len(places), np.inf)
    while len(chosen) < most and away.max(initial=0.0) >= apart:
        chosen.append(int(away.argmax()))
        away = np.minimum(away, np.hypot(*(places - places[chosen[-1]]).T))
    return chosen


def as_places(line: Floats) -> tuple[Place, ...]:
    """To the millimetre, as steps carry them."""
    return tuple((x, y) for x, y in np.round(line, 3).tolist())


def named(place: Floats | Place) -> str:
    return f"({place[0]:.1f}, {place[1]:.1f})"
