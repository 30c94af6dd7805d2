import pickle
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from random_tasks import for_random_seeds, random_task

import pps_core
from pps_core import InputError, Task, likelihood

MOVES = [[0, 1], [2, 0], [2, 1]]
POLICIES = [[0, 1, 0], [1, 1, 0]]


def changed(array, place, value):
    array = np.array(array, dtype=float)
    array[place] = value
    return array


CHANCES, ONE_HOT = np.eye(3)[np.array(MOVES)], np.eye(2)[np.array(POLICIES)]


@pytest.mark.parametrize(
    ("name", "given", "message"),
    [
        ("transitions", [0, 1, 2], r"has shape \(3,\)"),
        ("transitions", np.zeros((3, 0), int), r"has shape \(3, 0\)"),
        ("transitions", np.ones((3, 2, 4)) / 4, r"has shape \(3, 2, 4\)"),
        ("transitions", [[0, 1], [2], [2, 1]], "rows of equal length"),
        ("transitions", None, "array of numbers"),
        ("transitions", [[0, 1], [3, 0], [2, 1]], r"\[1, 0\] is 3; use a state from 0 to 2"),
        ("transitions", [[0, -1], [2, 0], [2, 1]], r"\[0, 1\] is -1"),
        ("transitions", changed(MOVES, (2, 1), 0.5), r"\[2, 1\] is 0.5"),
        ("transitions", changed(CHANCES, (1, 1, 2), np.nan), r"\[1, 1, 2\] is NaN"),
        ("transitions", changed(CHANCES, (1, 1, 2), 0.2), r"\[1, 1\] sums to 1.2"),
        ("candidates", [0, 1, 0], r"has shape \(3,\).*\(K, 3\)"),
        ("candidates", np.zeros((0, 3), int), "K at least 1"),
        ("candidates", np.ones((2, 3, 4)) / 4, r"has shape \(2, 3, 4\)"),
        ("candidates", [["a", "b", "c"]], "array of numbers"),
        ("candidates", [[0, 1, 0], [1, 2, 0]], r"\[1, 1\] is 2; use an action from 0 to 1"),
        ("candidates", changed(POLICIES, (1, 2), np.nan), r"\[1, 2\] is NaN"),
        ("candidates", changed(ONE_HOT, (1, 0), [-0.5, 1.5]), r"\[1, 0, 0\] is -0.5"),
        ("candidates", changed(ONE_HOT, (1, 2), 0), r"\[1, 2\] sums to 0"),
        ("robot", 2, "is 2; use a candidate from 0 to 1"),
        ("robot", -1, "is -1"),
        ("robot", 0.5, "is 0.5"),
        ("states", [], "is empty"),
        ("states", [0, 3], r"\[1\] is 3"),
        ("states", [True, False, True], "is a mask"),
        ("states", [[0], [1]], "flat list"),
        ("values", np.zeros((2, 3)), r"expected \(K, S, A\) = \(2, 3, 2\)"),
        ("values", changed(ONE_HOT, (0, 1, 1), np.nan), r"\[0, 1, 1\] is NaN"),
        ("values", changed(ONE_HOT, (0, 1, 1), np.inf), r"\[0, 1, 1\] is inf"),
    ],
)
def test_bad_array_is_refused_by_name(name, given, message):
    with pytest.raises(InputError, match=f"^{name}.*{message}"):
        Task.from_arrays(**{"transitions": MOVES, "candidates": POLICIES, name: given})


@pytest.mark.parametrize("kind", [np.int8, np.uint8, np.uint64, np.float32, bool])
def test_actions_of_any_numeric_type_give_the_same_task(kind):
    task = Task.from_arrays(np.array(MOVES, float), np.array(POLICIES, kind), states={2, 0})
    assert (task.actions.tolist(), task.states.tolist()) == (POLICIES, [0, 2])


@pytest.mark.parametrize("probabilistic", [False, True])
@for_random_seeds()
def test_compact_storage_gives_back_the_arrays(probabilistic, seed):
    dense = random_task(seed, probabilistic, slippery=True)
    task = dense.task
    assert np.array_equal(task.actions, dense.pi.argmax(axis=2))
    for candidates in task.candidates, task.candidates.around(len(dense.pi) - 1):
        rebuilt = [candidates.probabilities(state) for state in range(len(dense.moves))]
        assert np.array_equal(np.stack(rebuilt, axis=1), dense.pi)
    outcomes = np.eye(len(dense.moves))[task.dynamics.successors]
    assert np.allclose(np.einsum("sab,sabt->sat", task.dynamics.chances, outcomes), dense.moves)


def test_identical_candidates_merge_with_a_warning_and_keep_their_values():
    values = np.arange(18.0).reshape(3, 3, 2)
    with pytest.warns(UserWarning, match="candidate 0 into candidate 2"):
        task = Task.from_arrays(MOVES, [*POLICIES, POLICIES[0]], robot=2, values=values)
    task = pickle.loads(pickle.dumps(task))
    assert task.actions.tolist() == POLICIES[::-1]
    assert np.array_equal(task.values(task.robot), values[2])


@pytest.mark.parametrize("arrays", [(MOVES, POLICIES), (CHANCES, ONE_HOT)])
def test_later_changes_to_the_callers_arrays_do_not_reach_the_task(arrays):
    moves, policies = (np.array(array) for array in arrays)
    states, values = np.arange(3), np.ones((2, 3, 2))
    task = Task.from_arrays(moves, policies, states=states, values=values)
    for array in moves, policies, states, values:
        array[:] = 0
    assert task.actions.tolist() == POLICIES
    assert task.dynamics.successors[..., 0].tolist() == MOVES
    assert (task.states.tolist(), task.values(1).min()) == ([0, 1, 2], 1)


def test_local_mistakes_take_far_less_memory_than_their_table():
    policies = np.zeros((400, 20_000), dtype=np.int8)
    policies[np.arange(400), np.arange(400)] = 1
    tracemalloc.start()
    Task.from_arrays(np.zeros((20_000, 2), int), policies)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < policies.nbytes / 4


@pytest.mark.parametrize("rule", likelihood.RULES)
@for_random_seeds(5)
def test_likelihood_rule_sets_the_probabilities_and_keeps_the_actions(rule, seed):
    task = random_task(seed).task
    expected = likelihood.RULES[rule]([task.values(k) for k in range(len(task.candidates))])
    ruled = task.with_likelihood(rule)
    assert np.array_equal(ruled.actions, task.actions)
    for state in task.states:
        assert np.allclose(ruled.candidates.probabilities(state), expected[:, state])


def test_likelihood_rule_says_what_it_lacks():
    with pytest.raises(InputError, match="needs action values"):
        Task.from_arrays(MOVES, POLICIES).with_likelihood("ratio")
    with pytest.raises(InputError, match="did you mean 'exp_rank'"):
        Task.from_arrays(MOVES, POLICIES, values=ONE_HOT).with_likelihood("exprank")


def test_importing_the_package_loads_no_library_but_numpy_and_scipy():
    code = "import sys, pps_core; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    heavy = {"yaml", "jsonschema", "PIL", "pandas", "matplotlib", "aiohttp", "click", "joblib"}
    assert heavy.isdisjoint(loaded)
    assert all(hasattr(pps_core, name) for name in pps_core.__all__)
