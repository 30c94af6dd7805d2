"""Every kind of task keeps to `Teachable`, and another package can add one through it alone."""

import os
from pathlib import Path

import pytest
from mapped_sites import write_site
from serving import ENVIRONMENT, pps

from pps_core import Teachable, Tutor, load_task
from pps_core.changes import ASPECTS
from pps_core.domains import registry
from pps_core.study.definition.summary import summary
from pps_core.study.records import TaskSummary
from pps_core.study.steps.kind import Context
from pps_core.study.steps.kinds import screen
from pps_core.study.storage.schema import from_json, to_json

ROOT = Path(__file__).parents[2]
FILES = {
    "grid": "rescue",
    "table": ROOT / "examples/courier/task.yaml",
    "bank": ROOT / "test/formats/2/bank/task.yaml",
    "route": "routes",
}
TOY = """
from pps_core.domains.concerns import Review
from pps_core.domains.registry import Domain
from pps_core.scene import Choice, Note
from pps_core.teachable import Fact, Page, Quiz, Teachable


class Lights(Teachable):
    domain = "lights"

    def __init__(self, document, allow_code):
        self.title, self.lights = "Lights", document.data["lights"]
        self.facts = tuple(map(self._fact, self.lights))

    @property
    def fingerprint(self):
        return repr(self.lights)

    def briefings(self):
        return [Page("Its lights", Note(" ".join(fact.truth for fact in self.facts)))]

    def _fact(self, colour):
        truth, meanings = f"{colour} means {self.lights[colour]}.", list(self.lights.values())
        right = (meanings.index(self.lights[colour]),)
        quiz = Quiz(Page(colour), tuple(map(Choice, meanings)), right, Page(truth))
        return Fact(colour, truth, f"misreads {colour}", (quiz,), truth)


LIGHTS = Domain("lights", "lights", Lights, lambda task: Review(f"{len(task.facts)} lights."))
"""


@pytest.fixture(scope="module", params=[*FILES, "graph"])
def source(request, tmp_path_factory):
    if request.param in FILES:
        return FILES[request.param]
    return write_site(tmp_path_factory.mktemp("graph"), graph={})


@pytest.fixture(scope="module")
def task(source):
    return load_task(source, allow_code=True)


def test_it_is_known_to_the_registry_and_loads_alike_twice(source, task):
    assert isinstance(task, Teachable) and task.domain in registry.domains()
    assert registry.review(task).summary.startswith(task.title)
    again = load_task(source, allow_code=True)
    assert (again.fingerprint, again.behaviour()) == (task.fingerprint, task.behaviour())
    assert task.behaviour().keys() <= ASPECTS.keys()
    assert not task.runs() or again.keeps(task.runs(), ())


def test_its_candidates_and_zones_have_names_and_words(task):
    names = [*task.names, *(fact.name for fact in task.facts)]
    assert len(set(names)) == len(names) and len(task.descriptions) == len(task.names)
    assert task.numbered(["no such one", *task.names]) == list(range(len(task.names)))
    assert all(task.rules([k for k in range(len(task.names)) if k != task.robot]))
    zones = task.zone_summaries()
    assert all(task.mark(zone).boxes == zone.boxes for zone in zones)
    assert {name for zone in zones for name in zone.mistakes} <= task.disputed().keys()
    assert all(page.title for page in task.briefings())


def test_its_summary_is_stored_whole(task):
    kept = summary(task, training=True)
    assert from_json(to_json(kept), TaskSummary) == kept


def test_a_training_asks_about_it_and_explains(task):
    tutor, context = Tutor(task, training=True), Context(task, {}, True, "quiz", task.robot)
    asked = screen(tutor.next(), context)[0]
    assert not asked.route and not any(mark.rule for mark in asked.marks)
    tutor.answer("unsure")
    assert screen(tutor.next(), context)[0].kind == "demonstration"
    assert tutor.certifies and not tutor.mastered


def test_a_kind_from_another_package_is_checked_served_and_gives_a_verdict(
    tmp_path, monkeypatch, serve
):
    (info := tmp_path / "toy-1.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: toy\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[pps.domains]\nlights = toy:LIGHTS\n")
    (tmp_path / "toy.py").write_text(TOY)
    (tmp_path / "task.yaml").write_text("lights: {red: stop, amber: turn, green: go}")
    study = tmp_path / "study.yaml"
    study.write_text("training: true\ntasks: {t: task.yaml}\nsteps: [lesson: {task: t}]")
    monkeypatch.setitem(
        ENVIRONMENT, "PYTHONPATH", f"{tmp_path}{os.pathsep}{os.environ.get('PYTHONPATH', '')}"
    )
    assert "3 lights." in pps("check", tmp_path / "task.yaml").stdout
    server = serve(study)
    for name, answers in (
        ("knows", {"red": 0, "amber": 1, "green": 2}),
        ("not", {"red": 0, "amber": 2, "green": 2}),
    ):
        person = server.join(name)
        while (step := person.step)["kind"] != "done":
            person.answer(answers[step["title"]] if step["kind"] == "question" else True)
        assert step["ready"] is (name == "knows")
    assert "amber means turn." in step["text"]
