"""Findings in words: for the person in a correction, and for the trainer elsewhere."""

from collections.abc import Mapping, Sequence

from pps_core.domains.routes.task import RouteTask
from pps_core.language import joined, say
from pps_core.maps import lines
from pps_core.tutor.events import Finding

FAULTS = {"obstacle": "runs through an obstacle", "detour": "takes a long way round"}
ALL_SHOWN = say("The map shows every area with this rule.")
NONE_HAS = say("No area has this rule.")
ADVICE = {
    "obstacle": say("Your route runs through an obstacle. The robot has to go round it."),
    "detour": say("Your route is a long way round. The robot takes the shortest way that it may."),
    "": say("This is the way that the robot goes."),
}


def correction(task: RouteTask, candidates: Sequence[int], fault: str = "", rule: str = "") -> str:
    """One sentence for each zone, each a paragraph. With a `rule`, all its zones are in view."""
    sentences = [zone.sentence for zone in task.zones_of(candidates)]
    if rule:
        sentences.append(ALL_SHOWN if sentences else NONE_HAS)
    return joined("\n\n", sentences) or ADVICE[fault]


def reason(task: RouteTask, found: Finding | None) -> str:
    """Why a correction is shown."""
    descriptions = dict(zip(task.names, task.descriptions, strict=True))
    return finding(found, descriptions) if found else "This person was not sure."


def finding(found: Finding, descriptions: Mapping[str, str]) -> str:
    """From the candidates' descriptions by name. Empty for a right answer."""
    where = f" near {lines.named(found.place)} m" if found.place else ""
    if found.fault:
        return f"The route {FAULTS[found.fault]}{where}, which fits no known mistake."
    ideas = ", and ".join(descriptions.get(name, name) for name in found.shows)
    return ideas and f"This person {ideas}{f' (the route goes wrong{where})' * bool(where)}."
