import math

import numpy as np
import pytest
from scipy import stats

from pps_core.study.analysis.report import statistics


def test_welch_test_equals_scipys():
    rng = np.random.default_rng(0)
    first, second = rng.normal(80, 5, 9).tolist(), rng.normal(70, 15, 14).tolist()
    expected = stats.ttest_ind(first, second, equal_var=False).pvalue
    assert statistics.contrast(first, second).p == pytest.approx(expected)


def test_hedges_g_of_a_worked_example():
    # Means 4 and 2, each with deviation 2: d = 1, and the correction is 1 - 3 / 15.
    assert statistics.contrast([2, 4, 6], [0, 2, 4]).effect.value == pytest.approx(0.8)


def test_intervals_cover_the_truth_95_times_in_100():
    rng = np.random.default_rng(0)
    covered = []
    for first, second in zip(
        rng.normal(8, 10, (300, 15)), rng.normal(0, 10, (300, 15)), strict=True
    ):
        found = statistics.contrast(first.tolist(), second.tolist())
        truths = (statistics.mean(first.tolist()), 8), (found.difference, 8), (found.effect, 0.8)
        covered.append([estimate.low < truth < estimate.high for estimate, truth in truths])
    assert np.mean(covered, axis=0) == pytest.approx(0.95, abs=0.03)


def test_holm_corrects_only_the_tests_that_were_made():
    corrected = statistics.holm([0.04, math.nan, 0.01, 0.03])
    assert corrected == pytest.approx([0.06, math.nan, 0.03, 0.06], nan_ok=True)


@pytest.mark.parametrize(("first", "second"), [([], [1, 2]), ([5], [1, 2]), ([0.1] * 3, [0.7] * 3)])
def test_too_little_data_gives_no_test(first, second):
    found = statistics.contrast(first, second)
    assert math.isnan(found.p)
    assert math.isnan(found.effect.value)
