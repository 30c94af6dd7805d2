"""What a tutor puts before a person."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Question:
    """What will the robot do in this state?"""

    state: int


@dataclass(frozen=True)
class Explanation:
    """A demonstration: the robot takes `actions[i]` in `states[i]`, and arrives in `end`."""

    states: tuple[int, ...]
    actions: tuple[int, ...]
    end: int
    reason: str = field(default="", compare=False)  # why it was chosen; not for participants
