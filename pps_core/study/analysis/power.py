"""The power of the report's two-sided t-tests, and how many of them a study makes."""

import math
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy import optimize, stats

from pps_core.errors import InputError
from pps_core.study.analysis import measures
from pps_core.study.analysis.report.outcomes import ScoreTally
from pps_core.study.blocks import Position
from pps_core.study.blocks.testing import Ranking, Test
from pps_core.study.definition.study import Study
from pps_core.study.records import Reply, Turn

MOST_PEOPLE = 10**7


@dataclass(frozen=True)
class Family:
    """The comparisons of one table of the report. An effect is in deviations of people's scores.

    Args:
        within: Whether they are between conditions that each person has, or else between arms.
        correlation: Of one person's scores in two conditions.
        arms: All that people are shared among.
        paired_arms: Those in which they have both conditions.
        orders: Each arm is balanced at a multiple of this.
    """

    within: bool
    comparisons: int = 1
    correlation: float = 0.5
    arms: int = 1
    paired_arms: int = 1
    orders: int = 1

    def power(self, effect: float, each: int, alpha: float) -> float:
        """With `each` people in an arm, at Holm's strictest level: alpha / comparisons.

        t is noncentral. Between two arms of n it has 2 n - 2 degrees of freedom, and the centre
        d sqrt(n / 2). Within n people it has n - 1, and d sqrt(n / (2 (1 - r))).
        """
        n = each * self.paired_arms if self.within else each
        freedom = n - 1 if self.within else 2 * n - 2
        centre = effect * math.sqrt(n / 2 / (1 - self.correlation * self.within))
        critical = stats.t.isf(alpha / self.comparisons / 2, freedom)
        above, below = stats.nct.sf(critical, freedom, [centre, -centre])
        return float(np.nan_to_num(above, nan=centre > critical) + np.nan_to_num(below))

    def needed(self, effect: float, alpha: float, power: float) -> int:
        """The fewest people in each arm that have that power and balance its orders."""
        if self.power(effect, MOST_PEOPLE, alpha) < power:
            raise InputError(f"that takes over {MOST_PEOPLE:,} people; give a larger effect")
        sizes = range(MOST_PEOPLE)
        fewest = bisect_left(sizes, power, lo=2, key=lambda n: self.power(effect, n, alpha))
        return math.ceil(fewest / self.orders) * self.orders

    def detectable(self, each: int, alpha: float, power: float) -> float:
        high = 1e-3
        while self.power(high, each, alpha) < power:
            high *= 2
        return float(optimize.brentq(lambda d: self.power(d, each, alpha) - power, 0, high))


def families(study: Study) -> list[Family]:
    """Those of its test scores, counted by giving the report one perfect person in each arm."""
    outcomes = ScoreTally(list(study.arms))
    for arm in study.arms:
        turns = list(_tests(study, arm))
        outcomes.add(arm, 0, turns, measures.percentages(turns))
    orders = math.lcm(*map(study.design.orders, study.arms))
    paired = min((one.people for one in outcomes.within), default=1)
    return [
        Family(within, len(found), arms=len(study.arms), paired_arms=paired, orders=orders)
        for within, found in ((False, outcomes.between), (True, outcomes.within))
        if found
    ]


def _tests(study: Study, arm: str) -> Iterator[Turn]:
    for index in study.design.course(arm):
        if isinstance(block := study.blocks[index], Test | Ranking):
            step, basis = block.present(Position(), None)
            basis = replace(basis, block=index, task=block.task_name)
            yield Turn(0, step, replace(basis, condition=block.condition), Reply(0, 0, score=1))
