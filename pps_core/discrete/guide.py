"""What a trainee is told about a task, in plain words. Each domain extends `Guide`."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pps_core.discrete.policies import Policies
from pps_core.language import capital, joined, paragraphs, say
from pps_core.scene import Note

TIES = say("Where several moves are equally good, each of them counts as right.")
UPDATED = say("The robot has been updated.")
SLIPS = say(
    "A move may slip, so the robot does not always end up where it meant to. "
    "You are asked what it chooses, not where it ends up."
)


class Guide:
    """The words for the robot's policy, on a task of which only the tables are known.

    A note's text is paragraphs, with a blank line between them.
    """

    by_rules = False  # whether rules make the policy; if not, it can only be learnt state by state
    by_places = True  # whether some mistakes are about one place, and best corrected there

    def __init__(self, task: Policies) -> None:
        self.task = task
        self.policy = task.candidates.policy(task.robot)

    def briefing(self) -> Note:
        """What to know before the first question."""
        ties = "" if self.task.ties is None else TIES
        return Note(paragraphs(SLIPS if self.slips() else "", ties))

    def changes(self) -> Note | None:
        """What the software update changed. None if the task names no previous policy."""
        if self.task.previous is None:
            return None
        return Note(joined(" ", [UPDATED, self.rule(self.task.previous)]))

    def question(self, state: int) -> Note:
        """What to keep in view while asking about a state. It never gives the answer away."""
        return Note()

    def correction(self, candidates: Sequence[int], states: Sequence[int]) -> Note:
        """What to say with a run through `states`, to a person who holds these candidates.

        `states` may include the run's end. With no candidate, it says what the robot does.
        """
        acting = [state for state in states if state in self.task.states]
        said: dict[int, str] = {}
        for candidate in candidates:
            theirs = self.task.candidates.policy(candidate)
            for state in acting:
                if theirs[state] not in self.task.equally_good(self.task.robot, state):
                    said.setdefault(state, self.choice(np.array([state]), theirs))
                    break
        sentences = [said[state] for state in acting if state in said]
        return Note(paragraphs(*sentences or [self.choice(np.array(acting[:1]), self.policy)]))

    def rule(self, candidate: int) -> str:
        """The truth that a person who holds this candidate has missed, in one sentence."""
        theirs, wrong = self.task.candidates.policy(candidate), self.task.wrong_states(candidate)
        if not len(wrong):
            return say("Of equally good moves the robot may take any, and each counts as right.")
        return self.choice(self.commonest(wrong, theirs), theirs)

    def distances(self, candidate: int, states: NDArray[np.integer]) -> NDArray[np.float64]:
        """How many moves each state is from the place that a candidate is about; 0 if none."""
        return np.zeros(len(states))

    def look_alikes(self, policy: NDArray[np.integer], states: Sequence[int]) -> list[int]:
        """Other states in which a person could take a policy's actions in these for the answer."""
        return []

    def where(self, states: NDArray[np.integer]) -> str:
        """Some states that are `together`, in words such as "in row 2"."""
        return say("in state {state}", state=str(states[0]))

    def together(self, states: NDArray[np.integer]) -> NDArray[np.integer]:
        """As many of these states as `where` can name without taking in any other."""
        return states[:1]

    def slips(self) -> bool:
        """Whether an action can lead to more than one state."""
        dynamics, states = self.task.dynamics, self.task.states
        successors, chances = dynamics.successors[states], dynamics.chances[states]
        likeliest = np.take_along_axis(successors, chances.argmax(axis=2)[..., None], axis=2)
        return bool(((successors != likeliest) & (chances > 0)).any())

    def commonest(
        self, states: NDArray[np.integer], theirs: NDArray[np.integer]
    ) -> NDArray[np.integer]:
        """Some of the states in which the policy `theirs` makes its commonest error."""
        pairs = self.policy[states].astype(np.intp) * len(self.task.choices) + theirs[states]
        return self.together(states[pairs == np.bincount(pairs).argmax()])

    def choice(self, states: NDArray[np.integer], theirs: NDArray[np.integer]) -> str:
        """What the robot chooses in these states, against the policy `theirs`."""
        right, wrong = (self.task.choices[p[states[0]]].label for p in (self.policy, theirs))
        sentence = say('{where}, the robot chooses "{right}".')
        if wrong != right:
            sentence = say('{where}, the robot chooses "{right}", not "{wrong}".')
        return capital(say(sentence, where=self.where(states), right=right, wrong=wrong))
