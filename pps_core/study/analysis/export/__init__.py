"""A study's data as tidy CSV tables, which Excel, R and pandas open as they are."""

from contextlib import ExitStack
from pathlib import Path

import yaml

from pps_core.errors import InputError
from pps_core.files.cells import table_writer
from pps_core.study.analysis import dataset
from pps_core.study.analysis.export import designs, tables
from pps_core.study.analysis.export.privacy import IDENTIFYING, deidentified

CODEBOOK = Path(__file__).with_name("codebook.yaml")


def export(data: Path, out: Path, *, deidentify: bool = False) -> list[Path]:
    """Write each table and a codebook into the folder `out`. Safe while a server runs."""
    codebook = [
        {"table": table, "column": column, "meaning": meaning}
        for table, columns in yaml.safe_load(CODEBOOK.read_text(encoding="utf-8")).items()
        for column, meaning in columns.items()
        if not (deidentify and column in IDENTIFYING)
    ]
    if deidentify and (earlier := sorted(out.glob("study*.yaml"))):
        raise InputError(
            f"{earlier[0]} may list people's IDs, and would stay beside the de-identified tables;"
            " choose a new folder, or delete it"
        )
    headers = {"codebook": ["table", "column", "meaning"]}
    for entry in codebook:
        headers.setdefault(entry["table"], []).append(entry["column"])
    written = [out / f"{table}.csv" for table in headers]
    with dataset.opened(data) as archive, ExitStack() as files:
        out.mkdir(parents=True, exist_ok=True)
        # Excel takes a file for UTF-8 only if it starts with a byte-order mark.
        write = {
            path.stem: table_writer(
                files.enter_context(path.open("w", encoding="utf-8-sig", newline="")), columns
            )
            for path, columns in zip(written, headers.values(), strict=True)
        }
        write["codebook"](codebook)
        write["candidates"](tables.candidates(archive.study))
        write["versions"](tables.versions(archive.versions))
        finished = {member.role for member in archive.members if member.status == "done"}
        sample = "participant" if "participant" in finished else "bot"
        for record in deidentified(archive) if deidentify else map(archive.record, archive.members):
            for table, rows in tables.OF_EACH_PERSON.items():
                write[table](rows(archive.study, record))
            if (record.member.role, record.member.status) == (sample, "done"):
                write["trials"](designs.trials(archive.study, record))
    if not deidentify:  # the study file may list the IDs that it admits
        first, *later = (version.text.encode() for version in archive.versions)
        written.append(_write_study(out, first))
        for number, text in enumerate(later, start=2):
            written.append(out / f"study-version-{number}.yaml")
            written[-1].write_bytes(text)
    return written


def _write_study(out: Path, content: bytes) -> Path:
    """The study file as it was when the data began. One that was edited since is left alone."""
    path = out / "study.yaml"
    if path.exists() and path.read_bytes() != content:
        path = out / "study-as-run.yaml"
    path.write_bytes(content)
    return path
