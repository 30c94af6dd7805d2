"""What in a route task is not modelled, or is probably not as its author meant."""

from contextlib import suppress
from itertools import combinations, islice

from pps_core.domains.concerns import LISTED, Review, about
from pps_core.domains.routes import hazards
from pps_core.domains.routes.nearby import review as nearby
from pps_core.domains.routes.task import RouteTask
from pps_core.domains.routes.trips.places import goal_places, working_part
from pps_core.errors import InputError
from pps_core.maps.lines import Floats

MOST_ROUTES = 45


def review(task: RouteTask) -> Review:
    floor, length, conduct = task.site.floor, task.site.length, task.site.conduct
    size = f"{2 * floor.radius:.2f} m wide" + f" and {length:.2f} m long" * bool(length)
    summary = (
        f"{task.title}: {floor.columns * floor.cell:.1f} x {floor.rows * floor.cell:.1f} m, for a"
        f" robot {size}; {len(task.zones):,} zones and {len(task.pool.ends):,} trips."
    )
    if not conduct:
        summary += " What the robot senses on its way is not modelled."
    table = [f"{'tested by':22}rule"]
    table += [f"{testing(task, z):22}{zone.sentence}" for z, zone in enumerate(task.zones[:LISTED])]
    if len(task.zones) > LISTED:
        table.append(f"{'':22}and {len(task.zones) - LISTED:,} more")
    table += [f"{'a question':22}{fact.truth}" for fact in hazards.facts(task.site)]
    if not conduct:
        return Review(summary, concerns(task), table=table)
    table += nearby.table(conduct, task.facts)
    return Review(summary, concerns(task), list(nearby.notes(conduct)), table)


def concerns(task: RouteTask) -> list[str]:
    site = task.site
    found = [*(site.conduct.concerns if site.conduct else ()), *site.notes]
    if site.fleet:  # its landmarks need not lie on its lanes
        return found
    main = working_part(site)
    for goal, place in zip(site.goals, goal_places(site), strict=True):
        try:
            if not main[site.planner.entry(site.planner.stand("goal", place))]:
                raise InputError("obstacles or keep-out zones part it from the rest of the floor")
        except InputError as error:
            found.append(about(f"the robot cannot reach {goal.label!r}: {error}", goal=goal.label))
    if task.lacks:
        found.append(task.lacks)
    return found


def goal_routes(task: RouteTask) -> list[Floats]:
    """The robot's routes between the goals; with fewer than two, on some of the lesson's trips."""
    trips = list(islice(combinations(goal_places(task.site), 2), MOST_ROUTES))
    if not trips:
        trips = [task.pool.trip(index) for index in task.pool.lengths.argsort()[-6:]]
    routes = []
    for start, goal in trips:
        with suppress(InputError):  # which `concerns` reports
            routes.append(task.route(start, goal))
    return routes


def testing(task: RouteTask, index: int) -> str:
    """How a training tests one zone, beside the questions on the whole map."""
    usual = task.numbered(m.name for m in task.mistakes_of[index] if m.suspected)
    drawn = any(task.tests[:, k].nnz or task.drill(k, 0) for k in usual)
    if task.zones[index].rule == "slow" and drawn:
        return "trips and a question"
    return "trips" if drawn else "a question"
