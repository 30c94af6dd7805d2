import html
import re
from contextlib import closing

import pytest
from click.testing import CliRunner
from reports import figures, section, table
from studies import play, study_from

from pps_core.cli import main
from pps_core.study.analysis import dataset
from pps_core.study.analysis.report import report
from pps_core.study.analysis.report.readiness import readiness
from pps_core.study.messages import Join
from pps_core.study.runtime.engine import Engine


@pytest.fixture(scope="module")
def page(trial, tmp_path_factory):
    out = tmp_path_factory.mktemp("report") / "new" / "report.html"
    result = CliRunner().invoke(main, ["report", "--data", trial.data, "--out", out])
    assert result.exit_code == 0, result.output
    return out.read_text(encoding="utf-8")


def test_scores_are_those_of_the_people_who_finished(trial, page):
    arms = {s.member.participant: s.member.arm for s in dataset.read(trial.data).sessions}
    rows = [row for row in table(section(page, "people"), "scores") if row[1] == "Action-level"]
    means = []
    for _, _, arm, count, mean, _ in rows:
        scores = [50 * sum(trial.sent[name][6:8]) for name in trial.remarks if arms[name] == arm]
        means.append(sum(scores) / 3)
        assert (count, mean.split()[0]) == ("3", f"{means[-1]:.1f}")
    assert rows[0][2] == "control"
    difference = table(section(page, "people"), "differences")[0][3].split()[0]
    assert difference.replace("\N{MINUS SIGN}", "-") == f"{means[1] - means[0]:.1f}"


def test_dropouts_are_counted_by_arm_and_pilots_are_left_out(page):
    *arms, before = table(section(page, "people"), "headcount")
    assert sorted(row[2:] for row in arms) == [["3", "3", "0", "0"], ["4", "3", "0", "1"]]
    assert before[:3] == ["Before consent", "", "1"]
    assert "Pilots left out: 1" in page
    assert "said by pilot-1" not in page


def test_bots_are_marked_as_simulated_and_kept_apart(page):
    people, bots = section(page, "people"), section(page, "simulated")
    assert "said by bot-1" in bots
    assert "bot-1" not in people
    assert ["(simulated)" in words for words in figures(people) + figures(bots)] == [0, 0, 1, 1]


def test_typed_text_stays_text_and_nothing_is_fetched(trial, page):
    assert not re.search(r"<script|<b>|<img src=x|<link|(src|href)=\"(?!data:)", page)
    assert all(remark in html.unescape(page) for remark in trial.remarks.values())
    assert all(r"_$\own$ 机器人" in words for words in figures(page))


def test_deliveries_are_counted_by_arm(page):
    assert table(section(page, "people"), "deliveries")[0] == ["screen", "6", "6"]


def test_no_data_and_one_person_give_a_page_without_false_numbers(trial, tmp_path):
    with closing(Engine(trial.study, tmp_path)) as engine:
        assert "No person has taken part yet" in report(tmp_path)
        play(engine, "ann", steps=3)
        assert "Nobody has finished yet" in report(tmp_path)
        play(engine, "ann")
        alone = report(tmp_path)
    assert len(figures(alone)) == 2
    assert set(table(alone, "differences")[0][3:]) == {"\N{EN DASH}"}
    assert not re.search(r"\bnan\b", re.sub('src="[^"]*"', "", alone))


def test_operators_are_ready_only_on_their_answers(tmp_path):
    study = study_from(tmp_path, "tasks: {t: training}\nsteps: [{lesson: {task: t, steps: 60}}]")
    task = study.tasks["t"]
    states = {task.view.frame(int(state)): state for state in task.states}
    wrong = next(k for k in range(len(task.names)) if k != task.robot)

    def believing(candidate):
        policy = task.actions[candidate]
        return lambda step: step.kind != "question" or int(policy[states[step.frames[0]]])

    with closing(Engine(study, tmp_path / "data")) as engine:
        play(engine, "knows", believing(task.robot))
        play(engine, "stubborn", believing(wrong))
        play(engine, "early", believing(task.robot), steps=1)
        engine.start(Join("new", "key"))
    kept = dataset.read(tmp_path / "data")
    knows, stubborn, early, new = (readiness(kept.study, one, "t") for one in kept.sessions)
    assert [person.ready for person in (knows, stubborn, early, new)] == [True, False, False, False]
    assert knows.right == knows.asked == knows.streak > 0
    assert stubborn.mistakes[0][0] == task.descriptions[wrong]
    assert (early.why, new.why) == ("Is still training.", "Has not begun.")
    rows = table(report(tmp_path / "data"), "readiness")
    assert rows[0][1].startswith("Ready")
    assert rows[1][1].startswith("Not ready")
    assert task.descriptions[wrong] in rows[1][3]
    assert "Latest wrong answers: At (" in rows[1][3]
