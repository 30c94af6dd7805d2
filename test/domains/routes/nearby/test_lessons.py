"""Simulated workers in the whole lesson of the built-in robot."""

import pickle

import pytest
from robots import BELIEFS, Believer

from pps_core import Tutor
from pps_core.simulation.lessons import SimulatedLesson


def lesson(task, belief, learns_after, seed):
    worker = Believer(task, belief, learns_after, seed)
    taken = SimulatedLesson(Tutor(task, seed=seed, training=True, budget=None), worker)
    while taken.step():
        assert worker.right or not taken.tutor.mastered
    return taken.tutor, worker


@pytest.mark.parametrize("belief", BELIEFS)
def test_wrong_belief_is_found_and_corrected_and_never_passed(workshop, belief):
    for seed in range(3):
        tutor, worker = lesson(workshop, belief, 2, seed)
        assert tutor.mastered and worker.corrections >= 2
        tutor, worker = lesson(workshop, belief, None, seed)
        assert tutor.stuck and worker.corrections


def test_facts_that_a_study_gave_go_with_the_task_to_another_process(workshop):
    task = workshop.with_facts(workshop.facts[:1])
    assert pickle.loads(pickle.dumps(task)).facts == task.facts
