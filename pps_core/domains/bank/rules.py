"""Sums an agent up in a few rules that a person can read: a small decision tree (CART)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from pps_core.discrete.bank import Rows
from pps_core.language import listed, say

Floats = NDArray[np.float64]
Bounds = dict[int, tuple[float, float]]  # for some features: low < value <= high

MOST_FEATURES = 4  # in one rule
CUTS = 40  # the most thresholds that are tried on a feature, in one part of the tree
FEWEST, SMALLEST = 5, 0.005  # a rule covers at least this many situations, and this share
VISIBLE = 0.25  # standard deviations between the medians on a cut's two sides, and between two cuts
OPEN = -np.inf, np.inf


@dataclass(frozen=True)
class TreeRule:
    bounds: Bounds
    action: int
    share: float  # of the situations that it covers, in which the agent takes that action
    instead: int  # the commonest other action just outside it

    def covers(self, features: Floats) -> NDArray[np.bool_]:
        """(S,) for (S, F) features. A row without features is not covered."""
        inside = [
            (features[:, f] > lo) & (features[:, f] <= hi) for f, (lo, hi) in self.bounds.items()
        ]
        return np.all(inside, axis=0)

    def condition(self, features: Floats, names: Sequence[str]) -> str:
        """Such as "height is at most 0.3 and speed is above 1"."""
        return listed(_within(names[f], features[:, f], *ends) for f, ends in self.bounds.items())


@dataclass(eq=False)
class _Part:
    rows: Rows
    bounds: Bounds
    counts: NDArray[np.intp]  # (A,) of the agent's actions
    cut: tuple[float, int, float]  # the best: its gain, feature and threshold
    halves: list["_Part"] = field(default_factory=list)

    def leaves(self) -> Iterator["_Part"]:
        for half in self.halves:
            yield from half.leaves()
        if not self.halves:
            yield self

    def rules(self, around: NDArray[np.intp]) -> list[TreeRule]:
        """Halves that come to one action make one rule."""
        found = [rule for half in self.halves for rule in half.rules(self.counts)]
        if len({rule.action for rule in found}) > 1:
            return found
        action = int(self.counts.argmax())
        instead = int(np.where(np.arange(len(around)) == action, -1, around).argmax())
        return [TreeRule(self.bounds, action, self.counts[action] / len(self.rows), instead)]


def fit(
    features: Floats, actions: NDArray[np.integer], most: int, without: int = -1
) -> list[TreeRule]:
    """Up to `most` rules, of which one covers each situation; none if no feature tells anything.

    The part whose best cut lowers the Gini impurity most is cut next.

    Args:
        features: (N, F).
        actions: (N,) the agent's.
        without: A feature that no rule may use.
    """
    taken = np.eye(actions.max() + 1, dtype=np.intp)[actions]
    least = VISIBLE * features.std(axis=0)
    fewest = max(FEWEST, int(SMALLEST * len(actions)))

    def part(rows: Rows, bounds: Bounds) -> _Part:
        allowed = bounds if len(bounds) == MOST_FEATURES else range(features.shape[1])
        cuts = (
            (*_cut(features[rows, f], taken[rows], fewest, least[f], *bounds.get(f, OPEN)), f)
            for f in allowed
            if f != without
        )
        gain, threshold, feature = max(cuts, key=lambda cut: cut[0], default=(0.0, 0.0, 0))
        return _Part(rows, bounds, taken[rows].sum(axis=0), (gain, feature, threshold))

    root, rules = part(np.arange(len(actions)), {}), []
    for _ in range(4 * most):
        best = max(root.leaves(), key=lambda leaf: leaf.cut[0])
        gain, feature, threshold = best.cut
        if gain <= 0:
            break
        low, high = best.bounds.get(feature, OPEN)
        below = features[best.rows, feature] <= threshold
        best.halves = [
            part(best.rows[below], best.bounds | {feature: (low, threshold)}),
            part(best.rows[~below], best.bounds | {feature: (threshold, high)}),
        ]
        if len(grown := root.rules(root.counts)) > most:
            break
        rules = grown
    return rules if len(rules) > 1 else []


def predicted(rules: Sequence[TreeRule], features: Floats) -> NDArray[np.intp]:
    """(S,): the action of the rule that covers each row, or -1."""
    actions = np.full(len(features), -1)
    for rule in rules:
        actions[rule.covers(features)] = rule.action
    return actions


def _cut(
    values: Floats, taken: NDArray[np.intp], fewest: int, least: float, low: float, high: float
) -> tuple[float, float]:
    """The gain and the threshold of the best cut at a short number, if a person could see it."""
    order = values.argsort(kind="stable")
    ordered, running = values[order], taken[order].cumsum(axis=0)
    tried = np.unique(ordered[np.linspace(0, len(values) - 1, CUTS).astype(int)]).tolist()
    thresholds = np.array([_rounded(value, digits) for digits in (1, 2, 3) for value in tried])
    thresholds = thresholds[(thresholds >= low + least) & (thresholds <= high - least)]
    sizes = ordered.searchsorted(thresholds, "right")
    apart = ordered[(sizes + len(values) - 1) // 2] - ordered[sizes // 2]
    if not (fair := (sizes >= fewest) & (len(values) - sizes >= fewest) & (apart >= least)).any():
        return 0.0, 0.0
    below = running[sizes[fair] - 1]
    gains = _purity(below) + _purity(running[-1] - below) - _purity(running[-1])
    shortest = (gains >= 0.98 * gains.max() - 1e-9).argmax()  # fewer digits are worth a little
    return round(float(gains.max()), 6), float(thresholds[fair][shortest])


def _rounded(number: float, digits: int) -> float:
    """To some significant digits, and never -0."""
    return float(f"{number:.{digits}g}") + 0.0


def _purity(counts: NDArray[np.intp]) -> Floats:
    return (counts**2).sum(axis=-1) / counts.sum(axis=-1)


def _within(name: str, values: Floats, low: float, high: float) -> str:
    met = np.unique(values[(values > low) & (values <= high)])
    if len(met) == 1:
        return say("{feature} is {number}", feature=name, number=_rounded(met[0], 4))
    if low == -np.inf:
        return say("{feature} is at most {number}", feature=name, number=high)
    if high == np.inf:
        return say("{feature} is above {number}", feature=name, number=low)
    return say("{feature} is between {low} and {high}", feature=name, low=low, high=high)
