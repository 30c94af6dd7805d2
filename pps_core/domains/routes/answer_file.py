"""Which trips to ask a running planner for, and the file beside a task that keeps its answers."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, zip_longest
from pathlib import Path

import numpy as np

from pps_core.domains.routes.navfn.answers import AGREES, Answers
from pps_core.domains.routes.navfn.planner import STRIDE
from pps_core.domains.routes.reader import read_route_site
from pps_core.domains.routes.site import RouteSite
from pps_core.domains.routes.task import RouteTask
from pps_core.domains.routes.trips.cache import cached_pool
from pps_core.errors import InputError
from pps_core.maps import lines
from pps_core.maps.lines import Floats
from pps_core.scene import Place

ASKED = 200, 30  # trips: on any site, and more for each zone
FEWEST = 10  # that must agree


@dataclass(frozen=True)
class Agreement:
    """How a planner's answers compare with the model."""

    path: Path
    gaps: Floats  # (T,) inf where the planner found no route
    places: tuple[Place, ...]  # where the routes that disagree are farthest from the model's

    @property
    def agreeing(self) -> int:
        return int((self.gaps <= AGREES).sum())

    def __str__(self) -> str:
        found = self.gaps[np.isfinite(self.gaps)]
        words = [
            f"{self.agreeing} of {len(self.gaps)} trips agree with the model within {AGREES:g} m"
            f" ({self.agreeing / len(self.gaps):.0%})."
        ]
        if len(found):
            words.append(f"The median gap is {np.median(found):.2f} m.")
        if failed := len(self.gaps) - len(found):
            words.append(f"The planner found no route on {failed}.")
        if self.places:
            words.append(f"They differ most often near {', '.join(map(lines.named, self.places))}.")
        if self.agreeing >= FEWEST:
            words.append(
                f"\nSaved {self.path}. Lessons now show the planner's own routes, on the trips that"
                " agree."
            )
        return " ".join(words).replace(" \n", "\n")


def answers_path(task_path: Path) -> Path:
    return task_path.with_suffix(".planner.json")


def trips_to_ask(task: RouteTask) -> list[tuple[Place, Place]]:
    """Starts and goals. The zones take turns to add a trip that tests them."""
    if task.site.network:
        raise InputError("this task's routes come from its graph, and not from the planner")
    pool = cached_pool(replace(task.site, answers=None))
    tests = pool.crosses | pool.avoids
    anyhow = np.random.default_rng(0).permutation(len(tests))
    richest = anyhow[np.argsort(-tests[anyhow].sum(axis=1), kind="stable")]
    queues = [anyhow]
    for testing, plain in zip(tests.T, pool.plain.T, strict=True):
        queues += [order[testing[order]] for order in (richest, anyhow)] + [np.flatnonzero(plain)]
    trips = dict.fromkeys(t for t in chain(*zip_longest(*queues)) if t is not None)
    return [pool.trip(trip) for trip in trips][: ASKED[0] + ASKED[1] * len(pool.zones)]


def save_answers(task_path: Path, planner: str, routes: Sequence[Floats | None]) -> Agreement:
    """Keep a planner's routes for `trips_to_ask`, each None if it found none.

    If too few agree to make a lesson, it is an InputError, and earlier answers stay.
    """
    model = RouteTask(read_route_site(task_path), cached_pool)
    gaps, apart, kept = np.full(len(routes), np.inf), [], []
    for index, ((start, goal), given) in enumerate(zip(trips_to_ask(model), routes, strict=True)):
        if given is not None and len(given) and np.isfinite(given).all():
            route = lines.simplified(np.vstack([start, given, goal]), 0.02)
            modelled = model.route(start, goal)
            gaps[index] = round(lines.gap(route, modelled), 3)
            kept.append({"gap": gaps[index], "route": lines.as_places(route)})
            if gaps[index] > AGREES:
                apart.append(modelled[lines.distances(modelled, route).argmax()])
    agreement = Agreement(answers_path(task_path), gaps, _commonest(np.reshape(apart, (-1, 2))))
    if agreement.agreeing < FEWEST:
        raise InputError(
            f"{agreement} That is too few for a lesson, so nothing was saved. Check that the robot"
            " runs with the task's map, masks and parameters."
        )
    stored = {"format": 2, "planner": planner, "costmap": model.site.costmap_hash, "trips": kept}
    draft = agreement.path.with_suffix(".part")
    draft.write_text(json.dumps(stored), encoding="utf-8")
    draft.replace(agreement.path)
    return agreement


def with_answers(site: RouteSite, task_path: Path) -> RouteSite:
    """The site with the answers that are saved beside its file, if they still hold."""
    if not (path := answers_path(task_path)).exists():
        return site
    try:
        stored = json.loads(path.read_bytes())
        routes = tuple(lines.divided(np.array(t["route"], float), STRIDE) for t in stored["trips"])
        answers = Answers(stored["planner"], routes, np.array([t["gap"] for t in stored["trips"]]))
        current = stored["costmap"] == site.costmap_hash
    except (ValueError, LookupError, TypeError) as error:
        raise InputError(f"{path}: this is damaged; ask the planner again, or delete it") from error
    if current:
        return replace(site, answers=answers)
    note = (
        f"the map, the keep-out zones or the parameters have changed since {path.name} was saved,"
        " so lessons show the modelled routes; ask the planner again"
    )
    return replace(site, notes=(*site.notes, note))


def _commonest(places: Floats, most: int = 3) -> tuple[Place, ...]:
    """The places that have the most others near them."""
    found: list[Floats] = []
    while len(places) and len(found) < most:
        near = np.linalg.norm(places[:, None] - places, axis=2) < 2 * AGREES
        found.append(places[best := near.sum(axis=1).argmax()])
        places = places[~near[best]]
    return lines.as_places(np.reshape(found, (-1, 2)))
