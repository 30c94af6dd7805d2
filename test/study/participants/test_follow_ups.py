"""Follow-up checks, referrals and "Not sure", through the engine. Every worker is simulated."""

import csv
import shutil
import time

import pytest
from crews import knowing, serving, statuses, train
from studies import play

from pps_core.errors import Refusal
from pps_core.study.analysis.export import export
from pps_core.study.analysis.report import report
from pps_core.study.messages import Answer
from pps_core.study.participants.status import Statuses
from pps_core.study.runtime.monitor import Monitor

DAY = 86_400


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    folder = tmp_path_factory.mktemp("first")
    with serving(folder) as engine:
        return folder, train(engine, "ann")


@pytest.fixture
def site(first, tmp_path):
    """A folder in which ann has passed."""
    return shutil.copytree(first[0], tmp_path / "site")


@pytest.fixture
def on_day(monkeypatch):
    now = time.time()
    return lambda day: monkeypatch.setattr(time, "time", lambda: now + day * DAY)


def test_checks_open_after_1_7_and_30_days_and_hide_the_rules(site, on_day):
    with serving(site) as engine:
        for day, opens in (0.9, False), (1, True), (6.9, False), (7, True), (29, False), (30, True):
            on_day(day)
            assert statuses(engine)["ann"].status == "ready"
            steps = train(engine, "ann")
            assert steps[-1].ready and (len(steps) > 1) == opens
            assert "Short checks on later days" in steps[-1].text
            assert len(steps) < 8 and not any(mark.rule for step in steps for mark in step.marks)
        assert [attempt.follow_up for attempt in engine.crew.attempts("ann")] == [
            False,
            *[True] * 3,
        ]
        [course] = Monitor(engine).beliefs("ann")
    assert all(item.met for item in course.items)
    assert max(len(item.marks) for item in course.items) == 4


def test_an_overdue_worker_is_not_ready_until_they_take_the_check(site, on_day):
    with serving(site) as engine:
        token = play(engine, "ann")[0]
        on_day(2)
        assert (engine.step(token).ready, engine.step(token).choices[0].label) == (
            True,
            "Begin the check",
        )
        on_day(4.1)
        assert (statuses(engine)["ann"].status, engine.step(token).ready) == ("due", False)
        assert "0 of 1 ready" in report(site / "data")
        assert train(engine, "ann")[0].title == "A quick check"
        assert statuses(engine)["ann"].status == "ready"


def test_a_mistake_that_is_made_again_counts_as_the_latest(site):
    made = [(10, "old", True), (20, "other", True), (30, "old", False)]
    with serving(site) as engine:
        ann, log = engine.member("ann").id, engine.writer
        rows = [(ann, *row) for row in made]
        log.db.executemany("INSERT INTO mistakes VALUES (?, ?, 1, 'site', '', ?, '', ?)", rows)
        found = Statuses(log).mistakes(ann)
    assert [(mistake.name, found[mistake]) for mistake in found] == [("old", 0), ("other", 1)]


def test_follow_ups_can_be_turned_off(site, on_day):
    with serving(site, "follow_ups: []\n") as engine:
        on_day(1000)
        assert [step.ready for step in train(engine, "ann")] == [True]
        assert "checks" not in train(engine, "bo")[-1].text


def test_turning_follow_ups_on_leaves_the_usual_time_for_the_first(site, on_day):
    serving(site, "follow_ups: []\n").thing.close()
    for day, status in (100, "ready"), (102.9, "ready"), (103.1, "due"):
        on_day(day)
        with serving(site) as engine:
            assert statuses(engine)["ann"].status == status


@pytest.mark.parametrize("forgot", [{"bay": "none"}, {"crossing": "none"}, {"store": "keep_out"}])
def test_walking_away_from_a_missed_check_does_not_keep_one_ready(site, on_day, forgot):
    with serving(site) as engine:
        on_day(1)
        play(engine, "ann", steps=0)
        assert Monitor(engine).beliefs("ann")[0].items  # to open it empties no evidence
        play(engine, "ann", knowing(engine.study.tasks["site"], **forgot), steps=5)
        assert statuses(engine)["ann"].status == "due"


def test_a_refresher_samples_the_rules_that_have_not_changed(site):
    with serving(site, store="keep_out") as engine:
        forgetful = knowing(engine.study.tasks["site"], crossing="none")
        steps = play(engine, "ann", forgetful, steps=25)[1]
    assert any("slows down in “crossing”" in step.text for step in steps[1:])


def test_a_zone_that_becomes_slow_is_asked_about_as_slow(site):
    with serving(site, bay="slow") as engine:
        assert not play(engine, "ann", knowing(engine.study.tasks["site"], bay="none"))[1][-1].ready


def test_a_referral_outlasts_restarts_and_changes_until_the_trainer_ends_it(site):
    with serving(site) as engine:
        token, steps = play(engine, "bo", knowing(engine.study.tasks["site"], crossing="none"))
        assert (steps[-1].ready, steps[-1].again, len(steps[-1].marks)) == (False, False, 3)
        with pytest.raises(Refusal, match="not open"):
            engine.answer(token, Answer(steps[-1].number, True))
        with pytest.raises(Refusal, match="nobody"):
            engine.crew.clear("ann")
    changed = shutil.copytree(site, site.with_name("later") / "site")
    with serving(changed, store="keep_out") as engine:
        assert train(engine, "bo") == steps[-1:]
        engine.crew.clear("bo")
        assert train(engine, "bo")[-1].ready
    with serving(site) as engine:
        assert statuses(engine)["bo"].referred
        engine.crew.clear("bo")
        engine.answer(token, Answer(engine.step(token).number, True))
    with serving(site) as engine:
        assert train(engine, "bo")[-1].ready
        [item] = [i for i in Monitor(engine).beliefs("bo")[0].items if "slows" in i.truth]
    assert item.rule == "13 right in a row, 1 in words" and item.marks[0].count("w") == 10


@pytest.mark.parametrize("kind", ["route", "select"])
def test_not_sure_brings_the_explanation_and_is_exported(site, kind):
    with serving(site) as engine:
        knows, left = knowing(engine.study.tasks["site"]), [kind]

        def choose(step):
            assert step.unsure == (step.kind in ("route", "select", "question"))
            return "unsure" if step.kind in left and left.pop() else knows(step)

        steps = play(engine, "bo", choose)[1]
    [shown] = [step for step in steps if step.result == "unsure"]
    assert shown.kind == "demonstration" and shown.text and steps[-1].ready
    export(site / "data", site / "out")
    tables = {}
    for name in "answers", "items", "selections":
        with (site / f"out/{name}.csv").open(encoding="utf-8-sig") as file:
            tables[name] = [row for row in csv.DictReader(file) if row["participant"] == "bo"]
    assert [row["kind"] for row in tables["answers"] if row["choice"] == "Not sure"] == [kind]
    assert {row["met"] for row in tables["items"]} == {"true"}
    assert all(row["selected"] == row["expected"] for row in tables["selections"])
    page = report(site / "data")
    assert "items met" in page and "Chance of knowing" not in page


def test_a_neighbour_gets_other_trips(site, first):
    with serving(site) as engine:
        theirs, ours = (
            {s.start for s in each if s.start} for each in (first[1], train(engine, "bo"))
        )
    assert len(theirs & ours) < len(ours) / 2


def test_a_site_with_nothing_to_know_gives_no_verdict(tmp_path):
    with serving(tmp_path, bay=None, store=None, crossing=None) as engine:
        assert "nobody is called ready; add" in " ".join(engine.study.warnings)
        assert train(engine, "ann")[-1].ready is None
        assert statuses(engine)["ann"].status == "not yet"
