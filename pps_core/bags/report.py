"""A comparison in words, and as data."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from datetime import timedelta
from typing import Any

from pps_core.bags.comparison import WITHIN, ComparedTrip, TripComparison
from pps_core.bags.findings import Discrepancy, counted
from pps_core.maps import lines

LISTED = 10  # trips that differ


def headline(comparison: TripComparison) -> str:
    total = len(comparison.pairs)
    agreeing = total - len(comparison.differing)
    return (
        f"{agreeing:,} of {counted(total)} ({100 * agreeing // total}%) kept within {WITHIN:g} m of"
        " the task's route"
    )


def outcome(pair: ComparedTrip) -> str:
    return pair.problem or f"{pair.gap:.1f} m apart"


def sentences(comparison: TripComparison, findings: Sequence[Discrepancy]) -> Iterator[str]:
    topics = dict.fromkeys(pair.trip.topic for pair in comparison.pairs)
    yield f"{headline(comparison)}, by {', '.join(topics)}."
    for number, finding in enumerate(findings, 1):
        yield f"{number}. {finding.text}"
    for pair in comparison.differing[:LISTED]:
        trip = pair.trip
        yield (
            f"Trip {pair.number}, {timedelta(seconds=round(trip.second))} into {trip.bag}, from"
            f" {lines.named(trip.line[0])} to {lines.named(trip.line[-1])}: {outcome(pair)}."
        )
    if (more := len(comparison.differing) - LISTED) > 0:
        yield f"And {more:,} more; --json lists them all."


def as_data(comparison: TripComparison, findings: Sequence[Discrepancy]) -> dict[str, Any]:
    agreeing = sum(pair.agrees for pair in comparison.pairs)
    return {
        "trips": len(comparison.pairs),
        "agreeing": agreeing,
        "share": agreeing / len(comparison.pairs),
        "within": WITHIN,
        "findings": [asdict(finding) for finding in findings],
        "details": [_detail(pair) for pair in comparison.pairs],
        "notes": comparison.notes,
    }


def _detail(pair: ComparedTrip) -> dict[str, Any]:
    trip = pair.trip
    start, goal = lines.as_places(trip.line[[0, -1]])
    return {
        "trip": pair.number,
        "bag": str(trip.bag),
        "topic": trip.topic,
        "second": round(trip.second, 1),
        "start": start,
        "goal": goal,
        "length": round(lines.length(trip.line), 2),
        "gap": None if pair.gap is None else round(pair.gap, 3),
        "agrees": pair.agrees,
        "problem": pair.problem or None,
    }
