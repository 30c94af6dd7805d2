"""How much of the evidence that mastery needs is in, measured so that it rises evenly."""

import math
from dataclasses import dataclass, replace

import numpy as np

from pps_core.tutor.discrete.habits import Floats

LUCK = 0.07  # the usual chance of a right answer where a mistake shows plainly
TINY = 1e-300


@dataclass(frozen=True, eq=False)
class Progress:
    """Each right answer divides a doubt by about the same factor, so logarithms count questions.

    The slower of two counts sets the pace: that for the K mistakes, and that for own ideas.
    """

    risk: float
    costs: Floats  # (K,) the questions that divide each mistake's odds by e
    goals: Floats  # (K,) the odds at which each is ruled out
    needed: float = 0.0  # questions, at the start
    done: float = 0.0  # from 0 to 1; it never falls

    @classmethod
    def start(cls, risk: float, odds: Floats, believed: Floats, exposed: Floats) -> "Progress":
        """From each mistake's (K,) odds in `Readiness` and in the belief, which must both fall.

        `exposed` is the (K,) chance that its best question exposes it.
        """
        costs = -1 / np.log1p(-(1 - LUCK) * np.maximum(exposed, LUCK)) * (odds > 0)
        lag = np.minimum(odds / (believed + TINY), 1)
        first = cls(risk, costs, risk * lag * costs / (costs.sum() or 1.0))
        return replace(first, needed=first._left(odds))

    def after(self, odds: Floats, stray: float) -> "Progress":
        """With these (K,) odds left, and this chance of own ideas."""
        mistakes = 1 - self._left(odds) / (self.needed or 1.0)
        done = min(mistakes, math.log(stray + TINY, self.risk))
        return replace(self, done=done) if done > self.done else self

    def _left(self, odds: Floats) -> float:
        return float(self.costs @ np.log(np.maximum(odds / (self.goals + TINY), 1)))
