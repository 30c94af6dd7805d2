"""What people may wrongly expect of a recorded agent, when its author names no rivals."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pps_core.discrete.bank import Bank, Rows
from pps_core.domains.bank.rules import TreeRule, fit, predicted

FEWEST = 3  # situations in which a generated mistake must show
MOST_HABITS = 20


@dataclass(frozen=True, eq=False)
class Expectation:
    name: str  # without labels, which may be reworded
    description: str
    actions: NDArray[np.integer]  # (S,)


def about_rules(
    bank: Bank, states: Rows, robot: NDArray, rules: Sequence[TreeRule], labels: Sequence[str]
) -> Iterator[Expectation]:
    """Getting one rule wrong, and overlooking one feature. Each shows only where rules hold."""
    features, names = bank.features, bank.feature_names
    allowed = predicted(rules, features) == robot
    for number, rule in enumerate(rules, start=1):
        yield Expectation(
            f"misses rule {number}",
            f'expects "{labels[rule.instead]}" for "{labels[rule.action]}" when'
            f" {rule.condition(features[states], names)}",
            np.where(allowed & rule.covers(features), rule.instead, robot),
        )
    for feature in used(rules):
        others = fit(features[states], robot[states], len(rules), without=feature)
        guesses = predicted(others, features) if others else np.bincount(robot[states]).argmax()
        actions = np.where(allowed, guesses, robot)
        if np.count_nonzero((actions != robot)[states]) >= FEWEST:
            description = f"overlooks {names[feature]}"
            yield Expectation(f"overlooks feature {feature + 1}", description, actions)


def about_habits(
    bank: Bank, situations: Rows, states: Rows, robot: NDArray, labels: Sequence[str]
) -> Iterator[Expectation]:
    """Expecting no change, for each common pair of actions. It needs no features."""
    before = robot.copy()
    going_on = np.diff(bank.episodes[situations]) == 0
    before[situations[1:][going_on]] = robot[situations[:-1][going_on]]
    changes = states[before[states] != robot[states]]
    pairs, counts = np.unique(np.c_[before, robot][changes], axis=0, return_counts=True)
    for index in np.argsort(-counts, kind="stable")[:MOST_HABITS]:
        old, new = pairs[index]
        if counts[index] >= FEWEST:
            yield Expectation(
                f"carries on with {old} for {new}",
                f'expects it to carry on with "{labels[old]}" where it changes to "{labels[new]}"',
                np.where((before == old) & (robot == new), old, robot),
            )


def used(rules: Sequence[TreeRule]) -> list[int]:
    """The features that some rule names."""
    return sorted({feature for rule in rules for feature in rule.bounds})
