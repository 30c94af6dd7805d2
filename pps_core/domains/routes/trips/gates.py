"""Makes up trips on which one zone decides the route, by putting obstacles beside it.

A barrier runs up to the zone from one side or both, and the trip leads from one face of it to the
other. The short way is through the zone, and any other is a clear detour. Such a trip looks the
same whatever the zone's rule.
"""

from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import dijkstra

from pps_core.domains.routes import obstacles
from pps_core.domains.routes.navfn.terrain import Terrain, centres, corridor
from pps_core.domains.routes.pool import LONGEST, Proposal
from pps_core.domains.routes.site import RouteSite
from pps_core.domains.routes.zones import Mask, Zone
from pps_core.maps import lines
from pps_core.maps.lines import Floats

SQUARE = 0.25  # metres; ways are sought on a grid of about this side
SIDE = 88  # squares across the part of the floor that is searched
THICK = 0.4  # metres across a barrier
WING = 1.5, 5.0  # its least and its greatest length on each side of the zone
DEPTH = 0.5, 1.5  # metres inside the zone at which it is crossed, if it is large enough
CLEAR = 1.35, 1.0  # times the cost of the one way, and metres more, that the other must have
TRIES = 24  # barriers


class Gates:
    """The floor in squares, as a person sees it: without the robot's inflation."""

    def __init__(self, site: RouteSite) -> None:
        self.site, self.step = site, max(round(SQUARE / site.floor.cell), 1)
        self.side = self.step * site.floor.cell
        self.unruled = site.prices(site.unruled())
        self.fits = self._squares(np.isfinite(self.unruled), False)
        self.fits &= self._squares(site.occupancy >= 0, False)
        self.roomy = self._squares(site.planner.terrain.prices < 2.5 * site.greys, False)
        self.greys = self._squares(site.greys, 1.0)
        self.barred = self._squares(site.mask == 100, False)

    def proposals(self, zone: Zone, avoided: bool, rng: np.random.Generator) -> Iterator[Proposal]:
        """For someone who wrongly takes a zone for `avoided`, or for open floor."""
        inside = self._inside(zone)
        rows, columns = np.nonzero(inside)
        if not len(rows):
            return
        near = np.s_[rows.min() - 3 : rows.max() + 4, columns.min() - 3 : columns.max() + 4]
        outside = self.fits[near] & ~self.barred[near] & ~inside[near]
        if not outside.any():
            return
        depth = ndimage.distance_transform_edt(~outside) * self.side * (self.fits & inside)[near]
        deep = (depth >= min(DEPTH[0], depth.max())) & (depth <= DEPTH[1]) & (depth > 0)
        middles = np.argwhere(deep) + [side.start for side in near]
        for middle in rng.choice(middles, TRIES) if len(middles) else ():
            if found := self._through(zone, inside, middle, avoided, rng):
                yield found

    def _through(
        self, zone: Zone, whole: Mask, middle: Any, avoided: bool, rng: np.random.Generator
    ) -> Proposal | None:
        window = tuple(slice(at - SIDE // 2, at + SIDE // 2) for at in middle)
        first = (middle[:, None, None] - SIDE // 2 - SIDE) + np.indices((SIDE, SIDE))
        places = centres(self.site.floor, *(first * self.step + self.step // 2))
        inside, along = whole[window], int(rng.integers(2))
        soft = zone.rule == "avoid" and not avoided  # a barrier would send the robot through it
        boxes = () if soft else self._barrier(zone, places[SIDE // 2, SIDE // 2], along, rng)
        margin = max(self.site.parameters.inscribed, self.side)
        fits = self.fits[window] & ~obstacles.within(places, boxes, margin)
        true = np.where(fits & ~self.barred[window], self.greys[window], np.inf)
        plain = np.where(fits, np.median(self.greys[window]), np.inf)
        theirs = np.where(inside, plain, true)
        if avoided:  # they may go round the barrier more tightly than the robot could
            tight = self.fits[window] & ~obstacles.within(places, boxes) & ~self.barred[window]
            theirs = np.where(tight & ~inside, self.greys[window], np.inf)

        offsets = places - places[SIDE // 2, SIDE // 2]
        across = offsets[..., 1 - along] * rng.choice([-1, 1])
        usable = self.roomy[window] & ~ndimage.maximum_filter(inside, 5)
        usable &= np.isfinite(true) & ~obstacles.within(places, boxes, margin + 0.5)
        starts = np.flatnonzero(usable & (across < -1))
        if not len(starts):
            return None
        start = _among_least(starts, np.hypot(*offsets.reshape(-1, 2)[starts].T), rng)
        (its, _), (cost, before) = (_search(prices, start, self.side) for prices in (true, theirs))
        short, long = (its, cost) if avoided else (cost, its)
        fair = (usable & (across > 1)).ravel() & (
            long > (1 if soft else CLEAR[0]) * short + CLEAR[1]
        )
        fair &= long < LONGEST * np.median(self.greys[window])
        if avoided:  # and there must be a way round that has room for the robot
            roomy = np.where(ndimage.maximum_filter(inside, 3), np.inf, true)
            fair &= np.isfinite(_search(roomy, start, self.side)[0])
        if not len(goals := np.flatnonzero(fair)):
            return None
        way = [_among_least(goals, short[goals], rng)]
        while way[-1] != start:
            way.append(before[way[-1]])
        line = places.reshape(-1, 2)[way[::-1]]
        tempting = avoided or self._cost(line, boxes) + CLEAR[1] < long[way[0]] / 1.15
        return Proposal(line, boxes) if tempting else None

    def _cost(self, way: Floats, boxes: Any) -> float:
        """To the robot, if it had no rules. The squares miss small obstacles; this does not."""
        floor = self.site.floor
        shut = np.isinf(obstacles.priced(self.unruled, floor, self.site.parameters, boxes))
        terrain = Terrain(floor, np.where(shut, np.inf, self.unruled), floor.cell)
        eased = terrain.cheapest_through(corridor(lines.simplified(way, 0.1), 0.3))
        return float(terrain.along(eased).sum())

    def _barrier(self, zone: Zone, middle: Floats, along: int, rng: np.random.Generator) -> Any:
        """A box at each edge of the zone that is near `middle`, on the line along one axis."""
        site, boxes = self.site, []
        distances = np.arange(0, 4 + WING[1], site.floor.cell)
        under = {}
        for sign in -1, 1:
            line = middle + sign * distances[:, None] * np.eye(2)[along]
            cells = ((line - (site.floor.x, site.floor.y)) // site.floor.cell).astype(np.intp)
            rows, columns = cells.clip(0, (site.floor.columns - 1, site.floor.rows - 1)).T[::-1]
            edge = distances[np.argmin(np.r_[zone.holds(rows, columns)[:-1], False])]
            under[sign] = edge, site.walls[rows, columns]
        # The robot must fit between the two, however small the zone.
        back = max(
            site.parameters.inscribed + 0.3 - (under[-1][0] + under[1][0]) / 2,
            rng.uniform(-0.2, 0.25),
        )
        # A narrow opening blocks the routes that were shown before, so the trip is fresh.
        opening = site.parameters.inscribed + rng.choice([0.3, 0.3, np.inf])
        for sign, (edge, walls) in under.items():
            begin = min(edge + back, opening)
            end = min([edge + rng.uniform(*WING), *distances[walls & (distances > edge)][:1]])
            if edge < 4 and end > begin + 0.3:
                corners = np.tile(middle, (2, 1))
                corners[:, along] += sign * np.array([begin, end])
                corners[:, 1 - along] += -THICK / 2, THICK / 2
                boxes.append(corners.clip(*site.floor.corners).round(2))
        return obstacles.checked(boxes)

    def _inside(self, zone: Zone) -> Mask:
        cells = np.zeros(self.site.occupancy.shape, dtype=bool)
        cells[zone.window] = zone.cells
        return self._squares(cells, False)

    def _squares(self, raster: NDArray[Any], beyond: Any) -> NDArray[Any]:
        """The pixel in the middle of each square, with SIDE squares more on every side."""
        half = self.step // 2
        return np.pad(raster[half :: self.step, half :: self.step], SIDE, constant_values=beyond)


def blocking(route: Floats, width: float, rng: np.random.Generator) -> Proposal:
    """A barrier across the middle of a route. The way that is proposed runs through it."""
    line = lines.divided(route, 0.1)
    at = int(len(line) * rng.uniform(0.4, 0.6))
    across = np.abs(line[min(at + 5, len(line) - 1)] - line[max(at - 5, 0)]).argmin()
    half = np.where(np.arange(2) == across, width / 2, THICK / 2)
    return Proposal(route, obstacles.checked([np.round([line[at] - half, line[at] + half], 2)]))


def _among_least(squares: NDArray[np.intp], values: Floats, rng: np.random.Generator) -> int:
    return int(rng.choice(squares[np.argsort(values, kind="stable")[: rng.choice([30, 300])]]))


def _search(prices: Floats, start: int, side: float) -> tuple[Floats, NDArray[np.int32]]:
    """The least cost to each square, and the square before it on that way."""
    moves, flat = _moves(), prices.ravel()
    leaving = np.repeat(flat, np.diff(moves.indptr))
    costs = moves.data * side * (leaving + flat[moves.indices]) / 2
    roads = csr_matrix((costs, moves.indices, moves.indptr), shape=moves.shape)
    return dijkstra(roads, indices=start, return_predecessors=True)


@cache
def _moves() -> csr_matrix:
    """The length of each move to one of the eight squares around."""
    index = np.arange(SIDE**2).reshape(SIDE, SIDE)
    pairs = [
        (index[:, :-1], index[:, 1:], 1.0),
        (index[:-1], index[1:], 1.0),
        (index[:-1, :-1], index[1:, 1:], 2**0.5),
        (index[:-1, 1:], index[1:, :-1], 2**0.5),
    ]
    first, last, lengths = np.hstack(
        [[a.ravel(), b.ravel(), np.full(a.size, d)] for a, b, d in pairs]
    )
    one_way = csr_matrix((lengths, (first.astype(int), last.astype(int))), shape=(SIDE**2,) * 2)
    return (one_way + one_way.T).tocsr()
