"""Stills and animations of the robot and a person, to scale."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pps_core.domains.routes.nearby import geometry
from pps_core.domains.routes.nearby.conduct import DELAY, Conduct
from pps_core.domains.routes.nearby.encounters import NOTHING, SLOW, STOP, Encounter
from pps_core.domains.routes.nearby.geometry import box
from pps_core.language import say
from pps_core.maps.lines import Floats, as_places
from pps_core.scene import PERSON_RADIUS, CloseUp, Moment, Place, Shape, Spot

WALKING = 1.4  # m/s
CLEAR = 0.5  # metres between a place that is called safe and the robot's reach
TICK = 0.1  # seconds between the moments of a simulated run
ZONES = {STOP: say("It stops"), SLOW: say("It slows down"), NOTHING: say("Do not count on it")}
ENDS = {
    STOP: say("It stops for you."),
    SLOW: say("It slows down, but keeps moving."),
    NOTHING: say("It may not react to you at all."),
}
DOING = {
    "forwards": say("It is driving forwards."),
    "backwards": say("It is reversing."),
    "turning": say("It is turning on the spot."),
}
TRYING = {
    "Spin": say("It spins on the spot."),
    "Wait": say("It waits."),
    "BackUp": say("It backs up."),
    "DriveOnHeading": say("It drives straight ahead."),
}


class Film:
    """Moments, each made from the one before."""

    def __init__(self, first: Moment) -> None:
        self.moments = [first]

    @property
    def last(self) -> Moment:
        return self.moments[-1]

    def tell(self, caption: str) -> None:
        if caption != next((m.caption for m in reversed(self.moments) if m.caption), ""):
            self.moments[-1] = replace(self.last, caption=caption)

    def move(
        self, seconds: float, ahead: float = 0, turn: float = 0, person: Place | None = None
    ) -> None:
        last = self.last
        x, y = last.x + ahead * math.cos(last.yaw), last.y + ahead * math.sin(last.yaw)
        seconds, x, y, yaw = (round(n, 3) for n in (last.seconds + seconds, x, y, last.yaw + turn))
        self.moments.append(Moment(seconds, x, y, yaw, person or last.person))

    def seen(self, place: Place) -> Floats:
        """In the robot's frame."""
        return geometry.seen_from(place, self.last.x, self.last.y, self.last.yaw)


def closeup(
    conduct: Conduct,
    moments: Sequence[Moment] = (Moment(0.0),),
    shapes: Sequence[Shape] = (),
    spots: Sequence[Spot] = (),
    arrow: Sequence[Place] = (),
) -> CloseUp:
    """With a window that holds it all."""
    held = [(m.x + s * conduct.sweep, m.y + s * conduct.sweep) for m in moments for s in (-1, 1)]
    people = [m.person for m in moments if m.person] + [(spot.x, spot.y) for spot in spots]
    held += [(x + s * PERSON_RADIUS, y + s * PERSON_RADIUS) for x, y in people for s in (-1, 1)]
    held += [*arrow, *(corner for shape in shapes for corner in shape.corners)]
    low, high = as_places(np.array([np.min(held, axis=0) - 0.2, np.max(held, axis=0) + 0.2]))
    scene = tuple(moments), tuple(shapes), tuple(spots), tuple(arrow)
    return CloseUp((*low, *high), conduct.body, *scene)


def moving(
    encounter: Encounter,
    person: Place | None = None,
    spots: Sequence[Spot] = (),
    shapes: Sequence[Shape] = (),
) -> CloseUp:
    """A still, with an arrow for its motion."""
    conduct = encounter.conduct
    if encounter.motion == "turning":
        angles = np.radians(np.arange(200, 300, 10))
        arrow = (conduct.sweep + 0.1) * np.column_stack([np.cos(angles), np.sin(angles)])
    else:  # beside it, and so clear of a person in its way
        ends = np.array([-0.3, 0.3]) * np.sign(encounter.velocity[0])
        arrow = np.column_stack([ends, np.full(2, -conduct.side - 0.12)])
    return closeup(conduct, [Moment(0.0, person=person)], shapes, spots, as_places(arrow))


def zones(encounter: Encounter) -> list[Shape]:
    watched = encounter.motion != "turning" or encounter.conduct.sees_all_round
    shapes = [Shape(kind, ZONES[kind], at, True) for kind, at in encounter.zones() if watched]
    if encounter.motion == "turning":
        radius = max(encounter.conduct.sweep, encounter.conduct.side + 0.1)  # even if it is round
        shapes.append(Shape("reach", say("Its reach"), geometry.circle(radius)))
    return shapes


def stepping_in(encounter: Encounter, place: Place, outcome: str) -> CloseUp:
    """A person steps to a place, and the robot does the least that they may count on."""
    conduct, (vx, _, wz) = encounter.conduct, encounter.velocity
    wz = min(wz, 1.0)
    away = np.array(place) / math.hypot(*place) if wz else np.array([0, math.copysign(1, place[1])])
    (start,) = as_places(np.array([place + 0.9 * away]))
    early = 2.0 if outcome == SLOW else 1.2  # seconds; a slowing needs room to be seen
    film = Film(Moment(0.0, -early * vx, 0.0, -1.2 * wz, start, DOING[encounter.motion]))
    film.move(0.6, 0.6 * vx, 0.6 * wz)
    film.move(0.6, 0.6 * vx, 0.6 * wz, place)
    share, brake = 1.0, TICK * conduct.speeds.braking / (abs(vx) or wz * conduct.sweep)
    for tick in range(30):
        if outcome != SLOW or share < 1:
            film.tell(ENDS[outcome])
        touches = geometry.gaps(film.seen(place), conduct.body) < PERSON_RADIUS
        allowed = float(encounter.shares(film.seen(place))) if tick * TICK >= DELAY else 1.0
        if touches or not share or (outcome == SLOW and not allowed):
            break
        share = max(allowed, share - brake)
        film.move(TICK, share * vx * TICK, share * wz * TICK)
    film.tell(ENDS[outcome])
    return closeup(conduct, film.moments, zones(encounter))


def reach(conduct: Conduct) -> float:
    """The radius of the floor that its recoveries may cover, in whichever way it has spun."""
    return conduct.sweep + sum(move.size for move in conduct.tries("BackUp", "DriveOnHeading"))


def stuck(conduct: Conduct) -> CloseUp:
    """Its recoveries in their order, while the person keeps out of its reach."""
    radius = reach(conduct)
    person = round(radius + CLEAR + PERSON_RADIUS, 3), 0.0
    film = Film(Moment(0.0, person=person, caption=say("It is stuck.")))
    film.move(1.2)
    for move in conduct.recoveries[:6]:
        film.tell(TRYING[move.kind])
        if move.kind == "Spin":
            film.move(min(max(abs(move.size), 1.2), 3), turn=move.size)
        else:
            ahead = {"Wait": 0, "BackUp": -move.size}.get(move.kind, move.size)
            film.move(1.8 if ahead else 1.2, ahead)
    film.tell(say("Keep out of its reach."))
    swept = Shape("reach", say("Its reach"), geometry.circle(radius))
    return closeup(conduct, film.moments, [swept])


def restarting(conduct: Conduct) -> CloseUp:
    x, aside = round(conduct.front + 0.5, 3), round(conduct.side + 0.7, 3)
    film = Film(Moment(0.0, person=(x, 0.0), caption=say("It has stopped.")))
    film.move(1.0)
    film.move(1.0, person=(x, aside))
    film.tell(say("It starts again with no warning."))
    film.move(1.5, min(1.5 * conduct.speeds.forwards, 2))
    return closeup(conduct, film.moments)


def falling_silent(conduct: Conduct) -> CloseUp:
    """For a monitor that has a time-out."""
    speed, seconds = conduct.speeds.forwards, min(conduct.monitor.timeout, 3)
    film = Film(Moment(0.0, caption=DOING["forwards"]))
    film.move(1.0, speed)
    film.tell(say("Its sensor falls silent."))
    film.move(seconds, speed * seconds)
    film.tell(say("Only now does it brake."))
    film.move(2 * conduct.speeds.stopping(speed) / speed, conduct.speeds.stopping(speed))
    return closeup(conduct, film.moments)


def racing(conduct: Conduct) -> CloseUp:
    """It drives beside a person who walks, and then it brakes."""
    speed, y = conduct.speeds.forwards, round(conduct.side + 0.6, 3)
    seconds, distance = 3 / max(speed, WALKING), conduct.speeds.stopping(speed)
    film = Film(Moment(0.0, person=(0.0, y), caption=say("It drives at full speed, as you walk.")))
    film.move(seconds, seconds * speed, person=(round(seconds * WALKING, 3), y))
    film.tell(say("It needs this far to stop, or more."))
    nose = film.last.x + conduct.front
    film.move(2 * distance / speed, distance)
    needed = box(nose, -conduct.side - 0.2, nose + distance, conduct.side + 0.2)
    return closeup(conduct, film.moments, [Shape("reach", say("Its stopping distance"), needed)])


def blocked(conduct: Conduct, playing: bool) -> CloseUp:
    """Two aisles, of which a pallet blocks the robot's."""
    half = max(conduct.sweep + 0.2, 0.6)
    next_aisle, pallet = round(2 * half + 0.6, 3), 3 * half + 1
    end = pallet + 2.0
    racks = [box(0, y - 0.3, end, y + 0.3) for y in np.array([-0.5, 0.5, 1.5]) * next_aisle]
    shapes = [Shape("solid", "", rack) for rack in racks]
    shapes.append(Shape("thing", say("Pallet"), box(pallet, 0.1 - half, pallet + 0.9, half - 0.1)))
    film = Film(Moment(0.0, half, person=(round(end - 0.5, 3), next_aisle)))
    if not playing:
        return closeup(conduct, film.moments, shapes, arrow=((2 * half, 0), (2 * half + 0.6, 0)))
    film.tell(say("It finds its aisle blocked."))
    film.move(1.2, 0.8)
    film.move(0.6)
    if conduct.reroutes is False:
        film.tell(say("It plans no way round."))
        film.move(1.0)
        return closeup(conduct, film.moments, shapes)
    film.tell(say("It may take another aisle."))
    for turn, ahead in (2, 2 * half + 0.8), (-1, next_aisle), (-1, pallet + half - conduct.front):
        film.move(0.5 * abs(turn), turn=turn * math.pi / 2)
        film.move(1.1, ahead)
    return closeup(conduct, film.moments, shapes)


def docking(
    conduct: Conduct, person: Place | None = None, spots: Sequence[Spot] = (), playing: bool = False
) -> CloseUp:
    """The dock is to the east of it, `dock_gap` away."""
    assert conduct.docking
    backwards, gap, side = conduct.docking.backwards, dock_gap(conduct), conduct.side
    face = gap + (-conduct.rear if backwards else conduct.front)
    shapes = [Shape("thing", say("Dock"), box(face, -side, face + 0.25, side))]
    film = Film(Moment(0.0, yaw=round(math.pi * backwards, 3), person=person))
    if not playing:
        arrow = as_places(np.array([(-0.3, -side - 0.12), (0.3, -side - 0.12)]))
        return closeup(conduct, film.moments, shapes, spots, arrow)
    wide = conduct.sweep + 0.2
    shapes.insert(0, Shape("reach", say("Keep clear"), box(-wide, -wide, face, wide)))
    film.tell(say("It drives right up to its dock."))
    film.move(3.0, -gap if backwards else gap)
    film.tell(say("It checks less for what is in its way."))
    return closeup(conduct, film.moments, shapes)


def dock_gap(conduct: Conduct) -> float:
    assert conduct.docking
    return max(conduct.docking.staging, 4 * PERSON_RADIUS)
