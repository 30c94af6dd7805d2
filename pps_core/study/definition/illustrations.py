"""The pictures and videos that a study file names under `media`."""

from collections import ChainMap
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from pps_core.errors import InputError
from pps_core.media import PICTURES, Media, Source, kept
from pps_core.teachable import Teachable


@dataclass(frozen=True)
class Illustration:
    name: str  # its path from the study's folder
    address: str
    source: Source


def illustration(folder: Path, name: str) -> Illustration:
    """Only a file inside the study's folder, so that no study can publish any other."""
    name = name.replace("\\", "/")
    try:
        path = (folder / name).resolve(strict=True)
    except (OSError, ValueError, RuntimeError):
        raise InputError(f"there is no file {name}; give a path from this file's folder") from None
    if not path.is_relative_to(folder.resolve()) or not path.is_file():
        raise InputError(f"{name} is not a file inside the study's folder; copy it there")
    source = Source(str(path), path.stat().st_size)
    address = source.address()
    if path.suffix.lower() in PICTURES:
        try:
            Image.open(path, formats=("PNG", "JPEG", "GIF", "WEBP")).close()
        except (OSError, Image.DecompressionBombError):
            raise InputError(f"{name} cannot be read as a picture; save it again") from None
    return Illustration(name, address, source)


def served(shown: Iterable[Illustration], tasks: Iterable[Teachable], data: Path) -> Media:
    """All that steps may refer to. Illustrations are served from copies in the data folder."""
    copies = kept({each.address: each.source for each in shown}, data)
    return ChainMap(copies, *(task.media for task in tasks))
