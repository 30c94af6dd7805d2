"""Nav2 map files, read as the map server of ROS 2 Jazzy reads them."""

import warnings
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from pps_core.errors import InputError
from pps_core.files import Document, read_yaml
from pps_core.maps.cells import HAIR, Mask
from pps_core.scene import Floor

MAX_PIXELS = 80_000_000
UNKNOWN, OCCUPIED = -1, 100
UNMAPPED = 205  # the grey in which mappers save unknown space
Bytes = NDArray[np.uint8]

THRESHOLD = {"type": "number", "minimum": 0, "maximum": 1}
COORDINATE = {"type": "number", "minimum": -1e8, "maximum": 1e8}
YAW = {"type": ["number", "string"], "pattern": r"(?i)^[-+]?\.?(nan|inf)$"}  # mappers save -nan
SCHEMA = {
    "type": "object",
    "required": ["image", "resolution", "origin", "free_thresh", "occupied_thresh", "negate"],
    "properties": {
        "image": {"type": "string", "minLength": 1},
        "resolution": {"type": "number", "minimum": 0.0001, "maximum": 100},
        "origin": {
            "type": "array",
            "minItems": 3,
            "maxItems": 3,
            "items": [COORDINATE, COORDINATE, YAW],
        },
        "free_thresh": THRESHOLD,
        "occupied_thresh": THRESHOLD,
        "negate": {"type": ["integer", "boolean"]},
        "mode": {"type": "string", "enum": ["trinary", "scale", "raw"], "default": "trinary"},
    },
}


@dataclass(frozen=True, eq=False)
class Map:
    """An occupancy grid. Row 0 is the bottom, and (x, y) its bottom-left corner in metres."""

    document: Document
    image: Path
    occupancy: NDArray[np.int8]  # 0 to OCCUPIED, or UNKNOWN
    unmapped: Mask  # saved as unknown by a mapper, and yet read as free
    resolution: float
    x: float
    y: float
    humble_pixels: int  # those that Humble's map server reads otherwise

    @property
    def obstacles(self) -> Mask:
        """As in Nav2's static layer, what is less than fully occupied is free."""
        return (self.occupancy == OCCUPIED) | (self.occupancy == UNKNOWN)

    def notes(self) -> list[str]:
        name, data, notes = self.document.path.name, self.document.data, []
        if yaw := data["origin"][2]:
            why = "; write 0 instead" if isinstance(yaw, str) else ", as in Nav2's costmap"
            notes.append(f"{name}: the origin's yaw of {yaw} is ignored{why}")
        if self.unmapped.any():
            notes.append(
                f"{name}: `free_thresh: {data['free_thresh']}` makes unmapped grey ({UNMAPPED}) "
                "free, here as in Nav2; set it to 0.196 if that space is unknown"
            )
        return notes + self.differences()

    def differences(self) -> list[str]:
        """Between ROS distributions. Unlike the other notes, this bears on a mask too."""
        if not self.humble_pixels:
            return []
        return [
            f"{self.document.path.name}: Humble's map server reads {self.humble_pixels:,} pixels "
            "otherwise than Jazzy's, which is followed here; on Humble, save it in black, white "
            "and grey with no transparency, and keep each grey off the thresholds"
        ]

    def touched(self, pixels: Mask, floor: Floor, margin: float = 0, beyond: bool = False) -> Mask:
        """The cells of a floor that come within `margin` metres of one of `pixels`.

        With `beyond`, all that lies off this map counts as such a pixel.
        """
        for count, offset in (floor.rows, floor.y - self.y), (floor.columns, floor.x - self.x):
            edges = offset + np.arange(count + 1) * floor.cell
            starts = np.floor((edges[:-1] - margin) / self.resolution + HAIR).astype(int)
            stops = np.ceil((edges[1:] + margin) / self.resolution - HAIR).astype(int)
            bands = [
                pixels[max(start, 0) : max(stop, 0)].any(axis=0)
                | (beyond and (start < 0 or stop > len(pixels)))
                for start, stop in zip(starts, stops, strict=True)
            ]
            pixels = np.array(bands).T
        return pixels


def read_map(path: Path) -> Map:
    """Read a map's YAML file and its image."""
    if path.suffix.lower() in (".pgm", ".png", ".bmp"):
        raise InputError(f"{path}: this is a map's image; give the YAML file that names it")
    document = read_yaml(path, SCHEMA)
    data = document.data
    image = document.file("image")
    try:
        grey, colours, alpha = _pixels(image)
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        fix = "crop it or lower its resolution"
        raise document.error(["image"], f"over {MAX_PIXELS:,} pixels, the limit; {fix}") from None
    except (OSError, ValueError, SyntaxError) as error:
        raise document.error(["image"], f"expected a whole PGM, PNG or BMP file: {error}") from None
    table = _occupancies(document)
    occupancy = table[grey]
    if alpha is not None and data["mode"] != "raw":
        occupancy[alpha < 255] = UNKNOWN
    other = _on_humble(document, colours, alpha)
    # Between free and occupied, a difference of one is only rounding.
    graded = (np.minimum(other, occupancy) > 0) & (np.maximum(other, occupancy) < OCCUPIED)
    humble = int(np.count_nonzero(abs(other - occupancy) > graded))
    unmapped = (grey == UNMAPPED) & (occupancy == 0)
    x, y = map(float, data["origin"][:2])
    return Map(document, image, occupancy[::-1], unmapped[::-1], data["resolution"], x, y, humble)


def _pixels(path: Path) -> tuple[Bytes, list[Bytes], Bytes | None]:
    """Each pixel's grey; its red, green and blue; and its opacity, if the image has any."""
    with warnings.catch_warnings():
        warnings.simplefilter("error", Image.DecompressionBombWarning)
        with Image.open(path, formats=["PPM", "PNG", "BMP", "JPEG"]) as image:
            if image.width * image.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            if image.mode.startswith("I"):  # 16 bits a pixel
                grey = (np.asarray(image) // 257).astype(np.uint8)
                return grey, [grey] * 3, None
            clear = "A" in image.mode or "transparency" in image.info
            if image.mode in ("1", "L") and not clear:
                grey = np.asarray(image.convert("L"))
                return grey, [grey] * 3, None
            colour = image.convert("RGBA")
            *colours, alpha = map(np.asarray, colour.split())
            return np.asarray(colour.convert("L")), colours, alpha if clear else None


def _on_humble(document: Document, colours: list[Bytes], alpha: Bytes | None) -> NDArray[np.int8]:
    """Humble averages the channels, with the opacity if trinary, and its thresholds are strict."""
    data = document.data
    channels = [*colours, alpha] if alpha is not None and data["mode"] == "trinary" else colours
    shade = np.arange(255 * len(channels) + 1) / len(channels) / 255
    share = shade if data["negate"] else 1 - shade
    free, occupied = data["free_thresh"], data["occupied_thresh"]
    between = np.rint((share - free) / (occupied - free or 1) * OCCUPIED)
    otherwise = between if data["mode"] == "scale" else UNKNOWN
    table = np.select([share > occupied, share < free], [OCCUPIED, 0], otherwise)
    if data["mode"] == "raw":
        table = np.where((grey := np.rint(255 * shade)) <= OCCUPIED, grey, UNKNOWN)
    total = channels[0].astype(np.uint16)
    for channel in channels[1:]:
        total += channel
    occupancy = table.astype(np.int8)[total]
    if alpha is not None and data["mode"] == "scale":
        occupancy[alpha < 255] = UNKNOWN
    return occupancy


def _occupancies(document: Document) -> NDArray[np.int8]:
    """(256,): what each grey means. Single precision settles a grey on a threshold as Nav2 does."""
    data, grey = document.data, np.arange(256)
    if data["mode"] == "raw":
        return np.where(grey <= OCCUPIED, grey, UNKNOWN).astype(np.int8)
    free, occupied = np.float32(data["free_thresh"]), np.float32(data["occupied_thresh"])
    shade = grey.astype(np.float32) / np.float32(255)
    share = shade if data["negate"] else np.float32(1) - shade
    table = np.full(256, UNKNOWN, dtype=np.int8)
    if data["mode"] == "scale":
        between = (share > free) & (share < occupied)
        table[between] = np.floor((share[between] - free) / (occupied - free) * OCCUPIED + 0.5)
    table[share >= occupied] = OCCUPIED
    table[share <= free] = 0
    return table
