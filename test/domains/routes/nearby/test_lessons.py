"""Simulated workers in the whole lesson."""

import pickle
from contextlib import closing

import pytest
from crews import TRAINING, statuses, train
from robots import BELIEFS, Believer, humble, jazzy, monitor, robot_task, task_file, zone
from studies import study_from

from pps_core import Tutor
from pps_core.simulation.lessons import SimulatedLesson
from pps_core.study.runtime.engine import Engine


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


def test_lesson_on_a_floor_without_zones_corrects_too(tmp_path):
    tutor, worker = lesson(robot_task(tmp_path, humble()), "it always stops for me", 3, 0)
    assert tutor.mastered and worker.corrections >= 3


def test_smaller_stop_zone_makes_a_worker_due_and_their_refresher_tells_of_it(tmp_path):
    def serving(reach):
        task_file(tmp_path, jazzy(collision_monitor=monitor(a=zone("stop", reach))))
        return closing(Engine(study_from(tmp_path, TRAINING), tmp_path / "data"))

    with serving(1.8) as engine:
        assert (first := train(engine, "ann"))[-1].ready
    with serving(1.4) as engine:
        assert statuses(engine)["ann"].status == "due"
        steps = train(engine, "ann")
    assert "within 0.9 m ahead" in steps[0].text and "stuck" not in steps[0].text
    assert steps[-1].ready and len(steps) < len(first)


def test_facts_that_a_study_gave_go_with_the_task_to_another_process(workshop):
    task = workshop.with_facts(workshop.facts[:1])
    assert pickle.loads(pickle.dumps(task)).facts == task.facts
