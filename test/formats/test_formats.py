"""What each released format stored must open whole. Add a folder for a new one; never change one.

A folder holds a study with its task files, the data of scripted sessions in it and in each built-in
study, and the tables that were exported from the first. `training` is a site with its own data.
"""

import csv
import shutil
import sqlite3
from contextlib import closing
from dataclasses import fields
from pathlib import Path

import pytest
from crews import statuses, train
from studies import play

from pps_core.errors import InputError, Refusal
from pps_core.scene import Floor
from pps_core.study.analysis import dataset
from pps_core.study.analysis.export import export
from pps_core.study.analysis.report import report
from pps_core.study.definition.loader import BUILT_IN, load_study
from pps_core.study.messages import Join, Step
from pps_core.study.runtime.engine import Engine
from pps_core.study.runtime.monitor import Monitor
from pps_core.study.storage.backup import back_up
from pps_core.study.storage.migrations import FORMAT
from pps_core.study.storage.schema import SCHEMA

HERE = Path(__file__).parent


@pytest.fixture(params=sorted(path.name for path in HERE.glob("[0-9]*")))
def sample(request, tmp_path):
    return shutil.copytree(HERE / str(request.param), tmp_path / "sample")


def only(version):
    return pytest.mark.parametrize("sample", [version], indirect=True)


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_data_exports_as_it_did(sample):
    export(sample / "data/study", sample / "again")
    tables = sorted(sample.glob("tables/*.csv"))
    assert len(tables) >= 9
    for table in tables:
        for then, now in zip(rows(table), rows(sample / "again" / table.name), strict=True):
            if then.get("status") == "active":  # but silent ever since
                del then["status"]
            assert then.items() <= now.items(), table.name
    assert "Zoë 机器人 =1+1" in report(sample / "data/study")


@pytest.mark.parametrize("participant", ["008", "009", "010"])
def test_a_session_resumes_at_its_step_and_ends(sample, participant):
    with closing(Engine(load_study(sample / "study.yaml"), sample / "data/study")) as engine:
        assert Monitor(engine).beliefs(participant)
        _, steps = play(engine, participant)
    assert (steps[0].number, steps[0].kind) == (9, "question")
    assert (steps[-1].kind, steps[-1].code) == ("done", "C0DE")


@pytest.mark.parametrize(
    ("sample", "name"),
    [(d.parts[-3], d.name) for d in sorted(HERE.glob("*/data/*")) if d.name in BUILT_IN],
    indirect=["sample"],
)
def test_a_built_in_study_still_takes_up_its_data(sample, name):
    with closing(Engine(load_study(name), sample / "data" / name)) as engine:
        _, steps = play(engine, "008")
    assert (steps[0].number, steps[-1].kind) == (4, "done")


@only(2)
def test_a_crew_keeps_its_statuses_and_a_refresher_goes_on(sample):
    study = load_study(sample / "training/study.yaml")
    with closing(Engine(study, sample / "training/data")) as engine:
        found = {name: worker.status for name, worker in statuses(engine).items()}
        assert found == {
            "passed": "ready",
            "due": "due",
            "refreshing": "due",
            "failed": "not yet",
        }
        resumed, begun = train(engine, "refreshing"), train(engine, "due")
        assert resumed[0].kind == "route" and resumed[-1].ready
        assert "store" in begun[0].text and begun[-1].ready


@only(2)
def test_a_printed_card_still_opens_its_record(sample):
    study = load_study(sample / "training/study.yaml")
    with closing(Engine(study, sample / "data/crew")) as engine:
        assert engine.start(Join("101", "AFFNR5SR7MJT"))[1].number == 1
        assert statuses(engine)["101"].name == "Worker B"
        assert engine.member("due").released
        with pytest.raises(Refusal, match="scan your card"):
            engine.start(Join("due", "secret"))
        assert not any(b"AFFNR5SR7MJT" in f.read_bytes() for f in sample.glob("data/crew/*"))


@only(2)
def test_a_backup_of_old_data_holds_no_code_and_its_cards_work(sample):
    copy = back_up(sample / "data/crew", sample / "copy")
    assert b"AFFNR5SR7MJT" not in (copy / "study.sqlite").read_bytes()
    assert (
        version(sample / "data/crew") == version(back_up(sample / "data/quick", sample / "q")) == 2
    )
    with closing(Engine(load_study(sample / "training/study.yaml"), copy)) as engine:
        assert engine.start(Join("101", "AFFNR5SR7MJT"))[1].number == 1


@only(2)
def test_a_worker_who_was_taken_for_a_pilot_is_back_in_the_crew(sample):
    with closing(sqlite3.connect(sample / "training/data/study.sqlite")) as db, db:
        for old, new in ("passed", "Pilotti"), ("due", "pilot 2"):
            db.execute(
                "UPDATE sessions SET participant = ?, role = 'pilot' WHERE participant = ?",
                [new, old],
            )
    with closing(
        Engine(load_study(sample / "training/study.yaml"), sample / "training/data")
    ) as engine:
        assert set(statuses(engine)) == {"Pilotti", "refreshing", "failed"}


def version(data):
    with closing(sqlite3.connect(data / "study.sqlite")) as db:
        return db.execute("PRAGMA user_version").fetchone()[0]


@only(1)
@pytest.mark.parametrize("name", ["paper", "online", "operator"])
def test_a_changed_built_in_study_goes_on_as_its_data_began(sample, name):
    data = sample / "data" / name
    then = dataset.read(data).study.text
    with closing(Engine(load_study(name), data)) as engine:
        assert engine.study.text == then != load_study(name).text
        assert play(engine, "newcomer")[1][-1].ready is (False if name == "operator" else None)


@only(1)
def test_only_a_server_that_starts_migrates_and_it_loses_nothing(sample):
    data = sample / "data/study"
    before, stored = dataset.read(data), (data / "study.sqlite").read_bytes()
    with pytest.raises(InputError, match="has changed"):
        Engine(load_study("quick"), data)
    assert (data / "study.sqlite").read_bytes() == stored
    Engine(load_study(sample / "study.yaml"), data).close()
    assert version(data) == FORMAT
    after = dataset.read(data)
    assert (after.sessions, after.study.text) == (before.sessions, before.study.text)
    assert len(after.versions) == 1


@only(1)
def test_someone_who_was_not_ready_gets_another_try(sample):
    with closing(
        Engine(load_study(sample / "training/study.yaml"), sample / "training/data")
    ) as engine:
        assert engine.start(Join("failed", "secret"))[1].kind == "notice"
        assert engine.start(Join("passed", "secret"))[1].title == "A quick check"


def test_the_log_stores_every_field_but_the_robots_passing_state():
    unstored = {
        (kind, f.name) for kind in SCHEMA for f in fields(kind) if f.name not in SCHEMA[kind]
    }
    assert unstored == {(Step, "busy"), (Step, "robot"), (Floor, "translations")}
