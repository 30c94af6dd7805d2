"""Columns of states or actions, which a table may give by number or by name."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pps_core.errors import InputError, unknown
from pps_core.files import Table
from pps_core.files.text import NUMBER, TRUTHS, brief, parse_number
from pps_core.spelling import matcher

ABSENT = dict.fromkeys(["", "nan", "-nan", "na", "n/a", "<na>"], math.nan)
VALUES = {**ABSENT, "-inf": -math.inf, "-infinity": -math.inf, "-.inf": -math.inf}


def indexes(
    table: Table, column: str, count: int, names: Sequence[str] = (), absent: bool = False
) -> NDArray[np.int64]:
    """Whole numbers from 0 to `count` - 1, which may be given by their `names`.

    If `absent` is allowed, a cell that is empty or NaN is -1.
    """
    find, places = matcher(names), {name: index for index, name in enumerate(names)}
    numerals = _numerals(table, column, count, names)

    def read(cell: str) -> int:
        if numerals is None or not NUMBER.fullmatch(cell):
            if (name := find(cell)) is not None:
                return places[name]
            if absent and cell.lower() in ABSENT:
                return -1
            if names:
                raise InputError(unknown(column or "state", cell[:60], names))
        number = parse_number(cell)
        if numerals and number in numerals:
            return numerals[number]
        if not (number.is_integer() and 0 <= number < count):
            raise InputError(f"expected a whole number from 0 to {count - 1}, got {cell}")
        return int(number)

    return np.array(table.parse(column, read), dtype=np.int64)


def truths(table: Table, column: str) -> NDArray[np.bool_]:
    """True or false, yes or no, 1 or 0. An empty cell is false."""
    words = {**TRUTHS, "1": True, "1.0": True, "0": False, "0.0": False, "": False}

    def read(cell: str) -> bool:
        if cell.lower() not in words:
            raise InputError(f"expected true or false, got {brief(cell)}")
        return words[cell.lower()]

    return np.array(table.parse(column, read), dtype=bool)


def _numerals(
    table: Table, column: str, count: int, names: Sequence[str]
) -> dict[float, int] | None:
    """Where names are numbers, a column's numbers are all names or all indexes.

    Returns each such name's index if they are names, and nothing in it if they are indexes. With a
    `count` of 0 there are only names, and it returns None.
    """
    if not count:
        return None
    named = {_value(name): index for index, name in enumerate(names) if NUMBER.fullmatch(name)}
    cells = table.columns[column]
    numbers = {
        cell: _value(cell) for cell in dict.fromkeys(cells) if named and NUMBER.fullmatch(cell)
    }
    unclear = [cell for cell, number in numbers.items() if named.get(number, number) != number]
    if not unclear:
        return {}
    as_names = all(number in named for number in numbers.values())
    as_indexes = all(number.is_integer() and 0 <= number < count for number in numbers.values())
    if as_names and (not as_indexes or not (set(cells) - set(numbers)).isdisjoint(names)):
        return named
    if as_indexes and not as_names:
        return {}
    problem = (
        f"{unclear[0]} could be a name, or a number that counts from 0; give names that are not"
        f" numbers, such as '{column or 'state'} {unclear[0]}'"
    )
    raise table.error(cells.index(unclear[0]), column, problem)


def _value(text: str) -> float:
    return float(text.replace(",", "."))
