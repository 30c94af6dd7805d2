"""The tutor's time and memory on large sites. Each case runs in a process of its own.

python benchmarks/speed.py [CASE ...]
"""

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
QUESTIONS, DEMONSTRATIONS = 200, 40  # in a lesson
ROUNDS = 25  # lessons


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


def dense_questions(task: Task) -> list[float]:
    """Each round's median time for one dense float64 product and the entropy of the answers."""
    count = len(task.candidates)
    table = np.empty((count, len(task.states) * ACTIONS))
    for candidate, row in enumerate(table):
        row[:] = np.eye(ACTIONS)[task.candidates.policy(candidate)].ravel()
    belief = np.full(count, 1 / count)

    def choose() -> NDArray[np.intp]:
        answers = (belief @ table).reshape(-1, ACTIONS)
        return np.einsum("sa,sa->s", answers, np.log(answers + 1e-12)).argmin()

    return [float(np.median([timed(choose) for _ in range(10)])) for _ in range(ROUNDS)]


def lesson(task: Task, method: str) -> tuple[list[float], list[float]]:
    """The time of each question and run, for a person with one mistake and 10% random answers."""
    tutor, rng = Tutor(task, method), np.random.default_rng(1)
    held = task.candidates.policy((task.robot + 1) % len(task.candidates))

    def question() -> None:
        state = tutor.ask().state
        tutor.answer(int(rng.integers(ACTIONS) if rng.random() < 0.1 else held[state]))

    questions, shows = [], []
    for _ in range(DEMONSTRATIONS):
        questions += [timed(question) for _ in range(QUESTIONS // DEMONSTRATIONS)]
        shows.append(timed(tutor.show))
    return questions, shows


def measure(make: Callable[[], Task], method: str, with_dense: bool) -> str:
    """One row. A shared machine's speed wanders, so both sides give their best and worst round."""
    task, rounds = make(), []
    while len(rounds) < ROUNDS and sum(sum(times) for times, _ in rounds) < 30_000:
        rounds.append(lesson(task, method))
    questions, shows = np.array([q for q, _ in rounds]), np.array([s for _, s in rounds])
    medians = np.median(questions, axis=1)
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    row = (
        f"{questions[0, 0] + shows[0, 0]:10.0f}{medians.min():8.2f}{medians.max():8.2f}"
        f"{np.percentile(questions, 95):8.2f}{np.percentile(shows, 95):10.2f}{megabytes:9.0f}"
    )
    if not with_dense:
        return row
    dense = dense_questions(task)  # last, as it needs 640 MB
    return f"{row}  {min(dense):.1f} to {max(dense):.1f} ({min(dense) / medians.min():.1f}x)"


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
        print(f"{names[1]:22}{measure(*CASES[names[1]])}")
        return
    if unknown := set(names) - set(CASES):
        sys.exit(f"unknown case {min(unknown)!r}; use any of: {', '.join(CASES)}")
    print("Times in ms. A question is ask() and answer(); the first use builds the task's tables.")
    columns = f"{'first use':>10}{'best':>8}{'worst':>8}{'p95':>8}{'show p95':>10}{'peak MB':>9}"
    print(f"{'':22}{columns}  dense (best over best)", flush=True)
    for name in names or CASES:
        subprocess.run([sys.executable, __file__, "--child", name], check=True)


if __name__ == "__main__":
    main(sys.argv[1:])
