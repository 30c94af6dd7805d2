"""How the candidates would answer every question, without a candidates x states table.

States that divide the candidates in the same way ask the same question, so they form one *split*.
A large site has far fewer splits than states, and few candidates depart from the robot in each.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_matrix, csr_matrix

from pps_core.discrete.candidates import Candidates
from pps_core.discrete.task import Task
from pps_core.tutor.cache import per_task
from pps_core.tutor.discrete.habits import Floats


@dataclass(frozen=True, eq=False)
class Splits:
    """The G distinct questions among a task's N states, each as one of its states poses it.

    The sparse tables are stored by candidate, so a product skips the many empty rows.
    """

    of_state: NDArray[np.intp]  # (N,) the split of each of task.states
    base: NDArray[np.integer]  # (G,) the taught policy's distribution
    departures: csc_matrix  # (G, K) 1 + the distribution, where it is not the taught policy's
    base_answers: Floats  # (A, G) the taught policy's action probabilities
    other_answers: csc_matrix  # (A * G, K) those of the candidates that depart from it


@per_task
def around(task: Task, taught: int) -> Candidates:
    """The task's candidates, as departures from the one being taught."""
    return task.candidates.around(taught)


@per_task
def splits(task: Task, taught: int) -> Splits:
    """Merge the states that split the candidates alike."""
    candidates = around(task, taught)
    of_state = _group(candidates, task.states)
    examples = task.states[np.unique(of_state, return_index=True)[1]]
    departures = candidates.by_state[:, examples].T.tocsc()
    entries = csr_matrix(candidates.distributions)[departures.data - 1]
    rows = entries.indices * len(examples) + np.repeat(departures.indices, np.diff(entries.indptr))
    shape = len(task.choices) * len(examples), len(candidates)
    others = csc_matrix((entries.data, rows, entries.indptr[departures.indptr]), shape=shape)
    base = candidates.base[examples]
    base_answers = np.ascontiguousarray(candidates.distributions[base].T)
    return Splits(of_state, base, departures, base_answers, others)


@per_task
def contrasts(task: Task, taught: int) -> csc_matrix:
    """(G, K): the total variation between a candidate's answer and the taught policy's."""
    table = splits(task, taught)
    departures = table.departures
    if task.candidates.deterministic:
        return refilled(departures, np.ones(departures.nnz))
    base = table.base[departures.indices]
    gaps = (np.abs(p[departures.data - 1] - p[base]) for p in task.candidates.distributions.T)
    return refilled(departures, sum(gaps, np.zeros(departures.nnz)) / 2)


def information(
    task: Task, taught: int, noise: float, belief: Floats, hazards: Floats | None = None
) -> Floats:
    """(G,): I(h; a) = H(a) - H(a|h), for the answer a of a person who goes by the candidate h.

    Args:
        noise: The share of answers that are drawn uniformly instead.
        belief: (K,) the probability that h is each candidate.
        hazards: (K,) given if `belief` sums to less than 1. The rest is a person who holds each
            candidate with probability 1 - exp(-hazard), and goes by one that departs, if any does.
    """
    table = splits(task, taught)
    answers = (table.other_answers @ belief).reshape(table.base_answers.shape)
    if hazards is not None:
        pulls = (table.other_answers @ hazards).reshape(answers.shape)
        total = pulls.sum(axis=0) + 1e-300
        per_hazard = (belief.sum() - 1) * np.expm1(-total) / total
        pulls *= per_hazard
        answers += pulls
    answers += (1 - answers.sum(axis=0)) * table.base_answers
    spread = entropy(blur(answers, noise, len(answers)))
    base, change = _own_entropies(task, taught, noise)
    if task.candidates.deterministic:
        return spread - base
    several = 0.0 if hazards is None else per_hazard * (change @ hazards)
    return spread - (base + change @ belief + several)


def blur(probabilities: Floats, noise: float, n_actions: int) -> Floats:
    """Action probabilities when a share `noise` of all actions is drawn uniformly instead."""
    return (1 - noise) * probabilities + noise / n_actions


def entropy(probabilities: Floats) -> Floats:
    """In nats, along the first axis."""
    logs = np.abs(probabilities) + 1e-300  # rounding may leave a probability just below 0
    return -np.einsum("a...,a...->...", probabilities, np.log(logs, out=logs))


def refilled(table: csc_matrix, values: Floats) -> csc_matrix:
    """A sparse table with other values in the same places."""
    return csc_matrix((values, table.indices, table.indptr), shape=table.shape)


def _group(candidates: Candidates, states: NDArray[np.integer]) -> NDArray[np.intp]:
    columns, base, labels = candidates.by_state, candidates.base, candidates.by_state.data
    if candidates.deterministic:
        # Only who agrees with whom matters, so name each action after a candidate that takes it.
        where = np.repeat(np.arange(len(base), dtype=np.int32), np.diff(columns.indptr))
        takers = np.empty((len(base), len(candidates.distributions) + 1), dtype=np.int32)
        takers[where, labels] = columns.indices
        base, labels = np.zeros_like(base), takers[where, labels]
    starts, bases = columns.indptr.tolist(), base.tolist()
    seen: dict[tuple[int, bytes, bytes], int] = {}
    of_state = np.empty(len(states), dtype=np.intp)
    for place, state in enumerate(states.tolist()):
        span = slice(starts[state], starts[state + 1])
        signature = bases[state], columns.indices[span].tobytes(), labels[span].tobytes()
        of_state[place] = seen.setdefault(signature, len(seen))
    return of_state


@per_task
def _own_entropies(task: Task, taught: int, noise: float) -> tuple[Floats, csc_matrix]:
    """H(a|h): (G,) for the taught policy, and (G, K) how each candidate's differs from that."""
    table = splits(task, taught)
    own = entropy(blur(task.candidates.distributions.T, noise, len(task.choices)))
    base, departures = own[table.base], table.departures
    if task.candidates.deterministic:  # all are as certain
        return base, csc_matrix(departures.shape)
    change = own[departures.data - 1] - base[departures.indices]
    return base, refilled(departures, change)
