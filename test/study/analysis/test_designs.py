"""A design's tables and report, from people whose right answers are planted."""

import random
import re
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest
from click.testing import CliRunner
from reports import figures, table
from studies import play, study_from

from pps_core.cli import main
from pps_core.study.analysis.export import export
from pps_core.study.analysis.report import report
from pps_core.study.definition.check_answers import CheckAnswers
from pps_core.study.definition.loader import load_study
from pps_core.study.messages import Answer, Join
from pps_core.study.runtime.engine import Engine
from pps_core.study.steps.kinds import KINDS

EXAMPLES = Path(__file__).parents[3] / "examples"
QUESTIONS = ", ".join(
    f"{{show: {{at: [2, 2]}}, ask: '{n}', choices: [wrong, right], correct: right}}"
    for n in range(4)
)
WITHIN = f"""
tasks: {{t: training}}
checks: {{attention: {{}}}}
steps:
  - group:
      order: balanced
      task: t
      steps:
        - group:
            condition: new
            steps:
              - notice: {{title: new}}
              - &test {{test: {{order: shuffled, confidence: true, questions: [{QUESTIONS}]}}}}
              - &survey
                survey:
                  name: feelings
                  order: shuffled
                  fields:
                    - name: grid
                      label: Grid
                      scale: [No, Yes]
                      max: 7
                      subscale: trust
                      rows:
                        - {{name: safe, label: Safe}}
                        - {{name: risky, label: Risky, reverse: true}}
                        - {{name: two, label: Two, check: attention, correct: 2}}
        - group: {{condition: old, steps: [notice: {{title: old}}, *test, *survey]}}
"""
RIGHT = {"a": (4, 1), "b": (3, 2), "c": (4, 2), "d": (2, 2), "careless": (0, 4)}  # in new, in old


def read(folder, name):
    return pd.read_csv(folder / f"{name}.csv")


@pytest.fixture(scope="module")
def within(tmp_path_factory):
    folder, now = tmp_path_factory.mktemp("within"), SimpleNamespace()

    def choose(step):
        if step.kind == "notice":
            now.old = step.title == "old"
            return True
        if step.kind == "question":
            now.right = int(step.title) < RIGHT[name][now.old]
            return int(now.right)
        given = {"safe": 3 + RIGHT[name][now.old], "risky": 2, "two": 2 + (name == "careless")}
        return tuple(str(given.get(f.name, 1 + 4 * now.right)) for f in step.fields)

    with closing(Engine(study_from(folder, WITHIN), folder / "data")) as engine:
        for name in RIGHT:
            play(engine, name, choose)
        play(engine, "bot", simulated=True)
    export(folder / "data", folder)
    return SimpleNamespace(folder=folder, page=report(folder / "data"))


def test_trials_hold_the_analysed_sample_with_item_condition_and_order(within):
    trials = read(within.folder, "trials")
    right = trials.groupby(["participant", "condition"]).correct.sum().unstack()
    assert right.T.to_dict("list") == {name: list(RIGHT[name]) for name in "abcd"}
    assert trials.groupby("item").size().tolist() == [8] * 4
    assert trials.groupby("order").participant.nunique().to_dict() == {
        "new > old": 2,
        "old > new": 2,
    }
    assert (trials.order.str[:3] == trials.condition).equals(trials.period == 1)
    assert trials.groupby("item").position.nunique().min() > 1
    assert (trials.confidence == 1 + 4 * trials.correct).all()


def test_the_manuals_mixed_model_takes_the_table_unchanged(within, monkeypatch, recwarn):
    """`recwarn` takes its complaints about a sample of four."""
    [lines] = re.findall(
        r"```py\n(.*?)```", (EXAMPLES.parent / "docs/analysis.md").read_text(), re.S
    )
    monkeypatch.chdir(within.folder)
    exec(lines.replace("tables/", ""), names := {})
    assert names["fit"].params["condition[T.old]"] == pytest.approx(-0.375)


def test_conditions_are_compared_in_pairs(within):
    new, old = table(within.page, "conditions")
    assert (new[1:3], new[3][:4], old[3][:4]) == (["new", "4"], "81.2", "43.8")
    [paired] = table(within.page, "paired")
    # The differences are 75, 25, 50 and 0: t = 2.324 on 3 degrees of freedom.
    assert (paired[1], paired[3][:4], paired[6]) == ("new \N{MINUS SIGN} old", "37.5", "0.103")
    assert [row[3] for row in table(within.page, "orders")] == ["2", "2"]
    assert [(row[3][:4], row[5][:4]) for row in table(within.page, "confidence")] == [
        ("5.00", "1.00")
    ] * 2


def test_subscales_reverse_their_items_and_leave_checks_out(within):
    means = read(within.folder, "subscales").query("participant == 'a'").set_index("condition")
    assert means["mean"].to_dict() == {"new": (7 + 6) / 2, "old": (4 + 6) / 2}
    assert table(within.page, "subscale-paired")[0][3].startswith("0.75 ")
    survey = read(within.folder, "survey")
    assert set(survey.query("field == 'risky' and participant == 'a'").points) == {6}
    assert survey.groupby("field").position.nunique().min() > 1
    assert "Survey: feelings" in within.page


def test_exclusions_are_counted_with_their_reason(within):
    assert table(within.page, "exclusions") == [
        ["attention", "Excluded on missing 1 or more", "1", "1"]
    ]
    assert table(within.page, "checks") == [["attention", "two", "10", "2"]]
    people = read(within.folder, "participants").set_index("participant")
    assert people.loc["careless", ["status", "failed"]].tolist() == ["excluded", "attention"]


@pytest.mark.parametrize(
    ("keys", "first", "second"),
    [(("", ""), "test 1", "test 2"), (("name: pre,", "name: post,"), "pre", "post")],
)
def test_two_tests_of_one_task_are_reported_apart_with_the_gain(tmp_path, keys, first, second):
    before, after = (f"test: {{{key} task: t, questions: [{QUESTIONS}]}}" for key in keys)
    text = f"tasks: {{t: training}}\nsteps: [{before}, {after}]"
    with closing(Engine(study_from(tmp_path, text), tmp_path / "data")) as engine:
        play(engine, "p", lambda step: int(step.number > 4))
    page = report(tmp_path / "data")
    assert [(row[1], row[4]) for row in table(page, "scores")] == [
        (f"Action-level: {first}", "0.0"),
        (f"Action-level: {second}", "100.0"),
        (f"Action-level: gain from {first} to {second}", "100.0"),
    ]
    assert second in figures(page)[0]
    export(tmp_path / "data", tmp_path / "out")
    assert read(tmp_path / "out", "scores")[["test", "score"]].values.tolist() == [
        [first, 0],
        [second, 1],
    ]


def test_a_control_is_the_baseline_wherever_it_has_the_test(tmp_path):
    text = f"""
    tasks: {{t: training}}
    arms: {{taught: {{method: generic}}, control: {{}}}}
    steps:
      - test: {{name: far, task: t, arms: taught, questions: &all [{QUESTIONS}]}}
      - test: {{name: pre, task: t, gain: false, questions: *all}}
      - demonstrations: {{task: t, count: 1, arms: taught}}
      - test: {{name: post, task: t, gain: pre, questions: *all}}
    """
    with closing(Engine(study_from(tmp_path, text), tmp_path / "data")) as engine:
        for name in "ab":
            play(engine, name, lambda s: s.kind != "question" or int(s.number > 9))
    assert [(*row[1:3], row[3]) for row in table(report(tmp_path / "data"), "differences")] == (
        [
            ("Action-level: pre", "taught", "0.0"),
            ("Action-level: post", "taught", "100.0"),
            ("Action-level: gain from pre to post", "taught", "100.0"),
        ]
    )


def test_values_that_pps_computed_are_owned_up_to(tmp_path, caplog):
    text = f"""
    tasks: {{t: "{EXAMPLES / "courier/task.yaml"}"}}
    steps: [demonstrations: {{task: t, count: 1, method: highlights}}]
    """
    with closing(Engine(study_from(tmp_path, text), tmp_path / "data")) as engine:
        play(engine, "p")
    checked = CliRunner().invoke(main, ["check", str(tmp_path / "study.yaml")]).output
    for said in caplog.text, checked, report(tmp_path / "data"):
        assert "values that PPS computed" in said


def test_bots_with_the_file_pass_the_examples_checks_and_meet_each_robot_once(tmp_path):
    study, rng = load_study(EXAMPLES / "two_robots/study.yaml"), random.Random(0)
    check_answers = CheckAnswers(study)
    assert study.concerns == ()
    with closing(Engine(study, tmp_path)) as engine:
        for name in "abcd":
            token, step = engine.start(Join(name, "key", simulated=True))
            while step.kind != "done":
                value = check_answers.corrected(
                    asdict(step), KINDS[step.kind].guess(asdict(step), rng), rng
                )
                value = tuple(value) if isinstance(value, list) else value
                step = engine.answer(token, Answer(step.number, value))
    export(tmp_path, tmp_path / "out")
    cells = read(tmp_path / "out", "trials").groupby(["condition", "task", "period"]).size()
    assert cells.tolist() == [12] * 8
    page = report(tmp_path)
    assert [row[:4] for row in table(page, "doses")] == [
        [method, "4", "8.0 (0.0)", "6.0 (0.0)"] for method in ("trace", "highlights")
    ]
    assert "Welch" not in page and "PPS computed" not in page


def test_three_arms_with_a_control_a_grid_and_a_numbered_rating(tmp_path):
    text = f"""
    tasks: {{t: training}}
    arms: {{a: {{method: paper}}, b: {{method: generic}}, control: {{}}}}
    steps:
      - examples: {{task: t, starts: [at: [0, 1]]}}
      - demonstrations: {{task: t, count: 1, arms: [a, b]}}
      - test: {{task: t, questions: [{QUESTIONS}]}}
      - survey:
          name: exit
          fields:
            - {{name: use, label: Useful, options: [3 Very, 2 Somewhat, 1 Not at all]}}
            - {{name: age, label: Age, options: [1 to 17, 18 to 64, 65 or more]}}
            - {{name: g, label: Do you agree, scale: [Nay, Aye], rows: [{{name: r, label: Safe}}]}}
    """
    with closing(Engine(study_from(tmp_path, text), tmp_path / "data")) as engine:
        for name in "xyz":
            play(engine, name)
    page = report(tmp_path / "data")
    pairs = [row[2].replace("\N{MINUS SIGN}", "-") for row in table(page, "differences")]
    assert pairs == ["a - control", "b - control", "b - a"]
    assert [cell.split()[0] for cell in table(page, "survey")[-1]] == ["Mean", *["3.00"] * 3]
    assert page.count("Mean (SD)") == 2 and "Do you agree — Safe" in page
    export(tmp_path / "data", tmp_path / "out")
    assert (
        read(tmp_path / "out", "survey").query("field == 'r'").grid.tolist() == ["Do you agree"] * 3
    )
    methods = read(tmp_path / "out", "demonstrations")[["arm", "method"]].values.tolist()
    assert dict(methods) == {"a": "paper", "b": "generic", "control": "none"}
    assert table(page, "headcount")[0][:2] == ["control", "none"]
