import json

import numpy as np
import pytest
from click.testing import CliRunner

from pps_core import load_task
from pps_core.cli import main
from pps_core.simulation import paper
from pps_core.simulation.teachers import Teacher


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


def test_simulate_refuses_a_bad_option_in_one_line(tmp_path):
    result = pps(tmp_path, "simulate", "training", "--method", "paper:quizes=2")
    assert result.exit_code == 1 and "did you mean 'quizzes'" in result.output


def test_reproduce_draws_every_figure_with_its_numbers(tmp_path, monkeypatch):
    monkeypatch.setattr("pps_core.simulation.paper.QUIZZES", 2)
    monkeypatch.setattr("pps_core.simulation.schoolyard.RUNS", 2)
    monkeypatch.setattr("pps_core.simulation.figures.PARTICIPANTS", 2)
    monkeypatch.setattr("pps_core.simulation.figures.PRIORS", ("similar",))
    assert pps(tmp_path, "reproduce", "--runs", "2", "--format", "svg").exit_code == 0
    for name in ("figure4", "figure5", "figure8", "schoolyard"):
        assert (tmp_path / f"{name}.svg").stat().st_size > 10_000
        assert json.loads((tmp_path / f"{name}.json").read_text())


def test_a_user_learns_the_old_policy_and_then_the_new():
    user, reading = paper.User("dissimilar", 0), paper.READINGS[0]
    beliefs, shown = paper.software_update(
        load_task("rescue"), Teacher.parse("paper"), user, reading, 0
    )
    assert len(shown) == 6
    assert beliefs[6, 0] > 0.5 and beliefs[12, 1] > 0.5
