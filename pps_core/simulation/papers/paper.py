"""The simulated experiments of Qian, Huang and Unhelkar (2024), sections 5.3, 5.4 and 6.3."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pps_core.discrete.task import Task
from pps_core.errors import InputError
from pps_core.simulation.learners.kinds import PRIORS, paper_prior
from pps_core.simulation.learners.policies import BayesianLearner
from pps_core.simulation.lessons import SimulatedLesson
from pps_core.simulation.teachers import Teacher
from pps_core.tutor import Explanation, Tutor

QUIZZES = 50  # in Figure 4
DEMONSTRATIONS = 6  # of the old policy, and as many of the new


@dataclass(frozen=True)
class Interpretation:
    """What counts as an explanation, on which the paper can be read in more than one way."""

    title: str
    every_step: bool  # whether `paper` and `generic` score a whole run, or its first pair (s, a)
    steps: int | None  # how many steps the learner takes in; None is all


READINGS = (
    Interpretation("first step scored, first step learnt", False, 1),
    Interpretation("first step scored, whole run learnt", False, None),
    Interpretation("whole run scored, whole run learnt", True, None),
)


@dataclass(frozen=True)
class User:
    """One of section 5.2's users."""

    prior: str
    seed: int
    probabilistic: bool = True

    def learner(self, task: Task, steps: int | None = None) -> BayesianLearner:
        rng = np.random.default_rng([self.seed, *self.prior.encode()])
        prior = paper_prior(task, self.prior, rng)
        return BayesianLearner(task, prior, rng, self.probabilistic, steps=steps)


def users(count: int, first_seed: int = 0, probabilistic: bool = True) -> list[User]:
    """`count` users who take the six priors in turn."""
    return [User(PRIORS[n % len(PRIORS)], first_seed + n, probabilistic) for n in range(count)]


def estimation(task: Task, user: User) -> NDArray[np.float64]:
    """Figure 4: `paper`'s estimate of a fixed belief in its favourite, after 0 to 50 quizzes."""
    learner = user.learner(task)
    lesson = SimulatedLesson(Tutor(task, "paper", user.seed), learner)
    favourite = learner.belief.argmax()
    estimates = [lesson.tutor.belief[favourite]]
    for _ in range(QUIZZES):
        lesson.quiz(4)
        estimates.append(lesson.tutor.belief[favourite])
    return np.array(estimates)


def software_update(
    task: Task, teacher: Teacher, user: User, reading: Interpretation, seed: int
) -> tuple[NDArray[np.float64], list[Explanation]]:
    """Figures 5 and 8: teach the old policy and then the new, by the procedure of section 6.3.

    That is 6 demonstrations that are the same for all, and 3 quizzes of 4; then the update, 3
    demonstrations, 2 quizzes of 3, and 3 more. `seed` breaks the teacher's ties.

    Returns:
        (13, 2) the learner's belief in the old and the new policy after 0 to 12 demonstrations,
        and the demonstrations of the new policy.
    """
    if task.previous is None:
        raise InputError(f"{task.title} has no policy from before a software update")
    learner = user.learner(task, reading.steps)
    if teacher.method in ("paper", "generic"):
        teacher = teacher.with_options(every_step=reading.every_step)
    tutor = teacher.with_options(taught=task.previous).tutor(task, learner, seed)
    fixed = Tutor(task, "generic", seed, taught=task.previous, every_step=reading.every_step)
    lesson = SimulatedLesson(tutor, learner)
    beliefs, shown = [learner.belief], []

    def show(explanation: Explanation | None = None) -> None:
        shown.append(tutor.show(explanation))
        learner.watch(shown[-1])
        beliefs.append(learner.belief)

    for _ in range(DEMONSTRATIONS):
        show(fixed.show())
    for size in (4, 4, 4):
        lesson.quiz(size)
    tutor.teach(task.robot)
    for quizzes in ((), (3, 3)):
        for size in quizzes:
            lesson.quiz(size)
        for _ in range(DEMONSTRATIONS // 2):
            show()
    return np.array(beliefs)[:, [task.previous, task.robot]], shown[DEMONSTRATIONS:]
