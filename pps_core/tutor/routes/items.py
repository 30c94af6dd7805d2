"""What must be known of a route task. An item is a mistake to rule out, and has its name."""

from pps_core.domains.routes.former import Vacated
from pps_core.domains.routes.task import RouteTask
from pps_core.domains.routes.zones import AVOIDED, Zone
from pps_core.language import say
from pps_core.tutor.cache import per_task
from pps_core.tutor.mastery import Item

WAY = "takes another way"
THE_WAY = Item(
    WAY,
    say("The robot goes round obstacles, and otherwise takes the shortest way that it may."),
    "draws routes that run through obstacles, or a long way round",
    applied=2,
)
ENTERS = say("The robot does drive into “{zone}”.")


@per_task
def usual(task: RouteTask, training: bool) -> tuple[Item, ...]:
    suspected = (k for k, mistake in enumerate(task.mistakes, start=1) if mistake.suspected)
    return *(of_mistake(task, candidate, training) for candidate in suspected), THE_WAY


@per_task
def of_mistake(task: RouteTask, candidate: int, training: bool) -> Item:
    """To think that the robot stays out of a place takes two drawings to rule out.

    It is the mistake that hurts people, and someone who forgets all rules for a moment draws as if
    they did not hold it. A drawing shows only whether the robot enters, so a training also has
    each zone's rule named.
    """
    mistake = task.mistakes[candidate - 1]
    zone = task.zones[mistake.zone]
    drawn = bool(task.tests[:, candidate].nnz or (training and task.drill(candidate, 0)))
    stays_out = mistake.believed in AVOIDED and zone.rule not in ("keep_out", "narrow")
    truth = say(ENTERS, zone=zone.label) if stays_out and zone.rule in ("slow", "avoid") else ""
    twice, said = int(drawn and stays_out), training and mistake.name in zones(task)
    words = truth or zone.sentence, mistake.description
    return Item(mistake.name, *words, drawn + twice, twice, said)


@per_task
def zones(task: RouteTask) -> dict[str, Zone]:
    """Each item's zone, if a question can name it."""
    found = ((mistake.name, task.zones[mistake.zone]) for mistake in task.mistakes)
    return {name: zone for name, zone in found if zone.rule != "narrow"}


@per_task
def offered(task: RouteTask) -> tuple[Zone, ...]:
    """The zones that stand on the map under a name, in an order that tells nothing."""
    named = task.site.zones[bool(task.site.network) :]
    return tuple(sorted((z for z in named if not isinstance(z, Vacated)), key=lambda z: z.label))
