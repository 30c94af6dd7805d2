"""PPS teaches a person what a robot will do."""

from pathlib import Path

from pps_core import likelihood
from pps_core.errors import InputError
from pps_core.task import Task
from pps_core.tutor import Explanation, Question, Tutor

__all__ = ["Explanation", "InputError", "Question", "Task", "Tutor", "likelihood", "load_task"]


def load_task(name_or_path: str | Path, *, allow_code: bool = False) -> Task:
    """A built-in task ("training", "navigation", "rescue", "warehouse"), or one from a file.

    A task file may name code to import only if `allow_code` is true.
    """
    from pps_core import domains  # here, so that `import pps_core` loads no file readers

    return domains.load_task(name_or_path, allow_code=allow_code)
