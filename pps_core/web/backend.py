"""The one interface between the tablet's server and a study.

`pps serve` binds it to an engine in the same process, and the tablet node to ROS.
"""

from typing import Protocol

from pps_core.scene import Floor
from pps_core.study.steps import Answer, Join, Step, Welcome


class Backend(Protocol):
    """Each method mirrors the engine's of the same name, and raises `Refusal` as it does."""

    async def welcome(self) -> Welcome: ...

    async def floor(self, task: str) -> Floor: ...

    async def start(self, join: Join) -> tuple[str, Step]: ...

    async def step(self, token: str) -> Step: ...

    async def answer(self, token: str, answer: Answer) -> Step: ...

    async def stop(self, token: str) -> None: ...
