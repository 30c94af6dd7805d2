"""What a set of rules allows in each cell."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from pps_core.domains.grid.model import ONE_WAY, Rule

Layers = NDArray[np.float64]  # (6, rows, columns), each 1 where no rule holds
KEPT, PACE = 4, 5  # before these, a layer for each direction is 0 where travel that way is barred


class RuleLayers:
    """The robot's own rules. A candidate differs in few, so only those are painted again."""

    def __init__(self, shape: tuple[int, ...], rules: frozenset[Rule]) -> None:
        self._rules, self._listed = rules, list(rules)
        self._extents = np.reshape([_extent(rule) for rule in self._listed], (-1, 4)).T
        self._layers = _painted(np.ones((6, *shape)), rules)

    def of(self, rules: frozenset[Rule]) -> Layers:
        layers, (lefts, lows, rights, tops) = self._layers.copy(), self._extents
        gone, touched = self._rules - rules, np.zeros(len(self._listed), dtype=bool)
        for left, low, right, top in map(_extent, gone):
            layers[:, low:top, left:right] = 1
            touched |= (lefts < right) & (left < rights) & (lows < top) & (low < tops)
        again = {self._listed[index] for index in np.flatnonzero(touched)} - gone
        return _painted(layers, again | (rules - self._rules))


def _painted(layers: Layers, rules: Iterable[Rule]) -> Layers:
    for rule in rules:
        layer, value = (PACE, rule.pace) if rule.kind == "slow" else (KEPT, 0.0)
        if rule.kind in ONE_WAY:
            layer = (ONE_WAY.index(rule.kind) + 2) % 4
        for column, row, width, height in rule.boxes:
            cells = layers[layer, row : row + height, column : column + width]
            np.minimum(cells, value, out=cells)
    return layers


def _extent(rule: Rule) -> tuple[int, ...]:
    """Its first column and row, and those just beyond it."""
    boxes = np.array(rule.boxes)
    return *boxes[:, :2].min(axis=0), *(boxes[:, :2] + boxes[:, 2:]).max(axis=0)
