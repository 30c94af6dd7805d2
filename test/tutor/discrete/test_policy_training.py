"""The mastery rule on tables and grids, with simulated people who fit no candidate."""

from functools import cache
from pathlib import Path

import numpy as np
import pytest

from pps_core import Question, Tutor, load_task
from pps_core.simulation.learners.trainees import make_trainee
from pps_core.simulation.lessons import SimulatedLesson

EXAMPLES = Path(__file__).parents[3] / "examples"


@cache
def task_named(name):
    path = EXAMPLES / name / "task.yaml"
    return load_task(path if path.exists() else name, allow_code=True)


def trained(task, mistake=None, seed=0, learning=0, **traits):
    person = make_trainee("already_right", task, seed, lapse=0, learning=learning, **traits)
    person.mistakes = [dict(mistake or {})]
    lesson = SimulatedLesson(Tutor(task, seed=seed, training=True, budget=None), person)
    assert lesson.run(1500)
    return lesson


def never(task, label):
    """Another action, wherever this is the only right one."""
    action = [choice.label for choice in task.choices].index(label)
    only = (s for s in task.states.tolist() if task.equally_good(task.robot, s) == (action,))
    return dict.fromkeys(only, (action + 1) % len(task.choices))


@pytest.mark.parametrize("name", ["taxi", "cliff_walking", "rescue"])
def test_someone_who_knows_is_asked_about_every_action_all_over_the_states(name):
    task = task_named(name)
    lesson = trained(task)
    assert lesson.tutor.mastered and lesson.tutor.certifies and not lesson.demonstrations
    asked = np.array([question.state for question in lesson.asked])
    for choice in task.choices:
        needed = never(task, choice.label)
        assert len(needed.keys() & set(asked)) >= min(len(needed), 2)
    assert np.ptp(asked) > np.ptp(task.states) / 2
    assert asked.tolist() != [question.state for question in trained(task, seed=1).asked]


@pytest.mark.parametrize(
    ("name", "label"),
    [("taxi", "Pick up"), ("cliff_walking", "Up"), ("warehouse_2", "Stay still")],
)
def test_someone_who_never_expects_an_action_is_referred_unless_they_learn(name, label):
    task = task_named(name)
    assert trained(task, never(task, label)).tutor.stuck
    assert trained(task, never(task, label), learning=1).tutor.mastered


def test_someone_who_only_ever_says_another_move_that_is_as_good_is_shown_the_robots_own():
    task = task_named("cliff_walking")
    person = make_trainee("already_right", task, 0, lapse=0, learning=0)
    person.mistakes = [{s: task.equally_good(task.robot, s)[-1] for s in task.states.tolist()}]
    lesson = SimulatedLesson(Tutor(task, training=True, budget=None), person)
    assert not lesson.run(100) and lesson.demonstrations
    tallies = lesson.tutor._model.tallies
    assert [name for name in tallies if not tallies[name].met] == ["Right, part 1"]


def test_a_taxi_driver_who_drives_through_barriers_is_referred():
    task, stands = task_named("taxi"), [(0, 0), (0, 4), (4, 0), (4, 3)]
    labels, wrong = [choice.label for choice in task.choices], {}
    for state in task.states.tolist():
        _, column, passenger, destination = np.unravel_index(state, (5, 5, 5, 4))
        target = stands[destination if passenger == 4 else passenger][1]
        straight = labels.index("Right" if target > column else "Left")
        if target != column and straight not in task.equally_good(task.robot, state):
            wrong[state] = straight
    assert 0 < len(wrong) < len(task.states) / 2
    assert all(trained(task, wrong, seed).tutor.stuck for seed in range(3))


def test_a_correction_that_fades_is_not_taken_for_learning():
    task = task_named("taxi")
    for seed, traits in enumerate([{"lasts": 6}, {"lasts": 6, "admits": True}]):
        assert trained(task, never(task, "Left"), seed, **traits).tutor.stuck


def test_not_sure_brings_a_run_through_the_state_and_is_refused_in_research():
    task = task_named("rescue")
    tutor = Tutor(task, training=True)
    state = tutor.ask().state
    tutor.answer("unsure")
    assert tutor.next().states[0] == state
    assert isinstance(tutor.next(), Question)
    with pytest.raises(ValueError, match="whole number"):
        (research := Tutor(task)).ask()
        research.answer("unsure")
