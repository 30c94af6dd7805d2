"""What befalls a study that runs for weeks: amendments, damage, withdrawals, clocks and IDs."""

import csv
import os
import shutil
import sqlite3
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest
from studies import play, study_from

from pps_core.errors import InputError, Refusal
from pps_core.study.analysis import dataset
from pps_core.study.analysis.export import export
from pps_core.study.analysis.report import report
from pps_core.study.messages import Answer, Join
from pps_core.study.runtime.engine import Engine
from pps_core.study.storage.backup import back_up

STUDY = """
title: Zoë's trial 机器人
arms: {a: {method: paper}, b: {method: generic}}
tasks: {t: training}
steps:
  - consent: {text: May we kep your answers}
  - survey: {name: s, fields: [{name: hand, label: Hand, options: [Lfet, Right]}]}
  - test: {task: t, questions: [{show: {at: [2, 2]}, ask: So, choices: [x, yy], correct: yy}]}
  - ranking: {task: t, objectives: [one, two], wrong: [never]}
"""
ADMIT = "admit:\n  - leaver-17  # the tall one\n  - P02\n  - P03  # last\n"


def serving(folder, text=STUDY):
    return closing(Engine(study_from(folder, text), folder / "data"))


def table(folder, name):
    with (folder / f"{name}.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def holds(folder, words):
    return any(words in file.read_bytes() for file in folder.iterdir())


def test_an_amendment_is_recorded_with_who_saw_which_wording(tmp_path):
    with serving(tmp_path, STUDY + ADMIT) as engine:
        play(engine, "leaver-17")
        open_step = play(engine, "P02", steps=1)[1][-1]
    mended = STUDY.replace("kep", "keep").replace("Lfet", "Left").replace("yy", "y")
    for news in 5, 0:
        with serving(tmp_path, f"{mended}{ADMIT}  - P04\n") as engine:
            assert len(engine.crew.news()) == news
    with serving(tmp_path, f"{mended}{ADMIT}  - P04\n") as engine:
        assert play(engine, "P02")[1][0] == open_step
        assert "keep" in play(engine, "P04")[1][0].text
    export(tmp_path / "data", out := tmp_path / "out")
    people = table(out, "participants")
    assert [row["versions"] for row in people] == ["[1]", "[1, 2]", "[2]"]
    assert people[0]["arm"] != people[1]["arm"]
    answers = [(row["answer"], row["option"], row["version"]) for row in table(out, "survey")]
    assert answers == [("Lfet", "1", "1"), ("Lfet", "1", "1"), ("Left", "1", "2")]
    changes = [row["change"] for row in table(out, "versions")]
    assert "`steps[1].survey.fields[0].options[0]` has changed from “Lfet” to “Left”." in changes
    assert "kep" in (out / "study.yaml").read_text()
    assert "keep" in (out / "study-version-2.yaml").read_text()
    page = report(tmp_path / "data")
    assert ">Left<" in page and "Lfet<" not in page and "steps[0].consent.text" in page


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("correct: yy", "correct: x"),
        ("[one, two]", "[two, one]"),
        ("[one, two], wrong: [never]", "[one, never], wrong: [two]"),
        ("[Lfet, Right]", "[Right, Lfet]"),
        ("[Lfet, Right]", "[Lfet, Right, Both]"),
        ("name: hand", "name: side"),
        ("method: paper", "method: trace"),
        ("t: training", "t: rescue"),
    ],
)
def test_a_change_that_could_alter_a_choice_or_a_score_is_refused(tmp_path, old, new):
    with serving(tmp_path) as engine:
        play(engine, "p", steps=1)
    with pytest.raises(InputError, match="has changed since"):
        serving(tmp_path, STUDY.replace(old, new))


def test_another_probability_in_a_policy_is_refused(tmp_path):
    sample = Path(__file__).parents[2] / "formats/1"
    for name in "lift.yaml", "policy.csv", "transitions.csv":
        shutil.copy(sample / name, tmp_path)
    text = "tasks: {t: lift.yaml}\nsteps: [quizzes: {task: t}]"
    with serving(tmp_path, text) as engine:
        play(engine, "p", steps=1)
    moves = tmp_path / "transitions.csv"
    moves.write_text(moves.read_text().replace("0.6", "0.62").replace("0.4", "0.38"))
    with pytest.raises(InputError, match="the task 't' has changed"):
        serving(tmp_path, text)


@pytest.mark.parametrize("cut", [1000, 4096])
def test_damaged_data_is_told_at_the_start_and_left_as_it_is(tmp_path, cut):
    with serving(tmp_path) as engine:
        play(engine, "p")
    file = tmp_path / "data/study.sqlite"
    file.write_bytes(left := file.read_bytes()[:-cut])
    for use in report, lambda data: export(data, tmp_path / "out"), lambda _: serving(tmp_path):
        with pytest.raises(InputError, match=r"is damaged.*backup"):
            use(tmp_path / "data")
    assert file.read_bytes() == left


def test_a_backup_while_serving_is_whole_and_resumes(tmp_path):
    with serving(tmp_path) as engine:
        step = play(engine, "p", steps=2)[1][-1]
        back_up(tmp_path / "data", tmp_path / "copy/data")
        with pytest.raises(InputError, match="name a new folder"):
            back_up(tmp_path / "data", tmp_path / "copy/data")
    assert [file.name for file in (tmp_path / "copy/data").iterdir()] == ["study.sqlite"]
    with serving(tmp_path / "copy") as engine:
        assert play(engine, "p")[1][0] == step


def test_a_folder_that_cannot_be_written_is_read_with_its_journal(tmp_path, monkeypatch):
    """Root may write anywhere, so the answer of `os.access` stands in for a read-only disk."""
    with serving(tmp_path) as engine:
        play(engine, "p")
        copy = shutil.copytree(
            tmp_path / "data", tmp_path / "copy", ignore=shutil.ignore_patterns("*-shm")
        )
    files = sorted(copy.iterdir())
    monkeypatch.setattr(os, "access", lambda *_: False)
    assert dataset.read(copy).sessions[0].member.status == "done"
    assert sorted(copy.iterdir()) == files


@pytest.mark.parametrize("others", [[], ["P02"]])
def test_a_withdrawn_id_leaves_the_admitted_ones_for_good(tmp_path, others):
    with serving(tmp_path, ADMIT + STUDY) as engine:
        for name in "leaver-17", *others:
            play(engine, name)
        engine.withdraw("leaver-17")
    for text in STUDY, STUDY.replace("kep", "keep"):
        with serving(tmp_path, ADMIT + text):
            export(tmp_path / "data", tmp_path / "out")
        for folder in "data", "out":
            assert not holds(tmp_path / folder, b"leaver") and not holds(tmp_path / folder, b"tall")
    assert study_from(tmp_path, (tmp_path / "out/study.yaml").read_text()).admit == ("P02", "P03")
    with pytest.raises(InputError, match="may list people's IDs"):
        export(tmp_path / "data", tmp_path / "out", deidentify=True)


def test_declining_leaves_no_trace_among_many_and_waits_for_no_reader(tmp_path):
    with serving(tmp_path) as engine:
        joins = [Join(f"{n * 37 % 300}-who-{'x' * (n % 40)}-{n}.", "key") for n in range(300)]
        tokens = [engine.start(join)[0] for join in joins]
        for join, token in list(zip(joins, tokens, strict=True))[:280:7]:
            engine.answer(token, Answer(1, False))
            assert not holds(tmp_path / "data", join.participant.encode())
        with closing(sqlite3.connect(tmp_path / "data/study.sqlite")) as reader:
            reader.execute("BEGIN").execute("SELECT count(*) FROM sessions")
            assert engine.answer(tokens[1], Answer(1, False)).kind == "done"
        assert engine.answer(tokens[2], Answer(1, True)).kind == "survey"
        assert not holds(tmp_path / "data", joins[1].participant.encode())
        assert len(engine.snapshot().members) == 259


def test_spellings_of_an_id_are_one_person_unless_the_log_holds_both(tmp_path):
    with serving(tmp_path) as engine:
        token, steps = play(engine, "P02", steps=2)
        for spelling in "p02", "P\u200b02", "\uff3002 ":
            assert engine.start(Join(spelling, "secret")) == (token, steps[-1])
            with pytest.raises(Refusal, match="in use on another device"):
                engine.start(Join(spelling, "another"))
        with pytest.raises(Refusal, match="type an ID"):
            engine.start(Join("\u200b", "secret"))
        play(engine, "other", steps=1)
        engine.writer.db.execute("UPDATE sessions SET participant = 'p02' WHERE id = 2")
    with serving(tmp_path) as engine:
        engine.release("p02")
        assert [play(engine, name, steps=0)[1][0].number for name in ("P02", "p02")] == [3, 2]


def test_ids_that_differ_by_an_apostrophe_are_exported_apart(tmp_path):
    with serving(tmp_path) as engine:
        for name in "=x", "'=x", "'x":
            play(engine, name, steps=0)
    export(tmp_path / "data", tmp_path / "out")
    exported = [row["participant"] for row in table(tmp_path / "out", "participants")]
    assert exported == ["'=x", "''=x", "'x"]


def test_a_clock_that_goes_back_makes_no_dropout_and_no_negative_time(tmp_path, monkeypatch):
    with serving(tmp_path) as engine:
        play(engine, "first")
        play(engine, "across", steps=1)
        now = time.time
        monkeypatch.setattr(time, "time", lambda: now() - 3600)
        play(engine, "across")
        for number in range(8):
            play(engine, f"p{number}", steps=1)
        later = engine.snapshot().members[2:]
        export(tmp_path / "data", tmp_path / "out")
    assert Counter((m.arm, m.status) for m in later) == {("a", "active"): 4, ("b", "active"): 4}
    for name, column in ("participants", "seconds"), ("answers", "server_seconds"):
        assert all(0 <= float(row[column]) < 600 for row in table(tmp_path / "out", name))


def test_a_dropout_stays_one_as_a_pilot(tmp_path):
    with serving(tmp_path) as engine:
        play(engine, "overtaken", steps=1)
        play(engine, "quick")
        play(engine, "marked", steps=1)
        engine.mark("marked", "dropout")
        for name in "overtaken", "marked":
            engine.mark(name, "pilot")
            assert (engine.member(name).role, engine.member(name).status) == ("pilot", "dropout")
