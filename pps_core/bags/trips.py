"""Cuts a robot's places over time into trips, each from one goal to the next."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import median_filter

from pps_core.maps import lines
from pps_core.maps.lines import Floats

STEP = 0.25  # metres that a robot must move, to have moved; AMCL publishes as often
JUMP = 1.0  # metres between two places, beyond which the robot was not seen to drive
BACK = 1.0  # metres before and after a place, which nearly meet if the robot doubled back there
MEET = 0.4
RESET = 1.0  # seconds by which a clock must go back, to have been reset


@dataclass(frozen=True, eq=False)
class RecordedTrip:
    bag: Path
    topic: str
    second: float  # since the recording began
    line: Floats


def cut_runs(
    track: Floats, pause: float, plans: Sequence[tuple[float, Floats]]
) -> Iterator[tuple[float, Floats]]:
    """As `cut`, by the robot's own clock, which a simulator may speed up or reset.

    Args:
        track: (N, 4) the recorded second, the stamp, x and y. Other times are recorded ones.
    """
    for run in np.split(track, np.flatnonzero(np.diff(track[:, 1]) < -RESET) + 1):
        recorded, own = np.maximum.accumulate(run[:, :2]).T
        own = own if own[-1] > own[0] else recorded  # some nodes leave their stamps at 0
        goals = [
            (float(np.interp(second, recorded, own)), plan)
            for second, plan in plans
            if recorded[0] <= second <= recorded[-1]
        ]
        for began, line in cut(np.column_stack([own, run[:, 2:]]), pause, goals):
            yield float(np.interp(began, own, recorded)), line


def cut(
    track: Floats, pause: float, plans: Sequence[tuple[float, Floats]] = ()
) -> list[tuple[float, Floats]]:
    """When each trip began, and its line. One ends at a rest, a new goal, a turn back or a jump.

    Args:
        track: (N, 3) second, x and y.
        pause: the seconds at one place, beyond the pace around it, that make a rest.
        plans: when the robot got each new goal, and its plan.
    """
    track = track[np.isfinite(track).all(axis=1)]
    strides = lines.steps(track[:, 1:])
    moved = strides[strides > STEP / 2]
    usual = float(np.median(moved)) if len(moved) > len(strides) / 2 else 0.0
    trips = []
    for part in np.split(track, np.flatnonzero(strides > max(JUMP, 2.5 * usual)) + 1):
        if len(marks := _marks(part)) > 1:
            ends = {0, len(part) - 1, *_rests(part, marks, pause), *_goals(part, plans)}
            for first, last in pairwise(sorted(ends | _turns(part, marks))):
                between = marks[(marks > first) & (marks < last)]
                left = part[between[0] - 1 if len(between) else first, 0]
                trips.append((float(left), part[[first, *between, last], 1:]))
    return trips


def is_replan(plan: Floats, before: Floats) -> bool:
    """Whether a plan has the goal of the one before, and starts on the way there."""
    same_goal = math.dist(plan[-1], before[-1]) <= 2 * STEP
    return same_goal and bool(np.hypot(*(before - plan[0]).T).min() <= JUMP)


def _marks(track: Floats) -> NDArray[np.intp]:
    """The first place, and each that is a STEP from the mark before it."""
    places, marks = track[:, 1:].tolist(), [0]
    for index, place in enumerate(places):
        if math.dist(place, places[marks[-1]]) >= STEP:
            marks.append(index)
    return np.array(marks)


def _rests(track: Floats, marks: NDArray[np.intp], pause: float) -> list[int]:
    """A crawl through a slow zone is no rest, since the steps around it take as long."""
    seconds = track[marks, 0]
    stays = np.diff(seconds)
    long = stays - median_filter(stays, 7, mode="mirror") >= 0.9 * pause
    middles = (seconds[:-1] + stays / 2)[long]
    return (np.searchsorted(track[:, 0], middles, side="right") - 1).tolist()


def _goals(track: Floats, plans: Sequence[tuple[float, Floats]]) -> list[int]:
    """A plan that starts elsewhere is another robot's, or was only asked for."""
    at = np.searchsorted(track[:, 0], [second for second, _ in plans], side="right") - 1
    return [
        index
        for index, (_, plan) in zip(at.tolist(), plans, strict=True)
        if index > 0 and math.dist(track[index, 1:], plan[0]) <= 2 * STEP
    ]


def _turns(track: Floats, marks: NDArray[np.intp]) -> set[int]:
    """Where it went back the way it came. A turn round the end of a wall is wider."""
    line = track[marks, 1:]
    along = lines.running(lines.steps(line))
    before, after = (
        np.column_stack([np.interp(along + shift, along, axis) for axis in line.T])
        for shift in (-BACK, BACK)
    )
    apart = np.hypot(*(after - before).T)
    turns = set()
    for index in np.flatnonzero((apart < MEET) & (along > BACK) & (along < along[-1] - BACK)):
        near = np.arange(marks[index - 1], marks[index + 1] + 1)
        turns.add(int(near[np.hypot(*(track[near, 1:] - before[index]).T).argmax()]))
    return turns
