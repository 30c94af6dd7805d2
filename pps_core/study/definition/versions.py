"""The versions of a study in one data folder, and what becomes of a study that has changed.

| What differs from the latest version           | A research study | A training                |
|------------------------------------------------|------------------|---------------------------|
| Comments and layout                            | goes on          | goes on                   |
| Wording, `admit`, and the like: an amendment   | a new version    | a new version             |
| Anything that affects a choice or a score      | is refused       | a new version and edition |
"""

import logging
import secrets
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from pps_core.changes import pairs
from pps_core.errors import InputError
from pps_core.study.definition import amendments, fingerprints
from pps_core.study.definition.changes import Changes, places_changed
from pps_core.study.definition.loader import study_of_text
from pps_core.study.definition.study import Study
from pps_core.study.definition.summary import summary
from pps_core.study.records import Frozen, TaskSummary
from pps_core.teachable import Teachable

logger = logging.getLogger(__name__)


def first_version(study: Study, time: float) -> Frozen:
    return Frozen(
        study.name,
        study.welcome.title,
        study.text,
        _fingerprints(study),
        secrets.token_hex(16),
        study.dropout_minutes,
        {arm: study.methods(arm) for arm in study.arms},
        {
            name: summary(task, study.languages, study.training)
            for name, task in study.tasks.items()
        },
        tuple(dict.fromkeys(lesson.settings["task"] for lesson in study.lessons)),
        fingerprints.VERSION,
        study.built_in,
        study.training,
        time=time,
        admitted=amendments.admitted(study.text),
        ready_days=study.ready_days,
        follow_ups=study.follow_ups,
        orders={arm: orders for arm in study.arms if (orders := study.orders(arm))[1:]},
        checks={name: check.rule for name, check in study.checks.items()},
    )


def without(version: Frozen, unwanted: Callable[[str], bool]) -> Frozen:
    """Without some of the IDs that its file admits."""
    return replace(version, text=amendments.without_ids(version.text, unwanted))


def begun(versions: Sequence[Frozen], study: Study, time: float) -> Frozen:
    """The one version of data that holds nobody, whose study may still change in any way."""
    new = first_version(study, time)
    if versions and versions[-1].admitted == new.admitted:  # IDs that were withdrawn stay out
        kept = set(amendments.loaded(versions[-1].text).get("admit", ()))
        return without(new, lambda id_: id_ not in kept)
    return new


def continued(
    versions: Sequence[Frozen], study: Study, time: float, folder: Path
) -> tuple[list[Frozen], Study]:
    """The versions once `study` is served on this data, and the study as it is to run."""
    *earlier, old = versions
    if study.built_in and old.built_in and study.name == old.name and study.text != old.text:
        study = study_of_text(old.name, old.text)
        logger.warning(
            "%s began under an earlier form of the study %r, and goes on under that;"
            " use a new data folder for the present one.",
            folder,
            old.name,
        )
    if old.training and not study.training:  # format 1 had no key for it
        study = with_tasks(replace(study, training=True), study.tasks)
    new = replace(first_version(study, time), salt=old.salt, training=old.training)
    substance, amended = amendments.compare(old.text, study.text)
    prints = _fingerprints(study, old.fingerprint_version)
    changed = ["the study file"] * bool(substance or study.training > old.training)
    changed += [what for what in prints if prints[what] != old.fingerprints.get(what)]
    if changed and old.training and not _is_same_training(old, new):
        raise InputError(
            f"{folder} holds the records of the training {old.name!r}, and {study.name!r} is"
            " another study; use a new data folder for it. If it is the same training, change only"
            " one of its name, its titles and its floor at a time"
        )
    known = {name: task.facts for name, task in old.tasks.items() if task.fingerprint}
    changed += [
        name for name, task in new.tasks.items() if known.get(name, task.facts) != task.facts
    ]
    if changed and (not old.training or (study.built_in and study.name != old.name)):
        raise InputError(
            f"{folder} holds answers to the study {old.name!r}, and {changed[0]} has changed since"
            f"{f' ({str(substance[0]).rstrip(chr(46))})' if substance else ''}; use a new data"
            " folder, or undo the change (`pps export` writes out the study file as it was)"
        )
    if not changed and len(known) < len(old.tasks):
        old = _completed(old, new)
    new = replace(
        new, tasks={name: _compared(name, new, study, [*earlier, old]) for name in new.tasks}
    )
    said = [*_in_tasks(old, new), *map(str, [*substance, *amended]), *_in_admit(old, new)]
    if said or changed:
        said = said or ["The task has changed, in no way that alters what the robot does."]
        earlier.append(old)
        old = replace(
            without(new, lambda _: True),  # or an ID that has been withdrawn would come back
            edition=old.edition + bool(changed),
            changes=tuple(said),
        )
    else:  # the same lesson, of which more or less may now be known
        tasks = {n: replace(task, caveats=new.tasks[n].caveats) for n, task in old.tasks.items()}
        old = replace(old, tasks=tasks)
    return [*earlier, old], study


def _is_same_training(old: Frozen, new: Frozen) -> bool:
    """Any one of the name, the titles and the floor may change, and the other two tell."""

    def marks(version: Frozen) -> tuple[set, ...]:
        tasks = [version.tasks[name] for name in version.lessons]
        floors = {
            (floor.columns, floor.rows, floor.cell, floor.x, floor.y) if floor else task.labels
            for task in tasks
            for floor in [task.floor]
        }
        return {version.name}, {(version.title, task.title) for task in tasks}, floors

    return sum(bool(a & b) for a, b in zip(marks(old), marks(new), strict=True)) >= 2


def _compared(name: str, new: Frozen, study: Study, earlier: Sequence[Frozen]) -> TaskSummary:
    """A task's summary, with whether the robot keeps the routes of each earlier version."""
    task = new.tasks[name]
    olds = {old.fingerprint: old for v in earlier if (old := v.tasks.get(name)) and old.runs}
    if earlier[-1].tasks.get(name, task).fingerprint == task.fingerprint:
        return replace(task, keeps=earlier[-1].tasks.get(name, task).keeps)
    keeps = {
        key: key == task.fingerprint or study.tasks[name].keeps(old.runs, places_changed(old, task))
        for key, old in olds.items()
    }
    return replace(task, keeps=keeps)


def with_tasks(study: Study, tasks: Mapping[str, Teachable]) -> Study:
    """The study with its blocks made anew, on these tasks."""
    blocks = (
        type(block)(block.settings, tasks.get(block.settings.get("task", "")), study.training)
        for block in study.blocks
    )
    return replace(study, tasks=tasks, blocks=tuple(blocks))


def _fingerprints(study: Study, version: int = fingerprints.VERSION) -> dict[str, str]:
    """Of its tasks, and of the pictures and videos in its instructions."""
    files = {f"the file {shown.name}": shown.address for shown in study.illustrations}
    return fingerprints.of_tasks(study.tasks, version) | files


def _completed(old: Frozen, new: Frozen) -> Frozen:
    """With what an earlier format did not keep, taken from the same tasks as they load today."""
    tasks = {
        name: replace(new.tasks[name], descriptions=task.descriptions, floor=task.floor)
        for name, task in old.tasks.items()
    }
    return replace(
        old,
        tasks=tasks,
        fingerprints=new.fingerprints,
        fingerprint_version=new.fingerprint_version,
        admitted=amendments.admitted(old.text),
    )


def _in_tasks(old: Frozen, new: Frozen) -> Iterator[str]:
    for name, task in new.tasks.items():
        if name in old.tasks:
            said = filter(None, _in_task(old.tasks[name], task))
            yield from (f"{name}: {words}" if len(new.tasks) > 1 else words for words in said)


def _in_task(old: TaskSummary, new: TaskSummary) -> Iterator[str]:
    yield from Changes.since([old], new).for_trainer()
    if old.rest:
        yield from (pair.for_trainer() for pair in pairs(old.zones, new.zones) if not pair.matters)
        then = {zone.label: zone.wordings for zone in old.zones}
        if any(then.get(zone.label, zone.wordings) != zone.wordings for zone in new.zones):
            yield "The zones' labels have new translations."
        before, after = ({task.title, *task.labels} for task in (old, new))
        yield from (f"The label “{label}” is gone." for label in sorted(before - after))
        yield from (f"The label “{label}” is new." for label in sorted(after - before))


def _in_admit(old: Frozen, new: Frozen) -> Iterator[str]:
    if (was := old.admitted or amendments.admitted(old.text)) != new.admitted:
        before, after = (digest.split()[0] for digest in (was, new.admitted))
        yield f"`admit` has changed; it listed {before} IDs, and now lists {after}."
