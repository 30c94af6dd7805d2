"""What a study found in one group: people, or simulated participants, and never both."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain

from pps_core.files.cells import Row
from pps_core.scene import Item, Pose
from pps_core.study.analysis import measures
from pps_core.study.analysis.dataset import Record
from pps_core.study.analysis.export import designs, tables
from pps_core.study.analysis.measures import QUIZ, Measure
from pps_core.study.analysis.report.beliefs import belief
from pps_core.study.analysis.report.drawings import Gallery
from pps_core.study.analysis.report.outcomes import ByArm, ScoreTally
from pps_core.study.analysis.report.ratings import Ratings
from pps_core.study.analysis.report.readiness import Readiness, readiness
from pps_core.study.analysis.report.surveys import Surveys
from pps_core.study.records import NO_METHOD, StudyVersion, Turn
from pps_core.tutor.discrete.baselines import BY_OUR_VALUES

BASELINES = NO_METHOD, "generic"  # the methods of the arm that the others are compared with


@dataclass
class Starts:
    """Where the demonstrations that one arm's method chose on one task began."""

    cells: Counter[tuple[int, int]] = field(default_factory=Counter)
    states: set[int] = field(default_factory=set)
    series: set[tuple[int, ...]] = field(default_factory=set)  # the different ones that people saw


@dataclass
class Dose:
    """The teaching that one person had, in one condition."""

    questions: int = 0
    demonstrations: int = 0
    actions: int = 0  # in those
    minutes: float = 0.0


class Results:
    """Sums over people, who are added one at a time.

    Counts of people and of deliveries take in everyone; all else, those who finished.
    """

    def __init__(self, study: StudyVersion, role: str) -> None:
        self.study, self.simulated = study, role == "bot"
        arms = study.arms
        self.baseline = next(chain((a for b in BASELINES for a in arms if arms[a] == b), arms))
        self.arms = sorted(arms, key=lambda arm: arm != self.baseline)
        self.finished = 0
        self.headcount = Counter[tuple[str, str]]()  # by arm, empty before consent, and status
        self.deliveries: dict[str, Counter[str]] = defaultdict(Counter)  # of each kind, by arm
        self.aborts = Counter[str]()
        self.readiness: dict[str, list[Readiness]] = {task: [] for task in study.lessons}
        self.drawings = {n: Gallery(t.floor) for n, t in study.tasks.items() if t.floor}
        self.orders = Counter[tuple[str, int, str]]()  # by arm, order and status
        self.failed: dict[str, Counter[str]] = {name: Counter() for name in study.checks}  # by arm
        self.missed = defaultdict[tuple[str, str], Counter[bool]](Counter)  # by check and item
        self.by_our_values: set[str] = set()  # the tasks on which a method went by those
        self.scores, self.ratings = ScoreTally(self.arms), Ratings(self.arms)
        self.chance: dict[str, dict[str, float]] = defaultdict(dict)  # of a guess, by task and item
        self.doses: dict[str, list[Dose]] = defaultdict(list)  # by condition, or else by arm
        self.surveys = Surveys(self.arms)
        self.chosen: dict[str, dict[str, Starts]] = {}  # by task, and condition or else arm
        self.landmarks: dict[str, dict[Item, None]] = defaultdict(dict)  # that a scene began with
        self.own_objectives: list[Row] = []
        self._held: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))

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
        self.ratings.add(session)
        self._add_doses(session.turns, arm)
        named = measures.names(session.turns)
        for row in tables.of_steps("survey", study, session):
            self.surveys.add(row, named[row["block"]])
        self.own_objectives += (
            r for r in tables.of_steps("rankings", study, session) if r["origin"] == "own"
        )

    def _add_turns(self, turns: list[Turn], arm: str) -> None:
        series = defaultdict(list)
        for turn in turns:
            step, task, section = turn.step, turn.basis.task, turn.basis.section
            if turn.basis.item and measures.is_tested(turn):
                self.chance[task][turn.basis.item] = measures.chance(turn)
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

    def _add_doses(self, turns: list[Turn], arm: str) -> None:
        doses: dict[str, Dose] = defaultdict(Dose)
        for turn in turns:
            if turn.reply and turn.reply.assessment:
                dose = doses[turn.basis.condition or arm]
                dose.questions += turn.reply.score is not None
                dose.demonstrations += turn.step.kind == "demonstration"
                dose.actions += len(turn.basis.actions)
                dose.minutes += turn.seconds_spent(turn.reply) / 60
        for group, dose in doses.items():
            self.doses[group].append(dose)

    def _add_beliefs(self, session: Record, arm: str) -> None:
        views = {
            (turn.basis.task, turn.basis.condition): turn.reply.assessment
            for turn in session.turns
            if turn.reply and turn.reply.assessment
        }
        for (task, condition), last in views.items():
            if not last.belief:  # a training
                continue
            turns = [
                turn
                for turn in session.turns
                if turn.basis.task == task and turn.basis.condition in (condition, "")
            ]
            view = belief(turns, last, session.descriptions(task, self.study))
            self._held[task][view][condition or arm] += 1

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
        tasks, places = list(self.study.tasks), self.scores.places
        return sorted(
            tests or self.scores.values,
            key=lambda measure: (tasks.index(measure.task), places.get(measure.condition, -1)),
        )

    def in_order(self, groups: Collection[str]) -> list[str]:
        """Of these arms and conditions."""
        conditions = sorted(self.scores.places, key=self.scores.places.__getitem__)
        return [group for group in dict.fromkeys(self.arms + conditions) if group in groups]

    def believers(self, task: str) -> list[str]:
        """The arms or conditions in which a tutor took part."""
        return self.in_order({group for counts in self._held[task].values() for group in counts})

    @property
    def beliefs(self) -> dict[str, list[tuple[str, Counter[str]]]]:
        """For each task, the candidates that people were likeliest to hold at the end."""
        return {
            t: sorted(v.items(), key=lambda pair: -pair[1].total()) for t, v in self._held.items()
        }
