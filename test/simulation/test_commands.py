import json
from xml.etree import ElementTree

import numpy as np
import pytest
from click.testing import CliRunner

from pps_core import load_task
from pps_core.cli import main
from pps_core.simulation.papers import paper, schoolyard
from pps_core.simulation.teachers import Teacher

PANELS = {"figure4": 3, "figure5": 6, "figure8": 6, "schoolyard": 9}


def pps(out, *arguments):
    return CliRunner().invoke(main, [*arguments, "--out", str(out)])


def test_simulate_writes_a_table_numbers_and_a_plot(tmp_path):
    methods = "--method", "set_cover", "--method", "paper:every_step=true"
    result = pps(tmp_path, "simulate", "training", *methods, "--runs", "3", "--jobs", "1")
    assert "paper:every_step=true" in result.output
    first = json.loads((tmp_path / "comparison.json").read_text())["results"][0]
    counts = [outcome["demonstrations"] for outcome in first["outcomes"]]
    assert first["demonstrations"]["value"] == pytest.approx(np.mean(counts))
    assert (tmp_path / "comparison.png").read_bytes().startswith(b"\x89PNG")


def test_simulate_takes_an_option_that_needs_the_floor(tmp_path):
    options = "--method", "trace:nearest=true", "--runs", "2", "--jobs", "1"
    assert pps(tmp_path, "simulate", "rescue", *options).exit_code == 0
    assert json.loads((tmp_path / "comparison.json").read_text())["results"][0]["unfinished"] == 0


def test_simulate_refuses_a_bad_option_in_one_line(tmp_path):
    result = pps(tmp_path, "simulate", "training", "--method", "paper:quizes=2")
    assert result.exit_code == 1 and "did you mean 'quizzes'" in result.output


def test_reproduce_draws_every_figure_with_its_numbers(tmp_path, monkeypatch):
    monkeypatch.setattr("pps_core.simulation.papers.paper.QUIZZES", 2)
    monkeypatch.setattr("pps_core.simulation.papers.schoolyard.RUNS", 2)
    monkeypatch.setattr("pps_core.simulation.papers.figures.PARTICIPANTS", 2)
    monkeypatch.setattr("pps_core.simulation.papers.figures.PRIORS", ("similar",))
    assert pps(tmp_path, "reproduce", "--runs", "2", "--format", "svg").exit_code == 0
    numbers = {name: json.loads((tmp_path / f"{name}.json").read_text()) for name in PANELS}
    for name, count in PANELS.items():
        drawing = ElementTree.parse(tmp_path / f"{name}.svg")
        assert sum(part.get("id", "").startswith("axes_") for part in drawing.iter()) == count

    rescue, users = load_task("rescue"), paper.users(2, 0)
    curves = np.array([paper.estimation(rescue, paper.User("similar", seed)) for seed in (0, 1)])
    assert numbers["figure4"]["rescue, similar"] == {
        "true": pytest.approx(0.7),
        "mean": pytest.approx(curves.mean(axis=0).tolist()),
        "spread": pytest.approx((np.ptp(curves, axis=0) / 2**0.5).tolist()),
    }
    reading, teacher = paper.READINGS[0], Teacher.parse("generic")
    ends = [paper.software_update(rescue, teacher, u, reading, u.seed)[0][-1, 1] for u in users]
    learnt = numbers["figure5"][f"rescue, {reading.title}"]
    assert learnt["generic"]["belief_in_new_policy"][-1]["value"] == pytest.approx(np.mean(ends))
    assert learnt["paper"]["lead_of_paper"] == {"value": 0, "low": 0, "high": 0}
    assert [sum(n for *_, n in places) for places in numbers["figure8"].values()] == [2 * 6] * 6
    for title, by_rule in schoolyard.experiments(0).items():
        assert numbers["schoolyard"][title] == {k: v.tolist() for k, v in by_rule.items()}


def test_a_user_learns_the_old_policy_and_then_the_new():
    user, reading = paper.User("dissimilar", 0), paper.READINGS[0]
    beliefs, shown = paper.software_update(
        load_task("rescue"), Teacher.parse("paper"), user, reading, 0
    )
    assert len(shown) == 6
    assert beliefs[6, 0] > 0.5 and beliefs[12, 1] > 0.5
