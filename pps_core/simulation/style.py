"""The look that all figures share. Lines differ in marker as well as in colour."""

from dataclasses import dataclass

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray


@dataclass(frozen=True)
class Pen:
    colour: str
    marker: str


# From Okabe and Ito's colour-blind-safe palette.
RED, BLUE, GREEN = Pen("#D55E00", "o"), Pen("#0072B2", "s"), Pen("#009E73", "D")
PURPLE, ORANGE, GREY = Pen("#CC79A7", "^"), Pen("#E69F00", "v"), Pen("#555555", "x")


def panels(rows: int, columns: int, width: float, height: float) -> tuple[Figure, NDArray]:
    """A figure of `width` by `height` inches, and its (rows, columns) axes."""
    figure = Figure(figsize=(width, height), dpi=150, constrained_layout=True)
    axes = np.asarray(figure.subplots(rows, columns, squeeze=False))
    for ax in axes.flat:
        ax.spines[["top", "right"]].set_visible(False)
        ax.tick_params(labelsize=9)
        ax.grid(color="#EBEBEB", linewidth=0.8)
        ax.set_axisbelow(True)
    return figure, axes
