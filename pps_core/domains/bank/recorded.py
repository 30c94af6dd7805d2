"""Reads a bank's two files: the table of situations, and the archive of pictures."""

import re
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pps_core.discrete.bank import Rows
from pps_core.errors import InputError
from pps_core.files import Table, read_table
from pps_core.files.columns import VALUES, indexes
from pps_core.media import PICTURES, Source

RESERVED = re.compile(r"episode|picture|action|note|value_\d+|rival_.+")  # any other is a feature
IMPOSSIBLE = dict.fromkeys(VALUES, -np.inf)
MAX_ROWS = 200_000


@dataclass(frozen=True, eq=False)
class Recorded:
    """S rows, each a picture. Those that have an action are situations."""

    table: Table
    labels: Sequence[str]  # of the actions

    @classmethod
    def read(cls, path: Path, labels: Sequence[str]) -> "Recorded":
        table = read_table(path, ["episode", "picture", "action"])
        if len(table) > MAX_ROWS:
            raise InputError(f"{path} has {len(table):,} rows; the limit is {MAX_ROWS:,}")
        return cls(table, labels)

    @cached_property
    def situations(self) -> Rows:
        given = indexes(self.table, "action", len(self.labels), self.labels, absent=True)
        return np.flatnonzero(given >= 0)

    @cached_property
    def episodes(self) -> Rows:
        """(S,): numbered in the order in which they come."""
        cells = self.table.columns["episode"]
        if "" in cells:
            raise self.table.error(cells.index(""), "episode", "give each row its episode")
        numbers = {name: number for number, name in enumerate(dict.fromkeys(cells))}
        episodes = np.array([numbers[cell] for cell in cells])
        if (back := np.diff(episodes) < 0).any():
            fix = "keep each episode's rows together, in the order of time"
            raise self.table.error(int(back.argmax()) + 1, "episode", f"it comes again; {fix}")
        return episodes

    def actions(self, column: str) -> NDArray[np.int64]:
        """(S,): 0 in a row that is no situation."""
        actions = np.zeros(len(self.table), dtype=np.int64)
        actions[self.situations] = indexes(self._acting, column, len(self.labels), self.labels)
        return actions

    def features(self, columns: Sequence[str]) -> NDArray[np.float64]:
        """(S, F): NaN in a row that is no situation."""
        features = np.full((len(self.table), len(columns)), np.nan)
        for index, column in enumerate(columns):
            features[self.situations, index] = self._acting.numbers(column)
        return features

    def values(self) -> NDArray[np.float64] | None:
        """(S, A): the agent's own, if it has any. An empty cell is an impossible action."""
        given = {name for name in self.table.columns if re.fullmatch(r"value_\d+", name)}
        if not given:
            return None
        if given != {f"value_{action}" for action in range(len(self.labels))}:
            raise InputError(
                f"{self.table.path}: expected the columns value_0 to value_{len(self.labels) - 1},"
                f" one for each action; got {', '.join(sorted(given))}"
            )
        values = np.zeros((len(self.table), len(self.labels)))
        for action, column in enumerate(values.T):
            column[self.situations] = self._acting.numbers(f"value_{action}", IMPOSSIBLE)
        return values

    def pictures(self, path: Path) -> tuple[tuple[str, ...], dict[str, Source]]:
        """Each row's address, and where each address lies. The archive stays open."""
        media: dict[str, Source] = {}

        def address(cell: str) -> str:
            name = cell.replace("\\", "/")
            if name not in archive.NameToInfo:
                example = "".join(f"; it has {n}" for n in archive.namelist()[-1:])
                raise InputError(f"{path.name} has no file {cell!r}{example}")
            source = Source(name, archive.getinfo(name).file_size, archive)
            media[found := source.address(PICTURES)] = source
            return found

        try:
            archive = zipfile.ZipFile(path)
            return tuple(self.table.parse("picture", address)), media
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
            raise InputError(f"{path} cannot be read as a ZIP file: {error}") from None

    @cached_property
    def _acting(self) -> Table:
        table, rows = self.table, self.situations.tolist()
        columns = {name: [cells[row] for row in rows] for name, cells in table.columns.items()}
        return replace(table, columns=columns, lines=[table.lines[row] for row in rows])
