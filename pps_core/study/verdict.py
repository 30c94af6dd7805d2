"""The last page of a training: ready or not yet, why, and what to review."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from pps_core.guide import paragraphs
from pps_core.study.blocks.teaching import Lesson
from pps_core.study.steps import Step
from pps_core.tutor import Tutor

MOST_REVIEWED = 8  # rules
REFERRED = "Some answers are still wrong. Please go through them with your trainer."


def verdict(
    done: Step, lessons: Sequence[tuple[Lesson, Tutor]], told: Mapping[str, list[int]]
) -> Step:
    """The study's own last page, with the verdict before its text.

    Its code and link are for those who are ready. `told` has, by task, the candidates that were
    corrected. A method that ignores answers gives no verdict.
    """
    if not lessons or not all(tutor.listens for _, tutor in lessons):
        return done
    failed = [(lesson, tutor) for lesson, tutor in lessons if not tutor.mastered]
    rules = []
    for lesson, tutor in failed or lessons:
        remaining = list(tutor.mistakes) if failed else []
        rules += lesson.screens.rules(remaining or told.get(lesson.settings["task"], []))
    listed = [f"- {rule}" for rule in list(dict.fromkeys(rules))[:MOST_REVIEWED]]
    if not failed:
        review = "\n".join(["Keep in mind:", *listed]) * bool(listed)
        text = paragraphs(
            "Your answers show that you know what the robot will do.", review, done.text
        )
        return replace(done, title="You are ready", text=text, ready=True)
    lesson, tutor = failed[0]
    why = REFERRED
    if not tutor.stuck:
        limit = f"{lesson.settings['minutes']:g} minutes or {lesson.settings['steps']} steps"
        why = f"The lesson reached its limit of {limit} before your answers showed enough."
    review = "\n".join(["To review:", *(listed or ["- The rules at the start of the lesson."])])
    text = paragraphs(why, review, "You can try again, now or later.")
    return replace(
        done, title="Not ready yet", text=text, ready=False, again=True, code="", link=""
    )
