"""Who has the robot, who waits for it, and what follows an abort. Times are monotonic seconds."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from pps_core.scene import Layout
from pps_core.study.definition.study import Study
from pps_core.study.messages import Step
from pps_core.study.records import Event, Turn
from pps_core.study.runtime.robot import MOVING, TRANSITIONS, Phase, Robot

TABLET_TIMEOUT = 3.0  # seconds without a poll, after which a tablet is lost
BACKLOG = 10  # demonstrations by which a simulated robot may fall behind the screen
NEVER_REPEATED = ("rejected", "skipped")  # the robot cannot do it, or the experimenter says so


@dataclass(eq=False)
class Booking:
    """A demonstration that is meant for the robot."""

    session: int
    step: Step
    layout: Layout
    seen: float  # the tablet's last poll
    phase: Phase = Phase.WAITING  # a key of TRANSITIONS
    armed_at: float | None = None  # a stopped booking waits for an arming later than this one
    performer: str = "robot"

    def meet(self, event: str) -> bool:
        """Follow TRANSITIONS, and say whether the event applies in this phase."""
        following = TRANSITIONS[self.phase].get(event)
        if following is not None:
            self.phase, self.armed_at = following, None
        return following is not None


@dataclass(frozen=True)
class Stage:
    """The step that onlookers see, and whose it is."""

    session: int | None
    step: Step  # with what the robot is doing for it, if the person waits for that
    followed: bool  # whether the robot is performing it, waited for or not


class Dispatcher:
    """One robot serves one person at a time, in the order of asking.

    A booking that was interrupted is held until the experimenter arms the robot anew, so that a
    reload, a resume or a restart never starts it.
    """

    def __init__(
        self, study: Study, robot: Robot, record: Callable[[Booking, str, str], bool]
    ) -> None:
        """`record(booking, kind, detail)` logs an event, and says whether it reached the disk."""
        self._study, self._robot, self._record = study, robot, record
        self._bookings: dict[int, Booking] = {}
        self._outcomes: deque[str] = deque()  # filled from the robot's thread
        self._backlog: deque[Booking] = deque(maxlen=BACKLOG)
        self.running: Booking | None = None

    def book(self, session: int, turn: Turn, now: float) -> None:
        """A step has just been presented."""
        self.drop(session)
        if (booking := self._booking(session, turn, now)) is None:
            return
        self.tick(now)
        delivery, free = self._study.delivery, self._free()
        following = self.running is not None and self.running.session == session
        if delivery == "robot" or (delivery == "robot_if_free" and free):
            self._bookings[session] = booking
            self.tick(now)
        elif delivery == "screen" and self._robot.status.simulated and (free or following):
            self._backlog.append(booking)  # it follows one person's screen, and nobody waits
            self.tick(now)

    def restore(self, session: int, turn: Turn, events: Sequence[Event], now: float) -> None:
        """Take up a step that was presented before this process began."""
        booking = self._booking(session, turn, now)
        if booking is None or session in self._bookings:
            return
        kinds = ("started", "performed", "aborted")
        past = [e for e in events if e.number == turn.step.number and e.kind in kinds]
        if not past and self._study.delivery != "robot":
            return
        self._bookings[session] = booking
        booking.meet("start" if past else "hold")
        if not past:
            return
        if past[-1].kind == "performed":
            booking.meet("finish")
            booking.performer = past[-1].detail
        elif past[-1].kind == "aborted":
            self._fall_back(booking, past[-1].detail)
        else:
            self._abort(booking, "study restarted")

    def drop(self, session: int) -> None:
        """Forget a session's booking, and stop the robot if it is performing it."""
        booking = self._bookings.pop(session, None)
        if booking and booking is self.running:
            self._robot.stop("session ended")

    def skip(self, session: int) -> None:
        """Give up waiting, and show the demonstration on the screen."""
        booking = self._bookings.get(session)
        if booking and booking.meet("skip"):
            self._record(booking, "aborted", "skipped")

    def heartbeat(self, session: int, now: float) -> None:
        if booking := self._bookings.get(session):
            booking.seen = now

    def state(self, session: int) -> str:
        """What the tablet is told about the robot; empty if it has no part in the step."""
        booking = self._bookings.get(session)
        if booking is None:
            return ""
        status = self._robot.status
        if booking is self.running:
            return str(status.performing)
        if booking.phase is Phase.WAITING and not status.armed:
            return str(Phase.STOPPED)
        return str(booking.phase)

    def with_robot(self, session: int, step: Step) -> Step:
        booking = self._bookings.get(session)
        busy = booking is not None and bool(TRANSITIONS[booking.phase])
        return replace(step, robot=self.state(session), busy=busy)

    def stage(self, session: int | None, step: Step) -> Stage:
        running = self.running
        if running and self.state(running.session) in MOVING:
            session, step = running.session, running.step
        followed = bool(
            running and (running.session, running.step.number) == (session, step.number)
        )
        return Stage(session, step if session is None else self.with_robot(session, step), followed)

    def delivery(self, session: int) -> str:
        """How a demonstration that is no longer busy was really delivered."""
        booking = self._bookings.get(session)
        if booking is None:
            return "screen"
        return booking.performer if booking.phase is Phase.FINISHED else "screen after abort"

    def tick(self, now: float) -> None:
        while self._outcomes:
            self._finish(self._outcomes.popleft())
        status = self._robot.status
        for booking in self._bookings.values():
            lost = now - booking.seen > TABLET_TIMEOUT
            if booking is self.running:
                if lost and status.armed:
                    self._robot.stop("tablet lost")
            elif lost:
                booking.meet("hold")
            elif booking.phase is Phase.STOPPED and status.phase != Phase.OFFLINE:
                if booking.armed_at is None:
                    booking.armed_at = status.armed_at
                elif booking.armed_at != status.armed_at:
                    booking.meet("arm")
        first = next((b for b in self._bookings.values() if b.phase is Phase.WAITING), None)
        if first and self._free() and self._record(first, "started", ""):
            first.performer = "simulated robot" if status.simulated else "robot"
            self._perform(first)
        if not status.armed:
            self._backlog.clear()
        elif self._backlog and self._free():
            self._perform(self._backlog.popleft())

    def _booking(self, session: int, turn: Turn, now: float) -> Booking | None:
        if turn.step.kind != "demonstration":
            return None
        layout = self._study.tasks[turn.basis.task].layout
        return Booking(session, turn.step, layout, now) if layout else None

    def _free(self) -> bool:
        return self.running is None and self._robot.status.armed

    def _perform(self, booking: Booking) -> None:
        booking.meet("start")
        self.running = booking
        self._robot.perform(booking.layout, booking.step, self._outcomes.append)

    def _finish(self, reason: str) -> None:
        booking, self.running = self.running, None
        if booking is None or self._bookings.get(booking.session) is not booking:
            return
        if reason:
            self._abort(booking, reason)
        else:
            booking.meet("finish")
            self._record(booking, "performed", booking.performer)

    def _abort(self, booking: Booking, reason: str) -> None:
        self._fall_back(booking, reason)
        self._record(booking, "aborted", reason)

    def _fall_back(self, booking: Booking, reason: str) -> None:
        repeat = self._study.on_abort == "repeat" and not reason.startswith(NEVER_REPEATED)
        booking.meet("repeat" if repeat else "abort")
