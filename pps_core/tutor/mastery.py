"""The one rule that gives every verdict.

1. A task has items: things that a person must know.
2. An item needs several right answers. Some must apply it, and one must say it, where they can.
3. After the j-th wrong answer it needs 3 + j right ones in a row; after "Not sure", 3.
4. They count only once five other questions have come since the person was told. Words never make
   up for a mistake in applying it.
5. It is checked again on later days: see `study/participants/follow_ups.py`.
"""

from dataclasses import dataclass, replace
from functools import cached_property

RUN = 3  # right answers in a row that an item needs once it was explained, and one for each mistake
BETWEEN = 5  # questions after an explanation, before an answer on its item counts
PATIENCE = 10  # wrong or unsure answers on one item, at which a person is referred to their trainer

# One mark for each answer on an item, and for each explanation of it:
APPLIED, SAID = "R", "r"  # right
MISAPPLIED, MISSAID = "W", "w"  # wrong
UNSURE, TOLD = "?", "!"
UNCOUNTED = "-"  # right, but too soon, or it could have been copied
MISSES = MISAPPLIED + MISSAID + UNSURE


@dataclass(frozen=True)
class Item:
    name: str  # of the candidate or the fact, if it is one
    truth: str  # what must be known
    mistake: str  # completes "This person ..."
    applied: int = 0  # how many of its right answers must apply it: draw it, or predict it
    extra: int = 0  # right answers that it needs at first, beyond those that any item does
    said: bool = False  # whether one must be in words, since other ideas are applied alike


@dataclass(frozen=True)
class Tally:
    """One person's answers on one item."""

    item: Item
    first: tuple[int, int]  # the right answers that it needs at first, and how many must apply it
    marks: str = ""
    counts_from: int = 0  # the number of the first question, from 0, whose right answer counts
    excused: int = 0  # misses before the trainer last let the person go on

    def marked(self, mark: str, question: int) -> "Tally":
        """`question` is the number of the one that was answered, or that came last."""
        if mark in MISSES + TOLD:
            return replace(self.reminded(question), marks=self.marks + mark)
        counted = mark if question >= self.counts_from else UNCOUNTED
        return replace(self, marks=self.marks + counted)

    def reminded(self, question: int) -> "Tally":
        """A demonstration that was meant for another item has shown this one too."""
        return replace(self, counts_from=question + 1 + BETWEEN)

    @property
    def wrong(self) -> int:
        return self.marks.count(MISAPPLIED) + self.marks.count(MISSAID)

    @cached_property
    def misses(self) -> int:
        return self.wrong + self.marks.count(UNSURE)

    @property
    def needs(self) -> tuple[int, int]:
        """The right answers in a row, and how many of them must apply it."""
        if not self.misses and TOLD not in self.marks:
            return self.first
        run = max(RUN + self.wrong, self.first[0])
        applied = run if self.item.applied and MISAPPLIED in self.marks else self.item.applied
        return max(run, applied + self.item.said), applied

    @property
    def needs_words(self) -> bool:
        """Whether one of those answers must say it."""
        return self.item.said and self.needs[0] > self.needs[1]

    @cached_property
    def left(self) -> tuple[int, int]:
        """The right answers that are still needed, and how many of them must apply it."""
        run = self.marks[max(map(self.marks.rfind, MISSES)) + 1 :]
        answers, applied = self.needs
        applied = max(applied - run.count(APPLIED), 0)
        words = self.needs_words and SAID not in run
        return max(answers - run.count(APPLIED) - run.count(SAID), applied + words), applied

    @property
    def met(self) -> bool:
        return not self.left[0]

    @property
    def refers(self) -> bool:
        return self.misses - self.excused >= PATIENCE
