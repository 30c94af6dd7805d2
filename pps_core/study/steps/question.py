"""A question with fixed choices, and the usual one: what will the robot do in this state?"""

import random
from dataclasses import replace
from typing import Any

from pps_core.language import paragraphs, say
from pps_core.study.messages import Step, Value
from pps_core.study.records import Basis, Reply, Turn
from pps_core.study.steps.kind import Context, Json, Kind, Screen, noted, require
from pps_core.tutor import Question, Tutor


class ChoiceStep(Kind):
    name = "question"

    def check(self, step: Step, value: Value) -> None:
        last = len(step.choices) - 1
        require(type(value) is int and 0 <= value <= last, f"send a whole number from 0 to {last}")

    def guess(self, step: Json, rng: random.Random) -> Any:
        return rng.randrange(len(step["choices"]))

    def score(self, basis: Basis, value: Value) -> float | None:
        return None if basis.correct is None else float(value in (basis.correct, *basis.as_good))

    def words(self, step: Step, value: Value) -> str:
        assert isinstance(value, int)
        return step.choices[value].label


class QuestionStep(ChoiceStep):
    event = Question

    def screen(self, event: Question, context: Context) -> Screen:
        task, state, policy = context.task, event.state, context.policy
        title = context.settings.get("ask", say("What will the robot do next?"))
        step = Step(0, self.name, title, frames=(task.still(state),), choices=task.choices)
        if context.training:
            step = noted(step, task.guide.question(state))
        if reminder := context.settings.get("text"):
            step = replace(step, text=paragraphs(reminder, step.text))
        correct = int(task.candidates.policy(policy)[state])
        as_good = tuple(action for action in task.equally_good(policy, state) if action != correct)
        basis = Basis(section=context.section, states=(state,), correct=correct, as_good=as_good)
        if not context.training:  # for the report, which has no task to ask
            chosen = task.candidates.probabilities(state).argmax(axis=1).tolist()
            basis = replace(basis, dissent=tuple(c for c in enumerate(chosen) if c[1] != correct))
        return step, basis

    def question(self, turn: Turn) -> Question:
        return Question(turn.basis.states[0])

    def absorb(self, tutor: Tutor, turn: Turn, reply: Reply) -> None:
        tutor.observe((turn.basis.states[0], reply.value))
