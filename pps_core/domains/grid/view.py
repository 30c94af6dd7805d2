"""How a site's states look, and how a study file names one."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pps_core.domains.grid.model import DIRECTIONS, Goal
from pps_core.domains.grid.planner import Roads
from pps_core.domains.grid.world import GridWorld
from pps_core.errors import InputError
from pps_core.files.text import brief, parse_number
from pps_core.scene import ITEM_COLOURS, Frame, Item, Layout, Pose
from pps_core.spelling import one_of


class GridView:
    """Goals and zones are listed by label, since the file's order may be the robot's."""

    def __init__(self, world: GridWorld, usable: NDArray[np.bool_]) -> None:
        self.world, self.usable = world, usable
        site = world.site
        floor = site.grid.floor
        drawn = {zone.area.boxes: zone.area for zone in site.zones}
        zones = sorted(drawn.values(), key=lambda zone: (zone.label, zone.boxes))
        rows, columns = np.divmod(world.cell, floor.columns)
        roads = Roads(world, site.plan.rules)
        self.layout = Layout(
            replace(floor, areas=(*floor.areas, *zones)),
            site.grid.free & ~roads.kept[:: world.headings].reshape(world.shape),
            np.tile(np.column_stack([columns, rows]), (world.scenarios, 1)),
        )
        self.pace = roads.pace
        self.items = {goal: _item(goal) for goal in sorted(site.goals, key=lambda goal: goal.label)}

    def frame(self, state: int) -> Frame:
        scenario, pose = divmod(int(state), self.world.poses)
        column, row = self.layout.cells[pose].tolist()
        return Frame(
            Pose(column, row, 90 * (pose % 4) if self.world.site.heading else None),
            tuple(item for goal, item in self.items.items() if self.world.present(goal, scenario)),
            pace=float(self.pace[pose]),
        )

    def locate(self, place: Mapping[str, Any]) -> int:
        """From `at`, with `facing` (default east) and `present` (default all) where they apply."""
        world = self.world
        keys = ["at", *["facing"] * world.site.heading, *["present"] * bool(world.bits)]
        given = {one_of("key", key, keys): value for key, value in place.items()}
        at = given.get("at")
        if not isinstance(at, list | tuple) or len(at) != 2:
            raise InputError(f"expected `at: [x, y]` on the floor, {world.site.grid.extent()}")
        point = [parse_number(str(value)) for value in at]
        column, row = world.site.grid.cell(point)
        if not self.layout.drivable[row, column]:
            raise InputError(f"{point} is in a keep-out zone; choose a place outside it")
        heading = DIRECTIONS.index(one_of("direction", given.get("facing", "east"), DIRECTIONS))
        pose = (row * world.shape[1] + column) * world.headings + heading
        if not self.usable[pose]:
            raise InputError(f"the robot cannot get to {point} like that; choose another place")
        bits = {goal.name: bit for goal, bit in world.bits.items()}
        present = given.get("present", list(bits)) or []
        if not isinstance(present, list | tuple):
            raise InputError(f"expected `present: [{', '.join(bits)}]`, got {brief(present)}")
        scenario = sum({bits[one_of("goal", name, bits)] for name in present})
        return scenario * world.poses + pose


def _item(goal: Goal) -> Item:
    heading = None if goal.enter is None else 90 * goal.enter
    colour = ITEM_COLOURS[goal.icon]
    return Item(goal.icon, goal.label, colour, goal.column, goal.row, goal.badge, heading)
