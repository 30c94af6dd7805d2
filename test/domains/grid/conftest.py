from pathlib import Path

import numpy as np
import pytest
import yaml
from PIL import Image

SHARED_MAPS = Path(__file__).parents[4] / "shared" / "maps"


@pytest.fixture
def task_file(tmp_path):
    """Writes a task on an open 7 x 5 floor, with these keys changed."""

    def write(file="task.yaml", **keys):
        data = {
            "floor": {"drawing": ".......\n" * 5},
            "goals": [{"name": "dock", "at": [6, 2]}, {"name": "shelf", "at": [0, 4]}],
            **keys,
        }
        path = tmp_path / file
        path.write_text(yaml.safe_dump(data, sort_keys=False), encoding="utf-8")
        return path

    return write


@pytest.fixture
def map_file(tmp_path):
    """Writes a Nav2 map, by default a walled room of 6 x 4 m whose corner is at (-2, 1)."""

    def write(pixels=None, name="room", suffix=".pgm", **keys):
        if pixels is None:
            pixels = np.pad(np.full((36, 56), 254, dtype=np.uint8), 2)
        image = pixels if isinstance(pixels, Image.Image) else Image.fromarray(np.uint8(pixels))
        image.save(tmp_path / f"{name}{suffix}")
        data = {
            "image": f"{name}{suffix}",
            "resolution": 0.1,
            "origin": [-2, 1, 0],
            "negate": 0,
            "occupied_thresh": 0.65,
            "free_thresh": 0.196,
            **keys,
        }
        path = tmp_path / f"{name}.yaml"
        path.write_text(yaml.safe_dump(data), encoding="utf-8")
        return path

    return write


@pytest.fixture
def real_maps():
    if not SHARED_MAPS.is_dir():
        pytest.skip(f"Nav2's example maps are not in {SHARED_MAPS}")
    return SHARED_MAPS


@pytest.fixture
def drive():
    """The frames of a candidate's run from a place until it rests."""

    def run(task, candidate=None, **place):
        policy = task.actions[task.robot if candidate is None else task.names.index(candidate)]
        states = [task.view.locate(place)]
        while (state := task.dynamics.successors[states[-1], policy[states[-1]], 0]) != states[-1]:
            assert state not in states
            states.append(state)
        return [task.view.frame(state) for state in states]

    return run
