"""Every kind of step. A new one needs its module, and a line here."""

from typing import Any

from pps_core.study.records import Turn
from pps_core.study.steps.correction import CorrectionStep
from pps_core.study.steps.demonstration import DemonstrationStep
from pps_core.study.steps.fact import FactCorrectionStep, FactStep
from pps_core.study.steps.kind import Context, Kind, Screen
from pps_core.study.steps.notice import ConsentStep, DoneStep, NoticeStep
from pps_core.study.steps.question import QuestionStep
from pps_core.study.steps.ranking import RankingStep
from pps_core.study.steps.route import RouteStep
from pps_core.study.steps.select import SelectStep
from pps_core.study.steps.survey import SurveyStep
from pps_core.study.steps.zone_question import ZoneQuestionStep

# Of those that share a name, the one that takes any such step comes last.
ALL: tuple[Kind, ...] = (
    FactCorrectionStep(),
    NoticeStep(),
    DoneStep(),
    ConsentStep(),
    FactStep(),
    ZoneQuestionStep(),
    QuestionStep(),
    RouteStep(),
    SelectStep(),
    CorrectionStep(),
    DemonstrationStep(),
    SurveyStep(),
    RankingStep(),
)
KINDS = {kind.name: kind for kind in ALL}  # enough to check, guess and word a value


def kind_of(turn: Turn) -> Kind:
    return next(kind for kind in ALL if kind.name == turn.step.kind and kind.made(turn))


def screen(event: Any, context: Context) -> Screen:
    """The step that shows a tutor's question or demonstration."""
    return next(kind for kind in ALL if kind.event is type(event)).screen(event, context)
