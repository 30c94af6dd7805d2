"""From moments to a task: what is asked, what is shown, and what a bad bank is told."""

import csv
import io
import subprocess
import sys
import zipfile

import numpy as np
import pytest
from PIL import Image

from pps_core import InputError, Tutor, load_task
from pps_core.domains.bank import Moment, write_bank
from pps_core.study.definition.loader import load_study

ACTIONS = ["Go", "Stop"]
STEPS = 30


def picture(episode, step):
    return np.full((4, 4, 3), (episode, step, 0), dtype=np.uint8)


def origin(task, address):
    """The episode and the step at which a picture was taken."""
    with task.bank.media[address].open() as file:
        return Image.open(file).getpixel((0, 0))[:2]


def braking(episodes=10, valued=True, featured=True):
    """It stops at a gap of up to 4 and a speed above 2. Every third picture is a situation."""
    rng = np.random.default_rng(0)

    def moment(episode, step):
        if step % 3:
            return Moment(picture(episode, step))
        gap, speed, noise = rng.integers(1, 9), rng.integers(1, 5), rng.random()
        stop = int(gap <= 4 and speed > 2)
        lead = 0.01 if step == 12 else 50 if (episode, step) == (2, 18) else 1
        values = [lead * (1 - stop), lead * stop] if valued else None
        features = {"Gap (m)": gap, "speed": speed, "noise": noise} if featured else {}
        return Moment(picture(episode, step), ACTIONS[stop], values, features)

    return ((moment(episode, step) for step in range(STEPS)) for episode in range(episodes))


@pytest.fixture(scope="module")
def task(tmp_path_factory):
    return write_bank(tmp_path_factory.mktemp("bank"), braking(20), ACTIONS, seconds=0.25)


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def test_a_question_plays_its_lead_up_and_nothing_after(task):
    for state in task.states.tolist():
        frame, (episode, step) = task.view.frame(state), divmod(state, STEPS)
        expected = [(episode, at) for at in range(max(step - 8, 0), step + 1)]
        assert [origin(task, address) for address in (*frame.clip, frame.image)] == expected
        assert frame.seconds == 0.25 * len(frame.clip) > 0


def test_a_run_plays_on_through_a_close_call_and_stays_in_its_episode(task):
    run = Tutor(task).rollout(STEPS + 9)
    assert [state - STEPS for state in (*run.states, run.end)] == [9, 15, 18, 21, 24, 27, 29]
    _, *frames = task.frames((*run.states, run.end))
    played = [origin(task, address) for frame in frames for address in frame.clip]
    assert played == [(1, step) for step in range(9, 29)]


def test_a_picture_with_no_features_keeps_the_room_of_its_readings(task):
    assert task.view.frame(29).caption == "Gap (m): \N{EN DASH}  ·  speed: \N{EN DASH}"


def test_close_calls_are_not_asked_and_the_last_fifth_is_held_out(task):
    steps = [3, 6, 9, 15, 18, 21, 24, 27]
    assert task.states.tolist() == [STEPS * e + step for e in range(16) for step in steps]
    assert sorted(task.bank.held_out) == [STEPS * e + step for e in range(16, 20) for step in steps]
    first = task.candidates.policy(0)[task.bank.held_out[:6]]
    assert np.bincount(first).tolist() == [3, 3]


def test_generated_mistakes_use_her_names_and_the_true_thresholds(task):
    assert set(task.descriptions[1:]) == {
        'expects "Stop" for "Go" when Gap (m) is above 4',
        'expects "Go" for "Stop" when Gap (m) is at most 4 and speed is above 2',
        'expects "Stop" for "Go" when Gap (m) is at most 4 and speed is at most 2',
        "overlooks Gap (m)",
        "overlooks speed",
    }
    assert 'and speed is above 2, it chooses "Stop".' in task.guide.briefing().text
    assert "noise" not in task.view.frame(3).caption


def test_highlights_shows_where_her_values_differ_most(task):
    run = Tutor(task, "highlights", horizon=3).show()
    assert run.states[1] == 2 * STEPS + 18
    assert "computed" not in run.reason


def test_without_values_or_features_it_teaches_changes_and_refuses_highlights(tmp_path):
    task = write_bank(tmp_path, braking(valued=False, featured=False), ACTIONS)
    assert 'expects it to carry on with "Go" where it changes to "Stop"' in task.descriptions
    with pytest.raises(InputError, match="HIGHLIGHTS needs action values"):
        Tutor(task, "highlights")


def test_without_values_it_avoids_where_the_agent_wavers(tmp_path):
    rng = np.random.default_rng(0)
    places = rng.uniform(-1, 1, (20, 30))

    def moment(episode, step):
        x = places[episode, step]
        action = int(x > 0 if abs(x) > 0.3 else rng.random() < 0.5)
        return Moment(picture(episode, step), action, features={"x": x})

    task = write_bank(tmp_path, ([moment(e, s) for s in range(30)] for e in range(20)), ACTIONS)
    asked, tossed = np.isin(np.arange(480), task.states), np.abs(places.ravel()[:480]) < 0.3
    assert asked[tossed].mean() < 0.25 and asked[~tossed].mean() > 0.9


@pytest.mark.parametrize("options", [{"method": "disagreements"}, {"taught": 1}])
def test_no_run_is_made_up_for_another_policy(task, options):
    with pytest.raises(InputError, match="recording holds only"):
        Tutor(task, **options).show()


def test_ready_rests_on_situations_that_no_clip_has_shown(aisle):
    tutor, truth = Tutor(aisle, horizon=6), aisle.candidates.policy(0)
    played = set()
    for _ in range(5):
        run = tutor.show()
        played |= set(range(run.states[0] - aisle.bank.lead_up, run.end))
    asked = []
    while step := tutor.next():
        asked.append(step.state)
        tutor.answer(truth[step.state])
    assert tutor.mastered and len(asked) > 5
    for mistake in range(1, len(aisle.names)):
        unplayed = set(aisle.wrong_states(mistake)) - played
        assert unplayed & set(asked) or not unplayed, aisle.names[mistake]


def test_rewording_keeps_the_fingerprint_and_other_values_do_not(folder, aisle):
    edit(folder / "task.yaml", '"room ahead"', "{en: free way, es: espacio libre}")
    edit(folder / "task.yaml", "Slow down", "Brake")
    reworded = load_task(folder / "task.yaml")
    assert "overlooks free way" in reworded.descriptions
    assert reworded.fingerprint == aisle.fingerprint
    edit(folder / "situations.csv", ",1.5,-1,-1,", ",1.5,-9,-1,")
    assert load_task(folder / "task.yaml").fingerprint != aisle.fingerprint


def test_a_bank_made_by_hand_hides_its_file_names(tmp_path):
    rows = [["Episode", "Picture", "Action", "Rival timid"]]
    with zipfile.ZipFile(tmp_path / "frames.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for step, action in enumerate(["go", "go", "", "stop", "go"]):
            Image.fromarray(picture(0, step)).save(file := io.BytesIO(), "PNG")
            archive.writestr(f"run/{step} {action}.PNG", file.getvalue())
            rows.append(["Monday", f"run\\{step} {action}.PNG", action, action and "stop"])
    with (tmp_path / "log.csv").open("w", newline="") as file:
        csv.writer(file, delimiter=";").writerows(rows)
    (tmp_path / "task.yaml").write_text(
        "situations: log.csv\npictures: frames.zip\nactions: [Go, Stop]\n"
        "rivals: {timid: expects it to stop at once}"
    )
    task = load_task(tmp_path / "task.yaml")
    assert task.descriptions[1:] == ("expects it to stop at once",)
    assert task.states.tolist() == [1, 3, 4] and task.wrong_states(1).tolist() == [1, 4]
    frame = task.view.frame(3)
    assert origin(task, frame.image) == (0, 3) and "stop" not in repr(frame)


def test_a_recording_with_no_fair_question_is_kept_and_runs_once_fixed(tmp_path):
    def moment(episode, step):
        return Moment(picture(episode, step), step % 2, values=[0, 0])

    with pytest.raises(InputError, match=r"no fair question.*The recording is kept"):
        write_bank(tmp_path, ([moment(e, s) for s in range(9)] for e in range(3)), ACTIONS)
    edit(tmp_path / "situations.csv", "value_0,value_1", "first,second")
    assert len(load_study(tmp_path / "study.yaml").tasks["agent"].states) == 16


def test_a_bank_loads_without_gymnasium_or_torch(folder):
    (folder / "aisle.py").unlink()
    code = "import sys; sys.modules.update(gymnasium=None, torch=None); import pps_core as pps;"
    code += "print(len(pps.load_task(sys.argv[1]).bank.held_out))"
    assert subprocess.check_output([sys.executable, "-c", code, folder / "task.yaml"]) == b"129\n"


def test_an_action_that_is_never_taught_is_named(folder):
    edit(folder / "task.yaml", "rivals: {}", "margin: 1.45")
    assert any('"Slow down" in 279' in r for r in load_task(folder / "task.yaml").bank.remarks)


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("situations.csv", "\n1,", "\n2,", r"line \d+: episode: it comes again"),
        ("situations.csv", ".webp", ".png", "line 2: picture: pictures.zip has no file"),
        ("situations.csv", ".webp,0,", ".webp,4,", "action: expected a whole number from 0 to 3"),
        ("situations.csv", "value_3", "value_4", "value_0 to value_3"),
        ("task.yaml", "  room_ahead:", "  room_ahed:", "did you mean 'room_ahead'"),
        ("task.yaml", "situations:", "situation:", "did you mean 'situations'"),
        ("task.yaml", "pictures.zip", "study.yaml", "cannot be read as a ZIP"),
        ("task.yaml", "rivals: {}", "held_out: 40", "leave some to teach"),
        ("task.yaml", "rivals: {}", "margin: 99", "no fair question"),
        ("task.yaml", "rivals: {}", "rules: 0", "no mistake to teach"),
        ("task.yaml", "rivals: {}", "rivals: {old: errs}", "no column 'rival old'"),
    ],
)
def test_a_mistake_in_a_bank_is_named(folder, name, old, new, message):
    edit(folder / name, old, new)
    with pytest.raises(InputError, match=message):
        load_task(folder / "task.yaml")


@pytest.mark.parametrize(
    ("moment", "message"),
    [
        (Moment(np.zeros((4, 4, 3)), 0), "uint8"),
        (Moment("missing.png", 0), "No such file"),
        (Moment(__file__, 0), "cannot identify image"),
        (Moment(picture(0, 1), "Wait"), "an action from 0 to 1"),
        (Moment(picture(0, 1), 0, [1, 2]), "expected 0 action values"),
        (Moment(picture(0, 1), 0, features={"x": 1}), "expected the features"),
    ],
)
def test_a_bad_moment_is_placed_and_leaves_no_half_of_a_bank(tmp_path, moment, message):
    with pytest.raises(InputError, match=f"episode 1, picture 2: .*{message}"):
        write_bank(tmp_path, [[Moment(picture(0, 0), 0), moment]], ACTIONS)
    assert not list(tmp_path.iterdir())
