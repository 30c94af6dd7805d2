"""Writes a first route task for a Nav2 robot, in a folder that holds all that the task needs."""

import json
import shutil
from dataclasses import dataclass, replace
from pathlib import Path
from string import Template
from tempfile import TemporaryDirectory

import numpy as np

from pps_core.domains.routes.graph.geojson import read_graph
from pps_core.domains.routes.reader import read_route_site, source_of
from pps_core.domains.routes.regions import deepest
from pps_core.domains.routes.site import RouteSite
from pps_core.domains.routes.trips.places import open_places, working_part
from pps_core.domains.routes.zones import Zone
from pps_core.domains.starters import copy_map, refuse_existing
from pps_core.maps import lines
from pps_core.maps.map_files import read_map
from pps_core.maps.params import read_params

TEMPLATE = Path(__file__).with_name("starter.yaml")
PARAMS = "nav2_params.yaml"


@dataclass(frozen=True)
class RouteStarter:
    """What `pps init` is told."""

    map: Path
    keepout: Path | None = None
    speed: Path | None = None
    params: Path | None = None
    radius: float | None = None
    graph: Path | None = None


def write_route_site(starter: RouteStarter, out: Path) -> Path:
    """Write `task.yaml`, and copies of the robot's files. Returns its path.

    No file is overwritten, and after an error none is left.
    """
    refuse_existing(out / "task.yaml", out / "map", *[out / PARAMS] * bool(starter.params))
    with TemporaryDirectory() as scratch:
        draft = Path(scratch, "site")
        draft.mkdir()
        _draft(starter, draft)
        shutil.copytree(draft, out, dirs_exist_ok=True)
    return out / "task.yaml"


def _draft(starter: RouteStarter, folder: Path) -> None:
    for name, source in (
        ("floor", starter.map),
        ("keepout", starter.keepout),
        ("speed", starter.speed),
    ):
        if source:
            copy_map(read_map(source), folder / "map" / f"{name}.yaml")
    if starter.params:
        read_params(starter.params)  # so that a message names her own file
        shutil.copyfile(starter.params, folder / PARAMS)
    if starter.graph:
        read_graph(starter.graph)
        shutil.copyfile(starter.graph, folder / "map" / "graph.geojson")
    optional = "keepout", "speed", "params", "graph"
    words = {key: "# " * (not getattr(starter, key)) + key for key in optional}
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
