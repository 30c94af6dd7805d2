"""Finds the kind of task that a file describes.

Another package adds a kind with an entry point in the group `pps.domains` that names a `Domain`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from pps_core.discrete.task import Task
from pps_core.domains.concerns import Review
from pps_core.errors import InputError, unknown
from pps_core.files import Document, read_yaml
from pps_core.spelling import fold, match
from pps_core.teachable import Teachable

BUILT_IN = {path.stem: path for path in sorted(Path(__file__).parent.glob("builtin/*.yaml"))}


@dataclass(frozen=True)
class Domain:
    """One kind of task. A function may be named as "module:name", to be imported when needed."""

    name: str  # its tasks' `domain`
    key: str  # a key that only its files have
    read: Callable[[Document, bool], Teachable] | str  # the flag allows code that the file names
    review: Callable[[Any], Review] | str
    draw: Callable[[Any, Path], None] | str | None = None  # saves the picture of `pps check`
    card: Callable[[Any, Path, Any], bool] | str | None = None  # see `write_card`


GRID = Domain(  # reads any file that no other domain claims
    "grid",
    "",
    "pps_core.domains.grid.task:read",
    "pps_core.domains.grid.review:review",
    "pps_core.domains.grid.preview:draw_sheet",
)
SHIPPED = (
    Domain(
        "route",
        "planner",
        "pps_core.domains.routes.loader:read",
        "pps_core.domains.routes.review:review",
        "pps_core.domains.routes.preview:draw_sheet",
        "pps_core.domains.routes.preview:write_card",
    ),
    Domain(
        "bank",
        "situations",
        "pps_core.domains.bank.reader:bank_task",
        "pps_core.domains.bank.task:review",
        GRID.draw,
    ),
    Domain(
        "table",
        "policy",
        "pps_core.domains.table.reader:policy_task",
        "pps_core.domains.concerns:review_policy",
        GRID.draw,
    ),
    GRID,
)


@cache
def domains() -> dict[str, Domain]:
    added = (point.load() for point in entry_points(group="pps.domains"))
    return {domain.name: domain for domain in (*SHIPPED, *added)}


def domain_of(document: Document) -> Domain:
    """A misspelt key goes to the reader that can say how to fix it."""
    keys = [fold(key) for key in document.data]
    if "resolution" in keys:
        raise document.error((), "this is a Nav2 map; `pps init --map` makes a task from it")
    claimed = (d for d in domains().values() if get_close_matches(fold(d.key), keys, cutoff=0.8))
    return next(claimed, GRID)


def task_path(name_or_path: str | Path) -> Path:
    """The file of a built-in task, or else the path as it was given."""
    if name := match(str(name_or_path), BUILT_IN):
        return BUILT_IN[name]
    path = Path(name_or_path)
    if not path.is_file() and not path.suffix and len(path.parts) <= 1:
        raise InputError(unknown("task", str(name_or_path), [*BUILT_IN, "a task file's path"]))
    return path


def load_task(name_or_path: str | Path, *, allow_code: bool = False, domain: str = "") -> Any:
    """Load a built-in task or a task file, which must be of `domain` if one is given.

    A file may name Python code to import only if `allow_code` is true.
    """
    document = read_yaml(task_path(name_or_path), {})
    if domain and domain_of(document).name != domain:
        raise InputError(f"{name_or_path} is no {domain} task; make one with `pps init`")
    return task_of(document, allow_code)


def load_policy(name_or_path: str | Path, allow_code: bool = False) -> Task:
    """As `load_task`, for a command that needs states and actions."""
    if not isinstance(task := load_task(name_or_path, allow_code=allow_code), Task):
        raise InputError(
            f"{name_or_path} is a {task.domain} task, which has no actions for a log to hold"
        )
    return task


def task_of(document: Document, allow_code: bool = False) -> Teachable:
    """As `load_task`, for a file that has been parsed."""
    return _function(domain_of(document).read)(document, allow_code)


def review(task: Teachable) -> Review:
    """What its author should know."""
    return _function(domains()[task.domain].review)(task)


def draw(task: Teachable, path: Path) -> bool:
    """Save its picture, in the format that the suffix names. False if its domain draws none."""
    if drawer := domains()[task.domain].draw:
        _function(drawer)(task, path)
    return bool(drawer)


def write_card(task: Teachable, path: Path, spells: Sequence[Callable[[str], str]]) -> bool:
    """Save a PDF to hang by the robot, with a page for each language. False if it has none."""
    writer = domains()[task.domain].card
    return bool(writer and _function(writer)(task, path, spells))


def _function(given: Callable[..., Any] | str) -> Callable[..., Any]:
    return resolve_name(given) if isinstance(given, str) else given
