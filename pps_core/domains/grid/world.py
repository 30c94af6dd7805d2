"""A site's states and moves: what is physically possible, whatever the rules say.

A pose is a free or blocked cell and a heading, numbered `cell * headings + heading`.
A scenario is the set of goals that are present, as bits. A state is `scenario * poses + pose`.
"""

import numpy as np
from numpy.typing import NDArray

from pps_core.discrete.dynamics import Dynamics
from pps_core.domains.grid.model import DIRECTIONS, STEPS, Goal, GridSite
from pps_core.domains.grid.rule_layers import RuleLayers

TURNS = {"turn_left": 1, "turn_right": -1}


class GridWorld:
    """N poses and A actions. An action that is blocked leaves the robot where it is."""

    def __init__(self, site: GridSite) -> None:
        self.site = site
        self.shape = site.grid.free.shape
        self.headings = 4 if site.heading else 1
        self.poses = site.grid.free.size * self.headings
        passing = [goal for goal in site.goals if goal.presence != "always"]
        self.bits = {goal: 1 << index for index, goal in enumerate(passing)}
        self.scenarios = 1 << len(passing)
        self.rule_layers = RuleLayers(self.shape, site.plan.rules)
        self.stay = site.actions.index("stay")
        self.cell = np.arange(self.poses, dtype=np.int32) // self.headings  # (N,)
        moves, travels = zip(*map(self._move, site.actions), strict=True)
        self.next = np.stack(moves).astype(np.int32)  # (A, N)
        self.travel = np.stack(travels).astype(np.int8)  # (A, N): a direction, or -1 on the spot

    def _move(self, action: str) -> tuple[NDArray[np.integer], NDArray[np.integer]]:
        pose = np.arange(self.poses)
        heading, nowhere = pose % self.headings, np.full(self.poses, -1)
        free = self.site.grid.free.ravel()
        entry = np.full(len(free), -1)
        for goal in self.site.goals:
            entry[self.cell_of(goal)] = -1 if goal.enter is None else goal.enter
        door = entry[self.cell]
        if action == "stay":
            return pose, nowhere
        if action in TURNS:
            # A base that can reverse backs out of a doorway, and so never stands sideways in one.
            room = free[self.cell] & ((door < 0) | ("backward" not in self.site.actions))
            return np.where(room, pose - heading + (heading + TURNS[action]) % 4, pose), nowhere
        if action in DIRECTIONS:
            travel = np.full(self.poses, DIRECTIONS.index(action))
        else:
            travel = heading if action == "forward" else (heading + 2) % 4
        across, up = np.array(STEPS)[travel].T
        column, row = self.cell % self.shape[1] + across, self.cell // self.shape[1] + up
        inside = (column >= 0) & (column < self.shape[1]) & (row >= 0) & (row < self.shape[0])
        there = np.where(inside, row * self.shape[1] + column, self.cell)
        leaves = (door < 0) | (travel == (door + 2) % 4)
        enters = (entry[there] < 0) | ((entry[there] == travel) & (action != "backward"))
        moves = inside & free[self.cell] & free[there] & leaves & enters
        return np.where(moves, there * self.headings + heading, pose), np.where(moves, travel, -1)

    def cell_of(self, goal: Goal) -> int:
        return goal.row * self.shape[1] + goal.column

    def arrivals(self, goal: Goal) -> list[int]:
        """The poses in which the robot has reached a goal."""
        facing = goal.enter is not None and self.site.heading
        headings = [goal.enter or 0] if facing else range(self.headings)
        return [self.cell_of(goal) * self.headings + heading for heading in headings]

    def present(self, goal: Goal, scenario: int) -> bool:
        return goal not in self.bits or bool(scenario & self.bits[goal])

    def dynamics(self) -> Dynamics:
        first = np.arange(self.scenarios, dtype=np.int32) * self.poses
        states = first[:, None, None] + self.next.T
        for goal, bit in self.bits.items():
            if goal.presence == "until_done":
                pending = np.flatnonzero(np.arange(self.scenarios) & bit)
                states[pending[:, None], self.arrivals(goal), self.stay] -= bit * self.poses
        return Dynamics.from_next_states(states.reshape(-1, len(self.next)))
