"""The lesson on a route task: drawings first, and the whole map for what a drawing cannot show."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pps_core.domains.routes.task import RouteTask
from pps_core.errors import InputError
from pps_core.maps import lines
from pps_core.tutor import mastery
from pps_core.tutor.events import Evidence, Query, Unsure
from pps_core.tutor.mastery import APPLIED, SAID, UNCOUNTED, Item, Tally
from pps_core.tutor.options import number
from pps_core.tutor.routes import items, wording
from pps_core.tutor.routes.events import Correction, RuleQuestion, Trip, ZoneSelection
from pps_core.tutor.routes.items import THE_WAY, WAY
from pps_core.tutor.routes.trips import TripChooser
from pps_core.tutor.training import MOST_NAMED, Training

DRAWINGS_FIRST = 6  # questions after the briefing, before the first on the whole map
FEW = 2  # zones, which are asked about one by one
OFFERED = 4  # the fewest zones to select among, if the site has them
OFTEN = 2  # misses, after which the run must begin with two trips that cannot be copied
SAMPLED = 24  # zones in a follow-up
DRAWN = 2  # items that a follow-up has drawn


@dataclass(eq=False, kw_only=True)
class RouteTraining(Training):
    """Outside a training it asks no question on the whole map, and no trip has obstacles."""

    question_seconds: float = 10.0  # for a drawing
    choice_seconds: float = 5.0  # for a question about a zone, or a fact
    zone_seconds: float = 1.5  # for each zone in a question on the whole map
    demonstration_seconds: float = 20.0

    def __post_init__(self) -> None:
        self.task: RouteTask
        number("choice_seconds", self.choice_seconds, 0.001)
        number("zone_seconds", self.zone_seconds, 0.001)
        self.trips = TripChooser.start(self.task, self.training, self.seed)
        self.zones = items.zones(self.task)
        # Only a trip on which the mistake would be called wrong tests these items.
        self.doubted: frozenset[str] = frozenset()
        super().__post_init__()

    @property
    def with_facts(self) -> bool:
        return self.training

    def items(self) -> Iterable[Item]:
        return items.usual(self.task, self.training)

    def item(self, name: str) -> Item | None:
        found = self.task.numbered([name])
        return items.of_mistake(self.task, found[0], self.training) if any(found) else None

    def sample(self, names: Sequence[str]) -> Mapping[str, int]:
        zones = self.task.disputed()
        first = list(dict.fromkeys(zones[name] for name in names if name in zones))[:SAMPLED]
        chosen = [name for name in names if name not in zones or zones[name] in first]
        drawn = [name for name in chosen if self.tallies[name].item.applied][:DRAWN]
        return {name: int(name in drawn) for name in chosen if name in drawn or name in self.zones}

    # Events

    def marks(self, evidence: Evidence | Unsure) -> Mapping[str, str]:
        question = evidence.question
        if isinstance(evidence, Unsure):
            return dict.fromkeys(self._about(question), mastery.UNSURE)
        finding = evidence.finding
        if not isinstance(question, Trip):
            return dict.fromkeys(finding.refutes, SAID) | dict.fromkeys(
                finding.shows, mastery.MISSAID
            )
        if not finding.right:
            return dict.fromkeys(finding.shows or [WAY], mastery.MISAPPLIED)
        tested = [name for name in (*finding.refutes, WAY) if name in self.tallies]
        return {
            name: APPLIED if self.trips.counts(question, name, name in self.doubted) else UNCOUNTED
            for name in tested
        }

    def observe(self, evidence: Any) -> None:
        super().observe(evidence)
        missed = self.task.numbered(name for name, tally in self.tallies.items() if tally.misses)
        mistakes = (self.task.mistakes[candidate - 1] for candidate in missed)
        self.doubted |= {mistake.name for mistake in mistakes if mistake.refuted_by == "crosses"}
        if isinstance(trip := evidence.question, Trip):
            if isinstance(evidence, Evidence) and evidence.finding.right:
                silent = set(self.trips.tests(trip)) - {WAY, *evidence.finding.refutes}
                self.doubted |= silent & self.tallies.keys()
            self.trips = self.trips.asked(trip)
        # Where going round a zone can never be called wrong, words have to do.
        for name in self.doubted & self.tallies.keys():
            tally = self.tallies[name]
            if tally.left[1] and not self.trips.can_tell(name):
                told = replace(tally.item, applied=0)
                tally = replace(tally, item=told, first=(tally.first[0], 0))
                self.tallies = self.tallies | {name: tally}

    def show(self, explanation: Any) -> None:
        if isinstance(explanation, Correction):
            self.trips = self.trips.watched(np.array(explanation.route))
            named = self.task.zones_of(explanation.corrects)
            self.tallies = {
                name: tally.reminded(len(self.asked) - 1)
                if self.zones.get(name) in named
                else tally
                for name, tally in self.tallies.items()
            }
        super().show(explanation)

    def told(self, demonstration: Correction) -> Iterable[str]:
        """A rule that is said aloud explains every item on its zone."""
        task, named = self.task, self.task.zones_of(demonstration.corrects)
        if demonstration.rule:
            named += [zone for zone in task.zones if zone.rule == demonstration.rule]
        about = {m.name for m in task.mistakes if task.zones[m.zone] in named}
        unmet = [name for name, tally in self.tallies.items() if name in about and not tally.met]
        return unmet if named else [WAY] * bool(self.tallies[WAY].misses)

    def check(self, explanation: Any) -> None:
        if not isinstance(explanation, Correction) or len(explanation.route) < 2:
            super().check(explanation)

    def teach(self, candidate: int) -> None:
        if candidate != self.task.robot:
            raise InputError("a route task teaches only the robot's own routes")

    # Choosing

    def question_on(self, wanted: Sequence[Tally]) -> Query:
        said = [t for t in wanted if t.left[0] > t.left[1] and t.item.name in self.zones]
        drawn = [tally for tally in wanted if tally.left[1] or tally not in said]
        asked = {q.rule for q in self.questions if isinstance(q, ZoneSelection)}
        new = [tally for tally in said if self.zones[tally.item.name].rule not in asked]
        its_turn = len(self.asked) >= DRAWINGS_FIRST and isinstance(self.questions[-1], Trip)
        if said and (not drawn or (its_turn and new and self.training)):
            return self._in_words(new or said, bool(new))
        if drawn:
            needs = {tally.item.name: tally.left[1] or 1 for tally in drawn}
            return self.trips.choose(
                needs, self.doubted, self.waiting(), len(self.asked), self._unproved(1)
            )
        return self._between()

    def corrections(self, evidence: Evidence | Unsure, missed: Sequence[str]) -> list[Correction]:
        """Each names a few zones. The first is on the trip that was asked, if one was."""
        task, question = self.task, evidence.question
        finding = evidence.finding if isinstance(evidence, Evidence) else None
        rule = question.rule if isinstance(question, ZoneSelection) and not finding else ""
        if rule:
            theirs = [
                name for name in self.tallies if (z := self.zones.get(name)) and z.rule == rule
            ]
            missed = sorted(theirs, key=lambda name: self.tallies[name].met)[:MOST_NAMED]
        candidates = list({task.mistakes[k - 1].zone: k for k in task.numbered(missed)}.values())
        found = []
        for first in range(0, max(len(candidates), 1), MOST_NAMED):
            corrects = tuple(candidates[first : first + MOST_NAMED])
            if on_trip := isinstance(question, Trip):
                trip = question
            else:
                trip = self._showing(task.mistakes[corrects[0] - 1].zone if corrects else None)
            found.append(
                Correction(
                    lines.as_places(task.route(trip.start, trip.goal, trip.obstacles)),
                    corrects,
                    evidence.drawn if on_trip and isinstance(evidence, Evidence) else (),
                    wording.correction(task, corrects, finding.fault if finding else "", rule),
                    wording.reason(task, finding),
                    trip.obstacles,
                    rule,
                )
            )
        return found

    def example(self) -> Correction:
        task, names = self.task, [t.item.name for t in self.tallies.values() if not t.met]
        corrects = task.numbered(names)[len(self.shown) % max(len(names), 1) :][:1]
        trip = self._showing(task.mistakes[corrects[0] - 1].zone if corrects else None)
        route, text = task.route(trip.start, trip.goal), wording.correction(task, corrects)
        return Correction(
            lines.as_places(route), tuple(corrects), (), text, "It shows a zone at work."
        )

    def seconds(self) -> float:
        prices = (
            self.zone_seconds * len(question.zones)
            if isinstance(question, ZoneSelection)
            else self.question_seconds
            if isinstance(question, Trip)
            else self.choice_seconds
            for question in self.questions
        )
        return sum(prices) + len(self.shown) * self.demonstration_seconds

    def stuck(self) -> bool:
        """Nor can a lesson tell someone who keeps missing an item from one who copies."""
        return super().stuck() or any(map(self.trips.is_spent, self._unproved(OFTEN)))

    def fits(self) -> bool:
        drawings = sum(isinstance(question, Trip) for question in self.questions)
        return self.mastered() or self.tallies[WAY].wrong < max(3, drawings / 3)

    def _in_words(self, said: Sequence[Tally], first: bool) -> Query:
        """The whole map the first time. Later, the zones that need it among as many others."""
        about = [self.zones[tally.item.name] for tally in said]
        rule = about[0].rule
        needy = {zone.name for zone in about if zone.rule == rule}
        rng, zones = self.rng(2, len(self.asked)), [z.name for z in items.offered(self.task)]
        gave_up = any(
            isinstance(e, Unsure) and getattr(e.question, "rule", "") == rule for e in self.asked
        )
        few = len(needy) <= FEW and not first
        if (unnamed := needy - set(zones)) or not self.training or gave_up or few:
            return RuleQuestion(min(sorted(unnamed or needy), key=self._last_asked))
        others = [str(name) for name in rng.permutation(zones) if name not in needy]
        whole = first and all(tally.first[0] for tally in self.tallies.values() if not tally.misses)
        offered = {*needy, *(others if whole else others[: max(len(needy), OFFERED - len(needy))])}
        return ZoneSelection(rule, tuple(name for name in zones if name in offered))

    def _between(self) -> Query:
        """A question that passes the time, on none of the zones whose items wait."""
        waiting = self.waiting()
        barred = {self.zones[name].name for name in waiting if name in self.zones}
        zones = [zone.name for zone in items.offered(self.task) if zone.name not in barred]
        zones = [zones[index] for index in self.rng(6).permutation(len(zones))]
        zone = min(zones, key=self._last_asked, default="")
        if zone and self._last_asked(zone) < max(len(self.asked) - mastery.BETWEEN, 0):
            return RuleQuestion(zone)
        known = [self.tallies[name] for name in self.facts if self.tallies[name].met]
        if len(known) >= mastery.BETWEEN:  # which are quicker than drawings
            return self._fact_question(known)
        return self.trips.choose({}, frozenset(), waiting, len(self.asked))

    def _about(self, question: Query) -> list[str]:
        """The items that someone who is not sure of a question may not know."""
        if isinstance(question, Trip):
            tested = [name for name in self.trips.tests(question) if name in self.tallies]
            return [name for name in tested if name != WAY] or [WAY]
        zone = question.zone if isinstance(question, RuleQuestion) else None
        return [name for name in self.tallies if (z := self.zones.get(name)) and z.name == zone]

    def _showing(self, zone: int | None) -> Trip:
        return Trip(*self.task.pool.trip(self.task.example(zone)))

    def _unproved(self, misses: int) -> list[str]:
        """Those missed so often, and not only in words, with few right drawings since."""
        missed = (t for t in self.tallies.values() if t.misses > t.marks.count(mastery.MISSAID))
        often = (t for t in missed if t.misses - t.excused >= misses and t.left[1])
        return [t.item.name for t in often if t.needs[1] - t.left[1] < 2 and t.item is not THE_WAY]

    def _last_asked(self, zone: str) -> int:
        asked = (n for n, q in enumerate(self.questions) if getattr(q, "zone", None) == zone)
        return max(asked, default=-1)
