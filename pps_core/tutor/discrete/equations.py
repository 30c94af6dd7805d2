"""Eqs. 1-6 of Qian, Huang and Unhelkar, "PPS: Personalized Policy Summarization" (2024).

b is the (K,) belief over the candidates pi_1 ... pi_K, and pi_R the one being taught.
"""

from collections.abc import Iterable

import numpy as np
from scipy.special import entr

from pps_core.discrete.task import Task
from pps_core.tutor.discrete.habits import Floats
from pps_core.tutor.discrete.runs import doubts
from pps_core.tutor.discrete.splits import blur, information, splits


def conditioned(
    task: Task, b: Floats, pairs: Iterable[tuple[int, int]], smoothing: float
) -> Floats:
    """Bayes' rule: Pr(pi_i | s, a) = lambda pi_i(a|s) b(pi_i), for each pair (s, a) in turn.

    A pair that every candidate still in question rules out is ignored.
    """
    for state, action in pairs:
        chances = task.candidates.probabilities(state)[:, action]
        joint = b * blur(chances, smoothing, len(task.choices))
        if joint.any():
            b = joint / joint.sum()
    return b


def conditional_entropy(task: Task, b: Floats, smoothing: float) -> Floats:
    """Eq. 1, for each of `task.states`: s_q = argmin_s H(h | a_U; s), with h ~ b, a_U ~ pi_h(s).

    H(h | a_U) = H(h) - I(h; a_U), and states that split the candidates alike share one value.
    """
    by_split = entr(b).sum() - information(task, task.robot, smoothing, b)
    return by_split[splits(task, task.robot).of_state]


def measurement(posterior: Floats, rng: np.random.Generator) -> int:
    """Eq. 2: z = argmax_h Pr(h | s_q1, a_U1, ..., s_qn, a_Un). Ties are drawn at random."""
    return int(rng.choice(np.flatnonzero(posterior >= posterior.max() * (1 - 1e-9))))


def concentration(b: Floats, m: float) -> Floats:
    """Eq. 3: alpha_i = m b(pi_i) + 1."""
    return m * b + 1


def map_belief(alpha: Floats, z: int) -> Floats:
    """Eq. 4: b(pi_i | z) = (1(i = z) - 1 + alpha_i) / (1 - K + sum_i alpha_i)."""
    return ((np.arange(len(alpha)) == z) + (alpha - 1)) / (1 - len(alpha) + alpha.sum())


def explanation_merit(task: Task, b: Floats, taught: int, steps: int, smoothing: float) -> Floats:
    """Eq. 5, greedily, for a run from each of `task.states`: e* = argmax_e b(pi_R | e).

    With e its first `steps` pairs, Pr(pi_R | e_U = e) = b(pi_R) / (1 - sum_i b(pi_i) d_i), where
    d_i = 1 - Pr(e | pi_i) / Pr(e | pi_R). So for any p_c > 0, Eq. 6 rises with that sum. It is
    returned as a share of the belief in wrong candidates, which keeps it precise near b = 1.
    """
    wrong = np.where(np.arange(len(b)) == taught, 0.0, b)
    return doubts(task, taught, steps, smoothing) @ (wrong / (wrong.sum() or 1.0))


def explained_belief(b: Floats, understood: Floats, p_c: float) -> Floats:
    """Eq. 6: b(pi_i | e) = Pr(pi_i | e_U = e) p_c + b(pi_i) (1 - p_c)."""
    return understood * p_c + b * (1 - p_c)
