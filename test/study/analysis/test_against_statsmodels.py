"""Paired comparisons and power, against a library that shares no code with ours."""

import math
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from click.testing import CliRunner
from statsmodels.stats.anova import anova_lm
from statsmodels.stats.power import TTestIndPower, TTestPower
from statsmodels.stats.weightstats import DescrStatsW

from pps_core.cli import main
from pps_core.study.analysis.power import Family
from pps_core.study.analysis.report import statistics

EXAMPLE = Path(__file__).parents[3] / "examples/two_robots/study.yaml"


def power(*arguments):
    return CliRunner().invoke(main, ["power", *map(str, arguments)])


def test_paired_test_and_its_adjustment_for_order():
    cells = [0] * 9 + [1] * 4 + [2] * 6
    gaps = np.random.default_rng(0).normal(4, 10, 19) + 8 * np.array(cells)
    found, theirs = statistics.paired(gaps.tolist(), cells), DescrStatsW(gaps, ddof=1)
    t, p, _ = theirs.ttest_mean()
    assert (found.p, found.effect.value) == pytest.approx((p, t / math.sqrt(19)))
    assert (found.difference.low, found.difference.high) == pytest.approx(theirs.tconfint_mean())
    fit = smf.ols("gap ~ C(cell, Sum)", pd.DataFrame({"gap": gaps, "cell": cells})).fit()
    expected = fit.params["Intercept"], *fit.conf_int().loc["Intercept"]
    assert tuple(vars(found.adjusted).values()) == pytest.approx(expected)


def test_signed_rank_test_of_a_worked_example():
    # Of the 32 ways to sign ranks 1 to 5, four have a sum of at most 1 on either side.
    assert statistics.paired([-1, 2, 3, 4, 5, 0], [0] * 6).rank_p == pytest.approx(4 / 32)


@pytest.mark.parametrize("gaps", [[], [3], [0, 0], [0.1] * 3])
def test_too_few_pairs_give_no_test(gaps):
    assert math.isnan(statistics.paired(gaps, range(len(gaps))).p)


def test_cronbachs_alpha_is_hoyts_from_an_analysis_of_variance():
    rng = np.random.default_rng(0)
    points = rng.normal(size=(12, 1)) + rng.normal(size=(12, 4))
    long = pd.DataFrame(points).stack().rename_axis(["person", "item"]).reset_index(name="y")
    squares = anova_lm(smf.ols("y ~ C(person) + C(item)", long).fit()).mean_sq
    expected = 1 - squares["Residual"] / squares["C(person)"]
    assert statistics.alpha(points.tolist()) == pytest.approx(expected)


@pytest.mark.parametrize(("effect", "comparisons"), [(0.2, 1), (0.5, 3), (1.1, 1)])
@pytest.mark.parametrize("within", [False, True])
def test_power_people_and_effect(effect, comparisons, within):
    family = Family(within, comparisons, correlation=0.7)
    theirs, scale = (TTestPower(), math.sqrt(0.6)) if within else (TTestIndPower(), 1)
    asked = {"alpha": 0.05 / comparisons, "power": 0.9}
    each = family.needed(effect, 0.05, 0.9)
    assert each == math.ceil(theirs.solve_power(effect / scale, **asked))
    assert family.power(effect, 9, 0.05) == pytest.approx(
        theirs.power(effect / scale, 9, asked["alpha"])
    )
    least = family.detectable(each, 0.05, 0.9)
    assert theirs.power(least / scale, each, asked["alpha"]) == pytest.approx(0.9)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ((), "0.5 SD is found with power 0.80 if 128 people finish, 64 in each of 2 arms"),
        (("--within", "--effect", 5, "--sd", 10, "--lost", 0.15), "34 people finish. Recruit 40"),
        (("--people", 128), "0.499 SD is found with power 0.80"),
        (("--people", 10**7, "--effect", 1000), "power 1.00"),
        (("paper", "--effect", 0.8), "shared by 4 comparisons.*if 74 people"),
        ((EXAMPLE, "--effect", 0.5), "^Between conditions.*0.05:.*if 36 people"),
    ],
)
def test_the_command_plans_for_the_design(arguments, said):
    assert re.search(said, power(*arguments).output, re.S)


@pytest.mark.parametrize("arguments", [["quick"], ["--people", 3], ["--effect", "nan"]])
def test_the_command_says_what_it_cannot_plan(arguments):
    result = power(*arguments)
    assert result.exit_code and "Error: " in result.output
