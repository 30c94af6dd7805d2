"""CSV files as people and spreadsheets save them."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from pps_core.errors import InputError
from pps_core.files.text import brief, parse_number, read_text
from pps_core.spelling import fold

MAX_BYTES = 64_000_000
MAX_TITLE_ROWS = 50
SEPARATORS = ",;\t|"
UNNAMED = re.compile(r"^#+|^Unnamed: 0$")  # what numpy.savetxt and pandas put in a header

T = TypeVar("T")


@dataclass(frozen=True)
class Table:
    """Columns of text. Their names are folded: `Next State` is `next_state`."""

    path: Path
    columns: dict[str, list[str]]
    lines: list[int]  # of each row, in the file
    separator: str

    def __len__(self) -> int:
        return len(self.lines)

    def error(self, row: int, column: str, message: str) -> InputError:
        return InputError(f"{self.path}, line {self.lines[row]}: {column or 'index'}: {message}")

    def parse(self, column: str, read: Callable[[str], T]) -> list[T]:
        """`read` of each cell. Its InputError gains the file, the line and the column."""
        cells, values = self.columns[column], {}
        for cell in dict.fromkeys(cells):
            try:
                values[cell] = read(cell)
            except InputError as error:
                raise self.error(cells.index(cell), column, str(error)) from None
        return [values[cell] for cell in cells]

    def numbers(self, column: str, words: Mapping[str, float] | None = None) -> NDArray[np.float64]:
        """Finite numbers, or `words`. Commas are decimal between semicolons, or beside a 0,5."""
        cells = self.columns[column]
        pointed = next((row for row, cell in enumerate(cells) if "." in cell), None)
        if pointed is not None and any("," in cell for cell in cells) and self.separator != ",":
            problem = "this column has both points and commas; write numbers as 1250.5 or 1250,5"
            raise self.error(pointed, column, problem)
        comma = self.separator == ";" or any(cell.lstrip("-")[:2] == "0," for cell in cells)

        def read(cell: str) -> float:
            known = (words or {}).get(cell.lower())
            return parse_number(cell, decimal_comma=comma) if known is None else known

        return np.array(self.parse(column, read))


def read_table(path: Path, required: Sequence[str], indexed: bool = False) -> Table:
    """Read the rows below the first line that names all the `required` columns.

    If `indexed`, a first column with no name, as pandas writes, will do instead. Its name is "".
    """
    text = read_text(Path(path), MAX_BYTES)
    separator, start, header = _find_header(Path(path), text, required, indexed)
    named = [name for name in header if name]
    if len(set(named)) < len(named):
        twice = next(name for name in named if named.count(name) > 1)
        raise InputError(f"{path}, line {start}: the column {twice!r} is there twice; keep one")
    width = max(index for index, name in enumerate(header) if name) + 1
    columns: list[list[str]] = [[] for _ in range(width)]
    lines = []
    shared: dict[str, str] = {}  # a big table repeats few texts, so each is kept once
    for line, cells in csv_rows(Path(path), text, separator, strict=True):
        if line <= start or cells[0].startswith("# "):
            continue
        if any(cells[width:]):
            fix = "; write decimals with a point" if separator == "," else ""
            raise InputError(f"{path}, line {line}: more values than the {width} columns{fix}")
        lines.append(line)
        for column, cell in zip(columns, cells + [""] * (width - len(cells)), strict=False):
            column.append(shared.setdefault(cell, cell))
    if not lines:
        raise InputError(f"{path}: there are no rows below the header on line {start}")
    by_name = {name: column for name, column in zip(header, columns, strict=False) if name}
    if not by_name.keys() >= set(required):
        by_name[""] = columns[0]
    return Table(Path(path), by_name, lines, separator)


def csv_rows(
    path: Path | str, text: str, separator: str, strict: bool
) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not empty, with its first line. An open quote would swallow later rows."""
    lines, first = io.StringIO(text).readlines(), 1
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        for row in reader:
            if strict and reader.line_num > first:
                list(csv.reader(lines[first - 1 : reader.line_num], reader.dialect, strict=True))
            if any(cells := [cell.strip() for cell in row]):
                yield first, cells
            first = reader.line_num + 1
    except csv.Error as error:
        problem = f"check that each quote is closed ({error})"
        raise InputError(f"{path}, line {first}: {problem}") from None


def _find_header(
    path: Path, text: str, required: Sequence[str], indexed: bool
) -> tuple[str, int, list[str]]:
    """The separator, line and names of the row that best serves as a header."""
    rows = [
        (separator, line, [fold(UNNAMED.sub("", cell)) for cell in cells])
        for separator in SEPARATORS
        for line, cells in islice(
            csv_rows(path, text[:100_000], separator, False), MAX_TITLE_ROWS + 1
        )
    ]
    if not rows:
        raise InputError(f"{path}: the file is empty")

    def fit(names: list[str]) -> tuple[int, bool, int]:
        has_index = indexed and not names[0] and any(names)
        return len(set(required) & set(names)), has_index, sum(map(bool, names))

    separator, line, names = max(rows, key=lambda row: (*fit(row[2]), -row[1]))
    if (missing := [name for name in required if name not in names]) and not fit(names)[1]:
        raise InputError(
            f"{path}, line {line}: no column is named {missing[0]!r}; the header must have "
            f"{', '.join(required)}, and it has {brief(', '.join(filter(None, names)))}"
        )
    return separator, line, names
