"""A log of states and actions, as a CSV file."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pps_core.discrete.task import Task
from pps_core.domains.table.tasks import state_names
from pps_core.errors import InputError
from pps_core.files import Table, read_table
from pps_core.files.columns import indexes
from pps_core.spelling import fold


@dataclass(frozen=True, eq=False)
class ActionLog:
    states: NDArray[np.integer]
    actions: NDArray[np.integer]
    lines: list[int]  # of each row, in the file
    ignored: list[int]  # the lines whose state is not one of `task.states`


def read_log(path: Path, task: Task) -> ActionLog:
    """Read the column `action`, and either `state` or the columns that name a place on a floor."""
    table = read_table(path, ["action"])
    states: NDArray[np.integer]
    if "state" in table.columns:
        states = indexes(table, "state", len(task.candidates.base), state_names(task))
    else:
        states = _located(table, task)
    actions, lines = _actions(table, task), np.array(table.lines)
    kept = np.isin(states, task.states)
    if not kept.any():
        raise InputError(f"{path}: no row has a state in which the robot acts; check the task")
    return ActionLog(states[kept], actions[kept], lines[kept].tolist(), lines[~kept].tolist())


def _actions(table: Table, task: Task) -> NDArray[np.integer]:
    """By number, by the label on the button, or by the word that task files use."""
    labels = [choice.label for choice in task.choices]
    words = {choice.icon: choice.label for choice in task.choices if choice.icon}
    known = set(map(fold, labels))
    cells = table.columns["action"]
    cells[:] = [cell if fold(cell) in known else words.get(fold(cell), cell) for cell in cells]
    return indexes(table, "action", len(labels), labels)


def _located(table: Table, task: Task) -> NDArray[np.integer]:
    if task.layout is None:
        raise InputError(
            f"{table.path}: no column is named 'state'; add one with each state's name or number"
        )
    # A default for a column that was left out or misnamed would misread every row.
    first, last = (task.view.frame(state) for state in task.states[[0, -1]].tolist())
    turns = first.robot is not None and first.robot.heading is not None
    details = ["facing"] * turns + ["present"] * (first.items != last.items)
    if missing := [name for name in ("x", "y", *details) if name not in table.columns]:
        raise InputError(
            f"{table.path}: no column is named {missing[0]!r}; beside action, this task needs "
            f"either state or {', '.join(['x', 'y', *details])}"
        )
    columns = [table.numbers(axis).tolist() for axis in "xy"] + [table.columns[d] for d in details]
    rows = list(zip(*columns, strict=True))
    states = {}
    for row in dict.fromkeys(rows):
        place = {"at": row[:2], **dict(zip(details, row[2:], strict=True))}
        if "present" in place:
            place["present"] = [name for name in re.split("[+,;]", place["present"]) if name]
        try:
            states[row] = task.view.locate(place)
        except InputError as error:
            raise table.error(rows.index(row), "place", str(error)) from None
    return np.array([states[row] for row in rows])
