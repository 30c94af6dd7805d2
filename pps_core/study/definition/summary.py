"""A task reduced to what the log keeps of it: enough to analyse it, and to tell what changed."""

from collections import defaultdict
from collections.abc import Sequence
from hashlib import sha256

from pps_core.discrete.task import Task
from pps_core.domains.grid.guide import SiteGuide
from pps_core.domains.routes.task import RouteTask
from pps_core.language.catalogue import Catalogue
from pps_core.study.definition import fingerprints
from pps_core.study.records import TaskSummary, ZoneSummary


def summary(task: Task | RouteTask, languages: Sequence[Catalogue] = ()) -> TaskSummary:
    about = defaultdict(list)
    for candidate, zone in disputed(task).items():
        about[zone].append(candidate)
    if isinstance(task, RouteTask):
        zones = [(z.name, z.label, z.rule, z.boxes, z.pace) for z in task.site.zones]
        labels = [goal.label for goal in task.site.goals]
    elif isinstance(task.guide, SiteGuide):
        site = task.guide.site
        zones = [(z.name, z.area.label, z.kind, z.area.boxes, z.pace) for z in site.zones]
        labels = [goal.label for goal in site.goals]
    else:
        zones, labels = [], [choice.label for choice in task.choices]
    return TaskSummary(
        task.title,
        dict(zip(task.names, task.descriptions, strict=True)),
        task.names[task.robot],
        task.view.layout.floor if task.view.layout else None,
        tuple(
            ZoneSummary(
                name,
                label,
                rule,
                boxes,
                pace if rule == "slow" else 1.0,
                (*about[name],),
                _wordings(label, languages),
            )
            for name, label, rule, boxes, pace in zones
        ),
        {aspect: sha256(repr(facts).encode()).hexdigest() for aspect, facts in _rest(task).items()},
        tuple(labels),
    )


def disputed(task: Task | RouteTask) -> dict[str, str]:
    """The name of the zone that each candidate has wrong, if it has just one wrong."""
    if isinstance(task, RouteTask):
        return {mistake.name: task.zones[mistake.zone].name for mistake in task.mistakes}
    if not isinstance(guide := task.guide, SiteGuide):
        return {}
    wrong = ({rule.zone for rule in plan.rules ^ guide.site.plan.rules} for plan in guide.plans)
    return {name: min(z) for name, z in zip(task.names, wrong, strict=True) if len(z) == 1}


def _wordings(label: str, languages: Sequence[Catalogue]) -> tuple[tuple[str, str], ...]:
    said = ((language.code, language.spell(label)) for language in languages)
    return tuple(sorted((code, words) for code, words in said if words != label))


def _rest(task: Task | RouteTask) -> dict[str, object]:
    """All but the zones that decides what the robot does, by the keys of `changes.ASPECTS`."""
    if isinstance(task, RouteTask):
        site, floor = task.site, task.site.floor
        walls = sha256(site.occupancy.tobytes()).digest()
        graph = site.network and (site.network.nodes.tobytes(), site.network.links.tolist())
        return {
            "floor": (floor.columns, floor.rows, floor.cell, floor.x, floor.y, walls),
            "lanes": graph,
            "robot": (round(site.parameters.inscribed, 6), site.parameters.allow_unknown),
        }
    if not isinstance(task.guide, SiteGuide):
        return {"robot": fingerprints.of_policy(task)}
    grid, plan = task.guide.site, task.guide.site.plan
    visits = [(goal.column, goal.row, goal.presence, goal.enter) for goal in plan.visit]
    others = sorted((g.column, g.row) for g in grid.goals if grid.avoid_other_goals)
    return {
        "floor": (grid.grid.free.shape, sha256(grid.grid.free.tobytes()).digest()),
        "goals": (sorted(visits, key=repr) if plan.nearest else visits, plan.nearest, others),
        "robot": sorted(grid.actions),
    }
