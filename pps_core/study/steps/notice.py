"""Steps that are read and confirmed: a notice, a consent form, and the last page."""

import random
from typing import Any

from pps_core.study.messages import Step, Value
from pps_core.study.steps.kind import Json, Kind, paged, require
from pps_core.teachable import Teachable


class NoticeStep(Kind):
    name = "notice"

    def check(self, step: Step, value: Value) -> None:
        require(value is True, f"a {step.kind} is confirmed with the value true")

    def guess(self, step: Json, rng: random.Random) -> Any:
        return True


class DoneStep(NoticeStep):
    """Takes an answer only where it offers another try."""

    name = "done"


class ConsentStep(NoticeStep):
    name = "consent"

    def check(self, step: Step, value: Value) -> None:
        require(isinstance(value, bool), "send true to take part, or false to leave")


def briefings(task: Teachable) -> list[Step]:
    """The notices that give a trainee the rules, and then each fact that those leave out."""
    pages = task.briefings()
    notes = [page.note for page in pages]
    told = " ".join([*(note.text for note in notes), *(m.text for n in notes for m in n.marks)])
    pages += [fact.quizzes[0].why for fact in task.facts if fact.truth not in told]
    return [paged("notice", page) for page in pages]
