"""From action values to action probabilities, and from observed actions to a mental model.

The first three rules are those of Ito, Pynadath and Marsella, "Evaluating Posterior Probabilities
of Mental Models". `softmax` and the fading memory answer the questions that they leave open.
In every rule the last axis is the actions, and a value of -inf marks an impossible one.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pps_core.errors import InputError

Floats = NDArray[np.float64]


def ratio(values: ArrayLike) -> Floats:
    """P(a) = E(a) / sum_i E(a_i). It keeps closeness, but gives the best action no extra weight.

    The ratio is undefined for negative values, such as costs, so a row that has any is shifted
    until its least is zero. Actions that are all worth zero are equally likely.
    """
    table = _checked(values)
    possible = table > -np.inf
    least = table.min(axis=-1, keepdims=True, where=possible, initial=0.0)
    weights = np.where(possible, table - least, 0.0)
    return _shares(np.where(weights.any(axis=-1, keepdims=True), weights, possible))


def linear_rank(values: ArrayLike) -> Floats:
    """P(a) = Rank(a) / sum_i Rank(a_i), with rank 1 for the worst. It loses closeness."""
    return _shares(_ranks(_checked(values)))


def exp_rank(values: ArrayLike) -> Floats:
    """P(a) = e^Rank(a) / sum_i e^Rank(a_i). It converges faster, and also loses closeness."""
    ranks = _ranks(_checked(values))
    return _shares(np.exp(ranks - ranks.max(axis=-1, keepdims=True)) * (ranks > 0))


def softmax(values: ArrayLike, sharpness: float = 2.0) -> Floats:
    """P(a|m) is proportional to exp(-sharpness (max_i E(a_i, m) - E(a, m)) / d).

    The unit d is shared by all models: the mean, over them, of the margin by which the best action
    beats the next best. So the best action is preferred, a model whose actions are nearly equal
    stays undecided, and neither the zero nor the unit of the values matters.

    Args:
        values: (K, A) or (K, S, A), models first; each state has its own d. (A,) is one model.
        sharpness: The log-odds of the best action against one that is worse by d.
    """
    table = _checked(values)
    if not 0 < sharpness < np.inf:
        raise InputError(f"sharpness must be a number above 0, not {sharpness}")
    models = np.atleast_2d(table)
    best = models.max(axis=-1, keepdims=True)
    regrets = best - models
    worse = regrets > 1e-12 * np.abs(best)  # by more than rounding
    margins = regrets.min(axis=-1, keepdims=True, where=worse, initial=np.inf)
    decided = np.isfinite(margins)
    total = margins.sum(axis=0, where=decided)
    unit = np.divide(total, decided.sum(axis=0), out=np.ones_like(total), where=total > 0)
    return _shares(np.exp(-sharpness * (regrets / unit))).reshape(table.shape)


RULES: dict[str, Callable[[ArrayLike], Floats]] = {
    "ratio": ratio,
    "linear_rank": linear_rank,
    "exp_rank": exp_rank,
    "softmax": softmax,
}


def posterior(
    likelihoods: ArrayLike, prior: ArrayLike | None = None, memory: float = 1.0
) -> Floats:
    """P(m | a_1..a_T) is proportional to P(m) prod_t P(a_t|m)^(memory^(T - t)).

    Args:
        likelihoods: (T, K) the probability of each observed action under each model, oldest first.
        prior: (K,) the belief before them; by default uniform.
        memory: The weight that an observation keeps each time another is made. 1 is Bayes' rule;
            below it, about the last 1 / (1 - memory) observations count.
    """
    table = np.asarray(likelihoods, dtype=np.float64)
    if table.ndim != 2 or not ((table >= 0) & (table <= 1 + 1e-9)).all():
        raise InputError("likelihoods must be probabilities, with shape (observations, models)")
    start = np.ones(table.shape[1]) if prior is None else np.asarray(prior, dtype=np.float64)
    if start.shape != table.shape[1:] or not (np.isfinite(start) & (start >= 0)).all():
        raise InputError(f"prior must be {table.shape[1]} probabilities, one for each model")
    weights = fading(len(table), memory)
    with np.errstate(divide="ignore"):
        logs = np.log(start) + weights[weights > 0] @ np.log(table[weights > 0])
    if not (logs > -np.inf).any():
        raise InputError("no model allows all of these actions; give each a small chance of a slip")
    return _shares(np.exp(logs - logs.max()))


def fading(count: int, memory: float) -> Floats:
    """(count,): the weight left to each of `count` observations, oldest first."""
    if not 0 <= memory <= 1:
        raise InputError(f"memory must be from 0 to 1, not {memory}")
    return memory ** np.arange(count - 1.0, -1.0, -1.0)


def _checked(values: ArrayLike) -> Floats:
    try:
        table = np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError("values must be an array of numbers, one for each action") from error
    if table.ndim == 0 or table.shape[-1] == 0:
        raise InputError(f"values need a last axis of actions, but have shape {table.shape}")
    if not (table < np.inf).all():
        where = tuple(np.argwhere(~(table < np.inf))[0].tolist())
        found = "NaN" if np.isnan(table[where]) else "inf"
        raise InputError(f"values{list(where)} is {found}; use a number, or -inf if impossible")
    return np.where((table == -np.inf).all(axis=-1, keepdims=True), 0.0, table)


def _ranks(table: Floats) -> Floats:
    """1 for the worst possible action, and 0 for an impossible one. Equals share their mean."""
    from scipy.stats import rankdata  # here, since it is slow to import

    impossible = table == -np.inf
    ranks = rankdata(table, axis=-1) - impossible.sum(axis=-1, keepdims=True)
    return np.where(impossible, 0.0, ranks)


def _shares(weights: Floats) -> Floats:
    scaled = weights / weights.max(axis=-1, keepdims=True)  # so that the sum cannot overflow
    return scaled / scaled.sum(axis=-1, keepdims=True)
