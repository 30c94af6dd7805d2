"""What several commands have in common."""

import pytest
from click.testing import CliRunner

from pps_core.cli import main
from pps_core.domains.registry import BUILT_IN


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("bots --think nan", "give a number"),
        ("bots --patience nan", "give a number"),
        ("compare routes bag --pause nan", "give a number"),
        ("init --graph layout.json --top-speed nan --out site", "give a number"),
        ("power --effect nan", "give a number"),
        ("check training --out picture.txt", "end it in one of .png"),
        ("compare routes bag --out picture.txt", "end it in one of .png"),
    ],
)
def test_a_bad_option_is_refused_before_any_work(line, message):
    result = CliRunner().invoke(main, line.split())
    assert result.exit_code == 2 and message in result.output


def test_edit_of_a_built_in_task_says_where_its_files_are():
    result = CliRunner().invoke(main, ["edit", "warehouse"])
    assert result.exit_code == 1
    assert f"{BUILT_IN['warehouse'].parent}, and edit warehouse.yaml" in result.output
