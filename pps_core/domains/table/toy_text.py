"""Words for the actions and states of Gymnasium's Taxi, FrozenLake and CliffWalking."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from pps_core.domains.table.world import States
from pps_core.language import joined, say
from pps_core.scene import Choice

UP, DOWN = Choice(say("Up"), "north"), Choice(say("Down"), "south")
LEFT, RIGHT = Choice(say("Left"), "west"), Choice(say("Right"), "east")
STANDS = say("top left"), say("top right"), say("bottom left"), say("bottom right")
COUNTING = say("Rows count from the top, and columns from the left.")

# The introduction and the legend of each. They name no sprite, as Gymnasium's versions differ.
TAXI = (
    say(
        "The robot is a taxi. It drives to the passenger, picks them up, takes them to their "
        "destination, and drops them off."
    ),
    (
        say(
            "Trips start and end on the four coloured squares. The words with each picture say "
            "where the passenger is, and where they are bound."
        ),
        say("The taxi cannot cross a barrier between two squares."),
        COUNTING,
    ),
)
LAKE = (
    say("The robot crosses a frozen lake to its goal. If it falls into a hole, it has failed."),
    (
        say("The figure is the robot, and the darker patches are holes."),
        say("A move into the edge leaves the robot where it is."),
        COUNTING,
    ),
)
CLIFF = (
    say(
        "The robot walks from the bottom left to its goal at the bottom right. If it steps off the "
        "cliff, it pays dearly and starts again."
    ),
    (say("The figure is the robot, and the cliff is along the bottom row."), COUNTING),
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
        across = _span(say("column {first}"), say("columns {first} to {last}"), columns)
        return joined(
            ", ", [_span(say("in row {first}"), say("in rows {first} to {last}"), rows), across]
        )

    def caption(self, state: int) -> str:
        return say("The robot is {where}.", where=self.where(np.array([state])))


class Taxi(Board):
    """A state is ((row * 5 + column) * 5 + passenger) * 4 + destination; passenger 4 is aboard."""

    cells = False

    def where(self, states: States) -> str:
        cells = super().where(states // 20)
        passengers, goals = np.unique(states // 4 % 5), np.unique(states % 4)
        if len(passengers) > 1:
            return cells
        place = say("with the passenger aboard")
        if passengers[0] < 4:
            place = say("with the passenger at the {corner}", corner=STANDS[passengers[0]])
        bound = say("bound for the {corner}", corner=STANDS[goals[0]]) if len(goals) == 1 else ""
        return joined(", ", [cells, place, bound])

    def caption(self, state: int) -> str:
        if state // 4 % 5 == state % 4:
            return say("The passenger has arrived.")
        return say("The taxi is {where}.", where=self.where(np.array([state])))


def recognise(env: Any) -> Board | None:
    kinds = {kind.__name__ for kind in type(env).__mro__ if kind.__module__.startswith("gymnasium")}
    if "TaxiEnv" in kinds:
        choices = DOWN, UP, RIGHT, LEFT, Choice(say("Pick up")), Choice(say("Drop off"))
        return Taxi("Taxi", choices, 5, *TAXI)
    if "FrozenLakeEnv" in kinds:
        return Board("Frozen lake", (LEFT, DOWN, RIGHT, UP), int(env.ncol), *LAKE)
    if "CliffWalkingEnv" in kinds:
        return Board("Cliff walking", (UP, RIGHT, DOWN, LEFT), int(env.shape[1]), *CLIFF)
    return None


def _span(one: str, several: str, indexes: States) -> str:
    first, last = int(indexes.min()) + 1, int(indexes.max()) + 1
    return say(one if first == last else several, first=first, last=last)
