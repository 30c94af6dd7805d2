"""The web layer's `Backend`, over the study node's services and topics.

Its coroutines run on the web server's loop, and its ROS callbacks on the node's thread.
"""

import asyncio
import threading
import time
import uuid
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any

from rclpy.client import Client

from pps_core.errors import Cause, Refusal
from pps_core.language import say
from pps_core.media import Piece
from pps_core.scene import Floor
from pps_core.study.messages import Answer, Join, Step, Welcome
from pps_interfaces import msg, srv
from pps_ros import conversions
from pps_ros.node import EVENTS, Node

REPEAT = 0.5  # seconds without a reply before a request is sent again; repeats change nothing
MAX_UNCONFIRMED = 2000  # answers held while the study is away
AWAY = say("The study is not responding. Please wait; tell the experimenter if this goes on.")


@dataclass(frozen=True)
class Unconfirmed:
    """An answer that `steps` has not named yet."""

    message: msg.Answer
    since: float = field(default_factory=time.monotonic)
    reply: "Future[msg.Progress]" = field(default_factory=Future)


class StudyLink:
    """A request that gets no reply within `patience` seconds is refused as unavailable."""

    def __init__(self, node: Node, patience: float) -> None:
        self._patience = patience
        self._log = node.get_logger()
        self._welcome = node.create_client(srv.GetWelcome, "get_welcome", qos_profile=EVENTS)
        self._floor = node.create_client(srv.GetFloor, "get_floor", qos_profile=EVENTS)
        self._media = node.create_client(srv.GetMedia, "get_media", qos_profile=EVENTS)
        self._start = node.create_client(srv.StartSession, "start_session", qos_profile=EVENTS)
        self._step = node.create_client(srv.GetStep, "get_step", qos_profile=EVENTS)
        self._stop = node.create_client(srv.RequestStop, "request_stop", qos_profile=EVENTS)
        self._answers = node.create_publisher(msg.Answer, "answers", EVENTS)
        self._unconfirmed: dict[str, Unconfirmed] = {}  # by the answer's id
        self._lock = threading.Lock()
        self._secret = uuid.uuid4()
        node.create_subscription(msg.Progress, "steps", self._confirm, EVENTS)
        node.every(REPEAT, self._repeat)

    async def welcome(self) -> Welcome:
        reply = await self._call(self._welcome, srv.GetWelcome.Request())
        texts, phrases = map(conversions.read_translations, (reply.translations, reply.phrases))
        return Welcome(reply.title, reply.text, reply.login, tuple(reply.languages), texts, phrases)

    async def floor(self, task: str) -> Floor:
        reply = await self._call(self._floor, srv.GetFloor.Request(task=task))
        return conversions.read_floor(reply.floor)

    async def media(self, address: str, offset: int) -> Piece:
        reply = await self._call(self._media, srv.GetMedia.Request(address=address, offset=offset))
        return Piece(bytes(reply.data), reply.size)

    async def start(self, join: Join) -> tuple[str, Step]:
        reply = await self._call(self._start, conversions.join_message(join))
        return reply.token, conversions.read_step(reply.step)

    async def step(self, token: str) -> Step:
        reply = await self._call(self._step, srv.GetStep.Request(token=token))
        return conversions.read_step(reply.step)

    async def stop(self, token: str) -> None:
        await self._call(self._stop, srv.RequestStop.Request(token=token))

    async def answer(self, token: str, answer: Answer) -> Step:
        """Publish an answer. It is repeated until `steps` names it, even after this gives up."""
        # A browser's retry gets the same id, so it joins the answer that is already waiting.
        identity = uuid.uuid5(self._secret, repr((token, answer.number, answer.value))).hex
        fresh = Unconfirmed(conversions.answer_message(identity, token, answer))
        with self._lock:
            if len(self._unconfirmed) >= MAX_UNCONFIRMED:
                raise self._away()
            waiting = self._unconfirmed.setdefault(identity, fresh)
        self._answers.publish(waiting.message)
        done, _ = await asyncio.wait([asyncio.wrap_future(waiting.reply)], timeout=self._patience)
        if not done:
            raise self._away()
        progress = waiting.reply.result()
        conversions.raise_refusal(progress.refusal)
        return conversions.read_step(progress.step)

    def _confirm(self, progress: msg.Progress) -> None:
        with self._lock:
            waiting = self._unconfirmed.pop(progress.answer_id, None)
        if waiting:
            waiting.reply.set_result(progress)

    def _repeat(self) -> None:
        with self._lock:
            answers = list(self._unconfirmed.values())
        for waiting in answers:
            if time.monotonic() - waiting.since > REPEAT:
                self._answers.publish(waiting.message)

    async def _call(self, client: Client, request: Any) -> Any:
        """Call until a reply comes: DDS loses those sent while a study starts or dies."""
        loop = asyncio.get_running_loop()
        replies: asyncio.Queue[Any] = asyncio.Queue()
        calls = []

        def deliver(call: Any) -> None:
            loop.call_soon_threadsafe(replies.put_nowait, call.result())

        async def keep_calling() -> None:
            while True:
                while not client.service_is_ready():
                    await asyncio.sleep(0.05)
                calls.append(client.call_async(request))
                calls[-1].add_done_callback(deliver)
                await asyncio.sleep(REPEAT * len(calls))  # ever slower, as the study may be busy

        calling = asyncio.create_task(keep_calling())
        try:
            reply = await asyncio.wait_for(replies.get(), self._patience)
        except asyncio.TimeoutError:
            raise self._away() from None
        finally:
            calling.cancel()
            for call in calls:
                client.remove_pending_request(call)
        conversions.raise_refusal(reply.refusal)
        return reply

    def _away(self) -> Refusal:
        self._log.warning(
            "the study node does not reply; check that it runs, in this namespace and domain",
            throttle_duration_sec=10.0,
        )
        return Refusal(Cause.UNAVAILABLE, AWAY)
