import numpy as np
import pytest
import yaml
from PIL import Image

ROUTES = """\
# The hall
planner: nav2
floor:
  map: floor.yaml
  keepout: keepout.yaml  # from the robot
  speed: speed.yaml

goals:
  - {name: dock, at: [-1, 2]}  # by the door
  - {name: bench, at: [9, 8]}

# Named with the night shift
regions:
  - {name: rack, at: [3.5, 5], mask: keepout}  # steel

zones: []
# The end
"""
GRID = """\
floor: {map: floor.yaml, keepout: keepout.yaml}
goals:
  - {name: dock, at: [-0.75, 2.25]}
  - {name: bench, at: [8.75, 7.75]}
visit: [bench, Dock]  # in this order
zones:
  - {name: aisle, box: [[0.1, 4.1], [1.9, 5.9]], rule: one_way_east}
previous:
  rules: {aisle: none}
"""


def write_map(path, boxes, ground=0):
    """12 x 8 m from (-2, 1), in Nav2's values from 0 to 100; 255 is unknown."""
    pixels = np.full((80, 120), ground, dtype=np.uint8)
    for low, high, value in boxes:
        (left, bottom), (right, top) = np.rint((np.array([low, high]) - (-2, 1)) * 10).astype(int)
        pixels[bottom:top, left:right] = value
    Image.fromarray(pixels[::-1]).save(path.with_suffix(".pgm"))
    keys = {"image": f"{path.stem}.pgm", "resolution": 0.1, "origin": [-2, 1, 0], "mode": "raw"}
    path.write_text(yaml.safe_dump(keys | {"negate": 0, "occupied_thresh": 1, "free_thresh": 0}))


@pytest.fixture
def routes(tmp_path):
    """A hall with a pillar and an unmapped corner; its masks have a rack, a pit and a slow bay."""
    floor = [((-1.8, 1.2), (9.8, 8.8), 0), ((6, 5), (6.4, 5.4), 100), ((-2, 8), (0, 9), 255)]
    write_map(tmp_path / "floor.yaml", floor, ground=100)
    keepout = [((3, 3), (4, 7), 100), ((7, 1.5), (8, 2.5), 100), ((-2, 8), (0, 9), 255)]
    write_map(tmp_path / "keepout.yaml", keepout)
    write_map(tmp_path / "speed.yaml", [((5, 4), (8, 7), 50)])
    (tmp_path / "task.yaml").write_text(ROUTES)
    return tmp_path / "task.yaml"


@pytest.fixture
def grid(routes):
    routes.write_text(GRID)
    return routes


@pytest.fixture
def repaint(tmp_path):
    return lambda name, *boxes, **keys: write_map(tmp_path / f"{name}.yaml", boxes, **keys)
