"""`pps copy`: a built-in study, as a file to edit."""

import json
from pathlib import Path

import click

from pps_core.errors import InputError
from pps_core.study.definition.loader import SCHEMA, study_text

SCHEMA_FILE = "study.schema.json"


@click.command()
@click.argument("study")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def command(study: str, file: Path) -> None:
    """Copy a built-in study to FILE, with its schema beside it for your editor.

    STUDY is paper, online, quick, operator or routes.
    """
    text = f"# yaml-language-server: $schema={SCHEMA_FILE}\n{study_text(study)}"
    if file.exists():
        raise InputError(f"{file} exists already; choose another name, or delete it first")
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, encoding="utf-8")
    file.with_name(SCHEMA_FILE).write_text(json.dumps(SCHEMA, indent=2), encoding="utf-8")
    click.echo(f"Wrote {file}. Edit it, then run: pps serve {file}")
