"""The default method, with simulated people who do and do not share its assumptions."""

import itertools
from dataclasses import replace

import numpy as np
import pytest
from random_tasks import for_random_seeds, random_task, site

from pps_core import Explanation, Question, Task, Tutor, load_task
from pps_core.tutor.discrete import habits, posterior

SITE = site()


class Person:
    """Follows the robot but for some mistakes, and may drop one when a run passes through it."""

    def __init__(self, task, mistakes, seed=0, slip=0.1, learning=0.9, favourite=0.0):
        self.robot, self.rng = task.actions[task.robot], np.random.default_rng(seed)
        self.mistakes = [task.actions[m] if np.isscalar(m) else m for m in mistakes]
        self.slip, self.learning, self.favourite = slip, learning, favourite

    def answer(self, state):
        if self.rng.random() < self.favourite:
            return 2
        if self.rng.random() < self.slip:
            return self.rng.integers(5)
        own = (m[state] for m in self.mistakes if m[state] != self.robot[state])
        return next(own, self.robot[state])

    def watch(self, run):
        self.mistakes = [
            mistake
            for mistake in self.mistakes
            if tuple(mistake[list(run.states)]) == run.actions or self.rng.random() >= self.learning
        ]


def quiz(tutor, person, questions):
    for _ in range(questions):
        tutor.answer(person.answer(tutor.ask().state))


def lesson(tutor, person, steps=300):
    """Let the tutor lead, and yield its demonstrations."""
    for step in itertools.islice(iter(tutor.next, None), steps):
        if isinstance(step, Question):
            tutor.answer(person.answer(step.state))
        else:
            person.watch(step)
            yield step


@pytest.mark.parametrize("probabilistic", [False, True])
@for_random_seeds(10)
def test_filter_over_one_candidate_is_bayes_rule(probabilistic, seed):
    dense = random_task(seed, probabilistic)
    task, (count, _, n_actions) = dense.task, dense.pi.shape
    tutor, style = Tutor(task), habits.habits(n_actions)
    plain = slice(habits.STRAYING, None)
    joint = np.einsum("y,l,k->ylk", style.prior[plain], habits.LEARNING_PRIOR, np.ones(count))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(posterior, "DRIFT", 0.0)
        for _ in range(3):
            state, action = tutor.ask().state, dense.rng.integers(n_actions)
            tutor.answer(action)
            for y, k in np.ndindex(len(joint), count):
                meant = style.attention[plain][y] * dense.pi[k, state, action]
                joint[y, :, k] *= meant + style.lapses[plain][y, action]
            run = tutor.show()
            chances = dense.pi[:, run.states, run.actions].prod(axis=1)
            kept = np.minimum(chances / chances[task.robot], 1)
            adopted = posterior.CORRECTED * np.eye(count)[task.robot]
            adopted += (1 - posterior.CORRECTED) * kept / kept.sum()
            for rate, learning in enumerate(habits.LEARNING):
                leaves = learning * (1 - kept)
                joint[:, rate] = joint[:, rate] @ (np.diag(1 - leaves) + np.outer(leaves, adopted))
    model = tutor._model.posterior
    fast = model.weights[0, plain, :, None] * model.one[plain]
    assert np.allclose(fast / fast.sum(), joint / joint.sum())


@pytest.mark.parametrize(("count", "tolerance"), [(1, 1e-12), (2, 1e-12), (4, 0.03)])
@for_random_seeds()
def test_update_of_several_mistakes_is_close_to_enumerating_them(count, tolerance, seed):
    rng = np.random.default_rng(seed)
    held, unusual = rng.uniform(0, 0.3, count), rng.choice([0.02, 0.92], count)
    sets = np.array(list(itertools.product([False, True], repeat=count)))
    joint = np.where(sets, held, 1 - held).prod(axis=1)
    joint *= [unusual[chosen].mean() if chosen.any() else 0.02 for chosen in sets]
    after, evidence = posterior.explain(held, np.array([0.02]), unusual)
    assert np.allclose(after, joint @ sets / joint.sum(), atol=tolerance)
    assert evidence == pytest.approx(joint.sum(), abs=tolerance if count == 1 else 0.02)


def test_first_belief_is_uniform_or_the_prior():
    count = len(SITE.candidates)
    assert np.allclose(Tutor(SITE).belief, 1 / count)
    prior = np.arange(1, count + 1) / sum(range(count + 1))
    assert np.allclose(Tutor(SITE, prior=prior).belief, prior, atol=0.02)


def test_several_mistakes_are_all_found_and_named():
    tutor = Tutor(SITE)
    quiz(tutor, Person(SITE, [2, 5, 9]), 50)
    assert set(tutor.mistakes) == {2, 5, 9}
    assert min(tutor.mistakes.values()) > 0.9
    assert all(SITE.descriptions[k] in tutor.describe() for k in (2, 5, 9))
    assert tutor.fits


def test_demonstration_corrects_the_mistake_found_and_says_why():
    tutor, person = Tutor(SITE), Person(SITE, [7], learning=1.0)
    quiz(tutor, person, 20)
    before, run = tutor.belief, tutor.next()
    person.watch(run)
    assert not person.mistakes
    assert f"probably {SITE.descriptions[7]}" in run.reason
    assert tutor.belief[7] < before[7] / 2


@pytest.mark.parametrize(
    "manner", [{}, {"slip": 0.3}, {"learning": 0.3}, {"favourite": 0.3}], ids=str
)
def test_people_who_learn_end_right_and_mastered(manner):
    for seed in range(3):
        tutor, person = Tutor(SITE, seed=seed, budget=None), Person(SITE, [1, 6], seed, **manner)
        list(lesson(tutor, person))
        assert (tutor.mastered, person.mistakes, tutor.next()) == (True, [], None)


def test_demonstrations_alone_never_give_mastery():
    tutor = Tutor(SITE)
    for _ in range(80):
        tutor.show()
    quiz(tutor, Person(SITE, [], slip=0), 3)
    assert tutor.belief[SITE.robot] > 0.8
    assert not tutor.mastered


def test_person_who_never_learns_is_not_passed_and_not_shown_runs_without_end():
    tutor = Tutor(SITE, budget=None)
    assert len(list(lesson(tutor, Person(SITE, [4], learning=0), 200))) < 200 / 3
    assert not tutor.mastered
    assert list(tutor.mistakes) == [4]
    assert "Demonstrations do not seem to change" in tutor.describe()


def test_one_button_is_recognised():
    tutor = Tutor(SITE)
    list(lesson(tutor, Person(SITE, [], favourite=1.0), 100))
    assert (tutor.fits, tutor.mastered) == (False, False)
    assert '"Action 2" whatever the question' in tutor.describe()


@pytest.mark.parametrize("share", [0.3, 1.0])
def test_policy_that_is_no_candidate_does_not_fit(share):
    rng, robot = np.random.default_rng(0), SITE.actions[SITE.robot]
    own = (robot + (rng.random(len(robot)) < share) * rng.integers(1, 5, len(robot))) % 5
    tutor = Tutor(SITE)
    list(lesson(tutor, Person(SITE, [own], learning=0), 100))
    assert (tutor.fits, tutor.mastered) == (False, False)
    assert tutor.describe().startswith("No candidate fits")


def test_prices_decide_between_asking_and_showing():
    assert isinstance(Tutor(SITE, demonstration_seconds=200).next(), Question)
    assert isinstance(Tutor(SITE, demonstration_seconds=8).next(), Explanation)


@pytest.mark.parametrize("in_session", [False, True])
def test_after_an_update_only_what_changed_is_shown(in_session):
    changes, robot = [3, 8, 11], SITE.actions[SITE.robot]
    old = robot
    for change in changes:
        old = np.where(SITE.actions[change] != robot, SITE.actions[change], old)
    task = Task.from_arrays(SITE.dynamics.successors[..., 0], [*SITE.actions, old])
    previous = len(task.candidates) - 1
    if in_session:
        tutor = Tutor(task, taught=previous)
        quiz(tutor, Person(replace(task, robot=previous), [], slip=0), 40)
        tutor.teach(task.robot)
    else:
        tutor = Tutor(task, prior=np.eye(previous + 1)[previous])
    assert tutor.belief.argmax() == previous
    assert not tutor.mastered
    person = Person(task, changes, slip=0, learning=1.0)
    shown = list(lesson(tutor, person))
    assert (tutor.mastered, person.mistakes) == (True, [])
    assert len(shown) <= len(changes)
    assert all(tuple(old[list(run.states)]) != run.actions for run in shown)


def test_nearest_takes_an_equally_useful_run_that_starts_nearer():
    cells, travel = SITE.layout.cells, {}
    for nearest in False, True:
        tutor, person = Tutor(SITE, nearest=nearest), Person(SITE, [2, 5, 9, 12], learning=1.0)
        quiz(tutor, person, 60)
        shown = [tutor.show() for _ in range(4)]
        for run in shown:
            person.watch(run)
        assert not person.mistakes
        trips = [cells[a.end] - cells[b.states[0]] for a, b in itertools.pairwise(shown)]
        travel[nearest] = np.abs(trips).sum()
    assert travel[True] < travel[False]


def test_a_correction_also_rules_out_what_the_person_could_turn_to():
    task = load_task("rescue")
    for held in set(range(len(task.names))) - {task.robot}:
        run = Tutor(task, prior=np.eye(len(task.names))[held]).show()
        fitting = (task.actions[:, run.states] == run.actions).all(axis=1)
        assert np.flatnonzero(fitting).tolist() == [task.robot]
