"""The one interface between the tablet's server and a study.

`pps serve` binds it to an engine in the same process, and the tablet node to ROS.
"""

from asyncio import to_thread
from typing import Protocol

from pps_core.media import Piece
from pps_core.scene import Floor
from pps_core.study.engine import Engine
from pps_core.study.steps import Answer, Join, Step, Welcome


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
    """An engine in this process. It works on other threads, since it waits for the disk."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    async def welcome(self) -> Welcome:
        return await to_thread(self._engine.welcome)

    async def floor(self, task: str) -> Floor:
        return await to_thread(self._engine.floor, task)

    async def media(self, address: str, offset: int) -> Piece:
        return await to_thread(self._engine.media, address, offset)

    async def start(self, join: Join) -> tuple[str, Step]:
        return await to_thread(self._engine.start, join)

    async def step(self, token: str) -> Step:
        return await to_thread(self._engine.step, token)

    async def answer(self, token: str, answer: Answer) -> Step:
        return await to_thread(self._engine.answer, token, answer)

    async def stop(self, token: str) -> None:
        await to_thread(self._engine.stop, token)
