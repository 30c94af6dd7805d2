"""The training on a task of states and actions."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pps_core.tutor import mastery
from pps_core.tutor.discrete.items import PolicyItems, policy_items
from pps_core.tutor.discrete.method import Method
from pps_core.tutor.discrete.variants import NEAR
from pps_core.tutor.events import Explanation, FactCorrection, Query, Question, Unsure
from pps_core.tutor.mastery import Item, Tally
from pps_core.tutor.training import Training

# What a person has had of a state. A hinted one looks like one that they have met.
FRESH, HINTED, MET = range(3)
SAMPLED = 8  # questions in a follow-up
SILENT = 4  # right answers in a row that are no evidence on an action


@dataclass(eq=False, kw_only=True)
class PolicyTraining(Training, Method):
    """A right answer counts in the freshest states that an item has.

    After a wrong one, the run begins in that same state and goes on in those nearest to it. So a
    mistake that no candidate describes is met again, until it is learnt.
    """

    nearest: bool = False  # of the runs through a state, take the one nearest to the last one's end

    def __post_init__(self) -> None:
        super().__post_init__()
        self.check_nearest(self.nearest)
        self.suspicion = self.belief

    def begin(self) -> None:
        self.levels = np.full(len(self.task.states), FRESH, dtype=np.int8)
        self.missed_at: Mapping[str, int] = {}  # the row of each item's last miss
        self.to_repeat: frozenset[str] = frozenset()  # the items whose missed state comes next
        super().begin()

    @property
    def table(self) -> PolicyItems:
        return policy_items(self.task, self.taught)

    def items(self) -> Iterable[Item]:
        return self.table.items

    def sample(self, names: Sequence[str]) -> Mapping[str, int]:
        """Those that a few questions test together."""
        table, open_ = self.table, np.ones(len(self.table.items))
        chosen: dict[str, int] = {}
        for name in names:
            if open_[table.columns[name]] and len(set(chosen.values())) < SAMPLED:
                rows = table.rows(name)
                row = int(rows[(table.by_state[rows] @ open_).argmax()])
                chosen |= {table.items[c].name: row for c in table.tested_in(row) if open_[c]}
                open_[table.tested_in(row)] = 0
        return dict.fromkeys(chosen, 1)

    # Events

    def question_of(self, evidence: Any) -> Query:
        return Question(evidence[0]) if isinstance(evidence, tuple) else evidence.question

    def marks(self, evidence: Any) -> Mapping[str, str]:
        state = self.question_of(evidence).state  # type: ignore[attr-defined]
        table, row = self.table, self.row(state)
        tested = [table.items[column].name for column in table.tested_in(row)]
        if isinstance(evidence, Unsure):
            repeated = [name for name in tested if not self.tallies[name].met]
            marks = dict.fromkeys(repeated or tested, mastery.UNSURE)
        elif evidence[1] in self.task.equally_good(self.taught, state):
            # Another move that is as good says nothing of the robot's own.
            named = (name for name in tested if table.action(name) in (None, evidence[1]))
            counted = {name for name in named if row in self._fair(name)}
            marks = {n: mastery.APPLIED if n in counted else mastery.UNCOUNTED for n in tested}
            self.to_repeat -= counted - set(self.waiting())
        else:
            marks = dict.fromkeys(self._blamed(row, evidence[1]), mastery.MISAPPLIED)
        missed = [name for name in marks if marks[name] in mastery.MISSES]
        self.missed_at = {**self.missed_at, **dict.fromkeys(missed, row)}
        self.to_repeat |= set(missed)
        self._meet([state])
        return marks

    def observe(self, evidence: Any) -> None:
        """Someone who keeps choosing another move that is as good is shown the robot's own."""
        super().observe(evidence)
        for name, tally in self.tallies.items():
            marked = tally is not self.before[name] and self.table.action(name) is not None
            silent = marked and tally.marks.endswith(mastery.UNCOUNTED * SILENT)
            if silent and not (tally.met or self.owed or name in self.waiting()):
                told = tally.marked(mastery.TOLD, len(self.asked) - 1)
                self.tallies = self.tallies | {name: told}
                self.owed = tuple(self.corrections(evidence, ()))

    def show(self, explanation: Any) -> None:
        if not isinstance(explanation, FactCorrection):
            self._meet(explanation.states)
            table, now, rows = self.table, len(self.asked) - 1, self.rows(explanation.states)
            seen = {table.items[column].name for row in rows for column in table.tested_in(row)}
            self.tallies = {n: t.reminded(now) if n in seen else t for n, t in self.tallies.items()}
        super().show(explanation)

    def told(self, demonstration: Explanation) -> Iterable[str]:
        named = [self.task.names[candidate] for candidate in demonstration.corrects]
        if self.owed and not named:
            latest = (n for n, t in self.tallies.items() if t.marks[-1:] in tuple(mastery.MISSES))
            return [name for name in latest if name not in self.facts][-1:]
        return [name for name in named if name in self.tallies and self.tallies[name].misses]

    def check(self, explanation: Any) -> None:
        if not isinstance(explanation, FactCorrection):
            Method.check(self, explanation)

    def teach(self, candidate: int) -> None:
        if candidate != self.taught:
            super().teach(candidate)
            self.begin()

    # Choosing

    def question_scores(self) -> NDArray[np.float64]:
        return -self.levels.astype(np.float64)

    def question_on(self, wanted: Sequence[Tally]) -> Query:
        """It serves an item that was missed, or else the hardest to meet, and others with it."""
        table, rng = self.table, self.rng(0, len(self.asked))
        scores = rng.uniform(0, 0.5, len(self.levels))
        for name in self.waiting():
            scores[table.rows(name) if name in table.columns else []] -= 1
        fair = {tally.item.name: self._fair(tally.item.name) for tally in wanted}
        for rows in fair.values():
            scores[rows] += 1
        if not wanted:
            return Question(int(self.task.states[(scores - 2 * self.levels).argmax()]))

        def urgency(name: str) -> tuple[bool, float, int]:
            prior = self.suspicion[self.task.numbered([name])].sum()
            return name not in self.missed_at, -prior * (prior > 0.5), len(fair[name])

        rows = fair[name := min(fair, key=urgency)]
        if found := self.task.numbered([name]):
            away = self.task.guide.distances(found[0], self.task.states[rows])
            rows = rows[away <= max(away.min(), NEAR)]
        elif name in self.missed_at:
            away = np.linalg.norm(table.places[rows] - table.places[self.missed_at[name]], axis=1)
            rows = rows[away <= away.min()]
        return Question(int(self.task.states[rows[scores[rows].argmax()]]))

    def corrections(self, evidence: Any, missed: Sequence[str]) -> list[Explanation]:
        """A run through the state that was missed, for the mistake that fits the answers best."""
        task, state = self.task, self.question_of(evidence).state  # type: ignore[attr-defined]
        row, runs = self.row(state), self.runs
        if self.nearest and (last := [e.end for e in self.shown if isinstance(e, Explanation)]):
            assert task.layout
            rows, cells = np.flatnonzero((runs.steps == state).any(axis=1)), task.layout.cells
            row = rows[np.abs(cells[task.states[rows]] - cells[last[-1]]).sum(axis=1).argmin()]

        def fit(candidate: int) -> tuple[float, ...]:
            tally = self.tallies[task.names[candidate]]
            away = task.guide.distances(candidate, np.array([state]))[0]
            lead = tally.marks.count(mastery.APPLIED) - 2 * tally.misses
            return lead, away, -self.suspicion[candidate], len(self.table.rows(tally.item.name))

        corrects = sorted(task.numbered(missed), key=fit)[:1]
        held = [f"in case this person {task.descriptions[candidate]}" for candidate in corrects]
        reason = f"It is shown {held[0] if held else 'where this person was wrong or unsure'}."
        return [replace(runs.explanation(row, reason), corrects=tuple(corrects))]

    def example(self) -> Explanation:
        """From a state in which many items that are not met have not been shown."""
        unmet = np.array([not self.tallies[item.name].met for item in self.table.items], float)
        return self.best_run((self.table.tests @ unmet) * (self.levels == FRESH))

    def best_run(self, scores: NDArray[np.floating], reason: str = "") -> Explanation:
        return self.runs.explanation(self._best(scores, [], 1, len(self.shown)), reason)

    def _blamed(self, row: int, action: int) -> list[str]:
        """The mistakes that account for a wrong answer, and the robot's action thereabouts."""
        task, table, state = self.task, self.table, int(self.task.states[row])
        departing, followed = task.candidates.departing(state)
        theirs = np.full(len(task.names), task.candidates.preferred[task.candidates.base[state]])
        theirs[departing] = task.candidates.preferred[followed]
        names = [task.names[k] for k in table.candidates if theirs[k] == action]
        tested = [table.items[column].name for column in table.tested_in(row)]
        parts = [item.name for item in table.items[len(table.candidates) :]]

        def away(name: str) -> tuple[bool, bool, float]:
            near = np.linalg.norm(table.places[table.rows(name)] - table.places[row], axis=1).min()
            return name not in tested, table.action(name) != self.runs.policy[state], near

        own = sorted(parts, key=away)[:1]
        return names + own or tested

    def _fair(self, name: str) -> NDArray[np.integer]:
        """The states in which a right answer counts for an item."""
        rows = self.table.rows(name)
        if name in self.to_repeat and self.missed_at[name] in rows:
            return np.array([self.missed_at[name]])
        return rows[self.levels[rows] == self.levels[rows].min()]

    def _meet(self, states: Sequence[int]) -> None:
        levels, alike = self.levels.copy(), self.task.guide.look_alikes(self.runs.policy, states)
        rows = self.rows(alike)
        levels[rows] = np.maximum(levels[rows], HINTED)
        levels[self.rows(states)] = MET
        self.levels = levels
