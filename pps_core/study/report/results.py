"""What a study found in one group: people, or simulated participants, and never both."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from statistics import fmean

from pps_core.scene import Item, Pose
from pps_core.study import measures
from pps_core.study.entries import NO_METHOD, Frozen, Turn
from pps_core.study.export import designs, tables
from pps_core.study.export.cells import Row
from pps_core.study.measures import QUIZ, Measure
from pps_core.study.records import Record
from pps_core.study.report import statistics
from pps_core.study.report.drawings import Gallery
from pps_core.study.report.outcomes import ByArm, Outcomes
from pps_core.study.report.readiness import Readiness, readiness
from pps_core.study.report.surveys import Surveys
from pps_core.tutor.baselines import BY_OUR_VALUES

BASELINES = NO_METHOD, "generic"  # the methods of the arm that the others are compared with


@dataclass
class Starts:
    """Where the demonstrations that one arm's method chose on one task began."""

    cells: Counter[tuple[int, int]] = field(default_factory=Counter)
    states: set[int] = field(default_factory=set)
    series: set[tuple[int, ...]] = field(default_factory=set)  # the different ones that people saw


class Results:
    """Sums over people, who are added one at a time.

    Counts of people and of deliveries take in everyone; all else, those who finished.
    """

    def __init__(self, study: Frozen, role: str) -> None:
        self.study, self.simulated = study, role == "bot"
        arms = study.arms
        self.baseline = next(chain((a for b in BASELINES for a in arms if arms[a] == b), arms))
        self.arms = sorted(arms, key=lambda arm: arm != self.baseline)
        self.finished = 0
        self.headcount = Counter[tuple[str, str]]()  # by arm, empty before consent, and status
        self.deliveries: dict[str, Counter[str]] = defaultdict(Counter)  # of each kind, by arm
        self.aborts = Counter[str]()
        self.readiness: dict[str, list[Readiness]] = {task: [] for task in study.lessons}
        self.drawings = {
            n: Gallery(t.floor) for n, t in study.tasks.items() if t.floor and t.has_routes
        }
        self.orders = Counter[tuple[str, int, str]]()  # by arm, order and status
        self.failed: dict[str, Counter[str]] = {name: Counter() for name in study.checks}  # by arm
        self.missed: dict[tuple[str, str], Counter[bool]] = defaultdict(
            Counter
        )  # by check and item
        self.by_our_values: set[str] = set()  # the tasks on which a method went by those
        self.scores, self.subscales = Outcomes(self.arms), Outcomes(self.arms)
        self.surveys = Surveys(self.arms)
        # By measure and arm: each one's mean rating of their right answers, and of their others.
        self.confidence: dict[tuple[Measure, str], tuple[list[float], list[float]]] = defaultdict(
            lambda: ([], [])
        )
        self.chosen: dict[str, dict[str, Starts]] = {}  # by task, and condition or else arm
        self.landmarks: dict[str, dict[Item, None]] = defaultdict(dict)  # that a scene began with
        self.own_objectives: list[Row] = []
        self._held: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
        self._items: dict[Measure, list[list[float]]] = defaultdict(list)  # of a subscale

    def add(self, session: Record) -> None:
        study, arm = self.study, session.member.arm
        self.headcount[arm, session.member.status] += 1
        self.orders[arm, session.member.order, session.member.status] += 1
        if session.failed:
            self.failed[session.failed][arm] += 1
        for row in designs.checks(study, session):
            self.missed[row["check"], row["item"]][not row["passed"]] += 1
        self.aborts.update(arm for event in session.events if event.kind == "aborted")
        for turn in session.turns:
            if turn.reply and turn.reply.delivery:
                self.deliveries[turn.reply.delivery][arm] += 1
            if turn.basis.reason.endswith(BY_OUR_VALUES):
                self.by_our_values.add(turn.basis.task)
        for task, people in self.readiness.items():
            people += filter(None, [readiness(study, session, task)])
        for task, gallery in self.drawings.items():
            gallery.add(session, task, session.descriptions(task, study))
        if session.member.status != "done":
            return
        self.finished += 1
        self._add_turns(session.turns, arm)
        self._add_beliefs(session, arm)
        self.scores.add(
            arm, session.member.order, session.turns, measures.percentages(session.turns)
        )
        self._add_ratings(session)
        self.own_objectives += (r for r in tables.rankings(study, session) if r["origin"] == "own")

    def _add_turns(self, turns: list[Turn], arm: str) -> None:
        series = defaultdict(list)
        for turn in turns:
            step, task, section = turn.step, turn.basis.task, turn.basis.section
            if step.frames:
                self.landmarks[task].update(dict.fromkeys(step.frames[0].items))
            if section == "demonstration" and step.kind == section and not step.route:
                group = turn.basis.condition or arm
                starts = self.chosen.setdefault(
                    task, {} if turn.basis.condition else {a: Starts() for a in self.arms}
                ).setdefault(group, Starts())
                pose = step.frames[0].robot or Pose(0, 0)
                starts.cells[pose.column, pose.row] += 1
                series[task, group].append(turn.basis.states[0])
        for (task, group), states in series.items():
            self.chosen[task][group].states.update(states)
            self.chosen[task][group].series.add(tuple(states))

    def _add_beliefs(self, session: Record, arm: str) -> None:
        assessed = (turn for turn in session.turns if turn.reply and turn.reply.assessment)
        views = {
            (t.basis.task, t.basis.condition): t.reply and t.reply.assessment for t in assessed
        }
        for (task, condition), last in views.items():
            assert last
            most = max(last.belief.values())
            name, *others = (name for name, chance in last.belief.items() if chance == most)
            if not last.fits:
                view = "answers as no candidate would"
            elif others:
                view = "is as likely to hold any of several candidates"
            else:
                view = session.descriptions(task, self.study).get(name, name)
                view += " (the taught policy)" * (name == last.taught)
            self._held[task][view][condition or arm] += 1

    def _add_ratings(self, session: Record) -> None:
        member, turns = session.member, session.turns
        named, rated = measures.names(turns), measures.confidences(turns)
        for row in tables.survey(self.study, session):
            self.surveys.add(row, named[row["block"]])
        items = measures.subscales(turns)
        means = {m: mean for m in items if (mean := measures.mean_of(items[m])) is not None}
        self.subscales.add(member.arm, member.order, turns, means)
        for measure, points in items.items():
            whole = [each for each in points if each is not None]
            self._items[measure] += [whole] * (whole == points)
        sure = defaultdict(list)
        for turn in turns if rated else ():
            counted = measures.measure_of(turn, named)
            if counted and turn.reply and turn.step.number in rated:
                sure[counted, turn.reply.score == 1].append(rated[turn.step.number])
        for (measure, right), each in sure.items():
            self.confidence[measure, member.arm][not right].append(fmean(each))

    def alpha(self, measure: Measure, condition: str) -> float:
        """Of those who answered every item of a subscale, in whichever arm."""
        alike = (
            m for m in self._items if replace(m, condition="") == replace(measure, condition="")
        )
        people = [p for m in alike if condition in ("", m.condition) for p in self._items[m]]
        return statistics.alpha(people) if len({*map(len, people)}) == 1 else math.nan

    @cached_property
    def tested(self) -> dict[str, dict[str, ByArm]]:
        """The scores to draw, by task and label. Quizzes differ from person to person."""
        found: dict[str, dict[str, ByArm]] = defaultdict(dict)
        for measure, by_arm in self.scores.values.items():
            if measure.kind != QUIZ and not (measure.since or measure.condition):
                found[measure.task][self.scores.label(measure)] = by_arm
        return found

    @property
    def listed(self) -> list[Measure]:
        """Quiz scores, only if there is no other."""
        tests = [measure for measure in self.scores.values if measure.kind != QUIZ]
        tasks = list(dict.fromkeys(measure.task for measure in self.scores.values))
        return sorted(tests or self.scores.values, key=lambda measure: tasks.index(measure.task))

    def believers(self, task: str) -> list[str]:
        """The arms or conditions in which a tutor took part."""
        groups = {group for counts in self._held[task].values() for group in counts}
        return [arm for arm in self.arms if arm in groups] + sorted(groups - {*self.arms})

    @property
    def beliefs(self) -> dict[str, list[tuple[str, Counter[str]]]]:
        """For each task, the candidates that people were likeliest to hold at the end."""
        return {
            t: sorted(v.items(), key=lambda pair: -pair[1].total()) for t, v in self._held.items()
        }
