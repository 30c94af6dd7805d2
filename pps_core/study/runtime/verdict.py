"""The last page of a training: ready or not yet, why, and what to review."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from pps_core.language import joined, paragraphs, say, say_count
from pps_core.study.blocks.teaching import Lesson
from pps_core.study.messages import Step
from pps_core.tutor import Tutor

MOST_REVIEWED = 8  # rules
REFERRED = say("Some answers are still wrong. Please go through them with your trainer.")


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
        rules += lesson.task.rules(remaining or told.get(lesson.settings["task"], []))
    rules = list(dict.fromkeys(rules))[:MOST_REVIEWED]
    if not failed:
        known = say("Your answers show that you know what the robot will do.")
        review = joined("\n- ", [say("Keep in mind:"), *rules]) if rules else ""
        text = paragraphs(known, review, done.text)
        return replace(done, title=say("You are ready"), text=text, ready=True)
    lesson, tutor = failed[0]
    why = REFERRED if tutor.stuck else _out_of_time(lesson)
    rules = rules or [say("The rules at the start of the lesson.")]
    review = joined("\n- ", [say("To review:"), *rules])
    text = paragraphs(why, review, say("You can try again, now or later."))
    title = say("Not ready yet")
    return replace(done, title=title, text=text, ready=False, again=True, code="", link="")


def _out_of_time(lesson: Lesson) -> str:
    return say(
        "The lesson reached its limit of {minutes} or {steps} before your answers showed enough.",
        minutes=say_count("{count} minute", "{count} minutes", lesson.settings["minutes"]),
        steps=say_count("{count} step", "{count} steps", lesson.settings["steps"]),
    )
