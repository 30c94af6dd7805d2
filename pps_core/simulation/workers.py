"""Simulated workers for route tasks. They plan by eye, draw with a shaky hand, and forget.

Their planning shares the roadmap's code with the robot, and nothing with the grader.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from pps_core.domains.routes.graph.task import LaneTask
from pps_core.domains.routes.graph.zones import Lane
from pps_core.domains.routes.navfn.planner import Planner
from pps_core.domains.routes.navfn.terrain import pixels
from pps_core.domains.routes.task import RouteTask
from pps_core.domains.routes.zones import BARRED
from pps_core.errors import InputError, unknown
from pps_core.maps import lines
from pps_core.maps.lines import Floats
from pps_core.scene import Place
from pps_core.tutor.cache import per_task
from pps_core.tutor.routes import Correction, RuleQuestion, Trip

FORBIDDEN = (
    200.0  # the price of a zone that a worker thinks is barred, should there be no way round
)
AVOIDED = 3.0  # and of one that they think is avoided
PATCH = 4.0  # metres over which an error in perceived cost stays much the same
SAME_WAY = 1.0  # metres of gap, within which a prediction is right


@dataclass(frozen=True)
class Ways:
    """How a worker believes, draws and learns."""

    mistakes: tuple[int, int] = (0, 0)  # the fewest and the most that they begin with
    learning: float = 0.9  # the chance of dropping a mistake when a correction names its zone
    eye: float = 0.05  # the standard deviation of perceived cost
    wobble: float = 0.1  # metres, likewise
    lapse: float = 0.05  # the share of answers given with the rules forgotten
    lapse_by_zone: bool = False  # each zone is forgotten by itself, with that chance
    copies: float = 0  # follows a shown route that is this many metres from both ends of a trip
    parrots: bool = False  # repeats a rule that was told when asked for it, and draws as before
    avoids: bool = False  # thinks that the robot keeps out of every zone
    straight: bool = False  # draws straight lines, though they know the rules' names
    detours: bool = False  # knows each rule's name, and thinks that the robot goes round slow zones


KINDS = {
    "already_right": Ways(),
    "one_mistake": Ways((1, 1)),
    "several_mistakes": Ways((2, 3)),
    "never_learns": Ways((1, 1), learning=0),
    "copies": Ways((1, 1), learning=0, copies=1.0),
    "avoids_every_zone": Ways(learning=0, avoids=True),
    "straight_lines": Ways(learning=0, straight=True),
    # These break what the tutor assumes.
    "slow": Ways((1, 3), learning=0.4),
    "parrots": Ways((1, 1), learning=0, copies=3.0, parrots=True),
    "clumsy": Ways(eye=0.12, wobble=0.2, lapse=0.1),
    "detours_round_slow": Ways(detours=True),
    "never_learns_slow": Ways(learning=0, detours=True),
    "never_learns_forgetful": Ways((1, 1), learning=0, lapse_by_zone=True),
}


class Sight:
    """The floor as workers plan on it: they keep clear of walls, and fit through any gap."""

    def __init__(self, task: RouteTask) -> None:
        site = task.site
        prices = site.prices(np.where(site.unruled() == 100, 100, -1).astype(np.int8))
        prices = np.where(np.isfinite(prices), 1 + (prices - 1) / 4, prices)
        for zone in task.zones:
            if zone.rule == "narrow":
                prices[zone.window][zone.cells] = 1
        self.planner = planner = Planner(site.floor, prices)
        self.middles = planner.nodes[planner.edges].mean(axis=1)
        along = np.linspace(0, 1, 12)[:, None, None]
        self.touching: list[NDArray[np.intp]] = []  # each zone's edges
        under = pixels(site.floor, self.middles)
        reach = 0.6 / site.floor.cell
        for zone in task.zones:
            sides = zip(under, zone.window, strict=True)
            near = np.flatnonzero(
                np.all([(at > s.start - reach) & (at < s.stop + reach) for at, s in sides], axis=0)
            )
            first, last = planner.nodes[planner.edges[near]].swapaxes(0, 1)
            inside = zone.holds(*pixels(site.floor, first + along * (last - first)))
            self.touching.append(
                near[inside.all(axis=0) if zone.rule == "lane" else inside.any(axis=0)]
            )
        self.off_lane = 1 + 0.8 * 2.54 * site.grey / 50


sight = per_task(Sight)


class SimulatedWorker:
    """Holds a rule for each zone. `beliefs` has those in which it is not the robot's."""

    def __init__(self, task: RouteTask, ways: Ways, rng: np.random.Generator) -> None:
        self.task, self.ways = task, ways
        self._answering, self._learning = map(np.random.default_rng, rng.integers(2**32, size=2))
        usual = [mistake for mistake in task.mistakes if mistake.suspected]
        held = rng.permutation(len(usual))[: rng.integers(ways.mistakes[0], ways.mistakes[1] + 1)]
        self.beliefs = {usual[k].zone: usual[k].believed for k in held}
        for index, zone in enumerate(task.zones):
            if ways.avoids and zone.rule not in BARRED:
                self.beliefs[index] = "keep_out"
            elif ways.detours and zone.rule == "slow" and task.pool.crosses[:, index].any():
                self.beliefs[index] = "avoid"
        self._shown: list[Floats] = []
        self._told: set[int] = set()

    @property
    def right(self) -> bool:
        return not self.beliefs and not self.ways.straight

    def answer(self, question: Trip | RuleQuestion) -> Any:
        rng, rules = self._answering, self._rules()
        chances = rng.random(len(rules) if self.ways.lapse_by_zone else 1)
        forgotten = np.broadcast_to(chances < self.ways.lapse, len(rules))
        if isinstance(question, Trip):
            recalled = [
                "none" if lost else rule for rule, lost in zip(rules, forgotten, strict=True)
            ]
            return self._drawn(self._meant(question, recalled))
        index = [zone.name for zone in self.task.zones].index(question.zone)
        if forgotten[index]:
            return int(rng.integers(len(self.task.choices)))
        names_it = self.ways.detours or (index in self._told and self._shows_in_trips(index))
        rule = self.task.zones[index].rule if names_it else rules[index]
        return [choice.rule for choice in self.task.choices].index(rule)

    def watch(self, correction: Correction) -> None:
        for zone in (self.task.mistakes[k - 1].zone for k in correction.corrects):
            if self._learning.random() < self.ways.learning:
                dropped = self.beliefs.pop(zone, None)
                if dropped and self.ways.detours:  # which is one idea about all slow zones
                    self.beliefs.clear()
            if self.ways.parrots:
                self._told.add(zone)
        if self.ways.copies:
            self._shown.append(np.array(correction.route))

    def predicts(self, start: Place, goal: Place) -> bool:
        """Whether their beliefs lead to the route that a worker with none of them would plan."""
        if self.right or self.ways.straight:
            straight = np.array([start, goal])
            return self.right or lines.gap(straight, self.task.route(start, goal)) <= SAME_WAY
        truth = [zone.rule for zone in self.task.zones]
        theirs, known = (self._planned(start, goal, rules, 1.0) for rules in (self._rules(), truth))
        return lines.gap(theirs, known) <= SAME_WAY

    def _rules(self) -> list[str]:
        return [self.beliefs.get(index, zone.rule) for index, zone in enumerate(self.task.zones)]

    def _shows_in_trips(self, zone: int) -> bool:
        """Repeating a rule that makes no difference to any route would be knowing it."""
        believed = self.beliefs.get(zone)
        [k] = self.task.numbered(
            m.name for m in self.task.mistakes_of[zone] if m.believed == believed
        ) or [0]
        return bool(self.task.tests[:, k].nnz)

    def _meant(self, trip: Trip, rules: list[str]) -> Floats:
        ends = np.array([trip.start, trip.goal])
        if self.ways.straight:
            return ends
        for shown in self._shown:
            if (lines.distances(ends, shown) < self.ways.copies).all():
                first, last = (int(np.hypot(*(shown - end).T).argmin()) for end in ends)
                part = shown[first : last + 1] if first <= last else shown[last : first + 1][::-1]
                return np.vstack([ends[0], part, ends[1]])
        return self._planned(trip.start, trip.goal, rules, self._perceived())

    def _perceived(self) -> Floats:
        """How much costlier than it is each edge looks, this time."""
        squares = self._squares
        errors = self._answering.normal(0, self.ways.eye, squares.max(axis=0) + 1)
        return np.exp(errors)[tuple(squares.T)]

    def _planned(self, start: Place, goal: Place, rules: list[str], perceived: Any) -> Floats:
        seen = sight(self.task)
        factors = np.full(len(seen.middles), seen.off_lane if "lane" in rules else 1.0)
        for wanted, price in (
            (("lane",), 1.0),
            (("avoid",), AVOIDED * seen.off_lane),
            (BARRED, FORBIDDEN),
        ):
            for edges, rule in zip(seen.touching, rules, strict=True):
                if rule in wanted:
                    factors[edges] = price
        roads = seen.planner.priced(seen.planner.costs * factors * perceived)
        ends = np.array(start), np.array(goal)
        ways = (seen.planner.way(*ends, roads, most) for most in (40 * seen.off_lane, np.inf))
        return next(way for way in ways if way is not None)

    def _drawn(self, meant: Floats) -> list[list[float]]:
        """Places 0.2 m apart, each off by a wobble that changes over about half a metre."""
        line = lines.divided(meant, max(0.2, lines.length(meant) / 500))
        noise = ndimage.gaussian_filter1d(
            self._answering.normal(size=(len(line) + 16, 2)), 2, axis=0
        )
        return (
            (line + noise[8:-8] * self.ways.wobble * np.sqrt(4 * np.sqrt(np.pi))).round(3).tolist()
        )

    @cached_property
    def _squares(self) -> NDArray[np.intp]:
        middles = sight(self.task).middles
        return ((middles - middles.min(axis=0)) / PATCH + self._answering.random(2)).astype(np.intp)


class LaneWorker(SimulatedWorker):
    """Follows the ways that are drawn on the floor, unless they think that the robot need not."""

    task: LaneTask

    def _perceived(self) -> Floats:
        return np.exp(self._answering.normal(0, self.ways.eye, len(self.task.network.arcs)))

    def _planned(self, start: Place, goal: Place, rules: list[str], perceived: Any) -> Floats:
        network = self.task.network
        if rules[0] == "none":
            return self.task.site.planner.route(start, goal)
        costs = np.where(np.isinf(network.costs), FORBIDDEN, 1.0) * network.lengths
        for lane, rule in zip(self.task.zones[1:], rules[1:], strict=True):
            if isinstance(lane, Lane):
                arcs = network.both_ways(lane.links)
                if rule != lane.rule:
                    costs[arcs] = network.lengths[arcs] * (FORBIDDEN if rule in BARRED else 1)
                if rule in ("avoid", "slow"):
                    costs[arcs] *= AVOIDED if rule == "avoid" else 1 / lane.pace
        way = network.way(costs * perceived, *network.nearest([start, goal]))
        return network.line(way) if len(way) else np.array([start, goal])


def make_worker(kind: str, task: RouteTask, seed: int, **changes: Any) -> SimulatedWorker:
    """A new simulated worker. The same kind and seed give every teacher the same one."""
    if kind not in KINDS:
        raise InputError(unknown("learner", kind, KINDS))
    return (LaneWorker if isinstance(task, LaneTask) else SimulatedWorker)(
        task, replace(KINDS[kind], **changes), np.random.default_rng([seed, *kind.encode()])
    )
