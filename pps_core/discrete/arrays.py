"""Checks on the arrays that a caller makes a task from. None of them copies a large array."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pps_core.errors import InputError

SUM_TOLERANCE = 1e-5  # wide enough for single precision


def transitions(given: ArrayLike) -> NDArray[Any]:
    """Next states (S, A), or probabilities (S, A, S)."""
    array = _numbers("transitions", given)
    if array.ndim == 2 and array.size:
        return _indexes("transitions", array, "a state", len(array))
    if array.ndim == 3 and array.size and array.shape[2] == len(array):
        return _probabilities("transitions", array)
    raise InputError(
        f"transitions has shape {array.shape}; give next states (S, A) or probabilities (S, A, S)"
    )


def candidates(given: ArrayLike, n_states: int, n_actions: int) -> NDArray[Any]:
    """Actions (K, S), or probabilities (K, S, A)."""
    array = _numbers("candidates", given)
    if array.size and array.shape[1:] == (n_states,):
        return _indexes("candidates", array, "an action", n_actions)
    if array.size and array.shape[1:] == (n_states, n_actions):
        return _probabilities("candidates", array)
    raise InputError(
        f"candidates has shape {array.shape}; to match transitions, give actions (K, {n_states}) "
        f"or probabilities (K, {n_states}, {n_actions}), with K at least 1"
    )


def robot(given: Any, n_candidates: int) -> int:
    """The index of a candidate."""
    whole = isinstance(given, int | np.integer) and not isinstance(given, bool)
    if not (whole and 0 <= given < n_candidates):
        raise InputError(f"robot is {given!r:.40}; use a candidate from 0 to {n_candidates - 1}")
    return int(given)


def states(given: Any, n_states: int) -> NDArray[np.intp]:
    """State numbers, sorted and without repeats."""
    array = _numbers("states", list(given) if isinstance(given, set | frozenset) else given)
    if array.dtype == bool:
        raise InputError("states is a mask; give state numbers, such as np.flatnonzero(mask)")
    if not array.size:
        raise InputError("states is empty; list at least one state, or leave it out for all")
    if array.ndim != 1:
        raise InputError(f"states has shape {array.shape}; give a flat list of state numbers")
    return np.unique(_indexes("states", array, "a state", n_states)).astype(np.intp)


def values(given: ArrayLike, shape: tuple[int, int, int]) -> NDArray[Any]:
    """Action values (K, S, A)."""
    array = _numbers("values", given)
    if array.shape != shape:
        raise InputError(f"values has shape {array.shape}; expected (K, S, A) = {shape}")
    if not array.max() < np.inf:
        fix = "use a number, or -inf for an impossible action"
        _refuse_any("values", array, lambda part: ~(part < np.inf), fix)
    return array


def _numbers(name: str, given: ArrayLike) -> NDArray[Any]:
    try:
        array = np.asarray(given)
    except ValueError:
        array = np.empty(0, dtype=object)
    if array.dtype.kind not in "biuf":
        raise InputError(f"{name} must be an array of numbers, in rows of equal length")
    return array


def _indexes(name: str, array: NDArray[Any], what: str, count: int) -> NDArray[Any]:
    if array.dtype.kind == "f" or array.min() < 0 or int(array.max()) >= count:

        def bad(part: NDArray[Any]) -> NDArray[np.bool_]:
            return (part < 0) | (part >= count) | (part != np.floor(part))

        _refuse_any(name, array, bad, f"use {what} from 0 to {count - 1}")
    return array if array.dtype.kind in "iu" else array.astype(np.min_scalar_type(count))


def _probabilities(name: str, array: NDArray[Any]) -> NDArray[Any]:
    if not (array.min() >= 0 and array.max() < np.inf):
        fix = "use a probability from 0 to 1"
        _refuse_any(name, array, lambda part: ~((part >= 0) & (part < np.inf)), fix)
    for first, part in enumerate(array):
        sums = part.sum(axis=1, dtype=np.float64)
        for second in np.flatnonzero(np.abs(sums - 1) > SUM_TOLERANCE):
            raise InputError(
                f"{name}[{first}, {second}] sums to {sums[second]:g}; "
                "each row of probabilities must sum to 1"
            )
    return array


def _refuse_any(
    name: str, array: NDArray[Any], bad: Callable[[NDArray[Any]], NDArray[np.bool_]], fix: str
) -> None:
    """Name the first bad entry. It looks at one slice at a time, to keep the masks small."""
    for first, part in enumerate(np.atleast_2d(array)):
        if (found := bad(part)).any():
            place = (first, *np.argwhere(found)[0].tolist())[-array.ndim :]
            value = "NaN" if np.isnan(array[place]) else array[place]
            raise InputError(f"{name}{list(place)} is {value}; {fix}")
