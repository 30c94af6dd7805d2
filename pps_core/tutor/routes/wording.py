"""Findings in words: for the person in a correction, and for the trainer elsewhere."""

from collections.abc import Mapping, Sequence

from pps_core.domains.routes.task import RouteTask
from pps_core.language import joined, say
from pps_core.maps import lines
from pps_core.tutor.discrete.wording import MOST_NAMED
from pps_core.tutor.events import Finding

FAULTS = {"obstacle": "runs through an obstacle", "detour": "takes a long way round"}
ADVICE = {
    "obstacle": say("Your route runs through an obstacle. The robot has to go round it."),
    "detour": say("Your route is a long way round. The robot takes the shortest way that it may."),
    "": say("This is the way that the robot goes."),
}


def correction(task: RouteTask, candidates: Sequence[int], fault: str) -> str:
    """One sentence for each zone, each a paragraph."""
    return joined("\n\n", (zone.sentence for zone in task.zones_of(candidates))) or ADVICE[fault]


def finding(found: Finding, descriptions: Mapping[str, str]) -> str:
    """From the candidates' descriptions by name. Empty for a right answer."""
    where = f" near {lines.named(found.place)} m" if found.place else ""
    if found.fault:
        return f"The route {FAULTS[found.fault]}{where}, which fits no known mistake."
    ideas = ", and ".join(descriptions.get(name, name) for name in found.shows)
    return ideas and f"This person {ideas}{f' (the route goes wrong{where})' * bool(where)}."


def description(task: RouteTask, held: Sequence[int], unproven: int, fits: bool) -> str:
    """Where a person who is not yet ready stands."""
    ideas = [task.descriptions[candidate] for candidate in held[:MOST_NAMED]]
    ideas += [f"holds {len(held) - MOST_NAMED} more mistakes"] * (len(held) > MOST_NAMED)
    words = [f"This person probably {', and '.join(ideas)}."] * bool(held)
    words += ["Many of their routes fit no known mistake."] * (not fits)
    return " ".join([*words, f"Zones yet to be proved: {unproven} of {len(task.zones)}."])
