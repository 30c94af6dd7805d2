"""A route task: a site, the routes that its robot drives, and the mistakes that people make."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from hashlib import sha256
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csc_matrix

from pps_core.changes import ZoneChange, ZoneSummary
from pps_core.domains.routes import hazards, route_changes
from pps_core.domains.routes import obstacles as blocking
from pps_core.domains.routes import zones as zoning
from pps_core.domains.routes.former import Vacated, vacated
from pps_core.domains.routes.grader import Grade, Grader
from pps_core.domains.routes.nearby.briefing import briefing
from pps_core.domains.routes.nearby.facts import conduct_facts
from pps_core.domains.routes.nearby.monitor import Monitor, Velocity
from pps_core.domains.routes.pool import LONGEST, Proposal, TripPool
from pps_core.domains.routes.site import RouteSite
from pps_core.domains.routes.trips import gates
from pps_core.domains.routes.trips.drills import Drills
from pps_core.domains.routes.zones import Zone, ZoneMistake
from pps_core.errors import InputError
from pps_core.language import joined, say
from pps_core.maps import lines
from pps_core.maps.lines import Floats
from pps_core.scene import Choice, Frame, Layout, Mark, Note, Obstacle, Place, Window
from pps_core.teachable import Fact, Page, Teachable

BLOCKED = 4  # sets of obstacles whose costmaps are kept
AROUND = 2.5  # metres that are in view on each side of a trip
HOW_TO_DRAW = say(
    "You will draw the robot's routes. Where no rule applies it takes the shortest way, and any way"
    " that looks as short is right."
)
HIDDEN_RULES = say(
    "You will also say what it does in some zones. They will keep their names and hide their rules."
)
BLOCKED_WAYS = say("On some trips a way is blocked, and the robot knows it.")


class RouteTask(Teachable):
    """What is taught, for a robot that plans with Nav2. Make one with `load_task`.

    Candidate 0 is the robot, and candidate k the person who holds `mistakes[k - 1]`. The pool,
    which takes seconds, is made when something first needs it; `route` does not.
    """

    domain = "route"
    zone_type: type[Zone] = Zone
    how_to_draw = HOW_TO_DRAW
    longest = LONGEST

    def __init__(self, site: RouteSite, make_pool: Callable[[RouteSite], TripPool]) -> None:
        self.site, self.title, self._make_pool = site, site.title, make_pool
        self._planned = lru_cache(4096)(self._plan_round)
        self._blocked = lru_cache(BLOCKED)(self._block)
        self._drills = Drills(self._proposed, self._tests)
        self.drill, self.sketch = self._drills.drill, self._drills.sketch

    def __reduce__(self) -> tuple[Any, ...]:
        facts = {"facts": self.facts} if "facts" in vars(self) else None  # a study's, perhaps
        return type(self), (self.site, self._make_pool), facts

    def __repr__(self) -> str:
        return f"<RouteTask {self.title!r}: {len(self.site.zones)} zones>"

    def route(self, start: Sequence[float], goal: Sequence[float], obstacles: Any = ()) -> Floats:
        """(N, 2): what the robot drives, in metres in the `map` frame.

        Each obstacle is a box [[x0, y0], [x1, y1]] that the robot knows of. A start or goal in a
        barred place is moved by up to half a metre. InputError if that is not enough, if either is
        off the floor, or if no route joins them.
        """
        planner, boxes = self.site.planner, blocking.checked(obstacles)
        ends = *planner.stand("start", start), *planner.stand("goal", goal)
        return self._planned(boxes, *ends).copy()

    def grade(self, drawn: Floats, start: Place, goal: Place, obstacles: Any = ()) -> Grade:
        """What a drawing of a trip shows."""
        boxes = blocking.checked(obstacles)
        grader = self.grader.blocked(self._blocked(boxes).site, boxes) if boxes else self.grader
        return grader.read(drawn, self.route(start, goal, boxes))

    def reaction(self, points: ArrayLike, velocity: Sequence[float]) -> Velocity:
        """The (vx, vy, wz) that leaves the Collision Monitor, for (N, 2) points in the base frame.

        A robot that has none keeps its velocity.
        """
        vx, vy, wz = map(float, velocity)
        monitor = self.site.conduct.monitor if self.site.conduct else Monitor()
        return monitor.reaction(points, (vx, vy, wz))

    def window(
        self,
        start: Place,
        goal: Place,
        obstacles: Sequence[Obstacle] = (),
        drawn: Sequence[Place] = (),
        zones: Sequence[Zone] = (),
    ) -> Window:
        """A view of a trip, and of a drawing and some zones with it.

        It is centred on the trip, so that it does not tell on which side the route runs.
        """
        middle = np.add(start, goal) / 2
        held = np.vstack([self.route(start, goal, obstacles), *obstacles])
        half = 2 * np.ceil((np.abs(held - middle).max(axis=0) + AROUND) / 2)
        return self.view_of([middle - half, middle + half, *drawn], zones)

    def view_of(self, places: Sequence[Any], zones: Sequence[Zone], margin: float = 0) -> Window:
        """The least part of the floor that holds these places and zones, with a margin."""
        floor = self.site.floor
        held = np.vstack([*places, *(zone.corners(floor) for zone in zones)])
        box = [held.min(axis=0) - margin, held.max(axis=0) + margin]
        west, south, east, north = np.clip(box, *floor.corners).round(3).ravel().tolist()
        return west, south, east, north

    def example(self, zone: int | None = None) -> int:
        """A short trip that shows a zone at work, or else passes nearest to it."""
        pool = self.pool
        if zone is None:
            return int(pool.bends.argmax())
        middle = self.zones[zone].corners(self.site.floor).mean(axis=0)
        by_it = np.hypot(*(pool.places - middle).T)[pool.ends].sum(axis=1)
        aside = by_it - pool.lengths * (1 - pool.bends)
        at_work = pool.crosses[:, zone] | pool.avoids[:, zone]
        return int((3 * aside + np.abs(pool.lengths - 8) - 1000 * at_work).argmin())

    @cached_property
    def pool(self) -> TripPool:
        return self._make_pool(self.site)

    @cached_property
    def grader(self) -> Grader:
        return Grader(self.site, self.pool)

    @property
    def zones(self) -> tuple[Zone, ...]:
        return self.pool.zones

    @cached_property
    def mistakes(self) -> tuple[ZoneMistake, ...]:
        return tuple(zoning.mistakes(self.zones))

    @cached_property
    def mistakes_of(self) -> list[list[ZoneMistake]]:
        """For each zone."""
        return [list(group) for _, group in groupby(self.mistakes, lambda mistake: mistake.zone)]

    def zones_of(self, candidates: Iterable[int]) -> list[Zone]:
        """The zones that these candidates are wrong about, each once."""
        return list(dict.fromkeys(self.zones[self.mistakes[k - 1].zone] for k in candidates if k))

    @cached_property
    def names(self) -> tuple[str, ...]:  # type: ignore[override]
        return "robot", *(mistake.name for mistake in self.mistakes)

    @cached_property
    def descriptions(self) -> tuple[str, ...]:  # type: ignore[override]
        return "expects what the robot really does", *(m.description for m in self.mistakes)

    @cached_property
    def choices(self) -> tuple[Choice, ...]:  # type: ignore[override]
        """The answers to a question about a zone."""
        return zoning.choices(self.site.zones)

    @cached_property
    def tests(self) -> csc_matrix:
        """(T, K): 1 where the robot's route on a trip refutes a candidate."""
        pool = self.pool
        table = np.zeros((len(pool.ends), len(self.names)), dtype=bool)
        for candidate, mistake in enumerate(self.mistakes, start=1):
            if mistake.refuted_by:
                table[:, candidate] = getattr(pool, mistake.refuted_by)[:, mistake.zone]
        return csc_matrix(table).astype(np.float32)

    @property
    def fingerprint(self) -> str:
        return self.site.fingerprint

    @property
    def caveats(self) -> tuple[str, ...]:
        near = self.site.conduct.caveats if self.site.conduct else ()
        return (*near, *map(str, self.site.notes))

    def behaviour(self) -> Mapping[str, object]:
        site, floor = self.site, self.site.floor
        walls = sha256(site.occupancy.tobytes()).digest()
        graph = site.network and (site.network.nodes.tobytes(), site.network.links.tolist())
        return {
            "floor": (floor.columns, floor.rows, floor.cell, floor.x, floor.y, walls),
            "lanes": graph,
            "robot": (round(site.parameters.inscribed, 6), site.parameters.allow_unknown),
        }

    def runs(self) -> tuple[tuple[Place, ...], ...]:
        return tuple(map(lines.as_places, route_changes.usual_routes(self.site, self.pool)))

    def keeps(self, runs: Sequence[Sequence[Place]], changed: Sequence[Obstacle]) -> bool:
        return route_changes.drives(self.site, [np.array(run) for run in runs], tuple(changed))

    def zone_summaries(self) -> tuple[ZoneSummary, ...]:
        about = self.disputed()
        return tuple(
            ZoneSummary(
                zone.name,
                zone.label,
                zone.rule,
                zone.boxes,
                zone.pace if zone.rule == "slow" else 1.0,
                tuple(name for name in about if about[name] == zone.name),
                real=zone.is_real,
            )
            for zone in self.site.zones
        )

    def disputed(self) -> dict[str, str]:
        return {mistake.name: self.zones[mistake.zone].name for mistake in self.mistakes}

    @property
    def lacks(self) -> str:
        if self.site.zones or self.facts:
            return ""
        return (
            "there is no zone to teach, which is too little for a verdict, so nobody is called"
            " ready; add the robot's `params`, its masks, or `zones`"
        )

    def labels(self) -> tuple[str, ...]:
        return tuple(goal.label for goal in self.site.goals)

    def briefings(self) -> list[Page]:
        blocked = BLOCKED_WAYS if self._goes_round else ""
        how = joined(" ", [self.how_to_draw, blocked, HIDDEN_RULES if self.zones else ""])
        note = Note(how, tuple(zone.mark() for zone in self.zones))
        near = briefing(self.site.conduct, self.facts) if self.site.conduct else []
        site = Page(say("The site and its rules"), note, (self.frame(),))
        return [site, *hazards.briefing(self.site), *near]

    @cached_property
    def facts(self) -> tuple[Fact, ...]:
        near = conduct_facts(self.site.conduct) if self.site.conduct else ()
        return (*near, *hazards.facts(self.site))

    def rules(self, candidates: Sequence[int]) -> list[str]:
        return [zone.sentence for zone in self.zones_of(candidates)]

    def with_former_rules(self, changed: Sequence[ZoneChange]) -> "RouteTask":
        """It gains a zone with no rule where one was."""
        left = [zone for pair in changed if (zone := vacated(self.site, pair))]
        site = replace(self.site, zones=(*self.site.zones, *left))
        return RouteTask(site, self._make_pool) if left else self

    def former_ideas(self, changed: Sequence[ZoneChange]) -> list[str]:
        believed = {
            pair.new.name: pair.old.rule if pair.old and not pair.moved else "none"
            for pair in changed
            if pair.new
        }
        believed |= {z.name: z.suspected[0] for z in self.site.zones if isinstance(z, Vacated)}
        found = []
        for zone, mistakes in zip(self.zones, self.mistakes_of, strict=True):
            if zone.name in believed:
                exact = [mistake for mistake in mistakes if mistake.believed == believed[zone.name]]
                found += [m.name for m in mistakes if m.suspected or m in (exact or mistakes[:1])]
        return found

    def mark(self, zone: ZoneSummary) -> Mark:
        kind = next((type(z) for z in self.site.zones if z.label == zone.label), self.zone_type)
        nowhere = (slice(0), slice(0)), np.empty((0, 0), dtype=bool)
        return kind(zone.name, zone.shown, zone.rule, *nowhere, zone.boxes).mark()

    @cached_property
    def layout(self) -> Layout:
        return Layout(self.site.floor, self.site.drivable, np.empty((0, 2), dtype=int))

    def frame(self) -> Frame:
        """The site's goals, which are always there."""
        return Frame(items=self.site.goals)

    @property
    def _goes_round(self) -> bool:
        """Unless its files show that it plans no way round what blocks it."""
        return not self.site.conduct or self.site.conduct.reroutes is not False

    def _tests(self, candidate: int, proposal: Proposal) -> bool:
        """Whether the grader finds a candidate's mistake in the way that is proposed for it."""
        start, goal = lines.as_places(proposal.way[[0, -1]])
        try:
            route = self.route(start, goal, proposal.obstacles)
            theirs = self.grade(proposal.way, start, goal, proposal.obstacles)
        except InputError:
            return False
        zones = (*theirs.missed, *theirs.dodged)
        shown = self.mistakes[candidate - 1].zone in zones if candidate else theirs.fault
        whole = np.allclose(route[[0, -1]], (start, goal), atol=0.01)
        return bool(shown and whole and lines.length(route) <= self.longest)

    def _proposed(self, candidate: int, rng: np.random.Generator) -> Iterator[Proposal]:
        if self._goes_round:
            yield from self._proposals(self.mistakes[candidate - 1] if candidate else None, rng)

    def _proposals(
        self, mistake: ZoneMistake | None, rng: np.random.Generator
    ) -> Iterator[Proposal]:
        if mistake is None:
            for trip in rng.choice(np.argsort(np.abs(self.pool.lengths - 9))[:200], 12):
                yield gates.blocking(self.route(*self.pool.trip(trip)), rng.uniform(2.5, 5), rng)
        elif mistake.refuted_by and self.zones[mistake.zone].rule not in ("lane", "narrow"):
            zone = self.zones[mistake.zone]
            yield from self._gates.proposals(zone, mistake.refuted_by == "crosses", rng)

    @cached_property
    def _gates(self) -> gates.Gates:
        return gates.Gates(self.site)

    def _block(self, boxes: tuple[Obstacle, ...]) -> "RouteTask":
        """A copy that serves only to plan."""
        return self._with(site=self.site.blocked(boxes))

    def _plan_round(self, boxes: tuple[Obstacle, ...], *ends: float) -> Floats:
        return (self._blocked(boxes) if boxes else self)._plan(*ends)

    def _plan(self, *ends: float) -> Floats:
        site, start, goal = self.site, ends[:2], ends[2:]
        if site.answers and (answered := site.answers.route(start, goal)) is not None:
            return answered
        return site.planner.route(start, goal, 2 * math.dist(start, goal) + 8)
