"""Estimates with 95% intervals."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtrit

Z = 1.959964  # the normal distribution's 97.5th percentile
RESAMPLES = 2000


@dataclass(frozen=True)
class Estimate:
    """A value and its interval. Each is NaN where the data cannot give it."""

    value: float = math.nan
    low: float = math.nan
    high: float = math.nan

    def __format__(self, spec: str) -> str:
        return f"{self.value:{spec}} [{self.low:{spec}}, {self.high:{spec}}]"


def around(value: float, error: float, freedom: float) -> Estimate:
    """Student's interval, from a standard error and its degrees of freedom."""
    margin = float(stdtrit(freedom, 0.975) * error)
    return Estimate(value, value - margin, value + margin)


def spread(samples: ArrayLike) -> float:
    """The standard deviation, and exactly 0 if all are equal."""
    values = np.asarray(samples, dtype=np.float64)
    return float(np.std(values - values[0], ddof=1)) if len(values) > 1 else math.nan


def mean(samples: ArrayLike, least: float = -math.inf) -> Estimate:
    """With Student's interval, which is cut off at the `least` that a sample can be."""
    values = np.asarray(samples, dtype=np.float64)
    if (count := len(values)) < 2:
        return Estimate(*values.tolist())
    found = around(float(values.mean()), spread(values) / count**0.5, count - 1)
    return replace(found, low=max(found.low, least))


def difference(samples: ArrayLike, references: ArrayLike) -> Estimate:
    """The mean of paired differences."""
    return mean(np.subtract(samples, references))


def ratio(samples: ArrayLike, references: ArrayLike) -> Estimate | None:
    """The ratio of two means, with pairs resampled together; None if it may divide by zero."""
    above, below = np.asarray(samples, dtype=np.float64), np.asarray(references, dtype=np.float64)
    rng = np.random.default_rng(0)
    draws = (rng.integers(len(above), size=len(above)) for _ in range(RESAMPLES))
    sums = np.array([(above[pairs].sum(), below[pairs].sum()) for pairs in draws])
    if not sums[:, 1].all():
        return None
    low, high = np.percentile(sums[:, 0] / sums[:, 1], [2.5, 97.5]).tolist()
    return Estimate(float(above.sum() / below.sum()), low, high)


def share(events: ArrayLike) -> Estimate | None:
    """How often something happened, with Wilson's interval; None if it had no occasion to."""
    happened = np.asarray(events, dtype=bool)
    if not (count := len(happened)):
        return None
    rate = float(happened.mean())
    centre = (count * rate + Z**2 / 2) / (count + Z**2)
    half = Z * (count * rate * (1 - rate) + Z**2 / 4) ** 0.5 / (count + Z**2)
    return Estimate(rate, min(max(centre - half, 0.0), rate), max(min(centre + half, 1.0), rate))
