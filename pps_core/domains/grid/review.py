"""What in a site is probably not as its author meant."""

from dataclasses import replace

import numpy as np

from pps_core.domains.concerns import Review, about, review_policy
from pps_core.domains.grid.model import the
from pps_core.domains.grid.planner import Roads
from pps_core.domains.grid.task import GridTask
from pps_core.domains.grid.updates import reordered
from pps_core.domains.grid.view import GridView


def review(task: GridTask) -> Review:
    """Warnings about the map, unreachable goals, idle rules and merged candidates."""
    site, twins = task.site, dict(task.merged)
    found, explained = [*site.notes, *_unreachable(task.view)], []
    for rule in sorted(site.plan.rules):
        names = f"misses {rule.zone}", f"old {rule.zone}"
        if idle := [name for name in names if twins.get(name) == task.names[task.robot]]:
            del twins[idle[0]]
            explained.append(idle[0])
            what = "the rule" if idle[0] == names[0] else "the update"
            idles = f"{what} in {the(rule.label)} changes none of the robot's moves"
            found.append(about(idles, zone=rule.zone))
    usual = review_policy(task, explained, reordered(site))
    return replace(usual, warnings=[*found, *usual.warnings], notes=_notes(task))


def _notes(task: GridTask) -> list[str]:
    site, found = task.site, []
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


def _unreachable(view: GridView) -> list[str]:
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
