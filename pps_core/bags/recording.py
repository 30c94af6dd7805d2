"""What one recording tells of its robots: their places over time, their plans and their map."""

from array import array
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np

from pps_core.bags import reader
from pps_core.bags.trips import RecordedTrip, cut_runs, is_replan
from pps_core.errors import InputError
from pps_core.files.text import some
from pps_core.maps.lines import Floats
from pps_core.maps.transforms import Link, Transforms

SOURCES = "tf", "amcl_pose", "plan"  # the best first
BASES = "base_footprint", "base_link"
PERIOD = 0.2  # seconds, at least, between the places that are taken from transforms
ONE_ROBOT = 0.5  # metres within which two topics mostly place it


@dataclass(frozen=True)
class ReadOptions:
    """How to read a recording."""

    source: str | None = None  # one of SOURCES; by default the first that has places
    map_frame: str = "map"
    base_frame: str | None = None  # by default any of BASES
    pause: float = 2.0  # seconds at rest that end a trip


class Namespace:
    """Its topics. It keeps four numbers for each place, and no replanned path.

    It holds several robots if their frames have prefixes, as `r1/base_link`.
    """

    def __init__(self, options: ReadOptions) -> None:
        self._map_frame = options.map_frame.lstrip("/")
        self._bases = (options.base_frame.lstrip("/"),) if options.base_frame else BASES
        self._transforms = Transforms()
        self._joints: set[tuple[str, str]] = set()
        self._carried: dict[str, tuple[str, str]] = {}  # by moving frame: its map and its base
        self._unplaced: list[str] = []  # bases that nothing joins to a map
        self._strays: dict[str, str] = {}  # the frame of each source that is not in the map's
        self._last_plan: Floats | None = None
        self.tracks: dict[tuple[str, str], array[float]] = defaultdict(lambda: array("d"))
        self.plans: list[tuple[float, Floats]] = []
        self.map: Any = None

    def hear(self, topic: str, second: float, message: Any) -> None:
        if topic in ("tf", "tf_static"):
            self._transform(second, message.transforms, topic == "tf")
        elif (frame := message.header.frame_id.lstrip("/")) and not self._is_map(frame):
            self._strays[topic] = frame
        elif topic == "map":
            self.map = message
        elif topic == "amcl_pose":
            at = message.pose.pose.position
            self.tracks[topic, ""].extend((second, _stamp(message), at.x, at.y))
        else:
            self._plan(second, [(p.pose.position.x, p.pose.position.y) for p in message.poses])

    def placed(self, source: str) -> list[Floats]:
        """For each robot, (N, 4): the recorded second, the stamp, x and y. Of a plan, its start."""
        if source == "plan":
            starts = [(second, second, *line[0]) for second, line in self.plans]
            return [np.array(starts)] if starts else []
        tracks = (track for (topic, _), track in self.tracks.items() if topic == source)
        return [np.reshape(track, (-1, 4)) for track in tracks if track]

    def complaints(self, namespace: str) -> list[str]:
        """Why its topics give no place in the map."""
        found = [
            f"{namespace}/{topic} is in the frame {frame!r}, not {self._map_frame!r}"
            for topic, frame in self._strays.items()
            if topic in SOURCES
        ]
        if (trees := self._transforms.trees()) and (self._unplaced or not self.placed("tf")):
            held = "; ".join(f"{root} -> {some(rest, 8)}" for root, rest in trees.items())
            bases = " or ".join(map(repr, self._unplaced or self._bases))
            found.append(
                f"{namespace}/tf does not lead from the frame {self._map_frame!r} to {bases}"
                f" (it has {held:.300})"
            )
        return found

    def _is_map(self, frame: str) -> bool:
        return f"/{frame}".endswith(f"/{self._map_frame}")

    def _transform(self, second: float, links: list[Any], moving: bool) -> None:
        for one in links:
            link = Link.of(one, _stamp(one) if moving else None)
            self._transforms.hear(one.child_frame_id, link)
        joints = {(one.header.frame_id, one.child_frame_id) for one in links}
        if not joints <= self._joints:
            self._joints |= joints
            self._find_robots()
        for one in links if moving else ():
            if frames := self._carried.get(one.child_frame_id.lstrip("/")):
                self._locate(second, _stamp(one), *frames)

    def _find_robots(self) -> None:
        """A base that rides on another, as an arm's does, is no robot of its own."""
        transforms, frames = self._transforms, self._transforms.frames()
        bases = [frame for base in self._bases for frame in frames if frame.endswith(base)]
        maps = sorted(filter(self._is_map, frames), key=len)
        self._carried, self._unplaced = {}, []
        for base in bases:
            carrier, (_, *above) = transforms.carrier(base), transforms.ancestors(base)
            if carrier and not set(above) & set(bases):
                if joined := [frame for frame in maps if transforms.lookup(frame, base)]:
                    self._carried.setdefault(carrier, (joined[0], base))
                else:
                    self._unplaced.append(base)

    def _locate(self, second: float, stamp: float, world: str, base: str) -> None:
        track = self.tracks["tf", base.removesuffix(next(filter(base.endswith, self._bases)))]
        due = not track or second - track[-4] >= PERIOD or abs(stamp - track[-3]) >= PERIOD
        if due and (chain := self._transforms.lookup(world, base)):
            track.extend((second, stamp, *chain.pose[:2]))

    def _plan(self, second: float, places: list[tuple[float, float]]) -> None:
        line = np.array(places)
        if len(line) > 1 and np.isfinite(line).all():
            if self._last_plan is None or not is_replan(line, self._last_plan):
                self.plans.append((second, line))
            self._last_plan = line


@dataclass(frozen=True)
class Recording:
    trips: list[RecordedTrip]
    maps: list[Any]  # each robot's last OccupancyGrid, or the one that they share
    notes: list[str]


def read_recording(bag: reader.Bag, options: ReadOptions) -> Recording:
    """The trips of every robot in it, each from the best source that it has."""
    spaces: dict[str, Namespace] = defaultdict(lambda: Namespace(options))
    for namespace, topic, second, message in reader.messages(bag):
        spaces[namespace].hear(topic, second, message)
    complaints = [text for name, space in spaces.items() for text in space.complaints(name)]
    robots: list[tuple[str, str, Floats]] = []
    for source in (options.source,) if options.source else SOURCES:
        robots += [
            (name, source, track)
            for name, space in spaces.items()
            for track in space.placed(source)
            if not any(name == known or _coincide(track, other) for known, _, other in robots)
        ]
    if not robots and not complaints:
        raise InputError(f"it has no place on /{options.source or ', /'.join(SOURCES)}")
    if not robots:
        raise InputError(
            f"{', and '.join(complaints)}; record /tf and /tf_static while the localiser runs, or"
            " name your frames with --map-frame and --base-frame"
        )
    plans = [plan for space in spaces.values() for plan in space.plans]
    trips = []
    for name, source, track in robots:
        parts = spaces[name].plans if source == "plan" else cut_runs(track, options.pause, plans)
        trips += [RecordedTrip(bag.path, f"{name}/{source}", *part) for part in parts]
    mapped = [name for name, space in spaces.items() if space.map is not None]
    above = ([each for each in mapped if f"{name}/".startswith(f"{each}/")] for name, *_ in robots)
    maps = [spaces[name].map for name in {max(names, key=len) for names in above if names}]
    notes = [] if options.source else [f"{text}, so it is left out" for text in complaints]
    return Recording(trips, maps, notes)


def _coincide(track: Floats, other: Floats) -> bool:
    """Whether two topics tell of one robot, whatever their namespaces."""
    there = np.column_stack([np.interp(track[:, 0], other[:, 0], axis) for axis in other.T[2:]])
    return bool(np.median(np.hypot(*(track[:, 2:] - there).T)) <= ONE_ROBOT)


def _stamp(message: Any) -> float:
    return message.header.stamp.sec + message.header.stamp.nanosec / 1e9
