"""The questions and demonstrations of a route lesson, and what an answer to each shows."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from pps_core.domains.routes.navfn.terrain import pixels
from pps_core.domains.routes.task import RouteTask
from pps_core.errors import InputError, unknown
from pps_core.language import say
from pps_core.maps import lines
from pps_core.maps.lines import Floats
from pps_core.scene import Obstacle, Place
from pps_core.tutor.events import Evidence, Finding, Query
from pps_core.tutor.options import whole

MAX_PLACES = 1000  # in a drawing
JOINED = 1.0  # metres from the start and the goal, within which a drawing must begin and end
OVER_THE_EDGE = 2.0  # metres by which it may leave the floor
BEGIN = say("the route must begin at the start, and it is {distance} m away; draw it again")
END = say("the route must end at the goal, and it is {distance} m away; draw it again")


@dataclass(frozen=True)
class Trip(Query):
    """Draw where the robot will go. The answer is 2 to 1,000 places, from start to goal."""

    start: Place
    goal: Place
    obstacles: tuple[Obstacle, ...] = ()
    # The items that it was made to test. They give the answer away.
    tests: tuple[str, ...] = field(default=(), compare=False, repr=False)

    def evidence(self, task: RouteTask, answer: Any) -> Evidence:
        drawn = self._joined(task, answer)
        reading = task.grade(drawn, self.start, self.goal, self.obstacles)

        def named(zones: tuple[int, ...], refuted_by: str, most: int | None = None) -> list[str]:
            kinds = ([m for m in task.mistakes_of[z] if m.refuted_by == refuted_by] for z in zones)
            return [mistake.name for kind in kinds for mistake in kind[:most]]

        shows = named(reading.missed, "avoids", 1) + named(reading.dodged, "crosses", 1)
        refutes = named(reading.avoids, "avoids") + named(reading.crosses, "crosses")
        right = not (shows or reading.fault)
        if self.obstacles or self.tests:  # short cuts were worked out for the clear floor
            made = [task.mistakes[k - 1] for k in task.numbered(self.tests) if right]
            under = pixels(task.site.floor, lines.divided(drawn, 0.1))
            met = [m for m in made if task.zones[m.zone].holds(*under).any()]
            made = [m for m in made if m.refuted_by == "avoids" or m in met]
            refutes = [name for m in made for name in named((m.zone,), m.refuted_by)]
        finding = Finding(right, tuple(shows), tuple(refutes), reading.fault, reading.place)
        return Evidence(self, finding, lines.as_places(drawn))

    def _joined(self, task: RouteTask, answer: Any) -> Floats:
        try:
            drawn = np.array(answer)
        except ValueError:
            drawn = np.empty(0)
        if drawn.dtype.kind not in "iuf" or drawn.shape[1:] != (2,) or not np.isfinite(drawn).all():
            raise InputError("send the route as a list of places, each two finite numbers: [x, y]")
        if not 2 <= len(drawn) <= MAX_PLACES:
            raise InputError(f"a route has 2 to {MAX_PLACES:,} places, and not {len(drawn):,}")
        for advice, end, wanted in (BEGIN, 0, self.start), (END, -1, self.goal):
            if (short := math.dist(drawn[end], wanted)) > JOINED:
                raise InputError(say(advice, distance=round(short, 2)))
        corners = drawn.min(axis=0), drawn.max(axis=0)
        if not all(task.site.floor.holds(x, y, OVER_THE_EDGE) for x, y in corners):
            raise InputError(say("the route leaves the floor; draw it again, inside the map"))
        return drawn.astype(np.float64)


@dataclass(frozen=True)
class RuleQuestion(Query):
    """What does the robot do in the zone of this name? Answer with an index in `task.choices`."""

    zone: str

    def evidence(self, task: RouteTask, answer: Any) -> Evidence:
        names = [zone.name for zone in task.site.zones]
        if self.zone not in names:
            raise InputError(unknown("zone", str(self.zone), names))
        believed = task.choices[whole("a choice", answer, 0, len(task.choices) - 1)].rule
        mistakes = task.mistakes_of[names.index(self.zone)]
        shows = tuple(mistake.name for mistake in mistakes if mistake.believed == believed)
        refutes = () if shows else tuple(mistake.name for mistake in mistakes)
        return Evidence(self, Finding(not shows, shows, refutes))


@dataclass(frozen=True)
class ZoneSelection(Query):
    """Which of these zones have this rule? Answer with a list of their names, perhaps none.

    To leave a zone out rightly proves nothing, since the person may have any other idea of it.
    """

    rule: str
    zones: tuple[str, ...]

    def evidence(self, task: RouteTask, answer: Any) -> Evidence:
        if not isinstance(answer, list | tuple | set):
            raise InputError("send a list of the zones' names, which may be empty")
        for name in answer:
            if name not in self.zones:
                raise InputError(unknown("zone", str(name), self.zones))
        shows: list[str] = []
        refutes: list[str] = []
        for zone, mistakes in zip(task.zones, task.mistakes_of, strict=True):
            if zone.name not in self.zones:
                continue
            if zone.name not in answer:
                shows += [mistakes[0].name] * (zone.rule == self.rule)
            elif zone.rule == self.rule:
                refutes += [mistake.name for mistake in mistakes]
            else:
                shows += [mistake.name for mistake in mistakes if mistake.believed == self.rule]
        return Evidence(self, Finding(not shows, tuple(shows), tuple(refutes)))


@dataclass(frozen=True)
class Correction:
    """A demonstration: the robot drives `route`, from its start all the way to its goal."""

    route: tuple[Place, ...]
    corrects: tuple[int, ...] = ()  # at most three candidates, whose zones it names
    drawn: tuple[Place, ...] = ()  # the person's route on the same trip, if they drew one
    text: str = field(default="", compare=False)  # for the person
    reason: str = field(default="", compare=False)  # why it was chosen; not for participants
    obstacles: tuple[Obstacle, ...] = ()
    rule: str = ""  # every zone that has this one is shown too
