"""Simulated participants who use the real HTTP routes. Blind like people, they answer at random."""

import asyncio
import random
import secrets
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import aiohttp

from pps_core.errors import Cause
from pps_core.study.definition.check_answers import CheckAnswers
from pps_core.study.steps.kind import Json
from pps_core.study.steps.kinds import KINDS

PASSING = (Cause.TOO_MANY.value, 502, Cause.UNAVAILABLE.value, 504, Cause.NOT_STORED.value)
POLL = 0.25  # seconds between heartbeats while a robot is busy, and between retries
REPLY_TIMEOUT = 15.0  # seconds


class GaveUp(Exception):
    """A bot cannot go on. `status` is that of the server's refusal, if there was one."""

    def __init__(self, message: str, status: int = 0) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True)
class Pace:
    """How a bot spends time, in seconds."""

    think: float = 0.0  # before each answer, on average
    patience: float = 30.0  # for a server that is away, or cannot store
    robot: float = 900.0  # for one demonstration, its queue included


def random_value(step: Json, rng: random.Random) -> Any:
    """A valid answer to any step but the last."""
    if step["kind"] not in KINDS:
        raise GaveUp(f"this study has a step of the kind {step['kind']!r}; upgrade PPS")
    return KINDS[step["kind"]].guess(step, rng)


class Bot:
    """One participant, and what the server told it."""

    def __init__(
        self,
        url: str,
        participant: str,
        seed: str,
        pace: Pace,
        check_answers: CheckAnswers | None = None,
    ) -> None:
        self.participant = participant
        self.key = secrets.token_urlsafe()
        self.confirmed: dict[int, Any] = {}  # step number -> the value that the server took
        self.latencies: list[float] = []  # seconds from each answer to the next step
        self.retries = 0
        self.finished = False
        self.failure = ""
        self._url = url.rstrip("/")
        self._rng = random.Random(seed)
        self._pace, self._check_answers = pace, check_answers

    async def play(self) -> None:
        """Take the study, ending `finished` or with a `failure`."""
        timeout = aiohttp.ClientTimeout(total=REPLY_TIMEOUT)
        async with aiohttp.ClientSession(timeout=timeout) as http:
            try:
                join = {"participant": self.participant, "key": self.key, "simulated": True}
                session = await self._call(http, "/api/sessions", join)
                http.headers["Authorization"] = f"Bearer {session['token']}"
                step = session["step"]
                while step["kind"] != "done":
                    step = await (self._watch if step["busy"] else self._answer)(http, step)
                self.finished = True
            except GaveUp as reason:
                self.failure = str(reason)

    async def _watch(self, http: aiohttp.ClientSession, step: Json) -> Json:
        deadline = time.monotonic() + self._pace.robot
        while step["busy"]:
            if time.monotonic() > deadline:
                raise GaveUp(
                    f"the robot was still {step['robot']} after {self._pace.robot:g} s; "
                    "arm it in the console"
                )
            await asyncio.sleep(POLL)
            step = await self._call(http, "/api/step")
        return step

    async def _answer(self, http: aiohttp.ClientSession, step: Json) -> Json:
        value = random_value(step, self._rng)
        if self._check_answers:
            value = self._check_answers.corrected(step, value, self._rng)
        seconds = self._pace.think * self._rng.uniform(0.5, 1.5)
        await asyncio.sleep(seconds)
        answer = {"number": step["number"], "value": value, "seconds": seconds}
        sent = time.perf_counter()
        try:
            following = await self._call(http, "/api/answers", answer)
        except GaveUp as reason:
            if reason.status != Cause.CONFLICT.value:
                raise
            # A restarted study may have put the robot back to work, or replaced the step.
            current = await self._call(http, "/api/step")
            if current == step:
                raise
            return current
        self.latencies.append(time.perf_counter() - sent)
        self.confirmed[step["number"]] = value
        return following

    async def _call(
        self, http: aiohttp.ClientSession, route: str, body: Json | None = None
    ) -> Json:
        """Repeat one request until it is met or refused for good, or patience ends."""
        deadline = time.monotonic() + self._pace.patience
        method = "GET" if body is None else "POST"
        while True:
            try:
                async with http.request(method, self._url + route, json=body) as response:
                    is_json = response.content_type == "application/json"
                    content = await response.json() if is_json else {}
            except (aiohttp.ClientError, asyncio.TimeoutError):
                problem = f"no reply from {self._url}; check the address, and that the study runs"
            else:
                if response.ok and content:
                    return content
                problem = content.get("error", f"{self._url} is no study; check the address")
                if response.status not in PASSING:
                    raise GaveUp(problem, response.status)
            if time.monotonic() > deadline:
                raise GaveUp(problem)
            self.retries += 1
            await asyncio.sleep(POLL)


def make_bots(
    url: str, count: int, seed: int, pace: Pace, check_answers: CheckAnswers | None = None
) -> list[Bot]:
    """Bots whose answers follow from the seed, and whose IDs no other run has."""
    run = secrets.token_hex(4)
    return [
        Bot(url, f"bot-{run}-{n}", f"{seed}/{n}", pace, check_answers) for n in range(1, count + 1)
    ]


async def play_all(bots: Sequence[Bot]) -> None:
    await asyncio.gather(*(bot.play() for bot in bots))
