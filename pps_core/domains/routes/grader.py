"""What a drawn route shows of the rules.

The drawing is first read kindly: it stands for the cheapest allowed line within HAND of it. That
line is wrong if it still enters a barred place, or is clearly costlier than the robot's route.
"""

import math
from copy import copy
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import ndimage
from scipy.spatial import cKDTree

from pps_core.domains.routes import obstacles
from pps_core.domains.routes.navfn.terrain import Terrain, corridor, pixels
from pps_core.domains.routes.pool import (
    ALONG_LANE,
    CLEARLY,
    HAND,
    SAVING,
    TripPool,
    crossed,
    saving,
)
from pps_core.domains.routes.site import RouteSite
from pps_core.domains.routes.zones import BARRED, Mask
from pps_core.maps import costmap, lines
from pps_core.maps.lines import Floats
from pps_core.scene import Obstacle, Place

AS_SHORT = 1.15  # a route up to this many times the robot's cost looks as good
NOT_FAR_OFF = 1.3  # and up to this many, if no zone accounts for the difference
SLACK = 0.5  # metres on top of either
WANDERING = 6  # a drawing of this many times the robot's length is not read any further
GRAIN = 0.07  # metres
TRESPASS = 300.0  # the price of a barred pixel
GRAZE = 0.3, 0.2  # how far a line may reach into a small zone: a share of its length, and the least


@dataclass(frozen=True)
class Grade:
    """Zones go by index. A wrong drawing proves nothing, so it neither crosses nor avoids."""

    crosses: tuple[int, ...] = ()
    avoids: tuple[int, ...] = ()
    missed: tuple[int, ...] = ()  # it ignores their rules
    dodged: tuple[int, ...] = ()  # it makes a detour round them, and the robot does not
    fault: str = ""  # "obstacle" or "detour", if no zone accounts for what is wrong
    place: Place | None = None  # where it is wrong


class Grader:
    """Holds the floor as a person sees it: walls and zones, without the robot's inflation."""

    def __init__(self, site: RouteSite, pool: TripPool) -> None:
        self.site, self.pool, self.zones = site, pool, pool.zones
        owners = site.owners(self.zones)
        hard = np.array([False, *(zone.rule in BARRED for zone in self.zones), True])
        barred = site.walls | (site.mask == 100) | hard[owners] & ~site.drivable
        self.barred: Mask = ndimage.maximum_filter(barred, math.ceil(GRAIN / site.floor.cell))
        static = costmap.static_layer(site.occupancy, site.parameters)
        prices = np.maximum(site.greys, np.minimum(costmap.prices(static, site.parameters), 5))
        self.seen = Terrain(site.floor, np.where(self.barred, np.float32(TRESPASS), prices), GRAIN)

    def blocked(self, site: RouteSite, boxes: tuple[Obstacle, ...]) -> "Grader":
        """For the `site` that these obstacles make of its own."""
        other, prices = copy(self), self.seen.prices.copy()
        other.site, other._pool_nodes = site, self._pool_nodes
        other.barred, other._forbidden = self.barred.copy(), self._forbidden.copy()
        for box in boxes:
            under = obstacles.covered(site.floor, box)
            other.barred[under], other._forbidden[under], prices[under] = True, True, TRESPASS
        other.seen = Terrain(site.floor, prices, GRAIN)
        return other

    def read(self, drawn: Floats, route: Floats) -> Grade:
        """Grade a drawing of the trip on which the robot takes `route`."""
        drawn = lines.simplified(
            np.vstack([route[:1], lines.steadied(drawn, 0.9 * HAND), route[-1:]]), 0.15
        )
        if lines.length(drawn) > WANDERING * (lines.length(route) + 5):
            return Grade(fault="detour", place=farthest(drawn, route))
        if wrong := self._deep_inside(drawn):
            return wrong
        sections = corridor(drawn, HAND)
        meant = self.seen.cheapest_through(sections)
        fine = lines.divided(meant, GRAIN / 2)
        wrong = self._trespass(fine[self.barred[pixels(self.site.floor, fine)]], drawn, route)
        if wrong and wrong.missed and self._slips_by(fine, drawn):
            return Grade()
        if wrong:
            return wrong
        straight = lines.simplified(meant, 0.06)
        theirs, its = self._cost(straight), self._cost(route)
        if its > NOT_FAR_OFF * theirs + SLACK and (place := self._stopped_at(sections)):
            return Grade(fault="obstacle", place=place)
        crosses = self._crossed(sections)
        costly = theirs > AS_SHORT * its + SLACK and self._costlier_to_drive(sections, route)
        if costly and (wrong := self._detour(straight, route, crosses, theirs, its)):
            return wrong
        first, last = self.pool.sides[self.pool.tree.query(route[[0, -1]])[1]]
        by_choice = [z for z in crosses if first[z] == last[z] >= 0]
        # Kindness must not become proof: the line as drawn has to forgo the short cut too. Nor is a
        # zone the cause of a saving that the robot's own route makes.
        saved = np.minimum(self._savings(straight), self._savings(lines.smoothed(drawn, HAND / 2)))
        clear = saved > SAVING + max(theirs - (1 + CLEARLY) * its, 0)
        clear &= self._goes_by(self._within(straight))
        return Grade(tuple(by_choice), tuple(np.flatnonzero(clear).tolist()))

    def _deep_inside(self, drawn: Floats) -> Grade | None:
        """No unsteady hand accounts for a line through a zone, however small that is."""
        fine, floor, entered = lines.divided(drawn, GRAIN), self.site.floor, {}
        under = pixels(floor, fine)
        for z in self._near(drawn, 0.0):
            zone = self.zones[z]
            allowed = max(GRAZE[0] * max(zone.cells.shape) * floor.cell, GRAZE[1])
            if zone.rule == "keep_out" and allowed < HAND:
                depths = zone.sampled(zone.depths(), *under)
                if depths.max() * floor.cell > allowed:
                    entered[z] = fine[depths.argmax()]
        places = lines.as_places(np.array([*entered.values()]))
        return Grade(missed=tuple(entered), place=places[0]) if entered else None

    def _stopped_at(self, sections: Floats) -> Place | None:
        """Where the robot could not follow a drawing, as between the legs of a pallet."""
        terrain = self.site.planner.terrain
        if np.isfinite(terrain.along(terrain.cheapest_through(sections))).all():
            return None
        barred = np.isinf(terrain.prices[pixels(self.site.floor, sections)]).sum(axis=1)
        return lines.as_places(sections[[barred.argmax()]].mean(axis=1))[0]

    def _trespass(self, places: Floats, drawn: Floats, route: Floats) -> Grade | None:
        """Where the robot itself squeezes by, a drawing may too."""
        if len(places) < 2 or not len(places := places[lines.distances(places, route) > 0.3]):
            return None
        # A line that cannot miss a zone may take to the wall beside it, so the drawing decides.
        drawn = lines.divided(drawn, GRAIN)
        under = pixels(self.site.floor, drawn[cKDTree(places).query(drawn)[0] <= HAND])
        barring = np.flatnonzero(np.isin(self._rules, BARRED)).tolist()
        entered = [z for z in barring if self.zones[z].holds(*under).any()]
        place = lines.as_places(places[len(places) // 2 :])[0]
        return Grade(missed=tuple(entered), fault="" if entered else "obstacle", place=place)

    def _slips_by(self, meant: Floats, drawn: Floats) -> bool:
        """Whether a slit beside the zones, however thin, lets the drawing by within the rules."""
        floor = self.site.floor
        barred = np.flatnonzero(self.barred[pixels(floor, meant)])
        clear = round(HAND / GRAIN)
        part = meant[max(barred[0] - clear, 0) : barred[-1] + clear + 1]
        corners = np.array([part.min(axis=0) - 2 * HAND, part.max(axis=0) + 2 * HAND])
        window = tuple(slice(low, high + 1) for low, high in pixels(floor, corners))
        corner = np.array([side.start for side in window])[:, None]
        far = np.ones(self._forbidden[window].shape, dtype=bool)
        under = np.array(pixels(floor, lines.divided(drawn, floor.cell))) - corner
        far[tuple(under[:, ((under >= 0) & (under < np.c_[list(far.shape)])).all(axis=0)])] = False
        near = ndimage.distance_transform_edt(far) * floor.cell <= HAND
        parts = ndimage.label(near & ~self._forbidden[window])[0]
        first, last = parts[tuple(np.array(pixels(floor, part[[0, -1]])) - corner)]
        return bool(first == last != 0)

    def _detour(
        self, line: Floats, route: Floats, crosses: list[int], theirs: float, its: float
    ) -> Grade | None:
        """The zones that account for a costly line; None if none does, and it is not far off."""
        place, by_line, by_robot = farthest(line, route), self._within(line), self._within(route)
        rules = self._rules
        missed = (rules == "avoid") & (by_line > by_robot + HAND)
        missed |= (rules == "lane") & (by_robot > by_line + ALONG_LANE)
        if missed.any() and lines.length(line) <= AS_SHORT * lines.length(route):
            return Grade(missed=tuple(np.flatnonzero(missed).tolist()), place=place)
        avoided = ~np.isin(rules, BARRED) & ~np.isin(np.arange(len(rules)), crosses)
        avoided &= by_line <= by_robot / 2
        avoided &= ~np.array([self._holds_an_end(z, route) for z in range(len(rules))], dtype=bool)
        suspects = np.flatnonzero(avoided & (by_robot > 0)).tolist()
        if suspects and theirs <= NOT_FAR_OFF * self._cost_round(avoided, route) + SLACK:
            each = np.eye(len(rules), dtype=bool)
            tried = suspects[:4] if len(suspects) > 1 else []
            alone = {z: self._cost_round(each[z], route) for z in tried}
            dodged = [z for z in alone if theirs <= AS_SHORT * alone[z] < math.inf] or suspects
            return Grade(dodged=tuple(sorted(dodged, key=lambda z: -by_robot[z])), place=place)
        return Grade(fault="detour", place=place) if theirs > NOT_FAR_OFF * its + SLACK else None

    def _crossed(self, sections: Floats) -> list[int]:
        """The zones that it cannot have meant to miss, even by a slit too thin for the robot."""
        rows, columns = pixels(self.site.floor, sections[1:-1])
        barred = self._forbidden[rows, columns]
        return [
            z
            for z in self._near(sections[:, 0], HAND)
            if self.zones[z].rule not in BARRED
            and crossed(self.zones[z], rows, columns, barred).any()
        ]

    def _savings(self, line: Floats) -> Floats:
        """(Z,): the most that a short cut by one of each zone's probes would save."""
        pool, line = self.pool, lines.divided(line, 0.4)
        off, nodes = pool.tree.query(line)
        # A node that is farther away may lie behind a wall.
        away = pool.fields[nodes] + np.where(off < 0.3, off / 2, np.inf)[:, None]
        steps, on_lane = lines.steps(line), self._rules[pool.probes] == "lane"
        saved = saving(lines.running(self._prices(line) * steps), away)
        saved[on_lane] = saving(lines.running(steps), away[:, on_lane])
        most = np.full(len(self.zones), -np.inf)
        np.maximum.at(most, pool.probes, saved)
        return most

    def _goes_by(self, within: Floats) -> Mask:
        """(Z,): the zones whose rule could be why a line with these metres in each is long."""
        along_lane = (self._rules == "lane") & (within >= ALONG_LANE)
        return (
            np.isin(self._rules, BARRED) | (self._rules == "avoid") & (within < HAND) | along_lane
        )

    def _within(self, line: Floats) -> Floats:
        """(Z,): the metres of a line that lie in each zone."""
        fine, metres = lines.divided(line, 0.1), np.zeros(len(self.zones))
        under, steps = pixels(self.site.floor, fine[1:]), lines.steps(fine)
        for z in self._near(fine, 0.0):
            metres[z] = steps[self.zones[z].holds(*under)].sum()
        return metres

    def _near(self, line: Floats, margin: float) -> list[int]:
        """The zones whose rectangles come near that of a line."""
        corners = np.array([line.min(axis=0) - 2 * margin, line.max(axis=0) + 2 * margin])
        low, high = np.transpose(pixels(self.site.floor, corners))
        near = (self._bounds[:, :, 0] <= high) & (self._bounds[:, :, 1] > low)
        return np.flatnonzero(near.all(axis=1)).tolist()

    def _holds_an_end(self, zone: int, route: Floats) -> bool:
        return bool(self.zones[zone].holds(*pixels(self.site.floor, route[[0, -1]])).any())

    def _prices(self, line: Floats) -> Floats:
        """(N - 1,): in the middle of each segment. A barred pixel that it grazes counts as open."""
        prices = self.seen.prices[pixels(self.site.floor, (line[1:] + line[:-1]) / 2)]
        return np.where(prices < TRESPASS, prices, 1.0)

    def _cost(self, line: Floats) -> float:
        line = lines.divided(line, 0.1)
        return float(self._prices(line) @ lines.steps(line))

    def _costlier_to_drive(self, sections: Floats, route: Floats) -> bool:
        """Whether the robot, which likes room, would also find the drawing clearly costlier."""
        terrain = self.site.planner.terrain
        theirs = terrain.along(lines.simplified(terrain.cheapest_through(sections), 0.03)).sum()
        return bool(theirs > AS_SHORT * terrain.along(route).sum())

    def _cost_round(self, avoided: Mask, route: Floats) -> float:
        """Of the robot's way if it kept out of these (Z,) zones; inf if it would have none."""
        planner = self.site.planner
        roads = planner.without(self.pool.sides[:, avoided].min(axis=1)[self._pool_nodes] < 0)
        way = planner.way(route[0], route[-1], roads, WANDERING * lines.length(route))
        return math.inf if way is None else self._cost(way)

    @cached_property
    def _forbidden(self) -> Mask:
        """The walls and the barred zones, to the pixel."""
        forbidden = self.site.walls | (self.site.mask == 100)
        for zone in self.zones:
            forbidden[zone.window] |= zone.cells & (zone.rule in BARRED)
        return forbidden

    @cached_property
    def _pool_nodes(self) -> np.ndarray:
        return self.pool.tree.query(self.site.planner.nodes)[1]

    @cached_property
    def _bounds(self) -> np.ndarray:
        """(Z, 2, 2): the first and the stop of each zone's rows, and of its columns."""
        return np.reshape(
            [[(s.start, s.stop) for s in zone.window] for zone in self.zones], (-1, 2, 2)
        )

    @cached_property
    def _rules(self) -> np.ndarray:
        return np.array([zone.rule for zone in self.zones], dtype=str)


def farthest(line: Floats, route: Floats) -> Place:
    """The place at which a line is farthest from the route."""
    places = lines.divided(line, max(0.25, lines.length(line) / 1000))
    return lines.as_places(places[lines.distances(places, route).argmax()][None])[0]
