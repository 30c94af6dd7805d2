"""The zones of a route task, their rules, and the wrong ideas that a person may have of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from pps_core.language import say
from pps_core.maps.cells import to_boxes
from pps_core.scene import Box, Choice, Floor, Mark

Mask = NDArray[np.bool_]

BARRED = ("keep_out", "narrow")
AVOIDED = (*BARRED, "avoid")  # a person who knows of one of these forgoes a short cut through it

SENTENCES = {
    "none": say("The robot drives through “{zone}” as usual: it has no rule."),
    "slow": say("The robot slows down in “{zone}”, and makes no detour for it."),
    "keep_out": say("The robot keeps out of “{zone}”."),
    "avoid": say("The robot goes round “{zone}”, unless that is much longer."),
    "lane": say("The robot prefers the lane “{zone}”, even where that is longer."),
    "narrow": say("The robot does not fit through “{zone}”."),
}
ANSWERS = {
    "none": say("Drives through as usual"),
    "slow": say("Drives through slowly"),
    "avoid": say("Goes round it if it can"),
    "keep_out": say("Never enters it"),
    "lane": say("Prefers it, as a lane"),
}
BELIEFS = {  # each completes "This person ..."
    "none": "thinks the robot drives through “{label}” as usual",
    "slow": "thinks the robot slows down in “{label}”",
    "avoid": "thinks the robot goes round “{label}” if it can",
    "keep_out": "thinks the robot keeps out of “{label}”",
    "lane": "thinks the robot prefers “{label}” as a lane",
}
MISSES = {
    "keep_out": "thinks the robot may cut through “{label}”",
    "slow": "thinks the robot crosses “{label}” at full speed",
    "lane": "thinks the robot takes the shortest way, and not the lane “{label}”",
    "narrow": "thinks the robot fits through “{label}”",
}


@dataclass(frozen=True, eq=False)
class Zone:
    """A named part of the floor. Its pixels are kept within the rectangle that holds them."""

    name: str  # stable, while the label may be reworded
    label: str
    rule: str  # a key of SENTENCES
    window: tuple[slice, slice]  # rows, columns
    cells: Mask
    boxes: tuple[Box, ...]
    pace: float = 1.0  # the share of full speed
    suspected: tuple[str, ...] = ()  # the other rules that a lesson makes sure nobody assumes here

    def holds(self, rows: NDArray[Any], columns: NDArray[Any]) -> Mask:
        """Whether each of these pixels is in it."""
        return self.sampled(self.cells, rows, columns)

    def sampled(self, raster: NDArray[Any], rows: NDArray[Any], columns: NDArray[Any]) -> Any:
        """The values at these pixels of a raster that covers its rectangle; 0 outside that."""
        rows, columns = rows - self.window[0].start, columns - self.window[1].start
        height, width = self.cells.shape
        near = (rows >= 0) & (rows < height) & (columns >= 0) & (columns < width)
        values = np.zeros(near.shape, raster.dtype)
        values[near] = raster[rows[near], columns[near]]
        return values

    def depths(self) -> NDArray[np.float64]:
        """Over its rectangle: how many pixels deep each one lies in it."""
        return ndimage.distance_transform_edt(np.pad(self.cells, 1))[1:-1, 1:-1]

    def corners(self, floor: Floor) -> NDArray[np.float64]:
        """(2, 2): the south-west and north-east corners of its rectangle, in metres."""
        rows, columns = self.window
        cells = (columns.start, rows.start), (columns.stop, rows.stop)
        return np.multiply(cells, floor.cell) + np.array([floor.x, floor.y])

    @property
    def sentence(self) -> str:
        return say(SENTENCES[self.rule], zone=self.label)

    @property
    def is_real(self) -> bool:
        """Whether its rule is one of the robot's, and not something that PPS has drawn."""
        return True

    def mark(self, with_rule: bool = True) -> Mark:
        told = (self.rule, self.sentence) if with_rule else ()
        return Mark(self.label, self.boxes, *told)


@dataclass(frozen=True)
class ZoneMistake:
    """Taking one zone for one of another rule."""

    name: str
    description: str  # completes "This person ..."
    zone: int
    believed: str
    suspected: bool  # if not, it matters only once an answer has shown it
    refuted_by: str  # a drawing that "crosses" the zone or "avoids" a short cut; "" if none can


def choices(zones: Sequence[Zone]) -> tuple[Choice, ...]:
    """The answers to a question about any one zone."""
    lanes = any("lane" in (zone.rule, *zone.suspected) for zone in zones)
    return tuple(
        Choice(text, rule=rule) for rule, text in ANSWERS.items() if lanes or rule != "lane"
    )


def mistakes(zones: Sequence[Zone]) -> Iterator[ZoneMistake]:
    """For each zone, every rule but its own. Of those that look alike, the likeliest leads."""
    offered = {choice.rule for choice in choices(zones)}
    for index, zone in enumerate(zones):
        for believed in "none", "keep_out", "slow", "avoid", "lane":
            if believed == zone.rule or believed not in offered:
                continue
            name, words = f"imagines {believed} in {zone.name}", BELIEFS[believed]
            if believed == "none":
                name, words = f"misses {zone.name}", MISSES.get(zone.rule, words)
            refuted_by = ""
            if believed in ("none", "slow") and zone.rule in (*AVOIDED, "lane"):
                refuted_by = "avoids"
            elif believed in AVOIDED and zone.rule not in BARRED:
                refuted_by = "crosses"
            description = words.format(label=zone.label)
            yield ZoneMistake(
                name, description, index, believed, believed in zone.suspected, refuted_by
            )
            if zone.rule == "narrow":  # a gap has no name on the floor to ask about
                break


def zone_of(
    name: str, rule: str, cells: Mask, corner: tuple[int, int] = (0, 0), **rest: Any
) -> Zone:
    """From some pixels, the first of which is at the row and column `corner`."""
    rows, columns = (np.flatnonzero(cells.any(axis=axis)) for axis in (1, 0))
    cells = cells[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1].copy()
    row, column = corner[0] + int(rows[0]), corner[1] + int(columns[0])
    window = slice(row, row + len(cells)), slice(column, column + cells.shape[1])
    boxes = tuple((c + column, r + row, width, height) for c, r, width, height in to_boxes(cells))
    usual = ("none",) * (rule != "none") + ("keep_out",) * (rule not in (*BARRED, "lane"))
    rest = {"label": name, "suspected": usual, **rest}
    return Zone(name, rule=rule, window=window, cells=cells, boxes=boxes, **rest)


def deepest(zone: Zone) -> tuple[int, int]:
    """The row and column of the pixel that lies farthest inside."""
    depth = zone.depths()
    rows, columns = np.nonzero(depth == depth.max())
    middle = len(rows) // 2
    return zone.window[0].start + int(rows[middle]), zone.window[1].start + int(columns[middle])
