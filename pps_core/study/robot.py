"""What a study needs from a robot. The study node binds it to the driver."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from pps_core.scene import Floor, Frame, Layout

MOVING = ("announcing", "travelling", "demonstrating")  # the phases of a demonstration


@dataclass(frozen=True)
class RobotStatus:
    phase: str = "offline"  # or disarmed, idle, or one of MOVING
    reason: str = ""  # why it is disarmed
    armed_at: float = 0.0  # changes each time that the experimenter arms it
    simulated: bool = False


class Robot(Protocol):
    """No method blocks. The engine calls them with its lock held."""

    @property
    def status(self) -> RobotStatus: ...

    def place(self, floor: Floor) -> Floor:
        """The floor as it is laid out in the lab."""
        ...

    def perform(
        self, layout: Layout, frames: tuple[Frame, ...], done: Callable[[str], None]
    ) -> None:
        """Drive through `frames`, then call `done` once, from any thread.

        Its argument is the reason for an abort, or "" on success.
        """
        ...

    def arm(self, armed: bool) -> None: ...

    def stop(self, reason: str) -> None:
        """Stop, and stay stopped until armed again."""
        ...


class NoRobot:
    """Always offline, so every demonstration stays on the screen."""

    status = RobotStatus()

    def place(self, floor: Floor) -> Floor:
        return floor

    def perform(
        self, layout: Layout, frames: tuple[Frame, ...], done: Callable[[str], None]
    ) -> None:
        done("rejected")

    def arm(self, armed: bool) -> None: ...

    def stop(self, reason: str) -> None: ...
