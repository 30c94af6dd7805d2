import io
import zipfile
from pathlib import Path

import numpy as np
import pytest

from pps_core import load_task
from pps_core.errors import InputError
from pps_core.inference.logs import read_log

EXAMPLES = Path(__file__).parents[3] / "examples"
POLICY = np.array([0, 3, 3, 3, 0, 0, 0, 0, 3, 1, 0, 0, 0, 2, 1, 0])
VALUES = np.eye(4)[POLICY] + 0.25
ENDS = [5, 7, 11, 12, 15]
WORDS = "left", "DOWN", "Right", "up"
CORRIDOR = "state,action,next_state\n0,0,0\n0,1,1\n1,0,0\n1,1,2\n"


def rows(header, lines):
    return "\n".join([header, *lines])


@pytest.fixture
def load(tmp_path):
    def load(text, files=(), allow_code=False):
        for name, content in dict(files).items():
            (tmp_path / name).write_text(content)
        (tmp_path / "task.yaml").write_text(text)
        return load_task(tmp_path / "task.yaml", allow_code=allow_code)

    return load


@pytest.mark.parametrize(
    "table",
    [
        rows("state,action", (f"{s},{a}" for s, a in enumerate(POLICY))),
        rows("My lake\n\nAction;State", (f"{WORDS[a]};{s}" for s, a in enumerate(POLICY))),
        rows("state,action,value", (f"{s},{a},{v}" for (s, a), v in np.ndenumerate(VALUES))),
        rows(
            "state,Q3,Q2,Q1,Q0", (f"{s},{d},{c},{b},{a}" for s, (a, b, c, d) in enumerate(VALUES))
        ),
        rows(
            "state;left;down;right;up",
            (f"{s};{';'.join(map(str, q))}".replace(".", ",") for s, q in enumerate(VALUES)),
        ),
        rows(",0,1,2,3", (f"{s},{a},{b},{c},{d}" for s, (a, b, c, d) in enumerate(VALUES))),
        rows("Unnamed: 0,action", (f"{s},{a}.0" for s, a in enumerate(POLICY))),
    ],
    ids=["numbers", "words", "long", "wide", "decimal commas", "pandas", "pandas twice"],
)
def test_every_form_of_table_gives_the_same_policy(load, table):
    task = load("gymnasium: frozenlake\npolicy: p.csv", {"p.csv": table})
    assert (task.actions[task.robot] == POLICY).all()


@pytest.mark.parametrize("blank", ["", "NaN", "nan", "-inf"])
@pytest.mark.parametrize("rule", ["softmax", "ratio"])
def test_a_q_table_may_leave_ends_blank_and_mask_actions(load, blank, rule):
    cells = VALUES.astype(str)
    cells[np.arange(16), POLICY - 1], cells[ENDS] = "-inf", blank
    table = rows(",Left,Down,Right,Up", (",".join([str(s), *q]) for s, q in enumerate(cells)))
    task = load(f"gymnasium: FrozenLake\npolicy: p.csv\nlikelihood: {rule}", {"p.csv": table})
    assert (task.actions[task.robot, task.states] == POLICY[task.states]).all()
    assert task.candidates.probabilities(0)[task.robot, 3] == 0
    assert all(np.isfinite(task.candidates.table(k)).all() for k in range(len(task.names)))


def test_only_an_end_may_have_no_action(load):
    lines = [f"{s},{'' if s in ENDS else a}" for s, a in enumerate(POLICY)]
    task = load("gymnasium: FrozenLake\npolicy: p.csv", {"p.csv": rows("state,action", lines)})
    assert (task.actions[task.robot, task.states] == POLICY[task.states]).all()
    lines[4] = "4,NaN"
    with pytest.raises(InputError, match=r"missing states: 4$"):
        load("gymnasium: FrozenLake\npolicy: p.csv", {"p.csv": rows("state,action", lines)})


def test_a_row_number_is_not_taken_for_the_state_beside_another_column(load):
    table = rows(",obs,action", (f"{s},{15 - s},{a}" for s, a in enumerate(POLICY)))
    with pytest.raises(InputError, match="it could be the first or 'obs'"):
        load("gymnasium: FrozenLake\npolicy: p.csv", {"p.csv": table})


@pytest.mark.parametrize("arrays", [{"actions": POLICY}, {"q": np.asfortranarray(VALUES)}])
def test_npz_files_hold_actions_or_values(load, tmp_path, arrays):
    np.savez_compressed(tmp_path / "p.npz", **arrays)
    task = load("gymnasium: FrozenLake\npolicy: p.npz")
    assert (task.actions[task.robot] == POLICY).all()


def test_a_pickled_array_is_refused_unread(load, tmp_path):
    np.savez(tmp_path / "p.npz", actions=POLICY.astype(object))
    with pytest.raises(InputError, match="never unpickled"):
        load("gymnasium: FrozenLake\npolicy: p.npz")


def test_an_array_that_claims_terabytes_is_refused_by_its_header(load, tmp_path):
    header = io.BytesIO()
    claim = {"descr": "<f8", "fortran_order": False, "shape": (10**12, 4)}
    np.lib.format.write_array_header_1_0(header, claim)
    with zipfile.ZipFile(tmp_path / "p.npz", "w") as archive:
        archive.writestr("values.npy", header.getvalue())
    with pytest.raises(InputError, match=r"must have shape \(16,\)"):
        load("gymnasium: FrozenLake\npolicy: p.npz")


@pytest.mark.parametrize(
    "text",
    [
        "gymnasium: FrozenLake\npolicy: trace_a.py:act",
        "gymnasium: FrozenLake\npolicy: trace_b:act",
        "gymnasium: FrozenLake\npolicy: p.csv\nprevious: trace_c.py:act",
        "gymnasium: trace_d:FrozenLake-v1\npolicy: p.csv",
    ],
)
def test_code_runs_only_when_it_is_allowed(load, tmp_path, text):
    code = f"open({str(tmp_path / 'ran')!r}, 'w').close()\ndef act(state): return 2"
    files = {f"trace_{letter}.py": code for letter in "abcd"}
    files["p.csv"] = rows("state,action", (f"{s},2" if s else "0,1" for s in range(16)))
    with pytest.raises(InputError, match="--allow-code"):
        load(text, files)
    assert not (tmp_path / "ran").exists()
    task = load(text, allow_code=True)
    assert (tmp_path / "ran").exists()
    assert task.actions[task.robot, 1] == 2


def test_an_update_gives_the_old_policy_and_each_region_of_change(load, tmp_path):
    old = POLICY.copy()
    old[[0, 1]], old[14] = 2, 0
    np.save(tmp_path / "old.npy", old)
    np.save(tmp_path / "new.npy", POLICY)
    task = load("gymnasium: FrozenLake\npolicy: new.npy\nprevious: old.npy")
    assert (task.actions[task.previous] == old).all()
    changes = [
        np.flatnonzero(actions != POLICY).tolist()
        for name, actions in zip(task.names, task.actions, strict=True)
        if name.startswith("previous from")
    ]
    assert changes == [[0, 1], [14]]


@pytest.mark.parametrize("rule", ["Softmax", "linear rank", "exp_rank", "ratio"])
def test_a_likelihood_softens_the_candidates_and_keeps_the_policy(load, tmp_path, rule):
    np.save(tmp_path / "p.npy", POLICY)
    task = load(f"gymnasium: FrozenLake\npolicy: p.npy\nlikelihood: {rule}")
    assert (task.actions[task.robot, task.states] == POLICY[task.states]).all()
    assert task.candidates.probabilities(0).max() < 1


def test_named_states_and_actions_reach_the_screen():
    task = load_task(EXAMPLES / "courier/task.yaml")
    full = task.view.locate({"state": "lift is full"})
    assert task.view.frame(full).caption == "Lift is full"
    assert task.choices[task.actions[task.robot, full]].label == "Take the ramp"
    assert task.choices[task.actions[task.names.index("optimal"), full]].label == "Wait"
    assert "Parcel collected" not in [task.view.frame(s).caption for s in task.states]


def test_a_log_may_use_the_tasks_own_state_names(tmp_path):
    task, log = load_task(EXAMPLES / "courier/task.yaml"), tmp_path / "log.csv"
    log.write_text("state,action\nIn the lobby,Wait\nlift is full,Take the ramp\n0,Wait\n")
    captions = [task.view.frame(state).caption for state in read_log(log, task).states]
    assert captions == ["In the lobby", "Lift is full", "At the pharmacy"]
    log.write_text("state,action\nIn the loby,Wait\n")
    with pytest.raises(InputError, match=r"line 2: .* did you mean 'In the lobby'"):
        read_log(log, task)


def test_a_world_without_rewards_still_gives_mistakes(load):
    files = {"t.csv": CORRIDOR, "p.csv": "state,action\n0,on\n1,on"}
    task = load("transitions: t.csv\npolicy: p.csv\nactions: [Back, On]", files)
    assert task.states.tolist() == [0, 1]
    assert task.actions[:, :2].tolist() == [[1, 1], [0, 0]]


@pytest.mark.parametrize(
    ("keys", "files", "message"),
    [
        ("", {"p.csv": "state,action\n0,1"}, r"p\.csv: .*missing states: 1$"),
        ("", {"p.csv": "state,action\n0,1\n1,1\n0,0"}, "line 2: state: a later row"),
        ("", {"p.csv": "state,move\n0,1"}, "expected a column 'action'"),
        ("", {"t.csv": CORRIDOR.replace("1,0,0\n", "")}, "no transition for 'Action 0' in state 1"),
        ("", {"t.csv": CORRIDOR + "1,1,0"}, "sum to 1, not 2"),
        ("", {"t.csv": CORRIDOR + "2,1,99999999"}, "line 6: next_state: .* to 999999"),
        ("", {"t.csv": CORRIDOR + "999999,99,0"}, "over the limit of 20,000,000"),
        ("", {"t.csv": "state,action,next_state,rewards\n0,0,1,1"}, "did you mean 'reward'"),
        ("", {"t.csv": "state,action,next_state\ndock,go,dokc"}, "line 2: .*did you mean 'dock'"),
        ("previous: p.csv", {}, "line 3: previous: .*nothing changed"),
        ("previous: old.pkl", {"old.pkl": ""}, "pickles are never read"),
        ("previous: old.npz", {"old.npz": "text"}, "not a whole NumPy file"),
        ("previous: gone.csv", {}, "line 3: previous: there is no file"),
        ("gymnasium: Taxi", {}, "exactly one of the keys"),
        ("format: 2\nnovelty: 1", {}, "upgrade PPS"),
        ("titel: A", {}, "line 3: titel: .*did you mean 'title'"),
        ("likelihood: sofmax", {}, "did you mean 'softmax'"),
    ],
)
def test_a_mistake_gets_its_place_and_fix(load, keys, files, message):
    files = {"t.csv": CORRIDOR, "p.csv": "state,action\n0,1\n1,1", **files}
    with pytest.raises(InputError, match=message):
        load(f"transitions: t.csv\npolicy: p.csv\n{keys}", files)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("gymnasium: Taxy", "did you mean 'Taxi'"),
        ("gymnasium: FrozenLake\noptions: {slippery: no}", "unexpected keyword argument"),
        ("gymnasium: FrozenLake\nactions: [a, b]", "expected 4 names"),
    ],
)
def test_a_wrong_environment_is_named(load, keys, message):
    with pytest.raises(InputError, match=message):
        load(f"policy: p.csv\n{keys}")
