"""What does the robot do in this zone?"""

from typing import Any

from pps_core.language import say
from pps_core.study.messages import Step, Value
from pps_core.study.records import Basis, Reply, Turn
from pps_core.study.steps.kind import Context, Screen, graded
from pps_core.study.steps.question import ChoiceStep
from pps_core.tutor import Tutor
from pps_core.tutor.events import Finding
from pps_core.tutor.routes import Evidence, RuleQuestion

AROUND = 5.0  # metres in view round the zone


class ZoneQuestionStep(ChoiceStep):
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

    def finding(self, task: Any, turn: Turn, value: Value) -> Finding:
        return graded(RuleQuestion(turn.step.zone), task, value)

    def absorb(self, tutor: Tutor, turn: Turn, reply: Reply) -> None:
        assert reply.finding
        tutor.observe(Evidence(RuleQuestion(turn.step.zone), reply.finding))
