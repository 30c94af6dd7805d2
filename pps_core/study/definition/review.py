"""What is wrong with a study as a whole, and what its author should hear though it can run."""

import re
from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import parse_qs

from pps_core.errors import InputError, unknown
from pps_core.files import Document
from pps_core.files.documents import Keys
from pps_core.study.blocks import Block
from pps_core.study.blocks.pages import Survey
from pps_core.study.blocks.testing import Ranking, Test
from pps_core.study.definition.checks import IN_LINKS
from pps_core.study.definition.study import Study
from pps_core.tutor import Tutor
from pps_core.tutor.routes import Trip


def review(document: Document, study: Study, arm: str, places: Sequence[Keys]) -> None:
    """Refuse what one arm could not run, or its report would mix up. `places` are the blocks'."""
    rehearsed, own = set(), study.arms[arm]
    taken, alike = study.taken(arm), study.design.common() == len(study.blocks)
    if own.options and not own.method:
        raise document.error(["arms", arm], "add the `method` whose options these are")
    for index in sorted(study.design.course(arm)):
        block, place = study.blocks[index], places[index]
        if block.chooses and not (own.method or "method" in block.settings):
            problem = f"the arm {arm!r} takes this and has no `method`; give either one a method,"
            raise document.error(place, f"{problem} or list the `arms` that this is for")
        if block.tutored and block.tutor_key not in rehearsed:
            rehearsed.add(block.tutor_key)
            with document.blaming(*(place if "method" in block.settings else ("arms", arm))):
                _rehearse(study.tutor(arm, block))
        if isinstance(block, Test | Ranking) and not block.keys:
            with document.blaming(*place):
                _check_name(block, taken, arm, alike)
        if isinstance(block, Survey) and block.condition:
            with document.blaming(*place):
                _check_alike(block, study.blocks[:index])


def _rehearse(tutor: Tutor) -> None:
    """Meet a method's complaints now, and build its tables before the first person waits."""
    tutor.demonstration()
    question = tutor.ask()
    if isinstance(question, Trip):
        tutor.answer([question.start, question.goal])


def _check_name(test: Block, taken: Sequence[Block], arm: str, alike: bool) -> None:
    """Unnamed tests are known by their places, so everyone's steps must then be `alike`."""
    others = [
        block
        for block in taken
        if type(block) is type(test)
        and block is not test
        and not block.keys
        and block.task_name == test.task_name
        and block.condition in (test.condition, "")
    ]
    if others and "name" not in test.settings and not alike:
        raise InputError("a person takes several of these on one task; give each a `name`")
    names = [block.settings["name"] for block in others if "name" in block.settings]
    if isinstance(since := test.settings.get("gain"), str) and since not in names:
        if not names:
            raise InputError(f"`gain` names {since!r}, but {arm!r} has no such test on this task")
        raise InputError(f"under `gain`, {unknown('test', since, names)}")


def _check_alike(survey: Survey, earlier: Sequence[Block]) -> None:
    """The report sets the conditions' surveys of one name side by side."""

    def form(block: Survey) -> list[object]:
        return [(f.name, f.kind, f.options, f.low, f.high) for f in block.fields]

    for other in earlier:
        if isinstance(other, Survey) and other.condition:
            same = other.settings["name"] == survey.settings["name"]
            if same and form(other) != form(survey):
                raise InputError("another condition has other fields under this `name`; rename it")


def check_codes(document: Document) -> None:
    """A last page must show the completion code that its link sends to Prolific."""
    checks = document.data.get("checks", {})
    pages = {("done",): document.data["done"]} | {("checks", n): c for n, c in checks.items()}
    for keys, page in pages.items():
        address, _, query = page.get("link", "").partition("?")
        if "code" in page and re.search(r"prolific|/complete/?$", address, re.IGNORECASE):
            for sent in parse_qs(query.partition("#")[0].replace("?", "&")).get("cc", ()):
                if sent != page["code"]:
                    problem = f"the page shows {page['code']!r}, and its link sends {sent!r}"
                    raise document.error([*keys, "code"], f"{problem}; give both Prolific's code")


def concerns(document: Document, study: Study) -> Iterator[str]:
    """Each names its line. `document` holds its texts as they were written."""
    fix = "put in your own" + ", after `pps copy`" * study.built_in
    for keys, text in _texts(document.data, ()):
        if "CHANGEME" in text:
            yield str(document.error(keys, f"people will be given CHANGEME; {fix}"))
        for name in re.findall(r"\{+([^{}]*)\}", text) if keys[-1] == "link" else ():
            if name not in IN_LINKS:
                known = ", ".join(f"{{{each}}}" for each in IN_LINKS)
                yield str(document.error(keys, f"{{{name}}} is sent as it stands; use {known}"))
        if keys[-1] == "link" and re.search(r"\?.*\?\w+=\{", text):
            yield str(document.error(keys, "the ID after a second ? will be lost; write & there"))
    for lesson in study.lessons if study.training else ():
        if lesson.task.lacks:
            yield str(document.error(["tasks", lesson.task_name], lesson.task.lacks))
        for arm in study.arms:
            tutor = study.tutor(arm, lesson)
            if not tutor.takes_unsure:
                problem = f"{tutor.method} does not test mastery, so it gives no verdict; use trace"
                yield str(document.error(["training"], problem))
    named = {key.check for block in study.blocks for key in block.keys}
    for check in study.checks:
        if check not in named:
            yield str(document.error(["checks", check], f"no question has `check: {check}`"))
    for task in study.tasks:
        for arm in study.arms:
            taught = (b for b in study.taken(arm) if b.tutored and b.task_name == task)
            first, *others = dict.fromkeys(b.condition for b in taught if b.condition) or [""]
            if others:
                problem = (
                    f"one person is taught this in {first!r} and in {others[0]!r}, so what they"
                    " learn in one carries over to the other; give each condition its own task"
                )
                yield str(document.error(["tasks", task], problem))
                break


def _texts(value: Any, keys: Keys) -> Iterator[tuple[Keys, str]]:
    if isinstance(value, str):
        yield keys, value
    elif isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _texts(inner, (*keys, key))
