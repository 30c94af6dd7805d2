"""What a trainee is told about a site, and which part of the floor goes with it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from pps_core.discrete.guide import Guide
from pps_core.discrete.task import Task
from pps_core.domains.grid import updates
from pps_core.domains.grid.model import Goal, GridZone, Plan, Rule
from pps_core.domains.grid.wording import itinerary, named, names, rule_sentence
from pps_core.domains.grid.world import GridWorld
from pps_core.language import capital, joined, listed, paragraphs, say
from pps_core.scene import Box, Mark, Note, Window, to_mask

MARGIN = 2  # cells around what a window must hold
KEEPS_OFF, PASSES = say("It keeps off {goals}."), say("It does not go to {goals}.")
WHICH_GOAL = say("First think which of the highlighted goals is next, if any.")
KINDS = {
    "keep_out": say("It never enters a keep-out zone."),
    "slow": say("A slow zone takes longer to cross, so it goes around when that is quicker."),
    "one_way": say("It may cross a one-way zone, but never moves against the arrow."),
    "none": say("Some zones only have a name, and make no difference to it."),
}


@dataclass(frozen=True)
class Dispute:
    """A zone that a candidate has wrong."""

    truth: str
    marks: tuple[Mark, ...]  # the zone, and where the candidate has it if it is no longer there

    @property
    def boxes(self) -> list[Box]:
        return [box for mark in self.marks for box in mark.boxes]


class GridGuide(Guide):
    """`plans` holds each candidate's plan, by its name."""

    by_rules = True

    def __init__(self, world: GridWorld, plans: Mapping[str, Plan], task: Task) -> None:
        super().__init__(task)
        self.world, self.site = world, world.site
        self.by_places = bool(self.site.zones)
        self.plans = [plans[name] for name in task.names]

    def briefing(self) -> Note:
        site = self.site
        kinds = {"one_way" if "one_way" in zone.kind else zone.kind for zone in site.zones}
        jobs = any(goal.presence == "until_done" for goal in site.plan.visit)
        others = [goal for goal in site.goals if goal not in site.plan.visit]
        goals = [itinerary(site.plan)]
        if jobs:
            goals += [
                say("It stays still for one step to do a job, and skips any that is not shown.")
            ]
        if others:
            goals += [say(KEEPS_OFF if site.avoid_other_goals else PASSES, goals=names(others))]
        if any(goal.enter is not None for goal in site.plan.visit):
            goals += [say("It enters a goal that has an arrow only by driving forward that way.")]
        moving = [
            say("It takes the quickest way that breaks no rule, one cell at a time."),
            say("A turn takes as long as a move.") if site.heading else "",
            *(text for kind, text in KINDS.items() if kind in kinds),
            *self._paces(),
        ]
        ties = say("Where several moves are equally quick, each of them counts as right.")
        text = paragraphs(joined(" ", goals), joined(" ", moving), ties)
        return Note(text, tuple(map(updates.mark, site.zones)))

    def _paces(self) -> list[str]:
        """Whether going round is quicker depends on them."""
        zones = defaultdict(list)
        for zone in (zone for zone in self.site.zones if zone.kind == "slow"):
            zones[round(100 * zone.pace)].append(named(zone.label))
        if len(zones) == 1:
            return [
                say("In a slow zone it drives at {percent}% of full speed.", percent=min(zones))
            ]
        sentence = say("In {zones} it drives at {percent}% of full speed.")
        return [say(sentence, zones=listed(zones[p]), percent=p) for p in sorted(zones)]

    def changes(self) -> Note | None:
        return None if self.site.previous is None else updates.changes(self.site)

    def question(self, state: int) -> Note:
        """It names the next goal only where every idea about the goals gives the same answer."""
        departing = self.task.candidates.departing(state)[0].tolist()
        way, goal = self._way(state)
        if any(map(self._about_goals, departing)):
            scenario = state // self.world.poses
            present = (goal for goal in self.site.goals if self.world.present(goal, scenario))
            goals = sorted(present, key=lambda goal: goal.label)
            text = WHICH_GOAL if len(goals) > 1 else ""
        else:
            goals, text = [goal] if goal else [], ""
            if goal and len(way) > 1:
                text = say("It is heading for {goal}.", goal=named(goal.label))
        zones = [box for k in departing for d in self._disputes(k) for box in d.boxes]
        marks = tuple(map(_goal_mark, goals))
        return Note(text, marks, self._window(way, marks, zones))

    def correction(self, candidates: Sequence[int], states: Sequence[int]) -> Note:
        """Of a candidate that has several zones wrong, it takes those that the run comes to."""
        away = self._away(self._boxes(states))
        truths, marks = [], []
        for candidate in candidates:
            if self._about_goals(candidate):
                truths.append(itinerary(self.site.plan))
                marks += self._goals(candidate, states[0])
            disputes = self._disputes(candidate)
            gaps = [away[to_mask(dispute.boxes, away.shape)].min() for dispute in disputes]
            for dispute, gap in zip(disputes, gaps, strict=True):
                if gap <= (1 if self._about_goals(candidate) else max(min(gaps), 1)):
                    truths.append(dispute.truth)
                    marks += dispute.marks
        if not truths:
            goal = self._way(states[0])[1]
            doing = say("The robot has nowhere to go here.")
            if goal:
                doing = say("The robot takes the quickest way to {goal} here.", goal=names([goal]))
            ruled = (zone for zone in self.site.zones if zone.kind != "none")
            passed = [z for z in ruled if away[to_mask(z.area.boxes, away.shape)].min() <= 1][:3]
            truths = [doing, *(rule_sentence(zone.kind, zone.label) for zone in passed)]
            marks = [*map(updates.mark, passed), *([_goal_mark(goal)] if goal else [])]
        return Note(paragraphs(*truths), tuple(dict.fromkeys(marks)), self._window(states, marks))

    def rule(self, candidate: int) -> str:
        truths = [dispute.truth for dispute in self._disputes(candidate)]
        if self._about_goals(candidate) or not truths:
            truths.insert(0, itinerary(self.site.plan))
        return joined(" ", truths)

    def distances(self, candidate: int, states: NDArray[np.integer]) -> NDArray[np.float64]:
        boxes = [box for dispute in self._disputes(candidate) for box in dispute.boxes]
        if not boxes or self._about_goals(candidate):
            return super().distances(candidate, states)
        return self._away(boxes).ravel()[self.world.cell[states % self.world.poses]]

    def look_alikes(self, policy: NDArray[np.integer], states: Sequence[int]) -> list[int]:
        """The same move from the same pose, with other goals present."""
        shown, poses = np.array(states, dtype=np.intp), self.world.poses
        others = shown % poses + poses * np.arange(self.world.scenarios)[:, None]
        return others[policy[others] == policy[shown]].tolist()

    def _about_goals(self, candidate: int) -> bool:
        return replace(self.plans[candidate], rules=self.site.plan.rules) != self.site.plan

    def _disputes(self, candidate: int) -> list[Dispute]:
        theirs, real = self.plans[candidate].rules, self.site.plan.rules
        believed = {rule.zone: rule for rule in theirs - real}
        today = {zone.name: zone for zone in self.site.zones}
        disputed = sorted({rule.zone for rule in theirs ^ real})
        return [_dispute(today.get(name), believed.get(name)) for name in disputed]

    def _away(self, boxes: Iterable[Box]) -> NDArray[np.float64]:
        """(rows, columns): the moves from each cell to the nearest box, were there no obstacles."""
        outside = ~to_mask(boxes, self.world.shape)
        return ndimage.distance_transform_cdt(outside, "taxicab").astype(np.float64)

    def _goals(self, candidate: int, state: int) -> list[Mark]:
        """Where the robot is heading and where a candidate expects it to."""
        real, theirs = self._way(state)[1], self._way(state, candidate)[1]
        marks = [_goal_mark(real, say("The robot goes here next."))] if real else []
        return marks + ([_goal_mark(theirs)] if theirs and theirs != real else [])

    def _way(self, state: int, candidate: int | None = None) -> tuple[list[int], Goal | None]:
        """The states up to where a candidate, by default the robot, next stands still."""
        policy = self.policy if candidate is None else self.task.candidates.policy(candidate)
        way, world = {state: None}, self.world
        while policy[state] != world.stay:
            state = int(self.task.dynamics.successors[state, policy[state], 0])
            if state in way:
                break
            way[state] = None
        scenario, pose = divmod(state, world.poses)
        plan = self.site.plan if candidate is None else self.plans[candidate]
        here = (g for g in plan.visit if pose in world.arrivals(g) and world.present(g, scenario))
        return list(way), next(here, None)

    def _boxes(self, states: Iterable[int]) -> list[Box]:
        cells = (int(self.world.cell[state % self.world.poses]) for state in states)
        return [(cell % self.world.shape[1], cell // self.world.shape[1], 1, 1) for cell in cells]

    def _window(
        self, states: Iterable[int], marks: Iterable[Mark], more: Iterable[Box] = ()
    ) -> Window:
        boxes = np.array([*self._boxes(states), *(b for mark in marks for b in mark.boxes), *more])
        floor = self.site.grid.floor
        low = np.maximum(boxes[:, :2].min(axis=0) - MARGIN, 0)
        high = (boxes[:, :2] + boxes[:, 2:]).max(axis=0) + MARGIN
        high = np.minimum(high, (floor.columns, floor.rows))
        return (*floor.to_map(*(low - 0.5).tolist()), *floor.to_map(*(high - 0.5).tolist()))


def _dispute(zone: GridZone | None, believed: Rule | None) -> Dispute:
    """From a zone as it is, unless it has gone, and the rule that a person has there, if any."""
    former: tuple[Mark, ...] = ()
    if believed and not (zone and zone.area.boxes == believed.boxes):
        text = capital(say("{zone} used to be here.", zone=named(believed.label)))
        former = (Mark(capital(believed.label), believed.boxes, believed.kind, text, former=True),)
    if zone is None:
        gone = named(former[0].label)
        return Dispute(say("The robot has no rule any more where {zone} was.", zone=gone), former)
    remark = say("The zone has moved.") if former else ""
    if believed and believed.kind == zone.kind and not former:
        remark = say("Its speed there is now {percent}%.", percent=round(100 * zone.pace))
    truth = joined(" ", [rule_sentence(zone.kind, zone.label), remark])
    return Dispute(truth, (updates.mark(zone), *former))


def _goal_mark(goal: Goal, text: str = "") -> Mark:
    return Mark(goal.label, ((goal.column, goal.row, 1, 1),), text=text)
