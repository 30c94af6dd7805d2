"""The candidates as `trace` sees them, where all equally good actions are one right answer.

What a mistaken person answers depends on how they choose among the actions that are equally good
in *their* eyes. So each candidate has up to three *variants*: it takes the first of them, the last,
or any. A variant that is never wrong is no mistake, and is dropped.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from pps_core.discrete.candidates import Candidates, distinct_rows, sparse_rows
from pps_core.discrete.task import Task
from pps_core.tutor.cache import per_task
from pps_core.tutor.discrete.habits import Floats
from pps_core.tutor.discrete.splits import around

Indexes = NDArray[np.intp]

FIRST, LAST, ANY = 0.78, 0.12, 0.1  # the prior of each way of choosing
FAINT = 0.1  # what is left of ANY in a person who often slips, whose tosses look like more slips
NEAR = 1  # moves from the place that a mistake is about, within which it is plain to see
FAR = 0.35  # the worth of a question that is asked from farther away
PLENTY = 20_000  # with this many states in which all its variants are wrong, one variant will do


@dataclass(frozen=True, eq=False)
class Variants:
    """V variants of K candidates."""

    task: Task  # its candidates are the variants; every right answer is the taught policy's action
    near: Task  # the same, but each is wrong only where that is plain to see
    taught: int  # among the variants
    owner: Indexes  # (V,) the candidate of each
    share: Floats  # (V,) of that candidate's prior
    tosses: NDArray[np.bool_]  # (V,) whether it takes any of its equally good actions
    clarity: Floats | None = None  # (R,) 1 or FAR, for each of `task.candidates.distributions`

    def spread(self, chances: Floats) -> Floats:
        """(V,): each variant's part of the (K,) chances."""
        return chances[self.owner] * self.share

    def when_noisy(self, chances: Floats) -> Floats:
        """(V,): these chances for a person who often slips. Each candidate keeps its sum."""
        less = chances * np.where(self.tosses, FAINT, 1)
        before, after = (np.bincount(self.owner, each)[self.owner] for each in (chances, less))
        return less * np.divide(before, after, out=np.ones(len(less)), where=after > 0)

    def gathered(self, chances: Floats, count: int) -> Floats:
        """(K,): the sum of the (V,) chances for each of `count` candidates."""
        return np.bincount(self.owner, chances, count).astype(np.float64, copy=False)

    def sharpened(self, chances: Floats) -> Floats:
        """(V,): with most of each candidate's chance moved to its likeliest variant."""
        cubes = chances**3
        totals, sums = (np.bincount(self.owner, each)[self.owner] for each in (chances, cubes))
        return np.divide(totals * cubes, sums, out=np.zeros(len(cubes)), where=sums > 0)


def variants(task: Task, taught: int) -> Variants:
    """The variants while one candidate is taught. With no ties they are the candidates."""
    if task.ties is None:
        return _same(task, taught)
    return _split(task, taught) if task.candidates.deterministic else _pooled(task, taught)


@per_task
def parts(task: Task, taught: int, whole: int) -> NDArray[np.bool_]:
    """(K,): the candidates whose every departure from the taught policy `whole` also makes."""
    candidates = around(task, taught)
    departures, its = candidates.departures, candidates.policy(whole)
    differs = candidates.preferred[departures.data - 1] != its[departures.indices]
    return ~np.array([each.any() for each in np.split(differs, departures.indptr[1:-1])])


def _same(task: Task, taught: int) -> Variants:
    count = len(task.candidates)
    return Variants(task, task, taught, np.arange(count), np.ones(count), np.zeros(count, bool))


@per_task
def _pooled(task: Task, taught: int) -> Variants:
    """Stochastic candidates already say how they choose, so right answers are only added up."""
    candidates, good = task.candidates, task.good_actions(taught)
    policy, states = candidates.policy(taught), np.arange(len(good))
    if not (tied := good.sum(axis=1) > 1).any():
        return _same(replace(task), taught)  # a copy, as the cache must not hold the task
    table = np.stack([candidates.table(k) for k in range(len(candidates))])
    right = (table * good).sum(axis=2)
    table *= ~good
    table[:, states, policy] = right
    actions = np.where(good[states, task.actions], policy, task.actions)
    surer = tied & (right > right[taught])  # a right answer would count for these
    table = np.where(surer[..., None], table[taught], table)
    pooled = Candidates.from_probabilities(table, taught, np.where(surer, policy, actions))
    return _same(replace(task, candidates=pooled), taught)


@per_task
def _split(task: Task, taught: int) -> Variants:
    good, policy = task.good_actions(taught), task.candidates.policy(taught)
    count = len(task.choices)
    # A row of `rows` is a distribution, its likeliest wrong action, and whether it is far away.
    rows = [np.column_stack([np.eye(count), np.arange(count), np.full(count, f)]) for f in (0, 1)]
    owner, share, tosses, where, labels = [], [], [], [], []
    for candidate in range(len(task.candidates)):
        if candidate == taught:
            found = [(1.0, task.states[:0], task.states[:0])]
        else:
            found = list(_ways(task, candidate, good, policy))
        for prior, states, answers in found:
            away = task.guide.distances(candidate, states)
            far = away > max(away.min(initial=np.inf), NEAR)
            if answers.ndim == 1:
                labels.append(answers + count * far)
            else:
                wrong = (answers * ~good[states]).argmax(axis=1)
                distinct, index = distinct_rows(np.column_stack([answers, wrong, far]))
                labels.append(index + sum(map(len, rows)))
                rows.append(distinct)
            where.append(states)
            tosses.append(answers.ndim == 2)
            owner.append(candidate)
            share.append(prior / sum(prior for prior, _, _ in found))
    table = np.concatenate(rows)
    departures = sparse_rows(where, np.concatenate(labels).astype(np.int32) + 1, len(policy))
    far, preferred = table[:, -1] > 0, table[:, -2].astype(np.intp)
    base, own = policy.astype(np.int32), owner.index(taught)
    if (departures.data <= count).all():
        whole = near = Candidates(np.eye(count), base, departures, np.arange(count), True)
    else:
        whole = Candidates(table[:, :count], base, departures, preferred, False)
        near = replace(whole, departures=departures.copy())
        near.departures.data[far[departures.data - 1]] = 0
        near.departures.eliminate_zeros()
    inner = replace(task, candidates=whole, robot=own, previous=None, values=None, ties=None)
    return Variants(
        inner,
        inner if near is whole else replace(inner, candidates=near),
        own,
        np.array(owner),
        np.array(share),
        np.array(tosses),
        np.where(far, FAR, 1.0),
    )


def _ways(
    task: Task, candidate: int, good: NDArray[np.bool_], policy: NDArray[np.integer]
) -> Iterator[tuple[float, NDArray[np.integer], NDArray]]:
    """Each variant's prior, the n states where it may be wrong, and its answers there.

    Those are (n,) actions or (n, A) probabilities.
    """
    theirs = task.good_actions(candidate)
    places = np.unique(np.flatnonzero(theirs & ~good) // good.shape[1])  # quicker than `any`
    states = places[np.isin(places, task.states, assume_unique=True)]
    theirs, good, rows = theirs[states], good[states], np.arange(len(states))
    first = task.candidates.policy(candidate)[states]
    always = np.asarray(~(theirs & good).any(axis=1))
    if always.sum() >= PLENTY:
        yield 1.0, states[always], first[always]
        return
    if len(states) and theirs.sum() == len(states):
        yield 1.0, states, first
        return
    last = theirs.shape[1] - 1 - theirs[:, ::-1].argmax(axis=1)
    for prior, actions in (FIRST, first), (LAST, last):
        if (wrong := ~good[rows, actions]).any():
            yield prior, states[wrong], actions[wrong]
    if len(states):
        answers = (theirs & ~good).astype(np.float64)
        answers[rows, policy[states]] = (theirs & good).sum(axis=1)
        yield ANY, states, answers / theirs.sum(axis=1, keepdims=True)
