"""`pps record`, and `pps simulate` on what it records."""

import csv
import json
import shutil
import sys
import zipfile

import gymnasium
import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from pps_core import Tutor, load_task
from pps_core.cli import main
from pps_core.simulation import transfer
from pps_core.simulation.lessons import Schedule
from pps_core.simulation.teachers import Teacher
from pps_core.study.definition.loader import load_study

AGENT = '''
import gymnasium, numpy as np
from gymnasium import spaces

class Drift(gymnasium.Env):
    """Its picture tells the step, so that a test can see when it was taken."""
    metadata = {"render_modes": ["rgb_array"], "render_fps": 20}
    action_space = spaces.Discrete(3, start=-1)
    observation_space = spaces.Dict(step=spaces.Discrete(99), wind=spaces.Box(-1, 1, (2,), float),
                                    camera=spaces.Box(0, 255, (9, 9, 3), np.uint8))
    def __init__(self, render_mode=None, length=45):
        self.render_mode, self.length = render_mode, length
    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.at = -1
        return self.step(0)[0], {}
    def step(self, action):
        assert action in (-1, 0, 1)
        self.at, wind = self.at + 1, self.np_random.uniform(-1, 1, 2)
        self.view = np.full((9, 9, 3), (self.at, *(100 + 99 * wind)), np.uint8)
        seen = {"step": self.at, "wind": wind, "camera": self.view}
        return seen, 0, self.at == self.length, False, {}
    def render(self):
        return self.view

gymnasium.register("Drift-v0", Drift)
act = lambda seen: 1 if seen["wind"][0] > 0 else -1
values = lambda seen: [-seen["wind"][0], -np.inf, seen["wind"][0]]
shaky = lambda seen: act(seen) if np.random.random() < 0.9 else 0
idle = lambda seen: (np.array(0), None)
camera_only = lambda env: gymnasium.wrappers.TransformObservation(env, lambda o: o["camera"], None)
by_camera = lambda image: 1 if image[0, 0, 1] > 100 else -1
brightness = lambda image: {"green": image[0, 0, 1]}
broken = lambda seen: 1 / 0
stray = lambda seen: 2
from_zero = lambda seen: act(seen) + 1
predict = lambda seen: (np.array(from_zero(seen)), None)

def two(env):
    env = gymnasium.wrappers.TransformAction(env, lambda a: 2 * a - 1, spaces.Discrete(2))
    return gymnasium.wrappers.TimeLimit(env, 99)

side = lambda seen: int(seen["wind"][0] > 0)
with_log = lambda seen: (side(seen), np.log(0.9))
bernoulli = lambda seen: (np.array([float(side(seen))]), np.array([-0.1]))
with_critic = lambda seen: (np.int64(side(seen)), -0.1, 0.3, 7.0)
two_values = lambda seen: (-seen["wind"][0], seen["wind"][0])
with_hidden = lambda seen: (np.array(two_values(seen)), np.zeros(8))
in_a_list = lambda seen: list(with_log(seen))

def counting(seen, state=None, episode_start=None):
    state = np.zeros(2) if state is None else state + 1
    assert state[0] == seen["step"]
    return act(seen), state

positional = lambda seen, hidden: counting(seen, hidden)
held = {}
forget = held.clear

def holding(seen):
    action, held["state"] = counting(seen, held.get("state"))
    return action

class Vector:
    """A stand-in for Stable-Baselines3's DummyVecEnv, which resets as soon as an episode ends."""
    num_envs, step_wait = 1, None
    def __init__(self, env):
        self.envs, self.unwrapped, self.close = [env], self, env.close
    def seed(self, seed):
        self.next_seed = seed
    def reset(self):
        return self.batch(self.envs[0].reset(seed=self.next_seed)[0])
    def step(self, actions):
        seen, reward, ended, _, info = self.envs[0].step(actions[0])
        return self.reset() if ended else self.batch(seen), [reward], [ended], [info]
    def batch(self, seen):
        return {"turned": -100 * seen["wind"][None]}

turned = lambda seen: 1 if seen["turned"][0] < 0 else -1
'''


@pytest.fixture
def record(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "agent.py").write_text(AGENT)

    def record(policy, *options, env="Drift-v0", out="bank", allow=True):
        fixed = ["--situations", "80", "--out", out, *["--allow-code"] * allow]
        try:
            arguments = ["record", env, "--policy", f"agent.py:{policy}", *fixed, *options]
            return CliRunner().invoke(main, arguments)
        finally:
            gymnasium.registry.pop("Drift-v0", None)

    return record


def test_it_records_what_the_agent_saw_and_serves_without_its_code(record, tmp_path):
    result = record("act", "--values", "agent.py:values", "--feature-names", "time, gust, swell")
    assert result.exit_code == 0, result.output
    assert "0/80" in result.output  # its progress
    (tmp_path / "agent.py").unlink()
    [task] = load_study("bank/study.yaml").tasks.values()
    assert task.bank.feature_names == ("time", "gust", "swell") and task.bank.seconds == 0.1
    with (tmp_path / "bank/situations.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["action"]]
    assert len(rows) == 80 and {row["time"] for row in rows} == {"10", "20", "30", "40"}
    steps, gusts, _ = task.bank.features[task.states].T
    assert (task.candidates.policy(0)[task.states] == 2 * (gusts > 0)).all()
    assert task.values(0)[task.states, 2] == pytest.approx(gusts) and np.abs(gusts).min() > 0.05
    pictures = (task.bank.media[task.view.frame(state).image].open() for state in task.states)
    assert [Image.open(file).getpixel((0, 0))[0] for file in pictures] == steps.tolist()


def situations(folder):
    with (folder / "bank/situations.csv").open() as file:
        return list(csv.DictReader(file))


def follows_the_wind(folder, against, along):
    rows = [row for row in situations(folder) if row["action"]]
    return all(int(r["action"]) == (along if float(r["wind_0"]) > 0 else against) for r in rows)


@pytest.mark.parametrize(
    "policy", ["with_log", "bernoulli", "with_critic", "two_values", "with_hidden"]
)
def test_action_or_values_may_come_first_in_a_tuple(record, tmp_path, policy):
    result = record(policy, "--wrap", "agent.py:two")
    assert result.exit_code == 0 and follows_the_wind(tmp_path, 0, 1)
    assert ("value_0" in situations(tmp_path)[0]) == (policy in ("two_values", "with_hidden"))
    assert ("never reset" in result.output) == (policy == "with_hidden")


def test_values_whose_first_is_always_an_action_are_doubted(record):
    assert "always an action's number" in record("in_a_list", "--wrap", "agent.py:two").output


@pytest.mark.parametrize(
    "arguments",
    [
        ["counting"],
        ["positional"],
        ["holding", "--reset", "agent.py:forget"],
        ["act", "--rival", "agent.py:counting", "counts", "--rival", "agent.py:idle", "idles"],
    ],
)
def test_recurrent_policy_sees_every_step_and_begins_each_episode_afresh(
    record, tmp_path, arguments
):
    assert record(*arguments).exit_code == 0 and follows_the_wind(tmp_path, 0, 2)


def test_agent_sees_what_its_vector_gives_and_people_see_the_environment(record, tmp_path):
    result = record("turned", "--wrap", "agent.py:Vector")
    assert result.exit_code == 0 and follows_the_wind(tmp_path, 0, 2)
    last = [row for row in situations(tmp_path) if row["episode"] == "1"][-1]
    with zipfile.ZipFile(tmp_path / "bank/pictures.zip") as pictures:
        assert Image.open(pictures.open(last["picture"])).getpixel((0, 0))[0] == 45


def test_stable_baselines_numbers_from_zero(record, tmp_path, monkeypatch):
    assert "--first-action" in record("from_zero", out="stray").output
    assert "record again with --first-action 0" in record("idle", out="idle").output
    monkeypatch.setitem(sys.modules, "stable_baselines3", object())  # a stand-in for its import
    assert "say which the policy does" in record("act", out="either").output
    for arguments in (
        ["predict"],
        ["from_zero", "--first-action", "0"],
        ["act", "--first-action", "-1"],
    ):
        assert record(*arguments).exit_code == 0 and follows_the_wind(tmp_path, 0, 2)
        shutil.rmtree(tmp_path / "bank")


def test_it_says_when_it_has_seen_only_the_beginnings_of_episodes(record):
    assert "cut off" not in record("act").output
    result = record("act", "--options", "{length: 98}", out="long")
    assert "9 of 10 episodes were cut off after 8 situations" in result.output


def test_a_seed_repeats_a_stochastic_agent_byte_for_byte(record, tmp_path):
    for out, seed in ("a", "1"), ("b", "1"), ("c", "2"):
        assert record("shaky", "--seed", seed, out=out).exit_code == 0
    for name in "situations.csv", "pictures.zip":
        a, b, c = ((tmp_path / out / name).read_bytes() for out in "abc")
        assert a == b != c


def test_rivals_are_the_candidates(record):
    rivals = "--rival", "agent.py:idle", "expects: no move", "--rival", "agent.py:act", "knows"
    result = record("values", *rivals, "--actions", "Port,Hold,Starboard")
    assert "rival act acts just as robot does" in result.output
    task = load_task("bank/task.yaml")
    assert task.descriptions[1:] == ("expects: no move",)
    assert {task.choices[a].label for a in task.candidates.policy(1)[task.states]} == {"Hold"}


def test_an_image_observation_gets_rules_from_her_features(record):
    record("by_camera", "--wrap", "agent.py:camera_only", "--features", "agent.py:brightness")
    assert "when green is above 100" in load_task("bank/task.yaml").descriptions[2]


@pytest.mark.parametrize(
    ("arguments", "keywords", "message"),
    [
        (["act"], {"allow": False}, "pass --allow-code"),
        (["broken"], {}, "the policy failed: ZeroDivisionError"),
        (["stray"], {}, "an action from -1 to 1, or 3 action values; got 2"),
        (["act"], {"env": "Pendulum-v1"}, "must be Discrete"),
        (["act"], {"env": "Drfit-v0"}, "did you mean 'Drift-v0'"),
        (["act", "--feature-names", "a,b"], {}, "expected 3 names"),
        (["act", "--actions", "a,b"], {}, "expected 3 names"),
        (["act", "--options", "{length: 2}"], {}, "lower --every"),
    ],
)
def test_a_mistake_gets_one_line_and_leaves_nothing(record, tmp_path, arguments, keywords, message):
    result = record(*arguments, **keywords)
    assert result.exit_code == 1 and message in result.output.splitlines()[-1]
    assert not list(tmp_path.glob("bank/*"))


def test_a_bank_is_never_written_over(record):
    assert record("act").exit_code == 0
    assert "exists" in record("act").output


def test_simulate_tests_learners_on_held_out_episodes(folder, tmp_path):
    options = "--method trace --method highlights --learner exemplars --runs 3 --jobs 1 --out"
    arguments = ["simulate", str(folder / "task.yaml"), *options.split(), str(tmp_path)]
    assert "129 situations of episodes" in CliRunner().invoke(main, arguments).output
    trace, highlights = json.loads((tmp_path / "comparison.json").read_text())["results"]
    assert trace["before"] == highlights["before"]
    assert trace["before"]["value"] == pytest.approx(0.25, abs=0.06)
    assert trace["predicted"]["value"] > 0.45 and highlights["passed"] is None


def test_copying_clips_teaches_nothing_of_other_episodes_and_does_not_pass(aisle):
    def lessons(kind):
        plan = Schedule(demonstrations=10, horizon=6)
        return transfer.compare(aisle, [Teacher.parse("trace")], [kind], range(6), plan)[0]

    copies, learns = lessons("copies"), lessons("one_mistake")
    assert copies.predicted.value == pytest.approx(copies.before.value, abs=0.03)
    assert learns.predicted.value == pytest.approx(0.925, abs=0.03)  # all but its slips
    assert learns.passed.value == 1 and copies.passed.value == 0


def test_values_that_pps_computed_are_declared(tmp_path, caplog, request):
    examples = request.config.rootpath / "examples"
    taxi, lake = (str(examples / name / "task.yaml") for name in ("taxi", "frozen_lake"))
    assert "computed" not in Tutor(load_task(lake), "highlights").show().reason + caplog.text
    assert "values that PPS computed" in Tutor(load_task(taxi), "highlights").show().reason
    assert caplog.text.count("values that PPS computed") == 1
    options = "--method highlights --learner one_mistake --runs 2 --limit 2 --jobs 1 --out"
    for arguments in ["check", "--no-picture"], ["simulate", *options.split(), str(tmp_path)]:
        assert "values that PPS computed" in CliRunner().invoke(main, [*arguments, taxi]).output
