"""What an old format did not keep of its tasks is taken from them when they are served again."""

from dataclasses import astuple, replace

from pps_core.study.definition import versions
from pps_core.study.definition.study import Study
from pps_core.study.records import StudyVersion
from pps_core.study.storage.findings import lesson_mistakes
from pps_core.study.storage.reader import Reader


def completed(log: Reader, version: int, study: Study) -> list[StudyVersion]:
    """The log's versions. Call it in the transaction that migrated it from the format `version`."""
    *earlier, old = log.versions
    if all(task.fingerprint for task in old.tasks.values()):
        return log.versions
    if version == 1:
        old = _with_probabilities(old, study)
    new = versions.first_version(study, old.time)
    if not versions.changed(old, new):
        tasks = {
            name: replace(new.tasks[name], descriptions=task.descriptions, floor=task.floor)
            for name, task in old.tasks.items()
        }
        old = replace(old, tasks=tasks)
    if version == 1:
        _add_mistakes(log, old)
    return [*earlier, old]


def _with_probabilities(old: StudyVersion, study: Study) -> StudyVersion:
    """Format 1's fingerprints left them out. A task that matches its own gets today's."""
    prints = dict(old.fingerprints)
    for name, task in study.tasks.items():
        key, digest = f"the task {name!r}", getattr(task, "table_digest", None)
        if digest and prints.get(key) == digest().hexdigest():
            prints[key] = task.fingerprint
    return replace(old, fingerprints=prints)


def _add_mistakes(log: Reader, study: StudyVersion) -> None:
    """Each worker had one lesson."""
    for session, number in log.db.execute("SELECT session, number FROM verdicts").fetchall():
        for mistake, corrected in lesson_mistakes(log.turns(session), study.tasks, None):
            row = session, number, *astuple(mistake), corrected
            log.db.execute("INSERT INTO mistakes VALUES (?, ?, 1, ?, ?, ?, ?, ?)", row)
