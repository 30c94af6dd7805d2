"""The `study` node: the engine and the console, behind services and topics."""

import traceback
from array import array
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

from std_msgs.msg import Bool, String

from pps_core.errors import Cause, Refusal
from pps_core.language import say
from pps_core.study.definition.loader import load_study
from pps_core.study.runtime.engine import Change, Engine
from pps_core.web.console import hosted_console
from pps_core.web.hosting import listen
from pps_interfaces import msg, srv
from pps_ros import conversions
from pps_ros.broadcast import Broadcast
from pps_ros.node import EVENTS, LATCHED, Node, run
from pps_ros.robot_link import RobotLink
from pps_ros.serving import apart, encryption

TICK = 0.1  # seconds
FAILED = say("The study failed. Try again, or tell the experimenter.")


class StudyNode(Node):
    def __init__(self) -> None:
        super().__init__("study")
        name = self.parameter("study", "paper", "A built-in study's name, or a study file.")
        folder = self.parameter("data", "", "Where answers are kept; empty for pps-data/<study>.")
        allow_code = self.parameter("allow_code", False, "Let task files import code.")
        robot = self.parameter(
            "robot", "sim", "With none, no driver is looked for.", choices=("sim", "real", "none")
        )
        host = self.parameter("console_host", "127.0.0.1", "Where the console listens.")
        port = self.parameter("console_port", 0, "Its port; 0 takes any.", low=0, high=65535)
        https = encryption(self)

        link = None if robot == "none" else RobotLink(self)
        study = load_study(name, allow_code=allow_code)
        for task in study.tasks.values():
            if link and task.layout:
                link.place(task.layout.floor)  # which refuses a floor that cannot be placed
        data = Path(folder).expanduser() if folder else Path("pps-data", study.name)
        self._changes: list[Change] = []
        self._tablet_urls: list[str] = []
        with ExitStack() as stack:
            listener = stack.enter_context(listen(host, port, "console_port:="))
            engine = stack.enter_context(closing(Engine(study, data, link, self._changes.append)))
            self._engine, self._broadcast = engine, Broadcast(self, engine)
            self._connect(stack.enter_context(apart(self, "study_stop")))
            tls = https.tls(host, engine.study.training)
            hosting = hosted_console(engine, data, listener, self._tablet_urls, tls=tls)
            console = stack.enter_context(hosting)
            # Not logged, since the log goes to /rosout, where the whole network could read it.
            print(f"Console: {console}  (for the experimenter only)", flush=True)
            self.get_logger().info(
                f"Answers are kept in {data.resolve()}. Ctrl-C stops; the same command resumes."
            )
            for warning in engine.study.warnings:
                self.get_logger().warning(warning)
            for line in self._engine.crew.news():  # nor these, which name people
                print(line, flush=True)
            self._resources = stack.pop_all()

    def destroy_node(self) -> None:
        self._resources.close()
        super().destroy_node()

    def _connect(self, urgent: Any) -> None:
        training = Bool(data=self._engine.study.training)
        self.create_publisher(Bool, "training", LATCHED).publish(training)
        self._steps = self.create_publisher(msg.Progress, "steps", EVENTS)
        self.create_subscription(msg.Answer, "answers", self._on_answer, EVENTS)
        self.create_subscription(String, "tablet/urls", self._on_urls, LATCHED)
        self._serve(srv.GetWelcome, "get_welcome", self._welcome)
        self._serve(srv.GetFloor, "get_floor", self._floor)
        self._serve(srv.GetMedia, "get_media", self._media)
        self._serve(srv.StartSession, "start_session", self._start)
        self._serve(srv.GetStep, "get_step", self._step)
        self._serve(srv.RequestStop, "request_stop", self._stop, urgent)
        self.every(TICK, self._tick)

    def _serve(
        self, kind: Any, name: str, fill: Callable[[Any, Any], None], node: Any = None
    ) -> None:
        def respond(request: Any, reply: Any) -> Any:
            with self._refusing(reply):
                fill(request, reply)
            return reply

        (node or self).create_service(
            kind, self.resolve_service_name(name), respond, qos_profile=EVENTS
        )

    @contextmanager
    def _refusing(self, reply: Any) -> Iterator[None]:
        """Put any failure in the reply, or the tablet would repeat its request for ever."""
        try:
            yield
        except Refusal as refusal:
            reply.refusal = conversions.refusal_message(refusal)
            if refusal.cause is Cause.NOT_STORED:
                self.get_logger().error(str(refusal), throttle_duration_sec=10.0)
        except Exception:
            reply.refusal = conversions.refusal_message(Refusal(Cause.UNAVAILABLE, FAILED))
            self.get_logger().error(traceback.format_exc())

    def _welcome(self, _: srv.GetWelcome.Request, reply: srv.GetWelcome.Response) -> None:
        welcome = self._engine.welcome()
        reply.title, reply.text, reply.login = welcome.title, welcome.text, welcome.login
        reply.languages = list(welcome.languages)
        reply.translations = conversions.translations_message(welcome.translations)
        reply.phrases = conversions.translations_message(welcome.phrases)

    def _floor(self, request: srv.GetFloor.Request, reply: srv.GetFloor.Response) -> None:
        reply.floor = conversions.floor_message(request.task, self._engine.floor(request.task))

    def _media(self, request: srv.GetMedia.Request, reply: srv.GetMedia.Response) -> None:
        piece = self._engine.media(request.address, request.offset)
        reply.data, reply.size = array("B", piece.data), piece.size

    def _start(self, request: srv.StartSession.Request, reply: srv.StartSession.Response) -> None:
        reply.token, step = self._engine.start(conversions.read_join(request))
        reply.step = conversions.step_message(step)
        self._broadcast.resume(step)
        self._publish(msg.Progress(step=reply.step))

    def _step(self, request: srv.GetStep.Request, reply: srv.GetStep.Response) -> None:
        step = self._engine.step(request.token)
        reply.step = conversions.step_message(step)
        self._broadcast.resume(step)

    def _stop(self, request: srv.RequestStop.Request, _: srv.RequestStop.Response) -> None:
        self._engine.stop(request.token)

    def _on_answer(self, answer: msg.Answer) -> None:
        progress = msg.Progress(answer_id=answer.id)
        with self._refusing(progress):
            step = self._engine.answer(answer.token, conversions.read_answer(answer))
            progress.step = conversions.step_message(step)
        self._publish(progress)

    def _publish(self, progress: msg.Progress) -> None:
        """Tell of the request just met, which has led to one change at most."""
        change = self._changes.pop() if self._changes else None
        if change or progress.answer_id:
            progress.participant = change.participant if change else ""
            self._steps.publish(progress)
        if change:
            self._broadcast.change(change)

    def _on_urls(self, urls: String) -> None:
        self._tablet_urls[:] = urls.data.splitlines()

    def _tick(self) -> None:
        self._engine.tick()
        self._broadcast.tick()


def main() -> None:
    run(StudyNode)
