"""The crew's list as a spreadsheet saves it, and the crew page as a CSV file."""

import io
import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from pps_core.errors import InputError, Refusal
from pps_core.files.cells import clock, table_writer
from pps_core.files.tables import MAX_BYTES, MAX_TITLE_ROWS, SEPARATORS, Table, read_table
from pps_core.files.text import fold, read_text
from pps_core.study.participants.admission import tidy
from pps_core.study.participants.crew import Entry, Listed
from pps_core.study.storage.reader import folded

MAX_WORKERS = 10_000
MAX_WORDS = 200  # characters in a name or a team
NUMBERED = "(staff|employee|worker|personnel|payroll|badge|emp) ?(id|no|nr|number|#)"
# What a column's header may be, in lower case and without accents or full stops.
HEADERS = {
    "ID": f"id|participant|{NUMBERED}|badge|number|no|nr|personalnummer|numero( de empleado)?",
    "name": "(full |worker |employee |staff )?name|worker|employee|nombre( completo)?",
    "first name": "(first|given|fore) ?name|vorname",
    "last name": "(last|family|sur) ?name|nachname|apellidos?",
    "team": "team|shift|department|group|crew|schicht|abteilung|turno|equipo",
}
COLUMNS = "id", "name", "team", "status", "since", "version", "passed_at", "until", "why"
ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d+")  # what a spreadsheet makes of a long number


def read_crew(path: Path) -> list[Listed]:
    """With no column of IDs, a worker's name is their ID. Other columns are not kept."""
    table = read_table(path, _headers(path))
    if len(table) > MAX_WORKERS:
        raise InputError(f"{path}: {len(table):,} rows is over the limit of {MAX_WORKERS:,}")
    columns = _columns(table)
    parts = [what for what in ("first name", "name", "last name") if what in columns]
    parts = ["name"] if len(parts) == 3 else parts  # beside one other, "name" is the other half
    people: dict[str, tuple[int, Listed]] = {}
    for row in range(len(table)):
        cells = {what: " ".join(table.columns[c][row].split()) for what, c in columns.items()}
        name = " ".join(filter(None, (cells[part] for part in parts))) if parts else None
        if not any(cells.values()):
            continue
        blamed = columns.get("ID") or columns[parts[0]]
        try:
            person = _listed(cells.get("ID", name or ""), name, cells.get("team"))
        except (InputError, Refusal) as error:
            raise table.error(row, blamed, str(error)) from None
        line, first = people.setdefault(folded(person.participant), (table.lines[row], person))
        if first != person or ("ID" not in columns and line != table.lines[row]):
            problem = f"{person.participant!r} is on line {line} too; give each worker their own ID"
            raise table.error(row, blamed, problem)
    return [person for _, person in people.values()]


def crew_csv(workers: Iterable[Entry]) -> bytes:
    text = io.StringIO(newline="")
    write = table_writer(text, COLUMNS)
    for worker in workers:
        times = {key: vars(worker)[key] for key in ("since", "passed_at", "until")}
        clocks = {key: time and clock(time, "seconds") for key, time in times.items()}
        write([vars(worker) | clocks | {"id": worker.participant}])
    return text.getvalue().encode("utf-8-sig")


def _listed(participant: str, name: str | None, team: str | None) -> Listed:
    if not participant:
        raise InputError("this worker has no ID; fill it in, or delete the row")
    if ROUNDED.fullmatch(participant):
        raise InputError(f"the spreadsheet has rounded {participant}; format the column as text")
    if max(len(name or ""), len(team or "")) > MAX_WORDS:
        raise InputError(f"a name or a team has over {MAX_WORDS} characters; check the quotes")
    return Listed(tidy(participant), name, team)


def _headers(path: Path) -> list[str]:
    """Those that tell a worker apart, from the line that has the most."""
    lines = read_text(path, MAX_BYTES).splitlines()[: MAX_TITLE_ROWS + 1]
    rows = (
        [fold(cell.strip('" ').lstrip("#")) for cell in re.split(f"[{SEPARATORS}]", line)]
        for line in lines
    )
    naming = ([cell for cell in row if _meaning(cell) not in ("", "team")] for row in rows)
    if not (headers := max(naming, key=len, default=[])):
        raise InputError(
            f"{path}: no column is named ID or Name; put a row of headers above the workers"
        )
    return headers


def _columns(table: Table) -> dict[str, str]:
    """The header that holds each thing. Of several teams, such as a shift too, the first."""
    found: dict[str, str] = {}
    for header in table.columns:
        what = _meaning(header)
        if what and found.setdefault(what, header) != header and what != "team":
            raise InputError(
                f"{table.path}: both {found[what]!r} and {header!r} could hold the {what};"
                " delete or rename one"
            )
    return found


def _meaning(header: str) -> str:
    plain = unicodedata.normalize("NFKD", header).encode("ascii", "ignore").decode()
    words = " ".join(re.sub(r"[_.:*]", " ", plain).split())
    return next((what for what, usual in HEADERS.items() if re.fullmatch(usual, words)), "")
