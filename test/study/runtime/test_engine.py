import sqlite3
from collections import Counter
from contextlib import closing

import pytest
from studies import any_value, play, study_from

from pps_core.errors import Cause, InputError, Refusal
from pps_core.study.analysis.dataset import read
from pps_core.study.definition.loader import load_study
from pps_core.study.messages import Answer, Join
from pps_core.study.runtime.engine import Engine
from pps_core.study.runtime.monitor import Monitor

TWO_ARMS = """
arms: {a: {method: paper}, b: {method: generic}}
tasks: {t: training}
steps:
  - consent: {text: May we?}
  - quizzes: {task: t, size: 2}
  - demonstrations: {task: t, count: 1}
"""


@pytest.fixture
def engine(tmp_path):
    with closing(Engine(study_from(tmp_path, TWO_ARMS), tmp_path / "data")) as engine:
        yield engine


def by_number(step):
    return any_value(step, step.number * 7)


def one_arm(name, method, tmp_path):
    study = load_study(name)
    arms = f"arms: {{only: {{method: {method}}}}}\n"
    before, after = study.text.split("\narms:")
    return study_from(tmp_path, f"{before}\n{arms}\ntasks:{after.split(chr(10) + 'tasks:')[1]}")


@pytest.mark.parametrize("method", ["paper", "generic", "trace"])
def test_restarts_change_neither_the_steps_nor_the_belief(tmp_path, method):
    study = one_arm("paper", method, tmp_path)
    with closing(Engine(study, tmp_path / "straight")) as engine:
        _, straight = play(engine, "007", by_number)
    interrupted = []
    while len(interrupted) < len(straight) - 1:
        with closing(Engine(study, tmp_path / "interrupted")) as engine:
            interrupted += play(engine, "007", by_number, steps=11)[1][1:]
    assert interrupted == straight[1:]
    first, second = (read(tmp_path / name).sessions[0] for name in ("straight", "interrupted"))
    for one, other in zip(first.turns[:-1], second.turns[:-1], strict=True):
        assert (one.basis, one.reply.assessment) == (other.basis, other.reply.assessment)


@pytest.mark.parametrize(("method", "same"), [("generic", True), ("paper", False)])
def test_answers_move_demonstrations_only_in_the_personalized_arm(tmp_path, method, same):
    with closing(Engine(one_arm("paper", method, tmp_path), tmp_path / "data")) as engine:
        shown = {
            tuple(step.frames for step in seen if step.kind == "demonstration")
            for choice in range(3)
            for _, seen in [play(engine, f"p{choice}", lambda s, c=choice: any_value(s, c))]
        }
    assert (len(shown) == 1) == same


def test_demonstration_counts_only_once_it_is_confirmed(tmp_path):
    text = "arms: {a: {method: generic}}\ntasks: {t: rescue}\nsteps: [lesson: {task: t}]"
    study = study_from(tmp_path, text)
    with closing(Engine(study, tmp_path / "data")) as engine:
        play(engine, "p", steps=1)
    tutor = study.tutor("a", study.blocks[0])
    tutor.show()
    stored = read(tmp_path / "data").sessions[0].turns[0].reply.assessment
    assert list(stored.belief.values()) == pytest.approx(tutor.belief, abs=1e-5)


def test_true_is_not_the_answer_one(engine):
    token, seen = play(engine, "p", steps=1)
    with pytest.raises(Refusal, match="whole number from 0 to 4"):
        engine.answer(token, Answer(seen[-1].number, True))
    with pytest.raises(Refusal, match="not open"):
        engine.answer(token, Answer(1, 1))
    assert engine.answer(token, Answer(1, True)) == seen[-1]


def test_declining_keeps_nothing_and_can_be_repeated(engine, tmp_path):
    token, step = engine.start(Join("unwilling-person", "secret"))
    replies = [engine.answer(token, Answer(step.number, False)) for _ in range(2)]
    assert [reply.kind for reply in replies] == ["done", "done"]
    assert not any(b"unwilling" in file.read_bytes() for file in (tmp_path / "data").iterdir())
    assert engine.start(Join("unwilling-person", "secret"))[1].kind == "consent"


@pytest.mark.parametrize("dropouts_at", [(0, 0, 0), (3, 14, 20), (29, 29, 29), (27, 28, 29)])
def test_pilots_bots_and_unnoticed_dropouts_do_not_skew_the_arms(engine, tmp_path, dropouts_at):
    for index in range(30):
        for repeat in range(dropouts_at.count(index)):
            play(engine, f"gone {index} {repeat}", steps=2)
        if index % 6 == 1:
            play(engine, f"Pilot {index}")
            play(engine, f"bot {index}", simulated=True)
        play(engine, f"p{index}")
    people = [s.member for s in read(tmp_path / "data").sessions if s.member.role == "participant"]
    assert Counter(m.arm for m in people if m.status == "done") == {"a": 15, "b": 15}
    assert sum(m.status == "dropout" for m in people) == 3


def test_a_class_that_starts_together_is_balanced_in_random_order(engine):
    for index in range(60):
        play(engine, f"p{index}", steps=1)
    arms = [member.arm for member in Monitor(engine).overview().members]
    assert {tuple(arms[i : i + 2]) for i in range(0, 60, 2)} == {("a", "b"), ("b", "a")}


def test_marked_dropout_is_active_again_after_an_answer(engine):
    monitor = Monitor(engine)
    play(engine, "p", steps=1)
    engine.mark("p", "dropout")
    assert monitor.overview().members[0].status == "dropout"
    play(engine, "p", steps=1)
    assert monitor.overview().members[0].status == "active"


def test_release_signs_the_old_tablet_out(engine):
    old, seen = play(engine, "p", steps=2)
    engine.release("p")
    assert engine.start(Join("p", "another"))[1] == seen[-1]
    with pytest.raises(Refusal) as refusal:
        engine.step(old)
    assert refusal.value.cause is Cause.UNKNOWN_TOKEN


def test_failed_write_leaves_the_session_where_it_was(engine):
    token, seen = play(engine, "p", steps=2)
    _, twin = play(engine, "twin", steps=2)
    engine.writer.db.execute("PRAGMA query_only = 1")
    with pytest.raises(Refusal, match="nothing was saved"):
        engine.answer(token, Answer(seen[-1].number, 3))
    engine.writer.db.execute("PRAGMA query_only = 0")
    assert engine.step(token) == twin[-1]
    assert [step.kind for step in play(engine, "p")[1]] == ["question", "demonstration", "done"]


def test_comments_may_change_but_the_study_may_not(tmp_path):
    with closing(Engine(study_from(tmp_path, TWO_ARMS), tmp_path / "data")) as engine:
        _, seen = play(engine, "p", steps=1)
    with closing(
        Engine(study_from(tmp_path, f"# a note\n{TWO_ARMS}"), tmp_path / "data")
    ) as engine:
        assert play(engine, "p", steps=0)[1] == seen[-1:]
    with pytest.raises(InputError, match="the study file has changed"):
        Engine(study_from(tmp_path, TWO_ARMS.replace("size: 2", "size: 3")), tmp_path / "data")


def test_study_may_change_until_someone_joins(tmp_path):
    Engine(study_from(tmp_path, TWO_ARMS), tmp_path / "data").close()
    Engine(load_study("quick"), tmp_path / "data").close()
    assert read(tmp_path / "data").study.name == "quick"


def test_foreign_file_in_the_data_folder_is_left_alone(tmp_path):
    (tmp_path / "study.sqlite").write_bytes(b"not a database" * 100)
    with pytest.raises(InputError, match="cannot be read"):
        Engine(load_study("quick"), tmp_path)
    assert (tmp_path / "study.sqlite").read_bytes() == b"not a database" * 100


def test_closed_data_is_one_whole_file(tmp_path):
    with closing(Engine(study_from(tmp_path, TWO_ARMS), tmp_path / "data")) as engine:
        play(engine, "p")
    (tmp_path / "copy").write_bytes((tmp_path / "data" / "study.sqlite").read_bytes())
    with closing(sqlite3.connect(tmp_path / "copy")) as copy:
        assert copy.execute("SELECT count(*) FROM answers").fetchone() == (4,)
