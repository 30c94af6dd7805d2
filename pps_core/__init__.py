"""PPS teaches a person what a robot will do."""

from pathlib import Path
from typing import Any

from pps_core import likelihood
from pps_core.discrete.task import Task
from pps_core.domains.routes.task import RouteTask
from pps_core.errors import InputError
from pps_core.teachable import Teachable
from pps_core.tutor import Explanation, Question, Tutor

__all__ = [
    "Explanation",
    "InputError",
    "Question",
    "RouteTask",
    "Task",
    "Teachable",
    "Tutor",
    "likelihood",
    "load_task",
]


def load_task(name_or_path: str | Path, *, allow_code: bool = False) -> Any:
    """A built-in task ("training", "navigation", "rescue", "warehouse", "routes"), or a file's.

    It is a `RouteTask` if its file has `planner: nav2`, and otherwise a `Task`.
    A task file may name code to import only if `allow_code` is true.
    """
    from pps_core.domains import registry  # here, so that `import pps_core` loads no file readers

    return registry.load_task(name_or_path, allow_code=allow_code)
