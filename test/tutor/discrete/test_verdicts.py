"""`trace` passes those who know the robot, and only those."""

from collections import Counter
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from pps_core import Question, Task, Tutor, load_task
from pps_core.simulation.learners.kinds import make_learner
from pps_core.simulation.learners.policies import Copier, Habits, Misconception, Tosser
from pps_core.tutor.discrete.patience import REPEATS

EXAMPLES = Path(__file__).parents[3] / "examples"
TABLES = ["taxi", "frozen_lake", "cliff_walking", "courier"]


@cache
def task_named(name):
    return load_task(EXAMPLES / name / "task.yaml" if name in TABLES else name, allow_code=True)


def lesson(tutor, learner):
    """Yield each question's state with whether it was answered rightly, until the tutor stops."""
    for _ in range(300):
        if (step := tutor.next()) is None:
            return
        if isinstance(step, Question):
            tutor.answer(action := learner.answer(step.state))
            yield step.state, action in tutor.task.equally_good(tutor.taught, step.state)
        else:
            learner.watch(step)


def copier(task, name):
    """Never slips, so that any pass would be the tutor's fault and not luck."""
    policy, robot = task.actions[task.names.index(name)], task.actions[task.robot]
    wrong = {int(s): int(policy[s]) for s in task.states if policy[s] != robot[s]}
    return Copier(task, [Misconception(wrong)], Habits(slip=0), np.random.default_rng(0))


@pytest.mark.parametrize("name", ["training", "navigation", "rescue", "warehouse_2", *TABLES])
def test_whoever_takes_any_equally_good_move_passes_on_a_right_answer(name):
    task = task_named(name)
    for seed in range(2):
        tutor = Tutor(task, seed=seed, budget=1800)
        answers = list(lesson(tutor, make_learner("any_good_move", task, seed)))
        assert (tutor.mastered, tutor.mistakes, answers[-1][1]) == (True, {}, True)


@pytest.mark.parametrize("name", ["rescue", "taxi", "likelihood"])
def test_equally_good_answers_move_the_belief_alike(name):
    rescue = task_named("rescue")
    task = rescue.with_likelihood("exp_rank") if name == "likelihood" else task_named(name)
    tied = [s for s in task.states.tolist() if len(task.equally_good(task.robot, s)) > 1]
    first, last = Tutor(task), Tutor(task)
    for state in tied[:: len(tied) // 20]:
        before = first.belief[task.robot]
        for tutor, index in (first, 0), (last, -1):
            tutor.ask(state)
            tutor.answer(task.equally_good(task.robot, state)[index])
        assert np.array_equal(first.belief, last.belief)
        assert first.belief[task.robot] > before - 1e-3


def test_paper_still_counts_only_the_robots_own_action():
    task = task_named("rescue")
    state = next(s for s in task.states.tolist() if len(task.equally_good(task.robot, s)) > 1)
    tutor = Tutor(task, "paper", quiz_size=1)
    tutor.ask(state)
    tutor.answer(task.equally_good(task.robot, state)[-1])
    assert tutor.comprehension == 0


def test_arrays_tie_where_their_values_do_unless_all_are_equal():
    moves, policies = np.zeros((2, 3), int), [[0, 0], [1, 2]]
    values = np.array([[[1, 1, 0], [1, 0, 0]], [[1, 1, 0], [0, 0, 1]]])
    task = Task.from_arrays(moves, policies, values=values)
    assert [task.equally_good(0, state) for state in (0, 1)] == [(0, 1), (0,)]
    assert task.wrong_states(1).tolist() == [1]
    for flat in None, 0 * values:
        assert Task.from_arrays(moves, policies, values=flat).equally_good(0, 0) == (0,)


@pytest.mark.parametrize(
    ("name", "held"),
    [
        ("warehouse_2", "misses bay 1"),
        ("warehouse_2", "misses aisle A1"),
        ("warehouse_2", "takes aisle A4 for keep_out"),
        ("warehouse_2", "takes aisle B1 for one_way_north"),
        ("rescue", "fire>debris>medicine>first_aid"),
        ("taxi", "Down for Left"),
    ],
)
def test_whoever_copies_the_demonstrations_is_named_and_sent_to_the_trainer(name, held):
    task = task_named(name)
    tutor = Tutor(task, budget=None)
    asked = Counter(state for state, _ in lesson(tutor, copier(task, held)))
    assert (tutor.mastered, tutor.stuck, tutor.next()) == (False, True, None)
    assert task.names[next(iter(tutor.mistakes))] == held
    assert max(asked.values()) <= REPEATS
    assert "need a trainer" in tutor.describe()


def test_right_answers_in_shown_states_do_not_clear_a_mistake():
    task = task_named("rescue")
    learner, tutor = copier(task, "fire>debris>medicine>first_aid"), Tutor(task)
    for _ in range(12):
        learner.watch(run := tutor.show())
        for state in run.states:
            tutor.ask(state)
            tutor.answer(learner.answer(state))
    assert tutor.belief[task.robot] > 0.95
    assert not tutor.mastered


def test_a_table_can_be_learnt_state_by_state():
    task = task_named("frozen_lake")
    learner, tutor = copier(task, "slip-free"), Tutor(task)
    list(lesson(tutor, learner))
    assert (learner.right, tutor.mastered) == (True, True)


def test_a_wrong_answer_withdraws_the_pass():
    task = task_named("rescue")
    tutor = Tutor(task)
    list(lesson(tutor, make_learner("already_right", task, 0)))
    assert tutor.mastered
    good = task.equally_good(task.robot, tutor.ask().state)
    tutor.answer(min(set(range(5)) - set(good)))
    assert not tutor.mastered
    assert tutor.progress < 1


def test_another_try_keeps_what_is_known_and_can_end_in_a_pass():
    task = task_named("navigation")
    tutor = Tutor(task, budget=None)
    list(lesson(tutor, make_learner("never_learns", task, 0)))
    assert tutor.stuck
    known = tutor.mistakes
    tutor.renew()
    assert (tutor.stuck, tutor.mistakes) == (False, known)
    list(lesson(tutor, make_learner("any_good_move", task, 0)))
    assert tutor.mastered


@pytest.mark.parametrize("name", ["rescue", "warehouse", "taxi"])
def test_progress_rises_in_small_steps(name):
    task = task_named(name)
    tutor, learner = Tutor(task), Tosser(task, task.robot, Habits(slip=0), np.random.default_rng(0))
    progress = [0, *(tutor.progress for _ in lesson(tutor, learner))]
    assert progress[-1] == 1
    assert 0 <= np.diff(progress).min() <= np.diff(progress).max() < 0.2
    assert 0.3 < progress[len(progress) // 2] < 0.75


def test_a_demonstration_runs_at_the_zone_that_it_corrects():
    task = task_named("warehouse_2")
    for held in range(1, len(task.names)):
        run = Tutor(task, prior=np.eye(len(task.names))[held]).demonstration()
        assert run.corrects[0] == held
        assert task.guide.distances(held, np.array(run.states)).min() <= 1, task.names[held]
