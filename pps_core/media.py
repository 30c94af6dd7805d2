"""Pictures and videos that steps refer to, and the server gives out.

A file's address is a hash of its content. So it says nothing of the file's name or place in a
recording, cannot be guessed, may be cached for good, and no path from a request reaches the disk.
"""

import hashlib
import shutil
import zipfile
from collections.abc import Mapping, MutableMapping
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from pps_core.errors import Cause, InputError, Refusal

FOLDER = "media"  # in an address, which is relative to the page, and in a data folder
PIECE = 256 * 1024  # bytes that are read, or sent in one ROS message, at a time
MAX_BYTES = 200_000_000
PICTURES = {
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".gif": "image/gif",
    ".webp": "image/webp",
}
TYPES = {**PICTURES, ".mp4": "video/mp4", ".webm": "video/webm"}


@dataclass(frozen=True, slots=True)
class Source:
    """A file on the disk, or in an open archive."""

    path: str
    size: int
    archive: zipfile.ZipFile | None = None

    def open(self) -> IO[bytes]:
        return self.archive.open(self.path) if self.archive else Path(self.path).open("rb")

    def address(self, types: Mapping[str, str] = TYPES) -> str:
        """InputError unless it is of one of these types, and small enough."""
        if (suffix := Path(self.path).suffix.lower()) not in types:
            raise InputError(f"a browser may not show {self.path}; use one of: {', '.join(types)}")
        if not 0 < self.size <= MAX_BYTES:
            raise InputError(f"{self.path} has {self.size:,} bytes; expected 1 to {MAX_BYTES:,}")
        digest = hashlib.sha256()
        with self.open() as file:
            while part := file.read(PIECE):
                digest.update(part)
        return f"{FOLDER}/{digest.hexdigest()[:24]}{suffix}"


Media = MutableMapping[str, Source]  # by address


@dataclass(frozen=True)
class Piece:
    """Up to PIECE bytes of a file."""

    data: bytes
    size: int  # of the whole file


def piece(media: Media, address: str, offset: int) -> Piece:
    if (source := media.get(address)) is None:
        raise Refusal(Cause.NOT_FOUND, "no such picture or video; use an address from a step")
    with source.open() as file:
        file.seek(min(offset, source.size))
        return Piece(file.read(PIECE), source.size)


def kept(media: Media, data: Path) -> dict[str, Source]:
    """Copy these files into a data folder. Gives all that it keeps, of earlier versions too."""
    for address, source in media.items():
        if not (copy := data / address).exists():
            copy.parent.mkdir(exist_ok=True)
            shutil.copyfile(source.path, unfinished := copy.with_suffix(".part"))
            unfinished.replace(copy)
    copies = (path for path in data.glob(f"{FOLDER}/*") if path.suffix in TYPES)
    return {f"{FOLDER}/{path.name}": Source(str(path), path.stat().st_size) for path in copies}
