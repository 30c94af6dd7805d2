"""What a trainee is told about a recorded agent."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from pps_core.discrete.bank import Bank
from pps_core.discrete.guide import Guide
from pps_core.discrete.task import Task
from pps_core.domains.bank.rules import TreeRule
from pps_core.language import joined, paragraphs, say
from pps_core.scene import Note

CLIPS = say("Each question plays what has just happened. You are asked what the robot does next.")


class BankGuide(Guide):
    by_rules = True
    by_places = False

    def __init__(
        self, bank: Bank, rules: Sequence[TreeRule], introduction: str, task: Task
    ) -> None:
        super().__init__(task)
        self.bank, self.rules, self.introduction = bank, rules, introduction

    def briefing(self) -> Note:
        summary = [say("These rules sum up its recorded runs:"), *self._sentences]
        rules = joined("\n- ", summary) if self.rules else ""
        return Note(paragraphs(self.introduction, CLIPS if self.bank.lead_up else "", rules))

    def correction(self, candidates: Sequence[int], states: Sequence[int]) -> Note:
        said: dict[int, str] = {}
        for candidate in candidates:
            theirs = self.task.candidates.policy(candidate)
            for step, state in enumerate(states[:-1], start=1):
                if theirs[state] != self.policy[state]:
                    right, wrong = (self._label(p[state]) for p in (self.policy, theirs))
                    sentence = say('At step {number} the robot chooses "{right}", not "{wrong}".')
                    sentence = say(sentence, number=step, right=right, wrong=wrong)
                    reason = "" if said else self._reason(np.array([state]))  # one is enough
                    said.setdefault(step, joined(" ", [sentence, reason]))
                    break
        return Note(paragraphs(*(said[step] for step in sorted(said))))

    def rule(self, candidate: int) -> str:
        return self._reason(self.task.wrong_states(candidate)) or super().rule(candidate)

    def where(self, states: NDArray[np.integer]) -> str:
        return say("in some situations")

    def look_alikes(self, policy: NDArray[np.integer], states: Sequence[int]) -> list[int]:
        """Those whose clips overlap with one of these, and those with the same picture."""
        near = [row for state in states for row in self.bank.around(state)]
        same = [row for state in states for row in self._by_picture[self.bank.pictures[state]]]
        return np.setdiff1d(np.intersect1d(near + same, self.task.states), states).tolist()

    def _reason(self, states: NDArray[np.integer]) -> str:
        """The rule that accounts for most of these states, if any does."""
        features, actions = self.bank.features[states], self.policy[states]
        counts = [np.sum(rule.covers(features) & (actions == rule.action)) for rule in self.rules]
        return self._sentences[int(np.argmax(counts))] if any(counts) else ""

    @cached_property
    def _sentences(self) -> list[str]:
        features = self.bank.features[self.task.states]
        sentences: list[str] = []
        for rule in self.rules:
            sentence = say('When {condition}, it chooses "{action}" in {share}% of the cases.')
            if rule.share == 1:
                sentence = say('When {condition}, it chooses "{action}".')
            condition = rule.condition(features, self.bank.feature_names)
            action, share = self._label(rule.action), int(100 * rule.share)
            sentences.append(say(sentence, condition=condition, action=action, share=share))
        return sentences

    @cached_property
    def _by_picture(self) -> dict[str, list[int]]:
        states = defaultdict(list)
        for state in self.task.states.tolist():
            states[self.bank.pictures[state]].append(state)
        return states

    def _label(self, action: int) -> str:
        return self.task.choices[action].label
