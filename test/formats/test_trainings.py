"""Trainings as each release stored them, with simulated workers at every stage."""

import csv
import shutil
from contextlib import closing
from pathlib import Path

import pytest
from crews import statuses, train
from studies import play

from pps_core.study.analysis.export import export
from pps_core.study.definition.loader import load_study
from pps_core.study.runtime.engine import Engine


@pytest.fixture
def sample(tmp_path):
    return shutil.copytree(Path(__file__).with_name("trainings-2"), tmp_path / "sample")


def served(folder):
    return closing(Engine(load_study(folder / "study.yaml"), folder / "data"))


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("name", ["routes", "grid"])
def test_a_training_exports_the_same_rows(sample, name):
    export(sample / name / "data", sample / "again")
    tables = sorted(set(sample.glob(f"{name}/tables/*.csv")) - {*sample.rglob("codebook.csv")})
    assert len(tables) == 16
    for table in tables:
        for then, now in zip(rows(table), rows(sample / "again" / table.name), strict=True):
            if then.get("status") == "active":  # but silent ever since
                del then["status"]
            assert then.items() <= now.items(), table.name


def test_each_worker_keeps_their_status(sample):
    with served(sample / "routes") as engine:
        found = {name: worker.status for name, worker in statuses(engine).items()}
    assert [name for name in found if found[name] == "ready"] == ["passed", "corrected"]
    assert [name for name in found if found[name] == "due"] == ["refreshing", "due"]


@pytest.mark.parametrize(
    ("kind", "number"), [("notice", 1), ("route", 5), ("question", 4), ("demonstration", 6)]
)
def test_a_route_lesson_resumes_at_its_step_and_ends(sample, kind, number):
    with served(sample / "routes") as engine:
        steps = train(engine, f"at {kind}")
    assert (steps[0].number, steps[0].kind) == (number, kind)
    assert steps[-1].kind == "done" and steps[-1].ready is not None


@pytest.mark.parametrize(("worker", "number"), [("halfway", 5), ("wrong halfway", 6)])
def test_a_grid_lesson_resumes_at_its_step_and_ends(sample, worker, number):
    with served(sample / "grid") as engine:
        _, steps = play(engine, worker)
    assert (steps[0].number, steps[-1].kind, steps[-1].ready) == (number, "done", False)


def test_a_training_of_format_3_exports_as_it_did_and_every_lesson_goes_on(tmp_path):
    site = shutil.copytree(Path(__file__).with_name("training-3"), tmp_path / "training-3")
    export(site / "data", site / "again")
    for table in (site / "tables").iterdir():
        then, now = (
            list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
            for path in (table, site / "again" / table.name)
        )
        assert then and all(a.items() <= b.items() for a, b in zip(then, now, strict=True))
    with closing(Engine(load_study(site / "study.yaml"), site / "data")) as engine:
        assert len(engine.writer.versions) == 1
        for name in "halfway", "checking":
            steps = train(engine, name)
            assert steps[0].kind != "notice" and steps[-1].ready
        assert [step.ready for step in train(engine, "referred")] == [False]
