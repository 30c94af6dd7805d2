"""What answers alone have proved. Demonstrations count for nothing here."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pps_core.tutor.habits import Floats
from pps_core.tutor.posterior import Posterior


@dataclass(frozen=True, eq=False)
class Readiness:
    """A running test of every mistake against the taught policy, for each style of answering.

    An answer multiplies the odds of a mistake by its likelihood ratio. Odds never pass 1, since the
    person may have learnt since; so a mistake once seen is cleared only by right answers after it.
    """

    odds: Floats  # (Y, K)

    @classmethod
    def start(cls, posterior: Posterior) -> "Readiness":
        return cls(np.tile(np.minimum(posterior.hazards, 1), (len(posterior.styles), 1)))

    @cached_property
    def by_style(self) -> Floats:
        """(Y,): the odds of all mistakes together."""
        return self.odds.sum(axis=1)

    def answered(self, before: Posterior, state: int, action: int) -> "Readiness":
        departing, followed = before.candidates.departing(state)
        base = before.candidates.base[state : state + 1]
        chances = before.likelihoods(state, action, np.concatenate([base, followed]))
        odds = self.odds.copy()
        odds[:, departing] = np.minimum(odds[:, departing] * chances[:, 1:] / chances[:, :1], 1)
        return replace(self, odds=odds)
