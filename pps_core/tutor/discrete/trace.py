"""The default method: it traces what a person believes through every answer and demonstration."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csc_matrix

from pps_core.scene import steps_from
from pps_core.tutor.discrete import asking, wording
from pps_core.tutor.discrete.exposure import HINTED, SHOWN, Exposure, wrong_counts
from pps_core.tutor.discrete.habits import STRAYING, Floats, habits
from pps_core.tutor.discrete.method import Method
from pps_core.tutor.discrete.patience import Patience
from pps_core.tutor.discrete.posterior import SURE, Posterior
from pps_core.tutor.discrete.progress import Progress
from pps_core.tutor.discrete.readiness import Readiness
from pps_core.tutor.discrete.runs import doubt_of, doubts
from pps_core.tutor.discrete.splits import around, contrasts
from pps_core.tutor.discrete.variants import Variants, parts, variants
from pps_core.tutor.events import Explanation, Question
from pps_core.tutor.options import number

SEARCHING = 0.1  # with more chance than this of a mistake, questions seek it; with less, proof
HARD_TO_TEACH = 0.15  # below this chance of learning, a quiz comes between demonstrations
CARELESS = 0.25  # so it does above this chance of careless answers, and control questions begin
IN_A_ROW = 3  # the most demonstrations with no question between them
WORTH_SHOWING = 0.05  # the least chance of correcting something that justifies a demonstration
AS_USEFUL = 0.03  # the share of the best run's worth that `nearest` may give up
FIRST_STEP = 0.1  # the extra worth of a correction that comes at the very start of a run
WHERE_MISSED = 0.1  # that of a run which starts where the person was wrong
LIKELY = 0.1  # for a mistake held with more chance than this, a state is kept unshown
LAST_STATES = 0.5  # the share of its worth that is left to a run which would leave none
WORN = 0.1  # the share of its worth that is left to a question which has often been asked
UNFORESEEN = 0.01  # the share of a given prior that is spread over all candidates


@dataclass(eq=False, kw_only=True)
class Trace(Method):
    """Keeps a `Posterior` to choose with, and a `Readiness` to judge by. Both are over `Variants`.

    Weakness: a rare mistake that no candidate describes is found only if a question falls on it.
    """

    risk: float = 0.02  # the chance of a remaining mistake at which a person has mastered the task
    nearest: bool = False  # of equally useful runs, take the one nearest to where the last ended

    def __post_init__(self) -> None:
        super().__post_init__()
        number("risk", self.risk, 0.001, 0.5)
        self.check_nearest(self.nearest)
        self.shown_after: tuple[int, ...] = ()  # how many answers came before each demonstration
        self._begin(self.belief, np.zeros(len(self.belief)))

    def answer(self, state: int, action: int) -> None:
        meant, good = int(self.runs.policy[state]), self.task.equally_good(self.taught, state)
        if right := action in good:
            posterior, ratios = self.posterior.answered(state, meant, good)
            if state in self.exposure.levels:
                ratios[:, ~self.exposure.counted(state)] = 1
            self.patience: Patience = self.patience.answered(state)
        else:
            posterior, ratios = self.posterior.answered(state, action, (action,))
            blame = self._gathered(posterior.held * (ratios.max(axis=0) > 1))
            self.patience = self.patience.erred(state, np.flatnonzero(blame > 0.5).tolist())
        self.readiness: Readiness = self.readiness.answered(ratios)
        alike = self.task.guide.look_alikes(self.runs.policy, [state])
        self.exposure: Exposure = self.exposure.answered(state, right).raised(alike, HINTED)
        self._believe(posterior)
        doubt = self._unproven()
        self.proven = right and max(self._mistaken(), float(doubt.sum())) <= self.risk
        self.headway: Progress = self.headway.after(self._odds(), doubt[:STRAYING].sum())
        super().answer(state, action)

    def show(self, explanation: Explanation) -> None:
        doubt = doubt_of(self.posterior.candidates, explanation)
        self._believe(self.posterior.watched(explanation.states, doubt, self.variants.taught))
        self.unrefuted: Floats = self.unrefuted * (1 - self.posterior.learning * doubt)
        self.patience = self.patience.watched(self.variants.owner[doubt > 0].tolist())
        self._expose(explanation)
        self.shown_after += (len(self.asked),)
        super().show(explanation)

    def teach(self, candidate: int) -> None:
        before, held, changed = self.posterior, self.mistakes(), candidate != self.taught
        super().teach(candidate)
        if changed:
            count = len(self.belief)
            unchecked = _independent(np.full(count, 1 / count), self.taught)
            self._begin(self.belief, np.maximum(held, unchecked))
            self._believe(self.posterior.with_habits_of(before))

    def renew(self) -> None:
        self.patience = Patience()

    def question_scores(self) -> Floats:
        posterior, kinds = self.posterior, asking.questions(self.task, self.taught)
        if self._careless() > CARELESS and len(self.asked) % 2:
            return kinds.control_scores(asking.controlling(posterior), posterior, self._contrasts())
        if self._mistaken() > SEARCHING:
            aim = asking.finding(self.variants, posterior)
        else:
            aim = asking.proving(posterior, self.readiness.odds, self._unproven())
        scores = kinds.scores(aim, posterior, self.exposure)
        scores[kinds.row_of[list(self.patience.worn)]] *= WORN
        return scores

    def choose_demonstration(self) -> Explanation:
        """The run that corrects most: what the person believes, and what they may turn to next."""
        shares = self.variants.sharpened(self.believed * self.posterior.wrong) + self.unrefuted
        worth = self._corrections(shares, self.horizon)
        if self.task.guide.by_rules:
            self._hold_back(worth)
        unit = np.abs(worth).max() or 1.0
        if self.nearest and self.shown:
            useful = worth >= worth.max() - AS_USEFUL * abs(worth.max())
            run = self.best_run(np.where(useful, -self._distances(), -np.inf))
        else:
            missed = [s for s in self.patience.missed if self.exposure.levels[s] == HINTED]
            worth[self.rows(missed)] *= 1 + WHERE_MISSED * self.task.guide.by_places
            run = self.best_run((worth + FIRST_STEP * self._corrections(shares, 1)) / unit)
        near = around(self.variants.near, self.variants.taught)
        corrected = self._gathered(self.posterior.held * doubt_of(near, run))
        strayed = self.posterior.strayed[np.isin(self.posterior.ideas.states, run.states)]
        reason = wording.reason(self.task, corrected, strayed.sum())
        return replace(run, reason=reason, corrects=wording.foremost(corrected))

    def choose_step(self) -> type[Question] | type[Explanation] | None:
        """Whichever corrects a mistake sooner: showing now, or asking until one is found.

        If the best run meets a mistake with probability g and the best question exposes one with
        probability m, then a correction costs T_show / g one way, and T_ask / m + T_show the other.
        """
        if self.proven or self.stuck():
            return None
        if self._owes_a_question():
            return Question
        posterior = self.posterior
        meets = min(self._corrections(posterior.held, self.horizon).max(), 1.0)
        strayed = posterior.strayed.max(initial=0.0)
        exposes = min(max((self._contrasts() @ posterior.held).max(), strayed), 1.0)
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

    def stuck(self) -> bool:
        return not self.proven and self.patience.spent(self.fits())

    def progress(self) -> float:
        return 1.0 if self.proven else min(self.headway.done, 0.99)

    def mistakes(self) -> Floats:
        return self._gathered(self.posterior.held)

    def describe(self) -> str:
        judged = len(self.asked), self.proven, self.fits()
        words = wording.description(self.task, self.posterior, self.mistakes(), *judged)
        return f"{words} {wording.STUCK}" if self.stuck() else words

    def _begin(self, belief: Floats, held: Floats) -> None:
        """Start from a (K,) belief, with each mistake at least as probable as in `held`."""
        self.variants: Variants = variants(self.task, self.taught)
        task, taught = self.variants.task, self.variants.taught
        given = (1 - UNFORESEEN) * belief + UNFORESEEN / len(belief)
        one = self.variants.spread(given)
        one[taught] += np.delete(given, self.variants.owner).sum()  # those that are never wrong
        several = np.maximum(_independent(one, taught), self.variants.spread(held))
        for whole in np.flatnonzero(given[self.variants.owner] > max(0.1, 1.5 / len(given))):
            several = np.maximum(several, one[whole] * parts(task, taught, int(whole)))
        wrong, noisy = wrong_counts(task, taught) > 0, habits(len(task.choices)).noisy[:, None]
        one, several = (np.where(noisy, self.variants.when_noisy(p), p) for p in (one, several))
        self._believe(Posterior.start(around(task, taught), wrong, one, several))
        self.readiness = Readiness.start(self.posterior)
        believed = self.belief / self.belief[self.taught]
        exposed = asking.exposed(self.task, self.taught)
        self.headway = Progress.start(self.risk, self._odds(), believed, exposed)
        self.patience = Patience()
        self.exposure = Exposure.start(task, taught)
        for run in self.shown:
            self._expose(run)
        self.unrefuted = wrong * self.variants.share  # (V,) what runs have left of each mistake
        self.unrefuted /= self.unrefuted.sum() or 1
        self.proven = False

    def _believe(self, posterior: Posterior) -> None:
        self.posterior, self.believed = posterior, posterior.belief(self.variants.taught)
        self.belief = self.variants.gathered(self.believed, len(self.task.names))

    def _gathered(self, held: Floats) -> Floats:
        """(K,): the chance of each mistake, from those of its variants."""
        return np.minimum(self.variants.gathered(held, len(self.task.names)), SURE)

    def _expose(self, run: Explanation) -> None:
        pairs = zip(run.states, run.actions, strict=True)
        shown = [s for s, action in pairs if action in self.task.equally_good(self.taught, s)]
        alike = self.task.guide.look_alikes(self.runs.policy, shown)
        self.exposure = self.exposure.raised(shown, SHOWN).raised(alike, HINTED)

    def _hold_back(self, worth: Floats) -> None:
        """Leave a state in which a likely mistake can be tested, where copying cannot help."""
        for variant in np.flatnonzero(self.posterior.held > LIKELY).tolist():
            if last := self.exposure.last_unshown(variant, self.horizon):
                rows = np.flatnonzero(worth > 0)
                whole = np.isin(self.runs.steps[rows], last).sum(axis=1) == len(last)
                worth[rows[whole]] *= LAST_STATES

    def _contrasts(self) -> csc_matrix:
        return contrasts(self.variants.task, self.variants.taught)

    def _odds(self) -> Floats:
        """(K,): what answers have left of each mistake."""
        odds = self.posterior.styles @ self.readiness.odds
        return self.variants.gathered(odds, len(self.task.names))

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
        return float(self.believed[self.posterior.wrong].sum())

    def _unproven(self) -> Floats:
        return self.readiness.doubt(self.posterior, len(self.task.states))

    def _corrections(self, weights: Floats, steps: int) -> Floats:
        """(N,): the weight of the mistakes that each run contradicts, an own idea included."""
        worth = doubts(self.variants.near, self.variants.taught, steps, 0.0) @ weights
        worth[self.rows(self.posterior.ideas.states)] += self.posterior.strayed
        return worth

    def _distances(self) -> Floats:
        """(N,): the moves from the end of the last run to each start."""
        layout = self.task.layout
        assert layout is not None
        columns, rows = layout.cells[self.task.states].T
        moves = steps_from(layout.drivable, *layout.cells[self.shown[-1].end])[rows, columns]
        return np.minimum(moves, layout.drivable.size)


def _independent(belief: Floats, taught: int) -> Floats:
    """(K,): independent mistakes in the proportions of `belief`, and as likely to be all absent."""
    return -np.expm1(np.log(belief[taught]) * belief / ((1 - belief[taught]) or 1.0))
