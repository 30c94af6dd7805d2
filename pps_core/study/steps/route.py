"""Draw where the robot will go."""

import random
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from pps_core.files.cells import Row, as_json
from pps_core.language import say
from pps_core.maps import lines
from pps_core.study.messages import Step, Value
from pps_core.study.records import Basis, Turn
from pps_core.study.steps.kind import Context, GradedKind, Json, Screen, require
from pps_core.tutor.routes import Trip


class RouteStep(GradedKind):
    name, event, table = "route", Trip, "drawings"

    def screen(self, event: Trip, context: Context) -> Screen:
        title = context.settings.get("ask", say("Draw where the robot will go"))
        route = context.task.route(event.start, event.goal, event.obstacles)
        places = lines.as_places(lines.simplified(route, 0.02))
        step = trip_step(context.task, self.name, title, event)
        return step, Basis(section=context.section, route=places, tests=event.tests)

    def check(self, step: Step, value: Value) -> None:
        """Grading checks the places against the floor."""
        places = isinstance(value, tuple) and all(isinstance(place, tuple) for place in value)
        require(places, "send the route as a list of places, each [x, y]")

    def guess(self, step: Json, rng: random.Random) -> Any:
        west, south, east, north = step["window"]
        bend = [round(rng.uniform(west, east), 2), round(rng.uniform(south, north), 2)]
        return [step["start"], *[bend] * rng.randrange(2), step["goal"]]

    def question(self, turn: Turn) -> Trip:
        step = turn.step
        assert step.start and step.goal
        return Trip(step.start, step.goal, step.obstacles, turn.basis.tests)

    def rows(self, turn: Turn) -> Iterator[Row]:
        if (reply := turn.reply) and (found := reply.finding):
            trip = self.question(turn)
            yield {
                **dict(zip(("start_x", "start_y"), trip.start, strict=True)),
                **dict(zip(("goal_x", "goal_y"), trip.goal, strict=True)),
                "obstacles": as_json(trip.obstacles) if trip.obstacles else None,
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
    step = Step(0, kind, title, frames=(task.frame(),), start=trip.start, goal=trip.goal)
    window = task.window(trip.start, trip.goal, trip.obstacles)
    return replace(step, obstacles=trip.obstacles, window=window)
