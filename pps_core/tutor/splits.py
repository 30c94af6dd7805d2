"""How the candidates would answer every question, without a candidates x states table.

States in which every candidate acts alike ask the same question, so they form one *split*.
A large site has far fewer splits than states, and few candidates depart from the base in each.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix, vstack
from scipy.special import entr

from pps_core.task import Task
from pps_core.tutor.cache import per_task


@dataclass(frozen=True, eq=False)
class Splits:
    """The G distinct questions among a task's N states."""

    of_state: NDArray[np.intp]  # (N,) the split of each of task.states
    base: NDArray[np.integer]  # (G,) the base policy's distribution
    departures: csr_matrix  # (G, K) 1 + the distribution, where it is not the base's
    base_answers: NDArray[np.float64]  # (A, G) the base policy's action probabilities
    other_answers: csr_matrix  # (A * G, K) those of the candidates that depart from it

    def answers(self, weights: NDArray[np.float64]) -> NDArray[np.float64]:
        """(A, G): the sum over candidates k of `weights[k]` pi_k(a|s)."""
        departed = (self.other_answers @ weights).reshape(self.base_answers.shape)
        return departed + np.maximum(weights.sum() - departed.sum(axis=0), 0) * self.base_answers


@per_task
def splits(task: Task) -> Splits:
    """Merge the states that split the candidates alike."""
    candidates = task.candidates
    columns = candidates.by_state
    starts, base = columns.indptr.tolist(), candidates.base.tolist()
    seen: dict[tuple[int, bytes, bytes], int] = {}
    of_state = np.empty(len(task.states), dtype=np.intp)
    for place, state in enumerate(task.states.tolist()):
        span = slice(starts[state], starts[state + 1])
        signature = base[state], columns.indices[span].tobytes(), columns.data[span].tobytes()
        of_state[place] = seen.setdefault(signature, len(seen))
    seen.clear()
    examples = task.states[np.unique(of_state, return_index=True)[1]]
    departures = columns[:, examples].T
    by_action = []
    for chances in candidates.distributions.T:
        block = departures.astype(np.float64)
        block.data = chances[departures.data - 1]
        block.eliminate_zeros()
        by_action.append(block)
    followed = candidates.base[examples]
    base_answers = np.ascontiguousarray(candidates.distributions[followed].T)
    return Splits(of_state, followed, departures, base_answers, vstack(by_action, format="csr"))


def blur(probabilities: NDArray[np.float64], noise: float, n_actions: int) -> NDArray[np.float64]:
    """Action probabilities when a share `noise` of all actions is drawn uniformly instead."""
    return (1 - noise) * probabilities + noise / n_actions


def answer_entropy(task: Task, belief: NDArray[np.float64], noise: float) -> NDArray[np.float64]:
    """(G,): H(a), the entropy of the answer of a person who draws a candidate from `belief`."""
    return entr(blur(splits(task).answers(belief), noise, len(task.choices))).sum(axis=0)


def own_entropy(task: Task, belief: NDArray[np.float64], noise: float) -> NDArray[np.float64]:
    """(G,): H(a|h), the part of that entropy which is left when the candidate h is known."""
    candidates, table = task.candidates, splits(task)
    if candidates.deterministic:
        spread = entr(blur(candidates.distributions[0], noise, len(task.choices))).sum()
        return np.full(len(table.base), spread)
    base, change = _entropies(task, noise)
    return base + change @ belief


@per_task
def _entropies(task: Task, noise: float) -> tuple[NDArray[np.float64], csr_matrix]:
    table = splits(task)
    entropy = entr(blur(task.candidates.distributions, noise, len(task.choices))).sum(axis=1)
    base, change = entropy[table.base], table.departures.astype(np.float64)
    change.data = entropy[table.departures.data - 1] - np.repeat(base, np.diff(change.indptr))
    return base, change
