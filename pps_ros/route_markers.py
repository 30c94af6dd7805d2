"""What RViz shows of a step on a route task: its trip, the two routes, and the part to look at."""

import math
from collections.abc import Iterable, Iterator

import numpy as np
from visualization_msgs.msg import Marker

from pps_core.maps import lines
from pps_core.scene import DRAWN_COLOUR, ITEM_COLOURS, ROBOT_COLOUR, Floor, Window
from pps_core.study.messages import Step
from pps_ros.markers import INK, Painter, Stance

SCREEN_SPEED = 2.5  # m/s at full pace, as the page plays a route


def window_of(floor: Floor, step: Step) -> Window:
    """The step's window, widened to hold its trip and routes. Without one, the whole floor."""
    places = [place for place in (step.start, step.goal, *step.route, *step.drawn) if place]
    places += [step.window[:2], step.window[2:]] if step.window else floor.corners
    xs, ys = zip(*places, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def played(step: Step, seconds: float) -> Stance:
    """Where the robot is, so many seconds into a route on the screen."""
    route = np.array(step.route)
    paces = np.array(step.paces or [1.0] * len(route)).clip(0.05)
    times = lines.running(lines.steps(route) / (SCREEN_SPEED * paces[:-1]))
    x, y = (float(np.interp(seconds, times, axis)) for axis in route.T)
    ahead = min(max(1, int(np.searchsorted(times, seconds))), len(route) - 1)
    east, north = route[ahead] - route[ahead - 1]
    return x, y, math.atan2(north, east)


def layers(painter: Painter, step: Step) -> dict[str, Iterable[Marker]]:
    """Only a demonstration shows a route."""
    if step.kind != "demonstration":
        return {"question": list(_ends(painter, step))}
    path = [painter.line(step.route, ROBOT_COLOUR), *_ends(painter, step)] if step.route else []
    return {"path": path, "drawn": list(_dashed(painter, step))}


def _ends(painter: Painter, step: Step) -> Iterator[Marker]:
    if step.start:
        yield from painter.pin(step.start, "Start", INK)
    if step.goal:
        yield from painter.pin(step.goal, "Goal", ITEM_COLOURS["goal"])
    yield from map(painter.obstacle, step.obstacles)


def _dashed(painter: Painter, step: Step) -> Iterator[Marker]:
    if len(step.drawn) < 2:
        return
    drawn = np.array(step.drawn)
    along = lines.running(lines.steps(drawn))
    at = np.linspace(0, along[-1], 2 * min(500, math.ceil(along[-1] / painter.unit * 2.5)) + 2)
    ends = np.column_stack([np.interp(at, along, axis) for axis in drawn.T])
    yield painter.line(ends.tolist(), DRAWN_COLOUR, Marker.LINE_LIST)
    if step.route:  # its name goes where it is clearest of the robot's
        apart = lines.distances(ends, np.array(step.route)).argmax()
        yield painter.text("Your route", ends[apart].tolist(), 0.3, DRAWN_COLOUR)
