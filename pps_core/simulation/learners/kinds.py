"""The kinds of simulated learner, by name: the paper's users, and people outside its model."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from pps_core.discrete.task import Task
from pps_core.errors import InputError, unknown
from pps_core.simulation.learners.generalisers import Generaliser
from pps_core.simulation.learners.policies import (
    BayesianLearner,
    Copier,
    Habits,
    Learner,
    Misconception,
    MistakenLearner,
    Tosser,
)

PRIORS = ("robot", "similar", "similar_2", "dissimilar", "dissimilar_2", "random")
CONVICTION = 0.7  # the belief that a prior puts on its one or two favoured candidates


def paper_prior(task: Task, name: str, rng: np.random.Generator) -> NDArray[np.float64]:
    """(K,): one of the six priors of section 5.2. Similarity counts the states that agree."""
    ranked = _wrong_candidates(task)
    similar, dissimilar = ranked[:1], ranked[:-3:-1]
    favoured = {
        "robot": [task.robot],
        "similar": similar,
        "similar_2": [task.robot, *similar],
        "dissimilar": dissimilar[:1],
        "dissimilar_2": dissimilar,
        "random": [int(rng.choice(ranked[1:-2] or ranked))],
    }[name]
    count = len(task.candidates)
    prior = np.full(count, (1 - CONVICTION) / max(count - len(favoured), 1))
    prior[favoured] = CONVICTION / len(favoured)
    return prior / prior.sum()


def _paper_user(prior: str, probabilistic: bool, task: Task, rng: np.random.Generator) -> Learner:
    return BayesianLearner(task, paper_prior(task, prior, rng), rng, probabilistic)


def _mistaken(
    count: int,
    habits: Habits,
    task: Task,
    rng: np.random.Generator,
    kind: type[MistakenLearner] = MistakenLearner,
) -> Learner:
    held = rng.permutation(_mistakes(task))[:count].tolist()
    robot = task.candidates.policy(task.robot)
    mistakes = []
    for candidate in held:
        policy = task.candidates.policy(candidate)
        mistakes.append(Misconception(_departures(_met(task), policy, robot), candidate))
    return kind(task, mistakes, habits, rng)


def _tosser(mistaken: bool, habits: Habits, task: Task, rng: np.random.Generator) -> Learner:
    return Tosser(task, int(rng.choice(_mistakes(task))) if mistaken else task.robot, habits, rng)


def _outsider(share: float, task: Task, rng: np.random.Generator) -> Learner:
    """Is wrong in a random `share` of the states, each of which has to be learnt by itself."""
    robot, count = task.candidates.policy(task.robot), len(task.choices)
    states = rng.permutation(_met(task))[: max(1, round(share * len(_met(task))))]
    policy = (robot + rng.integers(1, count, size=len(robot))) % count
    wrong = _departures(states, policy, robot)
    return MistakenLearner(task, [Misconception({s: a}) for s, a in wrong.items()], Habits(), rng)


KINDS: dict[str, Callable[[Task, np.random.Generator], Learner]] = {
    "one_mistake": partial(_mistaken, 1, Habits()),
    "careless": partial(_mistaken, 1, Habits(slip=0.3)),
    "several_mistakes": partial(_mistaken, 3, Habits()),
    "slow": partial(_mistaken, 1, Habits(learning=0.4)),
    "favourite_button": partial(_mistaken, 1, Habits(favourite=0.3)),
    "already_right": partial(_mistaken, 0, Habits()),
    "any_good_move": partial(_tosser, False, Habits()),
    "one_mistake_any_move": partial(_tosser, True, Habits()),
    "never_learns_any_move": partial(_tosser, True, Habits(learning=0.0)),
    "copies": partial(_mistaken, 1, Habits(), kind=Copier),
    "never_learns": partial(_mistaken, 1, Habits(learning=0.0)),
    "only_one_button": partial(_mistaken, 1, Habits(learning=0.0, favourite=1.0)),
    "no_candidate": partial(_outsider, 0.3),
    "exemplars": Generaliser,
    "forgetful": partial(Generaliser, memory=12),
    "prototypes": partial(Generaliser, averages=True),
    **{name: partial(_paper_user, name, False) for name in PRIORS},
    **{f"{name}_probabilistic": partial(_paper_user, name, True) for name in PRIORS},
}
LEARNING = ("one_mistake", "careless", "several_mistakes", "slow", "favourite_button")
NOT_LEARNING = ("never_learns", "only_one_button", "no_candidate")
BY_LIKENESS = ("exemplars", "forgetful", "prototypes")  # only for a recording that has features
PAPER_USERS = (*PRIORS, *(f"{name}_probabilistic" for name in PRIORS))


def make_learner(kind: str, task: Task, seed: int) -> Learner:
    """A new simulated person. The same kind and seed give every teacher the same one."""
    if kind not in KINDS:
        raise InputError(unknown("learner", kind, KINDS))
    # The tutor is given the bare seed, and must not share the learner's random numbers.
    return KINDS[kind](task, np.random.default_rng([seed, *kind.encode()]))


def _met(task: Task) -> NDArray[np.integer]:
    """The states of lessons and tests."""
    return np.r_[task.states, task.bank.held_out] if task.bank else task.states


def _wrong_candidates(task: Task) -> list[int]:
    """Those that prefer another action than the robot somewhere, the most similar first."""
    policy = task.candidates.policy
    robot = policy(task.robot)[task.states]
    gaps = [np.count_nonzero(policy(k)[task.states] != robot) for k in range(len(task.candidates))]
    if not any(gaps):
        raise InputError("every candidate acts as the robot does, so there is nothing to teach")
    return [k for k in np.argsort(gaps, kind="stable").tolist() if gaps[k]]


def _mistakes(task: Task) -> list[int]:
    """The candidates that somewhere take an action which is not as good as the robot's."""
    if found := [k for k in range(len(task.candidates)) if len(task.wrong_states(k))]:
        return found
    raise InputError("every candidate acts as well as the robot, so there is nothing to teach")


def _departures(
    states: NDArray[np.integer], policy: NDArray[np.integer], robot: NDArray[np.integer]
) -> dict[int, int]:
    wrong = states[policy[states] != robot[states]]
    return dict(zip(wrong.tolist(), policy[wrong].tolist(), strict=True))
