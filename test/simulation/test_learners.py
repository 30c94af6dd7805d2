import numpy as np
import pytest

from pps_core import InputError, Task, Tutor
from pps_core.simulation.learners.kinds import (
    BY_LIKENESS,
    KINDS,
    LEARNING,
    NOT_LEARNING,
    make_learner,
    paper_prior,
)
from pps_core.simulation.learners.policies import BayesianLearner


def answers(learner, rounds=1):
    return np.array([[learner.answer(state) for state in range(60)] for _ in range(rounds)])


def test_the_six_priors_follow_similarity():
    policies = np.tril(np.ones((6, 5), dtype=int), -1)[[0, 3, 1, 5, 2, 4]]
    task = Task.from_arrays(np.zeros((5, 2), dtype=int), policies)
    rng = np.random.default_rng(0)
    expected = {
        "robot": [0],
        "similar": [2],
        "similar_2": [0, 2],
        "dissimilar": [3],
        "dissimilar_2": [3, 5],
    }
    for name, favoured in expected.items():
        prior = paper_prior(task, name, rng)
        assert prior[favoured] == pytest.approx(0.7 / len(favoured))
        assert np.delete(prior, favoured) == pytest.approx(0.3 / (6 - len(favoured)))
    assert {paper_prior(task, "random", rng).argmax() for _ in range(30)} == {1, 4}


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind not in BY_LIKENESS])
def test_a_seed_fixes_the_learner(corridor, kind):
    first, second = (answers(make_learner(kind, corridor, 7)) for _ in range(2))
    assert (first == second).all()


def test_a_bayesian_learner_moves_by_equation_6(corridor):
    learner = BayesianLearner(corridor, np.full(10, 0.1), np.random.default_rng(0))
    learner.watch(Tutor(corridor, "generic", horizon=2).rollout(3))
    understood = np.r_[1, 0, np.ones(8)] / 9
    assert learner.belief == pytest.approx(0.75 * understood + 0.25 * 0.1, abs=1e-5)


def test_a_probabilistic_user_keeps_one_candidate_for_a_quiz(corridor):
    learner, held = make_learner("similar_probabilistic", corridor, 0), []
    for _ in range(200):
        learner.start_quiz()
        held.append(corridor.actions.tolist().index(answers(learner)[0].tolist()))
    assert np.mean(np.equal(held, learner.belief.argmax())) == pytest.approx(0.7, abs=0.1)


def test_a_careless_learner_answers_at_random_three_times_in_ten(corridor):
    learner = make_learner("careless", corridor, 0)
    slips = answers(learner, 50) != corridor.actions[learner.belief.argmax()]
    assert slips.mean() == pytest.approx(0.3 * 2 / 3, abs=0.03)


@pytest.mark.parametrize("kind", [*LEARNING, *NOT_LEARNING[:2]])
def test_only_those_who_learn_end_up_right(corridor, kind):
    learner, tutor = make_learner(kind, corridor, 1), Tutor(corridor, "generic", horizon=60)
    learner.watch(tutor.rollout(58))
    assert not learner.right
    for _ in range(30):
        learner.watch(tutor.rollout(0))
    assert learner.right == (kind in LEARNING)


def test_an_outsider_follows_no_candidate(corridor):
    given = answers(make_learner("no_candidate", corridor, 0), 21)
    usual = [np.bincount(column).argmax() for column in given.T]
    assert (corridor.actions != usual).sum(axis=1).min() >= 16


def test_a_misspelt_kind_gets_the_nearest_name(corridor):
    with pytest.raises(InputError, match="did you mean 'slow'"):
        make_learner("slwo", corridor, 0)
