"""What a study needs from a robot. The study node binds it to the driver."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from typing import Protocol

from pps_core.scene import Floor, Layout
from pps_core.study.messages import Step


class Phase(str, Enum):
    """What a robot is doing, and what has become of a demonstration that is meant for it."""

    OFFLINE = "offline"  # a robot's
    DISARMED = "disarmed"
    IDLE = "idle"
    ANNOUNCING = "announcing"  # of both
    TRAVELLING = "travelling"
    DEMONSTRATING = "demonstrating"
    WAITING = "waiting"  # a demonstration's
    STOPPED = "stopped"
    FINISHED = "finished"
    ABORTED = "aborted"

    __str__ = str.__str__


MOVING = (Phase.ANNOUNCING, Phase.TRAVELLING, Phase.DEMONSTRATING)

# What may befall a demonstration in each phase, and the phase that follows. Any other event
# changes nothing. From ANNOUNCING on, the robot itself says which of MOVING it is in.
TRANSITIONS: dict[Phase, dict[str, Phase]] = {
    Phase.WAITING: {"start": Phase.ANNOUNCING, "hold": Phase.STOPPED, "skip": Phase.ABORTED},
    Phase.STOPPED: {"arm": Phase.WAITING, "hold": Phase.STOPPED, "skip": Phase.ABORTED},
    Phase.ANNOUNCING: {"finish": Phase.FINISHED, "repeat": Phase.STOPPED, "abort": Phase.ABORTED},
    Phase.FINISHED: {},
    Phase.ABORTED: {},
}


@dataclass(frozen=True)
class RobotStatus:
    phase: str = Phase.OFFLINE  # or DISARMED, IDLE, or one of MOVING
    reason: str = ""  # why it is disarmed; while it is armed, what it would drive without
    armed_at: float = 0.0  # changes each time that the experimenter arms it
    simulated: bool = False

    @property
    def armed(self) -> bool:
        return self.phase not in (Phase.OFFLINE, Phase.DISARMED)

    @property
    def performing(self) -> str:
        """The phase of a demonstration that it has been given."""
        return self.phase if self.phase in MOVING else Phase.ANNOUNCING


class Robot(Protocol):
    """No method blocks. The engine holds its lock, but `stop` may come from any thread."""

    @property
    def status(self) -> RobotStatus: ...

    def place(self, floor: Floor) -> Floor:
        """The floor as it is laid out in the lab."""
        ...

    def perform(self, layout: Layout, step: Step, done: Callable[[str], None]) -> None:
        """Drive a demonstration's frames or route, then call `done` once, from any thread.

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

    def perform(self, layout: Layout, step: Step, done: Callable[[str], None]) -> None:
        done("rejected")

    def arm(self, armed: bool) -> None: ...

    def stop(self, reason: str) -> None: ...
