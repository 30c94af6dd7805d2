"""The tutor of route lessons: it asks until fresh answers have excluded every likely mistake."""

from dataclasses import dataclass, replace

import numpy as np

from pps_core.domains.routes.task import RouteTask
from pps_core.domains.routes.zones import Mask, Zone
from pps_core.errors import InputError
from pps_core.maps import lines
from pps_core.maps.lines import Floats
from pps_core.tutor.events import Explanation, Query, Question
from pps_core.tutor.model import Model
from pps_core.tutor.options import number
from pps_core.tutor.routes import wording
from pps_core.tutor.routes.events import Correction, Evidence, RuleQuestion, Trip
from pps_core.tutor.routes.mastery import COPY, SUSPICION, Proof, of_kind

MOST_NAMED = 3  # zones in one correction
PATIENCE = 4  # corrections of one mistake, or of drawings that fit none, in one try
DODGES = 2  # times that a mistake is denied in words while routes go on fitting it
FEWEST_TRIPS = 2  # drawn rightly
ROUNDS = 5, 200  # of planning: for each mistake that is left, and at most
EFFORT = 100.0  # metres of route that double the cost of a question


@dataclass(eq=False, kw_only=True)
class RouteTrace(Model):
    """Keeps a `Proof`, corrects each wrong answer at once, and plans its trips to end soonest.

    Weakness: it takes a zone's rule as known or not, the same from every side of it.
    """

    risk: float = 0.02  # about the chance that someone who keeps a mistake is passed
    question_seconds: float = 10.0  # for a drawing
    choice_seconds: float = 5.0  # for a question about a zone
    demonstration_seconds: float = 20.0

    def __post_init__(self) -> None:
        self.task: RouteTask
        self.asked: tuple[Evidence, ...]
        super().__post_init__()
        number("choice_seconds", self.choice_seconds, 0.001)
        self.proof: Proof = Proof.start(self.task, number("risk", self.risk, 0.001, 0.5))
        self.owed: Evidence | None = None  # a wrong answer that has yet to be corrected
        self.just_met: frozenset[str] = frozenset()  # the zones that the last step named
        self.renew()
        self._prove(self.proof.asking_about(self._controls()))

    # Events

    def observe(self, evidence: Evidence) -> None:
        question = evidence.question
        self._prove(self.proof.answered(evidence))
        self.just_met = frozenset([question.zone] if isinstance(question, RuleQuestion) else [])
        self.owed = None if evidence.finding.right else evidence
        self.asked += (evidence,)

    def show(self, explanation: Correction) -> None:
        self._prove(self.proof.watched(np.array(explanation.route)))
        corrected = np.isin(np.arange(len(self.belief)), explanation.corrects or [self.taught])
        self.corrections: np.ndarray = self.corrections + corrected
        self.just_met = frozenset(zone.name for zone in self.task.zones_of(explanation.corrects))
        self.owed = None
        super().show(explanation)

    def check(self, explanation: Correction) -> None:
        if not isinstance(explanation, Correction) or len(explanation.route) < 2:
            raise InputError("on a route task, show() takes a Correction with the robot's route")

    def teach(self, candidate: int) -> None:
        if candidate != self.task.robot:
            raise InputError("a route task teaches only the robot's own routes")

    def focus(self, mistakes: list[int], mended: list[int]) -> None:
        self._prove(self.proof.only(mistakes, mended))
        self._prove(self.proof.asking_about(self._controls()))

    def renew(self) -> None:
        self.corrections = np.zeros(len(self.belief), dtype=int)  # [0]: of those that fit none
        self.proof = replace(self.proof, dodges=0 * self.proof.dodges)
        self.began = len(self.asked)

    # Choosing

    def choose_step(self) -> type[Question] | type[Explanation] | None:
        if self.owed:
            return Explanation
        return None if self.mastered() or self.stuck() else Question

    def choose_question(self) -> Query:
        """Trips and questions about zones take turns. A zone that was just named must wait."""
        due = [z for z in self._due() if z.rule != "narrow" and z.name not in self.just_met]
        after_a_trip = bool(self.asked) and isinstance(self.asked[-1].question, Trip)
        wanted = (self.proof.needed > 0) & self.proof.testable
        if due and (after_a_trip or not (wanted.any() or self._owes_trips())):
            return RuleQuestion(due[0].name)
        scores = self.trip_scores(wanted) + 1e9 * (self.proof.novelty >= COPY)
        return Trip(*self.task.pool.trip(int(scores.argmax())))

    def trip_scores(self, wanted: Mask) -> Floats:
        """(T,): each trip's part in a short plan that tests all the (K,) `wanted` mistakes.

        The plan is a fractional set cover by multiplicative weights: take the best trip, make what
        it tests count less, and repeat. So a trip is valued for what few others test. A mistake
        that trips have failed to test wants one instead on which a detour would be plain.
        """
        pool, proof = self.task.pool, self.proof
        tests = proof.tests(wanted)
        needed, in_passing = np.maximum(proof.needed[wanted], 1), proof.in_passing[wanted]
        power = np.where(pool.avoids.any(axis=1), 1, 0.6)
        luck = self.rng(1, len(self.asked)).uniform(1, 1.02, len(power))
        value = power * luck / (1 + pool.lengths / EFFORT)
        weights, plan = np.where(in_passing, 0.02, 1.0), np.zeros(len(power))
        for _ in range(min(ROUNDS[0] * len(weights), ROUNDS[1])):
            best = int((value * (tests @ weights)).argmax())
            tested = tests.indices[tests.indptr[best] : tests.indptr[best + 1]]
            weights[tested] *= 0.6 ** (power[best] / needed[tested])
            plan[best] += 1
        worth = np.sqrt(plan) * power * (tests @ np.where(in_passing, 0.3, 1))
        silent = [
            self.task.mistakes[k - 1].zone for k in np.flatnonzero(wanted & (proof.silences > 1))
        ]
        elusive = tests @ (proof.silences[wanted] > 1) > 0
        urgent = (
            1e4 * (pool.plain[:, silent].any(axis=1) & (tests.getnnz(axis=1) > 0))
            + 1e3 * elusive / pool.lengths
        )
        otherwise = self.task.tests @ (proof.odds / (proof.odds.sum() or 1)) + 0.1 * pool.bends
        return worth + urgent + 0.01 * otherwise * luck

    def choose_demonstration(self) -> Correction:
        """The trip that was just drawn wrongly, or else one that shows a mistake's zone at work."""
        task, owed, odds = self.task, self.owed, self.proof.odds
        likeliest = [int(odds.argmax())] if odds.any() else []
        shows = task.numbered(owed.finding.shows) if owed else likeliest
        corrects = sorted(shows, key=lambda k: -odds[k])[:MOST_NAMED]
        if owed and isinstance(owed.question, Trip):
            route = task.route(owed.question.start, owed.question.goal)
        else:
            zones = [task.mistakes[k - 1].zone for k in corrects]
            route = task.route(*task.pool.trip(task.example(*zones[:1])))
        descriptions = dict(zip(task.names, task.descriptions, strict=True))
        return Correction(
            lines.as_places(route),
            tuple(corrects),
            owed.drawn if owed else (),
            wording.correction(task, corrects, owed.finding.fault if owed else ""),
            wording.finding(owed.finding, descriptions) if owed else "It shows a zone at work.",
        )

    # Grading

    def mastered(self) -> bool:
        ends_right = bool(self.asked) and self.asked[-1].finding.right
        return ends_right and not self.proof.needed.any() and not self._owes_trips()

    def stuck(self) -> bool:
        """Corrections have failed too often, or no trip is left to prove a gap that was tried."""
        astray = self.corrections[0] >= max(PATIENCE, len(self._drawings(self.began)) / 3)
        unaskable = of_kind(self.task, "narrow", "avoids") & ~self.proof.testable
        failed = (self.corrections[1:] > PATIENCE).any() or self.proof.needed[unaskable].any()
        failed |= (self.proof.dodges >= DODGES).any()
        return bool(astray or failed) and not self.mastered()

    def seconds(self) -> float:
        choices = len(self.asked) - len(self._drawings())
        return super().seconds() + choices * (self.choice_seconds - self.question_seconds)

    def progress(self) -> float:
        looked_for = self.proof.odds > 0
        return float(1 - min(self.proof.needed[looked_for].mean(), 1)) if looked_for.any() else 0.0

    def understanding(self) -> float:
        """The share of corrections that did not have to be repeated, by Laplace's rule."""
        told = self.corrections[1:]
        return float((np.count_nonzero(told) + 1) / (told.sum() + 2))

    def fits(self) -> bool:
        faults = [bool(evidence.finding.fault) for evidence in self._drawings()]
        return self.mastered() or sum(faults) < max(3, len(faults) / 3)

    def mistakes(self) -> Floats:
        return self.proof.odds

    def describe(self) -> str:
        if self.mastered():
            return f"This person knows the routes, on the evidence of {len(self.asked)} answers."
        unproven = self.task.zones_of(np.flatnonzero(self.proof.needed).tolist())
        held = np.flatnonzero(self.proof.odds >= 0.25).tolist()
        return wording.description(self.task, held, len(unproven), self.fits())

    def _prove(self, proof: Proof) -> None:
        """In the belief, unseen mistakes share a half at most, and one just seen has 20 to 1."""
        self.proof, odds = proof, proof.odds
        looked_for = float(np.count_nonzero(odds))
        odds = np.where(
            odds > SUSPICION, odds**2 / SUSPICION, odds / max(SUSPICION * looked_for, 1.0)
        )
        self.belief = np.r_[1, odds[1:]] / (1 + odds.sum())

    def _due(self) -> list[Zone]:
        """The zones that are unproven in a way that no trip can test, the most doubted first."""
        proof = self.proof
        order = np.argsort(-proof.odds * self.rng(0).uniform(1, 2, len(proof.odds)))
        return self.task.zones_of(order[((proof.needed > 0) & ~proof.testable)[order]].tolist())

    def _controls(self) -> list[int]:
        """A zone with no rule to ask about too, if "slowly" would be the answer every time.

        It is the one that trips test worst.
        """
        pool, due = self.task.pool, self._due()
        needed = len(due) > 1 and all(zone.rule == "slow" for zone in due)
        rules = np.array([zone.rule for zone in self.task.zones], dtype=str)
        worth = 2 * pool.avoids.sum(axis=1) + pool.crosses[:, rules == "none"].sum(axis=1)
        best = (pool.crosses * worth[:, None]).max(axis=0)
        plain = np.flatnonzero((rules == "none") & (best > 0))
        return plain[np.argsort(best[plain], kind="stable")][: int(needed)].tolist()

    def _drawings(self, since: int = 0) -> list[Evidence]:
        return [evidence for evidence in self.asked[since:] if isinstance(evidence.question, Trip)]

    def _owes_trips(self) -> bool:
        """Drawing is what a worker must be able to do, so most answers should be drawings.

        That gives way where it would take more than one question for each zone. In a refresher
        they have shown it before, and one will do.
        """
        drawings = self._drawings()
        if self.proof.refreshing:
            return not any(drawing.finding.right for drawing in drawings)
        outnumbered = 2 * len(drawings) <= len(self.asked) < len(self.task.site.zones)
        return outnumbered or sum(drawing.finding.right for drawing in drawings) < FEWEST_TRIPS
