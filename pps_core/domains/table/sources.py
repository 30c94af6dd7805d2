"""A policy from an array, a function, or a CSV, NPZ or NPY file. Nothing here unpickles."""

import math
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import ArrayLike, NDArray

from pps_core.discrete.captions import examples
from pps_core.domains.table.world import States, TabularWorld
from pps_core.errors import InputError
from pps_core.files import Table, read_table
from pps_core.files.columns import VALUES, indexes
from pps_core.files.text import brief
from pps_core.spelling import fold, match


@dataclass(frozen=True, eq=False)
class Policy:
    actions: NDArray[np.integer]  # (S,)
    values: NDArray[np.floating] | None = None  # (S, A), if it came as action values


def from_array(world: TabularWorld, given: ArrayLike) -> Policy:
    """From (S,) actions or (S, A) action values. Only live states need a valid entry."""
    try:
        array = np.asarray(given)
    except ValueError:
        raise InputError("the policy's rows differ in length; give one for each state") from None
    _check_shape(world, array.shape, array.dtype)
    if array.ndim == 2:
        valid = np.isfinite(array.max(axis=1))
        _require(world, valid, "finite action values (or -inf, for an action that is masked)")
        values = np.where(valid[:, None], array, 0).astype(np.float64)
        return Policy(values.argmax(axis=1), values)
    valid = np.isin(array, np.arange(len(world.choices)))
    _require(world, valid, f"action (0 to {len(world.choices) - 1})")
    return Policy(np.where(valid, array, 0).astype(np.int64))


def from_function(world: TabularWorld, function: Callable[[int], Any]) -> Policy:
    """From a function that gives a state's action, or all its action values."""
    replies = {}
    for state, live in enumerate(world.live):
        try:
            reply = function(state)
            replies[state] = np.asarray(np.nan if reply is None else reply, dtype=float).squeeze()
        except Exception as error:  # the user's code may raise anything
            if live:
                raise InputError(
                    f"the policy gave no action for state {state}: {brief(error)}"
                ) from error
    shape = max((reply.shape for reply in replies.values()), key=len)
    if shape not in ((), (len(world.choices),)):
        raise InputError(
            f"the policy must return one action or {len(world.choices)} action values, "
            f"not an array of shape {shape}"
        )
    array = np.full((len(world.live), *shape), np.nan)
    for state, reply in replies.items():
        if reply.shape == shape:
            array[state] = reply
    return from_array(world, array)


def from_file(world: TabularWorld, path: Path) -> Policy:
    suffix = path.suffix.lower()
    if suffix in (".csv", ".tsv", ".txt"):
        array = tabulate(world, read_table(path, ["state"], indexed=True))
    elif suffix in (".npz", ".npy"):
        array = _read_numpy(world, path)
    else:
        raise InputError(
            f"{path}: expected a .csv, .npz or .npy file, or code as FILE.py:FUNCTION; "
            "pickles are never read, so save the actions with numpy.savez"
        )
    try:
        return from_array(world, array)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def tabulate(world: TabularWorld, table: Table) -> NDArray[np.floating]:
    """The (S,) actions or (S, A) action values of a table's rows; NaN where none is given."""
    labels = [choice.label for choice in world.choices]
    array = np.full((len(world.live), len(labels)), np.nan)
    read = ["action"] if "action" in table.columns else _value_columns(table, labels)
    if "" in table.columns and (others := set(table.columns) - {"", "value", *read}):
        raise InputError(
            f"{table.path}: no column is named 'state', and it could be the first or "
            f"{brief(min(others))}; name it"
        )
    states = indexes(table, "" if "" in table.columns else "state", len(array), world.state_names)
    if "action" in table.columns:
        actions = indexes(table, "action", len(labels), labels, absent=True)
        # With one row for each state, a value beside the action is only a remark.
        if "value" in table.columns and len(np.unique(states)) < len(states):
            values = np.where(actions < 0, np.nan, table.numbers("value", VALUES))
            return _fill(array, (states, actions), values, table)
        return _fill(array[:, 0], (states,), np.where(actions < 0, np.nan, actions), table)
    values = np.column_stack([table.numbers(name, VALUES) for name in read])
    return _fill(array, (states,), values, table)


def _value_columns(table: Table, labels: list[str]) -> list[str]:
    """One for each action, headed by its name or its number."""
    headings = [
        [fold(prefix + name) for name in names]
        for names in (labels, [str(action) for action in range(len(labels))])
        for prefix in ("", "q", "q_")
    ]
    found = [names for names in headings if len(set(names) & set(table.columns)) == len(labels)]
    if not found:
        raise InputError(
            f"{table.path}: expected a column 'action', or a column of values for each of "
            f"{examples(labels[:8], len(labels))}; the header has {brief(', '.join(table.columns))}"
        )
    if any(names != found[0] and set(names) == set(found[0]) for names in found):
        raise InputError(
            f"{table.path}: the header could hold the actions' names, or their numbers from 0; "
            "give the actions names that are not numbers"
        )
    return found[0]


def _fill(array: NDArray, places: tuple[States, ...], entries: NDArray, table: Table) -> NDArray:
    array[places] = entries
    lost = (array[places] != entries) & ~np.isnan(entries)
    if (overwritten := lost.reshape(len(entries), -1).any(axis=1)).any():
        problem = "a later row gives this state something else; keep one"
        raise table.error(int(overwritten.argmax()), "state", problem)
    return array


def _read_numpy(world: TabularWorld, path: Path) -> NDArray:
    try:
        if path.suffix.lower() == ".npy":
            with path.open("rb") as file:
                return _read_array(world, file)
        with zipfile.ZipFile(path) as archive:
            members = {name.removesuffix(".npy"): name for name in archive.namelist()}
            named = [*filter(None, (match(key, members) for key in ("actions", "values")))]
            if not named and len(members) != 1:
                found = brief(", ".join(members))
                raise InputError(f"expected an array named 'actions' or 'values', found {found}")
            with archive.open(members[(named or list(members))[0]]) as member:
                return _read_array(world, member)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except (ValueError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error):
        raise InputError(f"{path}: not a whole NumPy file; save it with numpy.savez") from None


def _read_array(world: TabularWorld, file: IO[bytes]) -> NDArray:
    """The header is checked first, so a file cannot claim more memory than the world needs."""
    if npy.read_magic(file) != (1, 0):
        raise InputError("expected a plain array of numbers")
    shape, fortran, dtype = npy.read_array_header_1_0(file)
    _check_shape(world, shape, dtype)
    flat = np.frombuffer(file.read(math.prod(shape) * dtype.itemsize), dtype)
    return flat.reshape(shape, order="F" if fortran else "C")


def _check_shape(world: TabularWorld, shape: tuple[int, ...], dtype: np.dtype) -> None:
    if dtype.kind not in "iufb":
        found = "Python objects, which are never unpickled" if dtype.hasobject else dtype
        raise InputError(f"the policy must be an array of numbers, not of {found}")
    n_states, n_actions = len(world.live), len(world.choices)
    if shape not in ((n_states,), (n_states, n_actions)):
        problem = (
            f"the policy must have shape ({n_states},) for actions or ({n_states}, {n_actions}) "
            f"for action values, not {shape}"
        )
        if shape and shape[1:] in ((), (n_actions,)) and (absent := range(shape[0], n_states)):
            problem += f"; missing states: {examples(absent[:4], len(absent))}"
        raise InputError(problem)


def _require(world: TabularWorld, given: NDArray[np.bool_], what: str) -> None:
    if len(missing := np.flatnonzero(world.live & ~given)):
        names = (world.state_names[s] if world.state_names else s for s in missing[:5])
        raise InputError(
            f"the policy has no {what} for {len(missing):,} of the {world.live.sum():,} states "
            f"that an episode can reach; add the missing states: {examples(names, len(missing))}"
        )
