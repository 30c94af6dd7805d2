"""The tutor's time and memory on large sites. Each case runs in a process of its own.

python benchmarks/speed.py [CASE ...]
"""

import json
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from pps_core import Task, Tutor, load_task

ACTIONS = 5
QUESTIONS, DEMONSTRATIONS = 200, 40


def site(side: int, mistakes: int, shape: str = "patches") -> Task:
    """A square floor, where the robot heads for one goal and each candidate is wrong somewhere.

    A candidate takes a random other action in each state where it is wrong: in a patch of 3 to 15
    cells a side, in as many states on average but `scattered` over the floor, or `everywhere`.
    """
    rng = np.random.default_rng(0)
    x, y = np.divmod(np.arange(side * side), side)
    moves = [(0, 0), (1, 0), (0, 1), (-1, 0), (0, -1)]
    steps = [np.clip(x + i, 0, side - 1) * side + np.clip(y + j, 0, side - 1) for i, j in moves]
    goal = side // 2
    robot = np.select([x < goal, y < goal, x > goal, y > goal], [1, 2, 3, 4]).astype(np.int8)
    policies = np.tile(robot, (mistakes + 1, 1))
    for policy in policies[1:]:
        width, height = size = rng.integers(3, 16, size=2)
        left, bottom = rng.integers(side - size)
        wrong = np.add.outer((left + np.arange(width)) * side, bottom + np.arange(height)).ravel()
        if shape != "patches":
            wrong = rng.permutation(len(robot))[: len(wrong) if shape == "scattered" else None]
        policy[wrong] = (robot[wrong] + rng.integers(1, ACTIONS, size=len(wrong))) % ACTIONS
    return Task.from_arrays(np.column_stack(steps), policies)


def timed(work: Callable[[], object]) -> float:
    """Milliseconds."""
    start = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - start)


def dense_question(task: Task) -> float:
    """The median time of one dense float64 product and the entropy of the answers."""
    count = len(task.candidates)
    table = np.empty((count, len(task.states) * ACTIONS))
    for candidate, row in enumerate(table):
        row[:] = np.eye(ACTIONS)[task.candidates.policy(candidate)].ravel()
    belief = np.full(count, 1 / count)

    def choose() -> NDArray[np.intp]:
        answers = (belief @ table).reshape(-1, ACTIONS)
        return np.einsum("sa,sa->s", answers, np.log(answers + 1e-12)).argmin()

    return float(np.median([timed(choose) for _ in range(15)]))


def measure(make: Callable[[], Task], method: str, with_dense: bool) -> dict[str, float]:
    """Time a lesson with a person who holds one mistake and gives 10% random answers."""
    task, rng = make(), np.random.default_rng(1)
    held = task.candidates.policy((task.robot + 1) % len(task.candidates))
    tutor = Tutor(task, method)

    def question() -> None:
        state = tutor.ask().state
        tutor.answer(int(rng.integers(ACTIONS) if rng.random() < 0.1 else held[state]))

    first = timed(question) + timed(tutor.show)
    questions, shows = [], []
    for _ in range(DEMONSTRATIONS):
        questions += [timed(question) for _ in range(QUESTIONS // DEMONSTRATIONS)]
        shows.append(timed(tutor.show))
    return {
        "first": first,
        "question": float(np.median(questions)),
        "question_p95": float(np.percentile(questions, 95)),
        "show_p95": float(np.percentile(shows, 95)),
        "megabytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024,
        "dense": dense_question(task) if with_dense else 0.0,  # last, as it needs 640 MB
    }


CASES: dict[str, tuple[Callable[[], Task], str, bool]] = {
    "rescue": (partial(load_task, "rescue"), "trace", False),
    "rescue-paper": (partial(load_task, "rescue"), "paper", False),
    "40000x400": (partial(site, 200, 400), "trace", True),
    "40000x400-paper": (partial(site, 200, 400), "paper", True),
    "400000x400": (partial(site, 632, 400), "trace", False),
    "100000x1000": (partial(site, 317, 1000), "trace", False),
    "40000x400-scattered": (partial(site, 200, 400, "scattered"), "trace", True),
    "40000x400-everywhere": (partial(site, 200, 400, "everywhere"), "trace", True),
}


def main(names: list[str]) -> None:
    if names[:1] == ["--child"]:
        print(json.dumps(measure(*CASES[names[1]])))
        return
    if unknown := set(names) - set(CASES):
        sys.exit(f"unknown case {min(unknown)!r}; use any of: {', '.join(CASES)}")
    print("Times in ms. A question is ask() and answer(); the first use builds the task's tables.")
    print(
        f"{'':22}{'first use':>10}{'question':>10}{'p95':>8}{'show p95':>10}{'peak MB':>9}  dense"
    )
    for name in names or CASES:
        row = json.loads(subprocess.check_output([sys.executable, __file__, "--child", name]))
        dense = (
            f"{row['dense']:.1f} ({row['dense'] / row['question']:.1f}x)" if row["dense"] else ""
        )
        print(
            f"{name:22}{row['first']:10.0f}{row['question']:10.2f}{row['question_p95']:8.2f}"
            f"{row['show_p95']:10.2f}{row['megabytes']:9.0f}  {dense}",
            flush=True,
        )


if __name__ == "__main__":
    main(sys.argv[1:])
