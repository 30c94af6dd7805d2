"""A running study: sessions on top of the protocol, the log and the robot."""

import hashlib
import hmac
import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from pps_core.errors import Cause, InputError, Refusal, unknown
from pps_core.language import say
from pps_core.media import Piece, piece
from pps_core.scene import Floor
from pps_core.study.definition.illustrations import served
from pps_core.study.definition.study import Study
from pps_core.study.messages import Answer, Join, Step, Welcome
from pps_core.study.participants.admission import Admission, is_repeat, repeated
from pps_core.study.participants.crew import Crew
from pps_core.study.participants.crew_list import CrewList
from pps_core.study.records import Assessment, Basis, Event, Refresher, Reply, StudyVersion, Turn
from pps_core.study.runtime.dispatch import Booking, Dispatcher, Stage
from pps_core.study.runtime.robot import NoRobot, Robot
from pps_core.study.runtime.sessions import Session, Sessions, trim
from pps_core.study.steps.kinds import KINDS
from pps_core.study.storage.findings import since_whole
from pps_core.study.storage.roster import MARKS, Member
from pps_core.study.storage.schema import to_json
from pps_core.study.storage.writer import Writer

STOP_WAIT = 0.01  # seconds
DECLINED = (
    say("You have left the study"),
    say("Nothing about you has been kept. Thank you for your time."),
)

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Change:
    """A new step is on the disk. Only `step` may reach the participant."""

    participant: str
    step: Step
    basis: Basis
    assessment: Assessment | None  # after the answer that led here
    assessed_task: str
    session: int = 0


@dataclass(frozen=True)
class Snapshot:
    members: list[Member]
    demonstrations: dict[str, str]  # `Step.robot` of everyone whose step is meant for the robot


@dataclass(frozen=True)
class Transcript:
    arm: str
    turns: list[Turn]
    study: StudyVersion  # the version that it began on
    refresher: Refresher | None
    lessons: list[list[Turn]]  # from the last whole one on


class Engine:
    """Thread-safe. A method returns only once its effect is on the disk, or raises `Refusal`."""

    def __init__(
        self,
        study: Study,
        data: Path,
        robot: Robot | None = None,
        listener: Callable[[Change], None] = lambda change: None,
    ) -> None:
        if robot is None and study.delivery == "robot":
            raise InputError(
                f"the study {study.name!r} has `delivery: robot`; launch it through ROS with"
                " robot:=sim or robot:=real, or change that to screen"
            )
        self.robot = robot
        self.lock = threading.RLock()
        self.writer = Writer(data, study)
        self.study = study = self.writer.study
        self.dispatcher = Dispatcher(study, robot or NoRobot(), self._record)
        self._listener = listener
        self._media = served(study.illustrations, study.tasks.values(), data)
        self._salt = self.writer.latest.salt.encode()
        self._admission = Admission(study, self.writer)
        self._sessions = Sessions(self.writer)
        self.crew = Crew(self.writer, self._sessions.statuses, self.lock)
        self.crew_list = CrewList(self.writer, self.lock, self._sessions.forget)
        self._declined: dict[str, Step] = {}  # by token, so that a repeated "no" gets its reply
        if study.training:
            self._sessions.prepare()

    def close(self) -> None:
        with self.lock:
            self.writer.close()

    @contextmanager
    def batch(self) -> Iterator[None]:
        """Calls inside share one wait for the disk. Pass on no result of theirs before it ends."""
        with self.lock, self.writer.batch():
            yield

    def welcome(self) -> Welcome:
        with self.lock:
            by_card = self.writer.needs_cards()
        return replace(self.study.welcome, login="card") if by_card else self.study.welcome

    def floor(self, task: str) -> Floor:
        layout = self.study.tasks[task].layout if task in self.study.tasks else None
        if layout is None:
            raise Refusal(Cause.NOT_FOUND, "no such floor; use the `task` of a step")
        return self.study.translated(layout.floor)

    def media(self, address: str, offset: int = 0) -> Piece:
        return piece(self._media, address, offset)

    def start(self, join: Join) -> tuple[str, Step]:
        """Begin a session, or resume the one with this ID and key. Gives the token and the step.

        In a training, someone who is due begins their refresher.
        """
        with self.lock:
            join, by_card = self._admission.admit(join)
            secret = to_json([join.participant, join.key]).encode()
            token = hmac.new(self._salt, secret, "sha256").hexdigest()
            key, role = _hashed(token), self._admission.role(join)
            if self._admission.repeats(join, key):
                join, role = repeated(join), "pilot" if role == "participant" else role
            if (known := self.writer.session_of(join.participant)) is None:
                self._declined.pop(token, None)
                self._announce(self._sessions.begin(join, role, key))
            elif self.writer.session_opened_by(key) != known:
                if not by_card and not self.writer.is_released(known):
                    raise Refusal(
                        Cause.CONFLICT,
                        say(
                            "this ID is in use on another device; go on there, or ask the"
                            " experimenter to release it"
                        ),
                    )
                with self.writer.transaction():
                    self.writer.note(known, "key", key)
            return token, self._current(self._open(token, returning=True))

    def step(self, token: str) -> Step:
        """The current step. Asking for it is the tablet's heartbeat."""
        with self.lock:
            return self._declined.get(token) or self._current(self._open(token))

    def answer(self, token: str, answer: Answer) -> Step:
        """Store an answer and give the next step. A repeat changes nothing."""
        with self.lock:
            if token in self._declined:
                return self._declined[token]
            session = self._open(token)
            step = self._current(session)
            if answer.number != step.number or (step.kind == "done" and not step.again):
                if self.writer.value(session.id, answer.number) == to_json(answer.value):
                    return step
                raise Refusal(
                    Cause.CONFLICT,
                    f"step {answer.number} is not open for an answer; the current step is"
                    f" {step.number} ({step.kind}), so fetch that",
                )
            language = self.study.language(answer.language)
            reply = Reply(time.time(), answer.value, answer.seconds, language=language)
            if step.again:
                KINDS[step.kind].check(step, reply.value)
            else:
                assert session.protocol
                reply = session.protocol.grade(session.turn, reply)
            if step.busy:
                raise Refusal(Cause.CONFLICT, say("the robot has not finished; wait until it has"))
            if answer.value is False:
                self._erase(session.participant, session.id, patient=False)
                last = Step(step.number + 1, "done", *DECLINED, progress=1.0)
                self._declined[token] = self.study.translated(last)
                trim(self._declined)
                return self._declined[token]
            shown = self.dispatcher.delivery(session.id) if step.kind == "demonstration" else ""
            task = session.turn.basis.task
            reply = self._sessions.advance(session, replace(reply, delivery=shown))
            self._announce(session, reply.assessment, task)
            return self._current(session)

    def stop(self, token: str) -> None:
        """Any participant may stop the robot. None can arm it.

        A stop never waits for the log: while that is busy, the token is not checked.
        """
        if self.lock.acquire(timeout=STOP_WAIT):
            try:
                self._session_of(token)
            finally:
                self.lock.release()
        if self.robot:
            self.robot.stop("stopped from the tablet")

    def tick(self) -> None:
        """Look after the robot. Call it ten times a second."""
        with self.lock:
            self.dispatcher.tick(time.monotonic())

    # For the experimenter, and for onlookers

    def snapshot(self) -> Snapshot:
        with self.lock:
            members = self.writer.roster.members(time.time())
            states = ((m.participant, self.dispatcher.state(m.id)) for m in members)
            return Snapshot(members, {participant: state for participant, state in states if state})

    def member(self, participant: str) -> Member:
        for member in self.snapshot().members:
            if member.participant == participant:
                return member
        raise Refusal(Cause.NOT_FOUND, "no participant has this ID")

    def lesson(self, participant: str) -> Transcript:
        """A person's latest in which they have answered a question, if there is one."""
        with self.lock:
            member, writer = self.member(participant), self.writer
            lessons = since_whole(writer.turns(member.id), writer.events(member.id))
            turns = lessons[-1]
            refresher = writer.lesson(member.id, turns[0].step.number)[1]
            version = writer.versions[turns[0].version - 1]
            return Transcript(member.arm, turns, version, refresher, lessons)

    def release(self, participant: str) -> None:
        """Sign a person's tablet out, so that their ID resumes on the next to present it."""
        with self.lock, self.writer.transaction():
            self.writer.note(self.member(participant).id, "released")

    def mark(self, participant: str, mark: str) -> None:
        if mark not in MARKS:
            raise Refusal(Cause.INVALID, unknown("mark", mark, MARKS))
        with self.lock, self.writer.transaction():
            member = self.member(participant)
            if member.status == "dropout":  # which they might not be among other peers
                self.writer.note(member.id, "marked", "dropout")
            self.writer.note(member.id, "marked", mark)

    def skip_robot(self, participant: str) -> None:
        """Show on the screen the demonstration for which a person is waiting."""
        with self.lock:
            self.dispatcher.skip(self.member(participant).id)

    def withdraw(self, participant: str) -> None:
        """Erase a person from the data folder, down to the bytes."""
        with self.lock:
            session = self.writer.session_of(participant)
            worker = self.writer.worker(participant)
            if not session and not (worker and worker.participant == participant):
                raise Refusal(Cause.NOT_FOUND, "no participant has this ID")
            for member in self.writer.roster.members(time.time()):
                if (member.session_id or worker) and is_repeat(member.participant, participant):
                    self._erase(member.participant, member.id, patient=False)
            if not self._erase(participant, session, patient=True):
                raise Refusal(
                    Cause.NOT_STORED,
                    "erased from the tables, but another program has the data open or the disk is"
                    " full, so traces may remain in the files; fix that, and restart the study",
                )

    def stage(self, session: int | None, step: Step) -> Stage:
        """What to draw in place of this session's step: that of whoever has the moving robot."""
        with self.lock:
            return self.dispatcher.stage(session, step)

    def _erase(self, participant: str, session: int | None, patient: bool) -> bool:
        scrubbed = self.writer.erase(participant, session, patient)
        if session:
            self.dispatcher.drop(session)
            self._sessions.forget(session)
        return scrubbed

    def _session_of(self, token: str) -> int:
        id_ = self.writer.session_opened_by(_hashed(token))
        if id_ is None:
            raise Refusal(Cause.UNKNOWN_TOKEN, "this token opens no session; enter your ID again")
        return id_

    def _open(self, token: str, returning: bool = False) -> Session:
        id_ = self._session_of(token)
        remembered, session = id_ in self._sessions, self._sessions.get(id_)
        if self._sessions.settle(session, returning):
            self._announce(session)
        elif not remembered:
            self.dispatcher.restore(id_, session.turn, self.writer.events(id_), time.monotonic())
        return session

    def _current(self, session: Session) -> Step:
        self.dispatcher.heartbeat(session.id, time.monotonic())
        return self.dispatcher.with_robot(session.id, session.turn.step)

    def _announce(
        self, session: Session, assessment: Assessment | None = None, task: str = ""
    ) -> None:
        self.dispatcher.book(session.id, session.turn, time.monotonic())
        step, basis = self._current(session), session.turn.basis
        self._listener(Change(session.participant, step, basis, assessment, task, session.id))

    def _record(self, booking: Booking, kind: str, detail: str) -> bool:
        try:
            with self.writer.transaction():
                event = Event(time.time(), booking.step.number, kind, detail)
                self.writer.add_event(booking.session, event)
        except Refusal as refusal:
            logger.warning("A demonstration's %r was not logged: %s", kind, refusal)
            return False
        return True


def _hashed(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
