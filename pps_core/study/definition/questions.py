"""The trainer's own questions, which a training tests as it does any other fact."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from pps_core.errors import InputError
from pps_core.files import Document
from pps_core.language import joined, say
from pps_core.scene import Frame, Note
from pps_core.spelling import fold, one_of
from pps_core.study.definition.illustrations import Illustration, illustration
from pps_core.teachable import Fact, Page, Quiz, Teachable

TO_FILL_IN = Path(__file__).with_name("questions.yaml")  # `pps init` adds it to a study


def with_questions(
    document: Document, tasks: Mapping[str, Teachable]
) -> tuple[dict[str, Teachable], list[Illustration]]:
    """The tasks with the questions that are filled in, and the pictures of those."""
    tasks, pictures, names = dict(tasks), [], set()
    for index, given in enumerate(document.data["questions"]):
        with document.blaming("questions", index):
            if fold(given["name"]) in names:
                raise InputError(f"{given['name']!r} is taken; rename one")
            names.add(fold(given["name"]))
            if not _is_filled(given):
                continue
            if not document.data["training"]:
                raise InputError("only a training asks these; use a `survey`, or add `training`")
            shown = [illustration(document.path.parent, given["media"])] if given["media"] else []
            name = _task_of(given, document)
            tasks[name] = tasks[name].with_facts([*tasks[name].facts, _fact(given, shown)])
            pictures += shown
    return tasks, pictures


def unasked(document: Document, taught: set[str]) -> Iterator[str]:
    """Warnings for the questions that were begun, and that no lesson asks."""
    for index, given in enumerate(document.data["questions"]):
        if not _is_filled(given) and (given["choices"] or given["correct"] or given["why"]):
            fix = "give it two or more `choices`, and the `correct` one"
        elif _is_filled(given) and _task_of(given, document) not in taught:
            fix = "give it a `task` that has a `lesson`"
        else:
            continue
        yield str(document.error(["questions", index], f"this question is never asked; {fix}"))


def _is_filled(given: Mapping[str, Any]) -> bool:
    return len(given["choices"]) > 1 and bool(given["correct"])


def _task_of(given: Mapping[str, Any], document: Document) -> str:
    names = document.data["tasks"]
    return one_of("task", given["task"], names) if "task" in given else next(iter(names))


def _fact(given: Mapping[str, Any], shown: list[Illustration]) -> Fact:
    choices, text = given["choices"], given["text"]
    right = choices[choices.index(one_of("choice", given["correct"], choices))]
    frames = tuple(Frame(image=picture.address) for picture in shown)
    answer = joined(" ", [say("The answer is “{answer}”.", answer=right), given["why"] or ""])
    page, why = Page(text, frames=frames), Page(text, Note(answer), frames)
    answers = [right, *(choice for choice in choices if choice is not right)]
    quizzes = tuple(Quiz.rotated(page, answers, 1, why, by) for by in range(len(answers)))
    basis = repr((fold(right), [picture.address for picture in shown]))
    name, mistake = f"question: {given['name']}", f"gets the question “{given['name']}” wrong"
    return Fact(name, joined(" ", [text, answer]), mistake, quizzes, basis)
