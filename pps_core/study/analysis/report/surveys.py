"""Everyone's answers to the surveys, by arm or by condition."""

from collections import defaultdict
from dataclasses import dataclass, field

from pps_core.files.cells import Row
from pps_core.study.steps.fields import NUMERIC


@dataclass
class SurveyQuestion:
    row: Row  # of the export, with its latest wording
    given: dict[str, list[int | str]] = field(default_factory=lambda: defaultdict(list))

    def texts(self, column: str) -> list[str]:
        """An option is known by its place, and shown in its latest words."""
        options = self.row["options"]
        return [options[a - 1] if isinstance(a, int) else a for a in self.given.get(column, ())]

    @property
    def is_numeric(self) -> bool:
        """Whether it asks for a number, or is a scale such as 1 to 7."""
        options = self.row["options"]
        return self.row["kind"] in NUMERIC or bool(options and all(map(str.isdecimal, options)))

    def numbers(self, column: str) -> list[float]:
        return [*map(float, self.texts(column))]


@dataclass
class SurveyTally:
    name: str
    block: int  # the first that asks it
    columns: list[str]  # its conditions, or else the arms
    questions: dict[str, SurveyQuestion] = field(default_factory=dict)


class Surveys:
    """The conditions' surveys of one name are one survey."""

    def __init__(self, arms: list[str]) -> None:
        self._arms = arms
        self._surveys: dict[str | int, SurveyTally] = {}

    def add(self, row: Row, name: str) -> None:
        condition, block = row["condition"], row["block"]
        new = SurveyTally(name, block, [] if condition else self._arms)
        survey = self._surveys.setdefault(name if condition else block, new)
        survey.block = min(survey.block, block)
        if condition and condition not in survey.columns:
            survey.columns = [*survey.columns, condition]
        question = survey.questions.setdefault(row["field"], SurveyQuestion(row))
        if row["version"] > question.row["version"]:
            question.row = row
        if row["answer"].strip():
            question.given[condition or row["arm"]].append(row["option"] or row["answer"])

    @property
    def each(self) -> list[SurveyTally]:
        return sorted(self._surveys.values(), key=lambda survey: survey.block)
