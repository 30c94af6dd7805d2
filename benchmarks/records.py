"""Large data folders: the crew page, a declined consent, and the memory of export and report.

One simulated person of each kind goes through the real engine, and their rows are then copied.
"""

import os
import random
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import Request, urlopen

import click
import yaml

from pps_core.study.definition.loader import load_study
from pps_core.study.messages import Answer, Join
from pps_core.study.participants.list_files import Listed
from pps_core.study.runtime.engine import Engine
from pps_core.study.steps.kinds import KINDS
from pps_core.study.storage.reader import FILE
from pps_core.web.console import hosted_console
from pps_core.web.hosting import listen

OWN_ROWS = "steps", "answers", "events", "verdicts", "mistakes"


def multiply(data: Path, people: int) -> None:
    """Copy the sessions in turn, under new IDs, until there are this many."""
    with closing(sqlite3.connect(data / FILE)) as db, db:
        [originals] = db.execute("SELECT count(*) FROM sessions").fetchone()
        for new in range(originals + 1, people + 1):
            old = 1 + new % originals
            copy = "SELECT ?1, 'p' || ?1, role, '', '', time FROM sessions WHERE id = ?2"
            db.execute(f"INSERT INTO sessions {copy}", [new, old])
            for table in OWN_ROWS:
                own = {
                    "session": "?1",
                    "id": "NULL",
                    "detail": "iif(kind = 'key', ?1 || detail, detail)",
                }
                names = [row[1] for row in db.execute(f"PRAGMA table_info({table})")]
                columns = ", ".join(own.get(name, name) for name in names)
                rows = f"SELECT {columns} FROM {table} WHERE session = ?2"
                db.execute(f"INSERT INTO {table} {rows}", [new, old])


def retrain(engine: Engine, name: str, rng: random.Random) -> None:
    """One answer in twenty is a tap at random."""
    (token, step), session = engine.start(Join(name, "key")), engine.member(name).id
    while step.kind != "done":
        right = engine.writer.turns(session, step.number)[0].basis.correct
        if right is not None and rng.random() < 0.05:
            right = rng.randrange(len(step.choices))
        step = engine.answer(token, Answer(step.number, True if right is None else right))


def crew(folder: Path, workers: int = 1000, versions: int = 20) -> None:
    """A zone changes in each version. Some retrain each time, and some stop coming."""
    zones = [{"name": f"z{n}", "box": [[2 + 2 * n, 1], [2 + 2 * n, 2]]} for n in range(4)]
    goals = [{"name": "dock", "at": [10, 2], "presence": "always"}]
    site = {"floor": {"drawing": "...........\n" * 5}, "goals": goals, "zones": zones}
    study, data, rng = folder / "study.yaml", folder / "crew", random.Random(0)
    study.write_text("training: true\ntasks: {t: task.yaml}\nsteps: [lesson: {task: t}]")
    for version in range(versions):
        zones[version % 4]["rule"] = ("keep_out", "slow", "none")[version // 4 % 3]
        (folder / "task.yaml").write_text(yaml.safe_dump(site))
        with closing(Engine(load_study(study), data)) as engine:
            for number, last in enumerate((versions, versions, 15, 5), start=1):
                if version < last:
                    retrain(engine, f"p{number}", rng)
    multiply(data, workers)
    began = time.process_time()
    with closing(Engine(load_study(study), data)) as engine, listen("127.0.0.1", 0) as listener:
        print(f"{workers:,} workers, {len(engine.writer.versions)} versions, {size(data)}")
        print(f"  starting: {time.process_time() - began:.1f} s of CPU")
        engine.crew_list.enlist([Listed(f"p{n + 1}", f"Worker {n}") for n in range(workers)])
        with hosted_console(engine, data, listener, []) as link:
            url, token = link.split("#")
            for _ in range(3):
                wall, cpu = time.perf_counter(), time.process_time()
                urlopen(
                    Request(f"{url}api/crew", None, {"Authorization": f"Bearer {token}"})
                ).read()
                print(f"  the crew page: {since(wall, cpu)}")


def study(folder: Path, people: int) -> None:
    data, rng, paper = folder / str(people), random.Random(0), load_study("paper")
    with closing(Engine(paper, data)) as engine:
        for name in "abcd":
            token, step = engine.start(Join(name, "key"))
            while step.kind != "done":
                value = KINDS[step.kind].guess(asdict(step), rng)
                value = tuple(value) if isinstance(value, list) else value
                step = engine.answer(token, Answer(step.number, value))
    multiply(data, people)
    print(f"{people:,} people in `paper`, {size(data)}")
    with closing(Engine(paper, data)) as engine:
        for name in "xyz":
            token, _ = engine.start(Join(name, "key"))
            wall, cpu = time.perf_counter(), time.process_time()
            engine.answer(token, Answer(1, False))
            print(f"  declining: {since(wall, cpu)}")
    for command in "export", "report":
        options = [f"--data={data}", f"--out={folder / command}"]
        run = [sys.executable, "-m", "pps_core.cli", command, *options]
        _, failed, used = os.wait4(subprocess.Popen(run, stdout=subprocess.DEVNULL).pid, 0)
        assert not failed
        seconds = used.ru_utime + used.ru_stime
        print(f"  {command}: {seconds:.1f} s of CPU, {used.ru_maxrss / 1000:.0f} MB")


def size(data: Path) -> str:
    return f"{(data / FILE).stat().st_size / 1e6:.0f} MB"


def since(wall: float, cpu: float) -> str:
    spent = time.perf_counter() - wall, time.process_time() - cpu
    return "{:.0f} ms, of which {:.0f} ms of CPU".format(*(1000 * seconds for seconds in spent))


@click.command(help=__doc__)
@click.option("--crew/--no-crew", "with_crew", default=True)
@click.argument("people", type=int, nargs=-1)
def main(with_crew: bool, people: tuple[int, ...]) -> None:
    with TemporaryDirectory(dir=".") as scratch:  # the system's may be in memory
        if with_crew:
            crew(Path(scratch))
        for count in people:
            study(Path(scratch), count)


if __name__ == "__main__":
    main()
