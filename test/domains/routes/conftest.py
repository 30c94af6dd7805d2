from pathlib import Path

import numpy as np
import pytest
import yaml
from PIL import Image

from pps_core import load_task

SHARED = Path(__file__).parents[4] / "shared"


@pytest.fixture(scope="session")
def workshop():
    return load_task("routes")


@pytest.fixture(scope="session")
def shared():
    if not (SHARED / "nav2").is_dir():
        pytest.skip(f"Nav2's maps, routes and parameter files are not in {SHARED}")
    return SHARED


class Hall:
    """Writes a walled hall of 12 x 8 m with its corner at (-2, 1), its masks, and tasks on it."""

    def __init__(self, folder):
        self.folder = folder
        self.map("floor", [])

    def map(self, name, boxes, ground=254, **keys):
        """`boxes` are ((x, y), (x, y), grey). Like Nav2's own masks, a mask repeats the walls."""
        pixels = np.pad(np.full((156, 236), ground, dtype=np.uint8), 2)
        for low, high, grey in boxes:
            (left, bottom), (right, top) = np.rint((np.array([low, high]) - (-2, 1)) / 0.05).astype(
                int
            )
            pixels[bottom:top, left:right] = grey
        Image.fromarray(pixels[::-1]).save(self.folder / f"{name}.pgm")
        data = {"image": f"{name}.pgm", "resolution": 0.05, "origin": [-2, 1, 0], "negate": 0}
        data |= {"occupied_thresh": 0.65, "free_thresh": 0.196, **keys}
        (self.folder / f"{name}.yaml").write_text(yaml.safe_dump(data))
        return self.folder / f"{name}.yaml"

    def mask(self, name, boxes, ground=0):
        """Values are Nav2's, from 0 to 100."""
        greys = [(low, high, round(255 - 2.55 * value)) for low, high, value in boxes]
        scale = {"mode": "scale", "occupied_thresh": 1.0, "free_thresh": 0.0}
        return self.map(name, greys, round(255 - 2.55 * ground), **scale)

    def file(self, params=None, **keys):
        floor = {
            kind: f"{kind}.yaml"
            for kind in ("keepout", "speed")
            if (self.folder / f"{kind}.yaml").exists()
        }
        data = {"planner": "nav2", "floor": {"map": "floor.yaml", **floor}, **keys}
        if params is not None:
            text = params if isinstance(params, str) else yaml.safe_dump(params)
            (self.folder / "params.yaml").write_text(text)
            data["robot"] = {"params": "params.yaml"}
        (self.folder / "task.yaml").write_text(yaml.safe_dump(data, sort_keys=False))
        return self.folder / "task.yaml"

    def task(self, params=None, **keys):
        return load_task(self.file(params, **keys))


@pytest.fixture
def hall(tmp_path):
    return Hall(tmp_path)
