"""Estimates with 95% intervals."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtrit

Z = 1.959964  # the normal distribution's 97.5th percentile
RESAMPLES = 2000


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float

    def __format__(self, spec: str) -> str:
        return f"{self.value:{spec}} [{self.low:{spec}}, {self.high:{spec}}]"


def mean(samples: ArrayLike, least: float = 0.0) -> Estimate:
    """The mean of at least two samples, none below `least`, with Student's interval."""
    values = np.asarray(samples, dtype=np.float64)
    centre = float(values.mean())
    half = float(stdtrit(len(values) - 1, 0.975) * values.std(ddof=1) / np.sqrt(len(values)))
    return Estimate(centre, max(centre - half, least), centre + half)


def difference(samples: ArrayLike, references: ArrayLike) -> Estimate:
    """The mean of paired differences."""
    return mean(np.subtract(samples, references), least=-np.inf)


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
