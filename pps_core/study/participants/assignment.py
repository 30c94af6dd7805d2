"""Which arm, and which of its orders, the next person joins."""

import random
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from pps_core.study.storage.roster import Member

Cell = TypeVar("Cell", str, int)

COUNTED = "active", "done"  # anyone else has given back their place in an arm


def assign(
    orders: Mapping[str, int], peers: Sequence[Member], rng: random.Random
) -> tuple[str, int]:
    """An arm, and then one of its orders. `orders` says how many each arm has."""
    arm = _emptiest(list(orders), ((peer.arm, peer.status) for peer in peers), rng)
    taken = ((peer.order, peer.status) for peer in peers if peer.arm == arm)
    return arm, _emptiest(range(orders[arm]), taken, rng) if orders[arm] > 1 else 0


def _emptiest(cells: Sequence[Cell], taken: Iterable[tuple[Cell, str]], rng: random.Random) -> Cell:
    """Draw among those with the fewest people: blocks of one place in each, in random order.

    A dropout gives the place back. Between equally full ones, fewer completions goes first, so
    that a dropout who is not yet known as one does not skew the end result.
    """
    load = {cell: [0, 0] for cell in cells}
    for cell, status in taken:
        if cell in load:
            load[cell][0] += status in COUNTED
            load[cell][1] += status == "done"
    least = min(load.values())
    return rng.choice([cell for cell in cells if load[cell] == least])
