"""Rules and goals in words: whole sentences for a trainee, and for a trainer, phrases that
complete "The robot ...".
"""

from collections.abc import Sequence
from functools import reduce
from typing import TYPE_CHECKING

from pps_core.domains.grid.model import Goal, Plan, Rule, the
from pps_core.language import ENGLISH, capital, listed, say, text

if TYPE_CHECKING:
    from pps_core.language.catalogue import Catalogue

MOVES = {
    "stay": say("Stay still"),
    "east": say("Move east"),
    "north": say("Move north"),
    "west": say("Move west"),
    "south": say("Move south"),
    "forward": say("Move forward"),
    "backward": say("Move backward"),
    "turn_left": say("Turn left"),
    "turn_right": say("Turn right"),
}
RULE_SENTENCES = {
    "none": say("The robot drives through {zone} as it does anywhere else."),
    "keep_out": say("The robot never enters {zone}."),
    "slow": say(
        "The robot may enter {zone} but is slow there, so it goes around when that is quicker."
    ),
    "one_way_east": say("The robot may go east in {zone} or cross it, but never goes west."),
    "one_way_north": say("The robot may go north in {zone} or cross it, but never goes south."),
    "one_way_west": say("The robot may go west in {zone} or cross it, but never goes east."),
    "one_way_south": say("The robot may go south in {zone} or cross it, but never goes north."),
}
ROUNDS = {  # by whether there are several jobs, and several places to rest
    (False, False): say("The robot goes to {jobs}, and to {homes} when no job is left."),
    (True, False): say(
        "The robot goes to the nearest of {jobs}, and to {homes} when no job is left."
    ),
    (False, True): say(
        "The robot goes to {jobs}, and to the nearest of {homes} when no job is left."
    ),
    (True, True): say(
        "The robot goes to the nearest of {jobs}, and to the nearest of {homes} when no job is"
        " left."
    ),
}


def obeying(rule: Rule) -> str:
    zone, direction = the(rule.label), rule.kind.rpartition("_")[2]
    phrases = {"keep_out": f"keeps out of {zone}", "slow": f"slows down in {zone}"}
    return phrases.get(rule.kind, f"treats {zone} as one-way, going {direction}")


def ignoring(rule: Rule) -> str:
    zone = the(rule.label)
    phrases = {"keep_out": f"may cut through {zone}", "slow": f"crosses {zone} at full speed"}
    return phrases.get(rule.kind, f"may drive both ways through {zone}")


def rule_sentence(kind: str, label: str) -> str:
    """All that a trainee needs to know of one zone."""
    return say(RULE_SENTENCES[kind], zone=named(label))


def visiting(plan: Plan) -> str:
    if not plan.visit:
        return "heads for no goal"
    if len(plan.visit) == 1:
        return f"goes only to {the(plan.visit[0].label)}"
    homes = tuple(goal for goal in plan.visit if goal.presence == "always")
    if plan.nearest and 0 < len(homes) < len(plan.visit):
        return "does the nearest job first"
    if plan.nearest:
        return f"goes to the nearest of {names(plan.visit)}"
    return "goes to " + ", then ".join(the(goal.label) for goal in plan.visit)


def itinerary(plan: Plan) -> str:
    """As `visiting`, but for a trainee, and it names every goal."""
    homes = [goal for goal in plan.visit if goal.presence == "always"]
    jobs = [goal for goal in plan.visit if goal not in homes]
    if not plan.visit:
        return say("The robot heads for no goal.")
    if len(plan.visit) == 1:
        return say("The robot goes only to {goal}.", goal=names(plan.visit))
    if plan.nearest and homes and jobs:
        return say(ROUNDS[len(jobs) > 1, len(homes) > 1], jobs=names(jobs), homes=names(homes))
    if plan.nearest:
        return say("The robot goes to the nearest of {goals}.", goals=names(plan.visit))
    order = reduce(
        lambda first, then: say("{first}, then {then}", first=first, then=then),
        (named(goal.label) for goal in plan.visit),
    )
    return say("The robot goes to {goals}.", goals=order)


def names(goals: Sequence[Goal]) -> str:
    return listed(named(goal.label) for goal in goals)


def named(label: str) -> str:
    """A name inside a sentence. Only English can guess its article, so others quote it."""
    return text(the(label), _named, label)


def _named(label: str, catalogue: "Catalogue") -> str:
    if catalogue.locale.language == ENGLISH:
        return the(catalogue.spell(label))
    return catalogue.spell(say("“{name}”", name=capital(label)))
