"""The report's beliefs, for simulated people who guess, know, or keep one wrong idea."""

import random
from contextlib import closing
from dataclasses import replace

import pytest
from reports import table
from studies import play, study_from

from pps_core.study.analysis import dataset
from pps_core.study.analysis.report import report
from pps_core.study.analysis.report.beliefs import NONE_FITS, UNSETTLED, belief
from pps_core.study.runtime.engine import Engine

STEPS = """
tasks: {t: rescue}
steps:
  - notice: {text: Before, task: t, teach: previous}
  - quizzes: {task: t, count: 1, size: 4}
  - notice: {text: After, task: t, teach: robot}
  - demonstrations: {task: t, count: 3}
  - quizzes: {task: t, count: 3, size: 4}
  - demonstrations: {task: t, count: 3}
"""


@pytest.mark.parametrize("method", ["paper", "generic", "trace"])
def test_a_belief_is_reported_only_where_the_answers_bear_it_out(tmp_path, method):
    study = study_from(tmp_path, f"arms: {{all: {{method: {method}}}}}{STEPS}")
    task, rng = study.tasks["t"], random.Random(0)

    def take_part(name, candidate):
        def choose(step):
            if step.kind != "question":
                return True
            [state] = engine.lesson(name).turns[-1].basis.states
            return rng.randrange(5) if candidate is None else int(task.actions[candidate][state])

        play(engine, name, choose)

    with closing(Engine(study, tmp_path / "data")) as engine:
        take_part("knows", task.robot)
        take_part("stubborn", task.previous)
        for number in range(15):
            take_part(f"guesses {number}", None)
    kept = dataset.read(tmp_path / "data")

    def views(forget):
        for session in kept.sessions:
            turns = [replace(turn, basis=replace(turn.basis, **forget)) for turn in session.turns]
            yield belief(turns, turns[-2].reply.assessment, kept.study.tasks["t"].descriptions)

    for forget in {"dissent": None}, {}:  # the first is as release 0.1 stored them
        knows, stubborn, *guessers = views(forget)
        assert "taught policy" in knows and "taught policy" not in stubborn
        assert sum("taught policy" in view for view in guessers) <= 1
    assert stubborn in (task.descriptions[task.previous], UNSETTLED)
    assert guessers.count(NONE_FITS) >= 12
    assert table(report(tmp_path / "data"), "beliefs")[0] == [
        NONE_FITS,
        str(guessers.count(NONE_FITS)),
    ]
