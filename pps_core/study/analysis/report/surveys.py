"""Everyone's answers to the surveys, by arm or by condition."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import pairwise

from pps_core.files.cells import Row
from pps_core.study.steps.fields import NUMERIC

NUMBERED = re.compile(r"(-?\d+)(\D*)")  # as "7 Extremely important"


@dataclass
class SurveyQuestion:
    row: Row  # of the export, with its latest wording
    given: dict[str, list[int | str]] = field(default_factory=lambda: defaultdict(list))

    def texts(self, column: str) -> list[str]:
        """An option is known by its place, and shown in its latest words."""
        options = self.row["options"]
        return [options[a - 1] if isinstance(a, int) else a for a in self.given.get(column, ())]

    @property
    def points(self) -> dict[str, float]:
        """Of options that are numbers, or that begin with numbers in a row, such as 1 to 7."""
        options = self.row["options"]
        found = [match for match in map(NUMBERED.fullmatch, options) if match]
        numbers = [int(match[1]) for match in found]
        in_a_row = {b - a for a, b in pairwise(numbers)} in ({1}, {-1})
        counts = len(found) == len(options) and (in_a_row or not any(m[2] for m in found))
        return dict(zip(options, numbers, strict=True)) if counts else {}

    @property
    def is_numeric(self) -> bool:
        return self.row["kind"] in NUMERIC or bool(self.points)

    def numbers(self, column: str) -> list[float]:
        points = self.points
        return [float(points.get(text, text)) for text in self.texts(column)]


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
