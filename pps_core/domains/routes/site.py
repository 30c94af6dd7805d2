"""What a route task's file says: a map, the robot's costmap on it, zones and goals."""

import math
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from pps_core.domains.routes import obstacles
from pps_core.domains.routes.navfn.answers import Answers
from pps_core.domains.routes.navfn.planner import Planner
from pps_core.domains.routes.navfn.terrain import pixels
from pps_core.domains.routes.nearby.conduct import Conduct
from pps_core.domains.routes.network import Network
from pps_core.domains.routes.zones import AVOIDED, Mask, Zone
from pps_core.maps import costmap
from pps_core.maps.costmap import Occupancy, Parameters
from pps_core.maps.lines import Floats
from pps_core.maps.route_server import RouteServer
from pps_core.scene import Floor, Item, Obstacle


@dataclass(frozen=True, eq=False)
class RouteSite:
    """Every raster is (rows, columns), with one entry for each pixel of the map."""

    title: str
    floor: Floor  # as participants see it
    occupancy: Occupancy
    mask: Occupancy  # the keep-out mask, with the typed zones painted on it
    grey: int  # its value off the lanes; 0 if the site has none
    parameters: Parameters
    zones: tuple[Zone, ...]
    goals: tuple[Item, ...]
    gaps: bool  # whether to look for gaps that are too narrow
    notes: tuple[str, ...] = ()  # what is not modelled, or probably not meant
    network: Network | None = None  # if the robot follows a route graph
    answers: Answers | None = None  # if its planner has been asked
    length: float = 0.0  # of the robot, in metres; 0 if it is round
    server: RouteServer = field(default_factory=RouteServer)  # counts only with a network
    fleet: bool = False  # whether that is a fleet's layout, off which its robot never drives
    conduct: Conduct | None = None  # near a person, if it has the robot's parameters
    hazards: Mapping[str, str] = field(default_factory=dict)  # by the zone's name

    @cached_property
    def planner(self) -> Planner:
        """The robot's."""
        return Planner(self.floor, self.prices(self.mask))

    def blocked(self, boxes: tuple[Obstacle, ...]) -> "RouteSite":
        """With temporary obstacles, which close any lane that they touch."""
        floor, planner, walls = self.floor, self.planner, self.walls.copy()
        for box in boxes:
            walls[obstacles.covered(floor, box)] = True
        prices = obstacles.priced(planner.terrain.prices, floor, self.parameters, boxes)
        reach = obstacles.reach(floor, self.parameters) * floor.cell + 0.5
        planner = planner.repriced(prices, obstacles.within(planner.nodes, boxes, reach))
        network = self.network and self.network.blocked(boxes, self.parameters.inscribed)
        other = copy(self)
        vars(other).update(planner=planner, walls=walls, network=network, answers=None)
        vars(other).pop("drivable", None)
        return other

    def prices(self, mask: Occupancy) -> NDArray[np.float32]:
        """What the robot would pay for each pixel, under any keep-out mask."""
        costs = costmap.costmap(self.occupancy, mask, self.floor.cell, self.parameters)
        return costmap.prices(costs, self.parameters)

    @cached_property
    def costs(self) -> costmap.Costs:
        """The robot's global costmap."""
        return costmap.costmap(self.occupancy, self.mask, self.floor.cell, self.parameters)

    def unruled(self) -> Occupancy:
        """The mask without the zones that the robot keeps out of or avoids."""
        mask = self.mask.copy()
        for zone in self.zones:
            if zone.rule in AVOIDED:
                mask[zone.window][zone.cells] = self.grey
        return mask

    @cached_property
    def drivable(self) -> Mask:
        return np.isfinite(self.planner.terrain.prices)

    @cached_property
    def walls(self) -> Mask:
        """What looks solid."""
        solid = costmap.static_layer(self.occupancy, self.parameters) == costmap.LETHAL
        return solid | (self.occupancy < 0) & ~self.drivable

    @cached_property
    def greys(self) -> NDArray[np.float32]:
        """The price of each pixel by the mask's grey alone, which is all that a person is told."""
        grey = np.where((self.mask > 0) & (self.mask < 100), self.mask, 0).astype(np.int8)
        return costmap.prices(costmap.mask_costs(grey), self.parameters)

    def owners(self, zones: Sequence[Zone]) -> NDArray[np.int16]:
        """1 + the index of the avoided zone on each pixel; 0 for none, and -1 for several.

        A zone also gets the strip beside it in which the robot does not fit.
        """
        owners = np.zeros(self.occupancy.shape, dtype=np.int16)
        reach = math.ceil((self.parameters.inscribed + 0.1) / self.floor.cell)
        for number, zone in enumerate(zones, start=1):
            if zone.rule in AVOIDED:
                around = tuple(slice(max(s.start - reach, 0), s.stop + reach) for s in zone.window)
                part, corner = owners[around], [[[side.start]] for side in around]
                cells = zone.holds(*(np.indices(part.shape) + corner))
                near = ndimage.maximum_filter(cells, 2 * reach + 1) & (zone.rule == "keep_out")
                part[cells] = np.where(part[cells] == 0, number, -1)
                part[near & ~self.drivable[around] & (part == 0)] = number
        return owners

    def paces(self, line: Floats) -> Floats:
        """(N,): the share of its full speed at which the robot leaves each place."""
        paces, under = np.ones(len(line)), pixels(self.floor, line)
        for zone in self.zones:
            if zone.pace < 1:
                paces = np.where(zone.holds(*under), np.minimum(paces, zone.pace), paces)
        return paces

    @cached_property
    def costmap_hash(self) -> str:
        """A hash of all that the robot's costmap is made from."""
        floor, parameters = self.floor, self.parameters
        facts = [
            (floor.columns, floor.rows, floor.cell, floor.x, floor.y),
            (round(parameters.inscribed, 6), parameters.track_unknown, parameters.allow_unknown),
            (parameters.trinary, parameters.lethal),
            [tuple(v for v in vars(one).values() if v is not None) for one in parameters.layers],
        ]
        rasters = self.occupancy.tobytes() + self.mask.tobytes()
        return sha256(repr(facts).encode() + rasters).hexdigest()

    @cached_property
    def fingerprint(self) -> str:
        """A hash of all that bears on routes, questions and scores, and of no wording."""
        facts = [
            (self.costmap_hash, self.grey, self.gaps),
            [(goal.column, goal.row) for goal in self.goals],
            [(z.name, z.rule, z.boxes, z.pace, z.suspected) for z in self.zones],
            [source.fingerprint for source in (self.network, self.answers) if source],
        ]
        return sha256(repr(facts).encode()).hexdigest()
