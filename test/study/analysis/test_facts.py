"""How a training's facts read in the report and the console. The worker is simulated."""

import html
from contextlib import closing

import pytest
from crews import knowing
from studies import play, study_from

from pps_core.study.analysis import dataset
from pps_core.study.analysis.report import report
from pps_core.study.analysis.report.readiness import readiness
from pps_core.study.analysis.report.results import Results
from pps_core.study.runtime.engine import Engine
from pps_core.study.runtime.monitor import Monitor

STUDY = """
training: true
tasks: {site: routes}
steps: [lesson: {task: site}]
questions:
  - name: stop button
    text: Where is the stop button?
    choices: [On top, Below]
    correct: On top
"""


@pytest.fixture(scope="module")
def lesson(tmp_path_factory):
    """Someone knows the routes, and gets each fact wrong. Gives the data and the console's view."""
    folder = tmp_path_factory.mktemp("facts")
    with closing(Engine(study_from(folder, STUDY), folder / "data")) as engine:
        right, asked = knowing(engine.study.tasks["site"]), []

        def choose(step):
            if step.kind != "question" or step.zone:
                return right(step)
            asked.append(step)
            return (right(step) - 1) % len(step.choices)

        while len(asked) < len(engine.study.tasks["site"].facts) + 1:
            play(engine, "ann", choose, steps=1)
        [history] = Monitor(engine).beliefs("ann")
    return folder / "data", history


def test_a_fact_is_listed_with_its_topic(lesson):
    page = html.unescape(report(lesson[0]))
    assert "Driving forwards: It stops if you are within 0.8 m" in page
    assert ">Where is the stop button? The answer is “On top”.<" in page
    assert "this person gets the question “stop button” wrong." in page


def test_wrong_answers_on_several_facts_are_all_listed_with_their_questions(lesson, monkeypatch):
    monkeypatch.setattr("pps_core.study.analysis.report.readiness.MISSES_SHOWN", 100)
    kept = dataset.read(lesson[0])
    misses = readiness(kept.study, kept.sessions[0], "site").misses
    assert len(misses) == len(kept.study.tasks["site"].facts)
    assert "Where is the stop button? This person chose “Below”, not “On top”." in misses
    assert any(m.startswith("The robot docks there. Where is this? This person") for m in misses)
    assert not any(words in miss for miss in misses for words in ("?:", "near:", "“A”", "“1”"))


def test_the_console_describes_a_missed_fact_and_does_not_give_its_name(lesson):
    findings = {point.finding for point in lesson[1].points}
    assert "This person stands too near the robot when it turns." in findings
    assert not any("near:" in finding or "question:" in finding for finding in findings)


def test_briefings_and_explanations_are_not_counted_as_questions(tmp_path):
    text = "training: true\ntasks: {t: rescue}\nsteps: [lesson: {task: t, steps: 2}]"
    with closing(Engine(study_from(tmp_path, text), tmp_path / "data")) as engine:
        steps = play(engine, "bo")[1]
    kept = dataset.read(tmp_path / "data")
    results = Results(kept.study, "participant")
    results.add(kept.sessions[0])
    assert results.doses["all"][0].questions == sum(step.kind == "question" for step in steps)
