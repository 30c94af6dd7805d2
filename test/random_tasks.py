"""Small random tasks, together with the dense tables that literal checks read."""

import warnings
from dataclasses import dataclass, replace

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from pps_core import Task
from pps_core.discrete.captions import Captions
from pps_core.scene import Floor, Layout


def for_random_seeds(count=25):
    def decorate(test):
        quick = settings(max_examples=count, derandomize=True, deadline=None, database=None)
        return quick(given(seed=st.integers(0, 2**32 - 1))(test))

    return decorate


@dataclass
class Dense:
    task: Task
    moves: np.ndarray  # (S, A, S)
    pi: np.ndarray  # (K, S, A)
    rng: np.random.Generator

    def smoothed(self, smoothing):
        return (1 - smoothing) * self.pi + smoothing / self.pi.shape[2]


def random_task(seed, probabilistic=False, slippery=False):
    """Candidates depart from one policy in few states or in all, and some states are left out."""
    rng = np.random.default_rng(seed)
    k, s, a = rng.integers(2, 8), rng.integers(6, 20), rng.integers(2, 6)
    menu = rng.dirichlet(np.ones(a), 6) if probabilistic else np.eye(a)
    departs = rng.random((k, s)) < rng.choice([0.15, 0.5, 1.0])
    index = np.where(departs, rng.integers(len(menu), size=(k, s)), rng.integers(len(menu), size=s))
    successors = rng.integers(s, size=(2, s, a))
    moves = 0.7 * np.eye(s)[successors[0]] + 0.3 * np.eye(s)[successors[int(slippery)]]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        task = Task.from_arrays(
            moves if slippery else successors[0],
            menu[index] if probabilistic else index,
            robot=int(rng.integers(k)),
            states=rng.permutation(s)[: s - rng.integers(3)],
            values=rng.random((k, s, a)),
        )
    kept = [int(name.split()[1]) for name in task.names]
    return Dense(task, moves, menu[index][kept], rng)


def site(side=16, mistakes=12, seed=0, patch=(2, 4)):
    """An open floor with one goal. Each wrong candidate misjudges one small rectangle."""
    rng = np.random.default_rng(seed)
    x, y = np.divmod(np.arange(side * side), side)
    moves = [(0, 0), (1, 0), (0, 1), (-1, 0), (0, -1)]
    steps = [np.clip(x + i, 0, side - 1) * side + np.clip(y + j, 0, side - 1) for i, j in moves]
    column, row = rng.integers(side, size=2)
    robot = np.select([x < column, y < row, x > column, y > row], [1, 2, 3, 4])
    policies = np.tile(robot, (mistakes + 1, 1))
    for policy in policies[1:]:
        size = rng.integers(*patch, size=2)
        left, bottom = rng.integers(side - size)
        inside = (left <= x) & (x < left + size[0]) & (bottom <= y) & (y < bottom + size[1])
        policy[inside] = (robot[inside] + rng.integers(1, 5)) % 5
    layout = Layout(Floor(side, side), np.ones((side, side), bool), np.column_stack([x, y]))
    return replace(
        Task.from_arrays(np.column_stack(steps), policies),
        view=Captions(side * side, layout=layout),
    )
