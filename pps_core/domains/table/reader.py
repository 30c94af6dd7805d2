"""Task files that give a finished policy, and the world that it acts in."""

import re
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

from pps_core.discrete.task import Task
from pps_core.domains.table import gym, sources
from pps_core.domains.table.imports import import_function, importing_from
from pps_core.domains.table.tasks import build_task
from pps_core.domains.table.transitions import read_world
from pps_core.domains.table.world import TabularWorld
from pps_core.files import Document, load_schema
from pps_core.likelihood import RULES
from pps_core.spelling import one_of

SCHEMA = Path(__file__).with_name("table.schema.yaml")
CODE = re.compile(r".{2,}:[\w.]+")  # but not C:policy.csv


def policy_task(document: Document, allow_code: bool = False) -> Task:
    """Read a task file that has the key `policy`. The files that it names lie beside it."""
    document = document.typed(load_schema(SCHEMA))
    data = document.data
    code = [key for key in ("policy", "previous") if CODE.fullmatch(data.get(key, ""))]
    code += ["gymnasium"] * (":" in data.get("gymnasium", ""))
    if code and not allow_code:
        fix = "if you trust it, pass --allow-code (allow_code=True in Python)"
        raise document.error(code[:1], f"{data[code[0]]!r} names code to run; {fix}")
    with importing_from(document.path.parent) if code else nullcontext():
        world, title = _world(document)
        world = replace(
            world,
            introduction=data.get("introduction", "").strip() or world.introduction,
            legend=tuple(data.get("legend", world.legend)),
        )
        policy = _policy(document, "policy", world)
        previous = _policy(document, "previous", world) if "previous" in data else None
    with document.blaming("previous" if previous else "policy"):
        task = build_task(world, policy, data.get("title", title), previous, data["discount"])
    if "likelihood" not in data:
        return task
    with document.blaming("likelihood"):
        return task.with_likelihood(one_of("likelihood rule", data["likelihood"], RULES))


def _world(document: Document) -> tuple[TabularWorld, str]:
    """The world, and a title for it."""
    data = document.data
    labels = data.get("actions", [])
    if "gymnasium" not in data:
        if "options" in data:
            raise document.error(["options"], "only a Gymnasium environment takes options")
        return read_world(document.file("transitions"), labels), document.path.stem
    with document.blaming("gymnasium"):
        env = gym.make_env(data["gymnasium"], data.get("options", {}))
        world = gym.gym_world(env)
    if labels:
        if len(labels) != len(world.choices):
            problem = f"expected {len(world.choices)} names, one for each action; got {len(labels)}"
            raise document.error(["actions"], problem)
        named = zip(world.choices, labels, strict=True)
        world = replace(world, choices=tuple(replace(c, label=label) for c, label in named))
    return world, gym.gym_title(env)


def _policy(document: Document, key: str, world: TabularWorld) -> sources.Policy:
    if not CODE.fullmatch(name := document.data[key]):
        return sources.from_file(world, document.file(key))
    with document.blaming(key):
        return sources.from_function(world, import_function(name, document.path.parent))
