"""A task on a grid of cells, in which each candidate is a plan."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from hashlib import sha256

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import connected_components
from tqdm import tqdm

from pps_core.changes import ZoneChange, ZoneSummary
from pps_core.discrete.candidates import Candidates
from pps_core.discrete.task import Task
from pps_core.domains.grid import planner, reader, updates
from pps_core.domains.grid.guide import GridGuide
from pps_core.domains.grid.mistakes import ideas
from pps_core.domains.grid.model import GridSite, GridZone, Plan
from pps_core.domains.grid.view import GridView
from pps_core.domains.grid.wording import MOVES
from pps_core.domains.grid.world import GridWorld
from pps_core.errors import InputError
from pps_core.files import Document
from pps_core.scene import Area, Choice, Mark

MAX_PAIRS = 2_000_000_000  # states x candidates
MAX_DENSE_PAIRS = 100_000_000  # of them, for candidates that may differ everywhere
SLOW_PAIRS = 2_000_000  # of them, which take about half a second


class GridTask(Task):
    domain = "grid"

    view: GridView
    guide: GridGuide

    @property
    def site(self) -> GridSite:
        return self.view.world.site

    @property
    def caveats(self) -> tuple[str, ...]:
        return tuple(map(str, self.site.notes))

    def behaviour(self) -> Mapping[str, object]:
        site, plan = self.site, self.site.plan
        visits = [(goal.column, goal.row, goal.presence, goal.enter) for goal in plan.visit]
        others = sorted((g.column, g.row) for g in site.goals if site.avoid_other_goals)
        return {
            "floor": (site.grid.free.shape, sha256(site.grid.free.tobytes()).digest()),
            "goals": (sorted(visits, key=repr) if plan.nearest else visits, plan.nearest, others),
            "robot": sorted(site.actions),
        }

    def zone_summaries(self) -> tuple[ZoneSummary, ...]:
        wrong = self._wrong_zones()
        return tuple(
            ZoneSummary(
                zone.name,
                zone.area.label,
                zone.kind,
                zone.area.boxes,
                zone.pace if zone.kind == "slow" else 1.0,
                tuple(name for name in wrong if wrong[name] == {zone.name}),
            )
            for zone in self.site.zones
        )

    def disputed(self) -> dict[str, str]:
        return {name: min(zones) for name, zones in self._wrong_zones().items() if len(zones) == 1}

    def labels(self) -> tuple[str, ...]:
        return tuple(goal.label for goal in self.site.goals)

    def with_former_rules(self, changed: Sequence[ZoneChange]) -> "GridTask":
        """It gains a previous plan."""
        if not changed:
            return self
        site, names = self.site, {pair.new.name for pair in changed if pair.new}
        zones = [zone for zone in site.zones if zone.name not in names]
        for pair in changed:
            if pair.old:
                name = pair.new.name if pair.new else pair.old.name_beside(site.zones)
                zones.append(_on_grid(replace(pair.old, name=name)))
        rules = frozenset(rule for zone in zones for rule in zone.rules(zone.kind))
        previous = replace(site.plan, rules=rules)
        return site_task(
            replace(site, previous=previous, former_zones=tuple(zones), former_actions=site.actions)
        )

    def former_ideas(self, changed: Sequence[ZoneChange]) -> list[str]:
        assert self.site.previous
        updated = {rule.zone for rule in self.site.previous.rules ^ self.site.plan.rules}
        return [name for name, zones in self._wrong_zones().items() if zones and zones <= updated]

    def mark(self, zone: ZoneSummary) -> Mark:
        return updates.mark(_on_grid(zone))

    def _wrong_zones(self) -> dict[str, set[str]]:
        """The names of the zones that each candidate has wrong."""
        plans = zip(self.names, self.guide.plans, strict=True)
        return {name: {rule.zone for rule in p.rules ^ self.site.plan.rules} for name, p in plans}


def read(document: Document, allow_code: bool = False) -> GridTask:
    site = reader.grid_site(document.typed(reader.SCHEMA))
    with document.blaming():
        return site_task(site)


def site_task(site: GridSite) -> GridTask:
    """The task, with identical candidates merged. A slow build shows its progress on a terminal."""
    world, found = GridWorld(site), ideas(site)
    plans = [idea.plan for idea in found]
    _check_size(world, plans)
    usable = np.tile(usable_poses(world, site.plan), world.scenarios)
    base = planner.policy(world, site.plan)
    quick = len(base) * len(plans) < SLOW_PAIRS  # tqdm's own `delay` is newer than Ubuntu 22.04
    progress = tqdm(plans, "Planning candidates", unit="", leave=False, disable=quick or None)
    policies = (np.where(usable, planner.policy(world, plan), base) for plan in progress)
    task = GridTask(
        dynamics=world.dynamics(),
        candidates=Candidates.from_actions(policies, base, len(site.actions)),
        robot=plans.index(site.plan),
        states=np.flatnonzero(usable),
        names=tuple(idea.name for idea in found),
        descriptions=tuple(idea.sentence for idea in found),
        choices=tuple(Choice(MOVES[action], action) for action in site.actions),
        view=GridView(world, usable[: world.poses]),
        title=site.title,
        previous=None if site.previous is None else plans.index(site.previous),
        values=lambda candidate: planner.values(world, plans[candidate]),
        ties=lambda candidate: planner.ties(world, plans[candidate]),
        make_guide=partial(GridGuide, world, {idea.name: idea.plan for idea in found}),
    ).distinct()
    return task if site.likelihood is None else task.with_likelihood(site.likelihood)


def _check_size(world: GridWorld, plans: list[Plan]) -> None:
    states, own = world.scenarios * world.poses, world.site.plan
    dense = sum((plan.visit, plan.nearest) != (own.visit, own.nearest) for plan in plans)
    for count, what, limit in (
        (len(plans), "candidates", MAX_PAIRS),
        (dense, "mistakes about goals", MAX_DENSE_PAIRS),
    ):
        if states * count > limit:
            raise InputError(
                f"{states:,} states x {count:,} {what} is over the limit of {limit:,}; "
                "use a larger `cell`, or fewer goals, zones or kinds of `mistakes`"
            )


def usable_poses(world: GridWorld, plan: Plan) -> NDArray[np.bool_]:
    """(N,): where the robot works.

    Of the parts that walls and keep-out zones leave, it has the most goals, then the most poses.
    """
    roads = planner.Roads(world, plan.rules)
    outside = np.flatnonzero(~roads.kept)
    part = np.full(world.poses, -1)
    part[outside] = connected_components(roads.backwards[outside][:, outside], directed=False)[1]
    homes = [int(part[world.arrivals(goal)[0]]) for goal in world.site.goals]
    if max(homes) < 0:
        raise InputError("every goal lies in a keep-out zone; move the goals or the zones")
    return part == max(set(homes) - {-1}, key=lambda p: (homes.count(p), (part == p).sum()))


def _on_grid(zone: ZoneSummary) -> GridZone:
    area = Area("zone", zone.shown, "", zone.boxes)
    return GridZone(zone.name, zone.shown, area, zone.rule, zone.pace)
