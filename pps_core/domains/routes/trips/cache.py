"""Keeps each site's pool in the user's cache folder, so that an unchanged task opens at once."""

import os
import re
import zipfile
from bisect import bisect
from contextlib import suppress
from functools import cache
from hashlib import sha256
from itertools import accumulate
from pathlib import Path
from tempfile import NamedTemporaryFile

import numpy as np

from pps_core.domains.routes.pool import TripPool
from pps_core.domains.routes.site import RouteSite
from pps_core.domains.routes.trips.builder import assembled, pool_arrays

KEPT = 500_000_000  # bytes of pools; the one that was used longest ago goes first
IMPORT = re.compile(r"^from (pps_core\.\S+) import (\([^)]*|.*)", re.MULTILINE)


def cached_pool(site: RouteSite) -> TripPool:
    """A cache that cannot be read or written only costs time."""
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "pps")
    code = _code(Path(__file__).parents[4], __name__)
    path = folder / f"{sha256(site.fingerprint.encode() + code).hexdigest()[:32]}.npz"
    with suppress(OSError, ValueError, EOFError, zipfile.BadZipFile), np.load(path) as stored:
        arrays = dict(stored)
        with suppress(OSError):
            path.touch()
        return assembled(site, arrays)
    arrays = pool_arrays(site)
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        with NamedTemporaryFile(dir=folder, suffix=".part", delete=False) as file:
            np.savez(file, **arrays)  # type: ignore[arg-type]
        Path(file.name).replace(path)
        pools = sorted(folder.iterdir(), key=lambda file: -file.stat().st_mtime)
        totals = list(accumulate(pool.stat().st_size for pool in pools))
        for old in pools[bisect(totals, KEPT) + 1 :]:
            old.unlink()
    return assembled(site, arrays)


@cache
def _code(root: Path, module: str) -> bytes:
    """Of a module and all of PPS that it imports, since a pool must not outlive a change to any."""
    sources: dict[str, bytes] = {}
    waiting = [module]
    while waiting:
        stem = root / (name := waiting.pop()).replace(".", "/")
        path = stem / "__init__.py" if stem.is_dir() else stem.with_suffix(".py")
        if name not in sources and path.is_file():
            sources[name] = path.read_bytes()
            for package, names in IMPORT.findall(sources[name].decode()):
                waiting += [package, *(f"{package}.{each}" for each in re.findall(r"\w+", names))]
    return b"".join(sources[name] for name in sorted(sources))
