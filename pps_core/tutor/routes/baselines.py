"""Two other ways to run a route lesson, to compare with. They go by the same mastery rule."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from pps_core.maps.lines import Floats
from pps_core.tutor.mastery import Item
from pps_core.tutor.routes.training import RouteTraining
from pps_core.tutor.routes.trips import TripChooser


class AnyTrip(TripChooser):
    def worth(
        self, fresh: Mapping[str, NDArray[np.integer]], needs: Mapping[str, int], luck: Floats
    ) -> Floats:
        return luck * (self.task.tests.getnnz(axis=1) > 0) * (self.novelty > 0)


@dataclass(eq=False, kw_only=True)
class RandomTrips(RouteTraining):
    """Draws its trips at random, from those that test any zone.

    Weakness: the last few zones take long to come up.
    """

    def __post_init__(self) -> None:
        super().__post_init__()
        self.trips = AnyTrip(**vars(self.trips))


@dataclass(eq=False, kw_only=True)
class Direct(RouteTraining):
    """Asks for the rule of every zone, and for few drawings.

    Weakness: knowing a rule's name is not knowing what it does to a route, and gaps go untested.
    """

    def items(self) -> Iterable[Item]:
        named = (item for item in super().items() if item.name in self.zones)
        way = [item for item in super().items() if not self.task.numbered([item.name])]
        return [*(replace(item, applied=0, extra=0) for item in named), *way]
