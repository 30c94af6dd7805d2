"""The plans that a person may take for the robot's, each with a sentence for the trainer."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, combinations, permutations

from pps_core.domains.site.model import Goal, Plan, Rule, Site, the
from pps_core.errors import InputError

MAX_CANDIDATES = 5_000


@dataclass(frozen=True)
class Idea:
    """A candidate before it is planned. The sentence completes "This person ..."."""

    name: str
    sentence: str
    plan: Plan


def ideas(site: Site) -> list[Idea]:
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


def _missed(site: Site) -> Iterator[Idea]:
    for rule in sorted(site.plan.rules):
        plan = replace(site.plan, rules=site.plan.rules - {rule})
        yield Idea(f"misses {rule.zone}", f"thinks the robot {_ignoring(rule)}", plan)


def _imagined(site: Site) -> Iterator[Idea]:
    for rule in site.imagined:
        rules = frozenset(real for real in site.plan.rules if real.zone != rule.zone) | {rule}
        name = f"imagines {rule.kind} in {rule.zone}"
        yield Idea(name, f"thinks the robot {_obeying(rule)}", replace(site.plan, rules=rules))


def _swapped(site: Site) -> Iterator[Idea]:
    visit, other = site.plan.visit, replace(site.plan, nearest=not site.plan.nearest)
    if max(jobs := sum(goal.presence != "always" for goal in visit), len(visit) - jobs) > 1:
        name = "nearest first" if other.nearest else "in order"
        yield Idea(name, f"thinks the robot {_visiting(other)}", other)
    for index in range(0 if site.plan.nearest else len(visit) - 1):
        first, second = visit[index : index + 2]
        if "always" in (first.presence, second.presence):
            continue  # the robot would rest there for good, which is a skip
        yield Idea(
            f"swaps {first.name} and {second.name}",
            f"thinks the robot goes to {the(second.label)} before {the(first.label)}",
            replace(site.plan, visit=(*visit[:index], second, first, *visit[index + 2 :])),
        )


def _skipped(site: Site) -> Iterator[Idea]:
    for goal in site.plan.visit:
        plan = replace(site.plan, visit=tuple(g for g in site.plan.visit if g != goal))
        yield Idea(f"skips {goal.name}", f"thinks the robot skips {the(goal.label)}", plan)


def _orders(site: Site) -> Iterator[Idea]:
    for visit in permutations(site.plan.visit):
        plan = replace(site.plan, visit=visit, nearest=False)
        yield Idea(">".join(g.name for g in visit), f"thinks the robot {_visiting(plan)}", plan)


def _subsets(site: Site) -> Iterator[Idea]:
    goals = site.goals if site.plan.nearest else dict.fromkeys(site.plan.visit + site.goals)
    for size in range(len(goals) + 1):
        for visit in combinations(goals, size):
            plan, name = replace(site.plan, visit=visit), "+".join(g.name for g in visit)
            yield Idea(name or "none", f"thinks the robot {_visiting(plan)}", plan)


def _outdated(site: Site) -> Iterator[Idea]:
    """The old plan, and for each separate change the new plan without it."""
    new, old = site.plan, site.previous
    if old is None:
        return
    changes = []
    if (old.visit, old.nearest) != (new.visit, new.nearest):
        changes.append(("old goals", _visiting(old), replace(old, rules=new.rules)))
    for zone in sorted({rule.zone for rule in old.rules ^ new.rules}):
        was, now = ({rule for rule in plan.rules if rule.zone == zone} for plan in (old, new))
        doing = _obeying(min(was)) if was else _ignoring(min(now))
        if was and now and min(was).kind == min(now).kind:
            doing += " as it did"
        changes.append((f"old {zone}", doing, replace(new, rules=new.rules - now | was)))
    sentence = "expects what the robot did before the update"
    if len(changes) == 1:
        sentence = f"still thinks the robot {changes[0][1]}"
    yield Idea("previous", sentence, old)
    yield from (Idea(name, f"still thinks the robot {does}", plan) for name, does, plan in changes)


FAMILIES: dict[str, Callable[[Site], Iterator[Idea]]] = {
    "missed": _missed,
    "imagined": _imagined,
    "swapped": _swapped,
    "skipped": _skipped,
    "orders": _orders,
    "subsets": _subsets,
}


def _obeying(rule: Rule) -> str:
    zone, direction = the(rule.zone), rule.kind.rpartition("_")[2]
    phrases = {"keep_out": f"keeps out of {zone}", "slow": f"slows down in {zone}"}
    return phrases.get(rule.kind, f"treats {zone} as one-way, going {direction}")


def _ignoring(rule: Rule) -> str:
    zone = the(rule.zone)
    phrases = {"keep_out": f"may cut through {zone}", "slow": f"crosses {zone} at full speed"}
    return phrases.get(rule.kind, f"may drive both ways through {zone}")


def _visiting(plan: Plan) -> str:
    if not plan.visit:
        return "heads for no goal"
    if len(plan.visit) == 1:
        return f"goes only to {the(plan.visit[0].label)}"
    homes = tuple(goal for goal in plan.visit if goal.presence == "always")
    if plan.nearest and 0 < len(homes) < len(plan.visit):
        return "does the nearest job first"
    if plan.nearest:
        return f"goes to the nearest of {_listed(plan.visit[:-1])} and {the(plan.visit[-1].label)}"
    return f"goes to {_listed(plan.visit, ', then ')}"


def _listed(goals: Sequence[Goal], joint: str = ", ") -> str:
    return joint.join(the(goal.label) for goal in goals)
