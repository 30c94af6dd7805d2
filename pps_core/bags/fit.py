"""Whether a recording was made on a task's map."""

from typing import Any

import numpy as np
from scipy.ndimage import maximum_filter

from pps_core.bags.recording import Recording
from pps_core.domains.routes.navfn.planner import extent
from pps_core.domains.routes.navfn.terrain import pixels
from pps_core.domains.routes.site import RouteSite
from pps_core.errors import InputError
from pps_core.maps import lines
from pps_core.maps.lines import Floats

NEAR = 0.2  # metres within which two maps show the same obstacle
FIX = "compare it with the task of the map that the robot used, and check that map's origin"


def check_map(site: RouteSite, recording: Recording) -> None:
    """InputError if its own map is another, or over a third of its trips could not be driven."""
    for grid in recording.maps:
        if (share := _shared_obstacles(site, grid)) < 0.5:
            raise InputError(
                f"it was recorded on another map: only {share:.0%} of the obstacles on its /map"
                f" are on the task's; {FIX}"
            )
    found = [text for trip in recording.trips if (text := impossible(site, trip.line))]
    if len(found) > len(recording.trips) / 3:
        raise InputError(
            f"it seems to be recorded on another map: {len(found)} of {len(recording.trips)} trips"
            f" cannot be driven on the task's, and the first {found[0]}; {FIX}"
        )


def impossible(site: RouteSite, line: Floats) -> str:
    """What no robot could do on this map, if a line does it."""
    if (off := ~_on_floor(site, line)).any():
        return f"is at {lines.named(line[off][0])}, off the floor, {extent(site.floor)}"
    places = lines.divided(line, site.floor.cell / 2)
    if (solid := site.walls[pixels(site.floor, places)]).any():
        return f"runs through an obstacle at {lines.named(places[solid][0])}"
    return ""


def _on_floor(site: RouteSite, places: Floats) -> Any:
    low, high = site.floor.corners
    return ((places >= low) & (places <= high)).all(axis=1)


def _shared_obstacles(site: RouteSite, grid: Any) -> float:
    """Of those that lie on the task's floor, since that may be cropped."""
    info, solid = grid.info, np.flatnonzero(grid.data == 100)
    if not len(solid) or not info.width:
        return 1.0
    rows, columns = np.divmod(solid, info.width)
    places = (np.column_stack([columns, rows]) + 0.5) * info.resolution
    places += info.origin.position.x, info.origin.position.y
    walls = maximum_filter(site.walls, 2 * round(NEAR / site.floor.cell) + 1)
    shared = walls[pixels(site.floor, places[_on_floor(site, places)])]
    return float(shared.mean()) if len(shared) else 0.0
