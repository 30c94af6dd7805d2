"""`pps check` warns where YAML quietly reads something else than was meant."""

from pathlib import Path

import pytest
import yaml
from click.testing import CliRunner

from pps_core.cli import main
from pps_core.domains.typos import typos
from pps_core.files import read_yaml
from pps_core.files.documents import parse_yaml

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    ("text", "quoted"),
    [
        ("text: Protocol #2024-17", ["'#2024-17'"]),
        ("a:\n  - é 😀 room # 5, east", ["'# 5, east'"]),
        ("text: #1 priority\nb: 1", ["'#1 priority'"]),
        ("options: [1,000, 2,000]", ["1,000", "2,000"]),
        ("options: [1,000,2]", ["1,000"]),
        ("options: [under $1,500]", ["under $1,500"]),
        ("options: [0,5 m, 1 m]", ["0,5 m"]),
        ("a: text # remark\nb: text  #remark\nc: 0.2 #metres\nd: 'No #2' #x\ne: C#4", []),
        ("text: |\n  Protocol #2024-17, or 1,000\n", []),
        ("a: [1,500]\nb: [[1,2], [3,4]]\nc: ['1,000', '2,000']\nd: [P1,P2, P3]\ne: 1,000", []),
    ],
)
def test_a_cut_text_or_a_split_number_is_quoted(text, quoted):
    found = typos(parse_yaml(text, Path("s.yaml"), {}))
    assert [typo.split(": ")[1].split(" is read")[0] for typo in found] == quoted


def test_the_files_that_pps_brings_have_none():
    paths = [*ROOT.glob("pps_core/*/tasks/*"), *ROOT.glob("pps_core/*/builtin/*.yaml")]
    assert paths and [typo for path in paths for typo in typos(read_yaml(path, {}))] == []


def test_check_warns_of_a_study_and_its_task_and_parses_each_once(tmp_path, monkeypatch):
    task = "title: Hall #2\nfloor: {drawing: '....'}\ngoals: [{name: a, at: [0, 0]}]\n"
    study = "Tasks: {hall: task.yaml}\ntitle: Protocol #2024-17\nsteps: [{lesson: {task: hall}}]\n"
    (tmp_path / "task.yaml").write_text(task)
    (tmp_path / "study.yaml").write_text(study)
    parsed, compose = [], yaml.compose
    monkeypatch.setattr(yaml, "compose", lambda text, *a: parsed.append(text) or compose(text, *a))
    result = CliRunner().invoke(main, ["check", str(tmp_path / "study.yaml")])
    assert result.exit_code == 0, result.output
    assert "Warning: study.yaml, line 2: '#2024-17' is read as a comment" in result.output
    assert "Warning: task.yaml, line 1: '#2'" in result.output
    assert parsed == [study, task]
