"""Writes a first route task for a Nav2 robot, in a folder that holds all that the task needs."""

import json
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from string import Template
from tempfile import TemporaryDirectory

import numpy as np
import yaml

from pps_core.domains.routes.graph.files import CHOICES, read_lanes
from pps_core.domains.routes.graph.geojson import MAX_BYTES
from pps_core.domains.routes.graph.layouts.floor import write_floor
from pps_core.domains.routes.graph.layouts.layout import Layout
from pps_core.domains.routes.nearby.reader import NAMED, named_file
from pps_core.domains.routes.reader import read_route_site, source_of
from pps_core.domains.routes.site import RouteSite
from pps_core.domains.routes.trips.places import open_places, working_part
from pps_core.domains.routes.zones import Zone, deepest
from pps_core.domains.starters import copy_map, refuse_existing
from pps_core.errors import InputError
from pps_core.files.text import read_text
from pps_core.maps import lines
from pps_core.maps.map_files import Map, read_map
from pps_core.maps.params import read_params
from pps_core.spelling import fold

TEMPLATE = Path(__file__).with_name("starter.yaml")
MOST_GOALS = 1000
USUAL = {  # where the copy of each file goes
    "map": "map/floor.yaml",
    "keepout": "map/keepout.yaml",
    "speed": "map/speed.yaml",
    "graph": "map/graph.geojson",
    "params": "nav2_params.yaml",
    "tree": "behavior_tree.xml",
    "docks": "docks.yaml",
}


@dataclass(frozen=True)
class RouteStarter:
    """What `pps init` is told."""

    map: Path | None = None  # a fleet's layout needs none
    keepout: Path | Sequence[Path] = ()
    speed: Path | None = None
    params: Sequence[Path] = ()
    radius: float | None = None
    graph: Path | None = None
    tree: Path | None = None
    level: str | None = None
    vehicle_type: str | None = None
    fleet: str | None = None
    top_speed: float | None = None


def write_route_site(starter: RouteStarter, out: Path) -> Path:
    """Write `task.yaml`, and copies of the robot's files. Returns its path.

    No file is overwritten, and after an error none is left.
    """
    layout, copies = _layout(starter), _copies(starter)
    if layout:
        copies["graph"] = {"map/building.yaml" if layout.timed else "map/layout.json": layout.path}
    sources = {name: source for named in copies.values() for name, source in named.items()}
    refuse_existing(out / "task.yaml", *(out / Path(name).parts[0] for name in sources))
    with TemporaryDirectory() as scratch:
        draft = Path(scratch, "site")
        draft.mkdir()
        try:
            _draft(starter, layout, copies, draft)
        except InputError as error:  # it must name the user's own files
            message = str(error)
            for name, source in sources.items():
                message = message.replace(str(draft / name), str(source))
            inner = rf"{re.escape(str(draft / 'task.yaml'))}(, line \d+)?: "
            raise InputError(re.sub(inner, "", message)) from None
        shutil.copytree(draft, out, dirs_exist_ok=True)
    return out / "task.yaml"


def _layout(starter: RouteStarter) -> Layout | None:
    lanes = starter.graph and read_lanes(starter.graph, vars(starter))
    if isinstance(lanes, Layout):
        return lanes
    if not starter.map:
        raise InputError("give the robot's --map; only a LIF or Open-RMF --graph needs none")
    if stray := [key for key in (*CHOICES, "top_speed") if getattr(starter, key) is not None]:
        raise InputError(f"--{stray[0].replace('_', '-')} is only for a LIF or Open-RMF --graph")
    return None


def _copies(starter: RouteStarter) -> dict[str, dict[str, Path]]:
    """For each key of the task file, its files by the names of their copies.

    Several files keep their own names, as do masks that several filters tell apart by name.
    """
    robot = read_params(starter.params, starter.radius)
    filters = {f.topic for f in robot.obeying("keepout")}
    copies: dict[str, dict[str, Path]] = {}
    for key, usual in USUAL.items():
        given, copies[key] = getattr(starter, key, None) or (), {}
        given = given or (key in NAMED and named_file(robot.files, key)) or ()
        paths = [given] if isinstance(given, Path) else given
        several = len(paths) > 1 or (key == "keepout" and len(filters) > 1)
        for number, path in enumerate(paths, start=1):
            name = f"{usual.rpartition('.')[0]}/{path.stem}.yaml" if several else usual
            taken = name.casefold() in map(str.casefold, copies[key])
            copies[key][name.removesuffix(".yaml") + f"-{number}.yaml" if taken else name] = path
    return copies


def _draft(
    starter: RouteStarter, layout: Layout | None, copies: dict[str, dict[str, Path]], folder: Path
) -> None:
    words = {}
    for key, named in copies.items():
        for name, source in named.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            if key in ("map", "keepout", "speed"):
                copy_map(read_map(source), folder / name)
            else:
                (folder / name).write_text(read_text(source, MAX_BYTES), encoding="utf-8")
        names = list(named) or [USUAL[key]]
        value = names[0] if key == "graph" or names == [USUAL[key]] else _quoted(names)
        words[key] = "# " * (not named) + f"{key}: {value}"
    if layout and not starter.map:
        write_floor(layout, folder / USUAL["map"])
    title = layout.title if layout else Path(starter.map or "").stem.capitalize()
    words["title"] = _quoted(_name(title[:1].upper() + title[1:].replace("_", " ")) or "Site")
    chosen = layout.chosen.items() if layout else ()
    words["chosen"] = "".join(f"\n  {key}: {_quoted(id_)}" for key, id_ in chosen if id_)
    top = f"top_speed: {starter.top_speed}" if starter.top_speed else "# top_speed: 1.0"
    words["top_speed"] = f"\n  {top}  # m/s; a lane with a lower limit is slow" * bool(layout)
    words["radius"] = "# radius: 0.22" if starter.radius is None else f"radius: {starter.radius}"
    template, path = Template(TEMPLATE.read_text(encoding="utf-8")), folder / "task.yaml"
    landmarks = _landmarks(layout, read_map(folder / USUAL["map"])) if layout else ""
    words["examples"] = " These are EXAMPLES: replace them with your own." * (not landmarks)
    path.write_text(template.substitute(words, goals=landmarks, regions=""), encoding="utf-8")
    site = read_route_site(path)
    regions = "\n".join(_region(site, zone) for zone in site.zones[bool(site.network) :])
    text = template.substitute(words, goals=landmarks or _goals(site), regions=regions)
    path.write_text(text.replace("\n\n\n", "\n\n"), encoding="utf-8")


def _region(site: RouteSite, zone: Zone) -> str:
    mask, alone = source_of(zone), zone.cells.copy()
    rule = zone.rule.replace("_", " ") + f", {zone.pace:.0%} of full speed" * (zone.rule == "slow")
    if mask == "graph":
        rule = {"keep out": "a short cut that is no lane", "none": "a plain lane"}.get(rule, rule)
        for other in site.zones[1:]:
            if other is not zone and source_of(other) == mask:
                alone &= ~other.holds(*np.mgrid[zone.window])
    if not alone.any():
        return f"  # {zone.label} lies under other lanes, and keeps that name  # {rule}"
    at = [round(v, 3) for v in site.floor.to_map(*deepest(replace(zone, cells=alone))[::-1])]
    return f"  - {{name: {_quoted(zone.label)}, at: {at}, mask: {mask}}}  # {rule}"


def _landmarks(layout: Layout, floor: Map) -> str:
    """Those that lie on the map's free floor, each under a name of its own."""
    entries: dict[str, str] = {}
    for landmark in layout.landmarks:
        at = np.round(landmark.at, 2)
        cell = np.floor((at - (floor.x, floor.y)) / floor.resolution).astype(int)[::-1]
        on_map = ((cell >= 0) & (cell < floor.occupancy.shape)).all()
        if on_map and floor.occupancy[tuple(cell)] == 0:
            stem = _name(landmark.name)[:75] or landmark.icon
            names = (f"{stem} {number}" if number > 1 else stem for number in count(1))
            name = next(name for name in names if fold(name) not in entries)
            entry = f"{{name: {_quoted(name)}, at: {at.tolist()}, icon: {landmark.icon}}}"
            entries[fold(name)] = f"  - {entry}"
    return "\n".join(list(entries.values())[:MOST_GOALS])


def _name(text: str) -> str:
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())[:80]


def _quoted(value: str | list[str]) -> str:
    """As YAML, with quotes only where they are needed."""
    plain = json.loads(json.dumps([value]))  # a label is a subclass of str, which YAML refuses
    return yaml.safe_dump(plain, default_flow_style=True, allow_unicode=True, width=10_000)[1:-2]


def _goals(site: RouteSite) -> str:
    """Three places far apart, in the open part of the largest floor that the robot can reach."""
    if site.network:
        places = site.network.nodes[: site.network.stops]
    else:
        places = site.planner.nodes[open_places(site, working_part(site))[0]]
    return "\n".join(
        f"  - {{name: station {letter}, at: {places[index].round(2).tolist()}, badge: {letter}}}"
        for letter, index in zip("ABC", lines.spread(places, 1.0, 3), strict=False)
    )
