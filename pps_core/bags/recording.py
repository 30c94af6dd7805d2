"""What one recording tells of its robots: their places over time, their plans and their map."""

import math
from array import array
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from pps_core.bags import reader
from pps_core.bags.trips import RecordedTrip, cut, is_replan
from pps_core.errors import InputError
from pps_core.maps.lines import Floats
from pps_core.maps.transforms import Link, Transforms

SOURCES = "tf", "amcl_pose", "plan"  # the best first
BASES = "base_footprint", "base_link"
PERIOD = 0.2  # seconds between the places that are taken from transforms


@dataclass(frozen=True)
class ReadOptions:
    """How to read a recording."""

    source: str | None = None  # one of SOURCES; by default the first that has places
    map_frame: str = "map"
    base_frame: str | None = None  # by default any of BASES
    pause: float = 2.0  # seconds at rest that end a trip


class RecordedRobot:
    """The topics of one namespace. It keeps three numbers for each place, and no replanned path."""

    def __init__(self, options: ReadOptions) -> None:
        self._map_frame = options.map_frame.lstrip("/")
        self._bases = (options.base_frame,) if options.base_frame else BASES
        self._transforms, self._due = Transforms(), -math.inf
        self._strays: dict[str, str] = {}  # the frame of each source that is not in the map's
        self._last_plan: Floats | None = None
        self.tracks = {"tf": array("d"), "amcl_pose": array("d")}  # second, x, y, second, ...
        self.plans: list[tuple[float, Floats]] = []
        self.map: Any = None

    def hear(self, topic: str, second: float, message: Any) -> None:
        if topic in ("tf", "tf_static"):
            if topic == "tf" and second >= self._due:
                self._locate(second)
            for one in message.transforms:
                self._transforms.hear(one.child_frame_id, Link.of(one))
        elif (frame := message.header.frame_id.lstrip("/")) not in ("", self._map_frame):
            self._strays[topic] = frame
        elif topic == "map":
            self.map = message
        elif topic == "amcl_pose":
            at = message.pose.pose.position
            self.tracks[topic].extend((second, at.x, at.y))
        else:
            self._plan(
                second, [(one.pose.position.x, one.pose.position.y) for one in message.poses]
            )

    def complaints(self, namespace: str) -> list[str]:
        """Why its topics give no place in the map."""
        found = [
            f"{namespace}/{topic} is in the frame {frame!r}, not {self._map_frame!r}"
            for topic, frame in self._strays.items()
            if topic in SOURCES
        ]
        if (trees := self._transforms.trees()) and not self.tracks["tf"]:
            held = "; ".join(f"{root} -> {reader.listed(rest)}" for root, rest in trees.items())
            bases = " or ".join(map(repr, self._bases))
            found.append(
                f"{namespace}/tf does not lead from the frame {self._map_frame!r} to {bases}"
                f" (it has {held:.300})"
            )
        return found

    def _locate(self, second: float) -> None:
        self._due = second + PERIOD
        for base in self._bases:
            if chain := self._transforms.lookup(self._map_frame, base):
                self.tracks["tf"].extend((second, *chain.pose[:2]))
                return

    def _plan(self, second: float, places: list[tuple[float, float]]) -> None:
        line = np.array(places)
        if len(line) > 1 and np.isfinite(line).all():
            if self._last_plan is None or not is_replan(line, self._last_plan):
                self.plans.append((second, line))
            self._last_plan = line


@dataclass(frozen=True)
class Recording:
    path: Path
    trips: list[RecordedTrip]
    maps: list[Any]  # each robot's last OccupancyGrid, if it was recorded
    notes: list[str]


def read_recording(path: Path, options: ReadOptions) -> Recording:
    """The trips of every robot in it, from the best source that it has."""
    robots: dict[str, RecordedRobot] = defaultdict(lambda: RecordedRobot(options))
    for namespace, topic, second, message in reader.messages(path):
        robots[namespace].hear(topic, second, message)
    complaints = [text for name, robot in robots.items() for text in robot.complaints(name)]
    plans = [plan for robot in robots.values() for plan in robot.plans]
    for source in (options.source,) if options.source else SOURCES:
        found = {
            name: robot
            for name, robot in robots.items()
            if (robot.plans if source == "plan" else robot.tracks[source])
        }
        if found:
            break
    else:
        if not complaints:
            raise InputError(f"it has no place on /{options.source or ', /'.join(SOURCES)}")
        raise InputError(
            f"{', and '.join(complaints)}; record /tf and /tf_static while the localiser runs, or"
            " name your frames with --map-frame and --base-frame"
        )
    trips = []
    for name, robot in found.items():
        parts = robot.plans
        if source != "plan":
            parts = cut(np.reshape(robot.tracks[source], (-1, 3)), options.pause, plans)
        trips += [RecordedTrip(path, f"{name}/{source}", second, line) for second, line in parts]
    maps = [robot.map for robot in found.values() if robot.map is not None]
    notes = [] if options.source else [f"{text}, so it is left out" for text in complaints]
    return Recording(path, trips, maps, notes)
