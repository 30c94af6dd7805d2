"""All the texts of a study, for its translator."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from pps_core.language import listed
from pps_core.study.definition.study import Study
from pps_core.study.definition.translation import texts_of
from pps_core.study.schema import Schema, is_text
from pps_core.study.steps.notice import briefings


def study_texts(study: Study) -> Iterator[str]:
    """The texts that come from a study's file and from its tasks."""
    shown: list[Any] = [study.welcome, study.done, *(c.page for c in study.checks.values())]
    for block in study.blocks:
        yield from _given(block.settings, block.schema)
    for task in study.tasks.values():
        shown += [*task.choices, *briefings(task)]
        choices = (choice for fact in task.facts for choice in fact.quizzes[0].choices)
        shown += [choice for choice in choices if choice.label[1:]]  # and no place's letter
        shown += [task.layout.floor] if task.layout else []
    yield from (words for record in shown for _, words in texts_of(record))


def gaps(study: Study) -> str:
    """A remark, if some texts have one wording for several languages."""
    texts, lacked = list(study_texts(study)), defaultdict(list)
    for language in study.languages:
        for words in language.lacking(texts):
            lacked[words].append(language.code)
    same = [f"{words[:40]!r} ({listed(codes)})" for words, codes in lacked.items() if codes[1:]]
    more = f" and {len(same) - 3} more" if same[3:] else ""
    fix = "give them in each language, or run `pps translate`"
    return f"some texts are not translated: {', '.join(same[:3])}{more}; {fix}" if same else ""


def _given(value: Any, schema: Schema) -> Iterator[str]:
    if is_text(schema):
        yield value
    elif isinstance(value, list):
        yield from (words for entry in value for words in _given(entry, schema.get("items", {})))
    elif isinstance(value, Mapping):
        known = schema.get("properties", {})
        yield from (words for key in value for words in _given(value[key], known.get(key, {})))
