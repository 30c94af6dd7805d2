"""Things that make a Task. The built-in tasks are files in the format that users write."""

from difflib import get_close_matches
from pathlib import Path

from pps_core.discrete.task import Task
from pps_core.domains.routes.task import RouteTask
from pps_core.errors import InputError, unknown
from pps_core.files import Document, read_yaml
from pps_core.spelling import fold, match

BUILT_IN = {path.stem: path for path in sorted(Path(__file__).parent.glob("builtin/*.yaml"))}


def task_path(name_or_path: str | Path) -> Path:
    """The file of a built-in task, or else the path as it was given."""
    if name := match(str(name_or_path), BUILT_IN):
        return BUILT_IN[name]
    path = Path(name_or_path)
    if not path.is_file() and not path.suffix and len(path.parts) <= 1:
        raise InputError(unknown("task", str(name_or_path), [*BUILT_IN, "a task file's path"]))
    return path


def load_task(name_or_path: str | Path, *, allow_code: bool = False) -> Task | RouteTask:
    """Load `training`, `navigation`, `rescue`, `warehouse`, `routes` or a task file.

    A file may name Python code to import only if `allow_code` is true.
    """
    return task_of(read_yaml(task_path(name_or_path), {}), allow_code)


def kind_of(document: Document) -> str:
    """`route`, `bank`, `policy` or `grid`. A misspelt key goes to a reader that can fix it."""
    keys = [fold(key) for key in document.data]
    if "resolution" in keys:
        raise document.error((), "this is a Nav2 map; `pps init --map` makes a task from it")
    if get_close_matches("planner", keys, cutoff=0.8):
        return "route"
    if get_close_matches("situations", keys, cutoff=0.8):
        return "bank"
    return "policy" if get_close_matches("policy", keys, cutoff=0.8) else "grid"


def task_of(document: Document, allow_code: bool = False) -> Task | RouteTask:
    """As `load_task`, for a file that has been parsed."""
    if (kind := kind_of(document)) == "route":
        from pps_core.domains.routes.loader import route_task
        from pps_core.domains.routes.reader import SCHEMA

        return route_task(document.typed(SCHEMA))
    if kind == "bank":
        from pps_core.domains.bank.reader import bank_task

        return bank_task(document)
    if kind == "policy":
        from pps_core.domains.table.reader import policy_task

        return policy_task(document, allow_code)
    from pps_core.domains.grid import reader, site_task

    site = reader.grid_site(document.typed(reader.SCHEMA))
    with document.blaming():
        return site_task(site)
