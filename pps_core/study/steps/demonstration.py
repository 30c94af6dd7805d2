"""A run of the robot through some states. It is watched, and then confirmed as a notice is."""

from collections.abc import Iterator
from typing import Any, ClassVar

from pps_core.files.cells import Row, as_json
from pps_core.language import say
from pps_core.study.messages import Step
from pps_core.study.records import Basis, Reply, Turn
from pps_core.study.steps.kind import Context, Screen, noted
from pps_core.study.steps.notice import NoticeStep
from pps_core.tutor import Explanation, Tutor

WATCH = say("Watch what the robot does")


class DemonstrationStep(NoticeStep):
    name, table = "demonstration", "demonstrations"
    event: ClassVar[type] = Explanation

    def screen(self, event: Any, context: Context) -> Screen:
        task, states, section = context.task, (*event.states, event.end), context.section
        step = Step(
            0,
            self.name,
            context.settings.get("watch", WATCH),
            frames=task.frames(states),
            choices=tuple(task.choices[action] for action in event.actions),
            goes_on=task.goes_on(context.policy, event.end),
        )
        if context.training and context.policy == task.robot and section != "example":
            step = noted(step, task.guide.correction(event.corrects, states))
        corrects = tuple(task.names[k] for k in event.corrects)
        return step, Basis(
            0, section, "", states, event.actions, corrects=corrects, reason=event.reason
        )

    def absorb(self, tutor: Tutor, turn: Turn, reply: Reply) -> None:
        states, corrects = turn.basis.states, tuple(tutor.task.numbered(turn.basis.corrects))
        tutor.show(Explanation(states[:-1], turn.basis.actions, states[-1], corrects=corrects))

    def rows(self, turn: Turn) -> Iterator[Row]:
        step, basis, start = turn.step, turn.basis, turn.step.frames[0].robot
        yield {
            "taught": basis.taught,
            "column": start and start.column,
            "row": start and start.row,
            "states": as_json(basis.states),
            "actions": as_json([choice.label for choice in step.choices]),
            "route": as_json(step.route) if step.route else None,
            "corrects": as_json(basis.corrects),
            "text": step.text,
            "reason": basis.reason,
            "delivery": turn.reply and turn.reply.delivery,
            "seconds": turn.reply and turn.reply.seconds,
        }
