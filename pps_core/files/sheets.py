"""The rows of a list that was saved as CSV or as an Excel workbook, as text."""

import io
import re
import warnings
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from typing import Any
from zipfile import ZipFile

import openpyxl

from pps_core.errors import InputError
from pps_core.files.tables import MAX_BYTES, SEPARATORS, csv_rows

MAX_COLUMNS = 200
FORMATS = "save it as CSV UTF-8, or as an Excel workbook (.xlsx)"


@dataclass(frozen=True)
class Sheet:
    name: str  # empty for a CSV file
    rows: list[tuple[int, list[str]]]  # those that are not empty, each with its line


def readings(content: bytes, most_rows: int) -> list[Sheet]:
    """Each visible sheet of a workbook, the open one first; or a CSV file by each separator."""
    if content.startswith(b"PK\x03\x04"):
        try:
            return _workbook(content, most_rows)
        except Exception:  # openpyxl passes on whatever its parsers raise
            raise InputError(f"this file cannot be read as a workbook; {FORMATS}") from None
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise InputError(f"this is not UTF-8 text; {FORMATS}")
    text = re.sub(r"\r\n?", "\n", text)
    return [
        Sheet("", list(islice(csv_rows("the list", text, separator, strict=True), most_rows)))
        for separator in SEPARATORS
        if separator in text or separator == SEPARATORS[0]
    ]


def _workbook(content: bytes, most_rows: int) -> list[Sheet]:
    if sum(part.file_size for part in ZipFile(io.BytesIO(content)).infolist()) > MAX_BYTES:
        raise ValueError
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about styles and other parts that are not needed
        book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        with closing(book):
            visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            visible.sort(key=lambda sheet: sheet is not book.active)
            return [Sheet(sheet.title, _rows(sheet, most_rows)) for sheet in visible]


def _rows(sheet: Any, most: int) -> list[tuple[int, list[str]]]:
    sheet.reset_dimensions()  # some programs write wrong ones
    rows = enumerate(([*map(_shown, row[:MAX_COLUMNS])] for row in sheet.iter_rows()), start=1)
    return list(islice((row for row in rows if any(row[1])), most))


def _shown(cell: Any) -> str:
    """A whole number has the leading zeros that its format shows."""
    value = cell.value
    if isinstance(value, int | float) and value == int(value):
        zeros = re.fullmatch("0+", cell.number_format or "")
        return str(int(value)).zfill(len(zeros[0]) if zeros else 0)
    return "" if value is None else str(value).strip()
