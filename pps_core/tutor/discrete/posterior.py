"""What `trace` knows of one person: a filter over what they believe, and how they answer and learn.

Two accounts of a person compete. In *one*, they hold a single candidate, and the filter is exact.
In *several*, they hold each mistake independently, and the posterior is projected back onto that
form after every answer. Both are kept for each of Y styles of answering and L rates of learning.
"""

from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from pps_core.discrete.candidates import Candidates
from pps_core.tutor.discrete.habits import (
    LEARNING,
    LEARNING_PRIOR,
    STRAYING,
    Floats,
    Styles,
    habits,
)
from pps_core.tutor.discrete.ideas import Ideas

ACCOUNTS = np.array([0.75, 0.25])  # the prior of *one* and of *several*
CORRECTED = 0.7  # of those who drop their one candidate, the share who adopt the taught policy
DRIFT = 1e-5  # the chance, at each answer, that any of this has changed for no visible reason
SURE = 1 - 1e-6  # no mistake is held more surely


@dataclass(frozen=True, eq=False)
class Posterior:
    """Immutable: each event returns a new one."""

    candidates: Candidates  # with the taught policy as their base
    wrong: NDArray[np.bool_]  # (K,) those that somewhere prefer another action than it does
    weights: Floats  # (2, Y, L) the probability of each account, style and rate
    one: Floats  # (Y, L, K) the probability that each candidate is the one held
    several: Floats  # (Y, L, K) the probability that each is among those held
    ideas: Ideas

    @classmethod
    def start(
        cls, candidates: Candidates, wrong: NDArray[np.bool_], one: Floats, several: Floats
    ) -> "Posterior":
        """From the (Y, K) priors of the two accounts."""
        style = habits(candidates.distributions.shape[1])
        several = np.minimum(several, SURE) * wrong
        one, several = (np.repeat(each[:, None], len(LEARNING), axis=1) for each in (one, several))
        ideas = Ideas.start(style, candidates.preferred[candidates.base])
        return cls(candidates, wrong, _first_weights(style), one, several, ideas)

    def with_habits_of(self, other: "Posterior") -> "Posterior":
        """With what `other` knows of how the person answers and learns."""
        return replace(self, weights=ACCOUNTS[:, None, None] * other.weights.sum(axis=0))

    @property
    def habits(self) -> Styles:
        return self.ideas.habits

    @cached_property
    def styles(self) -> Floats:
        """(Y,): the probability of each style of answering."""
        return self.weights.sum(axis=(0, 2))

    @cached_property
    def learning(self) -> float:
        """The expected chance that a contradicted mistake is dropped."""
        return float(self.weights.sum(axis=(0, 1)) @ LEARNING)

    @cached_property
    def alone(self) -> Floats:
        """(K,): the probability that the account *one* is true, and that this is the candidate."""
        return self.weights[0].ravel() @ self.one.reshape(-1, len(self.wrong))

    @cached_property
    def among(self) -> Floats:
        """(K,): the probability of each mistake, if the account *several* is true."""
        weights = self.weights[1].ravel()
        return weights @ self.several.reshape(-1, len(self.wrong)) / weights.sum()

    @cached_property
    def hazards(self) -> Floats:
        """(K,): -ln(1 - `among`), which adds up over mistakes."""
        return -np.log1p(-self.among)

    @cached_property
    def held(self) -> Floats:
        """(K,): the probability that each mistake is held, alone or with others."""
        return self.alone * self.wrong + self.weights[1].sum() * self.among

    @cached_property
    def strayed(self) -> Floats:
        """(n,): the probability of an own idea in each of `ideas.states`."""
        return self.styles[:STRAYING] @ self.ideas.totals

    def belief(self, taught: int) -> Floats:
        """(K,): one distribution, in which several mistakes share a person by their hazards."""
        total = self.hazards.sum()
        shares = self.hazards * (-np.expm1(-total) / (total or 1.0))
        shares[taught] = np.exp(-total)
        return self.alone + self.weights[1].sum() * shares

    def answered(
        self, state: int, action: int, alike: tuple[int, ...]
    ) -> tuple["Posterior", Floats]:
        """Bayes' rule for one answer. Also, (Y, K), its likelihood ratio to the taught policy.

        `alike` holds all the buttons that count as `action`.
        """
        candidates, ideas, style = self.candidates, self.ideas.meeting([state]), self.habits
        departing, followed = candidates.departing(state)
        own = ideas.at(state)[..., None]
        chances = candidates.distributions[np.append(candidates.base[state], followed), action]
        meant = (1 - own.sum(axis=0)) * chances + own[action]
        lapse = style.lapses[:, alike].sum(axis=1)
        likelihoods = style.attention[:, None] * meant + lapse[:, None]  # (Y, 1 + D)
        usual, unusual = likelihoods[:, None, :1], likelihoods[:, None, 1:]

        ratios = np.ones((len(likelihoods), len(self.wrong)))
        ratios[:, departing] = likelihoods[:, 1:] / likelihoods[:, :1]
        if_one = (usual * (self.one @ ratios[..., None]))[..., 0]
        scale = ((1 - DRIFT) / if_one)[..., None]
        one = self.one * (usual * scale)
        one[..., departing] *= unusual / usual
        one += DRIFT / one.shape[-1]

        opposed = candidates.preferred[followed] != candidates.preferred[candidates.base[state]]
        several, shows = self.several.copy(), departing[opposed]
        held, if_several = explain(several[..., shows], usual, unusual[..., opposed])
        several[..., shows] = held.clip(DRIFT / one.shape[-1], SURE) * self.wrong[shows]

        joint = self.weights * np.array([if_one, if_several])
        evidence = joint.sum(axis=(0, 2)) / self.styles
        weights = (1 - DRIFT) * joint / joint.sum() + DRIFT * _first_weights(self.habits)
        ideas = ideas.answered(state, action, lapse, evidence)
        return Posterior(candidates, self.wrong, weights, one, several, ideas), ratios

    def watched(self, states: tuple[int, ...], doubt: Floats, taught: int) -> "Posterior":
        """After a run through `states`, which contradicts each candidate by the (K,) `doubt`."""
        dropped = LEARNING[:, None] * doubt
        adopted = (1 - CORRECTED) * (1 - doubt) / (1 - doubt).sum()
        adopted[taught] += CORRECTED
        leaving = self.one * dropped
        one = self.one - leaving + leaving.sum(axis=-1, keepdims=True) * adopted
        ideas = self.ideas.watched(states, self.learning)
        return replace(self, one=one, several=self.several * (1 - dropped), ideas=ideas)


def explain(held: Floats, usual: Floats, unusual: Floats) -> tuple[Floats, Floats]:
    """One answer's effect on D independent mistakes that all show in its state.

    A person who holds none of them gives the answer with probability `usual` (..., 1), and one who
    holds some goes by one of those, with probability `unusual` (..., D). The posterior is exact up
    to D = 2; beyond, the number of other mistakes held, if any, is replaced by its mean.

    Returns:
        The (..., D) posterior of each mistake in `held`, and the (...) probability of the answer.
    """
    # NumPy is several times faster with the short axis first.
    held, usual, unusual = (np.ascontiguousarray(array.T) for array in (held, usual, unusual))
    tiny, absent, pulls = 1e-300, 1 - held, held * unusual
    none, count, pull = absent.prod(axis=0), held.sum(axis=0), pulls.sum(axis=0)

    no_other = np.minimum(none / absent, 1)
    some_other, others = 1 - no_other, count - held + tiny
    theirs = np.minimum(np.abs(pull - pulls) / others, 1)
    if_not = no_other * usual + some_other * theirs
    decides = no_other + some_other**2 / (some_other + others)
    joint = held * (theirs + decides * (unusual - theirs))
    evidence = none * usual[0] + (1 - none) * pull / (count + tiny)
    return (joint / (joint + absent * if_not)).T, evidence.T


@cache
def _first_weights(style: Styles) -> Floats:
    return ACCOUNTS[:, None, None] * np.outer(style.prior, LEARNING_PRIOR)
