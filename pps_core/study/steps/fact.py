"""A question that the task writes about one of its `facts`, and the page that corrects it."""

from typing import Any

from pps_core.language import paragraphs, say
from pps_core.study.messages import Step, Value
from pps_core.study.records import Basis, Reply, Turn
from pps_core.study.steps.kind import Context, Screen, graded, noted
from pps_core.study.steps.notice import NoticeStep
from pps_core.study.steps.question import ChoiceStep
from pps_core.tutor import Tutor
from pps_core.tutor.events import FactCorrection, FactEvidence, FactQuestion, Finding


class FactStep(ChoiceStep):
    event = FactQuestion

    def made(self, turn: Turn) -> bool:
        return bool(turn.basis.item and not turn.basis.states)

    def screen(self, event: FactQuestion, context: Context) -> Screen:
        quiz, item = context.task.quiz(event.fact, event.variant), f"{event.fact}#{event.variant}"
        step = Step(0, self.name, quiz.title, frames=quiz.frames, choices=quiz.choices)
        return noted(step, quiz.note), Basis(section=context.section, correct=quiz.right, item=item)

    def finding(self, task: Any, turn: Turn, value: Value) -> Finding:
        return graded(_question(turn), task, value)

    def absorb(self, tutor: Tutor, turn: Turn, reply: Reply) -> None:
        assert reply.finding
        tutor.observe(FactEvidence(_question(turn), reply.finding))


class FactCorrectionStep(NoticeStep):
    event = FactCorrection

    def made(self, turn: Turn) -> bool:
        return bool(turn.basis.corrects)

    def screen(self, event: FactCorrection, context: Context) -> Screen:
        task = context.task
        step = Step(
            0, self.name, say("What the robot does"), paragraphs(*task.rules(event.corrects))
        )
        corrects = tuple(task.names[k] for k in event.corrects)
        return step, Basis(section=context.section, corrects=corrects, reason=event.reason)

    def absorb(self, tutor: Tutor, turn: Turn, reply: Reply) -> None:
        tutor.show(FactCorrection(tuple(tutor.task.numbered(turn.basis.corrects))))


def _question(turn: Turn) -> FactQuestion:
    fact, _, variant = turn.basis.item.rpartition("#")
    return FactQuestion(fact, int(variant))
