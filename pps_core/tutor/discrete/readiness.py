"""What answers alone have proved. Demonstrations count for nothing here."""

from dataclasses import dataclass

import numpy as np

from pps_core.tutor.discrete.habits import STRAYING, Floats
from pps_core.tutor.discrete.posterior import Posterior

SUSPICION = 8  # own ideas count this many times their probability, as few questions can meet them


@dataclass(frozen=True, eq=False)
class Readiness:
    """A running test of every mistake against the taught policy, for each style of answering.

    An answer multiplies the odds of a mistake by its likelihood ratio. Odds never pass 1, since the
    person may have learnt since; so a mistake once seen is cleared only by right answers after it.
    """

    odds: Floats  # (Y, K)

    @classmethod
    def start(cls, posterior: Posterior) -> "Readiness":
        return cls(np.minimum(-np.log1p(-posterior.several[:, 0]), 1))

    def answered(self, ratios: Floats) -> "Readiness":
        """After an answer with these (Y, K) likelihood ratios."""
        odds = self.odds * ratios
        return Readiness(np.minimum(odds, 1, out=odds))

    def doubt(self, posterior: Posterior, n_states: int) -> Floats:
        """(Y,): the chance of each style, together with an error that answers have not excluded."""
        ideas, stray = posterior.ideas, posterior.habits.stray
        left = self.odds.sum(axis=1) + (n_states - len(ideas.states)) * stray
        left[:STRAYING] += ideas.totals.sum(axis=1)
        styles = posterior.styles * np.where(stray > 0, SUSPICION, 1)
        return styles / styles.sum() * np.minimum(left, 1)
