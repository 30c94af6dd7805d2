"""Refreshers after two of 24 zones change, through the real engine and its data folder.

MAPS is a folder with Nav2's depot.yaml and warehouse.yaml. Every worker is simulated, and knows
only what the steps show. Refreshers were tuned on seeds below FIRST_SEED.
"""

import shutil
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click
import numpy as np
import yaml
from route_sites import RULES, with_zones

from pps_core.domains.grid import planner
from pps_core.domains.grid.starter import Starter, write_site
from pps_core.simulation.learners.workers import make_worker
from pps_core.study.definition.changes import Changes
from pps_core.study.definition.loader import load_study, study_for
from pps_core.study.definition.summary import summary
from pps_core.study.messages import Answer, Join, Step
from pps_core.study.runtime.engine import Engine
from pps_core.tutor.routes import RuleQuestion, Trip

FIRST_SEED = 300_000
ZONES = 24
SLIP = 0.1  # the share of a grid worker's answers that are a tap at random


@dataclass(frozen=True)
class Habit:
    """The chances of dropping an old rule when the notice, or a correction, names its zone."""

    reads: float = 0.9
    learns: float = 0.9
    keeps: int = 2  # of the old rules; the others are dropped at once
    forgets: bool = False  # also has an unchanged zone wrong
    parrots: bool = False  # gives the new rule when asked in words


HABITS = {
    "read the notice": Habit(),
    "skip the notice": Habit(reads=0),
    "keep both old rules": Habit(0, 0),
    "keep one old rule": Habit(0, 0, keeps=1),
    # These break what a refresher assumes.
    "name the new rules, and draw the old": Habit(0, 0, parrots=True),
    "have forgotten another zone": Habit(forgets=True),
}


class Mind:
    """`wrong` holds, by a zone's name, what a worker takes it for."""

    def __init__(self, task: Any, wrong: dict[str, Any], habit: Habit, seed: int) -> None:
        self.task, self.wrong, self.habit = task, wrong, habit
        self.rng = np.random.default_rng(seed)
        self.hand = make_worker("already_right", task, seed) if is_route(task) else None

    def answer(self, step: Step, states: Callable[[], tuple[int, ...]]) -> Any:
        if step.kind in ("notice", "demonstration"):
            chance = self.habit.reads if step.kind == "notice" else self.habit.learns
            named = {mark.label.lower() for mark in step.marks}
            for name in sorted(self.wrong):
                label = name.removeprefix("former ")
                if named & {label, f"{label} (old place)"} and self.rng.random() < chance:
                    del self.wrong[name]
            return True
        if self.hand is None:
            if self.rng.random() < SLIP:
                return int(self.rng.integers(len(step.choices)))
            good = good_moves(self.task, frozenset(self.wrong.items()))[states()[0]]
            return int(self.rng.choice(np.flatnonzero(good)))
        names = [zone.name for zone in self.task.zones]
        self.hand.beliefs = {names.index(name): rule for name, rule in self.wrong.items()}
        if step.kind == "route":
            return tuple(map(tuple, self.hand.answer(Trip(step.start, step.goal))))
        if self.habit.parrots:
            self.hand.beliefs = {}
        return self.hand.answer(RuleQuestion(step.zone))

    @property
    def right(self) -> bool:
        """On a grid, a wrong idea that changes no move cannot be asked about, and is no mistake."""
        if self.habit.parrots:  # who know all there is to know of a rule that changes no route
            tested = (m for k, m in enumerate(self.task.mistakes, 1) if self.task.tests[:, k].nnz)
            return all(self.wrong.get(self.task.zones[m.zone].name) != m.believed for m in tested)
        if self.hand or not self.wrong:
            return not self.wrong
        theirs, true = (good_moves(self.task, frozenset(w)) for w in (self.wrong.items(), ()))
        return not (theirs & ~true)[self.task.states].any()


@cache
def good_moves(task: Any, wrong: frozenset[tuple[str, Any]]) -> np.ndarray:
    world, plan, names = task.guide.world, task.guide.site.plan, dict(wrong)
    rules = {rule for rule in plan.rules if rule.zone not in names} | {
        *filter(None, names.values())
    }
    plan = replace(plan, rules=frozenset(rules))
    own = np.eye(len(task.choices), dtype=bool)[planner.policy(world, plan)]
    return own | planner.ties(world, plan)


def lesson(engine: Engine, name: str, mind: Mind) -> tuple[bool, int]:
    """Whether they passed, and after how many questions."""
    (token, step), asked = engine.start(Join(name, "key")), 0
    session = engine.member(name).id
    while step.kind != "done":
        asked += step.kind in ("route", "question")
        turns = partial(engine.writer.turns, session, step.number)
        value = mind.answer(step, lambda turns=turns: turns()[0].basis.states)
        step = engine.answer(token, Answer(step.number, value))
    return bool(step.ready), asked


def missed(task: Any, count: int, rng: np.random.Generator) -> dict[str, Any]:
    """Some zones' rules, overlooked."""
    ruled = [zone.name for zone in summary(task).zones if zone.rule != "none"]
    return dict.fromkeys(
        rng.permutation(ruled)[:count].tolist(), "none" if is_route(task) else None
    )


def is_route(task: Any) -> bool:
    return hasattr(task, "survey")


def edited(data: dict[str, Any], kind: str, rng: np.random.Generator) -> dict[str, Any]:
    """Two zones get another rule. Or one that has a rule is deleted, and another one moves."""
    zones = [dict(zone) for zone in data["zones"]]
    if kind == "rules":
        for index in rng.permutation(ZONES)[:2]:
            zones[index]["rule"] = str(rng.choice([r for r in RULES if r != zones[index]["rule"]]))
    else:
        gone, moved = rng.permutation([n for n, z in enumerate(zones) if z["rule"] != "none"])[:2]
        place = rng.choice([n for n, zone in enumerate(zones) if zone["rule"] == "none"])
        zones[moved]["box"] = zones[place]["box"]
        zones = [zone for index, zone in enumerate(zones) if index not in (gone, place)]
    return data | {"zones": zones}


def old_ideas(old: Any, new: Any) -> tuple[Any, list[dict[str, Any]]]:
    """The floor on which a returning worker plans, and what each change leaves them wrong about."""
    changed = Changes.since([summary(old)], summary(new)).zones
    if not is_route(new):
        rules = {rule.zone: rule for rule in old.guide.site.plan.rules}
        return new, [{pair.zone.name: rules.get(pair.zone.name)} for pair in changed]
    task, ideas = new.with_former_rules(changed), []
    for pair in changed:
        name, rule = pair.zone.name, pair.old.rule
        idea = {name: "none", f"former {name}": rule} if pair.moved else {name: rule}
        ideas.append({n: r for n, r in idea.items() if n in [zone.name for zone in task.zones]})
    return task, ideas


def refreshers(path: Path, seed: int, workers: int, kind: str) -> Iterator[tuple[Any, ...]]:
    """For each refresher: the edit, the habit, passed, right, its questions, and the lesson's."""
    rng, file, first = np.random.default_rng(seed), path.with_name("study.yaml"), {}
    data = yaml.safe_load(path.read_text())
    file.write_text(study_for("routes" if "planner" in data else "operator", path.name))
    with closing(Engine(load_study(file), path.with_name("first"))) as engine:
        old = engine.study.tasks["site"]
        for number in range(workers):
            mind = Mind(old, missed(old, number % 3, rng), Habit(reads=0), rng.integers(2**31))
            passed, asked = lesson(engine, str(number), mind)
            first |= {str(number): asked} if passed and mind.right else {}
    path.write_text(yaml.safe_dump(edited(data, kind, rng)))
    study = load_study(file)
    task, ideas = old_ideas(old, study.tasks["site"])
    for label, habit in HABITS.items():
        if habit.parrots and not is_route(task):
            continue
        folder = shutil.copytree(path.with_name("first"), path.with_name("again"))
        with closing(Engine(study, folder)) as engine:
            for name, before in first.items():
                kept = (ideas[n] for n in rng.permutation(len(ideas))[: habit.keeps])
                wrong = missed(task, habit.forgets, rng) | {
                    zone: rule for idea in kept for zone, rule in idea.items()
                }
                mind = Mind(task, wrong, habit, rng.integers(2**31))
                passed, asked = lesson(engine, name, mind)
                yield kind, label, passed, mind.right, asked, before
        shutil.rmtree(folder)


def grid_site(maps: Path, seed: int, out: Path) -> Path:
    path = write_site(Starter(maps / "warehouse.yaml", 0.75, rules=ZONES, seed=seed), out)
    data = yaml.safe_load(path.read_text())
    path.write_text(yaml.safe_dump(data | {"zones": data["zones"][:ZONES]}))
    return path


def on_site(task: str, maps: Path, seed: int, workers: int) -> list[tuple[Any, ...]]:
    """One site and one edit of it, which on every fourth site is of places."""
    with TemporaryDirectory() as scratch:
        route = partial(with_zones, maps, "depot", ZONES, masks=False)
        path = (route if task == "routes" else partial(grid_site, maps))(
            seed, Path(scratch, "site")
        )
        return list(refreshers(path, seed, workers, "places" if seed % 4 == 3 else "rules"))


def show(outcomes: Iterable[tuple[Any, ...]]) -> None:
    results = defaultdict(list)
    for kind, label, *row in outcomes:
        results[kind, label].append(row)
    for (kind, label), rows in results.items():
        passed, right, asked, before = np.array(rows).T
        good = passed & right
        print(
            f"{kind:6} {label:37} n={len(rows):3}  right and passed {good.mean():6.1%}, within a"
            f" third {(good & (3 * asked <= before)).mean():6.1%}  wrong and passed"
            f" {(passed & ~right).mean():6.1%}  questions: median {np.median(asked):g}, mean"
            f" {asked.mean():.1f}; in the first lesson {before.mean():.1f}"
        )


@click.command(help=__doc__, context_settings={"show_default": True})
@click.argument("task", type=click.Choice(["routes", "grid"]))
@click.option("--maps", type=Path, default=Path(__file__).parents[2] / "shared/maps")
@click.option("--sites", default=8)
@click.option("--workers", default=10, help="Who take the first lesson on each site.")
def main(task: str, maps: Path, sites: int, workers: int) -> None:
    if not (maps / "depot.yaml").is_file():
        print(f"Skipped: Nav2's maps are not in {maps}.")
        return
    seeds = range(FIRST_SEED, FIRST_SEED + sites)
    show(row for seed in seeds for row in on_site(task, maps, seed, workers))


if __name__ == "__main__":
    main()
