"""How well `trace` teaches simulated learners, beside the baselines and the targets.

    python benchmarks/teaching.py [SECTION ...] [--runs 100] [--jobs 1] [--depot depot.yaml]

`trace` was tuned on seeds below 1000. Learners and generated maps here start at seed 100,000.
"""

import argparse
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
import yaml

from pps_core import Task, estimates, load_task
from pps_core.domains.grid.starter import Starter, write_site
from pps_core.domains.registry import BUILT_IN
from pps_core.estimates import Estimate
from pps_core.simulation.comparison import compare, summarise
from pps_core.simulation.learners.kinds import LEARNING, NOT_LEARNING, PAPER_USERS
from pps_core.simulation.lessons import Effort, Schedule, names_held_policy
from pps_core.simulation.presentation import aligned
from pps_core.simulation.teachers import Teacher

FIRST_SEED = 100_000
MAPS = 4  # generated warehouses, among which the learners are divided
DEPOT = Path(__file__).parents[2] / "shared" / "maps" / "depot.yaml"
EXAMPLES = Path(__file__).parents[1] / "examples"
ROUNDS, LED, VERDICTS_ONLY = Schedule(questions=8), Schedule(), Schedule(demonstrations=0)

Rows = Iterator[list[str]]


def generated_warehouse(seed: int) -> Task:
    """A 48 x 48 floor of 8 x 8 plots. Each has a rack and a zone; 48 of the zones have a rule."""
    rng = np.random.default_rng(seed)
    floor = np.full((48, 48), ".")
    rules = rng.choice(["keep_out", "slow", "one_way"], 64, p=[0.4, 0.3, 0.3])
    zones = []
    for number, plot in enumerate(rng.permutation(64).tolist()):
        x, y = 6 * (plot % 8) + 1, 6 * (plot // 8) + 1
        width, height = rng.integers(2, 4, size=2).tolist()
        floor[y : y + rng.integers(2, 5), x + width] = "R"
        zone = {"name": f"zone {plot}", "box": [[x, y], [x + width - 1, y + height - 1]]}
        way = f"_{rng.choice(['east', 'north', 'west', 'south'])}" * int(rules[number] == "one_way")
        if number < 52:
            zones.append(zone | {"rule": f"{rules[number]}{way}"} if number < 48 else zone)
    places = [[6 * (plot % 8), 6 * (plot // 8)] for plot in rng.permutation(64)[:3].tolist()]
    site = {
        "floor": {
            "cell": 1.0,
            "drawing": "\n".join(map("".join, floor[::-1])),
            "legend": {"R": {"kind": "furniture"}},
        },
        "goals": [
            {"name": "parcel", "at": places[0]},
            {"name": "packing", "at": places[1]},
            {"name": "charger", "at": places[2], "presence": "always"},
        ],
        "mistakes": ["missed", "imagined"],
        "zones": zones,
    }
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "task.yaml")
        path.write_text(yaml.safe_dump(site), encoding="utf-8")
        return load_task(path)


def lessons(
    tasks: Sequence[Task], method: str, kind: str, plan: Schedule, runs: int, jobs: int
) -> list[Effort]:
    """`runs` learners, divided among the tasks."""
    shares = np.array_split(range(FIRST_SEED, FIRST_SEED + runs), len(tasks))
    return [
        outcome
        for task, seeds in zip(tasks, shares, strict=True)
        for result in compare(task, [Teacher.parse(method)], [kind], seeds.tolist(), plan, jobs)
        for outcome in result.outcomes
    ]


def judged(estimate: Estimate | None, spec: str, low: float = -np.inf, high: float = np.inf) -> str:
    if estimate is None:
        return "-"
    return f"{estimate:{spec}}" + ("" if low <= estimate.value <= high else " MISSED")


def demonstrations(outcomes: Sequence[Effort]) -> str:
    """The mean, and in brackets any runs that were cut off at the limit."""
    mean = np.mean([outcome.demonstrations for outcome in outcomes])
    unfinished = sum(not outcome.finished for outcome in outcomes)
    return f">{mean:.1f} ({unfinished})" if unfinished else f"{mean:.1f}"


def naming(args: argparse.Namespace) -> Rows:
    """Naming the held policy after 12 questions with 30% random answers. Target: 90%."""
    yield ["task", "paper", "trace"]
    for name in ("navigation", "rescue"):
        task, seeds = load_task(name), range(FIRST_SEED, FIRST_SEED + 5 * args.runs)
        paper, trace = (
            estimates.share([names_held_policy(task, teacher, "careless", s, 12) for s in seeds])
            for teacher in map(Teacher.parse, ("paper", "trace"))
        )
        yield [name, judged(paper, ".1%"), judged(trace, ".1%", low=0.9)]


def warehouse(args: argparse.Namespace) -> Rows:
    """The built-in warehouse. Targets, against set cover: 1/4 of the demonstrations with eight
    questions before each, and 1/3 of the time. Passed: at most 5% wrong, at least 90% right."""
    return _site([load_task("warehouse")], args)


def generated(args: argparse.Namespace) -> Rows:
    """The same on generated warehouses."""
    return _site([generated_warehouse(FIRST_SEED + n) for n in range(MAPS)], args)


def _site(tasks: Sequence[Task], args: argparse.Namespace) -> Rows:
    print("candidates:", *(len(task.candidates) for task in tasks))
    costs = ["set cover", "trace", "oracle", "demonstrations ratio", "time ratio"]
    yield ["learner", *costs, "passed, wrong", "passed, right", "none fits"]
    for kind in (*LEARNING, "already_right", *NOT_LEARNING):
        plan = LED if kind in LEARNING else VERDICTS_ONLY
        led = cover = lessons(tasks, "trace", kind, plan, args.runs, args.jobs)
        cells = ["-"] * len(costs)
        if kind in LEARNING:
            cover, rounds, oracle = (
                lessons(tasks, method, kind, ROUNDS, args.runs, args.jobs)
                for method in ("set_cover", "trace", "oracle")
            )
            ratio = summarise(kind, "trace", rounds, cover, ROUNDS).demonstrations_ratio
            cells[:4] = (
                *map(demonstrations, (cover, rounds, oracle)),
                judged(ratio, ".2f", high=1 / 4),
            )
        result = summarise(kind, "trace", led, cover, plan)
        if kind in LEARNING:
            cells[4] = judged(result.seconds_ratio, ".2f", high=1 / 3)
        wrong = judged(result.passed_wrong, ".0%", high=0.05)
        right = judged(result.passed_right, ".0%", low=0.9)
        yield [kind, *cells, wrong, right, judged(result.none_fits, ".0%")]


def depot(args: argparse.Namespace) -> Rows:
    """Demonstrations on Nav2's depot with 30 rules. Target: 1/3 of the best baseline's."""
    if not args.depot.is_file():
        yield [f"skipped: there is no {args.depot}; name Nav2's depot.yaml with --depot"]
        return
    with tempfile.TemporaryDirectory() as folder:
        task = load_task(write_site(Starter(args.depot, rules=30, seed=FIRST_SEED), Path(folder)))
    print("candidates:", len(task.candidates))
    methods = "set_cover", "highlights", "highlights:second_best=true", "trace"
    yield ["learner", *methods, "ratio"]
    for kind in ("one_mistake", "several_mistakes"):
        *rivals, trace = (
            lessons([task], m, kind, ROUNDS, args.runs // 2, args.jobs) for m in methods
        )
        best = min(rivals, key=lambda outcomes: sum(o.demonstrations for o in outcomes))
        ratio = summarise(kind, "trace", trace, best, ROUNDS).demonstrations_ratio
        yield [kind, *map(demonstrations, (*rivals, trace)), judged(ratio, ".2f", high=1 / 3)]


def fairness(args: argparse.Namespace) -> Rows:
    """Who is passed within 300 steps. Targets: 95% of those who know every rule and take any
    equally good move, and at most 2% of those who copy the robot and are still wrong."""
    tasks = {name: load_task(name) for name in ("training", "navigation", "rescue")}
    tasks |= {name: load_task(name) for name in BUILT_IN if name.startswith("warehouse")}
    for path in sorted(EXAMPLES.glob("*/task.yaml")):
        if "policy" in yaml.safe_load(path.read_text(encoding="utf-8")):
            tasks[path.parent.name] = load_task(path, allow_code=True)
    if args.depot.is_file():
        mask = args.depot.with_name("depot_keepout.yaml")
        starter = Starter(args.depot, keepout=mask, radius=0.22, seed=FIRST_SEED)
        with tempfile.TemporaryDirectory() as folder:
            tasks["depot"] = load_task(write_site(starter, Path(folder)))
    kinds = "any_good_move", "copies", "never_learns_any_move"
    yield ["task", kinds[0], "in 30 min", "minutes", kinds[1], "right by rote", kinds[2]]
    for name, task in tasks.items():
        knows, copies, tosses = (
            lessons([task], "trace", kind, VERDICTS_ONLY, args.runs, args.jobs) for kind in kinds
        )
        in_time = [o.passed_right and o.lesson_seconds <= 1800 for o in knows]
        yield [
            name,
            judged(estimates.share([o.passed_right for o in knows]), ".1%", low=0.95),
            judged(estimates.share(in_time), ".1%", low=0.95),
            f"{np.mean([o.lesson_seconds for o in knows]) / 60:.1f}",
            judged(estimates.share([o.passed_wrong for o in copies]), ".1%", high=0.02),
            judged(estimates.share([o.passed_right for o in copies]), ".1%"),
            judged(estimates.share([o.passed_wrong for o in tosses]), ".1%", high=0.02),
        ]


def paper_users(args: argparse.Namespace) -> Rows:
    """Demonstrations until the paper's twelve users are right, eight questions before each.
    Target: no more than `paper` or `generic`, within the interval."""
    yield ["task", "method", "demonstrations", "trace", "trace minus method"]
    for name in ("navigation", "rescue"):
        tasks, runs = [load_task(name)], max(args.runs // 5, 2)
        trace = [
            o for k in PAPER_USERS for o in lessons(tasks, "trace", k, ROUNDS, runs, args.jobs)
        ]
        for method in ("paper", "paper:every_step=true", "generic", "generic:every_step=true"):
            rival = [
                o for k in PAPER_USERS for o in lessons(tasks, method, k, ROUNDS, runs, args.jobs)
            ]
            gap = estimates.difference(
                *([o.demonstrations for o in side] for side in (trace, rival))
            )
            verdict = f"{gap:+.2f}" + " MISSED" * (gap.low > 0)
            yield [name, method, demonstrations(rival), demonstrations(trace), verdict]


SECTIONS: dict[str, Callable[[argparse.Namespace], Rows]] = {
    section.__name__: section
    for section in (fairness, naming, paper_users, depot, warehouse, generated)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"of {', '.join(SECTIONS)}; by default all")
    parser.add_argument("--runs", type=int, default=100, help="learners of each kind")
    parser.add_argument("--jobs", type=int, default=1, help="processes")
    parser.add_argument("--depot", type=Path, default=DEPOT, help="Nav2's depot.yaml")
    args = parser.parse_args()
    if unknown := set(args.sections) - set(SECTIONS):
        parser.error(f"unknown section {unknown.pop()!r}; use: {', '.join(SECTIONS)}")
    for name in args.sections or SECTIONS:
        print(f"\n{name}: {' '.join(str(SECTIONS[name].__doc__).split())}", flush=True)
        print(aligned(list(SECTIONS[name](args))), flush=True)


if __name__ == "__main__":
    main()
