"""The console's downloads, made by the commands of `pps` in a process of their own.

On a thread, seconds of statistics and drawing would compete with participants for the interpreter.
"""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from pps_core.errors import Cause, Refusal

TIMEOUT = 600  # seconds


def zipped(command: str, data: Path, *options: str) -> bytes:
    """The folder that `pps export` or `pps backup` writes."""
    with TemporaryDirectory() as scratch:
        folder = f"{scratch}/out"
        _pps(command, f"--data={data}", f"--out={folder}", *options)
        return Path(shutil.make_archive(folder, "zip", folder)).read_bytes()


def report_page(data: Path) -> bytes:
    with TemporaryDirectory() as scratch:
        page = Path(scratch, "report.html")
        _pps("report", f"--data={data}", f"--out={page}")
        return page.read_bytes()


def _pps(*arguments: str) -> None:
    command = [sys.executable, "-m", "pps_core.cli", *arguments]
    run = subprocess.run(command, capture_output=True, text=True, timeout=TIMEOUT)
    if run.returncode:
        reason = run.stderr.strip().rpartition("\n")[2].removeprefix("Error: ")
        raise Refusal(Cause.CONFLICT, reason or f"`pps {arguments[0]}` was ended; try again")
