"""A task reduced to what the log keeps of it: enough to analyse it, and to tell what changed."""

from collections.abc import Sequence
from dataclasses import replace
from hashlib import sha256

from pps_core.language.catalogue import Catalogue
from pps_core.study.records import TaskSummary
from pps_core.teachable import Teachable


def summary(
    task: Teachable, languages: Sequence[Catalogue] = (), training: bool = False
) -> TaskSummary:
    zones = task.zone_summaries()
    return TaskSummary(
        task.title,
        dict(zip(task.names, task.descriptions, strict=True)),
        task.names[task.robot],
        task.layout.floor if task.layout else None,
        tuple(replace(zone, wordings=_wordings(zone.label, languages)) for zone in zones),
        {key: sha256(repr(facts).encode()).hexdigest() for key, facts in task.behaviour().items()},
        task.labels(),
        task.caveats,
        task.fingerprint,
        {fact.name: sha256(fact.basis.encode()).hexdigest() for fact in task.facts if training},
        task.runs() if training else (),
    )


def _wordings(label: str, languages: Sequence[Catalogue]) -> tuple[tuple[str, str], ...]:
    said = ((language.code, language.spell(label)) for language in languages)
    return tuple(sorted((code, words) for code, words in said if words != label))
