"""The ways in which `trace` allows for a person answering and learning, whatever they believe."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# slip: the share of answers given at random. stray: the share of states in which the person has
# an idea of their own that no candidate describes. favourite: the share of taps on one button.
STYLES = (
    # slip, stray, favourite, prior
    (0.10, 0.1, 0.0, 0.02),
    (0.10, 0.3, 0.0, 0.12),
    (0.30, 0.3, 0.0, 0.03),
    (0.10, 0.8, 0.0, 0.03),
    (0.03, 0.0, 0.0, 0.18),
    (0.12, 0.0, 0.0, 0.24),
    (0.30, 0.0, 0.0, 0.22),
    (0.50, 0.0, 0.0, 0.03),
    (0.95, 0.0, 0.0, 0.01),
    (0.10, 0.0, 0.3, 0.07),
    (0.10, 0.0, 0.6, 0.02),
    (0.10, 0.0, 0.95, 0.03),
)
STRAYING = sum(stray > 0 for _, stray, _, _ in STYLES)  # these styles come first
LEARNING = np.array([0.01, 0.4, 0.9])  # the chance of dropping a mistake that a run contradicts
LEARNING_PRIOR = np.array([0.15, 0.3, 0.55])


@dataclass(frozen=True, eq=False)
class Styles:
    """Y styles of answering: those of STYLES, with one for each button that may be a favourite."""

    prior: Floats  # (Y,)
    attention: Floats  # (Y,) the chance that an answer is what the person believes
    lapses: Floats  # (Y, A) the chance that it is an action given without thought
    stray: Floats  # (Y,)
    favourite: NDArray[np.intp]  # (Y,) the button, or -1

    @cached_property
    def noisy(self) -> NDArray[np.bool_]:
        """(Y,): the styles in which over a quarter of the answers are given without thought."""
        return self.attention < 0.75

    @cached_property
    def careless(self) -> NDArray[np.bool_]:
        """(Y,): the styles in which most answers are given without thought."""
        return self.attention < 0.4


@cache
def habits(n_actions: int) -> Styles:
    """The styles for a task with this many actions."""
    rows = [
        (slip, stray, share, prior / (n_actions if share else 1), button)
        for slip, stray, share, prior in STYLES
        for button in (range(n_actions) if share else [-1])
    ]
    slips, strays, shares, priors, buttons = np.array(rows).T
    pressed = buttons[:, None] == np.arange(n_actions)
    lapses = shares[:, None] * pressed + ((1 - shares) * slips / n_actions)[:, None]
    return Styles(priors, (1 - shares) * (1 - slips), lapses, strays, buttons.astype(np.intp))
