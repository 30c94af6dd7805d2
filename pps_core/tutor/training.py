"""A lesson that goes by the mastery rule. It asks until every item has met it."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from pps_core.errors import InputError
from pps_core.tutor import mastery
from pps_core.tutor.events import (
    Evidence,
    Explanation,
    FactCorrection,
    FactQuestion,
    Query,
    Question,
    Unsure,
)
from pps_core.tutor.mastery import SAID, TOLD, Item, Tally
from pps_core.tutor.model import Model
from pps_core.tutor.options import number

LUCK = 0.14  # about the chance of one right answer from someone who has an item wrong
FEWEST = 12  # right answers over all items, so that nobody guesses their way through a few
CHECKED_FACTS = 4  # in a follow-up, of those that were never missed
MOST_NAMED = 3


@dataclass(eq=False, kw_only=True)
class Training(Model):
    """Tests a task's facts. A kind of task that has questions of its own extends it.

    Weakness: it cannot tell someone who guesses on one item, and is lucky, from one who knows it.
    """

    counts: ClassVar[bool] = True

    risk: float = 0.02  # sets the right answers that an item needs at first: 2, or 4 at 0.001

    def __post_init__(self) -> None:
        super().__post_init__()
        number("risk", self.risk, 0.001, 0.5)
        self.facts = {fact.name: fact for fact in self.task.facts if self.with_facts}
        self.owed: tuple[Any, ...] = ()  # the corrections that are due
        self.questions: tuple[Query, ...] = ()  # those that were answered
        self.begin()

    def begin(self) -> None:
        """Start the count."""
        facts = (Item(name, fact.truth, fact.mistake) for name, fact in self.facts.items())
        items = [*self.items(), *facts]
        first = max(2, round(math.log(self.risk, LUCK)))
        if not self.task.lacks:
            first = max(first, math.ceil(FEWEST / max(len(items), 1)))
        self.tallies = {
            item.name: Tally(item, (first + item.extra, item.applied)) for item in items
        }
        self.before: Mapping[str, Tally] = {}

    # What a kind of task adds

    @property
    def with_facts(self) -> bool:
        return True

    def items(self) -> Iterable[Item]:
        """Those that every lesson tests."""
        return ()

    def item(self, name: str) -> Item | None:
        """One that is tested only once an answer has shown its mistake."""
        return None

    def question_on(self, wanted: Sequence[Tally]) -> Query:
        """One on these items of its own. With none, any that does not bear on those that wait."""
        return self._fact_question([tally for tally in self.tallies.values() if tally.met])

    def marks(self, evidence: Any) -> Mapping[str, str]:
        """The mark that an answer to one of its own questions, or an `Unsure`, gives each item."""
        raise InputError("this task has no such question")

    def corrections(self, evidence: Any, missed: Sequence[str]) -> Sequence[Any]:
        """The demonstrations that follow a wrong or unsure answer."""
        return ()

    def example(self) -> Any:
        """A demonstration that no answer has called for."""
        return FactCorrection(self._fact_question([]))

    def told(self, demonstration: Any) -> Iterable[str]:
        """The items that one of its own demonstrations explains."""
        return [self.task.names[candidate] for candidate in demonstration.corrects]

    def sample(self, names: Sequence[str]) -> Mapping[str, int]:
        """As many of its first items as a minute allows; 1 where the answer must apply it."""
        return {}

    # Events

    def observe(self, evidence: Any) -> None:
        question = self.question_of(evidence)
        if isinstance(question, FactQuestion):
            right = isinstance(evidence, Evidence) and evidence.finding.right
            miss = mastery.UNSURE if isinstance(evidence, Unsure) else mastery.MISSAID
            marks: Mapping[str, str] = {question.fact: SAID if right else miss}
        else:
            marks = self.marks(evidence)
        self._mark(marks, len(self.asked))
        self.asked, self.questions = (*self.asked, evidence), (*self.questions, question)
        missed = [name for name in marks if marks[name] in mastery.MISSES]
        if isinstance(question, FactQuestion):
            self.owed = (FactCorrection(question),) * bool(missed)
        elif missed or isinstance(evidence, Unsure):
            self.owed = tuple(self.corrections(evidence, missed))
        else:
            self.owed = ()

    def question_of(self, evidence: Any) -> Query:
        return evidence.question

    def show(self, explanation: Any) -> None:
        of_fact = isinstance(explanation, FactCorrection)
        told = [explanation.question.fact] if of_fact else self.told(explanation)
        self._mark(dict.fromkeys(told, TOLD), len(self.asked) - 1)
        self.owed, self.shown = self.owed[1:], (*self.shown, explanation)

    def check(self, explanation: Any) -> None:
        if not isinstance(explanation, FactCorrection):
            raise InputError("show() takes a demonstration that this task's tutor has made")

    def focus(self, whole: Sequence[str], weak: Sequence[str]) -> None:
        for name in *whole, *weak:
            if name not in self.tallies and (item := self.item(name)):
                self.tallies = self.tallies | {name: Tally(item, (2 + item.extra, item.applied))}
        rest = [name for name in self.tallies if name not in whole]
        rest = [rest[index] for index in self.rng(4).permutation(len(rest))]
        rest.sort(key=lambda name: weak.index(name) if name in weak else len(weak))
        facts = [name for name in rest if name in self.facts]
        checked = dict.fromkeys(facts[: CHECKED_FACTS + len(set(facts) & set(weak))], 0)
        checked |= self.sample([name for name in rest if name not in self.facts])
        self.tallies = {
            name: replace(tally, first=(int(name in checked), checked.get(name, 0)))
            if name not in whole
            else tally.marked(TOLD, -1)
            for name, tally in self.tallies.items()
        }

    def renew(self) -> None:
        self.tallies = {name: replace(t, excused=t.misses) for name, t in self.tallies.items()}

    # Choosing

    def choose_step(self) -> type[Question] | type[Explanation] | None:
        if self.owed:
            return Explanation
        return None if self.mastered() or self.stuck() or not self.tallies else Question

    def choose_question(self) -> Query:
        """Facts come after the rest, or between where an item has to wait."""
        now = len(self.asked)
        wanted = [t for t in self.tallies.values() if not t.met and t.counts_from <= now]
        facts = [tally for tally in wanted if tally.item.name in self.facts]
        own = [tally for tally in wanted if tally.item.name not in self.facts]
        return self._fact_question(facts) if facts and not own else self.question_on(own)

    def choose_demonstration(self) -> Any:
        return self.owed[0] if self.owed else self.example()

    def waiting(self) -> list[str]:
        """Its own items that were explained too lately to be tested."""
        late = (name for name, t in self.tallies.items() if t.counts_from > len(self.asked))
        return [name for name in late if name not in self.facts]

    # Judging

    def mastered(self) -> bool:
        return bool(self.asked) and all(tally.met for tally in self.tallies.values())

    def stuck(self) -> bool:
        return any(tally.refers for tally in self.tallies.values())

    def evidence(self) -> list[Tally]:
        tallies = self.tallies.values()
        whole = len(self.asked) < 2 or self.mastered() or self.stuck()
        return [
            tally for tally in tallies if whole or tally is not self.before.get(tally.item.name)
        ]

    def progress(self) -> float:
        needed = sum(tally.needs[0] for tally in self.tallies.values())
        return 1 - sum(tally.left[0] for tally in self.tallies.values()) / max(needed, 1)

    def understanding(self) -> float:
        """The share of explanations that did not have to be repeated, by Laplace's rule."""
        told = [tally.marks.count(TOLD) for tally in self.tallies.values()]
        return float((np.count_nonzero(told) + 1) / (sum(told) + 2))

    def unlearnt(self) -> list[Tally]:
        """The items that were missed and explained, and are still not met; the worst first."""
        found = [t for t in self.tallies.values() if t.misses and TOLD in t.marks and not t.met]
        return sorted(found, key=lambda tally: -tally.misses)

    def mistakes(self) -> NDArray[np.float64]:
        """A mistake that was made stands, the less the more right answers have followed it."""
        chances = np.zeros(len(self.task.names))
        for tally in self.tallies.values():
            if tally.wrong and not tally.met:
                share = 0.25 + 0.75 * tally.left[0] / tally.needs[0]
                chances[self.task.numbered([tally.item.name])] = share * (
                    TOLD in tally.marks or 0.9
                )
        return chances

    def describe(self) -> str:
        met = sum(tally.met for tally in self.tallies.values())
        held = [tally.item.mistake for tally in self.unlearnt()[:MOST_NAMED]]
        words = [f"{met} of {len(self.tallies)} items are met, after {len(self.asked)} answers."]
        words += [f"This person perhaps {', and '.join(held)}."] * bool(held)
        return " ".join(words + ["They are referred to their trainer."] * self.stuck())

    def _mark(self, marks: Mapping[str, str], question: int) -> None:
        self.before, tallies = self.tallies, dict(self.tallies)
        for name, mark in marks.items():
            if name not in tallies and mark in mastery.MISSES and (item := self.item(name)):
                tallies[name] = Tally(item, (0, 0))
            if name in tallies:
                tallies[name] = tallies[name].marked(mark, question)
        self.tallies = tallies
        odds = 20 * self.mistakes() + 0.01 / len(self.belief)
        odds[self.taught] = 1
        self.belief = odds / odds.sum()

    def _fact_question(self, among: Sequence[Tally]) -> FactQuestion:
        """On the one that has gone unasked longest, with the next of its quizzes."""
        asked = [q.fact if isinstance(q, FactQuestion) else "" for q in self.questions]
        names, last = list(self.facts), {name: index for index, name in enumerate(asked)}
        draws = dict(zip(names, self.rng(5).integers(1000, size=len(names)).tolist(), strict=True))
        offered = [tally.item.name for tally in among] or names
        name = min(offered, key=lambda name: (last.get(name, -1), draws[name]))
        return FactQuestion(name, (draws[name] + asked.count(name)) % len(self.facts[name].quizzes))
