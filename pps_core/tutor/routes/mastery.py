"""What a person's fresh answers have proved of a route task, and what could still prove more."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from pps_core.domains.routes.task import RouteTask
from pps_core.domains.routes.zones import Mask
from pps_core.maps import lines
from pps_core.maps.lines import Floats
from pps_core.tutor.cache import per_task
from pps_core.tutor.discrete.readiness import Readiness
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
# A trip could be copied from a shown route that passes near both its ends.
FRESH = 3.0  # metres from any such route, at which it is wholly fresh
COPY = 1.0  # and within which it is never evidence
ROUNDING = 1.001


@per_task
def of_kind(task: RouteTask, rule: str, refuted_by: str) -> Mask:
    """(K,): the mistakes about zones of one rule that drawings refute in one way."""
    kinds = ((task.zones[mistake.zone].rule, mistake.refuted_by) for mistake in task.mistakes)
    return np.array([False, *(kind == (rule, refuted_by) for kind in kinds)])


@per_task
def can_be_plain(task: RouteTask) -> Mask:
    """(K,): all but the imagined rules of zones round which the way is never clearly longer."""
    plain = task.pool.plain.sum(axis=0) > 0
    return np.array([False, *(m.refuted_by != "crosses" or plain[m.zone] for m in task.mistakes)])


@dataclass(frozen=True, eq=False)
class Proof:
    """Immutable. Each of K candidates has its odds, which must fall to `risk` times their start.

    So someone who keeps a mistake passes with a chance of about `risk`. A demonstration changes no
    odds: it only makes stale the trips that could be copied from it.
    """

    task: RouteTask
    risk: float
    readiness: Readiness
    novelty: Floats  # (T,) each trip's metres from a shown route, up to FRESH; 0 once it is asked
    silences: NDArray[np.int_]  # (K,)
    seen: Mask  # (K,) the mistakes that an answer has shown
    firm: Mask  # (K,) those of them that may be more than a slip of the finger
    dodges: NDArray[np.int_]  # (K,) how often one of those was denied in words, and not by a route
    shown: tuple[Floats, ...] = ()
    refreshing: bool = False  # the person has passed before

    @classmethod
    def start(cls, task: RouteTask, risk: float) -> "Proof":
        odds = SUSPICION * np.array([[False, *(mistake.suspected for mistake in task.mistakes)]])
        novelty = np.full(len(task.pool.ends), FRESH)
        never = np.zeros(len(task.names), dtype=int)
        return cls(task, risk, Readiness(odds), novelty, never, never > 0, never > 0, never)

    @property
    def odds(self) -> Floats:
        """(K,): 0 for a mistake that is not looked for."""
        return self.readiness.odds[0]

    def _suspecting(self, candidates: list[int], first: float = SUSPICION) -> "Proof":
        """With these mistakes looked for too, from these odds."""
        odds = self.readiness.odds.copy()
        odds[0, candidates] += first * (odds[0, candidates] == 0)
        return replace(self, readiness=Readiness(odds))

    def only(self, held: list[int], mended: list[int]) -> "Proof":
        """A new proof, for someone who is cleared of all mistakes but these.

        One right answer clears one that is `mended`, and two clear any after its correction.
        Few trips are spent on the mended ones, and none where a detour would not be plain.
        """
        odds = np.zeros(len(self.odds))
        odds[mended], odds[held], odds[0] = SUSPICION * self.risk / BY_CROSSING, SUSPICION, 0
        seen, plain = np.isin(np.arange(len(odds)), held), can_be_plain(self.task)
        return replace(
            Proof.start(self.task, self.risk),
            readiness=Readiness(odds[None]),
            seen=seen,
            firm=seen & plain,
            silences=np.where(odds > 0, np.where(plain, (SILENCES - 1) * ~seen, SILENCES), 0),
            refreshing=True,
        )

    def asking_about(self, zones: list[int]) -> "Proof":
        """With a question due on each of these zones, whose answer also stands in for trips."""
        mistakes = self.task.mistakes
        theirs = np.array([False, *(mistake.zone in zones for mistake in mistakes)])
        slow = [k for k in np.flatnonzero(theirs).tolist() if mistakes[k - 1].believed == "slow"]
        return replace(self._suspecting(slow), silences=np.where(theirs, SILENCES, self.silences))

    def answered(self, evidence: Evidence) -> "Proof":
        task, trip, finding = self.task, evidence.question, evidence.finding
        shows, refutes = task.numbered(finding.shows), task.numbered(finding.refutes)
        cleared = SUSPICION * (self.risk if self.refreshing else 1)
        proof, ratios = self._suspecting(shows, cleared), np.ones(len(task.names))
        shown = np.isin(np.arange(len(ratios)), shows)
        backed = isinstance(trip, Trip) | (self.silences >= SILENCES) | can_be_plain(task)
        proof = replace(proof, firm=self.firm | shown & backed)
        if isinstance(trip, Trip):
            trips, novelty = task.pool.trips_between(trip.start, trip.goal), self.novelty.copy()
            ends = np.array([trip.start, trip.goal])
            away = (lines.distances(ends, route).max() for route in self.shown)
            own = min([FRESH, *novelty[trips], *away])
            attentive = any(task.mistakes[k - 1].refuted_by == "avoids" for k in refutes)
            counts = own * ROUNDING >= np.maximum(self.freshest[refutes], COPY)
            ratios[refutes] = np.where(counts, BY_DETOUR if attentive else BY_CROSSING, 1)
            novelty[trips] = 0
            expected = task.tests[trips].getnnz(axis=0) > 0
            silences = np.where(ratios < 1, 0, self.silences + (expected & finding.right))
            proof = replace(proof, novelty=novelty, silences=silences)
        else:
            # Words never clear a firm mistake, while a drawing still could.
            denied = np.isin(np.arange(len(ratios)), refutes)
            dodged = denied & self.firm & self.has_trips
            ratios[denied] = np.where(self.testable[denied], BY_WORDS, BY_CHOICE)
            ratios[dodged] = 1
            dodged &= ~self.testable
            silences = np.where(dodged | shown, 0, self.silences)
            proof = replace(proof, silences=silences, dodges=self.dodges + dodged)
        ratios[shows] = 1 / LAPSE
        ceiling = SUSPICION * self.risk / BY_CROSSING**2 if self.refreshing else 1
        odds = proof.readiness.answered(ratios).odds.clip(max=ceiling)
        return replace(proof, readiness=Readiness(odds), seen=self.seen | (ratios > 1))

    def watched(self, route: Floats) -> "Proof":
        pool = self.task.pool
        away = lines.distances(pool.places, route)[pool.ends].max(axis=1)
        return replace(self, novelty=np.minimum(self.novelty, away), shown=(*self.shown, route))

    @cached_property
    def freshest(self) -> Floats:
        """(K,): the most novelty of a trip that tests each mistake. Only such a trip counts."""
        tests, most = self.task.tests, np.zeros(len(self.odds))
        some = np.diff(tests.indptr) > 0
        most[some] = np.maximum.reduceat(self.novelty[tests.indices], tests.indptr[:-1][some])
        return most

    def tests(self, wanted: Mask) -> csr_matrix:
        """(T, W): 1 where a trip would count as evidence on each of the (K,) `wanted` mistakes."""
        tests = self.task.tests[:, np.flatnonzero(wanted)].tocoo()
        counts = self.novelty[tests.row] >= self.freshest[wanted][tests.col]
        return csr_matrix((tests.data[counts], (tests.row[counts], tests.col[counts])), tests.shape)

    @cached_property
    def has_trips(self) -> Mask:
        """(K,): the mistakes that some trip tests, which cannot be copied."""
        return self.freshest >= COPY

    @cached_property
    def testable(self) -> Mask:
        """(K,): those of them that trips have not failed to test too often."""
        return self.has_trips & (self.silences < SILENCES)

    @cached_property
    def in_passing(self) -> Mask:
        """(K,): detours round slow zones, until one is seen. They are one idea about them all."""
        detours = of_kind(self.task, "slow", "crosses")
        return detours & (self.odds > 0) & ~(detours & self.seen).any()

    @cached_property
    def needed(self) -> Floats:
        """(K,): the evidence that each mistake still wants, where 1 is all that it did at first.

        Two kinds that were never seen are let go: a gap that no trip is left for, and those
        `in_passing` once drawings have crossed a few more slow zones than they keep going round.
        """
        let_go = of_kind(self.task, "narrow", "avoids") & ~self.testable & ~self.seen
        never_round = self.in_passing & (self.silences == 0)
        crossed = never_round & self.has_trips & (self.odds <= SUSPICION * BY_CROSSING * ROUNDING)
        if crossed.sum() >= SLOW_CROSSINGS + (self.silences[self.in_passing] > 1).sum():
            let_go |= never_round
        excess = np.maximum(self.odds / (SUSPICION * self.risk * ROUNDING), 1)
        return np.log(excess) / -np.log(self.risk) * ~let_go
