"""The versions of a study in one data folder, and what becomes of a study that has changed.

| What differs from the latest version           | A research study | A training                |
|------------------------------------------------|------------------|---------------------------|
| Comments and layout                            | goes on          | goes on                   |
| Wording, `admit`, and the like: an amendment   | a new version    | a new version             |
| Anything that affects a choice or a score      | is refused       | a new version and edition |
"""

import logging
import secrets
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from pps_core.changes import pairs
from pps_core.errors import InputError
from pps_core.study.definition import amendments
from pps_core.study.definition.changes import Changes, places_changed
from pps_core.study.definition.loader import study_of_text
from pps_core.study.definition.study import Study
from pps_core.study.definition.summary import summary
from pps_core.study.records import StudyVersion, TaskSummary

logger = logging.getLogger(__name__)


def first_version(study: Study, time: float) -> StudyVersion:
    return StudyVersion(
        study.name,
        study.welcome.title,
        study.text,
        study.fingerprints(),
        secrets.token_hex(16),
        study.dropout_minutes,
        {arm: study.methods(arm) for arm in study.arms},
        {
            name: summary(task, study.languages, study.training)
            for name, task in study.tasks.items()
        },
        tuple(dict.fromkeys(lesson.task_name for lesson in study.lessons)),
        study.built_in,
        study.training,
        time=time,
        admitted=amendments.admitted(study.text),
        ready_days=study.ready_days,
        follow_ups=study.follow_ups,
        orders={arm: orders for arm in study.arms if (orders := study.orders(arm))[1:]},
        checks={name: check.rule for name, check in study.checks.items()},
    )


def without(version: StudyVersion, unwanted: Callable[[str], bool]) -> StudyVersion:
    """Without some of the IDs that its file admits."""
    return replace(version, text=amendments.without_ids(version.text, unwanted))


def begun(versions: Sequence[StudyVersion], study: Study, time: float) -> StudyVersion:
    """The one version of data that holds nobody, whose study may still change in any way."""
    new = first_version(study, time)
    if versions and versions[-1].admitted == new.admitted:  # IDs that were withdrawn stay out
        kept = set(amendments.loaded(versions[-1].text).get("admit", ()))
        return without(new, lambda id_: id_ not in kept)
    return new


def as_begun(old: StudyVersion, study: Study, folder: Path) -> Study:
    """The study to run on this data: a built-in one keeps its text, and a training stays one."""
    if study.built_in and old.built_in and study.name == old.name and study.text != old.text:
        study = study_of_text(old.name, old.text)
        logger.warning(
            "%s began under an earlier form of the study %r, and goes on under that;"
            " use a new data folder for the present one.",
            folder,
            old.name,
        )
    if old.training and not study.training:
        blocks = tuple(block.for_training(study.tasks) for block in study.blocks)
        study = replace(study, training=True, blocks=blocks)
    return study


def changed(old: StudyVersion, new: StudyVersion) -> list[str]:
    """The files that differ in something that affects a choice or a score."""
    substance = amendments.compare(old.text, new.text)[0] or new.training > old.training
    prints = new.fingerprints
    others = [what for what in prints if prints[what] != old.fingerprints.get(what)]
    return ["the study file"] * bool(substance) + others


def continued(
    versions: Sequence[StudyVersion], study: Study, time: float, folder: Path
) -> list[StudyVersion]:
    """The versions once `study` is served on this data."""
    *earlier, old = versions
    new = first_version(study, time)
    since = old.follow_ups_since if new.follow_ups == old.follow_ups else time
    new = replace(new, salt=old.salt, follow_ups_since=since)
    substance, amended = amendments.compare(old.text, study.text)
    differing = changed(old, new)
    if differing and old.training and not _is_same_training(old, new):
        raise InputError(
            f"{folder} holds the records of the training {old.name!r}, and {study.name!r} is"
            " another study; use a new data folder for it. If it is the same training, change only"
            " one of its name, its titles and its floor at a time"
        )
    differing += [n for n, task in new.tasks.items() if old.tasks.get(n, task).facts != task.facts]
    if differing and (not old.training or (study.built_in and study.name != old.name)):
        first = f" ({str(substance[0]).rstrip('.')})" if substance else ""
        raise InputError(
            f"{folder} holds answers to the study {old.name!r}, and {differing[0]} has changed"
            f" since{first}; use a new data folder, or undo the change (`pps export` writes out"
            " the study file as it was)"
        )
    new = replace(new, tasks={name: _compared(name, new, study, versions) for name in new.tasks})
    said = [*_in_tasks(old, new), *map(str, [*substance, *amended]), *_in_admit(old, new)]
    if not (said or differing):  # the same lesson, of which more or less may now be known
        tasks = {n: replace(task, caveats=new.tasks[n].caveats) for n, task in old.tasks.items()}
        return [*earlier, replace(old, tasks=tasks)]
    said = said or ["The task has changed, in no way that alters what the robot does."]
    new = without(new, lambda _: True)  # or an ID that has been withdrawn would come back
    return [*versions, replace(new, edition=old.edition + bool(differing), changes=tuple(said))]


def _is_same_training(old: StudyVersion, new: StudyVersion) -> bool:
    """Any one of the name, the titles and the floor may change, and the other two tell."""

    def marks(version: StudyVersion) -> tuple[set, ...]:
        tasks = [version.tasks[name] for name in version.lessons]
        floors = {
            (floor.columns, floor.rows, floor.cell, floor.x, floor.y) if floor else task.labels
            for task in tasks
            for floor in [task.floor]
        }
        return {version.name}, {(version.title, task.title) for task in tasks}, floors

    return sum(bool(a & b) for a, b in zip(marks(old), marks(new), strict=True)) >= 2


def _compared(
    name: str, new: StudyVersion, study: Study, earlier: Sequence[StudyVersion]
) -> TaskSummary:
    """A task's summary, with whether the robot keeps the routes of each earlier version."""
    task = new.tasks[name]
    olds = {old.fingerprint: old for v in earlier if (old := v.tasks.get(name)) and old.runs}
    if (last := earlier[-1].tasks.get(name, task)).fingerprint == task.fingerprint:
        return replace(task, keeps=last.keeps)
    keeps = {
        key: key == task.fingerprint or study.tasks[name].keeps(old.runs, places_changed(old, task))
        for key, old in olds.items()
    }
    return replace(task, keeps=keeps)


def _in_tasks(old: StudyVersion, new: StudyVersion) -> Iterator[str]:
    for name, task in new.tasks.items():
        if name in old.tasks:
            said = filter(None, _in_task(old.tasks[name], task))
            yield from (f"{name}: {words}" if len(new.tasks) > 1 else words for words in said)


def _in_task(old: TaskSummary, new: TaskSummary) -> Iterator[str]:
    yield from Changes.since([old], new).for_trainer()
    if old.rest.keys() == new.rest.keys():  # then they are of one kind
        yield from (pair.for_trainer() for pair in pairs(old.zones, new.zones) if not pair.matters)
        then = {zone.label: zone.wordings for zone in old.zones}
        if any(then.get(zone.label, zone.wordings) != zone.wordings for zone in new.zones):
            yield "The zones' labels have new translations."
        before, after = ({task.title, *task.labels} for task in (old, new))
        yield from (f"The label “{label}” is gone." for label in sorted(before - after))
        yield from (f"The label “{label}” is new." for label in sorted(after - before))


def _in_admit(old: StudyVersion, new: StudyVersion) -> Iterator[str]:
    if old.admitted != new.admitted:
        before, after = (digest.split()[0] for digest in (old.admitted, new.admitted))
        yield f"`admit` has changed; it listed {before} IDs, and now lists {after}."
