"""How much driving between demonstrations `nearest` saves, with simulated learners.

python benchmarks/nearest.py [TASK]
"""

import sys
from itertools import islice, pairwise

import numpy as np

from pps_core import Question, Task, Tutor, estimates, load_task
from pps_core.scene import steps_from
from pps_core.simulation.learners.kinds import make_learner

SEEDS = range(5000, 5040)


def lesson(task: Task, seed: int, nearest: bool) -> tuple[float, int, float]:
    """The metres between runs, the runs, and the seconds, for a learner with three mistakes."""
    tutor = Tutor(task, seed=seed, nearest=nearest, budget=None)
    learner, layout, shown = make_learner("several_mistakes", task, seed), task.layout, []
    assert layout is not None
    for step in islice(iter(tutor.next, None), 300):
        if isinstance(step, Question):
            tutor.answer(learner.answer(step.state))
        else:
            learner.watch(step)
            shown.append(step)
    moves = 0.0
    for before, after in pairwise(shown):
        column, row = layout.cells[after.states[0]]
        moves += steps_from(layout.drivable, *layout.cells[before.end])[row, column]
    return moves * layout.floor.cell, len(shown), tutor.seconds


def main(name: str = "warehouse") -> None:
    task = load_task(name)
    off, on = (np.array([lesson(task, seed, near) for seed in SEEDS]).T for near in (False, True))
    print(f"{name}, {len(SEEDS)} lessons to mastery: means without and with nearest")
    for label, without, with_ in zip(("metres", "demonstrations", "seconds"), off, on, strict=True):
        ratio = estimates.ratio(with_.tolist(), without.tolist())
        print(f"{label:16}{without.mean():8.1f}{with_.mean():8.1f}   ratio {ratio:.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
