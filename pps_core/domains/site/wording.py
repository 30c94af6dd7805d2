"""Rules and goals in words. Each phrase completes "The robot ..."."""

from collections.abc import Sequence

from pps_core.domains.site.model import Goal, Plan, Rule, the


def obeying(rule: Rule) -> str:
    zone, direction = the(rule.label), rule.kind.rpartition("_")[2]
    phrases = {"keep_out": f"keeps out of {zone}", "slow": f"slows down in {zone}"}
    return phrases.get(rule.kind, f"treats {zone} as one-way, going {direction}")


def ignoring(rule: Rule) -> str:
    zone = the(rule.label)
    phrases = {"keep_out": f"may cut through {zone}", "slow": f"crosses {zone} at full speed"}
    return phrases.get(rule.kind, f"may drive both ways through {zone}")


def conduct(kind: str, label: str) -> str:
    """All that a trainee needs to know of one zone."""
    zone, direction = the(label), kind.rpartition("_")[2]
    phrases = {
        "none": f"drives through {zone} as it does anywhere else",
        "keep_out": f"never enters {zone}",
        "slow": f"may enter {zone} but is slow there, so it goes around when that is quicker",
    }
    opposite = {"east": "west", "west": "east", "north": "south", "south": "north"}.get(direction)
    return phrases.get(kind, f"may go {direction} in {zone} or cross it, but never goes {opposite}")


def visiting(plan: Plan) -> str:
    if not plan.visit:
        return "heads for no goal"
    if len(plan.visit) == 1:
        return f"goes only to {the(plan.visit[0].label)}"
    homes = tuple(goal for goal in plan.visit if goal.presence == "always")
    if plan.nearest and 0 < len(homes) < len(plan.visit):
        return "does the nearest job first"
    if plan.nearest:
        return f"goes to the nearest of {listed(plan.visit)}"
    return "goes to " + ", then ".join(the(goal.label) for goal in plan.visit)


def itinerary(plan: Plan) -> str:
    """As `visiting`, but it names every goal."""
    homes = [goal for goal in plan.visit if goal.presence == "always"]
    jobs = [goal for goal in plan.visit if goal not in homes]
    if not (plan.nearest and homes and jobs):
        return visiting(plan)
    first, last = (f"{'the nearest of ' * (len(g) > 1)}{listed(g)}" for g in (jobs, homes))
    return f"goes to {first}, and to {last} when no job is left"


def listed(goals: Sequence[Goal]) -> str:
    *others, last = (the(goal.label) for goal in goals)
    return f"{', '.join(others)} and {last}" if others else last
