"""What a person's fresh answers have proved of a route task, and what could still prove more."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from pps_core.routes import lines
from pps_core.routes.lines import Floats
from pps_core.routes.task import RouteTask
from pps_core.routes.zones import Mask
from pps_core.tutor.cache import per_task
from pps_core.tutor.readiness import Readiness
from pps_core.tutor.routes.events import Evidence, Trip

SUSPICION = 0.05  # the first odds of each mistake that is looked for
LAPSE = 0.05  # the share of answers in which anyone forgets the rules
# The chance that someone who holds a mistake gives an answer that refutes it:
BY_CHOICE = LAPSE / 3  # by a lapse, and then a lucky guess
BY_WORDS = 0.3  # by knowing a rule's name, where a trip could show what they make of it
BY_DETOUR = 0.02  # by going round a zone for no reason, in a drawing that shows no lapse
BY_CROSSING = LAPSE  # by crossing a zone that they think is barred

SILENCES = 3  # trips that were to test a mistake and did not, after which it is asked about
SLOW_CROSSINGS = 2  # zones
COPY = 3.0  # metres; a trip with both ends this near to a shown route could be copied from it
ROUNDING = 1.001


@per_task
def of_kind(task: RouteTask, rule: str, refuted_by: str) -> Mask:
    """(K,): the mistakes about zones of one rule that drawings refute in one way."""
    kinds = ((task.zones[mistake.zone].rule, mistake.refuted_by) for mistake in task.mistakes)
    return np.array([False, *(kind == (rule, refuted_by) for kind in kinds)])


@dataclass(frozen=True, eq=False)
class Proof:
    """Immutable. Each of K candidates has its odds, which must fall to `risk` times their start.

    So someone who keeps a mistake passes with a chance of about `risk`. A demonstration changes no
    odds: it only makes stale the trips that could be copied from it.
    """

    task: RouteTask
    risk: float
    readiness: Readiness
    fresh: Mask  # (T,) the trips that were neither asked nor shown
    silences: NDArray[np.int_]  # (K,)
    shown: tuple[Floats, ...] = ()

    @classmethod
    def start(cls, task: RouteTask, risk: float) -> "Proof":
        odds = SUSPICION * np.array([[False, *(mistake.suspected for mistake in task.mistakes)]])
        fresh = np.ones(len(task.survey.ends), dtype=bool)
        return cls(task, risk, Readiness(odds), fresh, np.zeros(len(task.names), dtype=int))

    @property
    def odds(self) -> Floats:
        """(K,): 0 for a mistake that is not looked for."""
        return self.readiness.odds[0]

    def suspecting(self, candidates: list[int]) -> "Proof":
        """With these mistakes looked for too."""
        odds = self.readiness.odds.copy()
        odds[0, candidates] += SUSPICION * (odds[0, candidates] == 0)
        return replace(self, readiness=Readiness(odds))

    def answered(self, evidence: Evidence) -> "Proof":
        task, trip, finding = self.task, evidence.question, evidence.finding
        shows, refutes = task.numbered(finding.shows), task.numbered(finding.refutes)
        proof, ratios = self.suspecting(shows), np.ones(len(task.names))
        if isinstance(trip, Trip):
            trips, fresh = task.survey.trips_between(trip.start, trip.goal), self.fresh.copy()
            ends = np.array([trip.start, trip.goal])
            if fresh[trips].all() and not any(_near(ends, route).all() for route in self.shown):
                attentive = any(task.mistakes[k - 1].refuted_by == "shuns" for k in refutes)
                ratios[refutes] = BY_DETOUR if attentive else BY_CROSSING
            fresh[trips] = False
            expected = task.tests[trips].getnnz(axis=0) > 0
            silences = np.where(ratios < 1, 0, self.silences + (expected & finding.right))
            proof = replace(proof, fresh=fresh, silences=silences)
        else:
            ratios[refutes] = np.where(self.testable[refutes], BY_WORDS, BY_CHOICE)
        ratios[shows] = 1 / LAPSE
        return replace(proof, readiness=proof.readiness.answered(ratios))

    def watched(self, route: Floats) -> "Proof":
        survey = self.task.survey
        copied = _near(survey.places, route)[survey.ends].all(axis=1)
        return replace(self, fresh=self.fresh & ~copied, shown=(*self.shown, route))

    @cached_property
    def testable(self) -> Mask:
        """(K,): the mistakes that a fresh trip may still test."""
        return (self.task.tests.T @ self.fresh.astype(np.float32) > 0) & (self.silences < SILENCES)

    @cached_property
    def in_passing(self) -> Mask:
        """(K,): detours round slow zones that were never seen. They are one idea about them all."""
        return of_kind(self.task, "slow", "crosses") & (self.odds > 0) & (self.odds <= SUSPICION)

    @cached_property
    def needed(self) -> Floats:
        """(K,): the evidence that each mistake still wants, where 1 is all that it did at first.

        Two kinds that were never seen are let go: a gap that no trip is left for, and those
        `in_passing` once a few slow zones have been crossed.
        """
        let_go = of_kind(self.task, "narrow", "shuns") & ~self.testable & (self.odds <= SUSPICION)
        crossed = self.in_passing & (self.odds <= SUSPICION * BY_CROSSING * ROUNDING)
        if crossed.sum() >= SLOW_CROSSINGS:
            let_go |= self.in_passing & (self.silences == 0)
        excess = np.maximum(self.odds / (SUSPICION * self.risk * ROUNDING), 1)
        return np.log(excess) / -np.log(self.risk) * ~let_go


def _near(places: Floats, route: Floats) -> Mask:
    return lines.distances(places, route) < COPY
