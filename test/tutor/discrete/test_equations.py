"""Each equation, and each fast path, against a literal version with loops."""

import math

import numpy as np
import pytest
from random_tasks import for_random_seeds, random_task
from scipy.stats import dirichlet

from pps_core import Question, Tutor
from pps_core.tutor.discrete import equations
from pps_core.tutor.discrete.runs import doubt_of, doubts, runs
from pps_core.tutor.discrete.splits import around, contrasts, information, splits

both_kinds = pytest.mark.parametrize("probabilistic", [False, True])


def bayes(pi, b, pairs):
    joint = [b[h] * math.prod(pi[h, s, a] for s, a in pairs) for h in range(len(b))]
    return np.array(joint) / sum(joint)


def entropy_given_answer(pi, b, state):
    total = 0.0
    for action in range(pi.shape[2]):
        chance = sum(b[h] * pi[h, state, action] for h in range(len(b)))
        if chance > 0:
            total -= chance * sum(p * math.log(p) for p in bayes(pi, b, [(state, action)]) if p)
    return total


def pairs_of(run):
    return list(zip(run.states, run.actions, strict=True))


@both_kinds
@pytest.mark.parametrize("smoothing", [0.0, 0.1])
@for_random_seeds(15)
def test_eq_1_is_the_entropy_of_the_candidate_given_the_answer(probabilistic, smoothing, seed):
    dense = random_task(seed, probabilistic)
    b = dense.rng.dirichlet(np.ones(len(dense.pi)))
    expected = [entropy_given_answer(dense.smoothed(smoothing), b, s) for s in dense.task.states]
    assert np.allclose(equations.conditional_entropy(dense.task, b, smoothing), expected)


def test_eq_2_breaks_ties_by_the_seed_and_not_by_index():
    posterior = np.array([0.1, 0.3, 0.3, 0.3])
    drawn = {equations.measurement(posterior, np.random.default_rng(seed)) for seed in range(30)}
    assert drawn == {1, 2, 3}


@for_random_seeds()
def test_eqs_3_and_4_give_the_mode_of_the_dirichlet_posterior(seed):
    rng = np.random.default_rng(seed)
    b, m, z = rng.dirichlet(np.ones(4)), rng.uniform(0.5, 5), rng.integers(4)
    mode = equations.map_belief(equations.concentration(b, m), z)
    assert np.allclose(mode, (m * b + np.eye(4)[z]) / (m + 1))
    density = dirichlet(m * b + 1 + np.eye(4)[z]).logpdf
    nearby = 0.99 * mode + 0.01 * rng.dirichlet(np.ones(4), 20)
    assert density(mode) >= density(nearby.T).max()


@both_kinds
@pytest.mark.parametrize("every_step", [False, True])
@for_random_seeds(15)
def test_paper_follows_algorithm_1_line_by_line(probabilistic, every_step, seed):
    dense = random_task(seed, probabilistic)
    task, rng = dense.task, dense.rng
    pi, count = dense.smoothed(0 if probabilistic else 0.05), len(dense.pi)
    taught, m, n_q, n_quizzes, n_e = int(rng.integers(count)), 3, 3, 2, 2
    options = {"m": m, "smoothing": 0.05, "every_step": every_step, "threshold": 1.0}
    options |= {"quizzes": n_quizzes, "explanations": n_e, "taught": taught}
    tutor = Tutor(task, "paper", seed, n_q, horizon=4, **options)
    b, marks = np.full(count, 1 / count), []

    def understood(run):
        return bayes(pi, b, pairs_of(run)[: None if every_step else 1])

    for _ in range(2 if count > 1 else 0):
        for _ in range(n_quizzes):
            quiz = []
            for _ in range(n_q):
                assert np.allclose(tutor.belief, b)
                state, given = tutor.next().state, bayes(pi, b, quiz)
                left = set(task.states.tolist()) - {s for s, _ in quiz}
                entropies = {s: entropy_given_answer(pi, given, s) for s in left}
                assert entropies[state] <= min(entropies.values()) + 1e-8
                quiz.append((state, int(rng.integers(pi.shape[2]))))
                tutor.answer(quiz[-1][1])
            alpha, posterior = m * b + 1, bayes(pi, b, quiz)
            likeliest = np.eye(count)[np.isclose(posterior, posterior.max(), rtol=1e-8, atol=0)]
            allowed = (likeliest - 1 + alpha) / (1 - count + alpha.sum())
            [b] = [update for update in allowed if np.allclose(update, tutor.belief)]
            marks += [task.actions[taught, s] == a for s, a in quiz]
            assert tutor.comprehension == pytest.approx(np.mean(marks))
        for _ in range(n_e):
            best = max(understood(tutor.rollout(s))[taught] for s in task.states)
            run = tutor.next()
            assert not isinstance(run, Question)
            assert understood(run)[taught] >= best - 1e-8
            b = understood(run) * np.mean(marks) + b * (1 - np.mean(marks))
            assert np.allclose(tutor.belief, b)


@both_kinds
@for_random_seeds()
def test_doubts_are_likelihood_ratios_of_whole_runs(probabilistic, seed):
    dense = random_task(seed, probabilistic, slippery=True)
    task, taught = dense.task, len(dense.pi) - 1
    table = doubts(task, taught, 5, 0.0).toarray()
    for row in range(len(task.states)):
        run = runs(task, taught, 5).explanation(row)
        chances = dense.pi[:, run.states, run.actions].prod(axis=1)
        expected = 1 - chances / chances[taught]
        assert np.allclose(table[row], expected)
        assert np.allclose(doubt_of(around(task, taught), run), np.maximum(expected, 0))


@both_kinds
@for_random_seeds()
def test_contrasts_are_total_variations(probabilistic, seed):
    dense = random_task(seed, probabilistic)
    expected = np.abs(dense.pi - dense.pi[0]).sum(axis=2).T[dense.task.states] / 2
    assert np.allclose(contrasts(dense.task, 0).toarray()[splits(dense.task, 0).of_state], expected)


@both_kinds
@for_random_seeds()
def test_information_with_several_mistakes_equals_the_dense_mixture(probabilistic, seed):
    dense = random_task(seed, probabilistic)
    task, count = dense.task, len(dense.pi)
    belief, hazards = 0.6 * dense.rng.dirichlet(np.ones(count)), dense.rng.random(count)
    expected = []
    for state in task.states:
        pulls = hazards * (dense.pi[:, state] != dense.pi[0, state]).any(axis=1)
        goes_by = belief + 0.4 * (1 - math.exp(-pulls.sum())) * pulls / (pulls.sum() or 1)
        goes_by[0] += 1 - goes_by.sum()
        before = -sum(p * math.log(p) for p in goes_by)
        expected.append(before - entropy_given_answer(dense.smoothed(0.2), goes_by, state))
    fast = information(task, 0, 0.2, belief, hazards)
    assert np.allclose(fast[splits(task, 0).of_state], expected)


@pytest.mark.parametrize("slippery", [False, True])
@for_random_seeds()
def test_run_is_possible_and_ends_only_at_the_horizon_a_loop_or_the_edge(slippery, seed):
    dense = random_task(seed, slippery=slippery)
    task = dense.task
    for start in task.states:
        run = Tutor(task, "paper", horizon=4).rollout(start)
        assert run.states[0] == start
        assert len(set(run.states)) == len(run.states) <= 4
        assert set(run.states) <= set(task.states)
        assert run.actions == tuple(task.actions[task.robot, run.states])
        assert dense.moves[run.states, run.actions, (*run.states[1:], run.end)].all()
        assert len(run.states) == 4 or run.end in run.states or run.end not in task.states
