"""What a study found in one group: people, or simulated participants, and never both."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from pps_core.scene import Item
from pps_core.study.export import tables
from pps_core.study.records import Records
from pps_core.study.report import statistics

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


class Results:
    """Counts of people and of deliveries take in everyone; all else, those who finished."""

    def __init__(self, records: Records, role: str) -> None:
        self.study, self.simulated = records.study, role == "bot"
        self.everyone = replace(
            records, sessions=[s for s in records.sessions if s.member.role == role]
        )
        self.finished = replace(
            records, sessions=[s for s in self.everyone.sessions if s.member.status == "done"]
        )
        arms = self.study.arms
        self.baseline = next((arm for arm in arms if arms[arm] == BASELINE), next(iter(arms)))
        self.arms = sorted(arms, key=lambda arm: arm != self.baseline)

    @cached_property
    def headcount(self) -> Counter[tuple[str, str]]:
        """By arm and status. The arm is empty before consent."""
        return Counter((s.member.arm, s.member.status) for s in self.everyone.sessions)

    @cached_property
    def scores(self) -> dict[str, dict[str, ByArm]]:
        """Each person's percentage, by task, measure and arm."""
        marks: dict[tuple[str, str, str], dict[str, list[float]]] = {}
        for row in tables.answers(self.finished):
            if row["score"] is not None:
                key = row["task"], MEASURES.get(row["section"]) or row["section"], row["arm"]
                marks.setdefault(key, defaultdict(list))[row["participant"]].append(row["score"])
        scores: dict[str, dict[str, ByArm]] = {}
        for (task, measure, arm), people in marks.items():
            by_arm = scores.setdefault(task, {}).setdefault(measure, {a: [] for a in self.arms})
            by_arm[arm] = [round(100 * sum(each) / len(each), 9) for each in people.values()]
        return scores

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

    @cached_property
    def chosen(self) -> dict[str, dict[str, list[tables.Row]]]:
        """The demonstrations that the methods chose, by task and arm."""
        chosen: dict[str, dict[str, list[tables.Row]]] = {}
        for row in tables.demonstrations(self.finished):
            if row["section"] == "demonstration" and not row["route"]:
                chosen.setdefault(row["task"], {a: [] for a in self.arms})[row["arm"]].append(row)
        return chosen

    def landmarks(self, task: str) -> tuple[Item, ...]:
        """The items, such as doors, that any scene of a task began with."""
        turns = (turn for session in self.finished.sessions for turn in session.turns)
        scenes = (t.step.frames[0] for t in turns if t.basis.task == task and t.step.frames)
        return tuple(dict.fromkeys(item for scene in scenes for item in scene.items))

    @staticmethod
    def sequences(demonstrations: Iterable[tables.Row]) -> int:
        """How many different series of demonstrations people saw."""
        seen = defaultdict(list)
        for row in demonstrations:
            seen[row["participant"]].append(row["state"])
        return len(set(map(tuple, seen.values())))

    @cached_property
    def deliveries(self) -> dict[str, Counter[str]]:
        """Confirmed demonstrations, by how they were delivered and by arm."""
        deliveries: dict[str, Counter[str]] = defaultdict(Counter)
        for row in tables.demonstrations(self.everyone):
            if row["delivery"]:
                deliveries[row["delivery"]][row["arm"]] += 1
        return dict(deliveries)

    @cached_property
    def aborts(self) -> Counter[str]:
        sessions = self.everyone.sessions
        return Counter(s.member.arm for s in sessions for e in s.events if e.kind == "aborted")

    @cached_property
    def beliefs(self) -> dict[str, list[tuple[str, Counter[str]]]]:
        """For each task, the candidates that people were likeliest to hold at the end, by arm."""
        last = {(row["task"], row["participant"]): row for row in tables.assessments(self.finished)}
        held: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
        for (task, _), row in last.items():
            most = max(row["belief"].values())
            likeliest = [name for name, chance in row["belief"].items() if chance == most]
            if not row["fits"]:
                view = "answers as no candidate would"
            elif len(likeliest) > 1:
                view = "is as likely to hold any of several candidates"
            else:
                view = self.study.tasks[task].descriptions.get(likeliest[0], likeliest[0])
                view += " (the taught policy)" * (likeliest[0] == row["taught"])
            held[task][view][row["arm"]] += 1
        return {t: sorted(v.items(), key=lambda pair: -pair[1].total()) for t, v in held.items()}

    @cached_property
    def survey(self) -> list[SurveyQuestion]:
        questions: dict[tuple[int, str], SurveyQuestion] = {}
        for row in tables.survey(self.finished):
            blank = SurveyQuestion(
                row["question"], row["kind"], row["options"], {arm: [] for arm in self.arms}
            )
            question = questions.setdefault((row["block"], row["field"]), blank)
            if row["answer"].strip():
                question.answers[row["arm"]].append(row["answer"])
        return list(questions.values())

    @cached_property
    def own_objectives(self) -> list[tables.Row]:
        return [row for row in tables.rankings(self.finished) if row["origin"] == "own"]
