"""Two other ways to run a route lesson, to compare with. They ask for as much proof as `trace`."""

from dataclasses import dataclass, replace

from pps_core.domains.routes.zones import Mask
from pps_core.maps.lines import Floats
from pps_core.tutor.routes.mastery import Proof
from pps_core.tutor.routes.trace import RouteTrace


@dataclass(eq=False, kw_only=True)
class RandomTrips(RouteTrace):
    """Draws its trips at random, from those that test any zone.

    Weakness: the last few zones take long to come up.
    """

    def trip_scores(self, wanted: Mask) -> Floats:
        testing = self.task.tests.getnnz(axis=1) > 0
        return testing + self.rng(3, len(self.asked)).random(len(testing))


@dataclass(eq=False, kw_only=True)
class Direct(RouteTrace):
    """Asks for the rule of every zone. A trip comes only between two questions on one zone.

    Weakness: knowing a rule's name is not knowing what it does to a route, and gaps go untested.
    """

    def _prove(self, proof: Proof) -> None:
        super()._prove(replace(proof, novelty=0 * proof.novelty))

    def _owes_trips(self) -> bool:
        return False
