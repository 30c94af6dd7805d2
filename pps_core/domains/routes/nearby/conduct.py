"""All that a robot's files say of how it behaves near a person."""

from dataclasses import dataclass, field

from pps_core.domains.routes.nearby.geometry import Polygon, farthest
from pps_core.domains.routes.nearby.monitor import ABSENT, Monitor

DELAY = 0.3  # seconds that a scan and a command are taken to need; the files cannot tell


@dataclass(frozen=True)
class Speeds:
    """The most that ordinary driving allows, in m/s and rad/s. The defaults are the smoother's."""

    forwards: float = 0.5
    backwards: float = 0.5
    turning: float = 2.5
    braking: float = 2.5  # m/s²
    known: bool = False  # whether the files give the speed forwards

    def stopping(self, speed: float) -> float:
        """Metres, at the least."""
        return speed * DELAY + speed**2 / (2 * self.braking)


@dataclass(frozen=True)
class Recovery:
    kind: str  # Spin, Wait, BackUp or DriveOnHeading
    size: float  # radians to the left, seconds, or metres
    speed: float = 0.0  # m/s


@dataclass(frozen=True)
class Docking:
    speed: float  # m/s
    staging: float  # metres before the dock at which it begins
    backwards: bool
    docks: tuple[tuple[float, float, float], ...] = ()  # x, y and yaw in the `map` frame


@dataclass(frozen=True)
class Conduct:
    body: Polygon
    speeds: Speeds
    monitor: Monitor
    recoveries: tuple[Recovery, ...]
    reroutes: bool | None  # round a blocked aisle; None if the files do not settle it
    patience: float = 0.0  # about the seconds for which it is held before it recovers, if known
    spin: float = 1.0  # rad/s, in a recovery
    docking: Docking | None = None
    humble: bool = False  # its recoveries go past the monitor
    sees_all_round: bool = False  # the files cannot tell, so the task file does
    sources: dict[str, str] = field(default_factory=dict, hash=False)  # files and keys, by subject
    notes: tuple[str, ...] = ()

    @property
    def concerns(self) -> tuple[str, ...]:
        """For the engineer. The first says so if nothing guards a person."""
        fault = (
            f"no Collision Monitor protects anyone, and the lesson says so: {self.monitor.fault}"
        )
        return (fault,) * bool(self.monitor.fault) + self.notes

    @property
    def caveats(self) -> tuple[str, ...]:
        """The concerns by which the lesson may differ from the robot."""
        return self.notes if self.monitor.fault == ABSENT else self.concerns

    @property
    def sweep(self) -> float:
        """The radius of the floor that it covers when it turns on the spot."""
        return farthest(self.body)

    @property
    def front(self) -> float:
        return max(x for x, _ in self.body)

    @property
    def rear(self) -> float:
        return min(x for x, _ in self.body)

    @property
    def side(self) -> float:
        return max(abs(y) for _, y in self.body)

    def tries(self, *kinds: str) -> list[Recovery]:
        return [move for move in self.recoveries if move.kind in kinds and move.size]
