"""What does the robot do in this zone?"""

from pps_core.language import say
from pps_core.study.messages import Step
from pps_core.study.records import Basis, Turn
from pps_core.study.steps.kind import Context, GradedKind, Screen
from pps_core.study.steps.question import ChoiceStep
from pps_core.tutor.routes import RuleQuestion

AROUND = 5.0  # metres in view round the zone


class ZoneQuestionStep(GradedKind, ChoiceStep):
    event = RuleQuestion

    def made(self, turn: Turn) -> bool:
        return bool(turn.step.zone)

    def screen(self, event: RuleQuestion, context: Context) -> Screen:
        task = context.task
        zone = next(zone for zone in task.zones if zone.name == event.zone)
        step = Step(
            0,
            self.name,
            say("What does the robot do in “{zone}”?", zone=zone.label),
            frames=(task.frame(),),
            choices=task.choices,
            zone=zone.name,
            marks=(zone.mark(False),),
            window=task.view_of([], [zone], AROUND),
        )
        correct = [choice.rule for choice in task.choices].index(zone.rule)
        return step, Basis(section=context.section, correct=correct)

    def question(self, turn: Turn) -> RuleQuestion:
        return RuleQuestion(turn.step.zone)
