"""What in a site is probably not as its author meant."""

import numpy as np

from pps_core.discrete.task import COMPUTED_VALUES, Task
from pps_core.domains.concerns import about
from pps_core.domains.grid.model import the
from pps_core.domains.grid.planner import Roads
from pps_core.domains.grid.updates import reordered
from pps_core.domains.grid.view import SiteView


def concerns(task: Task) -> list[str]:
    """Warnings about the map, unreachable goals, idle rules and merged candidates."""
    found, reorders = [], False
    twins = {name: kept for name, kept in task.merged if not name.startswith("takes ")}
    if isinstance(view := task.view, SiteView):
        found += [*view.world.site.notes, *_unreachable(view)]
        reorders = reordered(view.world.site)
        for rule in sorted(view.world.site.plan.rules):
            names = f"misses {rule.zone}", f"old {rule.zone}"
            if idle := [name for name in names if twins.get(name) == task.names[task.robot]]:
                del twins[idle[0]]
                what = "the rule" if idle[0] == names[0] else "the update"
                idles = f"{what} in {the(rule.label)} changes none of the robot's moves"
                found.append(about(idles, zone=rule.zone))
    found += [f"merged {name!r} into {kept!r}: they act alike" for name, kept in twins.items()]
    if task.previous == task.robot and not reorders:
        found.append("`previous` acts just as the robot does now, so there is no update to teach")
    if len(task.names) == 1:
        found.append("there is no mistake to teach; add zones, goals or kinds of `mistakes`")
    return found


def remarks(task: Task) -> list[str]:
    """What an author should know of a site, though nothing in it needs fixing."""
    if task.bank:
        return list(task.bank.remarks)
    if not isinstance(view := task.view, SiteView):
        return [COMPUTED_VALUES] * task.computed_values
    site, found = view.world.site, []
    slow = sorted(rule for rule in site.plan.rules if rule.kind == "slow")
    if slow:
        found.append(
            "this robot goes around a slow zone when that is quicker, but Nav2's speed filter only "
            "slows it down on the same route; to teach Nav2's routes, use `pps init --planner nav2`"
        )
    same = [name for name, kept in task.merged if kept == task.names[task.robot]]
    if avoided := [the(rule.label) for rule in slow if f"takes {rule.zone} for keep_out" in same]:
        found.append(
            f"the robot never drives into {', '.join(avoided)}, so no question can tell slow from "
            "keep-out there; only the briefing does"
        )
    if reordered(site):
        found.append(
            "the update changes the order of equally quick moves; trainees are told so, and are "
            "not tested on it"
        )
    return found


def _unreachable(view: SiteView) -> list[str]:
    world, site = view.world, view.world.site
    roads = Roads(world, site.plan.rules)
    found: list[str] = []
    for goal in site.plan.visit:
        cut_off = view.usable & np.isinf(roads.to(goal).distance)
        if (cut_off == view.usable).all():
            inside = roads.kept[world.arrivals(goal)[0]]
            cause = "it lies in a keep-out zone" if inside else "obstacles or rules close it off"
            problem = f"is unreachable, so it is skipped: {cause}"
        elif cut_off.any():
            cells = np.unique(world.cell[cut_off])
            example = site.grid.place(*divmod(cells[0], world.shape[1])[::-1])
            problem = (
                f"is unreachable from {len(cells):,} cells, such as {example}; "
                "check the one-way zones"
            )
        else:
            continue
        found.append(about(f"the goal {goal.name!r} {problem}", goal=goal.name))
    return found
