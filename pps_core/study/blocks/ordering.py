"""Which blocks a person takes, and in which order."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from hashlib import sha256
from typing import TypeVar

Entry = TypeVar("Entry")


def shuffled(entries: Sequence[Entry], seed: str) -> list[Entry]:
    """By hashes, so that no upgrade of Python changes the order of a session that resumes."""
    places = sorted(range(len(entries)), key=lambda n: sha256(f"{seed}/{n}".encode()).digest())
    return [entries[place] for place in places]


def latin_square(size: int) -> list[list[int]]:
    """Williams's: each entry stands in each place, and just after each other one, equally often.

    The first row is 0, 1, n - 1, 2, n - 2, ..., and each next one adds 1 to it, modulo n. An odd
    size also needs each row backwards.
    """
    first = [(place + 1) // 2 if place % 2 else -place // 2 for place in range(size)]
    rows = [[(entry + shift) % size for entry in first] for shift in range(size)]
    return rows + [row[::-1] for row in rows if size % 2 and size > 1]


@dataclass(frozen=True)
class Part:
    """An entry under `steps`: one block, or a group of parts. The study itself is a group."""

    name: str  # in the names of orders
    block: int | None = None  # its place among all the blocks of the file
    parts: tuple["Part", ...] = ()
    arms: tuple[str, ...] = ()  # those that take it; all, if it names none
    order: str = "fixed"  # or balanced, or shuffled

    def orders(self, arm: str) -> int:
        """How many an arm has. Its balanced groups are crossed."""
        return len(self._rows(arm)) * math.prod(part.orders(arm) for part in self._taken(arm))

    def course(self, arm: str, order: int = 0, seed: str = "") -> list[int]:
        """A person's blocks. `order` counts from 0. With no arm, all blocks as they are written."""
        return [part.block for part, _ in self._walk(arm, order, seed) if part.block is not None]

    def sequence(self, arm: str, order: int) -> str:
        """The name of an order, such as "trace > highlights"."""
        balanced = (parts for part, parts in self._walk(arm, order, "") if part.order == "balanced")
        return "; ".join(" > ".join(p.name for p in parts) for parts in balanced if parts[1:])

    def common(self) -> int:
        """How many blocks come first for everyone, whatever their arm and their order."""
        if self.arms or self.order != "fixed":
            return 0
        count = int(self.block is not None)
        for part in self.parts:
            count += part.common()
            if part.common() < len(part.course("")):
                break
        return count

    def _taken(self, arm: str) -> list["Part"]:
        mine = (part for part in self.parts if not arm or arm in (part.arms or [arm]))
        return [part for part in mine if not part.parts or part._taken(arm)]

    def _rows(self, arm: str) -> list[list[int]]:
        size = len(self._taken(arm))
        return latin_square(size) if arm and size and self.order == "balanced" else [[*range(size)]]

    def _walk(self, arm: str, order: int, seed: str) -> Iterator[tuple["Part", list["Part"]]]:
        """Each part in turn, with its own parts in their order."""
        rows, parts, orders = self._rows(arm), self._taken(arm), []
        order, row = divmod(order, len(rows))
        for part in parts:
            order, own = divmod(order, part.orders(arm))
            orders.append(own)
        places = shuffled(rows[row], seed) if arm and self.order == "shuffled" else rows[row]
        yield self, [parts[place] for place in places]
        for place in places:
            yield from parts[place]._walk(arm, orders[place], f"{seed}/{place}")
