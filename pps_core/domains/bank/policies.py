"""Calls a user's policy in the ways that people write one, and reads what it gives."""

import inspect
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pps_core.errors import InputError
from pps_core.files.text import brief

Function = Callable[..., Any]  # of an observation, and perhaps of a `state`


class Policy:
    """A function that gives an action or all the action values, alone or first in a tuple.

    If it takes a `state`, that is what it last gave second, and None when an episode begins.

    Args:
        actions: The environment's.
        first: The number that the function gives for the first of them, if the user has said.
    """

    def __init__(self, who: str, function: Function, actions: range, first: int | None) -> None:
        self.who, self._function, self._actions, self._first = who, function, actions, first
        self.recurrent = False
        with suppress(TypeError, ValueError):  # a compiled function may have no signature
            # The call of a PyTorch module takes anything, and hands it to `forward`.
            taken = inspect.signature(getattr(function, "forward", function)).parameters
            others = list(taken.values())[1:]
            needed = [
                p for p in others if p.default is p.empty and p.kind <= p.POSITIONAL_OR_KEYWORD
            ]
            self._keyword = "state" in (p.name for p in others)
            self.recurrent = self._keyword or len(needed) == 1
        self._state: Any = None
        self._paired: bool | None = None  # whether a tuple of A numbers begins with an action
        self._given: set[float] = set()  # each action, or first value, that it gave
        self._valued = self._holds_state = False

    def reset(self) -> None:
        self._state = None

    def __call__(self, observation: Any) -> tuple[int, NDArray[np.float64] | None]:
        """The action's number from 0, and the values if it gave them."""
        with blaming(self.who):
            if not self.recurrent:
                given = self._function(observation)
            elif self._keyword:
                given = self._function(observation, state=self._state)
            else:
                given = self._function(observation, self._state)
            leads = isinstance(given, tuple) and len(given) > 1 and self._leads(given)
            numbers = _numbers(given[0] if leads else given)
            if leads:
                self._state = given[1]
                self._holds_state |= not self.recurrent and not (
                    given[1] is None or _is_scalar(given[1])
                )
        if self.recurrent and not leads:
            raise InputError(f"{self.who} takes a state, so it must give (action, state)")
        count = len(self._actions)
        self._given.update(numbers[:1].tolist() if len(self._given) <= count else ())
        if len(numbers) == count and (numbers < np.inf).all():
            self._valued = True
            return int(numbers.argmax()), numbers
        first = self._numbering(leads and isinstance(given[0], np.ndarray))
        if len(numbers) == 1 and numbers[0] - first in range(count):
            return int(numbers[0]) - first, None
        fix = "; give values as a list or an array" if self._paired else ""
        if self._actions.start and len(numbers) == 1:
            fix += "; if it numbers them otherwise, give --first-action"
        raise InputError(
            f"{self.who} must give an action from {first} to {first + count - 1}, or"
            f" {count} action values; got {brief(given)}{fix}"
        )

    def doubts(self, has_reset: bool) -> Iterator[str]:
        """Once it has run: each way in which it may have been misread."""
        count, start = len(self._actions), self._actions.start
        if self._holds_state and not has_reset:
            yield (
                f"{self.who} gives a state but takes none, so it was never reset; give it a second"
                " parameter `state`, or give --reset"
            )
        if self._valued and len(self._given) > 1 and self._given <= {*self._actions}:
            yield (
                f"{self.who} was read as {count} action values, but the first was always an"
                " action's number; if it is the action, give it alone"
            )
        if self._paired and len(self._given) == 1:
            yield (
                f"{self.who} was read as an action and more, and the action never changed; if those"
                " are action values, give them as a list or an array"
            )
        if start and self._first is None and not self._valued and self._given <= {*range(count)}:
            yield (
                f"{self.who} was read as numbering its actions from {start}, as the environment"
                " does; if it numbers them from 0, record again with --first-action 0"
            )

    def _leads(self, given: tuple[Any, ...]) -> bool:
        """Whether its first entry is the answer, and it is no tuple of the action values."""
        count = len(self._actions)
        if self.recurrent or len(given) != count or not all(map(_is_scalar, given)):
            return True
        if self._paired is None:  # as (action, log-probability), where there are two actions
            whole = [np.asarray(_plain(part)).dtype.kind in "biu" for part in given]
            first, second = (_numbers(part)[0] for part in given[:2])
            likely = (whole[0] and not all(whole)) or (count == 2 and second < 0 and not whole[1])
            self._paired = bool(likely and first in {*self._actions, *range(count)})
        return self._paired

    def _numbering(self, predicted: bool) -> int:
        """Stable-Baselines3 numbers actions from 0, whatever the environment does."""
        start = self._actions.start
        if self._first is None and start and "stable_baselines3" in sys.modules:
            if not predicted:  # so its author may have added the start, or not
                raise InputError(
                    f"the environment numbers its actions from {start}, and Stable-Baselines3 from"
                    f" 0; say which {self.who} does, with --first-action 0 or {start}"
                )
            self._first = 0
        return start if self._first is None else self._first


def _plain(given: Any) -> Any:
    """Without PyTorch's gradients, and off its device."""
    if isinstance(given, list | tuple):
        return [*map(_plain, given)]
    return given.detach().cpu() if hasattr(given, "detach") else given


def _numbers(given: Any) -> NDArray[np.float64]:
    return np.asarray(_plain(given), dtype=np.float64).ravel()


def _is_scalar(given: Any) -> bool:
    shape = getattr(given, "shape", None)
    return isinstance(given, int | float) or (shape is not None and np.prod(shape) == 1)


@contextmanager
def blaming(what: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # the user's code may raise anything
        reason = " ".join(str(error).split())[:300]
        raise InputError(f"{what} failed: {type(error).__name__}: {reason}") from error
