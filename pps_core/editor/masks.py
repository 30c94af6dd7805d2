"""A robot's keep-out and speed masks: wiping regions off them, painting zones, and their files."""

import io
import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import yaml
from PIL import Image
from scipy import ndimage

from pps_core.domains.routes.rasters import Rasters
from pps_core.domains.routes.reader import source_of
from pps_core.domains.routes.regions import FRINGE, SPECK, background, speed_limits
from pps_core.domains.routes.site import RouteSite
from pps_core.domains.routes.zones import Mask, Zone
from pps_core.errors import InputError
from pps_core.maps.costmap import Occupancy
from pps_core.maps.map_files import OCCUPIED, UNKNOWN

KINDS = ("keepout", "speed")
NEAR = 0.05  # of full speed: how far a mask's nearest limit may be from a zone's pace


def wiped(ground: Rasters, gone: Sequence[Zone], kept: Sequence[Zone], lanes_gone: bool) -> Rasters:
    """Without the zones that are `gone` and their soft edges. Those `kept` lose no pixel.

    With the last lane goes the grey that lay off the lanes.
    """
    masks = {}
    for kind in KINDS:
        mask = getattr(ground, kind).copy()
        grey = background(mask, ground.reachable) if kind == "keepout" else 0
        own = [zone for zone in gone if source_of(zone) == kind]
        passable = (mask < OCCUPIED) | (kind == "speed")
        cells = _cells(ground, own) & passable
        cells |= _cells(ground, (zone for zone in own if zone.rule == "keep_out"))
        soft = _around(ground, cells) & ground.free & (mask > 0) & passable
        cells = (cells | soft) & ~_cells(ground, (z for z in kept if source_of(z) == kind))
        mask[cells] = np.where(ground.occupancy[cells] == UNKNOWN, UNKNOWN, grey)
        if lanes_gone:
            mask[mask == grey] = 0
        masks[kind] = mask
    return replace(ground, **masks)


def with_soft_edges(
    ground: Rasters, whole: Rasters, stored: Rasters, zones: Sequence[Zone]
) -> Rasters:
    """`ground`, with the soft edges that were wiped off `stored` where no region has changed.

    `whole` is `ground` with its zones painted on it, and `zones` are those painted on `stored`.
    """
    masks = {}
    for kind in KINDS:
        old, new = getattr(stored, kind), getattr(whole, kind)
        grey = background(old, stored.reachable) if kind == "keepout" else 0
        inside = _cells(
            stored, (zone for zone in (*stored.regions, *zones) if source_of(zone) == kind)
        )
        soft = (old > 0) & (old != grey) & (new == grey) & ~inside
        kept = soft & ~_around(stored, inside & stored.free & (new != old))
        masks[kind] = np.where(kept, old, getattr(ground, kind))
    return replace(ground, **masks)


def painted(ground: Rasters, site: RouteSite, typed: Sequence[Zone]) -> Rasters:
    """With the typed zones in its masks. Where speed limits overlap, the lowest holds."""
    limits, speed = speed_limits(ground.robot), ground.speed.copy()
    for zone in typed:
        if zone.rule == "slow":
            value = int(np.abs(limits[1 : OCCUPIED + 1] - zone.pace).argmin()) + 1
            if limits[value] == 1 or abs(limits[value] - zone.pace) > NEAR:
                raise InputError(
                    f"no speed mask can give {zone.name!r} {zone.pace:.0%} of full speed; check"
                    " the speed filter's `base` and `multiplier`"
                )
            part = speed[zone.window]
            part[zone.cells & (limits[part.clip(min=0)] > limits[value])] = value
    return replace(ground, keepout=site.mask, speed=speed)


def mask_files(ground: Rasters, kind: str) -> dict[str, bytes]:
    """A mask's YAML file and image, by name. White is 0, black 100 and transparent unknown.

    White would open unmapped space to the robot, so a keep-out mask's unknown pixels stay so.
    """
    mask: Occupancy = getattr(ground, kind)[::-1]
    pixels = np.rint(255 - 2.55 * mask.clip(min=0)).astype(np.uint8)
    name, image = f"{kind}.pgm", io.BytesIO()
    if kind == "keepout" and (mask == UNKNOWN).any():
        opacity = np.uint8(255) * (mask != UNKNOWN)  # Humble overlooks it in a grey PNG
        name, pixels = f"{kind}.png", np.dstack([pixels, pixels, pixels, opacity])
    Image.fromarray(pixels).save(image, "PPM" if pixels.ndim == 2 else "PNG")
    floor, scale = ground.floor, ground.robot.speed
    keys = {"image": name, "mode": "scale", "resolution": floor.cell, "negate": 0}
    keys |= {"origin": [floor.x, floor.y, 0.0], "occupied_thresh": 1.0, "free_thresh": 0.0}
    text = yaml.safe_dump(keys, sort_keys=False, default_flow_style=None)
    if kind == "speed":
        text += (
            f"# For a speed filter with base {scale.base:g} and multiplier {scale.multiplier:g}\n"
        )
    return {f"{kind}.yaml": text.encode(), name: image.getvalue()}


def same(one: Rasters, other: Rasters, kind: str) -> bool:
    return np.array_equal(getattr(one, kind), getattr(other, kind))


def overlap(one: Zone, other: Zone) -> bool:
    sides = zip(one.window, other.window, strict=True)
    if not all(a.start < b.stop and b.start < a.stop for a, b in sides):
        return False
    rows, columns = np.nonzero(one.cells)
    return bool(other.holds(rows + one.window[0].start, columns + one.window[1].start).any())


def covers(zones: Iterable[Zone], region: Zone, ground: Rasters) -> bool:
    """Whether zones of its rule lie over all of a region's floor, but for a speck."""
    over = _cells(ground, (zone for zone in zones if zone.rule == region.rule)) | ~ground.free
    if region.rule != "lane":  # a region takes in pockets beside obstacles
        over |= getattr(ground, source_of(region)) < (OCCUPIED if region.rule == "keep_out" else 1)
    return bool((~over[region.window] & region.cells).sum() * ground.floor.cell**2 < SPECK)


def _around(ground: Rasters, cells: Mask) -> Mask:
    return ndimage.maximum_filter(cells, 2 * math.ceil(FRINGE / ground.floor.cell) + 1)


def _cells(ground: Rasters, zones: Iterable[Zone]) -> Mask:
    cells = np.zeros_like(ground.free)
    for zone in zones:
        cells[zone.window] |= zone.cells
    return cells
