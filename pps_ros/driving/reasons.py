"""Why a demonstration ends. Demonstrate.action lists the same names for clients."""

from enum import Enum


class Reason(str, Enum):
    FINISHED = "finished"
    CANCELLED = "cancelled"
    STOPPED = "stopped"
    DISARMED = "disarmed"
    STALE_POSE = "stale pose"
    POSE_JUMPED = "pose jumped"
    NOT_LOCALISED = "not localised"
    LEFT_AREA = "left the area"
    LEFT_PATH = "left the path"
    NO_PROGRESS = "no progress"
    NO_ROUTE = "no route"
    OBSTACLE = "obstacle"
    STALE_SCAN = "stale scan"
    STUDY_LOST = "study lost"
    STUDY_RESTARTED = "study restarted"
    NOT_SIMULATED = "not simulated"
    UNGUARDED = "unguarded"
    CONTROLLER_FAILED = "controller failed"
    SHUTDOWN = "shutdown"


class Ending(Exception):
    """The end of a demonstration. A study may give a reason of its own, such as "tablet lost"."""

    def __init__(self, reason: Reason | str, detail: str = "") -> None:
        self.reason = reason.value if isinstance(reason, Reason) else reason
        self.detail = detail
        super().__init__(f"{self.reason}: {detail}" if detail else self.reason)
