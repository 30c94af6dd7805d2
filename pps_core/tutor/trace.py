"""The default method: it traces what a person believes through every answer and demonstration."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import entr

from pps_core.errors import InputError
from pps_core.scene import steps_from
from pps_core.tutor import wording
from pps_core.tutor.events import Explanation, Question
from pps_core.tutor.habits import Floats
from pps_core.tutor.method import Method
from pps_core.tutor.mistakes import kinds_of_question, parts, wrong_candidates
from pps_core.tutor.options import number, switch
from pps_core.tutor.posterior import Posterior
from pps_core.tutor.readiness import Readiness
from pps_core.tutor.runs import doubt_of, doubts
from pps_core.tutor.splits import around, blur, contrasts, information

SEARCHING = 0.1  # with more chance than this of a mistake, questions seek it; with less, proof
SIDE_ISSUE = 0.1  # while seeking, what an own idea is worth beside a mistake
HARD_TO_TEACH = 0.15  # below this chance of learning, a quiz comes between demonstrations
CARELESS = 0.25  # so it does above this chance of careless answers, and control questions begin
IN_A_ROW = 3  # the most demonstrations with no question between them
NOISES = np.array([0.05, 0.15, 0.3, 0.6])  # the levels for which questions are scored
WORTH_SHOWING = 0.05  # the least chance of correcting something that justifies a demonstration
AS_USEFUL = 0.03  # the share of the best run's worth that `nearest` may give up
FIRST_STEP = 0.1  # the extra worth of a correction that comes at the very start of a run
UNFORESEEN = 0.01  # the share of a given prior that is spread over all candidates


@dataclass(eq=False, kw_only=True)
class Trace(Method):
    """Keeps a `Posterior` to choose with, and a `Readiness` to judge by.

    Weakness: a rare mistake that no candidate describes is found only if a question falls on it.
    """

    risk: float = 0.02  # the chance of a remaining mistake at which a person has mastered the task
    nearest: bool = False  # of equally useful runs, take the one nearest to where the last ended

    def __post_init__(self) -> None:
        super().__post_init__()
        number("risk", self.risk, 0.001, 0.5)
        if switch("nearest", self.nearest) and self.task.view.layout is None:
            raise InputError("nearest needs a task with a floor, and this one has none")
        self.shown_after: tuple[int, ...] = ()  # how many answers came before each demonstration
        self._begin(self.belief, np.zeros(len(self.belief)))

    def answer(self, state: int, action: int) -> None:
        posterior, ratios = self.posterior.answered(state, action)
        self.readiness: Readiness = self.readiness.answered(ratios)
        self._believe(posterior)
        self.proven = self._mistaken() <= self.risk and self._unproven().sum() <= self.risk
        super().answer(state, action)

    def show(self, explanation: Explanation) -> None:
        doubt = doubt_of(self.posterior.candidates, explanation)
        self._believe(self.posterior.watched(explanation.states, doubt, self.taught))
        self.unrefuted: Floats = self.unrefuted * (1 - self.posterior.learning * doubt)
        self.shown_after += (len(self.asked),)
        super().show(explanation)

    def teach(self, candidate: int) -> None:
        before, changed = self.posterior, candidate != self.taught
        super().teach(candidate)
        if changed:
            count = len(self.belief)
            unchecked = _independent(np.full(count, 1 / count), self.taught)
            self._begin(self.belief, np.maximum(before.held, unchecked))
            self._believe(self.posterior.with_habits_of(before))

    def question_scores(self) -> Floats:
        posterior, style = self.posterior, self.posterior.habits
        table = contrasts(self.task, self.taught)
        if self._careless() > CARELESS and len(self.asked) % 2:
            # A control question, on which no likely mistake bears, tells carelessness from one.
            weights = posterior.styles * style.careless / self._careless()
            by_split = np.exp(-(table @ posterior.held))
            again, unmet = 0 * posterior.strayed, 0.0
        elif self._mistaken() > SEARCHING:
            weights = posterior.styles
            noise = NOISES[np.abs(NOISES - (1 - weights @ style.attention)).argmin()]
            gain = information(self.task, self.taught, noise, posterior.alone, posterior.hazards)
            # Two mistakes that are both certain leave an answer open, yet it tells nothing.
            uncertain = np.maximum(posterior.held, posterior.alone)
            worth = self._yes_or_no(np.concatenate([uncertain, posterior.strayed]), noise)
            by_split = np.minimum(gain, table @ worth[: len(uncertain)])
            again = SIDE_ISSUE * worth[len(uncertain) :]
            unmet = SIDE_ISSUE * float(posterior.styles @ style.stray)
        else:
            weights = self._unproven()
            weights = weights / (weights.sum() or 1.0)
            by_split = table @ (posterior.styles @ self.readiness.odds + posterior.held)
            again, unmet = posterior.strayed, float(posterior.styles @ style.stray)
        # A right answer on someone's favourite button proves little.
        split, action, of_state = kinds_of_question(self.task, self.taught)
        power = (1 - weights @ style.lapses)[action]
        fresh = (by_split[split] + unmet) * power
        rows = self.rows(posterior.ideas.states)
        repeated = (by_split[split[of_state[rows]]] + again) * power[of_state[rows]]
        unit = max(fresh.max(), repeated.max(initial=0.0)) or 1.0
        scores = (fresh / unit).take(of_state)
        scores[rows] = repeated / unit
        return scores

    def choose_demonstration(self) -> Explanation:
        """The run that corrects most: what the person believes, and what they may turn to next."""
        shares = self.belief * self.posterior.wrong + self.unrefuted
        worth = self._corrections(shares, self.horizon)
        unit = np.abs(worth).max() or 1.0
        if self.nearest and self.shown:
            useful = worth >= worth.max() - AS_USEFUL * abs(worth.max())
            run = self.best_run(np.where(useful, -self._distances(), -np.inf))
        else:
            run = self.best_run((worth + FIRST_STEP * self._corrections(shares, 1)) / unit)
        corrected = self.posterior.held * doubt_of(self.posterior.candidates, run)
        strayed = self.posterior.strayed[np.isin(self.posterior.ideas.states, run.states)]
        reason = wording.reason(self.task, corrected, strayed.sum())
        return replace(run, reason=reason, corrects=wording.foremost(corrected))

    def choose_step(self) -> type[Question] | type[Explanation] | None:
        """Whichever corrects a mistake sooner: showing now, or asking until one is found.

        If the best run meets a mistake with probability g and the best question exposes one with
        probability m, then a correction costs T_show / g one way, and T_ask / m + T_show the other.
        """
        if self.proven:
            return None
        if self._owes_a_question():
            return Question
        posterior = self.posterior
        meets = min(self._corrections(posterior.held, self.horizon).max(), 1.0)
        strayed = posterior.strayed.max(initial=0.0)
        exposes = min(max((contrasts(self.task, self.taught) @ posterior.held).max(), strayed), 1.0)
        exposes *= posterior.styles @ posterior.habits.attention
        wasted = (1 - meets) * self.demonstration_seconds
        sooner = wasted * exposes <= meets * self.question_seconds
        return Explanation if sooner and meets >= WORTH_SHOWING else Question

    def mastered(self) -> bool:
        return self.proven

    def understanding(self) -> float:
        return self.posterior.learning

    def fits(self) -> bool:
        style = self.posterior.habits
        outside = self.posterior.styles[(style.stray > 0) | style.careless].sum()
        return self.proven or bool(outside < 0.9)

    def mistakes(self) -> Floats:
        return self.posterior.held

    def describe(self) -> str:
        return wording.description(
            self.task, self.posterior, len(self.asked), self.proven, self.fits()
        )

    def _begin(self, belief: Floats, held: Floats) -> None:
        """Start from a (K,) belief, with each mistake at least as probable as in `held`."""
        one = (1 - UNFORESEEN) * belief + UNFORESEEN / len(belief)
        several = np.maximum(_independent(one, self.taught), held)
        for whole in np.flatnonzero(one > max(0.1, 1.5 / len(one))).tolist():
            several = np.maximum(several, one[whole] * parts(self.task, self.taught, whole))
        wrong = wrong_candidates(self.task, self.taught)
        self._believe(Posterior.start(around(self.task, self.taught), wrong, one, several))
        self.readiness = Readiness.start(self.posterior)
        self.unrefuted = wrong / (wrong.sum() or 1)  # (K,) what runs have left of each mistake
        self.proven = False

    def _believe(self, posterior: Posterior) -> None:
        self.posterior, self.belief = posterior, posterior.belief(self.taught)

    def _owes_a_question(self) -> bool:
        """Only answers tell whether showing helps, so it never goes on unchecked."""
        since = [len(self.asked) - count for count in self.shown_after[-IN_A_ROW:]]
        in_vain = self.posterior.learning < HARD_TO_TEACH or self._careless() > CARELESS
        if in_vain and since and since[-1] < self.quiz_size:
            return True
        return since == [0] * IN_A_ROW

    def _careless(self) -> float:
        return float(self.posterior.styles @ self.posterior.habits.careless)

    def _mistaken(self) -> float:
        return float(self.belief[self.posterior.wrong].sum())

    def _unproven(self) -> Floats:
        return self.readiness.doubt(self.posterior, len(self.task.states))

    def _corrections(self, weights: Floats, steps: int) -> Floats:
        """(N,): the weight of the mistakes that each run contradicts, an own idea included."""
        worth = doubts(self.task, self.taught, steps, 0.0) @ weights
        worth[self.rows(self.posterior.ideas.states)] += self.posterior.strayed
        return worth

    def _yes_or_no(self, chance: Floats, noise: float) -> Floats:
        """The information in an answer that turns on one thing, which is true with this chance."""
        count = max(len(self.task.choices), 2)
        yes, miss = blur(chance, noise, count), noise / count
        hit = 1 - noise + miss
        return entr(yes) + entr(hit + miss - yes) - (entr(hit) + entr(miss))

    def _distances(self) -> Floats:
        """(N,): the moves from the end of the last run to each start."""
        layout = self.task.view.layout
        assert layout is not None
        columns, rows = layout.cells[self.task.states].T
        moves = steps_from(layout.drivable, *layout.cells[self.shown[-1].end])[rows, columns]
        return np.minimum(moves, layout.drivable.size)


def _independent(belief: Floats, taught: int) -> Floats:
    """(K,): independent mistakes in the proportions of `belief`, and as likely to be all absent."""
    return -np.expm1(np.log(belief[taught]) * belief / ((1 - belief[taught]) or 1.0))
