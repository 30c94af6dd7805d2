"""Each person's protocol, kept in step with the log. The engine calls it with its lock held."""

import random
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from pps_core.language import say
from pps_core.scene import Choice
from pps_core.study.definition.checks import addressed
from pps_core.study.messages import Join, Step
from pps_core.study.participants.assignment import assign
from pps_core.study.participants.status import DUE, NOT_YET, READY, Statuses
from pps_core.study.records import Basis, Event, Refresher, Reply, Turn, Verdict
from pps_core.study.runtime.protocol import CLEARED, Protocol
from pps_core.study.runtime.refreshers import KEPT, Refreshers
from pps_core.study.runtime.verdict import REFERRED
from pps_core.study.storage.schema import to_json
from pps_core.study.storage.writer import Writer

MAX_CACHED = 2000  # sessions kept in memory; any other is rebuilt from the log when it returns


def _page(title: str, text: str, ready: bool, button: str = "") -> Step:
    choices = (Choice(button),) * bool(button)
    return Step(0, "done", title, text, 1.0, choices=choices, ready=ready, again=bool(button))


CUT_SHORT = _page(
    say("The lesson has changed"),
    say(
        "The site or the lesson has changed since you began, so that lesson has ended."
        " You can begin the new one, now or later."
    ),
    False,
    say("Begin the lesson"),
)
OUTDATED = _page(
    say("Time for a refresher"),
    say(
        "The site has changed since your last lesson, or that was too long ago."
        " You can take a refresher, now or later."
    ),
    False,
    say("Begin the refresher"),
)
CHECK_OPEN = _page(
    say("Time for a quick check"),
    say("It takes about a minute, and keeps you ready."),
    True,
    say("Begin the check"),
)
MAY_GO_ON = _page(say("Not ready yet"), say("Your trainer has let you go on."), False, say("Go on"))
STILL_READY = _page(
    say("You are ready"), say("What you learnt in your last lesson holds again."), True
)


@dataclass(eq=False)
class Session:
    id: int
    participant: str
    protocol: Protocol | None  # None if its lesson had no step left to choose, when it was read
    turn: Turn  # the current one
    overtaken: bool = False  # its lesson is of an earlier edition

    @property
    def is_due(self) -> bool:
        """Whether its current page leads to a new lesson."""
        return self.turn.basis.section == "due"


class Sessions:
    def __init__(self, writer: Writer) -> None:
        self._writer, self._study = writer, writer.study
        self._cached: dict[int, Session] = {}
        self.statuses = Statuses(writer)
        self._refreshers = Refreshers(writer.study, writer.versions)

    def __contains__(self, id_: int) -> bool:
        return id_ in self._cached

    def get(self, id_: int) -> Session:
        """From memory, or else replayed from the log."""
        if id_ not in self._cached:
            writer = self._writer
            began, refresher = writer.lesson(id_)
            *answered, current = turns = writer.turns(id_, began)
            protocol = None
            overtaken = writer.versions[turns[0].version - 1].edition != writer.latest.edition
            goes_on = current.step.again or current.basis.section == REFERRED
            if not overtaken and (current.step.kind != "done" or goes_on):
                protocol = self._protocol(id_, began, refresher)
                for turn in answered:
                    if turn.reply:
                        protocol.absorb(turn, turn.reply)
            self._keep(Session(id_, writer.participant(id_), protocol, current, overtaken))
        return self._cached[id_]

    def forget(self, id_: int) -> None:
        self._cached.pop(id_, None)

    def begin(self, join: Join, role: str, key: str) -> Session:
        now = time.time()
        with self._writer.transaction():
            id_ = self._writer.add_session(join, role, now)
            self._writer.add_event(id_, Event(now, 1, "key", key))
            protocol = Protocol(self._study, person=id_)
            turn = self._present(id_, protocol, now, role)
        return self._keep(Session(id_, join.participant, protocol, turn))

    def advance(self, session: Session, reply: Reply) -> Reply:
        """Store a graded answer and the step that follows. Gives the answer as it was stored."""
        turn, protocol = session.turn, session.protocol
        with self._writing(session):
            if protocol and not session.is_due:
                protocol.absorb(turn, reply)
                reply = replace(reply, assessment=protocol.assess(turn))
                self._writer.add_answer(session.id, turn.step.number, reply)
                session.turn = self._present(session.id, protocol, reply.time)
            else:
                self._writer.add_answer(session.id, turn.step.number, reply)
                self._refresh(session, reply.time)
        return reply

    def settle(self, session: Session, returning: bool) -> bool:
        """End a lesson that a change has overtaken, and let no last page tell what is not so.

        Someone who is due and is `returning` begins their refresher. Says whether they did.
        """
        at_end = session.turn.step.kind == "done"
        if not self._writer.latest.training or (session.protocol and not at_end):
            return False
        now = time.time()
        worker = self.statuses.of(session.id, now)
        if worker.referred:
            return False
        status, step = worker.status, session.turn.step
        cleared = session.turn.basis.section == REFERRED and not session.overtaken
        due = status == DUE or worker.may_check(now)
        due |= status != READY and (session.is_due or session.overtaken)
        if cleared:
            page = MAY_GO_ON
        elif due and returning:
            page = None
        elif due and not (session.is_due and step.ready == (status == READY)):
            page = CUT_SHORT if status == NOT_YET or not at_end else OUTDATED
            page = CHECK_OPEN if status == READY else page
        elif not due and status == READY and (session.is_due or not at_end):
            page = STILL_READY
        else:
            return False
        with self._writing(session):
            if not at_end:
                self._add_verdict(session.id, step.number + 1, now, None)
            if page:
                self._close(session, now, page, CLEARED if cleared else "due" if due else "done")
            else:
                self._refresh(session, now)
        return not page

    def prepare(self) -> None:
        """Build the tasks that the most workers will need, before one of them has to wait."""
        now = time.time()
        statuses = (self.statuses.of(member.id, now) for member in self._writer.roster.members(now))
        known = Counter(worker.known for worker in statuses if worker.status != READY)
        for versions, _ in known.most_common(KEPT):
            self._refreshers.plan(versions, {}, whole=True, finished=True)

    def _refresh(self, session: Session, now: float) -> None:
        writer, worker = self._writer, self.statuses.of(session.id, now)
        earlier = self.statuses.mistakes(session.id)
        whole, number = worker.needs_everything(now), session.turn.step.number + 1
        refresher = self._refreshers.plan(worker.known, earlier, whole, worker.finished)
        writer.add_event(session.id, Event(now, number, "refresher", to_json(refresher)))
        session.protocol = self._protocol(session.id, number, refresher)
        session.turn, session.overtaken = self._present(session.id, session.protocol, now), False

    def _close(self, session: Session, now: float, page: Step, section: str) -> None:
        step = replace(page, number=session.turn.step.number + 1)
        basis = Basis(len(self._study.blocks), section)
        session.turn = Turn(
            now, self._study.translated(step), basis, version=len(self._writer.versions)
        )
        self._writer.add_step(session.id, session.turn)

    def _protocol(self, id_: int, first: int, refresher: Refresher | None) -> Protocol:
        study = self._refreshers.study(refresher) if refresher else self._study
        arm, order = self._writer.arm(id_), self._writer.order(id_)
        return Protocol(study, arm if arm in study.arms else "", first, order, id_)

    def _present(self, id_: int, protocol: Protocol, now: float, role: str = "") -> Turn:
        """Choose and log the next step, in an arm from the moment of consent."""
        writer, study, unassigned = self._writer, self._study, not protocol.arm
        if unassigned and not protocol.awaits_consent:
            everyone = writer.roster.members(now)
            role = role or next(member.role for member in everyone if member.id == id_)
            peers = [member for member in everyone if member.role == role]
            orders = {arm: study.design.orders(arm) for arm in study.arms}
            arm, order = assign(orders, peers, random.SystemRandom())
            protocol.assign(arm, order)
        turn = replace(protocol.present(now), version=len(writer.versions))
        if unassigned and protocol.arm:
            writer.add_event(id_, Event(now, turn.step.number, "assigned", arm))
            if orders[arm] > 1:
                writer.add_event(id_, Event(now, turn.step.number, "ordered", str(order)))
        if turn.step.link:
            turn = replace(turn, step=addressed(turn.step, *writer.ids(id_)))
        writer.add_step(id_, turn)
        if turn.step.kind == "done" and writer.latest.training:
            self._add_verdict(id_, turn.step.number, now, protocol.ready())
        if turn.basis.section == REFERRED:
            writer.add_event(id_, Event(now, turn.step.number, "referred"))
        return turn

    def _add_verdict(self, id_: int, number: int, now: float, ready: bool | None) -> None:
        writer = self._writer
        began, refresher = writer.lesson(id_)
        turns = writer.turns(id_, began)
        scores = [turn.reply.score for turn in turns if turn.reply and turn.reply.score is not None]
        whole = not (refresher and (refresher.focus or refresher.skipped))
        version = turns[-1].version
        verdict = Verdict(number, now, version, ready, whole, began, len(scores), scores.count(1))
        writer.add_verdict(id_, verdict)

    def _keep(self, session: Session) -> Session:
        self._cached[session.id] = session
        trim(self._cached)
        return session

    @contextmanager
    def _writing(self, session: Session) -> Iterator[None]:
        """Memory must never be ahead of the log."""
        try:
            with self._writer.transaction():
                yield
        except BaseException:
            self.forget(session.id)
            raise


def trim(cache: dict) -> None:
    if len(cache) > MAX_CACHED:
        del cache[next(iter(cache))]
