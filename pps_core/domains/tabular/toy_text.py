"""Words for the actions and states of Gymnasium's Taxi, FrozenLake and CliffWalking."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from pps_core.domains.tabular.world import States
from pps_core.scene import Choice

UP, DOWN = Choice("Up", "north"), Choice("Down", "south")
LEFT, RIGHT = Choice("Left", "west"), Choice("Right", "east")
STANDS = "top left", "top right", "bottom left", "bottom right"


@dataclass(frozen=True)
class Board:
    """An environment whose states are cells, row by row from the top left."""

    title: str
    choices: tuple[Choice, ...]
    columns: int

    def where(self, states: States) -> str:
        rows, columns = np.divmod(states, self.columns)
        return f"in {_span('row', rows)}, {_span('column', columns)}"

    def caption(self, state: int) -> str:
        return f"The robot is {self.where(np.array([state]))}."


class Taxi(Board):
    """A state is ((row * 5 + column) * 5 + passenger) * 4 + destination; passenger 4 is aboard."""

    def where(self, states: States) -> str:
        cells = super().where(states // 20)
        passengers, goals = np.unique(states // 4 % 5), np.unique(states % 4)
        if len(passengers) > 1:
            return cells
        bound = f", bound for the {STANDS[goals[0]]}" if len(goals) == 1 else ""
        place = "aboard" if passengers[0] == 4 else f"at the {STANDS[passengers[0]]}"
        return f"{cells}, with the passenger {place}{bound}"

    def caption(self, state: int) -> str:
        if state // 4 % 5 == state % 4:
            return "The passenger has arrived."
        return f"The taxi is {self.where(np.array([state]))}."


def recognise(env: Any) -> Board | None:
    kinds = {kind.__name__ for kind in type(env).__mro__ if kind.__module__.startswith("gymnasium")}
    if "TaxiEnv" in kinds:
        return Taxi("Taxi", (DOWN, UP, RIGHT, LEFT, Choice("Pick up"), Choice("Drop off")), 5)
    if "FrozenLakeEnv" in kinds:
        return Board("Frozen lake", (LEFT, DOWN, RIGHT, UP), int(env.ncol))
    if "CliffWalkingEnv" in kinds:
        return Board("Cliff walking", (UP, RIGHT, DOWN, LEFT), int(env.shape[1]))
    return None


def _span(what: str, indexes: States) -> str:
    first, last = indexes.min() + 1, indexes.max() + 1
    return f"{what} {first}" if first == last else f"{what}s {first} to {last}"
