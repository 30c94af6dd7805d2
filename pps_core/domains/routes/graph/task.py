"""A route task whose robot follows a route graph."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from pps_core.changes import ZoneChange
from pps_core.domains.routes import obstacles
from pps_core.domains.routes.graph import zones
from pps_core.domains.routes.graph.entries import entries
from pps_core.domains.routes.graph.grader import LaneGrader
from pps_core.domains.routes.navfn.planner import STRIDE, TOLERANCE
from pps_core.domains.routes.network import Network
from pps_core.domains.routes.pool import LONGEST, Proposal
from pps_core.domains.routes.task import RouteTask
from pps_core.domains.routes.zones import Zone, ZoneMistake
from pps_core.errors import InputError
from pps_core.language import say
from pps_core.maps import lines
from pps_core.maps.lines import Floats
from pps_core.scene import Choice, Window

HOW_TO_DRAW_LANES = say(
    "You will draw the robot's routes. The lanes stay in view, without their directions."
    " Where no rule applies it takes the shortest way along them."
)


class LaneTask(RouteTask):
    """From a place off the graph, the robot plans freely to the nearest node that has a lane."""

    zone_type = zones.Lane
    how_to_draw = HOW_TO_DRAW_LANES
    longest = 2 * LONGEST

    @property
    def network(self) -> Network:
        assert self.site.network
        return self.site.network

    @cached_property
    def grader(self) -> LaneGrader:  # type: ignore[override]
        return LaneGrader(self.network, self.site.zones)

    @cached_property
    def mistakes(self) -> tuple[ZoneMistake, ...]:
        return tuple(zones.mistakes(self.zones))

    @cached_property
    def choices(self) -> tuple[Choice, ...]:  # type: ignore[override]
        return zones.choices(self.zones)

    def with_former_rules(self, changed: Sequence[ZoneChange]) -> "LaneTask":
        """A lane that has gone leaves no floor to ask about."""
        return self

    def view_of(self, places: Sequence[Any], zones: Sequence[Zone], margin: float = 0) -> Window:
        """Beside a trip, the zone of all the lanes need not be in view."""
        named = [zone for zone in zones if zone is not self.site.zones[0] or not len(places)]
        return super().view_of(places, named, margin)

    def _proposals(
        self, mistake: ZoneMistake | None, rng: np.random.Generator
    ) -> Iterator[Proposal]:
        """Trips beside a lane, with the other ways blocked in turn until one is a clear detour."""
        lane = self.zones[mistake.zone] if mistake else self.zones[0]
        if not isinstance(lane, zones.Lane) or (mistake and not mistake.refuted_by):
            return
        if mistake and lane is self.zones[0]:  # every trip with a bend tests this
            return
        network, known = self.network, self.grader.known
        # Of Nav2's scorers, only this one sees that a lane is blocked.
        scorers = {scorer.kind for scorer in self.site.server.scorers}
        reroutes = self.site.fleet or "CostmapScorer" in scorers
        closes = mistake is not None and mistake.refuted_by == "crosses"
        theirs = (lane.closed if closes else lane.overlooked)(network, known) if mistake else known
        for link in rng.choice(lane.links, 12):
            away = np.linalg.norm(network.nodes - network.nodes[network.links[link], None], axis=2)
            noise = rng.uniform(0, rng.uniform(5, 60), away.shape)
            ends = rng.permutation((away + noise).argmin(axis=1))
            boxes: list[Floats] = []
            fewest = rng.integers(not mistake, 3) * reroutes
            while len(boxes) < (4 if reroutes else 1):
                walls = obstacles.checked(boxes)
                blocked = network.blocked(walls, self.site.parameters.inscribed)
                shut = np.isinf(blocked.costs) & np.isfinite(network.costs)
                its, way = (network.way(np.where(shut, np.inf, c), *ends) for c in (known, theirs))
                way = way if mistake else network.way(known, *ends)
                if not len(its) or not len(way):
                    break
                differs = len(np.setdiff1d(way, its)) > 0
                if differs and len(boxes) >= fewest and blocked.certain([its])[0]:
                    yield Proposal(network.line(way), walls)
                # Block the way round the lane; and while they agree, the way that they share.
                other = np.setdiff1d(*((way, its) if closes else (its, way))) if differs else its
                middle = network.nodes[network.arcs[rng.choice(other if len(other) else its)]]
                boxes.append(np.round(middle.mean(axis=0) + np.array([[-0.5], [0.5]]), 2))

    def _plan(self, *ends: float) -> Floats:
        network, places = self.network, np.reshape(ends, (2, 2))
        first, last = entries(self.site, places)
        if first == last:
            return super()._plan(*ends)
        if not len(way := network.way(network.costs, first, last)):
            raise InputError(
                f"no lanes lead from {lines.named(places[0])} to {lines.named(places[1])}; choose"
                " other places, or join them in the graph"
            )
        line = network.line(way)
        line = self._joined(places[0], self._joined(places[1], line[::-1], True)[::-1], False)
        return lines.divided(lines.simplified(line, 0.002), STRIDE)

    def _joined(self, place: Floats, line: Floats, leaving: bool) -> Floats:
        """A line of nodes, led into from a place. As in Nav2, a node behind it is passed over."""
        ahead = line[1] - line[0]
        share = float(np.clip((place - line[0]) @ ahead / (ahead @ ahead), 0, 1))
        if np.hypot(*(line[0] + share * ahead - place)) <= TOLERANCE:
            return np.vstack([place, line[1:] if share > 0 else line])
        ends = (*line[0], *place) if leaving else (*place, *line[0])
        free = super()._plan(*ends)
        return np.vstack([free[::-1] if leaving else free, line[1:]])
