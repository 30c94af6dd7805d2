from dataclasses import replace

import numpy as np
import pytest

from pps_core import InputError, Tutor

BASELINES = ["random", "highlights", "highlights_div", "disagreements", "set_cover"]


def refuted(task, run, taught=0):
    states = list(run.states)
    return set(np.flatnonzero((task.actions[:, states] != task.actions[taught, states]).any(1)))


@pytest.mark.parametrize("method", BASELINES)
def test_answers_never_change_what_a_baseline_shows(corridor, method):
    quizzed, alone = Tutor(corridor, method, seed=3), Tutor(corridor, method, seed=3)
    for _ in range(5):
        for _ in range(4):
            quizzed.ask()
            quizzed.answer(0)
        assert quizzed.show() == alone.show()


@pytest.mark.parametrize("method", BASELINES)
def test_a_baseline_goes_on_correcting_everyone_after_its_list_ends(corridor, method):
    tutor = Tutor(corridor, method, horizon=8)
    shown = [tutor.show() for _ in range(120)]
    assert set().union(*(refuted(corridor, run) for run in shown[60:])) == set(range(1, 10))


@pytest.mark.parametrize("method", BASELINES)
def test_a_retracted_demonstration_is_chosen_again(corridor, method):
    tutor = Tutor(corridor, method)
    tutor.show()
    second = tutor.show()
    tutor.retract()
    assert tutor.show() == second


@pytest.mark.parametrize("method", ["highlights", "highlights_div", "disagreements"])
def test_a_baseline_that_needs_values_says_so(corridor, method):
    with pytest.raises(InputError, match="needs action values"):
        Tutor(replace(corridor, values=None), method)


def test_set_cover_always_refutes_the_most_that_are_left(corridor):
    tutor, left = Tutor(corridor, "set_cover", horizon=8), set(range(1, 10))
    options = [refuted(corridor, tutor.rollout(state)) for state in range(60)]
    while left:
        assert not tutor.mastered
        covered = refuted(corridor, tutor.show()) & left
        assert len(covered) == max(len(option & left) for option in options)
        left -= covered


def test_set_cover_starts_anew_after_a_software_update(corridor):
    tutor = Tutor(corridor, "set_cover", taught=4)
    for _ in range(3):
        tutor.show()
    tutor.teach(0)
    assert len(refuted(corridor, tutor.show())) == 3


def test_highlights_centres_the_most_important_state_not_yet_seen(corridor):
    tutor = Tutor(corridor, "highlights", horizon=3)
    assert [tutor.show().states for _ in range(2)] == [(29, 30, 31), (32, 33, 34)]


def test_diverse_highlights_skips_an_important_state_near_one_shown(corridor):
    tutor = Tutor(corridor, "highlights_div", horizon=3)
    assert [tutor.show().states[1] for _ in range(2)] == [30, 59]


def test_disagreements_starts_where_the_old_policy_parts_from_the_new(corridor):
    tutor = Tutor(corridor, "disagreements", taught=4)
    tutor.teach(0)
    assert {tutor.show().states[0] for _ in range(6)} == {21, 22}
