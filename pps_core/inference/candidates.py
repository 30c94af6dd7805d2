"""Which candidate a logged robot or person follows."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import betainc, logsumexp, softmax

from pps_core.discrete.task import Task
from pps_core.errors import InputError, unknown
from pps_core.likelihood import RULES, fading

SLIP_SHARES = np.array([0.01, 0.1, 0.3, 0.6, 1.0])  # of the highest slip rate; equally likely
SIGNIFICANCE = 0.005  # of each of the two tests of fit

Floats = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Inference:
    """What T logged actions say about K candidates."""

    posterior: Floats  # (K,)
    agreement: Floats  # (K,) the share of the actions that each prefers, weighted by memory
    unexplained: NDArray[np.intp]  # the rows whose action the likeliest candidate does not prefer
    fits: bool  # whether slips can account for those


def infer(
    task: Task,
    states: NDArray[np.integer],
    actions: NDArray[np.integer],
    rule: str | None = None,
    memory: float = 1.0,
    slip: float = 0.3,
) -> Inference:
    """The posterior over candidates, from a uniform prior and (T,) states and actions.

    The likeliest candidate fits unless it misses more actions than slips can account for, in all
    or in any one state.

    Args:
        rule: A name in `likelihood.RULES`; by default each candidate's own action probabilities.
        memory: The weight that an action keeps each time another is logged.
        slip: The highest share of actions that may be random. The true share is inferred.
    """
    if not 0 < slip <= 1:
        raise InputError(f"slip must be above 0 and at most 1, not {slip}")
    visited, place = np.unique(states, return_inverse=True)
    counts = np.zeros((len(visited), len(task.choices)))
    np.add.at(counts, (place, actions), fading(len(states), memory))
    chances_at = _model(task, visited, rule)
    slips = slip * SLIP_SHARES[:, None, None]
    logs, agreed = np.zeros((len(slips), len(task.candidates))), np.zeros(len(task.candidates))
    for index, count in enumerate(counts):
        chances, taken = chances_at(index), count > 0
        logs += np.log((1 - slips) * chances[:, taken] + slips / len(count)) @ count[taken]
        agreed += _preferred(chances) @ count
    posterior = softmax(logsumexp(logs, axis=0))

    best = posterior.argmax()
    chances = np.array([chances_at(index)[best].copy() for index in range(len(visited))])
    missed = ~_preferred(chances)
    allowed = (((1 - slip) * chances + slip / len(task.choices)) * missed).sum(axis=1)
    visits, misses = counts.sum(axis=1), (counts * missed).sum(axis=1)
    in_all = _tail(misses.sum(), visits.sum(), allowed @ visits / visits.sum())
    repeated = np.count_nonzero(visits > 1)
    in_one = _tail(misses, visits, allowed)[visits > 1].min(initial=1.0) * max(repeated, 1)
    fits = bool(min(in_all, in_one) > SIGNIFICANCE)
    return Inference(posterior, agreed / visits.sum(), np.flatnonzero(missed[place, actions]), fits)


def _model(task: Task, visited: NDArray[np.integer], rule: str | None) -> Callable[[int], Floats]:
    """From a place in `visited` to the (K, A) action probabilities in that state."""
    if rule is None:
        return lambda index: task.candidates.probabilities(visited[index])
    if rule not in RULES:
        raise InputError(unknown("rule", rule, RULES))
    if task.values is None:
        raise InputError(f"the rule {rule} needs action values; this task has none, so use no rule")
    values = np.stack([task.values(k)[visited] for k in range(len(task.candidates))], axis=1)
    return lambda index: RULES[rule](values[index])


def _preferred(chances: Floats) -> NDArray[np.bool_]:
    return chances >= chances.max(axis=-1, keepdims=True) - 1e-9


def _tail(misses: Floats, tries: Floats, chance: Floats) -> Floats:
    """The binomial probability of at least so many misses, also for counts that are not whole."""
    return betainc(np.maximum(misses, 1e-12), tries - misses + 1, np.clip(chance, 1e-12, 1))
