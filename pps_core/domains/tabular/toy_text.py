"""Words for the actions and states of Gymnasium's Taxi, FrozenLake and CliffWalking."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from pps_core.domains.tabular.world import States
from pps_core.scene import Choice

UP, DOWN = Choice("Up", "north"), Choice("Down", "south")
LEFT, RIGHT = Choice("Left", "west"), Choice("Right", "east")
STANDS = "top left", "top right", "bottom left", "bottom right"
COUNTING = "Rows count from the top, and columns from the left."

# The introduction and the legend of each. They name no sprite, as Gymnasium's versions differ.
TAXI = (
    "The robot is a taxi. It drives to the passenger, picks them up, takes them to their "
    "destination, and drops them off.",
    (
        "Trips start and end on the four coloured squares. The words with each picture say where "
        "the passenger is, and where they are bound.",
        "The taxi cannot cross a barrier between two squares.",
        COUNTING,
    ),
)
LAKE = (
    "The robot crosses a frozen lake to its goal. If it falls into a hole, it has failed.",
    (
        "The figure is the robot, and the darker patches are holes.",
        "A move into the edge leaves the robot where it is.",
        COUNTING,
    ),
)
CLIFF = (
    "The robot walks from the bottom left to its goal at the bottom right. If it steps off the "
    "cliff, it pays dearly and starts again.",
    ("The figure is the robot, and the cliff is along the bottom row.", COUNTING),
)


@dataclass(frozen=True)
class Board:
    """An environment whose states are cells, row by row from the top left."""

    title: str
    choices: tuple[Choice, ...]
    columns: int
    introduction: str
    legend: tuple[str, ...]

    cells: ClassVar[bool] = True  # whether a state is a cell and no more

    def where(self, states: States) -> str:
        rows, columns = np.divmod(states, self.columns)
        return f"in {_span('row', rows)}, {_span('column', columns)}"

    def caption(self, state: int) -> str:
        return f"The robot is {self.where(np.array([state]))}."


class Taxi(Board):
    """A state is ((row * 5 + column) * 5 + passenger) * 4 + destination; passenger 4 is aboard."""

    cells = False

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
        choices = DOWN, UP, RIGHT, LEFT, Choice("Pick up"), Choice("Drop off")
        return Taxi("Taxi", choices, 5, *TAXI)
    if "FrozenLakeEnv" in kinds:
        return Board("Frozen lake", (LEFT, DOWN, RIGHT, UP), int(env.ncol), *LAKE)
    if "CliffWalkingEnv" in kinds:
        return Board("Cliff walking", (UP, RIGHT, DOWN, LEFT), int(env.shape[1]), *CLIFF)
    return None


def _span(what: str, indexes: States) -> str:
    first, last = indexes.min() + 1, indexes.max() + 1
    return f"{what} {first}" if first == last else f"{what}s {first} to {last}"
