import json

import numpy as np
import pytest
from click.testing import CliRunner

from pps_core import likelihood, load_task
from pps_core.cli import main
from pps_core.inference.candidates import SLIP_SHARES, infer

CELLS = np.arange(60)


@pytest.fixture(scope="module")
def rescue():
    return load_task("rescue")


def run(tmp_path, task, text, *options):
    (tmp_path / "log.csv").write_text(text, encoding="utf-8")
    return CliRunner().invoke(main, ["infer", task, str(tmp_path / "log.csv"), *options])


@pytest.mark.parametrize("rule", likelihood.RULES)
def test_the_posterior_is_the_literal_one_under_each_rule(corridor, rule):
    rng = np.random.default_rng(0)
    states, actions = rng.integers(12, size=25), rng.integers(2, size=25)
    chances = likelihood.RULES[rule]([corridor.values(k) for k in range(10)])[:, states, actions].T
    joint = np.hstack([(1 - slip) * chances + slip / 3 for slip in 0.3 * SLIP_SHARES])
    expected = likelihood.posterior(joint, memory=0.9).reshape(-1, 10).sum(axis=0)
    assert infer(corridor, states, actions, rule, 0.9).posterior == pytest.approx(expected)


def test_a_candidate_is_named_through_slips(rescue):
    rng = np.random.default_rng(0)
    states = rng.choice(rescue.states, 300)
    actions = np.where(rng.random(300) < 0.25, rng.integers(5, size=300), rescue.actions[7, states])
    found = infer(rescue, states, actions)
    assert found.posterior[7] > 0.99 and found.fits


def test_random_actions_fit_no_candidate(rescue):
    rng = np.random.default_rng(0)
    assert not infer(rescue, rng.choice(rescue.states, 40), rng.integers(5, size=40)).fits


def test_one_state_that_is_always_wrong_fits_no_candidate(corridor):
    actions = np.where(CELLS == 0, 2, corridor.actions[0])
    assert infer(corridor, CELLS, actions).fits
    assert not infer(corridor, np.tile(CELLS, 10), np.tile(actions, 10)).fits


def test_fading_memory_names_the_later_policy(corridor):
    states, actions = np.tile(CELLS, 8), corridor.actions[[2] * 6 + [5] * 2].ravel()
    assert infer(corridor, states, actions).posterior.argmax() == 2
    assert infer(corridor, states, actions, memory=0.98).posterior.argmax() == 5


def test_places_and_labels_read_as_numbers_do(tmp_path, rescue):
    place = {"at": [3, 3], "present": ["fire", "first_aid"]}
    east = [choice.label for choice in rescue.choices].index("Move east")
    numbers = f"state,action\n{rescue.view.locate(place)},{east}\n"
    expected = json.loads(run(tmp_path, "rescue", numbers, "--json").output)
    for action in ("MOVE EAST", "East"):
        words = f"X;Y;Present;Action\n3;3,0;Fire + first aid;{action}\n"
        assert json.loads(run(tmp_path, "rescue", words, "--json").output) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x,y,heading,action\n1,1,north,forward\n", "no column is named 'facing'"),
        ("x,y,facing,action\n1,1,up,forward\n", "line 2: place: unknown direction 'up'"),
        ("state,action\n400,1\n", "line 2: state: expected a whole number from 0 to 399"),
        ("state,action\n44,jump\n", "line 2: action: unknown action 'jump'"),
    ],
)
def test_a_bad_log_names_its_place_and_the_fix(tmp_path, text, message):
    result = run(tmp_path, "navigation", text)
    assert result.exit_code == 1 and message in result.output
