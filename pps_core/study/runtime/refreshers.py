"""A returning worker's lesson: on what has changed, or a short follow-up on what they remember."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from pps_core.changes import ASPECTS, ZoneChange
from pps_core.language import joined, paragraphs, say
from pps_core.study.blocks.base import Block, Position
from pps_core.study.blocks.teaching import Lesson
from pps_core.study.definition.changes import Changes
from pps_core.study.definition.study import Study
from pps_core.study.messages import Step
from pps_core.study.records import Mistake, Refresher, StudyVersion
from pps_core.teachable import Teachable

KEPT = 8  # tasks that were built for people who knew earlier versions
CHECK = Step(
    0,
    "notice",
    say("A quick check"),
    say("A few questions follow, to see that you still know the robot. They take about a minute."),
)


class Skipped(Block):
    """Keeps the place of a block that a refresher leaves out."""

    length = 0

    def present(self, at: Position, tutor: None) -> None:
        return None


class Refreshers:
    """Plans refreshers on the last of these versions, and makes a study of each."""

    def __init__(self, study: Study, versions: Sequence[StudyVersion]) -> None:
        self._study, self._versions = study, versions
        self._task = lru_cache(KEPT)(self._with_former_rules)

    def plan(
        self, known: tuple[int, ...], earlier: Mapping[Mistake, bool], whole: bool, finished: bool
    ) -> Refresher:
        """For someone who has met the versions `known`.

        `earlier` has their mistakes, the latest first, and whether each was corrected. If nothing
        has changed and they need no `whole` lesson, it is a follow-up.
        """
        latest = self._versions[-1]
        changes = {name: self._changes(known, name) for name in latest.lessons}
        follow_up = not (whole or any(changes.values()))
        focus, fixed, added = {}, {}, []
        for name, changed in changes.items():
            task = self._task(name, changed)
            zones = task.disputed()
            added += [
                Mistake(name, zones.get(candidate, ""), candidate, words)
                for candidate, words in zip(task.names, task.descriptions, strict=True)
                if latest.tasks[name].descriptions.get(candidate) != words
            ]
            if not whole and not changed.aspects:
                own = {
                    candidate: corrected
                    for mistake, corrected in earlier.items()
                    if mistake.task == name
                    for candidate in _today(mistake, zones)
                }
                remaining = (candidate for candidate in own if not own[candidate])
                former = task.former_ideas(changed.zones) if changed.zones else ()
                focus[name] = tuple(dict.fromkeys([*former, *changed.facts, *remaining]))
                fixed[name] = tuple(candidate for candidate in own if own[candidate])
        return Refresher(known, focus, (), fixed, tuple(added), finished, follow_up)

    def study(self, refresher: Refresher) -> Study:
        study, blocks = self._study, []
        changes = {
            name: self._changes(refresher.known, name) for name in self._versions[-1].lessons
        }
        tasks = {**study.tasks, **{name: self._task(name, changes[name]) for name in changes}}
        for block in study.blocks:
            name = block.task_name
            focus = [part[name] for part in (refresher.focus, refresher.corrected) if name in part]
            if isinstance(block, Lesson) and name not in refresher.skipped:
                block = Lesson(block.settings, tasks[name], training=True)
                block.refresh(_notices(block, changes[name], bool(focus)), *focus)
            elif refresher.finished:
                block = Skipped({}, None)
            elif name:
                block = block.for_training(tasks)
            blocks.append(block)
        return replace(study, tasks=tasks, blocks=tuple(blocks))

    def _changes(self, known: Sequence[int], task: str) -> Changes:
        then = (self._versions[number - 1].tasks.get(task) for number in known)
        return Changes.since(then, self._versions[-1].tasks[task])

    def _with_former_rules(self, name: str, changes: Changes) -> Teachable:
        """After a change of more than zones, the old rules may have no place on the floor."""
        task = self._study.tasks[name]
        if changes.aspects:
            return task
        return task.with_former_rules(changes.zones).with_facts(task.facts)


def _today(mistake: Mistake, zones: Mapping[str, str]) -> list[str]:
    """The candidate of a mistake; or, if its name has gone with its zone's, all of that zone's."""
    if not mistake.zone or zones.get(mistake.name) == mistake.zone:
        return [mistake.name]
    return [name for name, zone in zones.items() if zone == mistake.zone]


def _notices(lesson: Lesson, changes: Changes, focused: bool) -> list[Step]:
    """What changed, and before a whole lesson its usual briefing."""
    briefing = lesson.briefings
    if not changes:
        return [CHECK] if focused else briefing
    task, zones = lesson.task, () if "floor" in changes.aspects else changes.zones
    text = paragraphs(
        *(ASPECTS[aspect] for aspect in changes.aspects),
        *(_told(task, pair) for pair in zones),
        *(fact.truth for fact in task.facts if fact.name in changes.facts),
        say("A few questions follow on this, and on what you found hard before.")
        if focused
        else "",
    )
    marks = [
        *(replace(task.mark(p.old), former=True) for p in zones if p.old and p.left),
        *(task.mark(pair.new) for pair in zones if pair.new),
    ]
    notice = Step(
        0, "notice", say("What has changed"), text, frames=briefing[0].frames, marks=tuple(marks)
    )
    return [notice] if focused else [notice, *briefing]


def _told(task: Teachable, pair: ZoneChange) -> str:
    """Old beside new, where the rule is another."""
    old, new = (task.mark(zone).text if zone else "" for zone in (pair.old, pair.new))
    plain = task.mark(replace(pair.zone, rule="none")).text
    lines = [
        say("Before: {rule}", rule=old) if old and old != new else "",
        say("Now: {rule}", rule=new or plain),
    ]
    return joined("\n- ", [pair.for_worker(), *lines])
