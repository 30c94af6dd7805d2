"""Means, differences and their uncertainty. Each is NaN where the data cannot give it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from scipy import stats

from pps_core.estimates import Estimate, Z, around, mean, spread

UNKNOWN = Estimate()


@dataclass(frozen=True)
class Contrast:
    difference: Estimate
    effect: Estimate = UNKNOWN  # Hedges' g
    p: float = math.nan  # Welch's t-test, two-sided
    rank_p: float = math.nan  # the Mann-Whitney test, two-sided


def contrast(first: Sequence[float], second: Sequence[float]) -> Contrast:
    """How much higher `first` is than `second`, with no assumption of equal variances.

    g = (1 - 3 / (4 (n + m) - 9)) difference / pooled deviation,
    var(g) = (n + m) / (n m) + g^2 / (2 (n + m)).
    """
    n, m = len(first), len(second)
    difference = mean(first).value - mean(second).value
    if min(n, m) < 2:
        return Contrast(Estimate(difference))
    varied = len({*first, *second}) > 1
    rank_p = float(stats.mannwhitneyu(first, second, alternative="two-sided")[1]) if varied else 1.0
    a, b = spread(first) ** 2, spread(second) ** 2
    if a + b == 0:
        return Contrast(Estimate(difference), rank_p=rank_p)
    error = math.sqrt(a / n + b / m)
    freedom = error**4 / ((a / n) ** 2 / (n - 1) + (b / m) ** 2 / (m - 1))
    pooled = math.sqrt(((n - 1) * a + (m - 1) * b) / (n + m - 2))
    g = (1 - 3 / (4 * (n + m) - 9)) * difference / pooled
    margin = Z * math.sqrt((n + m) / (n * m) + g**2 / (2 * (n + m)))
    p = float(2 * stats.t.sf(abs(difference) / error, freedom))
    return Contrast(
        around(difference, error, freedom), Estimate(g, g - margin, g + margin), p, rank_p
    )


def holm(ps: Sequence[float]) -> list[float]:
    """Holm's correction for making several tests at once."""
    tested = sorted((p, index) for index, p in enumerate(ps) if not math.isnan(p))
    corrected, floor = [math.nan] * len(ps), 0.0
    for rank, (p, index) in enumerate(tested):
        floor = corrected[index] = min(1.0, max(floor, (len(tested) - rank) * p))
    return corrected
