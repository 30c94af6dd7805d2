"""What the experimenter can see and do while a study runs. The console is its page."""

from dataclasses import dataclass

from pps_core.errors import Cause, Refusal, unknown
from pps_core.scene import Floor
from pps_core.study.engine import Engine
from pps_core.study.entries import Assessment
from pps_core.study.robot import RobotStatus
from pps_core.study.roster import MARKS, Member


@dataclass(frozen=True)
class Overview:
    title: str
    arms: dict[str, str]  # each one's method
    members: list[Member]
    robot: RobotStatus | None
    demonstrations: dict[str, str]  # `Step.robot` of everyone whose step is meant for the robot
    floors: dict[str, Floor]  # by task, as the robot drives them in the lab


@dataclass(frozen=True)
class Point:
    """The tutor's view of a person after one step."""

    number: int
    kind: str
    reason: str
    assessment: Assessment


@dataclass(frozen=True)
class Course:
    """One person's belief over time, on one task."""

    task: str
    descriptions: dict[str, str]  # of the candidates, by name
    points: list[Point]


@dataclass(frozen=True)
class Desk:
    engine: Engine

    def overview(self) -> Overview:
        engine, study, robot = self.engine, self.engine.study, self.engine.robot
        with engine.lock:
            members = engine.members()
            states = {member.participant: engine.dispatcher.state(member.id) for member in members}
        layouts = {name: task.view.layout for name, task in study.tasks.items()}
        return Overview(
            study.welcome.title,
            {name: arm.method for name, arm in study.arms.items()},
            members,
            robot.status if robot else None,
            {participant: state for participant, state in states.items() if state},
            {
                name: robot.place(layout.floor)
                for name, layout in layouts.items()
                if layout and robot
            },
        )

    def beliefs(self, participant: str) -> list[Course]:
        with self.engine.lock:
            turns = self.engine.store.turns(self.engine.member(participant).id)
        courses = [
            Course(name, dict(zip(task.names, task.descriptions, strict=True)), [])
            for name, task in self.engine.study.tasks.items()
        ]
        for course in courses:
            course.points.extend(
                Point(turn.step.number, turn.step.kind, turn.basis.reason, turn.reply.assessment)
                for turn in turns
                if turn.basis.task == course.task and turn.reply and turn.reply.assessment
            )
        return [course for course in courses if course.points]

    def release(self, participant: str) -> None:
        """Sign a person's tablet out, so that their ID resumes on the next to present it."""
        with self.engine.lock:
            self.engine.note(self.engine.member(participant).id, "released")

    def mark(self, participant: str, mark: str) -> None:
        if mark not in MARKS:
            raise Refusal(Cause.INVALID, unknown("mark", mark, MARKS))
        with self.engine.lock:
            self.engine.note(self.engine.member(participant).id, "marked", mark)

    def skip_robot(self, participant: str) -> None:
        """Show on the screen the demonstration for which a person is waiting."""
        with self.engine.lock:
            self.engine.dispatcher.skip(self.engine.member(participant).id)

    def withdraw(self, participant: str) -> None:
        """Erase a person from the data folder, down to the bytes."""
        with self.engine.lock:
            if not self.engine.erase(self.engine.member(participant).id):
                raise Refusal(
                    Cause.NOT_STORED,
                    "erased from the tables, but another program has the data open or the disk is"
                    " full, so traces may remain in the files; mend that, and restart the study",
                )
