"""Simulated workers for route tasks. They plan by eye, draw with a shaky hand, and forget.

Their planning shares the roadmap's code with the robot, and nothing with the grader.
"""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from pps_core.domains.routes import obstacles
from pps_core.domains.routes.graph.task import LaneTask
from pps_core.domains.routes.graph.zones import Lane
from pps_core.domains.routes.navfn.planner import Planner
from pps_core.domains.routes.navfn.terrain import pixels
from pps_core.domains.routes.task import RouteTask
from pps_core.domains.routes.zones import BARRED, ZoneMistake
from pps_core.errors import InputError, unknown
from pps_core.maps import lines
from pps_core.maps.lines import Floats
from pps_core.simulation.learners.traits import KINDS, ON_ROUTES, Traits
from pps_core.tutor.cache import per_task
from pps_core.tutor.events import UNSURE, FactQuestion, Query
from pps_core.tutor.routes import Correction, RuleQuestion, Trip, ZoneSelection

FORBIDDEN = 200.0  # the price of a zone that a worker thinks is barred, if no way leads round
AVOIDED = 3.0  # and of one that they think is avoided
PATCH = 4.0  # metres over which an error in perceived cost stays much the same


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

    def __init__(self, task: RouteTask, traits: Traits, rng: np.random.Generator) -> None:
        self.task, self.traits = task, traits
        self._answering, self._learning = map(np.random.default_rng, rng.integers(2**32, size=2))
        usual = [m for m in task.mistakes if m.suspected != traits.unforeseen and self._may_hold(m)]
        count = rng.integers(traits.mistakes[0], traits.mistakes[1] + 1)
        held = rng.permutation(len(usual))[:count]
        self.beliefs = {usual[k].zone: usual[k].believed for k in held}
        for index, zone in enumerate(task.zones):
            if traits.avoids and zone.rule not in BARRED:
                self.beliefs[index] = "keep_out"
            elif traits.detours and zone.rule == "slow" and task.pool.crosses[:, index].any():
                self.beliefs[index] = "avoid"
        self._shown: list[Floats] = []
        self._right_for = 0  # answers

    @property
    def right(self) -> bool:
        return not self.beliefs and not self.traits.straight and self.traits.lapse < 1

    def start_quiz(self) -> None:
        """A quiz makes no difference to them."""

    def sleep(self) -> None:
        self._right_for = 0
        self._shown = []

    def answer(self, question: Query) -> Any:
        rng, traits = self._answering, self.traits
        truth = [zone.rule for zone in self.task.zones]
        self._right_for -= 1
        knows = self._right_for >= 0 or (traits.tosses and rng.random() < 0.5)
        knows |= (traits.parrots or traits.detours) and not isinstance(question, Trip)
        rules = [rule if knows else self.beliefs.get(z, rule) for z, rule in enumerate(truth)]
        lost = rng.random(len(rules) if traits.lapse_by_zone else 1) < traits.lapse
        if traits.admits and self._matters(question, rules, truth):
            return UNSURE
        if isinstance(question, Trip):
            recalled = np.where(lost, "none", np.array(rules, dtype=object)).tolist()
            return self._drawn(self._meant(question, recalled))
        if isinstance(question, FactQuestion):
            quiz = question.quiz(self.task)
            return int(rng.integers(len(quiz.choices))) if lost[0] else quiz.right[0]
        if isinstance(question, ZoneSelection):
            offered = [self._index[name] for name in question.zones]
            if traits.lapse == 1:
                return [name for name in question.zones if rng.random() < 0.5]
            flipped = (
                np.flatnonzero(lost)
                if traits.lapse_by_zone
                else [rng.choice(offered)] * int(lost[0])
            )
            chosen = [z for z in offered if (rules[z] == question.rule) != (z in flipped)]
            return [self.task.zones[z].name for z in chosen]
        assert isinstance(question, RuleQuestion)
        zone = self._index[question.zone]
        if lost[zone % len(lost)]:
            return int(rng.integers(len(self.task.choices)))
        return [choice.rule for choice in self.task.choices].index(rules[zone])

    def watch(self, correction: Any) -> None:
        """They learn from the words, and perhaps copy the route."""
        if not isinstance(correction, Correction):
            return
        for zone in [z for z in self.beliefs if self.task.zones[z].sentence in correction.text]:
            self._right_for = self.traits.lasts
            if self._learning.random() < self.traits.learning:
                self.beliefs.pop(zone, None)
                if self.traits.detours:  # which is one idea about all slow zones
                    self.beliefs.clear()
        if self.traits.copies:
            self._shown.append(np.array(correction.route))

    def _may_hold(self, mistake: ZoneMistake) -> bool:
        """To name a rule that makes no difference to any route would be to know it."""
        [k] = self.task.numbered([mistake.name])
        return not self.traits.parrots or bool(self.task.tests[:, k].nnz or self.task.drill(k, 0))

    def _matters(self, question: Query, rules: list[str], truth: list[str]) -> bool:
        """Whether their beliefs give another answer than the true rules."""
        wrong = [z for z, rule in enumerate(rules) if rule != truth[z]]
        if isinstance(question, Trip):
            routes = (self._planned(question, each, 1.0) for each in (rules, truth))
            return bool(wrong) and lines.gap(*routes) > 1
        if isinstance(question, ZoneSelection):
            offered = [z for z in wrong if self.task.zones[z].name in question.zones]
            return any(question.rule in (rules[z], truth[z]) for z in offered)
        return isinstance(question, RuleQuestion) and self._index[question.zone] in wrong

    def _meant(self, trip: Trip, rules: list[str]) -> Floats:
        ends = np.array([trip.start, trip.goal])
        if self.traits.straight:
            return ends
        if self.traits.lapse == 1:
            window = self.task.window(trip.start, trip.goal, trip.obstacles)
            bends = self._answering.uniform(
                window[:2], window[2:], (self._answering.integers(3), 2)
            )
            return np.vstack([ends[0], bends, ends[1]])
        for shown in self._shown:
            if (lines.distances(ends, shown) < self.traits.copies).all():
                first, last = (int(np.hypot(*(shown - end).T).argmin()) for end in ends)
                part = shown[first : last + 1] if first <= last else shown[last : first + 1][::-1]
                copied = np.vstack([ends[0], part, ends[1]])
                if not obstacles.within(lines.divided(copied, 0.1), trip.obstacles).any():
                    return copied
        return self._planned(trip, rules, self._perceived())

    @cached_property
    def _index(self) -> dict[str, int]:
        return {zone.name: index for index, zone in enumerate(self.task.zones)}

    def _perceived(self) -> Floats:
        """How much costlier than it is each edge looks, this time."""
        squares = self._squares
        errors = self._answering.normal(0, self.traits.eye, squares.max(axis=0) + 1)
        return np.exp(errors)[tuple(squares.T)]

    def _planned(self, trip: Trip, rules: list[str], perceived: Any) -> Floats:
        seen = sight(self.task)
        factors = np.full(len(seen.middles), seen.off_lane if "lane" in rules else 1.0)
        prices = {"lane": 1.0, "avoid": AVOIDED * seen.off_lane, **dict.fromkeys(BARRED, FORBIDDEN)}
        for wanted, price in prices.items():  # where zones overlap, the last holds
            for edges, rule in zip(seen.touching, rules, strict=True):
                if rule == wanted:
                    factors[edges] = price
        if trip.obstacles:
            near = np.flatnonzero(obstacles.within(seen.middles, trip.obstacles, 1.0))
            first, last = seen.planner.nodes[seen.planner.edges[near]].swapaxes(0, 1)
            along = first + np.linspace(0, 1, 5)[:, None, None] * (last - first)
            room = self.task.site.parameters.inscribed
            factors[near[obstacles.within(along, trip.obstacles, room).any(axis=0)]] = np.inf
        roads = seen.planner.priced(seen.planner.costs * factors * perceived)
        ends = np.array(trip.start), np.array(trip.goal)
        ways = (seen.planner.way(*ends, roads, most) for most in (40 * seen.off_lane, np.inf))
        return next((way for way in ways if way is not None), np.array(ends))

    def _drawn(self, meant: Floats) -> list[list[float]]:
        """Places 0.2 m apart, each off by a wobble that changes over about half a metre."""
        line = lines.divided(meant, max(0.2, lines.length(meant) / 500))
        noise = self._answering.normal(size=(len(line) + 16, 2))
        noise = ndimage.gaussian_filter1d(noise, 2, axis=0)[8:-8]
        return (line + noise * self.traits.wobble * np.sqrt(4 * np.sqrt(np.pi))).round(3).tolist()

    @cached_property
    def _squares(self) -> NDArray[np.intp]:
        middles = sight(self.task).middles
        return ((middles - middles.min(axis=0)) / PATCH + self._answering.random(2)).astype(np.intp)


class LaneWorker(SimulatedWorker):
    """Follows the ways that are drawn on the floor, unless they think that the robot need not."""

    task: LaneTask

    def _perceived(self) -> Floats:
        return np.exp(self._answering.normal(0, self.traits.eye, len(self.task.network.arcs)))

    def _planned(self, trip: Trip, rules: list[str], perceived: Any) -> Floats:
        network, start, goal = self.task.network, trip.start, trip.goal
        if rules[0] == "none":
            return self.task.site.blocked(trip.obstacles).planner.route(start, goal)
        costs = np.where(np.isinf(network.costs), FORBIDDEN, 1.0) * network.lengths
        for lane, rule in zip(self.task.zones[1:], rules[1:], strict=True):
            if isinstance(lane, Lane):
                arcs = network.both_ways(lane.links)
                if rule != lane.rule:
                    costs[arcs] = network.lengths[arcs] * (FORBIDDEN if rule in BARRED else 1)
                if rule in ("avoid", "slow"):
                    costs[arcs] *= AVOIDED if rule == "avoid" else 1 / lane.pace
        blocked = obstacles.within(network.along(50), trip.obstacles, 0.2).any(axis=0)
        costs[np.tile(blocked, 2)] = np.inf
        way = network.way(costs * perceived, *network.nearest([start, goal]))
        return network.line(way) if len(way) else np.array([start, goal])


def make_worker(kind: str, task: RouteTask, seed: int, **changes: Any) -> SimulatedWorker:
    """A new simulated worker. The same kind and seed give every teacher the same one."""
    if kind not in (kinds := KINDS | ON_ROUTES):
        raise InputError(unknown("learner", kind, kinds))
    return (LaneWorker if isinstance(task, LaneTask) else SimulatedWorker)(
        task, replace(kinds[kind], **changes), np.random.default_rng([seed, *kind.encode()])
    )
