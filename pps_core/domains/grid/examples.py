"""Invents goals and zones for a map, such that each zone's rule changes the robot's policy."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from pps_core.domains.grid import planner
from pps_core.domains.grid.model import ONE_WAY, GridSite, Rule
from pps_core.domains.grid.task import usable_poses
from pps_core.domains.grid.world import GridWorld
from pps_core.errors import InputError
from pps_core.maps.cells import Mask
from pps_core.scene import Box, steps_from, to_mask

PACE = 0.3
ATTEMPTS = 60  # places tried in a row before the floor counts as full


def example_goals(free: Mask, mapped: Mask, rng: np.random.Generator) -> list[tuple[int, int]]:
    """Three cells far apart and clear of the walls, in the part with the most `mapped` cells."""
    parts, count = ndimage.label(free)
    sizes = np.bincount(parts[free], 1e-3 + mapped[free], minlength=count + 1)
    main = free & (parts == sizes.argmax())
    if main.sum() < 4:
        raise InputError(f"the robot has only {main.sum()} connected cells; use smaller cells")
    room = ndimage.distance_transform_cdt(np.pad(main, 1))[1:-1, 1:-1]
    choices = next(cells for n in (3, 2, 1) if (cells := room >= n).sum() * 4 >= main.sum())
    choices = choices if choices.sum() >= 3 else main
    spots = np.argwhere(choices)[:, ::-1].tolist()
    goals = [spots[rng.integers(len(spots))]]
    while len(goals) < 3:
        apart = np.min([steps_from(main, *goal)[choices] for goal in goals], axis=0)
        goals.append(spots[rng.choice(np.flatnonzero(apart >= 0.8 * apart.max()))])
    return [(column, row) for column, row in goals]


def example_rules(site: GridSite, count: int, rng: np.random.Generator) -> list[Rule]:
    """Up to `count` rules on separate boxes. Each matters, and none cuts the robot off.

    A quarter as many follow with the kind `none`: boxes where an imagined keep-out would matter.
    """
    world = GridWorld(site)
    floor = usable_poses(world, site.plan).reshape(world.shape)
    side = int(np.clip(np.sqrt(floor.sum() / (10 * count + 1)), 1, 6))
    rules: list[Rule] = []
    decoys: list[Rule] = []

    def find(kind: str) -> Rule | None:
        before = _policy(world, rules)
        spare = _spare(site, floor, [box for rule in rules + decoys for box in rule.boxes])
        proposals = _proposals(kind, spare, side, rng)
        return next((new for new in proposals if _helps(world, floor, rules, new, before)), None)

    kinds = cycle(["keep_out", "one_way", "slow"])
    for _ in range(5):  # a later rule can make an earlier one idle, which is then replaced
        while len(rules) < count and (rule := find(next(kinds)) or find("slow")):
            rules.append(rule)
        if not _drop_idle(world, floor, rules):
            break
    while 4 * len(decoys) < len(rules) and (rule := find("keep_out")):
        decoys.append(replace(rule, kind="none"))
    return rules + decoys


def _spare(site: GridSite, floor: Mask, taken: list[Box]) -> Mask:
    """The cells of `floor` that hold no goal, and do not adjoin a box that is taken."""
    goals = to_mask([(goal.column, goal.row, 1, 1) for goal in site.goals], floor.shape)
    return floor & ~goals & ~ndimage.binary_dilation(to_mask(taken, floor.shape))


def _random_box(spare: Mask, width: int, height: int, rng: np.random.Generator) -> Box | None:
    fits = ndimage.minimum_filter(spare, (height, width), mode="constant")
    if not len(centres := np.argwhere(fits)):
        return None
    row, column = centres[rng.integers(len(centres))].tolist()
    return column - width // 2, row - height // 2, width, height


def _proposals(kind: str, spare: Mask, side: int, rng: np.random.Generator) -> Iterator[Rule]:
    for attempt in range(ATTEMPTS):
        largest = max(side - attempt // 10, 1)
        width, height = rng.integers((largest + 1) // 2, largest + 1, size=2).tolist()
        rule = Rule("", kind, (), PACE if kind == "slow" else 1.0)
        if kind == "one_way":
            direction = int(rng.integers(4))
            rule = replace(rule, kind=ONE_WAY[direction])
            lane = largest + largest // 2, min(largest, 2)
            width, height = lane[::-1] if direction % 2 else lane
        if box := _random_box(spare, width, height, rng):
            yield replace(rule, boxes=(box,))


def _policy(world: GridWorld, rules: list[Rule]) -> NDArray[np.int8]:
    """(scenarios, N), under the site's own rules and these."""
    plan = replace(world.site.plan, rules=world.site.plan.rules | set(rules))
    return planner.policy(world, plan).reshape(world.scenarios, -1)


def _open(floor: Mask, rules: list[Rule]) -> Mask:
    kept = [box for rule in rules if rule.kind == "keep_out" for box in rule.boxes]
    return (floor & ~to_mask(kept, floor.shape)).ravel()


def _helps(
    world: GridWorld, floor: Mask, rules: list[Rule], new: Rule, before: NDArray[np.int8]
) -> bool:
    rules = [*rules, new]
    usable, roads = _open(floor, rules), planner.Roads(world, world.site.plan.rules | set(rules))
    if not all(np.isfinite(roads.to(goal).distance[usable]).all() for goal in world.site.goals):
        return False
    return bool((_policy(world, rules) != before)[:, usable].any())


def _drop_idle(world: GridWorld, floor: Mask, rules: list[Rule]) -> bool:
    """Remove the rules without which the policy stays the same, and say if there were any."""
    count, whole = len(rules), _policy(world, rules)
    for rule in list(rules):
        without = _policy(world, [other for other in rules if other != rule])
        if not (without != whole)[:, _open(floor, rules)].any():
            rules.remove(rule)
    return len(rules) < count
