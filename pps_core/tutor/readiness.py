"""What answers alone have proved. Demonstrations count for nothing here."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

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

    def answered(self, departing: NDArray[np.integer], likelihoods: Floats) -> "Readiness":
        """After an answer, with the (Y, 1 + D) likelihoods that `Posterior.likelihoods` gives."""
        odds = self.odds.copy()
        ratios = likelihoods[:, 1:] / likelihoods[:, :1]
        odds[:, departing] = np.minimum(odds[:, departing] * ratios, 1)
        return Readiness(odds)

    def doubt(self, posterior: Posterior, n_states: int) -> Floats:
        """(Y,): the chance of each style, together with an error that answers have not excluded."""
        unasked = (n_states - len(posterior.asked)) * posterior.habits.stray
        left = self.odds.sum(axis=1) + posterior.strayed.sum(axis=1) + unasked
        return posterior.styles * np.minimum(left, 1)
