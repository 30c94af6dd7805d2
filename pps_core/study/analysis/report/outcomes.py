"""Numbers that each finished person gives, compared between arms and between conditions."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from statistics import fmean

from pps_core.study.analysis import measures
from pps_core.study.analysis.measures import ACTION, QUIZ, TASK, Measure
from pps_core.study.analysis.report import statistics
from pps_core.study.records import Turn

ByArm = dict[str, list[float]]


@dataclass(frozen=True)
class Comparison:
    """How much higher `first` is than `second`: two arms, or two conditions."""

    measure: Measure
    first: str
    second: str
    people: int
    contrast: statistics.Contrast
    corrected_p: float = float("nan")


@dataclass(frozen=True)
class Repeated:
    """One person's values of one measure."""

    cell: tuple[str, int]  # their arm, and its order
    met: Sequence[str]  # all their conditions, in their order
    values: dict[str, float]  # by condition


class ScoreTally:
    """`arms` begin with the baseline."""

    def __init__(self, arms: Sequence[str]) -> None:
        self.arms = arms
        self.values: dict[Measure, ByArm] = {}
        self._repeated: dict[Measure, list[Repeated]] = defaultdict(list)  # on whichever task
        self.places: dict[str, int] = {}  # where in the file each condition first stands
        self._filled: set[str] = set()  # the arms in which someone has finished

    def add(
        self, arm: str, order: int, turns: Sequence[Turn], values: Mapping[Measure, float]
    ) -> None:
        """For someone who met one condition alone, it is no more than their arm."""
        self._filled.add(arm)
        met = measures.conditions(turns)
        own: dict[Measure, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
        for measure, value in values.items():
            measure = measure if met[1:] else replace(measure, condition="")
            self.values.setdefault(measure, {a: [] for a in self.arms})[arm].append(value)
            if measure.condition and measure.kind != QUIZ:
                own[replace(measure, task="", condition="")][measure.condition].append(value)
        for measure, by_condition in own.items():
            means = {condition: fmean(each) for condition, each in by_condition.items()}
            self._repeated[measure].append(Repeated((arm, order), met, means))
        for basis in (turn.basis for turn in turns if turn.basis.condition):
            place = self.places.get(basis.condition, basis.block)
            self.places[basis.condition] = min(place, basis.block)

    def label(self, measure: Measure) -> str:
        """A test is named only where there are others to tell it from."""
        if measure.kind not in (ACTION, TASK, QUIZ):
            return f"{measure.kind} ({measure.name})"
        alike = (m for m in self.values if m.kind == measure.kind and measure.task in ("", m.task))
        if measure.since:
            return f"{measure.kind}: gain from {measure.since} to {measure.name}"
        return measure.kind + f": {measure.name}" * (len({m.name for m in alike}) > 1)

    def samples(self, measure: Measure) -> ByArm:
        """Without the arms that do not have this measure."""
        return {
            arm: sample
            for arm, sample in self.values[measure].items()
            if sample or not (arm in self._filled or measure.condition)
        }

    @cached_property
    def between(self) -> list[Comparison]:
        """Each pair of the arms that have a measure. Quizzes differ between people."""
        found = []
        for measure in self.values:
            samples = self.samples(measure) if measure.kind != QUIZ else {}
            for (earlier, base), (arm, sample) in combinations(samples.items(), 2):
                contrast = statistics.contrast(sample, base)
                found.append(Comparison(measure, arm, earlier, len(sample + base), contrast))
        return _corrected(found)

    @cached_property
    def repeated(self) -> dict[Measure, list[Repeated]]:
        return {m: people for m, people in self._repeated.items() if self.conditions(m)[1:]}

    def conditions(self, measure: Measure) -> list[str]:
        met = {condition for person in self._repeated[measure] for condition in person.values}
        return sorted(met, key=self.places.__getitem__)

    def sample(self, measure: Measure, condition: str, period: int = 0) -> list[float]:
        """Of everyone in a condition, or of those who had it in this place, from 1."""
        people = (person for person in self.repeated[measure] if condition in person.values)
        return [p.values[condition] for p in people if period in (0, p.met.index(condition) + 1)]

    @property
    def periods(self) -> range:
        everyone = (person for people in self.repeated.values() for person in people)
        return range(1, max((len(person.met) for person in everyone), default=0) + 1)

    @cached_property
    def within(self) -> list[Comparison]:
        """Each pair of conditions, in the people who had both."""
        found = []
        for measure, people in self.repeated.items():
            for first, second in combinations(self.conditions(measure), 2):
                if both := [p for p in people if first in p.values and second in p.values]:
                    gaps = [round(p.values[first] - p.values[second], 6) for p in both]
                    contrast = statistics.paired(gaps, [person.cell for person in both])
                    found.append(Comparison(measure, first, second, len(both), contrast))
        return _corrected(found)


def _corrected(found: list[Comparison]) -> list[Comparison]:
    corrected = statistics.holm([one.contrast.p for one in found])
    return [replace(one, corrected_p=p) for one, p in zip(found, corrected, strict=True)]
