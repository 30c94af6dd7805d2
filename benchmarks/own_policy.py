"""Time and memory to make a task from a policy, on slippery lakes of growing size."""

import resource
import time

import gymnasium
import numpy as np

from pps_core import Task

for side in (32, 100, 316):
    rng = np.random.default_rng(0)
    tiles = rng.choice(["F", "H"], (side, side), p=[0.97, 0.03])
    tiles[0, 0], tiles[-1, -1] = "S", "G"
    options = {"desc": ["".join(row) for row in tiles], "reward_schedule": (100, -100, -1)}
    env = gymnasium.make("FrozenLake-v1", success_rate=0.8, **options)
    rows, columns = np.divmod(np.arange(side * side), side)
    began = time.perf_counter()
    task = Task.from_gymnasium(env, np.where(rows < columns, 1, 2))  # heads straight for the goal
    seconds = time.perf_counter() - began
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(
        f"{side * side:>7,} states, {len(task.names):>3} candidates: {seconds:.2f} s,"
        f" {megabytes:.0f} MB with the environment"
    )
