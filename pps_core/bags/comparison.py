"""Holds each recorded trip against the task's route between the same two places."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tqdm import tqdm

from pps_core.bags.fit import check_map, impossible
from pps_core.bags.keep_outs import KeepOuts
from pps_core.bags.reader import bags_of
from pps_core.bags.recording import ReadOptions, read_recording
from pps_core.bags.trips import RecordedTrip
from pps_core.domains.routes.task import RouteTask
from pps_core.errors import InputError
from pps_core.maps import lines
from pps_core.maps.lines import Floats

WITHIN = 1.0  # metres that two routes may be apart, and agree
SHORTEST = 2.0  # metres in a trip; a shorter move would agree with anything


@dataclass(frozen=True, eq=False)
class ComparedTrip:
    """A trip, and the route that the task teaches for it. If there is none, `problem` says why."""

    number: int  # from 1
    trip: RecordedTrip
    taught: Floats | None = None
    gap: float | None = None
    problem: str = ""

    @property
    def agrees(self) -> bool:
        return self.gap is not None and self.gap <= WITHIN


@dataclass(frozen=True)
class TripComparison:
    pairs: list[ComparedTrip]
    notes: list[str]

    @property
    def differing(self) -> list[ComparedTrip]:
        """The worst first."""
        return sorted((p for p in self.pairs if not p.agrees), key=lambda p: -(p.gap or 1e9))


def compare(task: RouteTask, bags: Sequence[Path], options: ReadOptions) -> TripComparison:
    trips, notes = [], []
    zones = KeepOuts(task.site)
    for bag in bags_of(bags):
        try:
            recording = read_recording(bag, options)
            long = [trip for trip in recording.trips if lines.length(trip.line) >= SHORTEST]
            check_map(task.site, replace(recording, trips=long))
        except InputError as error:
            raise InputError(f"{bag.path}: {error}") from None
        kept = set(long)
        trips += [trip for trip in recording.trips if trip in kept or zones.entries(trip.line)]
        notes += [f"{bag.path}: {note}" for note in recording.notes]
        if not long:
            notes.append(f"{bag.path}: the robot makes no trip of {SHORTEST:g} m or more")
    if not trips:
        raise InputError(f"{'; '.join(notes)}; record it while it drives")
    shown = tqdm(trips, "Planning trips", leave=False, disable=None)
    pairs = [_pair(task, zones, number, trip) for number, trip in enumerate(shown, 1)]
    return TripComparison(pairs, notes)


def _pair(task: RouteTask, zones: KeepOuts, number: int, trip: RecordedTrip) -> ComparedTrip:
    if problem := impossible(task.site, trip.line):
        return ComparedTrip(number, trip, problem=f"it {problem}")
    if lines.length(trip.line) < SHORTEST:
        return ComparedTrip(number, trip, problem="this short move enters a keep-out zone")
    line = zones.once_out(trip.line)
    try:
        taught = task.route(*line[[0, -1]].tolist())
    except InputError as error:
        return ComparedTrip(number, trip, problem=str(error).partition(";")[0])
    return ComparedTrip(number, trip, taught, lines.gap(line, taught))
