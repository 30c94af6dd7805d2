"""A world from a CSV table of transitions."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from pps_core.domains.tabular.world import (
    MAX_ACTIONS,
    MAX_STATES,
    Captions,
    Outcomes,
    World,
    build_world,
)
from pps_core.errors import InputError, unknown
from pps_core.files import read_table
from pps_core.files.text import NUMBER, fold
from pps_core.scene import Choice

REQUIRED = "state", "action", "next_state"
OPTIONAL = "probability", "reward", "terminated"


def read_world(path: Path, actions: Sequence[str] = ()) -> World:
    """States and actions are numbers from 0, or names. `actions` names and orders the actions."""
    table = read_table(path, REQUIRED)
    columns = table.columns
    absent = [name for name in OPTIONAL if name not in columns]
    for name in columns if absent else ():
        if name not in (*REQUIRED, *OPTIONAL, "note"):  # it may be an absent one, misnamed
            raise InputError(f"{path}: {unknown('column', name[:60], (*absent, 'note'))}")
    state_names = _names(columns["state"], columns["next_state"])
    labels = list(actions) or _names(columns["action"])
    state = table.indexes("state", len(state_names) or MAX_STATES, state_names)
    successor = table.indexes("next_state", len(state_names) or MAX_STATES, state_names)
    action = table.indexes("action", len(labels) or MAX_ACTIONS, labels)
    outcomes = Outcomes(
        state,
        action,
        table.numbers("probability") if "probability" in columns else np.ones(len(table)),
        successor,
        table.numbers("reward") if "reward" in columns else np.zeros(len(table)),
        table.truths("terminated") if "terminated" in columns else np.zeros(len(table), bool),
    )
    if state_names and (loose := ~np.isin(successor, state) & ~outcomes.ends).any():
        row = int(loose.argmax())
        problem = unknown("state", columns["next_state"][row][:60], state_names[: state.max() + 1])
        raise table.error(row, "next_state", f"{problem} (or, if it is an end, set terminated)")
    labels = labels or [f"Action {a}" for a in range(action.max() + 1)]
    captions = Captions(int(max(state.max(), successor.max())) + 1, state_names)
    try:
        return build_world(outcomes, tuple(map(Choice, labels)), captions)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _names(first: list[str], second: Sequence[str] = ()) -> list[str]:
    """Each name as it is first spelt; none if the first column holds numbers."""
    if all(NUMBER.fullmatch(cell) for cell in set(first) if cell):
        return []
    spellings: dict[str, str] = {}
    for cell in dict.fromkeys([*first, *second]):
        if cell:
            spellings.setdefault(fold(cell), cell)
    return list(spellings.values())
