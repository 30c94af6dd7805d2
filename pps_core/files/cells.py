"""Values as a spreadsheet should meet them."""

import csv
import json
import re
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime, timezone
from typing import Any, TextIO

Row = dict[str, Any]

FORMULA = re.compile(r"'*([\t\r]|\s*[=+\-@\uff1d\uff0b\uff0d\uff20])")  # and full-width forms
NEGATIVE = re.compile(r"-[0-9]+(\.[0-9]+)?")


def table_writer(file: TextIO, columns: Sequence[str]) -> Callable[[Iterable[Row]], None]:
    """Write a CSV header, and give a function that adds rows."""
    writer = csv.writer(file)
    writer.writerow(columns)
    return lambda rows: writer.writerows([_cell(row[key]) for key in columns] for row in rows)


def clock(time: float, precision: str = "milliseconds") -> str:
    return datetime.fromtimestamp(time, timezone.utc).isoformat(timespec=precision)


def _cell(value: object) -> object:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front.

    So does what looks like the result of that, or two texts would become one.
    """
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str) and FORMULA.match(value) and not NEGATIVE.fullmatch(value):
        return f"'{value}"
    return value


def as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
