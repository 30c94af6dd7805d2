"""Checks on the values that a caller gives a tutor."""

import math
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pps_core.errors import InputError


def whole(name: str, value: Any, low: int, high: float = math.inf) -> int:
    """`value`, if it is a whole number from `low` to `high`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise InputError(f"{name} must be a whole number {_span(low, high)}, not {value!r}")
    return int(value)


def number(name: str, value: Any, low: float, high: float = math.inf) -> float:
    """`value`, if it is a finite number from `low` to `high`."""
    real = isinstance(value, Real) and not isinstance(value, bool)
    if not (real and math.isfinite(value) and low <= value <= high):
        raise InputError(f"{name} must be a number {_span(low, high)}, not {value!r}")
    return float(value)


def switch(name: str, value: Any) -> bool:
    """`value`, if it is true or false."""
    if not isinstance(value, bool | np.bool_):
        raise InputError(f"{name} must be true or false, not {value!r}")
    return bool(value)


def distribution(name: str, value: ArrayLike, size: int) -> NDArray[np.float64]:
    """A copy of `value`, if it is `size` probabilities that sum to 1."""
    expected = f"{name} must be {size} probabilities that sum to 1, one for each candidate"
    try:
        array = np.array(value, dtype=np.float64)
    except (TypeError, ValueError):
        raise InputError(f"{expected}; got something other than numbers") from None
    if array.shape != (size,):
        raise InputError(f"{expected}; got shape {array.shape}")
    if not (array.min() >= 0 and abs(array.sum() - 1) < 1e-4):
        raise InputError(f"{expected}; the least is {array.min():g} and the sum {array.sum():g}")
    return array / array.sum()


def _span(low: float, high: float) -> str:
    return f"of at least {low}" if high == math.inf else f"from {low} to {high}"
