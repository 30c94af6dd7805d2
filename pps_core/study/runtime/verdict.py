"""The last page of a training: ready or not yet, why, and what to review."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from pps_core.language import joined, paragraphs, say, say_count
from pps_core.study.blocks.teaching import Lesson
from pps_core.study.definition.study import Study
from pps_core.study.messages import Step
from pps_core.teachable import Teachable
from pps_core.tutor import Tutor

MOST_REVIEWED = 8  # rules
REFERRED = "referred"  # the section of the last page of someone who needs their trainer
CHECKS_FOLLOW = say("Short checks on later days keep you ready. Your trainer can tell you when.")
ASK_TRAINER = say("Some answers are still wrong. Please go through them with your trainer.")


def verdict(
    study: Study, lessons: Sequence[tuple[Lesson, Tutor]], told: Mapping[str, list[str]]
) -> Step:
    """The study's own last page, with the verdict before its text.

    Its code and link are for those who are ready. `told` has, by task, the items that were
    corrected. Someone who is not ready gets the map with all its rules.
    """
    done = study.done
    if not lessons or not all(tutor.certifies for _, tutor in lessons):
        return replace(done, text=paragraphs(say("This lesson gives no verdict."), done.text))
    failed = [(lesson, tutor) for lesson, tutor in lessons if not tutor.mastered]
    rules = []
    for lesson, tutor in failed or lessons:
        names = [tally.item.name for tally in tutor.unlearnt] or told.get(lesson.task_name, [])
        rules += _truths(lesson.task, tutor, names)
    rules = list(dict.fromkeys(filter(None, rules)))[:MOST_REVIEWED]
    if not failed:
        known = say("Your answers show that you know what the robot will do.")
        review = joined("\n- ", [say("Keep in mind:"), *rules]) if rules else ""
        text = paragraphs(known, review, CHECKS_FOLLOW if study.follow_ups else "", done.text)
        return replace(done, title=say("You are ready"), text=text, ready=True)
    lesson, referred = failed[0][0], any(tutor.stuck for _, tutor in failed)
    rules = rules or [say("The rules at the start of the lesson.")]
    text = paragraphs(
        ASK_TRAINER if referred else _out_of_time(lesson),
        joined("\n- ", [say("To review:"), *rules]),
        say("Your trainer can then let you go on.")
        if referred
        else say("You can try again, now or later."),
    )
    page = replace(done, title=say("Not ready yet"), text=text, code="", link="")
    if lesson.task.layout and (shown := [b for b in lesson.task.briefings() if b.note.marks]):
        frames, marks = shown[-1].frames, shown[-1].note.marks
        page = replace(page, task=lesson.task_name, frames=frames, marks=marks)
    return replace(page, ready=False, again=not referred)


def _truths(task: Teachable, tutor: Tutor, names: Sequence[str]) -> list[str]:
    others = {tally.item.name: tally.item.truth for tally in (*tutor.evidence, *tutor.unlearnt)}
    ruled = (task.rules(task.numbered([name])) or [others.get(name, "")] for name in names)
    return [truth for each in ruled for truth in each]


def _out_of_time(lesson: Lesson) -> str:
    return say(
        "The lesson reached its limit of {minutes} or {steps} before your answers showed enough.",
        minutes=say_count("{count} minute", "{count} minutes", lesson.settings["minutes"]),
        steps=say_count("{count} step", "{count} steps", lesson.settings["steps"]),
    )
