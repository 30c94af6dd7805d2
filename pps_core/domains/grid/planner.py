"""From a plan to its policy: the quickest way to the next goal that breaks no rule.

Costs are whole numbers, so equally quick actions tie exactly and the priority order decides.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import dijkstra

from pps_core.domains.grid.model import Goal, Plan, Rule
from pps_core.domains.grid.rule_layers import KEPT, PACE
from pps_core.domains.grid.world import GridWorld

Floats = NDArray[np.float64]

STEP = 60.0  # the cost of one action at full speed
TRESPASS = 10 * STEP  # added to a move within a keep-out zone, and to the value of a forbidden one
LATER = 2.0**42  # more than any route costs: what puts one goal behind another


@dataclass(frozen=True, eq=False)
class Approach:
    """The way to one set of poses from each of the N poses; inf where there is none."""

    costs: Floats  # (A, N) of each action, inf if it is forbidden
    distance: Floats  # (N,)
    action: NDArray[np.integer]  # (N,)
    quickest: NDArray[np.bool_]  # (A, N) the moves that keep to a quickest way; never a stay


class Roads:
    """The moves that a set of rules allows, and the routes along them."""

    def __init__(self, world: GridWorld, rules: frozenset[Rule]) -> None:
        self.world = world
        layers = world.rule_layers.of(rules).reshape(6, -1)
        self.kept, self.pace = layers[KEPT, world.cell] == 0, layers[PACE, world.cell]
        self.costs = np.tile(np.round(STEP / self.pace), (len(world.next), 1))
        barred = layers[:5] == 0
        barred[-1] = False  # by direction, and the last is on the spot
        for cost, there, travel in zip(self.costs, world.next, world.travel, strict=True):
            cost[self.kept[there]] += TRESPASS
            cost[self.kept[there] & ~self.kept] = np.inf
            cost[barred[travel, world.cell] | barred[travel, world.cell[there]]] = np.inf
        usable = np.isfinite(self.costs) & (world.next != np.arange(world.poses))
        edges = world.next[usable], np.nonzero(usable)[1]
        self.backwards = csr_matrix((self.costs[usable], edges), shape=(world.poses,) * 2)
        self.routes: dict[Goal | None, Approach] = {}

    def to(self, goal: Goal | None) -> Approach:
        """The route to a goal, or with none to the nearest place where the robot may rest."""
        if goal not in self.routes:
            ends = np.flatnonzero(~self.kept) if goal is None else self.world.arrivals(goal)
            distance = dijkstra(self.backwards, indices=ends, min_only=True)
            through = self.costs + distance[self.world.next]
            action, quickest = through.argmin(axis=0), (through == distance) & np.isfinite(distance)
            action[(distance == 0) | np.isinf(distance)] = self.world.stay
            self.routes[goal] = Approach(self.costs, distance, action, quickest)
        return self.routes[goal]


def policy(world: GridWorld, plan: Plan) -> NDArray[np.int8]:
    """(S,): the action in every state."""
    actions = np.empty((world.scenarios, world.poses), dtype=np.int8)
    for row, (roads, goals) in zip(actions, _scenarios(world, plan), strict=True):
        best = roads.to(None).action + LATER * (len(world.site.goals) + 2)
        for goal in goals:
            np.minimum(best, _preference(plan, goal, roads.to(goal)), out=best)
        row[:] = best.astype(np.int64) % 8
    return actions.ravel()


def ties(world: GridWorld, plan: Plan) -> NDArray[np.bool_]:
    """(S, A): the actions that are as quick as the policy's, to a goal that is as much its turn."""
    table = np.empty((world.scenarios, world.poses, len(world.next)), dtype=bool)
    for rows, (roads, goals) in zip(table, _scenarios(world, plan), strict=True):
        best, quickest = np.full(world.poses, np.inf), roads.to(None).quickest.copy()
        for goal in goals:
            route = roads.to(goal)
            rank = _preference(plan, goal, route) - route.action
            quickest &= rank >= best
            quickest |= route.quickest & (rank <= best)
            np.minimum(best, rank, out=best)
        rows[:] = quickest.T
    return table.reshape(-1, len(world.next))


def values(world: GridWorld, plan: Plan) -> Floats:
    """(S, A): minus the time, in steps at full speed, until the plan's goals are all done.

    The robot plans one goal at a time, so it counts on its best heading at each later one.
    """
    table = np.empty((world.scenarios, world.poses, len(world.next)))
    for scenario, (roads, goals) in enumerate(_scenarios(world, plan)):
        best = np.full(world.poses, np.inf)
        table[scenario] = _times(world, roads.to(None))
        for goal in goals:
            route = roads.to(goal)
            later = 0.0
            if goal.presence == "until_done":
                later = table[scenario - world.bits[goal], world.arrivals(goal)].min()
            preference = _preference(plan, goal, route)
            first = preference < best
            table[scenario, first] = _times(world, route)[first] + later
            best[first] = preference[first]
    table /= -STEP
    return table.reshape(-1, len(world.next))


def _scenarios(world: GridWorld, plan: Plan) -> Iterator[tuple[Roads, list[Goal]]]:
    """For each scenario, the roads that are open and the goals that are still to visit."""
    others = [g for g in world.site.goals if world.site.avoid_other_goals and g not in plan.visit]
    roads: dict[frozenset[Rule], Roads] = {}
    for scenario in range(world.scenarios):
        rules = plan.rules | {
            Rule(goal.name, "keep_out", ((goal.column, goal.row, 1, 1),))
            for goal in others
            if world.present(goal, scenario)
        }
        if rules not in roads:
            roads = {rules: Roads(world, rules)}
        yield roads[rules], [goal for goal in plan.visit if world.present(goal, scenario)]


def _preference(plan: Plan, goal: Goal, route: Approach) -> Floats:
    """(N,): lowest for the goal to head for: by turn, then distance, then the action's priority."""
    turn = goal.presence == "always" if plan.nearest else plan.visit.index(goal)
    return turn * LATER + route.distance * 8 + route.action


def _times(world: GridWorld, route: Approach) -> Floats:
    """(N, A): each action's cost, and then the route's, with the stay that ends it."""
    distance = np.where(np.isfinite(route.distance), route.distance, 0)
    stays = route.costs[world.stay]
    times = route.costs + route.distance[world.next] + STEP
    times = np.where(np.isfinite(times), times, stays + distance + STEP + TRESPASS)
    times[world.stay, distance == 0] = STEP
    return times.T
