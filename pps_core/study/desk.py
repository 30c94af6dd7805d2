"""What the experimenter can see and do while a study runs. The console is its page."""

from dataclasses import dataclass, replace

from pps_core.errors import Cause, Refusal, unknown
from pps_core.scene import Floor, Place
from pps_core.study.engine import Engine
from pps_core.study.entries import Assessment, Reply, TaskSummary, Turn
from pps_core.study.findings import Found, found_mistakes, situation
from pps_core.study.kinds import KINDS
from pps_core.study.robot import RobotStatus
from pps_core.study.roster import MARKS, Member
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

    @classmethod
    def of(cls, turn: Turn, reply: Reply, task: TaskSummary) -> "Point":
        step, basis, kind = turn.step, turn.basis, KINDS[turn.step.kind]
        assert reply.assessment
        right = () if basis.correct is None else (basis.correct, *basis.as_good)
        return cls(
            step.number,
            step.kind,
            basis.reason,
            reply.assessment,
            " \N{EM DASH} ".join(filter(None, [step.title, situation(step, task.floor)])),
            kind.words(step, reply.value),
            " or ".join(kind.words(step, choice) for choice in right),
            reply.score,
            reply.value if basis.route and isinstance(reply.value, tuple) else step.drawn,
            basis.route or step.route,
            wording.finding(reply.finding, task.descriptions) if reply.finding else "",
        )


@dataclass(frozen=True)
class Course:
    """One person's belief over time, on one task."""

    task: str
    descriptions: dict[str, str]  # of the candidates, by name
    listens: bool  # whether the method heeds answers, and so gives a verdict
    floor: Floor | None  # of a route task
    mistakes: list[Found]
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
            engine.store.frozen.training,
        )

    def beliefs(self, participant: str) -> list[Course]:
        """In a person's latest lesson."""
        with self.engine.lock:
            member, store = self.engine.member(participant), self.engine.store
            began, refresher = store.lesson(member.id)
            turns = store.turns(member.id, began)
        courses, study = [], store.versions[turns[0].version - 1]
        for name, summary in study.tasks.items():
            added = (p for p in refresher.added if p.task == name) if refresher else ()
            descriptions = store.frozen.tasks[name].descriptions | {
                pitfall.name: pitfall.description for pitfall in added
            }
            summary = replace(summary, descriptions=descriptions)
            points, view = [], None
            for turn in turns:
                if turn.basis.task == name and (reply := turn.reply):
                    view = reply.assessment or view  # which a fixed test leaves as it was
                    if view and (reply.assessment or reply.score is not None):
                        points.append(Point.of(turn, replace(reply, assessment=view), summary))
            floor = summary.floor if summary.has_routes else None
            found = found_mistakes(turns, name, descriptions)
            listens = study.listens(member.arm, name)
            courses.append(Course(name, descriptions, listens, floor, found, points))
        return [course for course in courses if course.points]

    def release(self, participant: str) -> None:
        """Sign a person's tablet out, so that their ID resumes on the next to present it."""
        with self.engine.lock:
            self.engine.note(self.engine.member(participant).id, "released")

    def mark(self, participant: str, mark: str) -> None:
        if mark not in MARKS:
            raise Refusal(Cause.INVALID, unknown("mark", mark, MARKS))
        with self.engine.lock:
            member = self.engine.member(participant)
            if member.status == "dropout":  # which they might not be among other peers
                self.engine.note(member.id, "marked", "dropout")
            self.engine.note(member.id, "marked", mark)

    def skip_robot(self, participant: str) -> None:
        """Show on the screen the demonstration for which a person is waiting."""
        with self.engine.lock:
            self.engine.dispatcher.skip(self.engine.member(participant).id)

    def withdraw(self, participant: str) -> None:
        """Erase a person from the data folder, down to the bytes."""
        with self.engine.lock:
            session = self.engine.store.roster.spellings(participant).get(participant)
            if not (session or self.engine.store.worker(participant)):
                raise Refusal(Cause.NOT_FOUND, "no participant has this ID")
            if not self.engine.erase(participant, session):
                raise Refusal(
                    Cause.NOT_STORED,
                    "erased from the tables, but another program has the data open or the disk is"
                    " full, so traces may remain in the files; mend that, and restart the study",
                )
