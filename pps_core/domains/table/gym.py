"""Tasks from Gymnasium environments that have a transition table."""

import warnings
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pps_core.discrete.captions import Captions
from pps_core.discrete.task import Task
from pps_core.domains.table import sources, toy_text
from pps_core.domains.table.pictures import Pictures
from pps_core.domains.table.tasks import build_task
from pps_core.domains.table.world import Outcomes, TabularWorld, build_world, check_size
from pps_core.errors import InputError
from pps_core.files.text import brief
from pps_core.scene import Choice
from pps_core.spelling import one_of

TABLE = "P[state][action], a list of (probability, next state, reward, terminated)"


def gym_task(env: Any, policy: ArrayLike | Callable[[int], int]) -> Task:
    """The task of teaching `policy`: (S,) actions, (S, A) action values, or a function."""
    world = gym_world(env)
    if callable(policy):
        return build_task(world, sources.from_function(world, policy), gym_title(env))
    return build_task(world, sources.from_array(world, policy), gym_title(env))


def gym_title(env: Any) -> str:
    env = getattr(env, "unwrapped", env)
    board = toy_text.recognise(env)
    return board.title if board else type(env).__name__


def gym_world(env: Any) -> TabularWorld:
    """The environment is only read: it is never reset, stepped or drawn on."""
    env = getattr(env, "unwrapped", env)
    if not hasattr(env, "P"):
        raise InputError(
            f"{type(env).__name__} has no transition table; PPS needs env.unwrapped.{TABLE}, "
            "as in Taxi, FrozenLake and CliffWalking; `pps record` takes any other"
        )
    outcomes, n_states, n_actions = _read_table(env.P)
    board = toy_text.recognise(env)
    choices = board.choices if board else ()
    if len(choices) != n_actions:
        board, choices = None, tuple(Choice(f"Action {a}") for a in range(n_actions))
    initial = getattr(env, "initial_state_distrib", None)
    captions = Captions(n_states)
    starts = None if initial is None else np.flatnonzero(initial)
    world = build_world(outcomes, choices, captions, starts)
    if board:
        world = replace(world, where=board.where, columns=board.columns * board.cells)
        world = replace(world, introduction=board.introduction, legend=board.legend)
    if "rgb_array" in getattr(env, "metadata", {}).get("render_modes", ()):
        pictures = Pictures(env, captions, board.caption if board else "State {}".format)
        if pictures.start(np.flatnonzero(world.live)):
            world = replace(world, view=pictures)
    return world


def make_env(
    name: str,
    options: Mapping[str, Any],
    render_mode: str | None = None,
    wrap: Callable[[Any], Any] = lambda env: env,
) -> Any:
    """`gymnasium.make`. Without a version, a name means the newest that is installed."""
    try:
        import gymnasium
    except ImportError:
        raise InputError('this task needs Gymnasium: pip install "gymnasium[toy-text]"') from None
    if ":" not in name:
        names = [*gymnasium.registry, *(key.rpartition("-v")[0] for key in gymnasium.registry)]
        name = one_of("environment", name, names)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return wrap(gymnasium.make(name, **{**options, "render_mode": render_mode}))
    except Exception as error:  # an environment may raise anything at a wrong option
        reason = " ".join(str(error).split(" was raised from")[0].split())[:200]
        raise InputError(f"cannot make {name}: {type(error).__name__}: {reason}") from error


def _read_table(table: Any) -> tuple[Outcomes, int, int]:
    try:
        n_states, n_actions = len(table), len(table[0])
        check_size(n_states, n_actions)
        rows = np.fromiter(
            (
                number
                for state in range(n_states)
                for action in range(n_actions)
                for chance, successor, reward, ends in table[state][action]
                for number in (state, action, chance, successor, reward, ends)
            ),
            dtype=np.float64,
        ).reshape(-1, 6)
    except InputError:
        raise
    except (LookupError, TypeError, ValueError) as error:
        raise InputError(f"expected {TABLE}, numbered from 0; got {brief(error)}") from error
    if not len(rows):
        raise InputError(f"the transition table is empty; expected {TABLE}")
    valid = np.isfinite(rows).all(axis=1) & np.isin(rows[:, 3], np.arange(n_states))
    if not valid.all():
        state, action = rows[valid.argmin(), :2].astype(int)
        raise InputError(
            f"P[{state}][{action}] must hold finite numbers, and next states from 0 to "
            f"{n_states - 1}; got {brief(table[state][action])}"
        )
    state, action, successor = rows[:, [0, 1, 3]].astype(np.int64).T
    outcomes = Outcomes(state, action, rows[:, 2], successor, rows[:, 4], rows[:, 5] != 0)
    return outcomes, n_states, n_actions
