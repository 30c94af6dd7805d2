"""What each format version stored must open whole. Add a folder for a new one; never change one.

A folder holds a study with its task files, the data of scripted sessions in it and in each built-in
study, and the tables that were exported from the first.
"""

import csv
import shutil
from contextlib import closing
from pathlib import Path

import pytest
from studies import play

from pps_core.study.definition import load_study
from pps_core.study.desk import Desk
from pps_core.study.engine import Engine
from pps_core.study.export import export
from pps_core.study.log import FORMAT
from pps_core.study.report import report

HERE = Path(__file__).parent


@pytest.fixture(params=range(1, FORMAT))
def sample(request, tmp_path):
    return shutil.copytree(HERE / str(request.param), tmp_path / "sample")


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_data_exports_as_it_did(sample):
    export(sample / "data/study", sample / "again")
    tables = sorted(sample.glob("tables/*.csv"))
    assert len(tables) == 9
    for table in tables:
        for then, now in zip(rows(table), rows(sample / "again" / table.name), strict=True):
            if then.get("status") == "active":  # but silent ever since
                del then["status"]
            assert then.items() <= now.items(), table.name
    assert "Zoë 机器人 =1+1" in report(sample / "data/study")


@pytest.mark.parametrize("participant", ["008", "009", "010"])
def test_a_session_resumes_at_its_step_and_ends(sample, participant):
    with closing(Engine(load_study(sample / "study.yaml"), sample / "data/study")) as engine:
        assert Desk(engine).beliefs(participant)
        _, steps = play(engine, participant)
    assert (steps[0].number, steps[0].kind) == (9, "question")
    assert (steps[-1].kind, steps[-1].code) == ("done", "C0DE")


@pytest.mark.parametrize("name", ["paper", "online", "quick", "operator"])
def test_a_built_in_study_still_takes_up_its_data(sample, name):
    with closing(Engine(load_study(name), sample / "data" / name)) as engine:
        _, steps = play(engine, "008")
    assert (steps[0].number, steps[-1].kind) == (4, "done")
