"""Tasks in which the rules of an earlier version are mistakes that a tutor can look for."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import ndimage

from pps_core.discrete.task import Task
from pps_core.domains.grid import model, site_task, updates
from pps_core.domains.routes import regions
from pps_core.domains.routes.graph.zones import Lane
from pps_core.domains.routes.task import RouteTask
from pps_core.domains.routes.trips.cache import cached_pool
from pps_core.domains.routes.zones import AVOIDED, Zone
from pps_core.language import say
from pps_core.scene import Area, Mark, to_mask
from pps_core.study.definition.changes import ZoneChange
from pps_core.study.records import ZoneSummary

THINNEST = 0.5  # metres; what a zone has given up is not tested where it is thinner


class Vacated(Zone):
    """Where a rule held, and none does now. It is not drawn on the floor."""


def with_rules(task: Any, changed: Sequence[ZoneChange]) -> Task | RouteTask:
    """A route task gains a zone with no rule where one was, and a grid task a previous plan."""
    if isinstance(task, RouteTask):
        left = [z for pair in changed if not task.site.network and (z := _vacated(task, pair))]
        with_them = replace(task.site, zones=(*task.site.zones, *left))
        return RouteTask(with_them, cached_pool) if left else task
    if not changed:
        return task
    site = task.guide.site
    names = {pair.new.name for pair in changed if pair.new}
    zones = [zone for zone in site.zones if zone.name not in names]
    for pair in changed:
        if pair.old:
            name = pair.new.name if pair.new else _unused(pair.old.name, site.zones)
            zones.append(_on_grid(replace(pair.old, name=name)))
    rules = frozenset(rule for zone in zones for rule in zone.rules(zone.kind))
    previous = replace(site.plan, rules=rules)
    return site_task(
        replace(site, previous=previous, former_zones=tuple(zones), former_actions=site.actions)
    )


def held(task: Any, changed: Sequence[ZoneChange]) -> list[str]:
    """In a task from `with_rules`, the candidates of someone who keeps some of the old rules."""
    if not isinstance(task, RouteTask):
        site = task.guide.site
        zones = {rule.zone for rule in site.previous.rules ^ site.plan.rules}
        wrong = ({rule.zone for rule in p.rules ^ site.plan.rules} for p in task.guide.plans)
        return [name for name, z in zip(task.names, wrong, strict=True) if z and z <= zones]
    believed = {
        pair.new.name: pair.old.rule if pair.old and not pair.moved else "none"
        for pair in changed
        if pair.new
    }
    believed |= {z.name: z.suspected[0] for z in task.site.zones if isinstance(z, Vacated)}
    found = []
    for zone, mistakes in zip(task.zones, task.mistakes_of, strict=True):
        if zone.name in believed:
            exact = [mistake for mistake in mistakes if mistake.believed == believed[zone.name]]
            found += [mistake.name for mistake in exact or mistakes[:1]]
    return found


def mark(task: Any, summary: ZoneSummary) -> Mark:
    """A zone of any version, with its rule in the task's own words."""
    if not isinstance(task, RouteTask):
        return updates.mark(_on_grid(summary))
    same = next((zone for zone in task.site.zones if zone.label == summary.label), None)
    kind = type(same) if same else Lane if task.site.network else Zone
    nowhere = (slice(0), slice(0)), np.empty((0, 0), dtype=bool)
    return kind(summary.name, summary.shown, summary.rule, *nowhere, summary.boxes).mark()


def _vacated(task: RouteTask, pair: ZoneChange) -> Zone | None:
    """Of a zone that has moved, only a route can ask: a question would name the answer."""
    old, site = pair.old, task.site
    if not old or old.rule == "none" or (pair.new and not (pair.moved and old.rule in AVOIDED)):
        return None
    cells = to_mask(old.boxes, site.occupancy.shape) & site.drivable
    for zone in site.zones:
        cells[zone.window] &= ~zone.cells
    side = max(round(THINNEST / site.floor.cell), 1)
    cells = ndimage.maximum_filter(ndimage.minimum_filter(cells, side), side) & cells
    if not cells.any():
        return None
    name = _unused(old.name, site.zones)
    label = old.shown if name == old.name else say("{zone} (old place)", zone=old.shown)
    return Vacated(**vars(regions.zone(name, "none", cells, label=label, suspected=(old.rule,))))


def _unused(name: str, zones: Sequence[Any]) -> str:
    return f"former {name}" if any(zone.name == name for zone in zones) else name


def _on_grid(zone: ZoneSummary) -> model.GridZone:
    area = Area("zone", zone.shown, "", zone.boxes)
    return model.GridZone(zone.name, zone.shown, area, zone.rule, zone.pace)
