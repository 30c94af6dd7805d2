"""A running study: sessions on top of the protocol, the log and the robot."""

import hashlib
import hmac
import logging
import random
import threading
import time
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from pps_core.errors import Cause, InputError, Refusal
from pps_core.scene import Floor
from pps_core.study.definition import Study
from pps_core.study.dispatch import Booking, Dispatcher
from pps_core.study.entries import Assessment, Basis, Event, Reply, Turn
from pps_core.study.protocol import Protocol
from pps_core.study.robot import NoRobot, Robot
from pps_core.study.roster import Member, assign
from pps_core.study.steps import MAX_ID, MAX_KEY, Answer, Join, Step, Welcome
from pps_core.study.store import Store
from pps_core.study.stored import to_json

MAX_CACHED = 2000  # sessions kept in memory; any other is rebuilt from the log when it returns
DECLINED = "You have left the study", "Nothing about you has been kept. Thank you for your time."

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Change:
    """A new step is on the disk. Only `step` may reach the participant."""

    participant: str
    step: Step
    basis: Basis
    assessment: Assessment | None  # after the answer that led here
    assessed_task: str


@dataclass(eq=False)
class Session:
    id: int
    participant: str
    protocol: Protocol
    turn: Turn  # the current one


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
        self.store = Store(data, study)
        self.study = study = self.store.study
        self.dispatcher = Dispatcher(study, robot or NoRobot(), self._record)
        self._listener = listener
        self._salt = self.store.frozen.salt.encode()
        self._admitted = {_tidy(name).casefold(): _tidy(name) for name in study.admit}
        self._sessions: dict[int, Session] = {}
        self._declined: dict[str, Step] = {}  # by token, so that a repeated "no" gets its reply

    def close(self) -> None:
        with self.lock:
            self.store.close()

    def welcome(self) -> Welcome:
        return self.study.welcome

    def floor(self, task: str) -> Floor:
        layout = self.study.tasks[task].view.layout if task in self.study.tasks else None
        if layout is None:
            raise Refusal(Cause.NOT_FOUND, "no such floor; use the `task` of a step")
        return layout.floor

    def start(self, join: Join) -> tuple[str, Step]:
        """Begin a session, or resume the one with this ID and key. Gives the token and the step."""
        join = replace(join, participant=self._admit(join))
        token = hmac.new(self._salt, to_json([join.participant, join.key]).encode(), "sha256")
        key = _hashed(token.hexdigest())
        with self.lock:
            known = self.store.session_of(join.participant)
            if known is None:
                self._declined.pop(token.hexdigest(), None)
                self._begin(join, key)
            elif self.store.session_opened_by(key) != known:
                if not self.member(join.participant).released:
                    raise Refusal(
                        Cause.CONFLICT,
                        "this ID is in use on another device; go on there, or ask the"
                        " experimenter to release it",
                    )
                self.note(known, "key", key)
            return token.hexdigest(), self.step(token.hexdigest())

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
                if self.store.value(session.id, answer.number) == to_json(answer.value):
                    return step
                raise Refusal(
                    Cause.CONFLICT,
                    f"step {answer.number} is not open for an answer; the current step is"
                    f" {step.number} ({step.kind}), so fetch that",
                )
            reply = Reply(time.time(), answer.value, answer.seconds)
            reply = session.protocol.grade(session.turn, reply)
            if step.busy:
                raise Refusal(Cause.CONFLICT, "the robot has not finished; wait until it has")
            if answer.value is False:
                self.erase(session.id)
                self._declined[token] = Step(step.number + 1, "done", *DECLINED, progress=1.0)
                _trim(self._declined)
                return self._declined[token]
            self._advance(session, reply)
            return self._current(session)

    def stop(self, token: str) -> None:
        """Any participant may stop the robot. None can arm it."""
        with self.lock:
            self._open(token)
            if self.robot:
                self.robot.stop("stopped from the tablet")

    def tick(self) -> None:
        """Look after the robot. Call it ten times a second."""
        with self.lock:
            self.dispatcher.tick(time.monotonic())

    # For the experimenter's desk, which holds the lock

    def members(self) -> list[Member]:
        return self.store.roster.members(time.time())

    def member(self, participant: str) -> Member:
        for member in self.members():
            if member.participant == participant:
                return member
        raise Refusal(Cause.NOT_FOUND, "no participant has this ID")

    def note(self, session: int, kind: str, detail: str = "") -> None:
        """Log an event at the session's current step."""
        event = Event(time.time(), self._session(session).turn.step.number, kind, detail)
        with self.store.transaction():
            self.store.add_event(session, event)

    def erase(self, session: int) -> bool:
        scrubbed = self.store.erase(session)
        self.dispatcher.drop(session)
        self._sessions.pop(session, None)
        return scrubbed

    def _admit(self, join: Join) -> str:
        """The ID as it is stored."""
        name = _tidy(join.participant)
        if not 0 < len(name) <= MAX_ID or any(unicodedata.category(c) == "Cc" for c in name):
            raise Refusal(Cause.INVALID, f"type an ID of 1 to {MAX_ID} characters, on one line")
        if not join.key or max(map(len, (join.key, join.study_id, join.session_id))) > MAX_KEY:
            raise Refusal(Cause.INVALID, f"send a key; it and the link's IDs hold up to {MAX_KEY}")
        if self._admitted and name.casefold() not in self._admitted:
            raise Refusal(Cause.NOT_ADMITTED, "this ID is not on the study's list; check it")
        return self._admitted.get(name.casefold(), name)

    def _open(self, token: str) -> Session:
        session = self.store.session_opened_by(_hashed(token))
        if session is None:
            raise Refusal(Cause.UNKNOWN_TOKEN, "this token opens no session; enter your ID again")
        return self._session(session)

    def _session(self, id_: int) -> Session:
        """A session from memory, or else replayed from the log."""
        if id_ not in self._sessions:
            *answered, current = self.store.turns(id_)
            events = self.store.events(id_)
            protocol = Protocol(self.study, self.store.arm(id_))
            for turn in answered if current.step.kind != "done" or current.step.again else ():
                assert turn.reply
                protocol.absorb(turn, turn.reply)
            self._sessions[id_] = Session(id_, self.store.participant(id_), protocol, current)
            _trim(self._sessions)
            self.dispatcher.restore(id_, current, events, time.monotonic())
        return self._sessions[id_]

    def _current(self, session: Session) -> Step:
        self.dispatcher.heartbeat(session.id, time.monotonic())
        return self.dispatcher.dress(session.id, session.turn.step)

    def _begin(self, join: Join, key: str) -> None:
        pilot = join.participant.casefold().startswith(self.study.pilot_prefix.casefold())
        role = "bot" if join.simulated else "pilot" if pilot else "participant"
        protocol, now = Protocol(self.study), time.time()
        with self.store.transaction():
            id_ = self.store.add_session(join, role, now)
            self.store.add_event(id_, Event(now, 1, "key", key))
            turn = self._present(id_, protocol, now, role)
        self._sessions[id_] = Session(id_, join.participant, protocol, turn)
        _trim(self._sessions)
        self._announce(self._sessions[id_], None, "")

    def _advance(self, session: Session, reply: Reply) -> None:
        turn, protocol, now = session.turn, session.protocol, reply.time
        shown = self.dispatcher.delivery(session.id) if turn.step.kind == "demonstration" else ""
        with self._forgotten_on_failure(session), self.store.transaction():
            protocol.absorb(turn, reply)
            reply = replace(reply, delivery=shown, assessment=protocol.assess(turn))
            self.store.add_answer(session.id, turn.step.number, reply)
            session.turn = self._present(session.id, protocol, now)
        self._announce(session, reply.assessment, turn.basis.task)

    def _present(self, id_: int, protocol: Protocol, now: float, role: str = "") -> Turn:
        """Choose and log the next step, in an arm from the moment of consent."""
        unassigned = not protocol.arm
        if unassigned and not protocol.awaits_consent:
            everyone = self.members()
            role = role or next(member.role for member in everyone if member.id == id_)
            peers = (member for member in everyone if member.role == role)
            protocol.arm = assign(list(self.study.arms), peers, random.SystemRandom())
        turn = protocol.present(now)
        if unassigned and protocol.arm:
            self.store.add_event(id_, Event(now, turn.step.number, "assigned", protocol.arm))
        self.store.add_step(id_, turn)
        return turn

    def _announce(self, session: Session, assessment: Assessment | None, task: str) -> None:
        self.dispatcher.book(session.id, session.turn, time.monotonic())
        step, basis = self._current(session), session.turn.basis
        self._listener(Change(session.participant, step, basis, assessment, task))

    @contextmanager
    def _forgotten_on_failure(self, session: Session) -> Iterator[None]:
        """Memory must never be ahead of the log."""
        try:
            yield
        except BaseException:
            self._sessions.pop(session.id, None)
            raise

    def _record(self, booking: Booking, kind: str, detail: str) -> bool:
        try:
            with self.store.transaction():
                event = Event(time.time(), booking.step.number, kind, detail)
                self.store.add_event(booking.session, event)
        except Refusal as refusal:
            logger.warning("A demonstration's %r was not logged: %s", kind, refusal)
            return False
        return True


def _tidy(name: str) -> str:
    return unicodedata.normalize("NFC", name.strip())


def _hashed(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def _trim(cache: dict) -> None:
    if len(cache) > MAX_CACHED:
        del cache[next(iter(cache))]
