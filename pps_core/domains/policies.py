"""Task files that give a finished policy, and the world that it acts in."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path

from pps_core.domains import gym
from pps_core.domains.tabular import sources
from pps_core.domains.tabular.imports import import_function, importing_from
from pps_core.domains.tabular.tasks import build_task
from pps_core.domains.tabular.transitions import read_world
from pps_core.domains.tabular.world import World
from pps_core.errors import InputError, unknown
from pps_core.files import Document, load_schema, read_yaml
from pps_core.files.text import match
from pps_core.likelihood import RULES
from pps_core.task import Task

FORMAT = 1
SCHEMA = Path(__file__).with_suffix(".schema.yaml")
CODE = re.compile(r".{2,}:[\w.]+")  # but not C:policy.csv


def policy_task(path: Path, allow_code: bool = False) -> Task:
    """Read a task file that has the key `policy`. The files that it names lie beside it."""
    # The version is read alone first, since a newer format may have keys that this one lacks.
    version = read_yaml(path, {"properties": {"format": {"type": "integer", "default": FORMAT}}})
    if version.data["format"] > FORMAT:
        raise version.error(["format"], f"this PPS reads format {FORMAT}; upgrade PPS")
    document = read_yaml(path, load_schema(SCHEMA))
    data = document.data
    code = [key for key in ("policy", "previous") if CODE.fullmatch(data.get(key, ""))]
    code += ["gymnasium"] * (":" in data.get("gymnasium", ""))
    if code and not allow_code:
        mend = "if you trust it, pass --allow-code (allow_code=True in Python)"
        raise document.error(code[:1], f"{data[code[0]]!r} names code to run; {mend}")
    with importing_from(path.parent) if code else nullcontext():
        world, title = _world(document)
        policy = _policy(document, "policy", world)
        previous = _policy(document, "previous", world) if "previous" in data else None
    with _blaming(document, "previous" if previous else "policy"):
        task = build_task(world, policy, data.get("title", title), previous, data["discount"])
    if "likelihood" not in data:
        return task
    with _blaming(document, "likelihood"):
        if (rule := match(data["likelihood"], RULES)) is None:
            raise InputError(unknown("rule", data["likelihood"], RULES))
        return task.with_likelihood(rule)


def _world(document: Document) -> tuple[World, str]:
    """The world, and a title for it."""
    data = document.data
    labels = data.get("actions", [])
    if "gymnasium" not in data:
        if "options" in data:
            raise document.error(["options"], "only a Gymnasium environment takes options")
        return read_world(_beside(document, "transitions"), labels), document.path.stem
    with _blaming(document, "gymnasium"):
        env = gym.make_env(data["gymnasium"], data.get("options", {}))
        world = gym.gym_world(env)
    if labels:
        if len(labels) != len(world.choices):
            problem = f"expected {len(world.choices)} names, one for each action; got {len(labels)}"
            raise document.error(["actions"], problem)
        named = zip(world.choices, labels, strict=True)
        world = replace(world, choices=tuple(replace(c, label=label) for c, label in named))
    return world, gym.gym_title(env)


def _policy(document: Document, key: str, world: World) -> sources.Policy:
    if not CODE.fullmatch(name := document.data[key]):
        return sources.from_file(world, _beside(document, key))
    with _blaming(document, key):
        return sources.from_function(world, import_function(name, document.path.parent))


def _beside(document: Document, key: str) -> Path:
    path = document.path.parent / document.data[key].replace("\\", "/")
    if not path.is_file():
        raise document.error([key], f"there is no file {path}; give a path from this file's folder")
    return path


@contextmanager
def _blaming(document: Document, key: str) -> Iterator[None]:
    """Give a mistake the place of the key that led to it."""
    try:
        yield
    except InputError as error:
        raise document.error([key], str(error)) from error
