"""Draw where the robot will go."""

import random
from collections.abc import Iterator
from typing import Any

import numpy as np

from pps_core.files.cells import Row, as_json
from pps_core.language import say
from pps_core.maps import lines
from pps_core.study.messages import Step, Value
from pps_core.study.records import Basis, Reply, Turn
from pps_core.study.steps.kind import Context, Json, Kind, Screen, graded, require
from pps_core.tutor import Tutor
from pps_core.tutor.events import Finding
from pps_core.tutor.routes import Evidence, Trip


class RouteStep(Kind):
    name, event, table = "route", Trip, "drawings"

    def screen(self, event: Trip, context: Context) -> Screen:
        title = context.settings.get("ask", say("Draw where the robot will go"))
        route = lines.as_places(lines.simplified(context.task.route(event.start, event.goal), 0.02))
        step = trip_step(context.task, self.name, title, event)
        return step, Basis(section=context.section, route=route)

    def check(self, step: Step, value: Value) -> None:
        """Grading checks the places against the floor."""
        places = isinstance(value, tuple) and all(isinstance(place, tuple) for place in value)
        require(places, "send the route as a list of places, each [x, y]")

    def guess(self, step: Json, rng: random.Random) -> Any:
        west, south, east, north = step["window"]
        bend = [round(rng.uniform(west, east), 2), round(rng.uniform(south, north), 2)]
        return [step["start"], *[bend] * rng.randrange(2), step["goal"]]

    def finding(self, task: Any, turn: Turn, value: Value) -> Finding:
        return graded(_trip(turn.step), task, value)

    def absorb(self, tutor: Tutor, turn: Turn, reply: Reply) -> None:
        assert reply.finding and isinstance(reply.value, tuple)
        tutor.observe(Evidence(_trip(turn.step), reply.finding, reply.value))

    def rows(self, turn: Turn) -> Iterator[Row]:
        if (reply := turn.reply) and (found := reply.finding):
            trip = _trip(turn.step)
            yield {
                **dict(zip(("start_x", "start_y"), trip.start, strict=True)),
                **dict(zip(("goal_x", "goal_y"), trip.goal, strict=True)),
                "drawn": as_json(lines.as_places(np.array(reply.value))),
                "route": as_json(turn.basis.route),
                "right": found.right,
                "shows": as_json(found.shows),
                "refutes": as_json(found.refutes),
                "fault": found.fault,
                **dict(zip(("x", "y"), found.place or (None, None), strict=True)),
                "seconds": reply.seconds,
            }


def trip_step(task: Any, kind: str, title: str, trip: Trip) -> Step:
    frames, window = (task.frame(),), task.window(trip.start, trip.goal)
    return Step(0, kind, title, frames=frames, start=trip.start, goal=trip.goal, window=window)


def _trip(step: Step) -> Trip:
    assert step.start and step.goal
    return Trip(step.start, step.goal)
