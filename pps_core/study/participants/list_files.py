"""The crew's list, as spreadsheets and HR systems save it."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, replace

from pps_core.errors import InputError, Refusal
from pps_core.files.sheets import Sheet, readings
from pps_core.files.tables import MAX_TITLE_ROWS
from pps_core.study.participants.admission import tidy
from pps_core.study.storage.identities import folded

MAX_WORKERS = 10_000
MAX_WORDS = 200  # characters in a name or a team
OWNERS = "staff|employee|worker|personnel|person|payroll|badge|emp|clock|associate|operator|user"
NUMBERS = "id|no|nr|num|number|code|#"
# What a column's header may be, in lower case and without accents or punctuation.
HEADERS = {
    "id": f"id( ?({NUMBERS}))?|participant|({OWNERS}) ?({NUMBERS})( number)?|badge"
    "|(pers(onal)?|mitarbeiter) ?(nummer|nr)|(numero|no|codigo|id)( de)? empleado",
    "number": "(s ?|sr |sl |serial |row |lfd )?(no|nr|number)|#|numero",  # may only count the rows
    "name": f"(full ?|display ?|({OWNERS}) ?)?name|worker|employee|mitarbeiter|nombre( completo)?",
    "first_name": "(first|given|fore) ?name|vorname",
    "last_name": "(last|family|sur) ?name|nachname|apellidos?",
    "team": "team|shift|department|dept|group|crew|schicht|abteilung|turno|equipo",
}
COLUMNS = "id", "name", "last_name", "team"  # what a column can be chosen to hold
ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d+")  # what a spreadsheet makes of a long number
TOTAL = re.compile(r"((grand |sub ?)?totals?|gesamt|(gesamt)?summe|head ?count)\b", re.IGNORECASE)
PROTECTED = re.compile(r"""="(.*)"|'(?='*[\d=+\-@])(.*)""")  # from a spreadsheet's conversions


@dataclass(frozen=True)
class Listed:
    """A row of the list. A value is None if the list has no column for it."""

    participant: str | None
    name: str | None = None
    team: str | None = None
    line: int = 0


@dataclass(frozen=True)
class ListFile:
    """A list, and how it was read. With a `problem` it has no people."""

    sheet: str
    headers: list[str]  # or the first row, if the list has none
    columns: dict[str, int]  # for those of COLUMNS that it has, the place among `headers`
    people: list[Listed]
    notes: list[str]  # on what was left out
    problem: str = ""


def id_key(participant: str) -> str:
    """Equal for all that a spreadsheet makes of one ID: 0042, 42, +42 and 42.0."""
    return re.sub(r"^\+?0*(\d+)(?:[.,]0)?$", r"\1", folded(participant))


def read_list(
    content: bytes, chosen: Mapping[str, int] | None = None, has_headers: bool = True
) -> ListFile:
    """The columns are those `chosen`, or else those that the headers name. Others are not kept."""
    starts = [
        (sheet, start)
        for sheet in readings(content, MAX_WORKERS + 2 * MAX_TITLE_ROWS)
        for start in range(min(len(sheet.rows), MAX_TITLE_ROWS + 1))
    ]
    if not starts:
        raise InputError("the file is empty")
    sheet, start = max(starts, key=lambda at: _fit_as_headers(*at))
    headers, rows = sheet.rows[start][1], sheet.rows[start + has_headers :]
    if len(rows) > MAX_WORKERS:
        raise InputError(f"the list is over the limit of {MAX_WORKERS:,} rows")
    totals = [line for line, cells in rows if _is_total(cells)]
    notes = [f"Line {line} is a total, and is left out." for line in totals]
    rows = [
        (line, [_unprotected(cell) for cell in cells] + [""] * (len(headers) - len(cells)))
        for line, cells in rows
        if line not in totals and not (has_headers and cells == headers)
    ]
    columns = dict(chosen or {})
    try:
        if chosen is None:
            _find_columns(headers, [cells for _, cells in rows], columns, notes)
        if not columns.keys() - {"team"}:
            raise InputError("no column is named ID or Name; choose the columns, or add headers")
        if not all(0 <= place < len(headers) for place in columns.values()):
            raise InputError(f"the list has {len(headers)} columns; choose among those")
        width = MAX_WORKERS if sheet.name else len(headers)  # a workbook's cells cannot slip
        return ListFile(sheet.name, headers, columns, _people(rows, columns, width), notes)
    except InputError as error:
        return ListFile(sheet.name, headers, columns, [], notes, str(error))


def _fit_as_headers(sheet: Sheet, start: int) -> tuple[int, int]:
    """The row that names the most; or else the widest, by a separator that parts the last too."""
    cells = sheet.rows[start][1]
    named = {_meaning(cell) for cell in cells} - {"", "team"}
    return len(named), min(sum(map(bool, cells)), len(sheet.rows[-1][1]) if not named else 1000)


def _find_columns(
    headers: list[str], rows: list[list[str]], columns: dict[str, int], notes: list[str]
) -> None:
    """Fill in `columns` as far as the headers are clear. Of several teams, the first."""
    found = {what: [n for n, h in enumerate(headers) if _meaning(h) == what] for what in HEADERS}
    names = [what for what in ("first_name", "name", "last_name") if found[what]]
    names = ["name"] if len(names) == 3 else names  # beside one other, "name" is the other half
    for place in [] if found["id"] else found["number"]:
        numbers = {id_key(cells[place].rstrip(".")) for cells in rows}
        if names and numbers == {str(n + 1) for n in range(len(rows))}:
            notes.append(f"“{headers[place]}” only counts the rows, so it is no ID.")
        else:
            found["id"].append(place)
    places = {"id": found["id"], "team": found["team"][:1]}
    places |= zip(("name", "last_name"), (found[what] for what in names), strict=False)
    columns |= {what: at[0] for what, at in places.items() if len(at) == 1}
    for what, at in places.items():
        if len(at) > 1:
            raise InputError(
                f"both {headers[at[0]]!r} and {headers[at[1]]!r} could hold the"
                f" {'ID' if what == 'id' else 'name'}; choose the column, or rename one"
            )


def _people(
    rows: list[tuple[int, list[str]]], columns: Mapping[str, int], width: int
) -> list[Listed]:
    people: dict[str, Listed] = {}
    for line, row in rows:
        cells = {what: " ".join(row[place].split()) for what, place in columns.items()}
        try:
            if any(row[width:]):
                raise InputError(f"more values than the {width} columns; check the quotes")
            if not any(cells.values()):
                continue
            person = _listed(cells, line)
            id_ = person.participant or tidy(person.name or "")
            first = people.setdefault(id_key(id_), person)
            same = person.participant and replace(first, line=line) == person
            if first is not person and not same:
                raise InputError(
                    f"{id_!r} is on line {first.line} too; give each worker their own ID"
                )
        except (InputError, Refusal) as error:
            raise InputError(f"line {line}: {error}") from None
    if not people:
        raise InputError("there are no workers below the headers")
    return list(people.values())


def _listed(cells: Mapping[str, str], line: int) -> Listed:
    parts = [cells[what] for what in ("name", "last_name") if what in cells]
    name, team = " ".join(filter(None, parts)) if parts else None, cells.get("team")
    participant = cells.get("id")
    if not cells.get("id", name):
        raise InputError("this worker has no ID; fill it in, or delete the row")
    if max(len(name or ""), len(team or "")) > MAX_WORDS:
        raise InputError(f"a name or a team has over {MAX_WORDS} characters; check the quotes")
    if participant and ROUNDED.fullmatch(participant):
        raise InputError(f"the spreadsheet has rounded {participant}; format the column as text")
    participant = participant and tidy(re.sub(r"^(\d+)[.,]0$", r"\1", participant))
    return Listed(participant, name, team, line)


def _is_total(cells: list[str]) -> bool:
    """A row that begins with "Total", or whose only words are such as "Total staff: 12"."""
    first, *rest = filter(None, cells)
    has_words = any(re.search(r"[^\W\d]", cell) for cell in rest)
    return bool(TOTAL.fullmatch(first.rstrip(": ")) if has_words else TOTAL.match(first))


def _unprotected(cell: str) -> str:
    found = PROTECTED.fullmatch(cell)
    return found[1] or found[2] or "" if found else cell


def _meaning(header: str) -> str:
    plain = unicodedata.normalize("NFKD", header).encode("ascii", "ignore").decode().lower()
    words = " ".join(re.sub(r"[-_.:*/]|^#+(?=.)", " ", plain).split())
    return next((what for what, usual in HEADERS.items() if re.fullmatch(usual, words)), "")
