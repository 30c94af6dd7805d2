"""What a person may wrongly expect of a policy, generated from the world that it acts in."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pps_core.domains.table.world import States, TabularWorld

MAX_REGIONS = 100  # of one kind; smaller ones share a candidate
MAX_HABITS = 30
SHORT_SIGHT = 0.7  # times the discount
TREMBLE = 0.3  # the share of random actions that a cautious plan allows for
ENOUGH = 8  # with fewer mistakes than this, second-best actions are added

Actions = NDArray[np.integer]


@dataclass(frozen=True, eq=False)
class PolicyMistake:
    """The robot's policy, but for other `actions` in some `states`."""

    name: str
    description: str  # completes "This person ..."
    states: States
    actions: Actions

    def policy(self, robot: Actions) -> Actions:
        policy = robot.copy()
        policy[self.states] = self.actions
        return policy


def generate(
    world: TabularWorld, robot: Actions, best: NDArray, discount: float
) -> list[PolicyMistake]:
    """All kinds of mistake, given the `best` (S, A) action values. Some may be identical."""
    plans = [("optimal", "take the best route", best)]
    if world.rewards.any():
        if (world.dynamics.chances.max(axis=2) < 1).any():
            plans.append(
                ("slip-free", "act as if it never slips", world.plan(discount, slips=False))
            )
        plans += [
            ("short-sighted", "look only a few steps ahead", world.plan(discount * SHORT_SIGHT)),
            ("cautious", "keep well clear of risks", world.plan(discount, tremble=TREMBLE)),
        ]
    mistakes: list[PolicyMistake] = []
    states, optimal = np.arange(len(robot)), good_actions(best)
    for name, act, values in plans:
        good = good_actions(values)
        planned = good.argmax(axis=1)
        # A tie, in this plan's eyes or in truth, is no departure from it.
        tied = good[states, robot] | (optimal[states, robot] & optimal[states, planned])
        expected = np.where(tied, robot, planned)
        mistakes += departures(world, robot, expected, name, f"expects the robot to {act}")
    mistakes += _preferences(world, robot, optimal)
    mistakes += _habits(world, robot)
    if len({(m.states.tobytes(), m.actions.tobytes()) for m in mistakes}) < ENOUGH:
        mistakes += _second_best(world, robot, best)
    return mistakes


def departures(
    world: TabularWorld, robot: Actions, expected: Actions, name: str, belief: str
) -> Iterator[PolicyMistake]:
    """Expecting another policy everywhere, then in each connected region where it differs."""
    regions = world.regions(expected != robot)
    if not regions:
        return
    everywhere = np.sort(np.concatenate(regions))
    if len(regions) == 1:
        belief += f" {_detail(world, robot, expected, everywhere)}"
    yield PolicyMistake(name, belief, everywhere, expected[everywhere])
    for region in regions[:MAX_REGIONS] if len(regions) > 1 else ():
        description = f"{belief} {_detail(world, robot, expected, region)}"
        yield PolicyMistake(f"{name} from state {region[0]}", description, region, expected[region])
    if rest := regions[MAX_REGIONS:]:
        states = np.sort(np.concatenate(rest))
        description = f"{belief} in {len(rest):,} small, scattered places"
        yield PolicyMistake(f"{name} elsewhere", description, states, expected[states])


def _detail(world: TabularWorld, robot: Actions, expected: Actions, region: States) -> str:
    """Where a region is and, if it is the same throughout, what is expected there."""
    wrong, right = np.unique(expected[region]), np.unique(robot[region])
    if len(wrong) > 1 or len(right) > 1:
        return world.where(region)
    labels = world.choices[wrong[0]].label, world.choices[right[0]].label
    return "{} ({} instead of {})".format(world.where(region), *labels)


def good_actions(values: NDArray) -> NDArray[np.bool_]:
    """(S, A): the actions that are best, to within the accuracy of value iteration."""
    top = values.max(axis=1, keepdims=True)
    return values >= top - 1e-6 * np.abs(top) - 1e-8 * np.abs(values).max()


def _preferences(
    world: TabularWorld, robot: Actions, good: NDArray[np.bool_]
) -> Iterator[PolicyMistake]:
    """Ties are no mistake one by one. Breaking them all in favour of one action is."""
    tied = world.live & good[np.arange(len(robot)), robot] & ~good.all(axis=1)
    for action, choice in enumerate(world.choices):
        if len(states := np.flatnonzero(tied & good[:, action] & (robot != action))):
            yield PolicyMistake(
                f"prefers {choice.label}",
                f"thinks the robot chooses {choice.label} whenever that is as good as any action",
                states,
                np.full(len(states), action),
            )


def _habits(world: TabularWorld, robot: Actions) -> Iterator[PolicyMistake]:
    """Missing a change of action: expecting the robot to carry on as it arrived."""
    before = np.flatnonzero(world.live)
    habit = robot[before]
    after = world.aims[before, habit]
    missed = world.live[after] & (robot[after] != habit) & (world.aims[after, habit] != after)
    after, changes = after[missed], habit[missed] * len(world.choices) + robot[after[missed]]
    kinds, counts = np.unique(changes, return_counts=True)
    for change in kinds[np.argsort(-counts, kind="stable")[:MAX_HABITS]]:
        old, new = divmod(int(change), len(world.choices))
        kept, missing = world.choices[old].label, world.choices[new].label
        states = np.unique(after[changes == change]).astype(np.int64)
        yield PolicyMistake(
            f"{kept} for {missing}",
            f"thinks the robot carries on with {kept} where it changes to {missing}",
            states,
            np.full(len(states), old),
        )


def _second_best(world: TabularWorld, robot: Actions, best: NDArray) -> Iterator[PolicyMistake]:
    """In each stretch where the robot repeats one action, expecting the next best one."""
    states = np.arange(len(robot))
    others = best - (np.ptp(best) + 1) * (world.aims == states[:, None])  # those that move first
    others[states, robot] = -np.inf
    expected = others.argmax(axis=1)
    stretches = [
        region
        for action in range(len(world.choices))
        for region in world.regions((robot == action) & (expected != robot))
    ]
    for region in sorted(stretches, key=len, reverse=True)[:ENOUGH]:
        description = f"expects another action {_detail(world, robot, expected, region)}"
        yield PolicyMistake(f"other from state {region[0]}", description, region, expected[region])
