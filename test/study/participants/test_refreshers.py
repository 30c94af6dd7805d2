"""One record for each worker, as the site changes. Every worker is simulated."""

import csv
import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest
from crews import HALL, knowing, serving, statuses, train
from studies import play, study_from

from pps_core import load_task
from pps_core.errors import InputError, Refusal
from pps_core.study.analysis import dataset
from pps_core.study.analysis.export import export
from pps_core.study.analysis.report import report
from pps_core.study.definition.loader import load_study
from pps_core.study.messages import Answer
from pps_core.study.runtime.engine import Engine
from pps_core.study.runtime.monitor import Monitor

DAY = 86_400


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    folder = tmp_path_factory.mktemp("first")
    with serving(folder) as engine:
        assert train(engine, "ann")[-1].ready
        return folder, engine.study.tasks["site"]


@pytest.fixture
def site(first, tmp_path):
    """A folder in which ann has passed version 1."""
    return shutil.copytree(first[0], tmp_path / "site")


def test_a_new_rule_makes_a_worker_due_and_is_shown_beside_the_old(site):
    with serving(site, store="keep_out") as engine:
        assert engine.crew.news() == [
            "The study has changed, and this is its version 2:",
            "  “store” has changed from no rule to keep out.",
            "Due for a refresher, 1 of 1: ann.",
        ]
        ann = statuses(engine)["ann"]
        assert (ann.status, ann.version, ann.since) == ("due", 1, engine.writer.latest.time)
        assert "0 of 1 ready" in report(site / "data")
        notice, *rest = train(engine, "ann")
        assert "Before: The robot drives through “store” as usual" in notice.text
        assert "Now: The robot keeps out of “store”." in notice.text
        assert [(m.rule, m.former) for m in notice.marks] == [("keep_out", False)]
        assert rest[-1].ready and not engine.crew.attempts("ann")[-1].verdict.whole
        assert (statuses(engine)["ann"].status, statuses(engine)["ann"].version) == ("ready", 2)
        assert train(engine, "ann") == rest[-1:]


@pytest.mark.parametrize(
    "change",
    [
        {"store": "keep_out"},
        {"bay": "none"},
        {"bay": "slow"},
        {"crossing": "none"},
        {"bay": None},
        {"bay": {"box": [[6, 0.5], [9, 2.5]]}},
    ],
    ids=str,
)
def test_the_old_rules_never_pass_and_the_new_ones_do(site, first, change):
    with serving(site, **change) as engine:
        steps = []
        while [step.result for step in steps].count("wrong") < 2:
            steps += train(engine, "ann", first[1], steps=1)[1:]
            assert steps[-1].kind != "done" and statuses(engine)["ann"].status == "due"
        assert train(engine, "ann")[-1].ready
        assert {found.status for found in Monitor(engine).beliefs("ann")[0].mistakes} == {
            "corrected"
        }
    assert "1 of 1 ready" in report(site / "data")


def test_someone_who_missed_three_updates_gets_all_three(site):
    updates = {}
    for update in {"store": "keep_out"}, {"bay": "none"}, {"crossing": "none"}:
        updates |= update
        with serving(site, **updates):
            pass
    with serving(site, **updates) as engine:
        assert engine.crew.news() == ["Due for a refresher, 1 of 1: ann."]
        assert statuses(engine)["ann"].since == engine.writer.versions[1].time
        steps = train(engine, "ann")
    assert {mark.label for mark in steps[0].marks} == set(updates)
    assert steps[-1].ready


@pytest.mark.parametrize(
    ("study", "change"),
    [
        ("title: Another\n", {}),
        ("", {"bay": {"label": "welding bay"}}),
        ("", {"bay": None, "cell": {"box": [[6, 3], [9, 7]], "rule": "keep_out"}}),
        ("seed: 5\n", {}),
    ],
)
def test_what_alters_no_rule_makes_nobody_due(site, study, change):
    with serving(site, study, **change) as engine:
        assert engine.crew.news()[-1] == "Nobody is due for a refresher."
        assert [step.ready for step in train(engine, "ann")] == [True]


def test_a_change_that_is_undone_makes_due_only_those_who_were_shown_it(site):
    with serving(site) as engine:
        token = play(engine, "bo", knowing(engine.study.tasks["site"]))[0]
    with serving(site, store="keep_out") as engine:
        train(engine, "ann", steps=1)
        assert (engine.step(token).ready, engine.step(token).again) == (False, True)
    with serving(site) as engine:
        assert {n: w.status for n, w in statuses(engine).items()} == {"ann": "due", "bo": "ready"}
        assert engine.step(token).ready is True
        assert "Before: The robot keeps out of “store”" in train(engine, "ann")[0].text


def test_an_open_lesson_goes_on_through_rewording_and_ends_at_a_new_rule(site):
    with serving(site) as engine:
        token, steps = play(engine, "bo", knowing(engine.study.tasks["site"]), steps=2)
    with serving(site, bay={"label": "cell"}) as engine:
        assert engine.step(token) == steps[-1]
    with serving(site, store="keep_out") as engine:
        with pytest.raises(Refusal, match="not open"):
            engine.answer(token, Answer(steps[-1].number, 0))
        last = engine.step(token)
        assert (last.kind, last.ready, last.again) == ("done", False, True)
        assert engine.answer(token, Answer(last.number, True)).title == "What has changed"
        again = train(engine, "bo")
        assert again[1].marks and again[-1].ready
        assert [(a.verdict.ready, a.verdict.whole) for a in engine.crew.attempts("bo")] == [
            (None, True),
            (True, True),
        ]


def test_a_refresher_asks_about_earlier_mistakes_and_resumes_after_a_restart(site):
    with serving(site) as engine:
        task = engine.study.tasks["site"]
        choose = [knowing(task, crossing="none"), knowing(task)]
        corrected = []

        def learner(step):
            corrected.extend([step] * (step.kind == "demonstration"))
            return choose[bool(corrected)](step)

        assert play(engine, "bo", learner)[1][-1].ready
        assert [(s.words, s.people) for s in engine.crew.readout().stumbles] == [
            ("“crossing”: slow at 30%", 1)
        ]
    steps = []
    while not steps or steps[-1].kind != "done":
        with serving(site, store="keep_out") as engine:
            steps += train(engine, "bo", steps=2)[bool(steps) :]
    assert steps[-1].ready
    with serving(site, store="keep_out") as engine:
        plan = engine.writer.lesson(engine.member("bo").id)[1]
    assert plan.corrected == {"site": ["misses crossing"]}


def test_another_floor_plan_takes_a_whole_lesson(site):
    with serving(site, hall=HALL.replace("#" + "." * 22, "#" + "." * 20 + "##", 10)) as engine:
        steps = train(engine, "ann")
        assert steps[0].text == "The floor plan has changed."
        assert len(steps[1].marks) == 3 and engine.crew.attempts("ann")[-1].verdict.whole


def test_ready_lasts_from_the_last_whole_lesson(site, monkeypatch):
    now = time.time()
    with serving(site, "ready_days: 30\nfollow_ups: []\n", store="keep_out") as engine:
        monkeypatch.setattr(time, "time", lambda: now + 29 * DAY)
        token, _ = play(engine, "ann", knowing(engine.study.tasks["site"]))
        until = statuses(engine)["ann"].until
        assert (statuses(engine)["ann"].status, until < now + 30 * DAY) == ("ready", True)
        monkeypatch.setattr(time, "time", lambda: now + 31 * DAY)
        assert (statuses(engine)["ann"].status, statuses(engine)["ann"].since) == ("due", until)
        assert engine.step(token).ready is False
        assert len(train(engine, "ann")[0].marks) == 3
        assert statuses(engine)["ann"].until == now + 61 * DAY


def test_withdrawal_erases_every_lesson_and_the_export_has_each(site):
    with serving(site, store="keep_out") as engine:
        train(engine, "ann")
        export(site / "data", site / "out")
        engine.withdraw("ann")
        for table in "steps", "answers", "events", "verdicts", "mistakes":
            assert engine.writer.db.execute(f"SELECT count(*) FROM {table}").fetchone() == (0,)
    with (site / "out/verdicts.csv").open(encoding="utf-8-sig") as file:
        rows = [(row["version"], row["ready"], row["whole"]) for row in csv.DictReader(file)]
    assert rows == [("1", "true", "true"), ("2", "true", "false")]


def test_a_built_in_study_is_not_taken_for_the_next_version(site):
    with pytest.raises(InputError, match="use a new data folder"):
        Engine(load_study("routes"), site / "data")


GRID = """
floor: {drawing: "%s"}
goals: [{name: dock, at: [8, 2], presence: always}]
zones: [{name: aisle, box: [[1, 3], [2, 4]], rule: slow}, %%s]
""" % (".........\\n" * 6)
BAY = "{name: bay, box: [[4, 0], [5, 3]], rule: keep_out}"


def on_grid(engine, name, task):
    def choose(step):
        if step.kind != "question":
            return True
        [state] = engine.writer.turns(engine.member(name).id, step.number)[0].basis.states
        return int(task.actions[task.robot, state])

    return play(engine, name, choose)[1]


@pytest.mark.parametrize("bay", ["", BAY.replace("keep_out", "none"), BAY.replace("3]]", "1]]")])
def test_a_grid_refresher_finds_the_old_rule(tmp_path, bay):
    text = "training: true\ntasks: {t: task.yaml}\nsteps: [notice: {text: Hi}, lesson: {task: t}]"
    (tmp_path / "task.yaml").write_text(GRID % BAY)
    old = load_task(tmp_path / "task.yaml")
    with closing(Engine(study_from(tmp_path, text), tmp_path / "data")) as engine:
        assert all(on_grid(engine, name, old)[-1].ready for name in ("keeps", "learns"))
    (tmp_path / "task.yaml").write_text(GRID % bay)
    with closing(Engine(study_from(tmp_path, text), tmp_path / "data")) as engine:
        assert on_grid(engine, "keeps", old)[-1].ready is False
        steps = on_grid(engine, "learns", engine.study.tasks["t"])
    assert [mark.rule for mark in steps[0].marks if mark.former] == ["keep_out"] * (
        "none" not in bay
    )
    assert "bay" in steps[0].text and "aisle" not in steps[0].text
    assert steps[-1].ready


def test_a_released_training_keeps_its_verdicts_and_takes_a_change(tmp_path):
    sample = shutil.copytree(Path(__file__).parents[2] / "formats/1/training", tmp_path / "site")
    before = dict.fromkeys(("failed", "halfway"), "not yet") | {"passed": "ready"}
    with closing(Engine(load_study(sample / "study.yaml"), sample / "data")) as engine:
        assert {name: worker.status for name, worker in statuses(engine).items()} == before
        assert engine.crew.news() == [] and engine.crew.readout().stumbles
        assert on_grid(engine, "halfway", engine.study.tasks["site"])[0].number == 4
    task = sample / "task.yaml"
    task.write_text(task.read_text().replace("keep_out", "none"))
    for _ in range(2):
        with closing(Engine(load_study(sample / "study.yaml"), sample / "data")) as engine:
            assert statuses(engine)["halfway"].status == "due"
            assert on_grid(engine, "passed", engine.study.tasks["site"])[-1].ready
    assert len(dataset.read(sample / "data").versions) == 2
    with closing(sqlite3.connect(sample / "data/study.sqlite")) as db:
        assert not db.execute("PRAGMA foreign_key_check").fetchall()
