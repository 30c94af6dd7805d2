"""The drawings of a route task, for the report: each beside the robot's route, and all together."""

from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from pps_core.domains.routes.navfn.terrain import pixels
from pps_core.maps import lines
from pps_core.maps.lines import Floats
from pps_core.scene import Floor, Obstacle, Place
from pps_core.study.analysis.dataset import Record
from pps_core.tutor.routes import wording

APART = 1.0  # metres from the robot's route, beyond which a drawing expects it elsewhere
SQUARE = 0.25  # metres, in the heat map
MOST_SHOWN = 200  # people whose drawings are on the page


@dataclass(frozen=True, eq=False)
class Drawing:
    step: int
    drawn: Floats
    route: Floats
    right: bool
    place: Place | None
    finding: str
    obstacles: tuple[Obstacle, ...]

    @property
    def view(self) -> str:
        """An SVG viewBox, in which y points down."""
        both = np.vstack([self.drawn, self.route]) * (1, -1)
        corner = both.min(axis=0) - 1.5
        return "{:.1f} {:.1f} {:.1f} {:.1f}".format(*corner, *(both.max(axis=0) + 1.5 - corner))


class Gallery:
    """The drawings of the last people to join, and where everyone's went wrong."""

    def __init__(self, floor: Floor) -> None:
        rows, columns = (int(n * floor.cell / SQUARE) + 1 for n in (floor.rows, floor.columns))
        self.coarse = Floor(columns, rows, cell=SQUARE, x=floor.x, y=floor.y)
        self.heat = np.zeros((rows, columns), dtype=int)  # people who wrongly expect it there
        self.people = 0
        self.latest: deque[tuple[str, list[Drawing]]] = deque(maxlen=MOST_SHOWN)

    def add(self, session: Record, task: str, descriptions: Mapping[str, str]) -> None:
        each = [
            Drawing(
                turn.step.number,
                lines.simplified(np.array(turn.reply.value), 0.03),
                np.array(turn.basis.route),
                found.right,
                found.place,
                wording.finding(found, descriptions),
                turn.step.obstacles,
            )
            for turn in session.turns
            if turn.basis.task == task
            and turn.basis.route
            and turn.reply
            and (found := turn.reply.finding)
        ]
        if not each:
            return
        self.people += 1
        self.latest.append((session.member.participant, each))
        theirs = np.zeros_like(self.heat, dtype=bool)
        for drawing in each:
            if not drawing.right:
                places = lines.divided(drawing.drawn, SQUARE / 2)
                astray = places[lines.distances(places, drawing.route) > APART]
                theirs[pixels(self.coarse, astray)] = True
        self.heat += ndimage.maximum_filter(theirs, 3)


def outlines(floor: Floor) -> Iterator[tuple[str, float, str]]:
    """Each area's colour, opacity and SVG path, in cells. Walls come last, on top."""
    for area in sorted(floor.areas, key=lambda area: area.kind != "zone"):
        path = "".join(f"M{c} {r}h{w}v{h}h-{w}z" for c, r, w, h in area.boxes)
        yield area.colour, 0.4 if area.kind == "zone" else 1, path


def points(line: Floats) -> str:
    return " ".join(f"{x:.2f},{y:.2f}" for x, y in line)
