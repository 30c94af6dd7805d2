import numpy as np
import pytest
from scipy import stats

from pps_core import InputError, estimates
from pps_core.simulation import presentation
from pps_core.simulation.comparison import compare
from pps_core.simulation.lessons import Schedule, teach
from pps_core.simulation.teachers import Teacher


def teachers(*labels):
    return [Teacher.parse(label) for label in labels]


def test_intervals_agree_with_scipy():
    sample = np.random.default_rng(0).normal(10, 2, size=12)
    found = estimates.mean(sample)
    expected = stats.t.interval(0.95, 11, sample.mean(), stats.sem(sample))
    assert (found.low, found.high) == pytest.approx(expected)
    found = estimates.share([True] * 3 + [False] * 17)
    assert (found.low, found.high) == pytest.approx(
        stats.binomtest(3, 20).proportion_ci(0.95, "wilson")
    )


def test_a_ratio_resamples_pairs_together():
    references = np.arange(1.0, 30.0)
    found = estimates.ratio(references / 4, references)
    assert (found.low, found.value, found.high) == pytest.approx((0.25, 0.25, 0.25))


def test_the_oracle_is_the_limit(corridor):
    methods = teachers("oracle", "set_cover", "random", "trace")
    oracle, *others = compare(
        corridor, methods, ["slow"], range(6), Schedule(questions=8, horizon=4)
    )
    for other in others:
        pairs = zip(oracle.outcomes, other.outcomes, strict=True)
        assert all(best.demonstrations <= rest.demonstrations for best, rest in pairs)


def test_results_do_not_depend_on_the_number_of_processes(corridor):
    arguments = corridor, teachers("highlights"), ["one_mistake"], range(5), Schedule()
    assert compare(*arguments, jobs=2) == compare(*arguments, jobs=1)


def test_unfinished_runs_are_counted_and_marked(corridor):
    plan = Schedule(questions=0, demonstrations=7)
    results = compare(corridor, teachers("set_cover"), ["never_learns"], range(3), plan)
    assert results[0].unfinished == 3
    assert ">7.0" in presentation.table(results, plan)


def test_a_teacher_that_stops_too_soon_is_blamed_and_sent_back(corridor):
    hasty = Teacher.parse("generic:threshold=0")
    outcome = teach(corridor, hasty, "one_mistake", 0, Schedule())
    assert outcome.passed_wrong and not outcome.right_at_end
    assert outcome.finished and outcome.demonstrations > 0


def test_only_a_teacher_that_uses_answers_pays_for_questions(corridor):
    asking, silent = (
        teach(corridor, teacher, "one_mistake", 0, Schedule(questions=8))
        for teacher in teachers("paper", "set_cover")
    )
    assert asking.seconds == (8 * 8 + 45) * asking.demonstrations
    assert silent.seconds == 45 * silent.demonstrations


@pytest.mark.parametrize(
    ("label", "message"),
    [
        ("setcover", "did you mean 'set_cover'"),
        ("paper:m", "every_step=true"),
        ("paper:m=[", "got"),
    ],
)
def test_a_badly_written_method_says_how_to_fix_it(label, message):
    with pytest.raises(InputError, match=message):
        Teacher.parse(label)
