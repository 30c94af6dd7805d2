"""What a study found in one group: people, or simulated participants, and never both."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cached_property

from pps_core.scene import Item, Pose
from pps_core.study.entries import Frozen, Turn
from pps_core.study.export import tables
from pps_core.study.export.cells import Row
from pps_core.study.records import Record
from pps_core.study.report import statistics
from pps_core.study.report.drawings import Gallery
from pps_core.study.report.readiness import Readiness, readiness

ACTION, TASK, QUIZ = "Action-level", "Task-level", "Quizzes"
MEASURES = {"action": ACTION, "teamwork": ACTION, "ranking": TASK, "quiz": QUIZ}
BASELINE = "generic"  # the method of the arm that the others are compared with

ByArm = dict[str, list[float]]


@dataclass(frozen=True)
class Comparison:
    task: str
    measure: str
    arm: str
    contrast: statistics.Contrast
    corrected_p: float


@dataclass(frozen=True)
class SurveyQuestion:
    label: str
    kind: str
    options: tuple[str, ...]
    answers: dict[str, list[str]]  # by arm

    @property
    def numbers(self) -> ByArm | None:
        """The answers as numbers, if it asks for one or is a scale such as 1 to 7."""
        if self.kind in tables.NUMERIC or (self.options and all(map(str.isdecimal, self.options))):
            return {arm: [float(text) for text in texts] for arm, texts in self.answers.items()}
        return None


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
        self.baseline = next((arm for arm in arms if arms[arm] == BASELINE), next(iter(arms)))
        self.arms = sorted(arms, key=lambda arm: arm != self.baseline)
        self.finished = 0
        self.headcount = Counter[tuple[str, str]]()  # by arm, empty before consent, and status
        self.deliveries: dict[str, Counter[str]] = defaultdict(Counter)  # of each kind, by arm
        self.aborts = Counter[str]()
        self.readiness: dict[str, list[Readiness]] = {task: [] for task in study.lessons}
        self.drawings = {
            n: Gallery(t.floor) for n, t in study.tasks.items() if t.floor and t.has_routes
        }
        self.scores: dict[str, dict[str, ByArm]] = {}  # each one's percentage, by task and measure
        self.chosen: dict[str, dict[str, Starts]] = {}  # by task and arm
        self.landmarks: dict[str, dict[Item, None]] = defaultdict(dict)  # that a scene began with
        self.own_objectives: list[Row] = []
        self._held: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
        self._survey: dict[tuple[int, str], tuple[int, SurveyQuestion]] = {}

    def add(self, session: Record) -> None:
        study, arm = self.study, session.member.arm
        self.headcount[arm, session.member.status] += 1
        self.aborts.update(arm for event in session.events if event.kind == "aborted")
        for turn in session.turns:
            if turn.reply and turn.reply.delivery:
                self.deliveries[turn.reply.delivery][arm] += 1
        for task, people in self.readiness.items():
            people += filter(None, [readiness(study, session, task)])
        for task, gallery in self.drawings.items():
            gallery.add(session, task, session.descriptions(task, study))
        if session.member.status != "done":
            return
        self.finished += 1
        self._add_turns(session.turns, arm)
        self._add_beliefs(session, arm)
        for row in tables.survey(study, session):
            self._add_reply(row, arm)
        self.own_objectives += (r for r in tables.rankings(study, session) if r["origin"] == "own")

    def _add_turns(self, turns: list[Turn], arm: str) -> None:
        marks, series = defaultdict(list), defaultdict(list)
        for turn in turns:
            step, task, section = turn.step, turn.basis.task, turn.basis.section
            if turn.reply and turn.reply.score is not None:
                marks[task, MEASURES.get(section, section)].append(turn.reply.score)
            if step.frames:
                self.landmarks[task].update(dict.fromkeys(step.frames[0].items))
            if section == "demonstration" and not step.route:
                starts = self.chosen.setdefault(task, {a: Starts() for a in self.arms})[arm]
                pose = step.frames[0].robot or Pose(0, 0)
                starts.cells[pose.column, pose.row] += 1
                series[task].append(turn.basis.states[0])
        for (task, measure), each in marks.items():
            by_arm = self.scores.setdefault(task, {}).setdefault(
                measure, {a: [] for a in self.arms}
            )
            by_arm[arm].append(round(100 * sum(each) / len(each), 9))
        for task, states in series.items():
            self.chosen[task][arm].states.update(states)
            self.chosen[task][arm].series.add(tuple(states))

    def _add_beliefs(self, session: Record, arm: str) -> None:
        views = ((t.basis.task, t.reply and t.reply.assessment) for t in session.turns)
        for task, last in {task: view for task, view in views if view}.items():
            most = max(last.belief.values())
            name, *others = (name for name, chance in last.belief.items() if chance == most)
            if not last.fits:
                view = "answers as no candidate would"
            elif others:
                view = "is as likely to hold any of several candidates"
            else:
                view = session.descriptions(task, self.study).get(name, name)
                view += " (the taught policy)" * (name == last.taught)
            self._held[task][view][arm] += 1

    def _add_reply(self, row: Row, arm: str) -> None:
        """A question has its latest wording, and an option is known by its place."""
        key = row["block"], row["field"]
        version, question = self._survey.get(key) or (0, None)
        if question is None or row["version"] > version:
            reworded = dict(zip(question.options if question else (), row["options"], strict=False))
            earlier = question.answers if question else {}
            answers = {a: [reworded.get(t, t) for t in earlier.get(a, ())] for a in self.arms}
            question = SurveyQuestion(row["question"], row["kind"], row["options"], answers)
            self._survey[key] = row["version"], question
        if row["answer"].strip():
            options = dict(enumerate(question.options, start=1))
            question.answers[arm].append(options.get(row["option"]) or row["answer"])

    @cached_property
    def tested(self) -> dict[str, dict[str, ByArm]]:
        """The scores on fixed questions. Quizzes differ from person to person."""
        fixed = {
            task: {measure: by_arm for measure, by_arm in measures.items() if measure != QUIZ}
            for task, measures in self.scores.items()
        }
        return {task: measures for task, measures in fixed.items() if measures}

    @cached_property
    def comparisons(self) -> list[Comparison]:
        found = [
            (task, measure, arm, statistics.contrast(by_arm[arm], by_arm[self.baseline]))
            for task, measures in self.tested.items()
            for measure, by_arm in measures.items()
            for arm in self.arms[1:]
        ]
        corrected = statistics.holm([contrast.p for *_, contrast in found])
        return [Comparison(*row, p) for row, p in zip(found, corrected, strict=True)]

    @property
    def beliefs(self) -> dict[str, list[tuple[str, Counter[str]]]]:
        """For each task, the candidates that people were likeliest to hold at the end, by arm."""
        return {
            t: sorted(v.items(), key=lambda pair: -pair[1].total()) for t, v in self._held.items()
        }

    @property
    def survey(self) -> list[SurveyQuestion]:
        return [question for _, question in self._survey.values()]
