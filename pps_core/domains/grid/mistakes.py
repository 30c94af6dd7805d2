"""The plans that a person may take for the robot's, each with a sentence for the trainer."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, combinations, permutations

from pps_core.domains.grid.model import ONE_WAY, GridSite, Plan, the
from pps_core.domains.grid.wording import ignoring, obeying, visiting
from pps_core.errors import InputError

MAX_CANDIDATES = 5_000


@dataclass(frozen=True)
class Idea:
    """A candidate before it is planned. The sentence completes "This person ..."."""

    name: str
    sentence: str
    plan: Plan


def ideas(site: GridSite) -> list[Idea]:
    """Every candidate, the robot's own included. A plan keeps the first name that it is given."""
    whole = [family for family in site.mistakes if family in ("orders", "subsets")]
    found: dict[Plan, Idea] = {}
    for idea in chain(
        *(FAMILIES[family](site) for family in whole),
        [Idea("robot", "expects what the robot really does", site.plan)],
        _outdated(site),
        *(FAMILIES[family](site) for family in site.mistakes if family not in whole),
    ):
        found.setdefault(idea.plan, idea)
        if len(found) > MAX_CANDIDATES:
            raise InputError(
                f"this task has over {MAX_CANDIDATES:,} candidates, which is the limit; "
                "use fewer goals or zones, or fewer kinds of `mistakes`"
            )
    return list(found.values())


def _missed(site: GridSite) -> Iterator[Idea]:
    for rule in sorted(site.plan.rules):
        plan = replace(site.plan, rules=site.plan.rules - {rule})
        yield Idea(f"misses {rule.zone}", f"thinks the robot {ignoring(rule)}", plan)


def _imagined(site: GridSite) -> Iterator[Idea]:
    for rule in (rule for zone in site.zones for rule in zone.rules(*zone.mistaken_for)):
        rules = frozenset(real for real in site.plan.rules if real.zone != rule.zone) | {rule}
        name = f"imagines {rule.kind} in {rule.zone}"
        yield Idea(name, f"thinks the robot {obeying(rule)}", replace(site.plan, rules=rules))


def _confused(site: GridSite) -> Iterator[Idea]:
    """A slow zone taken for a keep-out, and a one-way zone for the opposite way."""
    taken_for = {"slow": "keep_out", **dict(zip(ONE_WAY, ONE_WAY[2:] + ONE_WAY[:2], strict=True))}
    for real in sorted(site.plan.rules):
        if real.kind in taken_for:
            rule = replace(real, kind=taken_for[real.kind], pace=1.0)
            plan = replace(site.plan, rules=site.plan.rules - {real} | {rule})
            yield Idea(
                f"takes {rule.zone} for {rule.kind}", f"thinks the robot {obeying(rule)}", plan
            )


def _swapped(site: GridSite) -> Iterator[Idea]:
    visit, other = site.plan.visit, replace(site.plan, nearest=not site.plan.nearest)
    if max(jobs := sum(goal.presence != "always" for goal in visit), len(visit) - jobs) > 1:
        name = "nearest first" if other.nearest else "in order"
        yield Idea(name, f"thinks the robot {visiting(other)}", other)
    for index in range(0 if site.plan.nearest else len(visit) - 1):
        first, second = visit[index : index + 2]
        if "always" in (first.presence, second.presence):
            continue  # the robot would rest there for good, which is a skip
        yield Idea(
            f"swaps {first.name} and {second.name}",
            f"thinks the robot goes to {the(second.label)} before {the(first.label)}",
            replace(site.plan, visit=(*visit[:index], second, first, *visit[index + 2 :])),
        )


def _skipped(site: GridSite) -> Iterator[Idea]:
    for goal in site.plan.visit:
        plan = replace(site.plan, visit=tuple(g for g in site.plan.visit if g != goal))
        yield Idea(f"skips {goal.name}", f"thinks the robot skips {the(goal.label)}", plan)


def _orders(site: GridSite) -> Iterator[Idea]:
    for visit in permutations(site.plan.visit):
        plan = replace(site.plan, visit=visit, nearest=False)
        yield Idea(">".join(g.name for g in visit), f"thinks the robot {visiting(plan)}", plan)


def _subsets(site: GridSite) -> Iterator[Idea]:
    goals = site.goals if site.plan.nearest else dict.fromkeys(site.plan.visit + site.goals)
    for size in range(len(goals) + 1):
        for visit in combinations(goals, size):
            plan, name = replace(site.plan, visit=visit), "+".join(g.name for g in visit)
            yield Idea(name or "none", f"thinks the robot {visiting(plan)}", plan)


def _outdated(site: GridSite) -> Iterator[Idea]:
    """The old plan, and for each separate change the new plan without it."""
    new, old = site.plan, site.previous
    if old is None:
        return
    changes = []
    if (old.visit, old.nearest) != (new.visit, new.nearest):
        changes.append(("old goals", visiting(old), replace(old, rules=new.rules)))
    for zone in sorted({rule.zone for rule in old.rules ^ new.rules}):
        was, now = ({rule for rule in plan.rules if rule.zone == zone} for plan in (old, new))
        doing = obeying(min(was)) if was else ignoring(min(now))
        if was and now and min(was).boxes != min(now).boxes:
            doing += ", where that used to be"
        elif was and now and min(was).kind == min(now).kind:
            doing += " as it did"
        changes.append((f"old {zone}", doing, replace(new, rules=new.rules - now | was)))
    sentence = "expects what the robot did before the update"
    if len(changes) == 1:
        sentence = f"still thinks the robot {changes[0][1]}"
    yield Idea("previous", sentence, old)
    yield from (Idea(name, f"still thinks the robot {does}", plan) for name, does, plan in changes)


FAMILIES: dict[str, Callable[[GridSite], Iterator[Idea]]] = {
    "missed": _missed,
    "imagined": _imagined,
    "confused": _confused,
    "swapped": _swapped,
    "skipped": _skipped,
    "orders": _orders,
    "subsets": _subsets,
}
