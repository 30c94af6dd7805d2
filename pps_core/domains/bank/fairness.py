"""Which recorded situations make fair questions. The others are played, and never asked about."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import zip_longest

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import cKDTree

from pps_core.discrete.bank import Bank, Rows

Floats = NDArray[np.float64]

MARGIN = 0.25  # of the upper quartile of the agent's leads
NEAR = 0.1  # standard deviations, in every feature
NEIGHBOURS = 8


def leads(values: Floats, actions: NDArray[np.integer]) -> Floats:
    """(N,): Q(s, a) - max of the other Q(s, .). It is below 0 where the agent explored."""
    taken = np.arange(values.shape[1]) == actions[:, None]
    with np.errstate(invalid="ignore"):
        return values[taken] - values.max(axis=1, where=~taken, initial=-np.inf)


def usual_margin(leads: Floats) -> float:
    finite = leads[np.isfinite(leads)]
    return max(MARGIN * float(np.quantile(finite, 0.75)), 0.0) if len(finite) else 0.0


def wavering(features: Floats, actions: NDArray[np.integer]) -> NDArray[np.bool_]:
    """(N,): where the agent chose otherwise in over a quarter of the nearly equal situations.

    Another action on just the same features shows only that they leave something out.

    Weakness: with many features few situations are that close, so it finds little.
    """
    if not features.size:
        return np.zeros(len(actions), dtype=bool)
    scaled = features / np.where(spread := features.std(axis=0), spread, 1.0)
    apart, others = cKDTree(scaled).query(scaled, NEIGHBOURS, p=np.inf, distance_upper_bound=NEAR)
    near = np.isfinite(apart)
    differing = near & (apart > 0) & (np.append(actions, 0)[others] != actions[:, None])
    return differing.sum(axis=1) > near.sum(axis=1) / 4


def distinct(bank: Bank, rows: Rows, actions: NDArray[np.integer]) -> Rows:
    """The first of those that look just alike, unless the agent's action differs among them."""
    alike = defaultdict(list)
    for row in rows.tolist():
        alike[bank.pictures[row - 1 : row + 1], bank.features[row].tobytes()].append(row)
    return np.array([each[0] for each in alike.values() if len(set(actions[each])) == 1], np.intp)


def balanced_order(bank: Bank, rows: Rows, actions: NDArray[np.integer]) -> Rows:
    """Each action in turn, so that one button cannot pass a test of the first few.

    Those that are in the lead-up of an earlier one, or have it in theirs, come last.
    """
    shuffled = sorted(rows.tolist(), key=bank.pictures.__getitem__)  # an address is a hash
    by_action = ([row for row in shuffled if actions[row] == a] for a in np.unique(actions[rows]))
    seen: set[int] = set()

    def apart(rows: Sequence[int]) -> Iterator[int]:
        for row in rows:
            if row not in seen:
                seen.update(bank.around(row))
                yield row

    first: list[int] = []
    for turn in zip_longest(*map(apart, by_action)):
        first += sorted((row for row in turn if row is not None), key=bank.pictures.__getitem__)
    return np.array(list(dict.fromkeys(first + shuffled)), dtype=np.intp)
