import base64
import io
import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

from pps_core import Task, Tutor
from pps_core.domains.table.gym import gym_world, make_env
from pps_core.errors import InputError

WORLDS = [
    ("Taxi", {}, 400),
    ("FrozenLake", {}, 11),
    ("FrozenLake", {"map_name": "8x8", "is_slippery": False}, 53),
    ("CliffWalking", {}, 37),
]


def literal_values(env, discount=0.99, sweeps=1500):
    table = env.unwrapped.P
    worth = [0.0] * len(table)
    for _ in range(sweeps):
        values = [
            [
                sum(p * (r + discount * worth[n] * (not end)) for p, n, r, end in outs)
                for outs in row
            ]
            for row in (table[state].values() for state in range(len(table)))
        ]
        before, worth = worth, [max(row) for row in values]
        if before == worth:
            break
    return np.array(values)


def optimal(env):
    return gym_world(env).plan(0.99).round(6).argmax(axis=1)


def named(task, name):
    return task.actions[task.names.index(name)]


@pytest.mark.parametrize("name", ["FrozenLake", "CliffWalking"])
def test_plans_equal_literal_value_iteration(name):
    env = make_env(name, {})
    world = gym_world(env)
    assert np.allclose(world.plan(0.99)[world.live], literal_values(env)[world.live], atol=1e-6)


@pytest.mark.parametrize(("name", "options", "live"), WORLDS)
def test_an_optimal_policy_gets_a_short_list_of_distinct_mistakes(name, options, live):
    env = make_env(name, options)
    policy = optimal(env)
    task = Task.from_gymnasium(env, policy)
    assert len(task.states) == live
    assert (task.actions[task.robot] == policy).all()
    assert 6 <= len(task.names) <= 25
    assert len(np.unique(task.actions[:, task.states], axis=0)) == len(set(task.descriptions))
    assert len(set(task.names)) == len(task.names) == len(set(task.descriptions))
    assert not any(name.startswith("optimal") for name in task.names)
    for candidate, actions in enumerate(task.actions):
        assert (task.values(candidate).argmax(axis=1) == actions).all()


@pytest.mark.parametrize(("name", "options", "live"), WORLDS)
def test_demonstrations_are_possible_runs_that_stop_with_the_episode(name, options, live):
    env = make_env(name, options)
    policy, table = optimal(env), env.unwrapped.P
    task = Task.from_gymnasium(env, policy.__getitem__)
    tutor, endings = Tutor(task, horizon=40), 0
    for start in task.states[:: live // 10]:
        run = tutor.rollout(int(start))
        for state, action, after in zip(
            run.states, run.actions, (*run.states[1:], run.end), strict=True
        ):
            assert action == policy[state]
            ends = [end for _, successor, _, end in table[state][action] if successor == after]
            assert ends
            assert ends[0] == (after not in task.states)
            endings += ends[0]
    assert endings


def test_each_region_of_departure_from_the_optimal_is_one_mistake():
    env = make_env("CliffWalking", {})
    best = optimal(env)
    policy = best.copy()
    policy[[25, 26]], policy[32] = 0, 0  # steps back from the edge in two places
    task = Task.from_gymnasium(env, policy)
    assert np.flatnonzero(named(task, "optimal from state 25") != policy).tolist() == [25, 26]
    assert np.flatnonzero(named(task, "optimal from state 32") != policy).tolist() == [32]
    assert (named(task, "optimal") == best).all()
    assert task.descriptions[task.names.index("optimal from state 25")] == (
        "expects the robot to take the best route in row 3, columns 2 to 3 (Right instead of Up)"
    )


def test_the_slip_free_plan_is_optimal_on_ice_that_does_not_slip():
    slippery, firm = make_env("FrozenLake", {}), make_env("FrozenLake", {"is_slippery": False})
    task = Task.from_gymnasium(slippery, optimal(slippery))
    values = literal_values(firm)[task.states]
    chosen = values[np.arange(len(values)), named(task, "slip-free")[task.states]]
    assert np.allclose(chosen, values.max(axis=1))


def test_a_state_that_can_be_passed_and_ended_in_still_stops_the_run():
    step = {0: [(1.0, 1, -1, False)], 1: [(1.0, 1, 5, True)]}
    env = SimpleNamespace(P={0: step, 1: {0: [(1.0, 0, -1, False)], 1: [(1.0, 1, -1, False)]}})
    task = Task.from_gymnasium(env, [1, 0])
    run = Tutor(task).rollout(1)
    assert (run.states, task.view.frame(run.end).caption) == ((1, 0), "State 1")
    assert run.end not in task.states


@pytest.mark.parametrize("name", ["Taxi", "FrozenLake", "CliffWalking"])
def test_pictures_are_the_environments_own_and_leave_it_untouched(name, monkeypatch):
    env = make_env(name, {})
    env.reset(seed=0)
    before = dict(vars(env.unwrapped))
    task = Task.from_gymnasium(env, optimal(env))
    states = task.states[:8].tolist()
    with ThreadPoolExecutor(4) as pool:
        frames = list(pool.map(task.view.frame, states))
    assert all(value is before[key] for key, value in vars(env.unwrapped).items())
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    env.unwrapped.render_mode = "rgb_array"
    for state, frame in zip(states, frames, strict=True):
        env.unwrapped.s = state
        drawn = Image.open(io.BytesIO(base64.b64decode(frame.image.split(",")[1]))).convert("RGB")
        assert np.abs(np.asarray(drawn, dtype=int) - env.unwrapped.render()).mean() < 2
    env.close()


def test_a_drawn_task_can_be_sent_to_a_worker_process():
    task = Task.from_gymnasium(make_env("FrozenLake", {}), [1] * 16)
    sent = pickle.loads(pickle.dumps(task))
    assert (sent.values(1) == task.values(1)).all()
    assert sent.view.frame(3).caption == "State 3"


def test_drawing_is_silent_and_leaves_sigterm_deadly():
    code = (
        "import os, gymnasium; from pps_core import Task;"
        "task = Task.from_gymnasium(gymnasium.make('FrozenLake-v1'), [0] * 16);"
        "assert task.view.frame(1).image and 'SDL_VIDEODRIVER' not in os.environ;"
        "os.kill(os.getpid(), 15); print('alive')"
    )
    env = {key: value for key, value in os.environ.items() if not key.startswith("SDL")}
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, env=env)
    assert (done.returncode, done.stdout, done.stderr) == (-15, "", "")


@pytest.mark.parametrize(
    ("policy", "message"),
    [
        ([0] * 12, r"shape \(16,\).*missing states: 12, 13, 14, 15"),
        ([0, 7, *[0] * 14], r"no action \(0 to 3\) for 1 of the 11 states .*: 1$"),
        ([0.5] * 16, "no action"),
        (["left"] * 16, "array of numbers"),
        (np.full((16, 4), np.nan), "no finite action values"),
        ({0: 1}.get, "missing states: 1, 2, 3, 4, 6 and 5 more"),
        ({0: 1}.__getitem__, "no action for state 1: KeyError"),
        (lambda state: [1, 2], "one action or 4 action values"),
    ],
)
def test_a_bad_policy_is_refused_with_examples(policy, message):
    with pytest.raises(InputError, match=message):
        Task.from_gymnasium(make_env("FrozenLake", {}), policy)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({0: {0: [(1.0, 3, 0, False)]}}, r"P\[0\]\[0\] .* next states from 0 to 0"),
        ({0: {0: [(0.5, 0, 0, False)]}}, "sum to 1, not 0.5"),
        ({1: {}}, "numbered from 0"),
        ([[[]]] * 1_000_001, "over the limit of 1,000,000"),
    ],
    ids=["range", "sum", "numbering", "size"],
)
def test_a_bad_transition_table_is_refused(table, message):
    with pytest.raises(InputError, match=message):
        Task.from_gymnasium(SimpleNamespace(P=table), [0])


def test_an_environment_without_a_table_is_refused():
    with pytest.raises(InputError, match="CartPoleEnv has no transition table"):
        Task.from_gymnasium(make_env("CartPole", {}), [0])
