"""The price of driving on each pixel of a floor, and the cheapest line near a given one."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pps_core.maps import lines
from pps_core.maps.lines import Floats
from pps_core.scene import Floor

SPACING = 0.25  # metres between the sections of a corridor
ACROSS = 11  # places on a section
SIDESTEP = 3  # of them, by which a line may move from one section to the next


def pixels(floor: Floor, places: Floats) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The rows and columns under (..., 2) places. One off the floor gets the nearest."""
    rows = ((places[..., 1] - floor.y) / floor.cell).astype(np.intp)
    columns = ((places[..., 0] - floor.x) / floor.cell).astype(np.intp)
    return rows.clip(0, floor.rows - 1), columns.clip(0, floor.columns - 1)


def centres(floor: Floor, rows: NDArray[Any], columns: NDArray[Any]) -> Floats:
    """(..., 2): the middle of each pixel."""
    return (np.stack([columns, rows], axis=-1) + 0.5) * floor.cell + (floor.x, floor.y)


def samples(floor: Floor, raster: NDArray[Any], starts: Floats, ends: Floats, count: int) -> Any:
    """(count, ...): a raster's values at even places along each of the (..., 2) segments."""
    shares = (np.arange(count, dtype=np.float32) + 0.5) / count
    index = np.zeros((count, *np.broadcast(starts, ends).shape[:-1]), dtype=np.int32)
    for axis, origin, size, stride in (
        (1, floor.y, floor.rows, floor.columns),
        (0, floor.x, floor.columns, 1),
    ):
        first, last = (
            ((p[..., axis] - origin) / floor.cell).astype(np.float32) for p in (starts, ends)
        )
        at = (first + np.multiply.outer(shares, last - first)).astype(np.int32)
        index += at.clip(0, size - 1, out=at) * stride
    return raster.ravel().take(index)


def corridor(line: Floats, reach: float) -> Floats:
    """(N, ACROSS, 2): cross-sections of a line, `reach` to each side. The end ones are points."""
    stations = lines.divided(line, SPACING)
    ahead = np.gradient(stations, axis=0)
    ahead /= np.linalg.norm(ahead, axis=1, keepdims=True) + 1e-9
    sideways = ahead[:, ::-1] * (-1, 1)
    sideways[[0, -1]] = 0
    return stations[:, None] + np.linspace(-reach, reach, ACROSS)[:, None] * sideways[:, None]


@dataclass(frozen=True, eq=False)
class Terrain:
    """A cost is in metres of open floor: a line's length, times the mean price along it."""

    floor: Floor
    prices: NDArray[np.float32]  # (rows, columns): 1 on open floor, inf where nothing may pass
    grain: float  # metres between samples; nothing that bars the way is thinner

    def costs(self, starts: Floats, ends: Floats) -> Floats:
        """(...): of each of the (..., 2) straight segments."""
        lengths = np.linalg.norm(ends - starts, axis=-1)
        count = int(lengths.max(initial=0.0) / self.grain) + 1
        return (lengths + 1e-9) * samples(self.floor, self.prices, starts, ends, count).mean(axis=0)

    def along(self, line: Floats) -> Floats:
        """(N - 1,): the cost of each segment of a line."""
        return self.costs(line[:-1], line[1:])

    def cheapest_through(self, sections: Floats) -> Floats:
        """(N, 2): the cheapest line that takes one place on each section of a corridor."""
        before = np.arange(ACROSS)[:, None] + np.arange(-SIDESTEP, SIDESTEP + 1)
        before = before.clip(0, ACROSS - 1)
        costs = self.costs(sections[:-1, before], sections[1:, :, None])  # (N - 1, ACROSS, moves)
        totals = [np.zeros(ACROSS)]
        for cost in costs:
            totals.append((totals[-1][before] + cost).min(axis=1))
        moves = (np.array(totals[:-1])[:, before] + costs).argmin(axis=2)
        taken = [int(totals[-1].argmin())]
        for came_from in before[np.arange(ACROSS), moves][::-1]:
            taken.append(came_from[taken[-1]])
        return sections[np.arange(len(sections)), taken[::-1]]

    def pulled(self, line: Floats) -> Floats:
        """The line with every bend taken out that a straight cut makes no costlier."""
        spent, kept = lines.running(np.minimum(self.along(line), 1e6, dtype=float)), [0]
        while (here := kept[-1]) < len(line) - 1:
            # Cuts are tried at doubling distances, and then between the last good one and the next.
            reach, tries = 1, 2 ** np.arange(1, 12)
            for _ in range(2):
                tries = np.unique(np.minimum(tries, len(line) - 1 - here))
                cuts = self.costs(line[here][None], line[here + tries])
                good = np.isfinite(cuts) & (cuts <= spent[here + tries] - spent[here] + 1e-4)
                reach = int(tries[good].max(initial=reach))
                tries = np.linspace(reach, 2 * reach, 9).astype(int)
            kept.append(here + reach)
        return line[kept]
