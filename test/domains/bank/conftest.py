import shutil
from pathlib import Path

import pytest

from pps_core import load_task

AISLE = Path(__file__).parents[3] / "examples/aisle"


@pytest.fixture(scope="session")
def aisle():
    return load_task(AISLE / "task.yaml")


@pytest.fixture
def folder(tmp_path):
    """A copy of the example, to change."""
    return shutil.copytree(AISLE, tmp_path / "aisle")
