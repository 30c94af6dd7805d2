"""What `pps check` says of the robot near a person, with the file and key of each fact."""

import math
import textwrap
from collections.abc import Iterator, Sequence

from pps_core.domains.routes.nearby.conduct import Conduct, Recovery
from pps_core.domains.routes.nearby.encounters import STOP, Encounter
from pps_core.teachable import Fact

SUBJECTS = {  # the keys of `Conduct.sources` that each fact rests on
    "forwards": ("monitor",),
    "backwards": ("monitor", "speeds", "tree"),
    "sensors": ("sensors",),
    "turning": ("body", "monitor"),
    "stuck": ("tree", "patience"),
    "speed": ("speeds",),
    "blocked aisle": ("tree", "planner"),
    "docks": ("docking",),
}


def notes(conduct: Conduct) -> Iterator[str]:
    """Why the lesson promises less than the robot may do."""
    if not conduct.speeds.known:
        yield "the files give no speed, so none is taught, and no stop is promised"
    if not (guards := conduct.monitor.trusted):
        return
    if all(guard.action != "stop" for guard in guards):
        yield "the Collision Monitor has no stop zone, so the robot may creep up to a person"
    elif STOP not in Encounter.of(conduct, "forwards").reaches:
        yield (
            "the lesson promises no stop: no stop zone holds two legs at every speed forwards, and"
            f" leaves {conduct.speeds.stopping(conduct.speeds.forwards):.2f} m to brake in"
        )
    if not conduct.sees_all_round:
        yield (
            "the files do not tell where its sensors look, so the lesson counts on the monitor only"
            " ahead of the robot; if they see all round it, add `sees_all_round: true` to `robot`"
        )
    if conduct.humble and conduct.tries("Spin", "BackUp"):
        yield "Humble's recoveries go past the monitor, so the lesson does not count on it in them"


def table(conduct: Conduct, facts: Sequence[Fact]) -> Iterator[str]:
    yield from ("", "Near the robot")
    for fact in facts:
        name = fact.name.removeprefix("near: ")
        if name not in SUBJECTS:
            continue
        sources = (conduct.sources.get(subject, "") for subject in SUBJECTS[name])
        cited = filter(None, "; ".join(sources).split("; "))
        told = [fact.truth, *_details(conduct, name), *(f"from {source}" for source in cited)]
        for index, line in enumerate(part for text in told for part in textwrap.wrap(text, 78)):
            yield f"{'' if index else name:22}{line}"


def _details(conduct: Conduct, name: str) -> Iterator[str]:
    if name == "forwards" and conduct.monitor.trusted:
        yield "zones: " + ", ".join(f"{g.name} ({g.action})" for g in conduct.monitor.trusted)
    if name == "stuck" and conduct.recoveries:
        yield "in turn: " + ", ".join(map(_move, conduct.recoveries))


def _move(move: Recovery) -> str:
    if move.kind == "Spin":
        return f"Spin {math.degrees(move.size):.3g}°"
    return f"{move.kind} {move.size:.3g} {'s' if move.kind == 'Wait' else 'm'}"
