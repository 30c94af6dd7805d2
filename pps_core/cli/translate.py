"""`pps translate`: a catalogue to fill in, of all that a study cannot yet say in a language."""

from pathlib import Path

import click
from babel.messages import Catalog
from babel.messages.pofile import write_po

from pps_core.cli._shared import allow_code_option
from pps_core.language import ENGLISH
from pps_core.language.catalogue import NAME, SHIPPED, Catalogue, locale_of, read_messages
from pps_core.study.definition.loader import load_study
from pps_core.study.definition.texts import study_texts


@click.command()
@click.argument("study", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("language")
@allow_code_option
def command(study: Path, language: str, allow_code: bool) -> None:
    """Write LANGUAGE.po beside a study file, with all that is yet to be translated.

    LANGUAGE is a code such as fr or pt-BR. What the file holds already is kept.
    """
    known = Catalogue(language, study.parent)
    beside = [path for path in known.files if path.parent == study.parent]
    exact = [path for path in beside if locale_of(path.stem) == known.locale]
    path = exact[-1] if exact else study.with_name(f"{known.code}.po")
    blank = Catalog(known.locale, header_comment="# Fill in each msgstr.", fuzzy=False)
    messages = read_messages(path) if path.exists() else blank
    every = () if known.locale.language == ENGLISH else read_messages(SHIPPED / "es.po")
    wanted = [(m.id, m.context) for m in every if m.id and m.context != NAME and m not in known]
    own = known.lacking(study_texts(load_study(study, allow_code=allow_code)))
    wanted += [(words, NAME) for words in own]
    for words, context in wanted:
        if messages.get(words, context) is None:
            forms = "" if isinstance(words, str) else ("",) * messages.num_plurals
            messages.add(words, forms, context=context)
    with path.open("wb") as file:
        write_po(file, messages, width=100)
    click.echo(
        f"Wrote {path}, with {len(wanted)} texts to translate. Fill them in, and list {known.code}"
        f" under `languages` in {study}."
    )
