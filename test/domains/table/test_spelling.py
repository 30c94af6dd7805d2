"""A table's states and actions are read as they are spelt, or refused; never guessed."""

import pytest

from pps_core import load_task
from pps_core.errors import InputError
from pps_core.spelling import match

RING = "state,action,next_state\n" + "".join(
    f"{state},{action},{(state + action + 1) % 4}\n" for state in range(4) for action in range(4)
)
TURNS = ["turn -90", "back", "turn 90", "ahead"]


@pytest.fixture
def load(tmp_path):
    def load(policy, transitions=RING, actions=None):
        (tmp_path / "t.csv").write_text(transitions)
        (tmp_path / "p.csv").write_text(policy)
        named = f"actions: [{actions}]" * bool(actions)
        (tmp_path / "task.yaml").write_text(f"transitions: t.csv\npolicy: p.csv\n{named}")
        return load_task(tmp_path / "task.yaml")

    return load


def column(*actions):
    return "state,action\n" + "".join(f"{s},{action}\n" for s, action in enumerate(actions))


def taught(task):
    return [task.choices[action].label for action in task.actions[task.robot, task.states]]


@pytest.mark.parametrize(
    ("word", "valid", "meant"),
    [
        ("turn -90", TURNS, "turn -90"),
        ("Turn_-90", TURNS, "turn -90"),
        ("turn \N{MINUS SIGN}90", TURNS, "turn -90"),
        ("TURN_90", TURNS, "turn 90"),
        ("turn-90", TURNS, None),
        ("turn -90", ["turn 90"], None),
        ("turn 90", ["turn -90"], None),
        ("-.5", [".5"], None),
        ("Zone-1", ["zone 1"], "zone 1"),
        ("a", ["A", "a"], "a"),
        ("Go_on", ["go on", "go_on"], "go_on"),
        ("go-on", ["go on", "go_on"], None),
    ],
)
def test_exact_spelling_wins_and_a_loose_match_must_be_the_only_one(word, valid, meant):
    assert match(word, valid) == match(word, valid[::-1]) == meant


def test_a_minus_sign_is_part_of_an_actions_name(load):
    assert taught(load(column(*TURNS), actions=", ".join(TURNS))) == TURNS
    values = "state,turn 90,ahead,back,Turn -90\n" + "".join(f"{s},0,0,0,1\n" for s in range(4))
    assert taught(load(values, actions=", ".join(TURNS))) == ["turn -90"] * 4


@pytest.mark.parametrize(("one", "other"), [('"(0, 1)"', '"(0, -1)"'), ("a", "A"), ("x_o", "x-o")])
def test_states_that_are_spelt_alike_stay_apart(load, one, other):
    steps = [(one, "go", other), (one, "wait", one), (other, "go", one), (other, "wait", other)]
    table = "state,action,next_state\n" + "".join(",".join(step) + "\n" for step in steps)
    task = load(f"state,action\n{other},wait\n{one},go\n", table)
    assert [task.view.frame(s).caption for s in task.states] == [one.strip('"'), other.strip('"')]
    assert taught(task) == ["go", "wait"]


def test_an_end_is_not_taken_for_the_state_of_the_opposite_sign(load):
    table = "state,action,next_state,terminated\nx 1,go,x -1,yes\nX_1,Wait,x 1,no\n"
    task = load("state,action\nx 1,go\n", table)
    assert task.view.locate({"state": "x -1"}) == 1 and task.states.tolist() == [0]


@pytest.mark.parametrize(
    ("actions", "cells", "meant"),
    [
        ("1, 2, 3, 4", (0, 1, 2, 3), ["1", "2", "3", "4"]),
        ("1, 2, 3, 4", (4, 1, "2.0", 3), ["4", "1", "2", "3"]),
        ("-1, 0, 1, stop", (1, "stop", 0, 0), ["1", "stop", "0", "0"]),
        ("1, 2, 3, 4", (1, 1, 2, 3), None),
        ("1, 2, 3, 4", (0, 1, 2, 4), None),
    ],
)
def test_a_column_holds_names_or_indexes_and_never_both(load, actions, cells, meant):
    if meant:
        assert taught(load(column(*cells), actions=actions)) == meant
    else:
        with pytest.raises(InputError, match=r"p\.csv, line \d: action: 1 could be a name"):
            load(column(*cells), actions=actions)


def test_a_header_that_could_be_names_or_indexes_is_refused(load, tmp_path):
    values = "state,0,1,2,3\n" + "".join(f"{s},0,0,0,1\n" for s in range(4))
    assert taught(load(values, actions="1, 2, 3, 4")) == ["4"] * 4
    (tmp_path / "task.yaml").write_text("gymnasium: Taxi\npolicy: p.csv\nactions: [5,4,3,2,1,0]")
    (tmp_path / "p.csv").write_text("state,0,1,2,3,4,5\n0,1,0,0,0,0,0")
    with pytest.raises(InputError, match="the header could hold the actions' names"):
        load_task(tmp_path / "task.yaml")
