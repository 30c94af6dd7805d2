"""Plans each candidate of a site, and makes the Task."""

from functools import partial

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import connected_components
from tqdm import tqdm

from pps_core.discrete.candidates import Candidates
from pps_core.discrete.task import Task
from pps_core.domains.grid import planner
from pps_core.domains.grid.guide import SiteGuide
from pps_core.domains.grid.mistakes import ideas
from pps_core.domains.grid.model import GridSite, Plan
from pps_core.domains.grid.view import SiteView
from pps_core.domains.grid.wording import MOVES
from pps_core.domains.grid.world import GridWorld
from pps_core.errors import InputError
from pps_core.scene import Choice

MAX_PAIRS = 2_000_000_000  # states x candidates
MAX_DENSE_PAIRS = 100_000_000  # of them, for candidates that may differ everywhere
SLOW_PAIRS = 2_000_000  # of them, which take about half a second


def site_task(site: GridSite) -> Task:
    """The task, with identical candidates merged. A slow build shows its progress on a terminal."""
    world, found = GridWorld(site), ideas(site)
    plans = [idea.plan for idea in found]
    _check_size(world, plans)
    usable = np.tile(usable_poses(world, site.plan), world.scenarios)
    base = planner.policy(world, site.plan)
    quick = len(base) * len(plans) < SLOW_PAIRS  # tqdm's own `delay` is newer than Ubuntu 22.04
    progress = tqdm(plans, "Planning candidates", unit="", leave=False, disable=quick or None)
    policies = (np.where(usable, planner.policy(world, plan), base) for plan in progress)
    task = Task(
        dynamics=world.dynamics(),
        candidates=Candidates.from_actions(policies, base, len(site.actions)),
        robot=plans.index(site.plan),
        states=np.flatnonzero(usable),
        names=tuple(idea.name for idea in found),
        descriptions=tuple(idea.sentence for idea in found),
        choices=tuple(Choice(MOVES[action], action) for action in site.actions),
        view=SiteView(world, usable[: world.poses]),
        title=site.title,
        previous=None if site.previous is None else plans.index(site.previous),
        values=lambda candidate: planner.values(world, plans[candidate]),
        ties=lambda candidate: planner.ties(world, plans[candidate]),
        make_guide=partial(SiteGuide, world, {idea.name: idea.plan for idea in found}),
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
