"""The crew's list, as spreadsheets and HR systems save it."""

import io

import openpyxl
import pytest

from pps_core.errors import InputError
from pps_core.study.participants.list_files import read_list

ZOE = "007", "Zoë Ruiz", "Night"


def people(content, *choices):
    file = read_list(content if isinstance(content, bytes) else content.encode(), *choices)
    assert not file.problem
    return [(person.participant, person.name, person.team) for person in file.people]


@pytest.mark.parametrize(
    ("text", "only"),
    [
        ("ID,Name,Team\n007,Zoë Ruiz,Night\n", ZOE),
        (
            "\ufeffWeek 3;;\r\n\r\nStaff No.;NAME;Shift;Age\r\n007; Zoë  Ruiz ;Night;1\r\n;;\r\n",
            ZOE,
        ),
        ("Last name\tFirst name\tEmployee ID\tTeam\nRuiz\tZoë\t007\tNight\n", ZOE),
        ("Personalnummer;Name;Vorname;Schicht\n007;Ruiz;Zoë;Night\n", ZOE),
        ('Clock number,Name,Dept\r="007",Zoë Ruiz,Night\rTotal,1 worker,\r', ZOE),
        ('No.,Employee Code,Employee Name,Team\n1,"=""007""",Zoë Ruiz,Night\n,,Total: 1,\n', ZOE),
        ("No.,Name,Team\n007,Zoë Ruiz,Night\nNo.,Name,Team\n", ZOE),
        ("ID;Name\n007;Ruiz, Zoë, Jr\n007;Ruiz, Zoë, Jr\n", ("007", "Ruiz, Zoë, Jr", None)),
        ("ID,Name\n555.0,'t Hart\n", ("555", "'t Hart", None)),
        ("ID,Name\n'+41,'=Ann\n", ("+41", "=Ann", None)),
        ("Team,Name\nTotal Quality,Ann\n", (None, "Ann", "Total Quality")),
        ("Night shift\nName\nZoë Ruiz\n", (None, "Zoë Ruiz", None)),
        ("#,Name\n1.,Zoë Ruiz\nTotal,1\n", (None, "Zoë Ruiz", None)),
    ],
)
def test_a_list_is_read_as_spreadsheets_save_it(text, only):
    assert people(text) == [only]


def test_a_workbook_is_read_as_it_shows():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Exported by", "HR", "on Monday", "at noon"])
    sheet = book.create_sheet("Crew")
    rows = ["Week 3"], [], [None, "ID", "Name", "Team"], [None, 7, *ZOE[1:]], [None, 555.0, "Ann"]
    for row in (*rows, ["Total", 2]):
        sheet.append(row)
    sheet["B4"].number_format = "000"
    book.save(saved)
    assert people(saved.getvalue()) == [ZOE, ("555", "Ann", "")]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("Zoë Ruiz\nAnn\n", "no column is named ID or Name"),
        ("ID,Name\na1,Zoë\nA1,Ann\n", "line 3: 'A1' is on line 2 too"),
        ("ID,Name\n042,Zoë\n42,Ann\n", "line 3: '42' is on line 2 too"),
        ("Name\nAnn\nAnn\n", "line 3: 'Ann' is on line 2 too"),
        ("ID,Name\n,Zoë\n", "line 2: this worker has no ID"),
        ("ID,Name\n1,Ruiz, Zoë\n", "line 2: more values than the 2 columns"),
        ("ID,Name\n1.23457E+11,Zoë\n", "format the column as text"),
        ("ID,Badge,Name\n1,2,Zoë\n", "both 'ID' and 'Badge'"),
        ("ID,Name\n", "no workers"),
    ],
)
def test_an_ambiguous_list_is_refused_with_its_cause(text, problem):
    file = read_list(text.encode())
    assert problem in file.problem and not file.people


def test_the_trainer_chooses_among_unclear_columns():
    assert people("ID,Badge,Name\n1,2,Zoë\n", {"id": 1, "name": 2}) == [("2", "Zoë", None)]
    headless = people("7;Ruiz, Zoë, Jr\n8;Ann\n", {"id": 0, "name": 1}, False)
    assert headless == [("7", "Ruiz, Zoë, Jr", None), ("8", "Ann", None)]


@pytest.mark.parametrize(
    "content", ["Name\nZoë".encode("cp1252"), "Name\nZoë".encode("utf-16"), b"PK\x03\x04 cut off"]
)
def test_an_unreadable_file_is_told_the_two_formats(content):
    with pytest.raises(InputError, match=r"CSV UTF-8.*\.xlsx"):
        read_list(content)
