"""What `trace` knows of one person: a filter over what they believe, and how they answer and learn.

Two accounts of a person compete. In *one*, they hold a single candidate, and the filter is exact.
In *several*, they hold each mistake independently, and the posterior is projected back onto that
form after every answer. Both are kept for each of Y styles of answering and L rates of learning.
"""

from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from pps_core.candidates import Candidates
from pps_core.tutor.habits import LEARNING, LEARNING_PRIOR, Floats, Habits, habits

ACCOUNTS = np.array([0.6, 0.4])  # the prior of *one* and of *several*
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
    asked: NDArray[np.intp]  # (n,) the states that have been asked, each once
    ideas: Floats  # (A, Y, n) the chance that there the person's own idea is each action

    @classmethod
    def start(
        cls, candidates: Candidates, wrong: NDArray[np.bool_], one: Floats, several: Floats
    ) -> "Posterior":
        """From the (K,) priors of the two accounts."""
        style = habits(candidates.distributions.shape[1])
        repeats = len(style.prior), len(LEARNING), 1
        one, several = np.tile(one, repeats), np.tile(np.minimum(several, SURE) * wrong, repeats)
        asked, ideas = np.empty(0, dtype=np.intp), np.empty((*style.lapses.T.shape, 0))
        return cls(candidates, wrong, _first_weights(style), one, several, asked, ideas)

    def with_habits_of(self, other: "Posterior") -> "Posterior":
        """With what `other` knows of how the person answers and learns."""
        return replace(self, weights=ACCOUNTS[:, None, None] * other.weights.sum(axis=0))

    @property
    def habits(self) -> Habits:
        return habits(self.candidates.distributions.shape[1])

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
        """(Y, n): the chance of an own idea in each state that has been asked."""
        return self.ideas.sum(axis=0)

    def belief(self, taught: int) -> Floats:
        """(K,): one distribution, in which several mistakes share a person by their hazards."""
        total = self.hazards.sum()
        shares = self.hazards * (-np.expm1(-total) / (total or 1.0))
        shares[taught] = np.exp(-total)
        return self.alone + self.weights[1].sum() * shares

    def own_ideas(self, state: int) -> Floats:
        """(Y, A): the chance that the person expects an action here which no candidate explains."""
        for place in np.flatnonzero(self.asked == state):
            return self.ideas[..., place].T
        right = self.candidates.preferred[self.candidates.base[state]]
        others = np.arange(self.habits.lapses.shape[1]) != right
        return np.outer(self.habits.stray, others / max(others.sum(), 1))

    def likelihoods(self, state: int, action: int) -> Floats:
        """(Y, 1 + D): an answer's probability under the taught policy, then the D that depart."""
        candidates, ideas, style = self.candidates, self.own_ideas(state), self.habits
        followed = np.append(candidates.base[state], candidates.departing(state)[1])
        chances = candidates.distributions[followed, action]
        meant = (1 - ideas.sum(axis=1, keepdims=True)) * chances + ideas[:, action, None]
        return style.attention[:, None] * meant + style.lapses[:, action, None]

    def answered(self, state: int, action: int, likelihoods: Floats) -> "Posterior":
        """Bayes' rule, for one answer and its `likelihoods`."""
        candidates = self.candidates
        departing, followed = candidates.departing(state)
        usual, unusual = likelihoods[:, None, :1], likelihoods[:, None, 1:]

        chances = np.repeat(likelihoods[:, :1], len(self.wrong), axis=1)
        chances[:, departing] = likelihoods[:, 1:]
        if_one = (self.one @ chances[..., None])[..., 0]
        scale = ((1 - DRIFT) / if_one)[..., None]
        one = self.one * (usual * scale)
        one[..., departing] = self.one[..., departing] * unusual * scale
        one += DRIFT / one.shape[-1]

        opposed = candidates.preferred[followed] != candidates.preferred[candidates.base[state]]
        several, shows = self.several.copy(), departing[opposed]
        held, if_several = explain(several[..., shows], usual, unusual[..., opposed])
        several[..., shows] = np.clip(held, DRIFT / one.shape[-1], SURE) * self.wrong[shows]

        joint = self.weights * np.stack([if_one, if_several])
        evidence = joint.sum(axis=(0, 2)) / self.styles
        weights = (1 - DRIFT) * joint / joint.sum() + DRIFT * _first_weights(self.habits)
        others = self.asked != state
        asked = np.append(self.asked[others], state)
        ideas = np.dstack([self.ideas[..., others], self._ideas_after(state, action, evidence).T])
        return Posterior(candidates, self.wrong, weights, one, several, asked, ideas)

    def watched(self, states: tuple[int, ...], doubt: Floats, taught: int) -> "Posterior":
        """After a run through `states`, which contradicts each candidate by the (K,) `doubt`."""
        dropped = LEARNING[:, None] * doubt
        adopted = (1 - CORRECTED) * (1 - doubt) / (1 - doubt).sum()
        adopted[taught] += CORRECTED
        leaving = self.one * dropped
        one = self.one - leaving + leaving.sum(axis=-1, keepdims=True) * adopted
        ideas = self.ideas * (1 - self.learning * np.isin(self.asked, states))
        return replace(self, one=one, several=self.several * (1 - dropped), ideas=ideas)

    def _ideas_after(self, state: int, action: int, evidence: Floats) -> Floats:
        ideas, style = self.own_ideas(state), self.habits
        joint = ideas * style.lapses[:, action, None]
        joint[:, action] += ideas[:, action] * style.attention
        return joint / np.maximum(evidence, joint.sum(axis=1) / SURE)[:, None]


def explain(held: Floats, usual: Floats, unusual: Floats) -> tuple[Floats, Floats]:
    """One answer's effect on D independent mistakes that all show in its state.

    A person who holds none of them gives the answer with probability `usual` (..., 1), and one who
    holds some goes by one of those, with probability `unusual` (..., D). This is exact for D = 1;
    for more, the number of other mistakes held is replaced by its mean.

    Returns:
        The (..., D) posterior of each mistake in `held`, and the (...) probability of the answer.
    """
    tiny = 1e-300
    none = (1 - held).prod(axis=-1, keepdims=True)
    count, pull = held.sum(axis=-1, keepdims=True), (held * unusual).sum(axis=-1, keepdims=True)
    evidence = none * usual + (1 - none) * pull / (count + tiny)

    no_other = np.minimum(none / (1 - held), 1)
    others, their_pull = count - held, np.maximum(pull - held * unusual, 0)
    if_held = (unusual + their_pull) / (1 + others)
    if_not = no_other * usual + (1 - no_other) * np.minimum(their_pull / (others + tiny), 1)
    return held * if_held / (held * if_held + (1 - held) * if_not), evidence[..., 0]


@cache
def _first_weights(style: Habits) -> Floats:
    return ACCOUNTS[:, None, None] * np.outer(style.prior, LEARNING_PRIOR)
