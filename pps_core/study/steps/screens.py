"""From a tutor's questions and demonstrations to steps, and from logged steps back to its events.

Each type of task has its own `Screens`. In training they also brief and explain.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pps_core.discrete.guide import paragraphs
from pps_core.discrete.task import Task
from pps_core.domains.routes.task import RouteTask
from pps_core.errors import Cause, InputError, Refusal
from pps_core.language import say
from pps_core.maps import lines
from pps_core.scene import Frame, Note
from pps_core.study.messages import Step, Value
from pps_core.study.records import Basis, Reply, Turn
from pps_core.tutor import Explanation, Question
from pps_core.tutor.routes import Correction, Evidence, Finding, RuleQuestion, Trip

Screen = tuple[Step, Basis]  # the protocol fills in the number, the progress and the task

AROUND_A_ZONE = 5.0  # metres in view, in a question about it
WATCH = say("Watch what the robot does")
HOW_TO_DRAW = say(
    "You will draw the robot's routes, and say what it does in some zones. The zones will keep"
    " their names and hide their rules. Otherwise the robot takes the shortest way, and any way"
    " that looks as short is right."
)
HOW_TO_DRAW_LANES = say(
    "You will draw the robot's routes, and say what it does in some zones. The zones will keep"
    " their names and hide their rules. The lanes stay in view, without their directions."
    " Otherwise the robot takes the shortest way along them."
)


@dataclass(frozen=True)
class Screens(ABC):
    task: Any
    settings: Mapping[str, Any]  # of the block
    training: bool

    @abstractmethod
    def question(self, question: Any, section: str, policy: int) -> Screen:
        """`policy` is the candidate against which it is right or wrong."""

    @abstractmethod
    def demonstration(self, run: Any, section: str, policy: int) -> Screen: ...

    @abstractmethod
    def briefings(self) -> list[Step]:
        """The notices that give a trainee the rules."""

    @abstractmethod
    def rules(self, candidates: Sequence[int]) -> list[str]:
        """The truths that someone who holds these candidates has missed, a sentence each."""

    @abstractmethod
    def evidence(self, turn: Turn, reply: Reply) -> Any:
        """What the tutor observes of an answered question."""

    @abstractmethod
    def run(self, turn: Turn) -> Any:
        """The demonstration that a step showed."""

    def still(self, state: int) -> Frame:
        """A state on its own, without the pace that would give a slow zone away."""
        return replace(self.task.view.frame(state), pace=1.0)

    def finding(self, step: Step, value: Value) -> Finding | None:
        """What an answer shows, where that takes judging. It refuses one that cannot be judged."""
        return None


class StateScreens(Screens):
    task: Task

    def question(self, question: Question, section: str, policy: int) -> Screen:
        task, state = self.task, question.state
        title = self.settings.get("ask", say("What will the robot do next?"))
        step = Step(0, "question", title, frames=(self.still(state),), choices=task.choices)
        if self.training:
            step = _noted(step, task.guide.question(state))
        if reminder := self.settings.get("text"):
            step = replace(step, text=paragraphs(reminder, step.text))
        correct = int(task.candidates.policy(policy)[state])
        as_good = tuple(action for action in task.equally_good(policy, state) if action != correct)
        return step, Basis(section=section, states=(state,), correct=correct, as_good=as_good)

    def demonstration(self, run: Explanation, section: str, policy: int) -> Screen:
        task, states = self.task, (*run.states, run.end)
        step = Step(
            0,
            "demonstration",
            self.settings.get("watch", WATCH),
            frames=task.frames(states),
            choices=tuple(task.choices[action] for action in run.actions),
            goes_on=task.goes_on(policy, run.end),
        )
        if self.training and policy == task.robot and section != "example":
            step = _noted(step, task.guide.correction(run.corrects, states))
        corrects = tuple(task.names[k] for k in run.corrects)
        return step, Basis(
            0, section, "", states, run.actions, corrects=corrects, reason=run.reason
        )

    def briefings(self) -> list[Step]:
        task = self.task
        frame = self.still(int(task.states[-1]))
        frames = (replace(frame, robot=None) if task.view.layout else frame,)
        notes = (
            (say("What has changed"), task.guide.changes()),
            (say("What the robot does"), task.guide.briefing()),
        )
        return [
            _noted(Step(0, "notice", title, frames=frames), note) for title, note in notes if note
        ]

    def rules(self, candidates: Sequence[int]) -> list[str]:
        return list(dict.fromkeys(map(self.task.guide.rule, candidates)))

    def evidence(self, turn: Turn, reply: Reply) -> Any:
        return turn.basis.states[0], reply.value

    def run(self, turn: Turn) -> Explanation:
        basis = turn.basis
        corrects = tuple(map(self.task.names.index, basis.corrects))
        return Explanation(basis.states[:-1], basis.actions, basis.states[-1], corrects=corrects)


class RouteScreens(Screens):
    task: RouteTask

    def question(self, question: Trip | RuleQuestion, section: str, policy: int) -> Screen:
        task = self.task
        if isinstance(question, Trip):
            title = self.settings.get("ask", say("Draw where the robot will go"))
            route = lines.simplified(task.route(question.start, question.goal), 0.02)
            step = self._trip("route", title, question)
            return step, Basis(section=section, route=lines.as_places(route))
        zone = next(zone for zone in task.zones if zone.name == question.zone)
        step = self._step("question", say("What does the robot do in “{zone}”?", zone=zone.label))
        step = replace(step, zone=zone.name, choices=task.choices, marks=(zone.mark(False),))
        step = replace(step, window=task.view_of([], [zone], AROUND_A_ZONE))
        return step, Basis(section=section, correct=[c.rule for c in task.choices].index(zone.rule))

    def demonstration(self, run: Correction, section: str, policy: int) -> Screen:
        task, trip = self.task, Trip(run.route[0], run.route[-1])
        paces = task.site.paces(np.array(run.route))
        step = self._trip("demonstration", self.settings.get("watch", WATCH), trip)
        step = replace(step, route=run.route, paces=tuple(paces.tolist()))
        if self.training:
            zones = task.zones_of(run.corrects)
            window = task.window(trip.start, trip.goal, run.drawn, zones)
            note = Note(run.text, tuple(zone.mark() for zone in zones), window)
            step = replace(_noted(step, note), drawn=run.drawn)
        corrects = tuple(task.names[k] for k in run.corrects)
        return step, Basis(section=section, corrects=corrects, reason=run.reason)

    def briefings(self) -> list[Step]:
        how = HOW_TO_DRAW_LANES if self.task.site.network else HOW_TO_DRAW
        note = Note(how, tuple(zone.mark() for zone in self.task.zones))
        return [_noted(self._step("notice", say("The site and its rules")), note)]

    def rules(self, candidates: Sequence[int]) -> list[str]:
        return [zone.sentence for zone in self.task.zones_of(candidates)]

    def finding(self, step: Step, value: Value) -> Finding | None:
        try:
            return self._asked(step).evidence(self.task, value).finding
        except InputError as error:
            raise Refusal(Cause.INVALID, str(error)) from None

    def evidence(self, turn: Turn, reply: Reply) -> Evidence:
        assert reply.finding
        drawn = reply.value if isinstance(reply.value, tuple) else ()
        return Evidence(self._asked(turn.step), reply.finding, drawn)

    def run(self, turn: Turn) -> Correction:
        return Correction(turn.step.route, tuple(self.task.numbered(turn.basis.corrects)))

    def _asked(self, step: Step) -> Trip | RuleQuestion:
        return Trip(step.start, step.goal) if step.start and step.goal else RuleQuestion(step.zone)

    def _step(self, kind: str, title: str) -> Step:
        return Step(0, kind, title, frames=(self.task.frame(),))

    def _trip(self, kind: str, title: str, trip: Trip) -> Step:
        window = self.task.window(trip.start, trip.goal)
        return replace(self._step(kind, title), start=trip.start, goal=trip.goal, window=window)


def screens_for(task: Task | RouteTask, settings: Mapping[str, Any], training: bool) -> Screens:
    return (StateScreens if isinstance(task, Task) else RouteScreens)(task, settings, training)


def _noted(step: Step, note: Note) -> Step:
    return replace(step, text=note.text, marks=note.marks, window=note.window)
