"""What takes the base along a leg. Arming, the watchdogs and the pose are the same for each."""

import math
from dataclasses import dataclass
from typing import Protocol

from pps_ros.driving import control
from pps_ros.driving.curve import Curve, Floats
from pps_ros.driving.geometry import STILL, Pose2D, Velocity
from pps_ros.driving.plan import Leg
from pps_ros.driving.settings import Settings


@dataclass(frozen=True)
class Limits:
    """What the watchdogs allow a follower."""

    aside: float  # metres from its leg
    askew: float  # radians from the leg's direction
    patience: float  # seconds without progress


class Follower(Protocol):
    """One serves one demonstration. Any method may raise `Ending`, and none may block."""

    limits: Limits
    guards: bool  # it looks out for obstacles itself, so the driver's laser check stands back

    def steer(self, leg: Leg | Curve, pose: Pose2D, seconds: float) -> Velocity | None:
        """The command for this tick, or None while another program commands the base.

        Args:
            leg: The one under way. The next comes only once this one has been completed.
            pose: The robot's, in the `map` frame. It has passed the watchdogs.
            seconds: Since the last tick, by the robot's clock.
        """
        ...

    def completed(self, leg: Leg | Curve, pose: Pose2D) -> bool:
        """Whether the robot is at rest at the end of the leg. It does not time a pause."""
        ...

    def release(self) -> None:
        """The demonstration is over, for good or ill. Nothing may move the base any more."""
        ...


class Steering:
    """The driver's own control, within its limits of speed and acceleration."""

    guards = False

    def __init__(self, settings: Settings) -> None:
        self.limits = Limits(settings.path_tolerance, math.radians(45), settings.progress_timeout)
        self._settings, self._velocity = settings, STILL
        self._speeds: dict[Curve, Floats] = {}

    def steer(self, leg: Leg | Curve, pose: Pose2D, seconds: float) -> Velocity:
        if isinstance(leg, Curve):
            if leg not in self._speeds:
                self._speeds = {leg: leg.speeds(self._settings)}
            speeds = self._speeds[leg]
            wanted = control.steer_along(leg, speeds, pose, self._velocity, self._settings)
        else:
            wanted = control.steer(leg, pose, self._settings)
        self._velocity = control.ramp(self._velocity, wanted, seconds, self._settings)
        return self._velocity

    def completed(self, leg: Leg | Curve, pose: Pose2D) -> bool:
        return self._velocity == STILL and (leg.seconds is not None or control.arrived(leg, pose))

    def release(self) -> None: ...
