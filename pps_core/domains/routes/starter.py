"""Writes a first route task for a Nav2 robot, in a folder that holds all that the task needs."""

import json
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from string import Template
from tempfile import TemporaryDirectory

import numpy as np

from pps_core.domains.routes.graph.geojson import MAX_BYTES
from pps_core.domains.routes.nearby.reader import NAMED, named_file
from pps_core.domains.routes.reader import read_route_site, source_of
from pps_core.domains.routes.regions import deepest
from pps_core.domains.routes.site import RouteSite
from pps_core.domains.routes.trips.places import open_places, working_part
from pps_core.domains.routes.zones import Zone
from pps_core.domains.starters import copy_map, refuse_existing
from pps_core.errors import InputError
from pps_core.files.text import read_text
from pps_core.maps import lines
from pps_core.maps.map_files import read_map
from pps_core.maps.params import read_params

TEMPLATE = Path(__file__).with_name("starter.yaml")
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

    map: Path
    keepout: Path | Sequence[Path] = ()
    speed: Path | None = None
    params: Sequence[Path] = ()
    radius: float | None = None
    graph: Path | None = None
    tree: Path | None = None


def write_route_site(starter: RouteStarter, out: Path) -> Path:
    """Write `task.yaml`, and copies of the robot's files. Returns its path.

    No file is overwritten, and after an error none is left.
    """
    copies = _copies(starter)
    sources = {name: source for named in copies.values() for name, source in named.items()}
    refuse_existing(out / "task.yaml", *(out / Path(name).parts[0] for name in sources))
    with TemporaryDirectory() as scratch:
        draft = Path(scratch, "site")
        draft.mkdir()
        try:
            _draft(starter, copies, draft)
        except InputError as error:  # it must name the user's own files
            message = str(error)
            for name, source in sources.items():
                message = message.replace(str(draft / name), str(source))
            inner = rf"{re.escape(str(draft / 'task.yaml'))}(, line \d+)?: "
            raise InputError(re.sub(inner, "", message)) from None
        shutil.copytree(draft, out, dirs_exist_ok=True)
    return out / "task.yaml"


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


def _draft(starter: RouteStarter, copies: dict[str, dict[str, Path]], folder: Path) -> None:
    words = {}
    for key, named in copies.items():
        for name, source in named.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            if key in ("map", "keepout", "speed"):
                copy_map(read_map(source), folder / name)
            else:
                (folder / name).write_text(read_text(source, MAX_BYTES), encoding="utf-8")
        value = (
            USUAL[key]
            if named.keys() <= {USUAL[key]}
            else json.dumps(list(named), ensure_ascii=False)
        )
        words[key] = "# " * (not named) + f"{key}: {value}"
    words["title"] = json.dumps(starter.map.stem.replace("_", " ").capitalize()[:80])
    words["radius"] = "# radius: 0.22" if starter.radius is None else f"radius: {starter.radius}"
    template, path = Template(TEMPLATE.read_text(encoding="utf-8")), folder / "task.yaml"
    path.write_text(template.substitute(words, goals="", regions=""), encoding="utf-8")
    site = read_route_site(path)
    regions = "\n".join(_region(site, zone) for zone in site.zones[bool(site.network) :])
    text = template.substitute(words, goals=_goals(site), regions=regions)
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
        return f"  # {zone.name} lies under other lanes, and keeps that name  # {rule}"
    at = [round(v, 3) for v in site.floor.to_map(*deepest(replace(zone, cells=alone))[::-1])]
    return f"  - {{name: {zone.name}, at: {at}, mask: {mask}}}  # {rule}"


def _goals(site: RouteSite) -> str:
    """Three places far apart, in the open part of the largest floor that the robot can reach."""
    if site.network:
        places = site.network.nodes
    else:
        places = site.planner.nodes[open_places(site, working_part(site))[0]]
    return "\n".join(
        f"  - {{name: station {letter}, at: {places[index].round(2).tolist()}, badge: {letter}}}"
        for letter, index in zip("ABC", lines.spread(places, 1.0, 3), strict=False)
    )
