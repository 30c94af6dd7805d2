"""How good a question each state makes for `trace`."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_matrix
from scipy.special import entr

from pps_core.discrete.candidates import distinct_rows
from pps_core.discrete.task import Task
from pps_core.tutor.cache import per_task
from pps_core.tutor.discrete.exposure import FRESH, Exposure
from pps_core.tutor.discrete.habits import Floats
from pps_core.tutor.discrete.posterior import Posterior
from pps_core.tutor.discrete.splits import blur, contrasts, information, refilled, splits
from pps_core.tutor.discrete.variants import Variants, variants

SIDE_ISSUE = 0.1  # while seeking, what an own idea is worth beside a mistake
NOISES = np.array([0.05, 0.15, 0.3, 0.6])  # the levels for which questions are scored


@dataclass(frozen=True, eq=False)
class Aim:
    """What the next question is for."""

    styles: Floats  # (Y,) the styles of answering that matter
    sought: Floats  # (V,) the worth of testing each mistake
    again: Floats  # (n,) that of asking again in each of `ideas.states`
    unmet: float  # that of a state which has not been met
    most: Floats | None = None  # (G,) what each split is worth at most


@dataclass(frozen=True, eq=False)
class Questions:
    """The kinds of question: states that split the variants alike, with the same right answers."""

    row_of: NDArray[np.intp]  # (S,) where each state stands in task.states
    of_state: NDArray[np.intp]  # (N,) the kind of each of those
    split: NDArray[np.intp]  # of each kind
    right: NDArray[np.intp]  # of each kind: a row of `answers`
    answers: Floats  # (C, A) 1 for each right action
    plain: csc_matrix  # (G, V) the `contrasts`, but less where a mistake is not plain to see

    def scores(self, aim: Aim, posterior: Posterior, exposure: Exposure) -> Floats:
        """(N,). A state that has been met is worth only what memory could not answer."""
        met, levels = exposure.arrays
        rows = self.row_of[met]
        met_splits, left = self.split[self.of_state[rows]], np.zeros(len(rows))
        for floor in np.flatnonzero(np.bincount(exposure.floors)).tolist():
            if floor != FRESH:
                worth = self.plain @ (aim.sought * (exposure.floors == floor))
                left += worth[met_splits] * (levels <= floor)
        by_split = self.plain @ aim.sought
        if aim.most is not None:
            by_split, left = np.minimum(by_split, aim.most), np.minimum(left, aim.most[met_splits])
        return self._spread(aim, posterior, by_split, rows, left)

    def control_scores(self, aim: Aim, posterior: Posterior, table: csc_matrix) -> Floats:
        """(N,): highest where none of the mistakes `sought` bears, by the (G, V) `table`."""
        by_split = np.exp(-(table @ aim.sought))
        return self._spread(aim, posterior, by_split, self.of_state[:0], by_split[:0])

    def _spread(
        self, aim: Aim, posterior: Posterior, by_split: Floats, rows: NDArray, own: Floats
    ) -> Floats:
        """From the worth of each split, but for `rows`, which have their `own`."""
        # A right answer proves little if it is on someone's favourite button, or one of several.
        power = (1 - self.answers @ (aim.styles @ posterior.habits.lapses))[self.right]
        fresh = (by_split[self.split] + aim.unmet) * power
        unit = max(fresh.max(), aim.again.max(initial=0.0)) or 1.0
        scores = (fresh / unit).take(self.of_state)
        scores[rows] = (own + aim.unmet) * power[self.of_state[rows]] / unit
        rows = self.row_of[posterior.ideas.states]
        scores[rows] += (aim.again - aim.unmet) * power[self.of_state[rows]] / unit
        return scores


@per_task
def questions(task: Task, taught: int) -> Questions:
    split = variants(task, taught)
    table, plain = splits(split.task, split.taught), contrasts(split.task, split.taught)
    if split.clarity is not None:
        plain = refilled(plain, plain.data * split.clarity[table.departures.data - 1])
    answers, right = np.eye(len(task.choices)), task.candidates.policy(taught)[task.states]
    if task.ties is not None:
        answers, right = distinct_rows(task.good_actions(taught)[task.states])
    count = len(answers)
    kinds, of_state = np.unique(table.of_state * count + right, return_inverse=True)
    row_of = task.states.searchsorted(np.arange(len(task.candidates.base)))
    return Questions(row_of, of_state, kinds // count, kinds % count, answers, plain)


@per_task
def exposed(task: Task, taught: int) -> Floats:
    """(K,): the chance that its best question exposes each mistake, in its hardest variant."""
    split = variants(task, taught)
    best = contrasts(split.task, split.taught).max(axis=0).toarray().ravel()
    chances = np.ones(len(task.candidates))
    np.minimum.at(chances, split.owner, best)
    return chances


def finding(split: Variants, posterior: Posterior) -> Aim:
    """To learn most about which mistake is held."""
    style, styles = posterior.habits, posterior.styles
    noise = NOISES[np.abs(NOISES - (1 - styles @ style.attention)).argmin()]
    gain = information(split.task, split.taught, noise, posterior.alone, posterior.hazards)
    # Two mistakes that are both certain leave an answer open, yet it tells nothing.
    uncertain = np.maximum(posterior.held, posterior.alone)
    worth = _yes_or_no(np.concatenate([uncertain, posterior.strayed]), noise, style.lapses.shape[1])
    sought, again = worth[: len(uncertain)], SIDE_ISSUE * worth[len(uncertain) :]
    return Aim(styles, sought, again, SIDE_ISSUE * float(styles @ style.stray), gain)


def proving(posterior: Posterior, odds: Floats, unproven: Floats) -> Aim:
    """To rule out most by a right answer, given the (Y, V) odds and the (Y,) doubt that is left."""
    sought = posterior.styles @ odds + posterior.held
    unmet = float(posterior.styles @ posterior.habits.stray)
    return Aim(unproven / (unproven.sum() or 1.0), sought, posterior.strayed, unmet)


def controlling(posterior: Posterior) -> Aim:
    """To tell carelessness from a mistake."""
    careless = posterior.styles * posterior.habits.careless
    return Aim(careless / careless.sum(), posterior.held, 0 * posterior.strayed, 0.0)


def _yes_or_no(chance: Floats, noise: float, n_actions: int) -> Floats:
    """The information in an answer that turns on one thing, which is true with this chance."""
    count = max(n_actions, 2)
    yes, miss = blur(chance, noise, count), noise / count
    hit = 1 - noise + miss
    return entr(yes) + entr(hit + miss - yes) - (entr(hit) + entr(miss))
