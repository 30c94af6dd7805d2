import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy.stats import rankdata

from pps_core import likelihood
from pps_core.errors import InputError

LAX, STRICT, FAIR = range(3)
NOTHING = 0
NO_PREFERENCE = [[0.9, 0.9, 0.6, 0.4], [0.7, 0.2, 0.8, 0.4], [0.3, 0.6, 0.75, 0.4]]
NO_CLOSENESS = [[0.9, 0.8, 0.6, 0.4], [0.86, 0.89, 0.88, 0.87], [0.3, 0.9, 0.7, 0.65]]

tables = arrays(float, array_shapes(max_dims=3), elements=st.integers(-4, 4).map(float))
each_rule = pytest.mark.parametrize("rule", likelihood.RULES.values())
quick = settings(derandomize=True, max_examples=40, deadline=None)


def test_schoolyard_numbers_are_those_of_the_slides():
    strict = [0.75, 0.5, 0.6, 0.3]
    assert likelihood.ratio(strict)[0] == pytest.approx(0.349, abs=5e-4)
    assert likelihood.linear_rank(strict)[0] == pytest.approx(0.4)
    assert likelihood.exp_rank(strict)[0] == pytest.approx(0.644, abs=5e-4)


def test_ratio_misses_the_lax_teacher_and_softmax_finds_her():
    by_ratio = likelihood.ratio(NO_PREFERENCE)[:, NOTHING]
    assert by_ratio[[LAX, STRICT]] == pytest.approx([0.321, 0.333], abs=5e-4)
    assert likelihood.posterior([by_ratio] * 20)[LAX] < 0.5
    assert likelihood.posterior([likelihood.softmax(NO_PREFERENCE)[:, NOTHING]] * 20)[LAX] > 0.99


@pytest.mark.parametrize("rule", [likelihood.linear_rank, likelihood.exp_rank])
def test_ranks_cannot_tell_a_near_miss_from_a_blunder(rule):
    assert rule(NO_CLOSENESS)[STRICT] == pytest.approx(rule(NO_CLOSENESS)[FAIR])


def test_softmax_keeps_closeness_and_prefers_the_best_action():
    chances = likelihood.softmax(NO_CLOSENESS)
    assert chances[STRICT, NOTHING] > 100 * chances[FAIR, NOTHING]
    assert (chances.argmax(axis=1) == np.argmax(NO_CLOSENESS, axis=1)).all()


def test_softmax_ignores_the_zero_and_the_unit_of_the_values():
    costs = 250 * np.array(NO_CLOSENESS) - 1000
    assert likelihood.softmax(costs) == pytest.approx(likelihood.softmax(NO_CLOSENESS))


@each_rule
@quick
@given(tables)
def test_a_better_action_is_more_probable(rule, values):
    chances = rule(values)
    assert chances.sum(axis=-1) == pytest.approx(1)
    order = np.sign(values[..., None] - values[..., None, :])
    assert (np.sign(chances[..., None] - chances[..., None, :]) == order).all()


@quick
@given(tables)
def test_equal_values_share_their_mean_rank(values):
    ranks = rankdata(values, axis=-1)
    assert likelihood.linear_rank(values) == pytest.approx(ranks / ranks.sum(-1, keepdims=True))


@each_rule
@pytest.mark.filterwarnings("error")
def test_many_actions_and_huge_values_do_not_overflow(rule):
    assert rule(np.arange(5000.0) * 1e304).sum() == pytest.approx(1)


@each_rule
@pytest.mark.filterwarnings("error")
def test_an_impossible_action_changes_nothing_for_the_others(rule):
    assert rule([-3, -np.inf, -1, -2]) == pytest.approx(np.insert(rule([-3, -1, -2]), 1, 0))
    assert rule([-np.inf, -np.inf]) == pytest.approx([0.5, 0.5])


@each_rule
def test_nan_is_refused_with_its_place(rule):
    with pytest.raises(InputError, match=r"values\[1, 0\] is NaN"):
        rule([[1, 2], [np.nan, 2]])


def test_posterior_is_bayes_rule_and_survives_a_long_log():
    assert likelihood.posterior([[0.2, 0.6]], prior=[0.75, 0.25]) == pytest.approx([0.5, 0.5])
    assert likelihood.posterior([[0.01, 0.02]] * 5000) == pytest.approx([0, 1])


def test_fading_memory_follows_a_change_of_model():
    seen = [[0.8, 0.2]] * 30 + [[0.2, 0.8]] * 10
    assert likelihood.posterior(seen)[0] > 0.99
    assert likelihood.posterior(seen, memory=0.8)[1] > 0.95


def test_actions_that_no_model_allows_are_refused():
    with pytest.raises(InputError, match="no model allows"):
        likelihood.posterior([[0, 1], [1, 0]])
