"""What a trainee is told about a policy that came as a table or a function."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from pps_core.discrete.guide import SLIPS, TIES, UPDATED, Guide
from pps_core.discrete.task import Task
from pps_core.domains.table.world import States, TabularWorld
from pps_core.language import joined, paragraphs, say, say_count
from pps_core.scene import Note

MOST_NAMED = 3  # changes in an update
CHANCE = say("A choice does not always have the same result. You are asked what the robot chooses.")


class TableGuide(Guide):
    """`originals` holds, for each of the task's states, the world's state that it stands for."""

    def __init__(self, world: TabularWorld, originals: States, task: Task) -> None:
        super().__init__(task)
        self.world, self.originals = world, originals

    def briefing(self) -> Note:
        ties = self.task.good_actions(self.task.robot)[self.task.states].sum(axis=1).max() > 1
        luck = SLIPS if self.world.moves else CHANCE
        remarks = luck if self.slips() else "", TIES if ties else ""
        return Note(paragraphs(self.world.introduction, *self.world.legend, *remarks))

    def changes(self) -> Note | None:
        if (previous := self.task.previous) is None:
            return None
        old, wrong = self.task.candidates.policy(previous), self.task.wrong_states(previous)
        if not len(wrong):
            only = say("The update changed only which good move the robot prefers.")
            return Note(joined(" ", [only, TIES]))
        said: list[str] = []
        while len(wrong) and len(said) < MOST_NAMED:
            alike = self.commonest(wrong, old)
            said.append(self.choice(alike, old))
            wrong = np.setdiff1d(wrong, alike)
        more = say_count(
            "It also chooses differently in {count} other situation.",
            "It also chooses differently in {count} other situations.",
            len(wrong),
        )
        return Note(paragraphs(UPDATED, *said, more if len(wrong) else ""))

    def correction(self, candidates: Sequence[int], states: Sequence[int]) -> Note:
        note = super().correction(candidates, states)
        for state, after in pairwise(states if self.world.moves else ()):
            if self.originals[after] != self.world.aims[state, action := self.policy[state]]:
                label, place = self.task.choices[action].label, self.where(np.array([state]))
                slip = say(
                    'In this run it chooses "{move}" {where}, and slips.', move=label, where=place
                )
                return replace(note, text=paragraphs(note.text, slip))
        return note

    def where(self, states: States) -> str:
        if names := self.world.state_names:
            return say('where the screen says "{state}"', state=names[states[0]])
        return self.world.where(states)

    def together(self, states: States) -> States:
        """A stretch of neighbouring states, if the words for it fit no other."""
        if not self.world.columns:
            return states[:1]
        rows, columns = np.divmod(states, self.world.columns)
        wide = _stretch(columns[rows == rows[0]])
        full = [row for row in np.unique(rows) if np.isin(wide, columns[rows == row]).all()]
        return states[np.isin(rows, _stretch(np.array(full))) & np.isin(columns, wide)]


def _stretch(numbers: States) -> States:
    """The first of these sorted numbers, and those that follow it without a gap."""
    return numbers[numbers - np.arange(len(numbers)) == numbers[0]]
