"""Fair scores and true verdicts, in the studies on tasks with states."""

import csv
import random
from contextlib import closing

import numpy as np
import pytest
from studies import play, study_from

from pps_core.errors import InputError
from pps_core.study.analysis import dataset
from pps_core.study.analysis.export import export
from pps_core.study.analysis.report import report
from pps_core.study.definition.loader import load_study
from pps_core.study.messages import Answer
from pps_core.study.runtime.engine import Engine
from pps_core.study.runtime.monitor import Monitor

SITE = """
floor: {drawing: "%s"}
goals: [{name: dock, at: [8, 2], presence: always}]
zones:
  - {name: z1, label: loading bay, box: [[4, 0], [5, 3]], rule: keep_out}
  - {name: z2, label: break area, box: [[1, 3], [2, 4]]}
""" % (".........\\n" * 6)
TRAINING = """
training: true
tasks: {t: task.yaml}
steps: [lesson: {task: t, minutes: 7}]
done: {code: C0DE}
"""


class Trainee:
    """Goes by a candidate, or else by the taught one, and tosses a coin on ties.

    They learn from a correction only once they have been told of a wrong answer.
    """

    def __init__(self, engine, name, held=None, learns=True):
        self.engine, self.name, self.held, self.learns = engine, name, held, learns
        self.rng = random.Random(name)
        self.erred = False

    def __call__(self, step):
        basis = self.engine.writer.turns(self.engine.member(self.name).id)[-1].basis
        self.erred |= "not" in step.feedback
        if self.erred and self.learns and self.held in basis.corrects:
            self.held = None
        if step.kind != "question":
            return ("21", "Man") if step.kind == "survey" else True
        task = self.engine.study.tasks[basis.task]
        return self.rng.choice(
            task.equally_good(task.names.index(self.held or basis.taught), basis.states[0])
        )


@pytest.fixture
def engine(tmp_path):
    (tmp_path / "task.yaml").write_text(SITE)
    with closing(Engine(study_from(tmp_path, TRAINING), tmp_path / "data")) as engine:
        yield engine


def test_a_training_briefs_explains_and_reports_what_was_corrected(engine, tmp_path):
    _, steps = play(engine, "a", Trainee(engine, "a", "misses z1"))
    assert "7 minutes" in steps[0].text
    assert {mark.label: mark.rule for mark in steps[0].marks} == {
        "Loading bay": "keep_out",
        "Break area": "none",
    }
    assert not any(mark.rule for step in steps if step.kind == "question" for mark in step.marks)
    shown = next(step for step in steps if step.kind == "demonstration")
    assert "loading bay" in shown.text and shown.marks
    assert {step.feedback for step in steps} == {
        "",
        "That was right.",
        "That was not right.",
    }
    assert (steps[-1].ready, steps[-1].code, steps[-1].feedback) == (
        True,
        "C0DE",
        "That was right.",
    )
    assert np.diff([step.progress for step in steps]).min() >= 0
    assert steps[-2].progress > 0.6
    page = report(tmp_path / "data")
    assert "this person thinks the robot may cut through the loading bay" in page
    assert "None found" not in page and "z1" not in page


def test_someone_who_does_not_learn_is_referred_and_goes_on_when_the_trainer_lets_them(engine):
    token, steps = play(engine, "b", Trainee(engine, "b", "misses z1", learns=False))
    last = steps[-1]
    assert (last.ready, last.again, last.code) == (False, False, "")
    assert "your trainer" in last.text and "loading bay" in last.text
    assert len(steps) < 120
    engine.crew.clear("b")
    assert engine.answer(token, Answer(engine.step(token).number, True)).marks == steps[0].marks
    assert play(engine, "b", Trainee(engine, "b"))[1][-1].ready is True


def test_running_out_says_the_limit(tmp_path):
    study = study_from(
        tmp_path, "training: true\ntasks: {t: rescue}\nsteps: [lesson: {task: t, steps: 2}]"
    )
    with closing(Engine(study, tmp_path / "data")) as engine:
        _, steps = play(engine, "c", Trainee(engine, "c"))
    assert [step.title for step in steps[:2]] == ["What has changed", "What the robot does"]
    assert steps[-1].ready is False
    assert "30 minutes or 2 steps" in steps[-1].text


def test_a_training_needs_a_lesson(tmp_path):
    with pytest.raises(InputError, match="line 1: training: a training needs a `lesson`"):
        study_from(tmp_path, "training: true\ntasks: {t: rescue}\nsteps: [quizzes: {task: t}]")


def test_following_onlines_rule_scores_in_full_and_is_reported_as_that_rule(tmp_path):
    with closing(Engine(load_study("online"), tmp_path)) as engine:
        for name in "abc":
            _, steps = play(engine, name, Trainee(engine, name))
            assert all(step.text for step in steps if step.kind == "question")
            assert {(step.feedback, step.ready) for step in steps} == {("", None)}
    for session in dataset.read(tmp_path).sessions:
        quizzes = [turn for turn in session.turns if turn.basis.section == "quiz"]
        assert {turn.reply.score for turn in quizzes} == {1}
        for view in {turn.basis.task: turn.reply.assessment for turn in quizzes}.values():
            assert view.belief[view.taught] == max(view.belief.values())


def test_no_action_item_of_the_papers_test_is_a_tie():
    items = [
        basis
        for block in load_study("paper").blocks
        for _, basis in getattr(block, "questions", ())
    ]
    assert [basis.as_good for basis in items if basis.section == "action"] == [()] * 12


def test_an_equally_good_move_is_scored_right(tmp_path):
    text = "tasks: {t: rescue}\nsteps: [test: {task: t, questions: [show: {at: [4, 2]}]}]"
    with closing(Engine(study_from(tmp_path, text), tmp_path / "data")) as engine:
        for choice in range(5):
            play(engine, str(choice), lambda step, choice=choice: choice)
    scores = [session.turns[0].reply.score for session in dataset.read(tmp_path / "data").sessions]
    assert scores == [0, 1, 1, 0, 0]  # stay, east, north, south, west


def test_a_method_that_ignores_answers_gives_no_verdict(tmp_path):
    text = TRAINING.replace("task.yaml", "rescue") + "arms: {base: {method: generic}}"
    with closing(Engine(study_from(tmp_path, text), tmp_path / "data")) as engine:
        assert play(engine, "d")[1][-1].ready is None
        [course] = Monitor(engine).beliefs("d")
    assert not course.listens
    assert {point.assessment.mastered for point in course.points} == {None}
    export(tmp_path / "data", tmp_path / "out")
    with (tmp_path / "out/assessments.csv").open(encoding="utf-8-sig") as file:
        assert {
            (row["mastered"], "no verdict" in row["summary"]) for row in csv.DictReader(file)
        } == {("", True)}


def test_a_change_of_probabilities_is_a_change_of_task(tmp_path):
    research = TRAINING.replace("training: true", "")
    (tmp_path / "task.yaml").write_text(SITE + "likelihood: softmax")
    with closing(Engine(study_from(tmp_path, research), tmp_path / "data")) as engine:
        play(engine, "e", steps=2)
    (tmp_path / "task.yaml").write_text(SITE + "likelihood: exp_rank")
    with pytest.raises(InputError, match="the task 't' has changed"):
        Engine(study_from(tmp_path, research), tmp_path / "data")


def test_the_console_has_each_question_with_its_answer_and_result(tmp_path):
    test = "test: {task: t, questions: [show: {at: [4, 2]}]}"
    text = f"tasks: {{t: rescue}}\nsteps: [quizzes: {{task: t, size: 1}}, {test}]"
    with closing(Engine(study_from(tmp_path, text), tmp_path / "data")) as engine:
        play(engine, "f")
        [course] = Monitor(engine).beliefs("f")
    quiz, fixed = course.points
    assert fixed.question.endswith("At (2.2, 1.2) m")
    assert (fixed.answer, fixed.expected, fixed.score) == (
        "Stay still",
        "Move east or Move north",
        0,
    )
    assert fixed.assessment == quiz.assessment
