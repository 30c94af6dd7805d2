"""What `pps check` tells a task's author."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pps_core.discrete.task import COMPUTED_VALUES, Task

LISTED = 200  # candidates or zones


@dataclass(frozen=True)
class Review:
    summary: str  # the task's size, in one line
    warnings: Sequence[str] = ()  # what is not modelled, or is probably not as its author meant
    notes: Sequence[str] = ()  # what they should know, though nothing needs fixing
    table: Sequence[str] = ()  # lines that list what a lesson tests


class Concern(str):
    """A warning about one zone or goal, which the editor shows there. Any other is plain text."""

    zone = ""
    goal = ""


def about(text: str, *, zone: str = "", goal: str = "") -> Concern:
    """A zone is known by its name, and a goal by its name or its label."""
    concern = Concern(text)
    concern.zone, concern.goal = zone, goal
    return concern


def review_policy(task: Task, explained: Sequence[str] = (), reorders: bool = False) -> Review:
    """Of any task of states and actions.

    The caller has its own words for the merged candidates in `explained`. `reorders` says that an
    update changes the order of equally good actions.
    """
    warnings = [
        f"merged {name!r} into {kept!r}: they act alike"
        for name, kept in task.merged
        if not name.startswith("takes ") and name not in explained
    ]
    if task.previous == task.robot and not reorders:
        warnings.append(
            "`previous` acts just as the robot does now, so there is no update to teach"
        )
    if len(task.names) == 1:
        warnings.append("there is no mistake to teach; add zones, goals or kinds of `mistakes`")
    floor = task.layout.floor if task.layout else None
    summary = (
        f"{task.title}: {f'{floor.columns} x {floor.rows} cells, ' if floor else ''}"
        f"{len(task.candidates.base):,} states ({len(task.states):,} can be asked about),"
        f" {len(task.names):,} candidates."
    )
    truth = task.candidates.policy(task.robot)[task.states]
    table = ["  states  that differ from the robot, for a person who ..."]
    for candidate, sentence in enumerate(task.descriptions[:LISTED]):
        count = np.count_nonzero(task.candidates.policy(candidate)[task.states] != truth)
        table.append(f"{count:8,}  {sentence}  [{task.names[candidate]}]")
    if len(task.names) > LISTED:
        table.append(f"{'':8}  and {len(task.names) - LISTED:,} more")
    return Review(summary, warnings, [COMPUTED_VALUES] * task.computed_values, table)
