"""The same simulated learners for every teacher, shared out among processes."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import numpy as np
from joblib import Parallel, delayed, effective_n_jobs

from pps_core.errors import InputError
from pps_core.simulation.teachers import Teacher

Outcome = TypeVar("Outcome")
Teach = Callable[[Teacher, str, int], Outcome]  # one lesson, for a kind of learner and a seed
Report = Callable[[int], object]

BATCH = 25  # lessons that a process takes at once; they share the task's tables


def trials(
    teach: Teach[Outcome],
    teachers: Sequence[Teacher],
    kinds: Sequence[str],
    seeds: Sequence[int],
    jobs: int,
    progress: Report | None,
) -> Iterator[tuple[str, str, list[Outcome], list[Outcome]]]:
    """For each kind and teacher: their names, an outcome for each seed, and the first teacher's.

    Args:
        jobs: joblib's `n_jobs`. The outcomes do not depend on it.
        progress: Told each time that some more lessons have finished, and how many.
    """
    if len(seeds) < 2:
        raise InputError(f"an interval needs at least 2 seeds, not {len(seeds)}")
    processes = effective_n_jobs(jobs)
    with Parallel(n_jobs=jobs) as parallel:

        def run(teacher: Teacher, kind: str) -> list[Outcome]:
            outcomes = []
            for start in range(0, len(seeds), BATCH * processes):
                wave = seeds[start : start + BATCH * processes]
                parts = [part.tolist() for part in np.array_split(wave, processes) if len(part)]
                work = (delayed(_batch)(teach, teacher, kind, part) for part in parts)
                outcomes += [outcome for batch in parallel(work) for outcome in batch]
                if progress:
                    progress(len(wave))
            return outcomes

        for kind in kinds:
            runs = [run(teacher, kind) for teacher in teachers]
            for teacher, outcomes in zip(teachers, runs, strict=True):
                yield kind, teacher.label, outcomes, runs[0]


def _batch(teach: Teach[Outcome], teacher: Teacher, kind: str, seeds: list[int]) -> list[Outcome]:
    return [teach(teacher, kind, seed) for seed in seeds]
