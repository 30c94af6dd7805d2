"""The one interface between the tablet's server and a study.

`pps serve` binds it to an engine in the same process, and the tablet node to ROS.
"""

from asyncio import Future, Task, create_task, get_running_loop, to_thread
from collections.abc import Callable
from functools import partial
from typing import Any, Protocol, TypeVar

from pps_core.media import Piece
from pps_core.scene import Floor
from pps_core.study.messages import Answer, Join, Step, Welcome
from pps_core.study.runtime.engine import Engine

Result = TypeVar("Result")
BATCH = 32  # calls at most, so that the first does not wait long for the last


class Backend(Protocol):
    """Each method mirrors the engine's of the same name, and raises `Refusal` as it does."""

    async def welcome(self) -> Welcome: ...

    async def floor(self, task: str) -> Floor: ...

    async def media(self, address: str, offset: int) -> Piece: ...

    async def start(self, join: Join) -> tuple[str, Step]: ...

    async def step(self, token: str) -> Step: ...

    async def answer(self, token: str, answer: Answer) -> Step: ...

    async def stop(self, token: str) -> None: ...


class LocalBackend:
    """An engine in this process. It works on another thread, since it waits for the disk.

    The calls that come meanwhile make the next batch, so a crowd is not held to the disk's pace.
    """

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._waiting: list[tuple[Callable[[], Any], Future]] = []
        self._working: Task | None = None

    async def welcome(self) -> Welcome:
        return await to_thread(self._engine.welcome)

    async def floor(self, task: str) -> Floor:
        return await to_thread(self._engine.floor, task)

    async def media(self, address: str, offset: int) -> Piece:
        return await to_thread(self._engine.media, address, offset)

    async def start(self, join: Join) -> tuple[str, Step]:
        return await self._call(self._engine.start, join)

    async def step(self, token: str) -> Step:
        return await self._call(self._engine.step, token)

    async def answer(self, token: str, answer: Answer) -> Step:
        return await self._call(self._engine.answer, token, answer)

    async def stop(self, token: str) -> None:
        self._engine.stop(token)  # on no other thread, since all of those may be waiting

    async def _call(self, method: Callable[..., Result], *arguments: Any) -> Result:
        reply = get_running_loop().create_future()
        self._waiting.append((partial(method, *arguments), reply))
        if self._working is None or self._working.done():
            self._working = create_task(self._work())
        if isinstance(outcome := await reply, Exception):
            raise outcome
        return outcome

    async def _work(self) -> None:
        while self._waiting:
            calls, replies = zip(*self._waiting[:BATCH], strict=True)
            del self._waiting[:BATCH]
            for reply, outcome in zip(replies, await to_thread(self._run, calls), strict=True):
                if not reply.cancelled():
                    reply.set_result(outcome)

    def _run(self, calls: tuple[Callable[[], Any], ...]) -> list[Any]:
        try:
            with self._engine.batch():
                return list(map(_outcome, calls))
        except Exception as error:
            return [error] * len(calls)


def _outcome(call: Callable[[], Any]) -> Any:
    try:
        return call()
    except Exception as error:
        return error
