"""Keeps each site's pool in the user's cache folder, so that an unchanged task opens at once."""

import os
import zipfile
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from tempfile import NamedTemporaryFile

import numpy as np

from pps_core.domains.routes.pool import TripPool
from pps_core.domains.routes.site import RouteSite
from pps_core.domains.routes.trips.builder import assembled, pool_arrays

KEPT = 20  # pools; the one that was used longest ago goes first


def cached_pool(site: RouteSite) -> TripPool:
    """A cache that cannot be read or written only costs time."""
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "pps")
    core = Path(__file__).parents[3]
    sources = [*core.glob("domains/routes/**/*.py"), *core.glob("maps/*.py")]
    code = b"".join(path.read_bytes() for path in sorted(sources))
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
        for old in sorted(folder.iterdir(), key=lambda file: -file.stat().st_mtime)[KEPT:]:
            old.unlink()
    return assembled(site, arrays)
