"""A question that the task writes about one of its `facts`, and the page that corrects it."""

from dataclasses import replace

from pps_core.study.records import Basis, Reply, Turn
from pps_core.study.steps.kind import Context, GradedKind, Screen, paged
from pps_core.study.steps.notice import NoticeStep
from pps_core.study.steps.question import ChoiceStep
from pps_core.tutor import Tutor
from pps_core.tutor.events import FactCorrection, FactQuestion


class FactStep(GradedKind, ChoiceStep):
    event = FactQuestion

    def made(self, turn: Turn) -> bool:
        return bool(turn.basis.item and not turn.basis.states)

    def screen(self, event: FactQuestion, context: Context) -> Screen:
        quiz = event.quiz(context.task)
        basis = replace(_basis(event, context), correct=quiz.right[0], as_good=quiz.right[1:])
        return replace(paged(self.name, quiz.page), choices=quiz.choices), basis

    def question(self, turn: Turn) -> FactQuestion:
        return _question(turn)


class FactCorrectionStep(NoticeStep):
    """It is a notice, so that no robot ever performs it."""

    event = FactCorrection

    def made(self, turn: Turn) -> bool:
        return bool(turn.basis.corrects)

    def screen(self, event: FactCorrection, context: Context) -> Screen:
        asked = event.question
        basis = replace(_basis(asked, context), corrects=(asked.fact,))
        return paged(self.name, asked.quiz(context.task).why), basis

    def absorb(self, tutor: Tutor, turn: Turn, reply: Reply) -> None:
        tutor.show(FactCorrection(_question(turn)))


def _basis(question: FactQuestion, context: Context) -> Basis:
    return Basis(section=context.section, item=f"{question.fact}#{question.variant}")


def _question(turn: Turn) -> FactQuestion:
    fact, _, variant = turn.basis.item.rpartition("#")
    return FactQuestion(fact, int(variant))
