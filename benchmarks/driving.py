"""Driving accuracy on a faulty base, and the time from a stop to the zero command.

Both use the real nodes over DDS, with the settings of robot:=real. Demonstrations run in real time,
on several robots at once, and are judged on the simulated base's true pose. `routes` drives a route
task's trips with the same pilot and base, joined directly on a clock of their own.
"""

import argparse
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "test"))
from ros import workspace

workspace.activate()

from rclpy.serialization import serialize_message  # noqa: E402
from ros.graph import Graph, until  # noqa: E402
from ros.lab import Lab  # noqa: E402
from ros.robot.bench import FAULTS, Bench, configured, course_from, miss  # noqa: E402
from ros.robot.rig import REAL, Rig, course  # noqa: E402
from serving import call  # noqa: E402

from pps_core import load_task  # noqa: E402
from pps_core.errors import InputError  # noqa: E402
from pps_core.maps import lines  # noqa: E402
from pps_core.study.messages import Step  # noqa: E402
from pps_ros import robot_messages as messages  # noqa: E402
from pps_ros.driving.geometry import STILL  # noqa: E402
from pps_ros.driving.plan import GridCourse  # noqa: E402
from pps_ros.driving.settings import BaseSettings, Settings  # noqa: E402
from pps_ros.driving.trip import RouteCourse  # noqa: E402

TASKS = ("training", "navigation", "rescue")
OWN_TOPICS = {"cmd_vel_topic": "cmd_vel", "odom_topic": "odom", "pose_topic": "amcl_pose"}


def perform(rig: Rig, lessons: Sequence[GridCourse]) -> list[tuple[str, bool, float, float]]:
    """For each: how it ended, whether it entered a blocked cell, and its miss."""
    outcomes = []
    rig.ready()
    for lesson in lessons:
        rig.arm()
        del rig.truths[:-1], rig.statuses[:-1], rig.commands[:]
        goal = rig.send(lesson)
        until(goal.reply.done, timeout=600)
        rig.stopped()
        cells = {lesson.cell(messages.from_pose(truth.pose)) for truth in list(rig.truths)}
        strayed = not all(lesson.allows(*cell) for cell in cells)
        outcomes.append((goal.result().reason, strayed, *miss(lesson, rig.truth)))
    return outcomes


def accuracy(graph: Graph, count: int, robots: int, localiser: bool) -> None:
    rng, rigs, plans = np.random.default_rng(0), [], []
    for index, share in enumerate(np.array_split(range(count), robots)):
        task, name = load_task(TASKS[index % len(TASKS)]), f"/robot{index}"
        first, *lessons = (course_from(task, s) for s in rng.choice(task.states, len(share) + 1))
        start, remap = first.pose(first.waypoints[0]), [f"__ns:={name}"]
        faults = FAULTS | {"localiser": localiser, "seed": index}
        graph.start("sim_robot", remap=remap, rate=20.0, x=start.x, y=start.y, **faults)
        graph.start("driver", config=REAL, remap=remap, **OWN_TOPICS)
        rigs.append(Rig(graph, name, name))
        plans.append(lessons)
    with ThreadPoolExecutor(robots) as pool:
        outcomes = [outcome for share in pool.map(perform, rigs, plans) for outcome in share]
    reasons, strayed, cells, degrees = zip(*outcomes, strict=True)
    good = sum(r == "finished" and not s and c < 0.25 and d < 10 for r, s, c, d in outcomes)
    print(f"{good} of {count} met the target; they ended {dict(Counter(reasons))}")
    print(f"entered a blocked cell: {sum(strayed)}")
    print(f"miss in cells: median {np.median(cells):.3f}, worst {max(cells):.3f}")
    print(f"miss in degrees: worst {max(degrees):.1f}")


def routes(name: str, count: int) -> None:
    """Between random drivable places. The robot travels from each goal to the next start."""
    task, rng, trips, costs = load_task(name), np.random.default_rng(0), [], []
    layout = task.layout
    cells = np.argwhere(layout.drivable)[:, ::-1]
    while len(trips) <= count:
        try:
            route = task.route(*(layout.floor.to_map(*cell) for cell in rng.choice(cells, 2)))
        except InputError:
            continue
        if lines.length(route) > 5:
            began = time.process_time()
            step = Step(1, "demonstration", route=lines.as_places(route))
            goal = messages.to_goal(RouteCourse.of(layout, step))
            trips.append(messages.from_goal(goal))
            costs.append((time.process_time() - began, len(serialize_message(goal))))
    seconds, size = np.max(costs, axis=0)
    print(f"a goal: at most {size / 1000:.0f} kB, and {1000 * seconds:.0f} ms to make and read")
    x, y = trips.pop(0).route[-1].tolist()
    benches = {
        "robot:=sim": Bench(configured(Settings, "sim"), configured(BaseSettings, "sim")),
        "robot:=real, with faults": Bench(base=BaseSettings(x=x, y=y, **FAULTS)),
    }
    for kind, bench in benches.items():
        reasons, gaps, ends, ticks, began = Counter(), [], [], 0, time.process_time()
        for trip in trips:
            bench.pilot.arm(bench.now)
            reasons[bench.perform(trip)] += 1
            ticks += len(bench.trace)
            if track := [(t.x, t.y) for phase, _, t in bench.trace if phase == "demonstrating"]:
                gaps.append(lines.gap(np.array(track), trip.route))
                ends.append(np.hypot(*(trip.route[-1] - track[-1])))
        each = 1000 * (time.process_time() - began) / ticks
        print(
            f"{kind}: they ended {dict(reasons)}; {each:.2f} ms a tick, with planning and the base"
        )
        print(f"  from the route: median {np.median(gaps):.3f} m, worst {max(gaps):.3f} m")
        print(f"  from the goal: worst {max(ends):.3f} m")


def time_to_zero(rig: Rig, lesson: GridCourse, stop: Callable[[], object]) -> float:
    rig.arm()
    goal = rig.send(lesson)
    until(lambda: rig.commands and rig.commands[-1][1] != STILL)
    seen, ordered = len(rig.commands), time.monotonic()
    stop()
    goal.result()
    return until(lambda: [at for at, v in rig.commands[seen:] if v == STILL])[0] - ordered


def stops(graph: Graph, count: int) -> None:
    graph.start("sim_robot", remap=["__ns:=/"])
    graph.start("driver", config=REAL, announce=0.1, pause=0.0)
    lab = Lab(graph, robot="real").start("study", "tablet").ready()
    rig, person = Rig(graph, base="").ready(), lab.join("007")
    until(lambda: rig.status.study)
    lesson = course("...", (2, 0), cell=100.0, x=-50.0, y=-50.0)  # it never gets there
    ways = {
        "stop service": rig.stop,
        "tablet": lambda: call(lab.url, "/api/stop", {}, person.token).ok(),
    }
    for name, stop in ways.items():
        times = [1000 * time_to_zero(rig, lesson, stop) for _ in range(count)]
        median, p99 = np.percentile(times, [50, 99])
        print(f"{name} to zero: median {median:.1f}, p99 {p99:.1f}, worst {max(times):.1f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["accuracy", "stops", "routes"])
    parser.add_argument("--task", default="routes", help="the route task for `routes`")
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--robots", type=int, default=9)
    parser.add_argument("--no-localiser", action="store_true", help="drive on odometry alone")
    options = parser.parse_args()
    if options.measure == "routes":
        routes(options.task, options.count)
        return
    with tempfile.TemporaryDirectory() as folder, Graph(Path(folder)) as graph:
        if options.measure == "accuracy":
            accuracy(graph, options.count, options.robots, not options.no_localiser)
        else:
            stops(graph, options.count)


if __name__ == "__main__":
    main()
