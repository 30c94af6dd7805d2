"""What the experimenter can see while a study runs. The console is its page."""

from dataclasses import dataclass, replace

from pps_core.scene import Floor, Obstacle, Place
from pps_core.study.records import Assessment, Reply, TaskSummary, Turn
from pps_core.study.runtime.engine import Engine
from pps_core.study.runtime.robot import RobotStatus
from pps_core.study.steps.kinds import KINDS
from pps_core.study.storage.findings import (
    FoundMistake,
    ItemEvidence,
    described,
    found_mistakes,
    item_evidence,
    situation,
)
from pps_core.study.storage.roster import Member
from pps_core.tutor.routes import wording


@dataclass(frozen=True)
class Overview:
    title: str
    arms: dict[str, str]  # each one's method
    members: list[Member]
    robot: RobotStatus | None
    demonstrations: dict[str, str]  # `Step.robot` of everyone whose step is meant for the robot
    floors: dict[str, Floor]  # by task, as the robot drives them in the lab
    training: bool  # then there is a crew page
    warnings: list[str]


@dataclass(frozen=True)
class Point:
    """One step, and the tutor's view of the person after it."""

    number: int
    kind: str
    reason: str
    assessment: Assessment
    question: str
    answer: str
    expected: str
    score: float | None
    drawn: tuple[Place, ...]
    route: tuple[Place, ...]
    finding: str
    obstacles: tuple[Obstacle, ...]

    @classmethod
    def of(cls, turn: Turn, reply: Reply, task: TaskSummary) -> "Point":
        step, basis, kind = turn.step, turn.basis, KINDS[turn.step.kind]
        assert reply.assessment
        return cls(
            step.number,
            step.kind,
            basis.reason,
            replace(reply.assessment, counts=()),
            " \N{EM DASH} ".join(filter(None, [step.title, situation(step, task.floor)])),
            kind.answer(turn, reply.value),
            kind.expected(turn),
            reply.score,
            reply.value if basis.route and isinstance(reply.value, tuple) else step.drawn,
            basis.route or step.route,
            wording.finding(reply.finding, task.descriptions) if reply.finding else "",
            step.obstacles,
        )


@dataclass(frozen=True)
class BeliefHistory:
    """One person's belief over time, on one task."""

    task: str
    descriptions: dict[str, str]  # of the candidates, by name
    listens: bool  # whether the method heeds answers, and so gives a verdict
    floor: Floor | None  # if a point has a route
    mistakes: list[FoundMistake]
    points: list[Point]
    items: list[ItemEvidence]  # from the last whole lesson on


@dataclass(frozen=True)
class Monitor:
    engine: Engine

    def overview(self) -> Overview:
        engine, study, robot = self.engine, self.engine.study, self.engine.robot
        snapshot = engine.snapshot()
        layouts = {name: task.layout for name, task in study.tasks.items()}
        return Overview(
            study.welcome.title,
            {arm: study.methods(arm) for arm in study.arms},
            snapshot.members,
            robot.status if robot else None,
            snapshot.demonstrations,
            {
                name: robot.place(layout.floor)
                for name, layout in layouts.items()
                if layout and robot
            },
            engine.study.training,
            study.warnings,
        )

    def beliefs(self, participant: str) -> list[BeliefHistory]:
        """In a person's latest lesson."""
        lesson, histories = self.engine.lesson(participant), []
        turns, study, refresher = lesson.turns, lesson.study, lesson.refresher
        for name, summary in study.tasks.items():
            descriptions = dict(summary.descriptions)
            if task := self.engine.study.tasks.get(name):  # whose wording may have been fixed
                descriptions.update(zip(task.names, task.descriptions, strict=True))
            added = refresher.added if refresher else ()
            descriptions.update((p.name, p.description) for p in added if p.task == name)
            summary = replace(summary, descriptions=described(turns, name, descriptions))
            points, view = [], None
            for turn in turns:
                if turn.basis.task == name and (reply := turn.reply):
                    view = reply.assessment or view  # which a fixed test leaves as it was
                    if view and (reply.assessment or reply.score is not None):
                        points.append(Point.of(turn, replace(reply, assessment=view), summary))
            floor = summary.floor if any(point.route for point in points) else None
            found = found_mistakes(turns, name, descriptions)
            listens = any(point.assessment.listens for point in points)
            items = item_evidence(lesson.lessons, name)
            histories.append(
                BeliefHistory(name, descriptions, listens, floor, found, points, items)
            )
        return [history for history in histories if history.points]
