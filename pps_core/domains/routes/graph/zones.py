"""The zones of a route graph, and the wrong ideas that a person may have of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from pps_core.domains.routes import zones as zoning
from pps_core.domains.routes.network import Network
from pps_core.domains.routes.zones import Zone, ZoneMistake
from pps_core.language import say
from pps_core.maps.lines import Floats
from pps_core.scene import Choice

ONE_WAY = {  # counter-clockwise, and as a tablet shows the map
    "one_way_east": say("Drives it one way: to the right"),
    "one_way_north": say("Drives it one way: upwards"),
    "one_way_west": say("Drives it one way: to the left"),
    "one_way_south": say("Drives it one way: downwards"),
}
SENTENCES = {
    "none": say("The robot drives along “{label}” in both directions."),
    "lane": say("The robot keeps to its lanes, and never cuts across open floor."),
    "keep_out": say("“{label}” is no lane, so the robot does not drive along it."),
    "slow": say("The robot slows down on “{label}”, and takes a quicker lane if there is one."),
    "avoid": say("The robot avoids “{label}”, unless the other lanes are much longer."),
    "one_way_east": say("The robot drives along “{label}” one way only: to the right on the map."),
    "one_way_north": say("The robot drives along “{label}” one way only: up the map."),
    "one_way_west": say("The robot drives along “{label}” one way only: to the left on the map."),
    "one_way_south": say("The robot drives along “{label}” one way only: down the map."),
}


@dataclass(frozen=True, eq=False)
class Lane(Zone):
    """A straight run of links. The rule `keep_out` is a way that is no lane, and `lane` is all."""

    links: tuple[int, ...] = ()

    @property
    def sentence(self) -> str:
        return say(SENTENCES[self.rule], label=self.label)

    @property
    def is_real(self) -> bool:
        return self.rule not in ("keep_out", "lane")

    def overlooked(self, network: Network, costs: Floats) -> Floats:
        """The (2 L,) costs for someone who takes it for a plain lane."""
        arcs, costs = network.both_ways(self.links), costs.copy()
        costs[arcs] = network.lengths[arcs]
        return costs

    def closed(self, network: Network, costs: Floats) -> Floats:
        """And for someone who takes it for no lane."""
        costs = costs.copy()
        costs[network.both_ways(self.links)] = np.inf
        return costs


class UnpricedLane(Lane):
    """Of a fleet that is not known to go round a slow lane."""

    @property
    def sentence(self) -> str:
        slow = say("The robot slows down on “{label}”.", label=self.label)
        return slow if self.rule == "slow" else super().sentence


def choices(zones: Sequence[Zone]) -> tuple[Choice, ...]:
    """The answers to a question about any one zone. A direction comes with its opposite."""
    rules = {zone.rule for zone in zones}
    offered = [way for way in ONE_WAY if rules & {way, _opposite(way)}]
    return *zoning.choices(zones), *(Choice(ONE_WAY[way], rule=way) for way in offered)


def mistakes(zones: Sequence[Zone]) -> Iterator[ZoneMistake]:
    """As for any zones, with what is special to lanes."""
    usual = list(zoning.mistakes(zones))
    ways = [choice.rule for choice in choices(zones) if choice.rule in ONE_WAY]
    for index, zone in enumerate(zones):
        for mistake in (m for m in usual if m.zone == index):
            yield _of_lane(mistake, zone) if isinstance(zone, Lane) else mistake
        for way in (way for way in ways if way != zone.rule):
            words = f"thinks “{zone.label}” is {way.replace('_', ' ')}"
            refuted_by = "avoids" if zone.rule == _opposite(way) else ""
            yield ZoneMistake(
                f"imagines {way} in {zone.name}", words, index, way, False, refuted_by
            )


def _of_lane(mistake: ZoneMistake, lane: Lane) -> ZoneMistake:
    if mistake.believed != "none":
        return replace(mistake, refuted_by="") if lane.rule == "lane" else mistake
    name, words = mistake.name, mistake.description
    if lane.rule == "lane":
        name, words = "leaves the lanes", "thinks the robot may leave its lanes"
    elif lane.rule == "keep_out":
        name, words = f"imagines a lane in {lane.name}", f"thinks “{lane.label}” is a lane"
    elif lane.rule in ONE_WAY:
        words = f"thinks the robot drives along “{lane.label}” in both directions"
    return replace(mistake, name=name, description=words, refuted_by="avoids")


def _opposite(way: str) -> str:
    ways = list(ONE_WAY)
    return ways[ways.index(way) - 2]
