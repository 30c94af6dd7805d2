"""The published method, and the baseline that it was compared with."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from pps_core.discrete.task import Task
from pps_core.tutor.cache import per_task
from pps_core.tutor.discrete import equations
from pps_core.tutor.discrete.method import Method
from pps_core.tutor.events import Explanation, Question
from pps_core.tutor.options import number, switch, whole


@per_task
def _tied(task: Task, taught: int) -> NDArray[np.bool_]:
    """(N,): those of `task.states` in which another action is as good as the taught one."""
    return np.count_nonzero(task.good_actions(taught)[task.states], axis=1) > 1


@dataclass(eq=False, kw_only=True)
class Paper(Method):
    """Algorithm 1 of Qian, Huang and Unhelkar (2024). Its n_q is the tutor's `quiz_size`.

    Weakness: a quiz counts only as a vote for one candidate, so the estimate never settles.
    """

    m: float = 2.0  # the weight of the old belief against one quiz
    quizzes: int = 3  # n_Q, in each round
    explanations: int = 3  # n_E, in each round
    comprehension: float = 0.5  # p_c, until the first quiz ends
    smoothing: float = 0.01  # the share of uniform actions in a deterministic candidate
    every_step: bool = False  # score all of a run, not only its first pair (s, a)
    threshold: float = 0.95  # the belief in the taught policy that ends the lesson
    skip_ties: bool = False  # Eq. 1 ranges only over states in which one action is best

    def __post_init__(self) -> None:
        super().__post_init__()
        number("m", self.m, 0)
        whole("quizzes", self.quizzes, 1)
        whole("explanations", self.explanations, 1)
        number("comprehension", self.comprehension, 0, 1)
        number("smoothing", self.smoothing, 0, 1)
        switch("every_step", self.every_step)
        switch("skip_ties", self.skip_ties)
        number("threshold", self.threshold, 0, 1)
        if not self.task.candidates.deterministic:
            self.smoothing = 0.0
        self.correct = 0
        self.round = 0, 0  # the quizzes and explanations that this round has had

    def question_scores(self) -> NDArray[np.float64]:
        scores = -equations.conditional_entropy(self.task, self._quiz_posterior(), self.smoothing)
        if self.skip_ties and not (tied := _tied(self.task, self.taught)).all():
            scores[tied] = -np.inf
        return scores

    def choose_demonstration(self) -> Explanation:
        merit = equations.explanation_merit(
            self.task, self.belief, self.taught, self._scored_steps, self.smoothing
        )
        run = self.best_run(merit)
        lost = self.belief - self._understood(run)
        if lost.max() <= 0:
            return replace(run, reason="It shows what the robot does; no run corrects more.")
        mistake = self.task.descriptions[int(lost.argmax())]
        return replace(run, reason=f"It corrects a person who {mistake}.")

    def choose_step(self) -> type[Question] | type[Explanation] | None:
        between_rounds = self.round == (0, 0) and not self.quiz
        if between_rounds and self.mastered():
            return None
        return Question if self.quiz or self.round[0] < self.quizzes else Explanation

    def mastered(self) -> bool:
        return bool(self.belief[self.taught] >= self.threshold)

    def understanding(self) -> float:
        return self.comprehension

    def end_quiz(self) -> None:
        if self.quiz:
            self._grade_quiz()
        super().end_quiz()

    def show(self, explanation: Explanation) -> None:
        understood = self._understood(explanation)
        self.belief = equations.explained_belief(self.belief, understood, self.comprehension)
        quizzes, explanations = self.round
        if quizzes >= self.quizzes:
            over = explanations + 1 >= self.explanations
            self.round = (0, 0) if over else (quizzes, explanations + 1)
        super().show(explanation)

    def _grade_quiz(self) -> None:
        z = equations.measurement(self._quiz_posterior(), self.rng(2, len(self.asked)))
        self.belief = equations.map_belief(equations.concentration(self.belief, self.m), z)
        policy = self.runs.policy
        self.correct += sum(int(policy[state]) == action for state, action in self.quiz)
        self.comprehension = self.correct / len(self.asked)
        self.round = self.round[0] + 1, self.round[1]

    @property
    def _scored_steps(self) -> int:
        return self.horizon if self.every_step else 1

    def _quiz_posterior(self) -> NDArray[np.float64]:
        return equations.conditioned(self.task, self.belief, self.quiz, self.smoothing)

    def _understood(self, run: Explanation) -> NDArray[np.float64]:
        pairs = list(zip(run.states, run.actions, strict=True))
        scored = pairs if self.every_step else pairs[:1]
        return equations.conditioned(self.task, self.belief, scored, self.smoothing)


@dataclass(eq=False, kw_only=True)
class Generic(Paper):
    """The paper's baseline: Eqs. 5 and 6 with a fixed p_c, the same for everyone.

    It can pose quizzes, chosen by Eq. 1, but learns nothing from the answers. Other teachers that
    ask nothing extend it, and replace `choose_demonstration`.
    """

    listens = False

    comprehension: float = 0.75
    restart: bool = False  # forget the estimate at a software update

    def __post_init__(self) -> None:
        super().__post_init__()
        switch("restart", self.restart)

    def choose_step(self) -> type[Question] | type[Explanation] | None:
        return None if self.mastered() else Explanation

    def teach(self, candidate: int) -> None:
        super().teach(candidate)
        if self.restart:
            self.belief = np.full(len(self.belief), 1 / len(self.belief))

    def _grade_quiz(self) -> None:
        """Answers change nothing."""
