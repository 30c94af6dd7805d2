"""What in a site is probably not as its author meant."""

import numpy as np

from pps_core.domains.site.model import the
from pps_core.domains.site.planner import Roads
from pps_core.domains.site.view import SiteView
from pps_core.task import Task


def concerns(task: Task) -> list[str]:
    """Warnings about the map, unreachable goals, idle rules and merged candidates."""
    found, twins = [], dict(task.merged)
    if isinstance(view := task.view, SiteView):
        found += [*view.world.site.notes, *_unreachable(view)]
        for rule in sorted(view.world.site.plan.rules):
            names = f"misses {rule.zone}", f"old {rule.zone}"
            if idle := [name for name in names if twins.get(name) == task.names[task.robot]]:
                del twins[idle[0]]
                what = "the rule" if idle[0] == names[0] else "the update"
                found.append(f"{what} in {the(rule.zone)} changes none of the robot's moves")
    found += [f"merged {name!r} into {kept!r}: they act alike" for name, kept in twins.items()]
    if task.previous == task.robot:
        found.append("`previous` acts just as the robot does now, so there is no update to teach")
    if len(task.names) == 1:
        found.append("there is no mistake to teach; add zones, goals or kinds of `mistakes`")
    return found


def _unreachable(view: SiteView) -> list[str]:
    world, site = view.world, view.world.site
    roads, found = Roads(world, site.plan.rules), []
    for goal in site.plan.visit:
        cut_off = view.usable & np.isinf(roads.to(goal).distance)
        if (cut_off == view.usable).all():
            inside = roads.kept[world.arrivals(goal)[0]]
            cause = "it lies in a keep-out zone" if inside else "obstacles or rules close it off"
            found.append(f"the goal {goal.name!r} is unreachable, so it is skipped: {cause}")
        elif cut_off.any():
            cells = np.unique(world.cell[cut_off])
            example = site.grid.place(*divmod(cells[0], world.shape[1])[::-1])
            found.append(
                f"the goal {goal.name!r} is unreachable from {len(cells):,} cells, such as "
                f"{example}; check the one-way zones"
            )
    return found
