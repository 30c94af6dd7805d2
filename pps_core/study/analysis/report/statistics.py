"""Means, differences and their uncertainty. Each is NaN where the data cannot give it."""

import math
import warnings
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np
from scipy import stats

from pps_core.estimates import Estimate, Z, around, mean, spread

UNKNOWN = Estimate()


@dataclass(frozen=True)
class Contrast:
    difference: Estimate
    effect: Estimate = UNKNOWN  # Hedges' g; for pairs, Cohen's d_z
    p: float = math.nan  # of Welch's or the paired t-test, two-sided
    rank_p: float = math.nan  # of the Mann-Whitney or Wilcoxon's signed-rank test, two-sided
    adjusted: Estimate = UNKNOWN  # the difference of pairs, with each order weighted alike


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


def paired(gaps: Sequence[float], cells: Sequence[Hashable]) -> Contrast:
    """From each person's difference between two conditions, and the order that they had.

    d_z = mean / deviation, var(d_z) = 1 / n + d_z^2 / (2 n).
    """
    n, difference = len(gaps), mean(gaps)
    if n < 2:
        return Contrast(difference)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # an older SciPy says when it approximates
        rank_p = float(stats.wilcoxon([gap for gap in gaps if gap])[1]) if any(gaps) else 1.0
    if not spread(gaps):
        return Contrast(Estimate(difference.value), rank_p=rank_p)
    d = difference.value / spread(gaps)
    margin = Z * math.sqrt((1 + d**2 / 2) / n)
    p = float(2 * stats.t.sf(abs(d) * math.sqrt(n), n - 1))
    return Contrast(difference, Estimate(d, d - margin, d + margin), p, rank_p, _even(gaps, cells))


def _even(gaps: Sequence[float], cells: Sequence[Hashable]) -> Estimate:
    """The mean of k cells' means. Its variance is s^2 sum(1 / n_i) / k^2, with s pooled in them."""
    groups = defaultdict(list)
    for gap, cell in zip(gaps, cells, strict=True):
        groups[cell].append(gap)
    if len(groups) < 2:
        return UNKNOWN
    value, freedom = fmean(map(fmean, groups.values())), len(gaps) - len(groups)
    squares = sum(len(each) * np.var(each) for each in groups.values())
    if not squares:
        return Estimate(value)
    variance = squares / freedom * sum(1 / len(each) for each in groups.values())
    return around(value, math.sqrt(variance) / len(groups), freedom)


def alpha(people: Sequence[Sequence[float]]) -> float:
    """Cronbach's, of k items: k / (k - 1) (1 - sum of their variances / variance of their sum)."""
    points = np.array(people, dtype=float)
    if len(points) < 2 or (k := points.shape[1]) < 2 or not spread(points.sum(axis=1)):
        return math.nan
    return float(k / (k - 1) * (1 - points.var(axis=0).sum() / points.sum(axis=1).var()))


def holm(ps: Sequence[float]) -> list[float]:
    """Holm's correction for making several tests at once."""
    tested = sorted((p, index) for index, p in enumerate(ps) if not math.isnan(p))
    corrected, floor = [math.nan] * len(ps), 0.0
    for rank, (p, index) in enumerate(tested):
        floor = corrected[index] = min(1.0, max(floor, (len(tested) - rank) * p))
    return corrected
