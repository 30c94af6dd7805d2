"""What a trainee is told about a site, and which part of the floor goes with it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from pps_core.domains.site import updates
from pps_core.domains.site.grid import Box
from pps_core.domains.site.model import Goal, Plan, the
from pps_core.domains.site.wording import conduct, itinerary, listed
from pps_core.domains.site.world import World
from pps_core.guide import Guide, paragraphs, sentence
from pps_core.scene import Mark, Note, Window, to_mask
from pps_core.task import Task

MARGIN = 2  # cells around what a window must hold
KINDS = {
    "keep_out": "It never enters a keep-out zone.",
    "slow": "A slow zone takes longer to cross, so it goes around when that is quicker.",
    "one_way": "It may cross a one-way zone, but never moves against the arrow.",
    "none": "Some zones only have a name, and make no difference to it.",
}


class SiteGuide(Guide):
    """`plans` holds each candidate's plan, by its name."""

    by_rules = True

    def __init__(self, world: World, plans: Mapping[str, Plan], task: Task) -> None:
        super().__init__(task)
        self.world, self.site = world, world.site
        self.plans = [plans[name] for name in task.names]

    def briefing(self) -> Note:
        site = self.site
        kinds = {"one_way" if "one_way" in zone.kind else zone.kind for zone in site.zones}
        jobs = any(goal.presence == "until_done" for goal in site.plan.visit)
        others = [goal for goal in site.goals if goal not in site.plan.visit]
        shunning = "keeps off" if site.avoid_other_goals else "does not go to"
        goals = [
            f"The robot {itinerary(site.plan)}.",
            "It stays still for one step to do a job, and skips any that is not shown." * jobs,
            f"It {shunning} {listed(others)}." if others else "",
            "It enters a goal that has an arrow only by driving forward that way."
            * any(goal.enter is not None for goal in site.plan.visit),
        ]
        moving = [
            "It takes the quickest way that breaks no rule, one cell at a time.",
            "A turn takes as long as a move." * site.heading,
            *(text for kind, text in KINDS.items() if kind in kinds),
        ]
        ties = "Where several moves are equally quick, each of them counts as right."
        text = paragraphs(*(" ".join(filter(None, part)) for part in (goals, moving)), ties)
        return Note(text, tuple(map(updates.mark, site.zones)))

    def changes(self) -> Note | None:
        return None if self.site.previous is None else updates.changes(self.site)

    def question(self, state: int) -> Note:
        """It names the next goal only where every idea about the goals gives the same answer."""
        scenario = state // self.world.poses
        present = [goal for goal in self.site.goals if self.world.present(goal, scenario)]
        departing = self.task.candidates.departing(state)[0].tolist()
        way, goal = self._way(state)
        if not any(self._about_goals(candidate) for candidate in departing):
            goals = [goal] if goal else []
            text = f"It is heading for {the(goal.label)}." if goal and len(way) > 1 else ""
        else:
            goals, text = sorted(present, key=lambda goal: goal.label), ""
        zones = [box for k in departing for mark in self._zones(k) for box in mark.boxes]
        marks = tuple(map(_goal_mark, goals))
        return Note(text, marks, self._window(way, marks, zones))

    def correction(self, candidates: Sequence[int], states: Sequence[int]) -> Note:
        marks = [mark for k in candidates for mark in (*self._zones(k), *self._goals(k, states[0]))]
        text = paragraphs(*map(self.rule, candidates))
        if not candidates:
            goal = self._way(states[0])[1]
            passed = to_mask(self._boxes(states), self.world.shape)
            near = ndimage.binary_dilation(passed)
            zones = [z for z in self.site.zones if near[to_mask(z.area.boxes, near.shape)].any()]
            marks = [updates.mark(zone) for zone in zones if zone.kind != "none"][:3]
            doing = f"takes the quickest way to {the(goal.label)}" if goal else "has nowhere to go"
            text = paragraphs(f"Here the robot {doing}.", *(mark.text for mark in marks))
            marks += [_goal_mark(goal)] if goal else []
        return Note(text, tuple(dict.fromkeys(marks)), self._window(states, marks))

    def rule(self, candidate: int) -> str:
        truths = [itinerary(self.site.plan)] if self._about_goals(candidate) else []
        for name, (theirs, real) in self._disputed(candidate).items():
            zone = next((zone for zone in self.site.zones if zone.name == name), None)
            if zone is None:
                truths.append(f"has no rule any more where {the(theirs[0].label)} was")
            else:
                remark = ""
                if theirs and theirs[0].boxes != zone.area.boxes:
                    remark = " (the zone has moved)"
                elif theirs and real and theirs[0].kind == real[0].kind:
                    remark = f" (its speed there is now {zone.pace:.0%})"
                truths.append(conduct(zone.kind, zone.label) + remark)
        return sentence(f"the robot {'; it '.join(truths or [itinerary(self.site.plan)])}")

    def distances(self, candidate: int, states: NDArray[np.integer]) -> NDArray[np.float64]:
        boxes = [box for mark in self._zones(candidate) for box in mark.boxes]
        if not boxes or self._about_goals(candidate):
            return super().distances(candidate, states)
        away = ndimage.distance_transform_cdt(~to_mask(boxes, self.world.shape), "taxicab")
        return away.ravel()[self.world.cell[states % self.world.poses]].astype(np.float64)

    def look_alikes(self, policy: NDArray[np.integer], states: Sequence[int]) -> list[int]:
        """The same move from the same pose, with other goals present."""
        shown, poses = np.array(states, dtype=np.intp), self.world.poses
        others = shown % poses + poses * np.arange(self.world.scenarios)[:, None]
        return others[policy[others] == policy[shown]].tolist()

    def _about_goals(self, candidate: int) -> bool:
        return replace(self.plans[candidate], rules=self.site.plan.rules) != self.site.plan

    def _disputed(self, candidate: int) -> dict[str, tuple[list, list]]:
        """For each zone that a candidate has wrong, by name: its rules there, and the real ones."""
        theirs, real = self.plans[candidate].rules, self.site.plan.rules
        return {
            name: ([r for r in rules if r in theirs], [r for r in rules if r in real])
            for name, group in groupby(sorted(theirs ^ real), lambda rule: rule.zone)
            for rules in [list(group)]
        }

    def _zones(self, candidate: int) -> list[Mark]:
        """The zones that a candidate has wrong, and where it has them if they are not there."""
        marks = []
        for name, (theirs, _) in self._disputed(candidate).items():
            today = [updates.mark(zone) for zone in self.site.zones if zone.name == name]
            marks += today
            for rule in theirs:
                if all(mark.boxes != rule.boxes for mark in today):
                    label = rule.label[:1].upper() + rule.label[1:]
                    text = sentence(f"{the(rule.label)} used to be here")
                    marks.append(Mark(label, rule.boxes, rule.kind, text, former=True))
        return marks

    def _goals(self, candidate: int, state: int) -> list[Mark]:
        """Where the robot is heading and where a candidate expects it to, if it errs about that."""
        if not self._about_goals(candidate):
            return []
        real, theirs = self._way(state)[1], self._way(state, candidate)[1]
        marks = [_goal_mark(real, "The robot goes here next.")] if real else []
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


def _goal_mark(goal: Goal, text: str = "") -> Mark:
    return Mark(goal.label, ((goal.column, goal.row, 1, 1),), text=text)
