"""What people said of themselves in numbers: subscales, and their confidence in their answers."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

from pps_core.study.analysis import measures
from pps_core.study.analysis.dataset import Record
from pps_core.study.analysis.measures import Measure
from pps_core.study.analysis.report import statistics
from pps_core.study.analysis.report.outcomes import ScoreTally
from pps_core.study.steps import answer_key


class Ratings:
    def __init__(self, arms: Sequence[str]) -> None:
        self.subscales = ScoreTally(arms)
        # By measure and arm, and by whether the answers were right: each person's mean.
        self.confidence: dict[tuple[Measure, str], dict[bool, list[float]]] = {}
        self.scales: set[tuple[float, float]] = set()  # the ends of the confidence ratings
        self._items: dict[tuple[str, ...], list[list[float]]] = defaultdict(list)

    def add(self, session: Record) -> None:
        self._add_subscales(session)
        turns, sure = session.turns, defaultdict(list)
        named, rated = measures.names(turns), measures.confidences(turns)
        for turn in turns if rated else ():
            measure = measures.measure_of(turn, named)
            if turn.basis.rates:
                self.scales.update(filter(None, map(answer_key.ends, turn.step.fields)))
            elif measure and turn.reply and turn.step.number in rated:
                sure[measure, turn.reply.score == 1].append(rated[turn.step.number])
        for (measure, right), each in sure.items():
            means = self.confidence.setdefault((measure, session.member.arm), {True: [], False: []})
            means[right].append(fmean(each))

    def alpha(self, measure: Measure, condition: str) -> float:
        """Of those who answered every item of a subscale, in whichever arm."""
        people = self._items[measure.kind, measure.name, condition]
        return statistics.alpha(people) if len({*map(len, people)}) == 1 else math.nan

    def _add_subscales(self, session: Record) -> None:
        """Among several conditions, a rating is of its own one's tasks, as a score is."""
        turns, means = session.turns, {}
        repeated = len(measures.conditions(turns)) > 1
        for measure, points in measures.subscales(turns).items():
            condition = measure.condition * repeated
            tasks = {t.basis.task for t in turns if condition and t.basis.condition == condition}
            if (mean := measures.mean_of(points)) is not None:
                means[replace(measure, task=", ".join(sorted(tasks - {""})))] = mean
            if (whole := [each for each in points if each is not None]) == points:
                self._items[measure.kind, measure.name, condition].append(whole)
        self.subscales.add(session.member.arm, session.member.order, turns, means)
