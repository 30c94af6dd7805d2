"""What a task has wrong, by the trips: a keep-out zone that is entered, a place that is avoided."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.spatial import cKDTree

from pps_core.bags.comparison import ComparedTrip, TripComparison
from pps_core.bags.keep_outs import KeepOuts
from pps_core.domains.routes.navfn.terrain import pixels
from pps_core.domains.routes.site import RouteSite
from pps_core.maps import lines
from pps_core.maps.lines import Floats
from pps_core.scene import Place

CLEAR = 0.6  # metres that every trip keeps from a place that is avoided
OFTEN = 2  # trips that must go round it


@dataclass(frozen=True)
class Discrepancy:
    kind: str  # "entered" or "avoided"
    at: Place
    zone: str | None  # the name of the one that it lies in
    trips: list[int]  # the numbers of those that show it
    text: str


def findings(site: RouteSite, comparison: TripComparison) -> list[Discrepancy]:
    """A trip that enters a keep-out zone forgoes the way round it, which shows nothing more."""
    driven = [lines.divided(p.trip.line.clip(*site.floor.corners), 0.05) for p in comparison.pairs]
    entered = list(_entered(site, comparison.pairs))
    explained = {number for finding in entered for number in finding.trips}
    routes = {
        pair.number: pair.taught
        for pair in comparison.differing
        if pair.taught is not None and pair.number not in explained
    }
    return [*entered, *_avoided(site, routes, np.vstack(driven))]


def _entered(site: RouteSite, pairs: list[ComparedTrip]) -> Iterator[Discrepancy]:
    zones = KeepOuts(site)
    entries = {pair.number: zones.entries(pair.trip.line, pair.taught) for pair in pairs}
    for zone in site.zones:
        if deepest := {number: found[zone] for number, found in entries.items() if zone in found}:
            (at,) = lines.as_places(np.array([max(deepest.values())[1:]]))
            text = (
                f"The robot enters the keep-out zone “{zone.label}” at {lines.named(at)}, on"
                f" {counted(len(deepest))}. Check that its keep-out filter runs, and that its mask"
                " has this zone."
            )
            yield Discrepancy("entered", at, zone.name, list(deepest), text)


def _avoided(site: RouteSite, routes: dict[int, Floats], driven: Floats) -> Iterator[Discrepancy]:
    """Places on the taught routes that no trip comes near. Each trip counts for one at most."""
    if len(routes) < OFTEN:
        return
    places = np.unique(np.vstack(list(routes.values())).round(1), axis=0)
    away = cKDTree(driven).query(places)[0]
    places, away = places[away > CLEAR], away[away > CLEAR]
    numbers = np.array(list(routes))
    passes = np.array([lines.distances(places, route) <= CLEAR for route in routes.values()])
    while (counts := passes.sum(axis=0)).max(initial=0) >= OFTEN:
        best = int((counts * away * (counts >= OFTEN)).argmax())
        # Those that pass through the same unvisited patch go round the same thing.
        patch = np.hypot(*(places - places[best]).T) <= away[best]
        shown = passes[:, patch].any(axis=1)
        passes[shown] = False
        (at,), under = lines.as_places(places[[best]]), pixels(site.floor, places[[best]])
        zone = next((zone for zone in site.zones if zone.holds(*under)[0]), None)
        where = f"“{zone.label}”, at {lines.named(at)}" if zone else lines.named(at)
        text = (
            f"The robot always avoids {where}: the task's route passes there on"
            f" {counted(shown.sum())}, and the robot never came within {away[best]:.1f} m. If"
            " something bars the way, add it to the map or give it a `keep_out` zone."
        )
        yield Discrepancy(
            "avoided", at, zone.name if zone else None, sorted(numbers[shown].tolist()), text
        )


def counted(trips: int) -> str:
    return f"{trips:,} trip{'s' * (int(trips) != 1)}"
