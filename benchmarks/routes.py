"""Route tasks: how near the routes are to Nav2's, and what they cost to run.

SHARED is a folder with Nav2's `maps/`, and in `nav2/` the routes of its planner. Every worker is
simulated.
"""

import json
import os
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np
import yaml
from PIL import Image
from route_sites import with_zones

from pps_core import load_task
from pps_core.maps import lines
from pps_core.simulation.learners.workers import make_worker
from pps_core.study.definition.loader import load_study
from pps_core.study.messages import Answer, Join
from pps_core.study.runtime.engine import Engine
from pps_core.tutor.routes import RuleQuestion, Trip, ZoneSelection

FIRST_SEED = 600_000


def fidelity(shared: Path, scratch: Path) -> None:
    for name in "depot", "warehouse":
        task = load_task(with_zones(shared / "maps", name, 0, 0, scratch / name))
        trips = json.loads((shared / f"nav2/{name}_routes.json").read_text())
        gaps = np.array(
            [lines.gap(task.route(t["start"], t["goal"]), np.array(t["path"])) for t in trips]
        )
        near = f"{(gaps <= 1).sum()} of {len(gaps)} within 1 m"
        print(f"{name}: median gap {np.median(gaps):.2f} m; {near}")


def _open(study: Path) -> tuple[float, float, int]:
    began = time.perf_counter()
    zones = len(load_study(study).tasks["site"].zones)
    megabytes = int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) / 1000
    return time.perf_counter() - began, megabytes, zones


def _latencies(study: Path, data: Path, runs: int) -> np.ndarray:
    """From an answer to the next step, through the engine and onto the disk."""
    seconds = []
    with closing(Engine(load_study(study), data)) as engine:
        for seed in range(FIRST_SEED, FIRST_SEED + runs):
            worker = make_worker("several_mistakes", engine.study.tasks["site"], seed)
            token, step = engine.start(Join(str(seed), "key"))
            while step.kind != "done":
                value: object = True
                if step.kind == "route":
                    value = tuple(
                        map(tuple, worker.answer(Trip(step.start, step.goal, step.obstacles)))
                    )
                elif step.kind == "select":
                    value = tuple(worker.answer(ZoneSelection(step.rule, step.zones)))
                elif step.kind == "question":
                    value = worker.answer(RuleQuestion(step.zone))
                elif step.kind == "demonstration":
                    named = {mark.label for mark in step.marks}
                    zones = worker.task.zones
                    worker.beliefs = {
                        z: b for z, b in worker.beliefs.items() if zones[z].label not in named
                    }
                began = time.perf_counter()
                step = engine.answer(token, Answer(step.number, value))
                seconds.append(time.perf_counter() - began)
    return 1000 * np.array(seconds)


def _tiled(maps: Path, out: Path) -> Path:
    """Depot without its outer wall, five times across and twice up."""
    out.mkdir()
    inside = np.asarray(Image.open(maps / "depot.pgm"))[10:-10, 10:-10]
    Image.fromarray(np.pad(np.tile(inside, (2, 5)), 10)).save(out / "depot.pgm")
    (out / "depot.yaml").write_text(
        yaml.safe_dump(yaml.safe_load((maps / "depot.yaml").read_text()))
    )
    return out


def building(shared: Path, scratch: Path) -> None:
    maps = shared / "maps"
    tiled = _tiled(maps, scratch / "tiled")
    sites = [
        ("depot, 30 zones", maps, "depot", 30, False),
        ("warehouse, its masks and 40 zones", maps, "warehouse", 40, True),
        ("ten depots, 30 zones", tiled, "depot", 30, False),
        ("ten depots, 300 zones", tiled, "depot", 300, False),
    ]
    for index, (title, folder, name, count, masks) in enumerate(sites):
        out = scratch / f"built-{index}"
        task = with_zones(folder, name, count, FIRST_SEED, out, masks)
        study = out / "study.yaml"
        study.write_text(
            f"training: true\ntasks: {{site: {task.name}}}\nsteps: [lesson: {{task: site}}]"
        )
        for when in "new", "unchanged":
            with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
                seconds, megabytes, zones = fresh.submit(_open, study).result()
            print(
                f"{title} ({zones} in all), {when}: {seconds:.1f} s, {megabytes:.0f} MB", flush=True
            )
        taken = _latencies(study, out / "data", max(300 // count, 1))
        p50, p95 = np.percentile(taken, [50, 95])
        print(
            f"  {len(taken)} answers: p50 {p50:.0f} ms, p95 {p95:.0f} ms, most {taken.max():.0f} ms"
        )


PARTS = {"fidelity": fidelity, "building": building}


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option(
    "--shared", type=click.Path(path_type=Path), default=Path(__file__).parents[2] / "shared"
)
@click.argument("parts", type=click.Choice(list(PARTS)), nargs=-1)
def main(shared: Path, parts: tuple[str, ...]) -> None:
    if not (shared / "nav2").is_dir():
        print(f"Skipped: Nav2's maps and routes are not in {shared}.")
        return
    with TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = scratch
        for part in parts or PARTS:
            PARTS[part](shared, Path(scratch))


if __name__ == "__main__":
    main()
