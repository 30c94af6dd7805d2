"""Places to take care: the zones that have a `hazard`, and the robot's docks."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pps_core.domains.routes.navfn.terrain import centres, pixels
from pps_core.domains.routes.nearby.quizzes import NOWHERE
from pps_core.domains.routes.site import RouteSite
from pps_core.domains.routes.zones import deepest
from pps_core.language import say
from pps_core.maps.lines import Floats
from pps_core.scene import Box, Choice, Frame, Mark, Note
from pps_core.teachable import Fact, Page, Quiz

TITLE = say("Places to take care")
ACROSS = 14  # numbered squares that would fit along the floor's longer side
CHOICES = QUIZZES = 4


@dataclass(frozen=True, eq=False)
class Hazard:
    name: str
    asked: str  # what is there, without where
    truth: str
    marks: tuple[Mark, ...]  # it is at each of these
    middles: Floats  # (N, 2): a place in each


def hazards(site: RouteSite) -> Iterator[Hazard]:
    for zone in site.zones:
        if text := site.hazards.get(zone.name):
            truth = say("Take care at “{zone}”: {hazard}", zone=zone.label, hazard=text)
            middle = centres(site.floor, *np.transpose([deepest(zone)]))
            mark = Mark(zone.label, zone.boxes, text=truth)
            yield Hazard(f"hazard: {zone.name}", text, truth, (mark,), middle)
    docking = site.conduct and site.conduct.docking
    if docking and (docks := [d[:2] for d in docking.docks if site.floor.holds(*d[:2])]):
        truth, side = say("Keep the place where the robot docks clear."), 2 * docking.staging + 0.5
        marks = tuple(Mark(say("Dock"), _square(site, at, side), text=truth) for at in docks)
        yield Hazard(
            "hazard of docks", say("The robot docks there."), truth, marks, np.array(docks)
        )


def briefing(site: RouteSite) -> list[Page]:
    marks = tuple(mark for hazard in hazards(site) for mark in hazard.marks)
    return [Page(TITLE, Note("", marks), (Frame(items=site.goals),))] if marks else []


def facts(site: RouteSite) -> Iterator[Fact]:
    found = list(hazards(site))
    for hazard in found:
        alike = [mark for other in found if other.asked == hazard.asked for mark in other.marks]
        quizzes = tuple(_quiz(site, hazard, alike, number) for number in range(QUIZZES))
        mistake = f"does not know where to take care: {hazard.marks[0].label}"
        basis = repr((str(hazard.asked), [mark.boxes for mark in hazard.marks]))
        yield Fact(hazard.name, hazard.truth, mistake, quizzes, basis)


def _quiz(site: RouteSite, hazard: Hazard, alike: list[Mark], number: int) -> Quiz:
    """Equal squares, of which one is on it. They have numbers, since the goals have letters."""
    floor, frames = site.floor, (Frame(items=site.goals),)
    side = max(floor.columns, floor.rows) * floor.cell / ACROSS
    places = _elsewhere(site, alike, 1.5 * side, number)
    right = number % (len(places) + 1)
    places.insert(right, hazard.middles[number % len(hazard.middles)])
    whole = np.clip(places, *np.add(floor.corners, [[side / 2], [-side / 2]]))
    marks = tuple(Mark(str(n), _square(site, at, side)) for n, at in enumerate(whole, 1))
    page = Page(say("Where is this?"), Note(hazard.asked, marks), frames)
    why = Page(TITLE, Note(hazard.truth, hazard.marks), frames)
    answers = [*(mark.label for mark in marks), *[NOWHERE] * (len(marks) < CHOICES)]
    return Quiz(page, tuple(map(Choice, answers)), (right,), why)


def _elsewhere(site: RouteSite, marks: list[Mark], apart: float, seed: int) -> list[Floats]:
    """Places well apart from the marks and each other: in other zones, or else on open floor."""
    floor, rng = site.floor, np.random.default_rng(seed)
    step = max(round(apart / floor.cell / 6), 1)
    free = centres(floor, *(step * at for at in np.nonzero(site.occupancy[::step, ::step] == 0)))
    zones = np.reshape([zone.corners(floor).mean(axis=0) for zone in site.zones], (-1, 2))
    left = np.vstack([rng.permutation(zones), rng.permutation(free)])
    for column, row, width, height in (box for mark in marks for box in mark.boxes):
        low, high = floor.to_map(column, row), floor.to_map(column + width, row + height)
        left = left[np.abs(left - left.clip(low, high)).max(axis=1) > apart]
    places: list[Floats] = []
    while len(left) and len(places) < CHOICES - 1:
        places.append(left[0])
        left = left[np.abs(left - left[0]).max(axis=1) > apart]
    return places


def _square(site: RouteSite, middle: Floats | tuple[float, ...], side: float) -> tuple[Box]:
    corners = np.add(middle, [[-side / 2], [side / 2]])
    (south, north), (west, east) = (axis.tolist() for axis in pixels(site.floor, corners))
    return ((west, south, east - west + 1, north - south + 1),)
