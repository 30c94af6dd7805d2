"""A task's file on the disk, which others may change while it is being edited."""

import os
import re
import shutil
from codecs import BOM_UTF8
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile

from pps_core.errors import Cause, Refusal
from pps_core.files.syntax import MAX_BYTES
from pps_core.files.text import read_text


class TaskFile:
    """It is saved with the line ends and the byte-order mark that it had."""

    def __init__(self, path: Path) -> None:
        read_text(path, MAX_BYTES)  # which refuses what is not a small text file
        self.path, self._seen = path, path.read_bytes()
        self.text = re.sub("\r\n?", "\n", self._seen.decode("utf-8-sig"))

    def changed(self) -> bool:
        return not self.path.is_file() or self.path.read_bytes() != self._seen

    def write(self, text: str) -> None:
        """All of it or nothing, and nothing if the file is no longer as it was read."""
        target, content = self.path.resolve(), self._encoded(text)
        with NamedTemporaryFile(dir=target.parent, prefix=f".{target.name}.", delete=False) as file:
            draft = Path(file.name)
        try:
            _write(draft, content)
            if self.changed():
                raise changed_meanwhile(self.path.name)
            if not os.access(target, os.W_OK):
                raise Refusal(Cause.NOT_STORED, f"{self.path.name} is read-only; save a copy")
            shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
        self.text, self._seen = text, content

    def copy(self, text: str) -> Path:
        """Write a new file beside it."""
        path = _unused(self.path.parent, f"{self.path.stem}.edited-", self.path.suffix)
        _write(path, self._encoded(text))
        return path

    def _encoded(self, text: str) -> bytes:
        mark = BOM_UTF8 * self._seen.startswith(BOM_UTF8)
        end = re.search(b"\r\n?", self._seen)
        return mark + text.encode().replace(b"\n", end[0] if end else b"\n")


def changed_meanwhile(what: str) -> Refusal:
    fix = "save your changes as a copy, or load what is there now"
    return Refusal(Cause.CONFLICT, f"{what} has changed on the disk, so nothing was saved; {fix}")


@contextmanager
def new_folder(within: Path, files: Mapping[str, bytes]) -> Iterator[Path]:
    """The next numbered folder, holding `files`. It is removed again if the block fails."""
    folder = _unused(within)
    folder.mkdir(parents=True)
    try:
        for name, content in files.items():
            _write(folder / name, content)
        yield folder
    except BaseException:
        shutil.rmtree(folder)
        raise


def _unused(folder: Path, prefix: str = "", suffix: str = "") -> Path:
    """The highest number is always the newest, even after older ones were deleted."""
    found = (p.name.removeprefix(prefix).removesuffix(suffix) for p in folder.glob("*"))
    highest = max((int(number) for number in found if number.isdecimal()), default=0)
    return folder / f"{prefix}{highest + 1}{suffix}"


def _write(path: Path, content: bytes) -> None:
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
