"""Reads a study file, with the tasks that it names."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from pps_core.domains.registry import task_of, task_path
from pps_core.errors import InputError, unknown
from pps_core.files import Document, read_yaml
from pps_core.files.documents import parse_yaml
from pps_core.language.catalogue import Catalogue, locale_of
from pps_core.study.blocks import BLOCKS
from pps_core.study.definition import questions, translation
from pps_core.study.definition.checks import Check
from pps_core.study.definition.nesting import Steps
from pps_core.study.definition.review import check_codes, concerns, review
from pps_core.study.definition.study import Arm, Study
from pps_core.study.messages import Step, Welcome
from pps_core.study.records import FOLLOW_UPS
from pps_core.study.schema import study_schema
from pps_core.study.steps import confidence

BUILT_IN = {path.stem: path for path in sorted(Path(__file__).with_name("builtin").glob("*.yaml"))}
SCHEMA = study_schema({name: block.schema for name, block in BLOCKS.items()}, confidence.SCHEMA)


def study_text(name: str) -> str:
    """A built-in study's file, to copy and edit."""
    if name not in BUILT_IN:
        raise InputError(unknown("study", name, BUILT_IN))
    return BUILT_IN[name].read_text(encoding="utf-8")


def study_for(name: str, task_file: str) -> str:
    """The file of a built-in training, on another site, with questions to fill in."""
    text = re.sub(r"(?m)^  site: .*", f"  site: {task_file}", study_text(name))
    return text + questions.TO_FILL_IN.read_text(encoding="utf-8")


def load_study(name_or_path: str | Path, *, allow_code: bool = False) -> Study:
    """Read a built-in study or a study file, with the tasks that it names."""
    path = BUILT_IN.get(str(name_or_path), Path(name_or_path))
    if not path.suffix and not path.is_file():
        raise InputError(f"unknown study '{path}'; give a file or one of: {', '.join(BUILT_IN)}")
    return study_of(read_yaml(path, SCHEMA), allow_code)


def study_of_text(name: str, text: str) -> Study:
    """A built-in study as an earlier release had it."""
    return study_of(parse_yaml(text, BUILT_IN[name], SCHEMA), allow_code=False)


def study_of(
    written: Document, allow_code: bool, opened: Callable[[Document], object] = lambda _: None
) -> Study:
    """As `load_study`, for a file that has been parsed. `opened` is given each task's file."""
    document = _worded(written)
    path, data = document.path, document.data
    with document.blaming("languages"):
        folder = None if path in BUILT_IN.values() else path.parent
        languages = translation.catalogues(data["languages"], folder)
    tasks = {}
    for name, source in data["tasks"].items():
        with document.blaming("tasks", name):
            beside = path.parent / source
            is_file = path not in BUILT_IN.values() and (beside.is_file() or beside.suffix)
            opened(file := read_yaml(task_path(beside if is_file else source), {}))
            tasks[name] = task_of(file, allow_code)
            tasks[name].names  # noqa: B018 (a route task finds its trips here, and may be refused)

    tasks, pictures = questions.with_questions(document, tasks)
    steps, done = Steps(document, tasks), Step(0, "done", progress=1.0, **data["done"])
    study = Study(
        name=path.resolve().parent.name if path.stem == "study" else path.stem,
        text=document.text,
        built_in=path in BUILT_IN.values(),
        training=data["training"],
        ready_days=data.get("ready_days"),
        follow_ups=tuple(sorted(set(data.get("follow_ups", FOLLOW_UPS)))),
        welcome=_welcome(data, languages),
        admit=tuple(data.get("admit", ())),
        pilot_prefix=data["pilot_prefix"],
        dropout_minutes=data["dropout_minutes"],
        delivery=data["delivery"],
        on_abort=data["on_abort"],
        seed=data["seed"],
        horizon=data["horizon"],
        quiz_size=data["quiz_size"],
        from_previous=data["from_previous"],
        arms={name: Arm(**arm) for name, arm in data["arms"].items()},
        tasks=tasks,
        blocks=tuple(steps.blocks),
        design=steps.design,
        checks={name: Check.read(given, done) for name, given in data.get("checks", {}).items()},
        done=done,
        languages=languages,
        pictures=tuple(pictures),
    )
    if study.training and not study.lessons:
        raise document.error(["training"], "a training needs a `lesson` under `steps`; add one")
    for key in {"ready_days", "follow_ups"} & data.keys() if not study.training else ():
        raise document.error([key], "only a training has verdicts; add `training: true`")
    if study.checks and study.training:
        problem = "a training excludes nobody; ask these under `questions`, or remove `training`"
        raise document.error(["checks"], problem)
    check_codes(document)
    for arm in study.arms:
        review(document, study, arm, steps.places)
    unasked = questions.unasked(document, {lesson.task_name for lesson in study.lessons})
    return replace(study, concerns=(*concerns(written, study), *unasked))


def _worded(document: Document) -> Document:
    codes = document.data["languages"]
    codes = codes.replace(",", " ").split() if isinstance(codes, str) else codes
    with document.blaming("languages"):
        spoken = [locale_of(code).language for code in codes or [""]]
    data = translation.worded(document, SCHEMA, spoken)
    return replace(document, data=data | {"languages": codes})


def _welcome(data: Mapping[str, Any], languages: tuple[Catalogue, ...]) -> Welcome:
    phrases = {language.code: language.phrases() for language in languages}
    page = data["title"], data.get("welcome", ""), data["login"]
    return translation.translated(Welcome(*page, tuple(phrases), phrases=phrases), languages)
