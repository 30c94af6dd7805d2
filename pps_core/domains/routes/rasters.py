"""The `floor` and `robot` of a route task: the map's pixels, its masks and Nav2's parameters."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

import numpy as np
from scipy import ndimage

from pps_core.domains.routes.regions import laid_on, regions
from pps_core.domains.routes.zones import Mask, Zone
from pps_core.files import Document
from pps_core.maps import costmap
from pps_core.maps.costmap import Occupancy
from pps_core.maps.filters import paired
from pps_core.maps.floors import area, drawn_floor
from pps_core.maps.map_files import OCCUPIED, UNKNOWN, read_map
from pps_core.maps.params import RobotParams, read_params
from pps_core.scene import Floor

MAX_PIXELS = 20_000_000
MAX_AREA = 60_000  # square metres of free floor
DRAWN_PIXEL = 0.05  # metres, about, in the map that a drawing becomes


@dataclass(frozen=True, eq=False)
class Rasters:
    """Every raster is (rows, columns) of the map. An absent mask is unknown everywhere."""

    floor: Floor  # with its walls, and no zones yet
    occupancy: Occupancy
    keepout: Occupancy
    speed: Occupancy
    robot: RobotParams
    notes: tuple[str, ...]

    @cached_property
    def free(self) -> Mask:
        return (self.occupancy >= 0) & (self.occupancy < self.robot.parameters.lethal)

    @cached_property
    def reachable(self) -> Mask:
        """Where the robot's centre could be but for the masks, without the small pockets."""
        reach = 2 * math.floor(self.robot.parameters.inscribed / self.floor.cell) + 1
        parts, _ = ndimage.label(ndimage.minimum_filter(self.free, reach))
        sizes = np.bincount(parts.ravel())
        sizes[0] = 0
        return (sizes >= max(sizes.max() / 20, 1))[parts]

    @cached_property
    def regions(self) -> list[Zone]:
        return regions(self.floor, self.keepout, self.speed, self.robot, self.free, self.reachable)


def read_rasters(document: Document) -> Rasters:
    given = document.data["floor"]
    robot = read_params(document.files("robot", "params"), document.data["robot"].get("radius"))
    floor, occupancy, notes = _mapped(document) if "map" in given else _drawn(document)
    if (square_metres := np.count_nonzero(occupancy == 0) * floor.cell**2) > MAX_AREA:
        raise document.error(
            ["floor"],
            f"{square_metres:,.0f} square metres of free floor is over the limit of {MAX_AREA:,};"
            " crop the map, or check its `resolution`",
        )
    keepout, speed = (_mask(document, kind, floor, robot, notes) for kind in ("keepout", "speed"))
    solid = costmap.static_layer(occupancy, robot.parameters) == costmap.LETHAL
    drawn = ("unknown", "not mapped", occupancy == UNKNOWN), ("wall", "obstacle", solid)
    floor = replace(
        floor,
        areas=tuple(area(*part) for part in drawn if part[2].any()),
        robot=document.data["robot"]["icon"],
        radius=max(round(robot.body.width / 2, 3), 0.01),
    )
    return Rasters(floor, occupancy, keepout, speed, robot, (*notes, *robot.notes))


def _mask(
    document: Document, kind: str, floor: Floor, robot: RobotParams, notes: list[str]
) -> Occupancy:
    """All the masks of one kind that the robot obeys. Where they overlap, the darkest holds."""
    paths, remarks = paired(robot.obeying(kind), document.files("floor", kind))
    notes += remarks
    laid = np.full((floor.rows, floor.columns), UNKNOWN, dtype=np.int8)
    for mask in map(read_map, paths):
        np.maximum(laid, laid_on(floor, mask), out=laid)
        notes += mask.differences()
    if paths and robot.files.paths and not robot.obeying(kind):
        notes.append(
            f"the parameters have no {kind} filter{' in the global costmap' * (kind == 'keepout')},"
            " so the robot may not obey its mask; the lesson does, as if it were under `filters`"
        )
    elif paths and kind == "speed":
        notes += robot.speed.guesses
    places = [layer for layer, _ in groupby(robot.parameters.layers)]
    if len(paths) > 1 and places.count(costmap.Keepout()) > 1:
        notes.append(
            "inflation lies between the keep-out filters; every mask is inflated as the first is,"
            " so the robot may pass some zones more closely than the lesson shows"
        )
    return laid


def _mapped(document: Document) -> tuple[Floor, Occupancy, list[str]]:
    if "cell" in document.data["floor"]:
        raise document.error(["floor", "cell"], "routes are planned on the map's pixels; remove it")
    source = read_map(document.file("floor", "map"))
    rows, columns = source.occupancy.shape
    _check_size(document, rows * columns)
    floor = Floor(columns, rows, cell=float(source.resolution), x=source.x, y=source.y)
    return floor, np.ascontiguousarray(source.occupancy), source.notes()


def _drawn(document: Document) -> tuple[Floor, Occupancy, list[str]]:
    """A drawing's bottom-left corner is the origin, and places on it are in metres too."""
    given = {"cell": 0.5, "legend": {}, **document.data["floor"]}
    squares = drawn_floor(replace(document, data={"floor": given}))
    split = max(round(squares.cell / DRAWN_PIXEL), 1)
    _check_size(document, squares.rows * squares.columns * split**2)
    occupancy = np.kron(squares.solid(), np.full((split, split), OCCUPIED, dtype=np.int8))
    rows, columns = occupancy.shape
    return Floor(columns, rows, cell=squares.cell / split), occupancy.astype(np.int8), []


def _check_size(document: Document, pixels: int) -> None:
    if pixels > MAX_PIXELS:
        problem = f"{pixels:,} pixels is over a route task's limit of {MAX_PIXELS:,}"
        raise document.error(["floor"], f"{problem}; crop the map or lower its resolution")
