"""A world from a CSV table of transitions."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from pps_core.discrete.captions import Captions
from pps_core.domains.table.world import (
    MAX_ACTIONS,
    MAX_STATES,
    ROUNDING,
    Outcomes,
    TabularWorld,
    build_world,
)
from pps_core.errors import InputError, unknown
from pps_core.files import read_table
from pps_core.files.columns import indexes, truths
from pps_core.files.text import NUMBER
from pps_core.scene import Choice
from pps_core.spelling import fold

REQUIRED = "state", "action", "next_state"
OPTIONAL = "probability", "reward", "terminated"


def read_world(path: Path, actions: Sequence[str] = ()) -> TabularWorld:
    """States and actions are numbers from 0, or names. `actions` names and orders the actions."""
    table = read_table(path, REQUIRED)
    columns = table.columns
    absent = [name for name in OPTIONAL if name not in columns]
    for name in columns if absent else ():
        if name not in (*REQUIRED, *OPTIONAL, "note"):  # it may be an absent one, misnamed
            raise InputError(f"{path}: {unknown('column', name[:60], (*absent, 'note'))}")
    chances = table.numbers("probability") if "probability" in columns else np.ones(len(table))
    # Spellings that are alike mean one thing, unless each has a whole set of outcomes of its own.
    for key in fold, str:
        state_names = _names(key, columns["state"], columns["next_state"])
        labels = list(actions) or _names(key, columns["action"])
        most = 0 if state_names else MAX_STATES
        state = indexes(table, "state", most, state_names)
        most_actions = len(actions) if labels else MAX_ACTIONS
        action = indexes(table, "action", most_actions, labels)
        pairs = np.unique(state * (action.max() + 1) + action, return_inverse=True)[1]
        if np.bincount(pairs, chances).max() <= 1 + ROUNDING:
            break
    successor = indexes(table, "next_state", most, state_names)
    outcomes = Outcomes(
        state,
        action,
        chances,
        successor,
        table.numbers("reward") if "reward" in columns else np.zeros(len(table)),
        truths(table, "terminated") if "terminated" in columns else np.zeros(len(table), bool),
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


def _names(key: Callable[[str], str], first: list[str], second: Sequence[str] = ()) -> list[str]:
    """One spelling for each `key`; none if the first column holds numbers."""
    if all(NUMBER.fullmatch(cell) for cell in set(first) if cell):
        return []
    spellings: dict[str, str] = {}
    for cell in filter(None, dict.fromkeys(first)):
        spellings.setdefault(key(cell), cell)
    known = set(map(fold, spellings.values()))
    for cell in filter(None, dict.fromkeys(second)):
        if fold(cell) not in known:
            spellings.setdefault(key(cell), cell)
    return list(spellings.values())
