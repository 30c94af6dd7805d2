"""Who is ready, due or not yet: from each worker's verdicts, and the versions that they have met.

A worker is due when a version that they have met since they last passed differs from the present
one in what the robot does. So a change that is undone before they return makes nobody due.
They are due too once a follow-up is overdue, or if they leave one in which they answered wrongly.
"""

from collections import defaultdict
from collections.abc import Container, Iterable
from dataclasses import dataclass, replace
from functools import cache

from pps_core.changes import ZoneSummary, pairs, rule_of
from pps_core.study.definition.changes import Changes
from pps_core.study.participants.follow_ups import DAY, FollowUp, next_follow_up
from pps_core.study.records import Mistake, Verdict
from pps_core.study.storage.reader import Reader

READY, DUE, NOT_YET = "ready", "due", "not yet"


@dataclass(frozen=True)
class WorkerStatus:
    """Times are seconds since 1970."""

    status: str
    since: float | None  # None for someone who has had no verdict
    why: str
    passed: Verdict | None = None  # the latest that was
    until: float | None = None  # when their last whole lesson runs out
    known: tuple[int, ...] = ()  # the versions that they have met, from that pass on
    finished: bool = False  # whether they ever reached a verdict
    follow_up: FollowUp | None = None  # the next
    referred: bool = False  # they go on only once their trainer lets them

    def may_check(self, now: float) -> bool:
        return self.status == READY and bool(self.follow_up and now >= self.follow_up.opens)

    def needs_everything(self, now: float) -> bool:
        return self.passed is None or (self.until is not None and now >= self.until)


@dataclass(frozen=True)
class CommonMistake:
    """A rule of the present site, or an idea about no one zone, and how many got it wrong."""

    words: str
    people: int


class Statuses:
    """Reads the log anew each time, and keeps only what follows from its versions."""

    def __init__(self, log: Reader) -> None:
        self._log = log
        self._changes = cache(self._changes_since)
        self._zones = cache(self._zones_today)

    def of(self, session: int, now: float) -> WorkerStatus:
        log, days = self._log, self._log.latest.ready_days
        last = log.last_verdict(session, "ready IS NOT NULL")
        passed = last if last is None or last.ready else log.last_verdict(session, "ready")
        known = log.versions_met(session, passed.number if passed else 0)
        if last is None:
            return WorkerStatus(NOT_YET, None, "Has not finished a lesson.", known=known)
        whole = days and passed and log.last_verdict(session, "ready AND whole")
        until = whole.time + days * DAY if days and whole else None
        found = WorkerStatus(READY, last.time, "Passed.", passed, until, known, finished=True)
        if not last.ready:
            what = "lesson" if last.whole else "refresher or check"
            why = f"Did not pass the last {what}."
            if referred := log.is_referred(session):
                why = "Was referred to the trainer, as corrections did not help."
            return replace(found, status=NOT_YET, why=why, referred=referred)
        check = next_follow_up(
            log.latest.follow_ups, log.passes(session), log.latest.follow_ups_since
        )
        found, reasons = replace(found, follow_up=check), []
        if check and now >= check.overdue:
            reasons.append((check.overdue, "A follow-up check is overdue."))
        if missed := log.first_miss(session, last.number):
            reasons.append((missed, "Has missed a question since, and has not made up for it."))
        if said := self._changes(known):
            reasons.append((self._differing_since(known), " ".join(said)))
        if until is not None and now >= until:
            reasons.append((until, f"The last whole lesson is over {days:g} days old."))
        if not reasons:
            return found
        why = " ".join(words for _, words in reasons)
        return replace(found, status=DUE, since=min(reasons)[0], why=why)

    def mistakes(self, session: int) -> dict[Mistake, bool]:
        """All that they ever made, the latest first, and whether each was corrected.

        Zones have today's names, and any that has changed is left out.
        """
        found: dict[Mistake, bool] = {}
        for _, version, mistake, corrected in reversed(self._log.mistakes(session)):
            zone = self._zones(version, mistake.task).get(mistake.zone)
            if zone or not mistake.zone:
                found.setdefault(replace(mistake, zone=zone.name if zone else ""), corrected)
        return found

    def stumbles(self, sessions: Container[int]) -> list[CommonMistake]:
        """The commonest first. A mistake about a zone counts while that zone is as it was."""
        people, tasks = defaultdict(set), self._log.latest.tasks
        for session, version, task, name, description in self._log.everyones_mistakes():
            zone = self._zones(version, task).get(name)
            if session in sessions and (zone or not name):
                words = f"“{zone.label}”: {rule_of(zone)}" if zone else f"One who {description}"
                people[f"{tasks[task].title}: {words}" if len(tasks) > 1 else words].add(session)
        found = (CommonMistake(words, len(each)) for words, each in people.items())
        return sorted(found, key=lambda stumble: (-stumble.people, stumble.words))

    def _changes_since(self, known: Iterable[int], version: int = 0) -> tuple[str, ...]:
        """Up to a version; by default the latest."""
        versions = self._log.versions
        later = versions[version - 1]
        then = [versions[n - 1] for n in known if versions[n - 1].edition != later.edition]
        return tuple(
            words
            for name in later.lessons
            for olds in [[old.tasks[name] if name in old.lessons else None for old in then]]
            for words in Changes.since(olds, later.tasks[name]).for_trainer()
        )

    def _differing_since(self, known: tuple[int, ...]) -> float:
        version = len(self._log.versions)
        while version > known[0] + 1 and self._changes(known[:1], version - 1):
            version -= 1
        return self._log.versions[version - 1].time

    def _zones_today(self, version: int, task: str) -> dict[str, ZoneSummary]:
        """Of a version's zones by name, those that are still as they were."""
        then, today = (
            v.tasks.get(task) for v in (self._log.versions[version - 1], self._log.latest)
        )
        found = pairs(then.zones, today.zones) if then and today else ()
        return {
            pair.old.name: pair.new for pair in found if pair.old and pair.new and not pair.matters
        }
