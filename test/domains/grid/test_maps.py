import numpy as np
import pytest
from PIL import Image

from pps_core import load_task
from pps_core.domains.registry import review
from pps_core.errors import InputError
from pps_core.maps.cells import to_boxes
from pps_core.maps.map_files import read_map
from pps_core.scene import to_mask

GREYS = [[0, 50, 100, 128, 205, 255]]
GOALS = [{"name": "dock", "at": [-1.2, 1.8]}]


def room():
    return np.pad(np.full((36, 56), 254, dtype=np.uint8), 2)


@pytest.mark.parametrize("suffix", [".pgm", ".png"])
@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({}, [100, 100, -1, -1, -1, 0]),
        ({"free_thresh": 0.25}, [100, 100, -1, -1, 0, 0]),
        ({"negate": 1}, [0, -1, -1, -1, 100, 100]),
        ({"negate": True, "free_thresh": 0, "occupied_thresh": 1}, [0, -1, -1, -1, -1, 100]),
        ({"mode": "scale"}, [100, 100, 91, 67, 0, 0]),
        ({"mode": "Raw", "negate": 1}, [0, 50, 100, -1, -1, -1]),
    ],
)
def test_greys_mean_what_they_do_in_nav2(map_file, suffix, keys, expected):
    assert read_map(map_file(GREYS, suffix=suffix, **keys)).occupancy.tolist() == [expected]


@pytest.mark.parametrize(
    ("pixels", "expected"),
    [
        (np.uint8([[[255, 255, 255, 255], [255, 255, 255, 254], [0, 0, 255, 255]]]), [0, -1, 100]),
        (np.uint8([[[255, 255], [0, 0], [0, 255]]]), [0, -1, 100]),
        (np.uint16([[65535, 32768, 300]]), [0, -1, 100]),
        (np.array([[True, True, False]]), [0, 0, 100]),
    ],
)
def test_colour_transparency_and_depth_are_read(map_file, pixels, expected):
    source = read_map(map_file(Image.fromarray(pixels), suffix=".png"))
    assert source.occupancy.tolist() == [expected]


@pytest.mark.parametrize(
    ("pixel", "keys", "differs"),
    [
        ([0, 255, 0], {}, True),  # unknown by its brightness, and occupied by its mean
        ([255, 255, 255, 200], {}, True),  # Jazzy takes any transparency for unknown
        ([205, 205, 205, 255], {}, True),  # averaging in the opacity frees unmapped grey
        ([0, 0, 0], {"occupied_thresh": 1}, True),
        ([90, 30, 30], {"mode": "raw"}, True),
        ([255, 255, 255, 200], {"mode": "scale"}, False),
        ([128, 128, 128], {"mode": "scale"}, False),
        ([205, 205, 205], {}, False),
        ([250, 255, 240], {}, False),
        ([0, 0, 0, 255], {}, False),
    ],
)
def test_what_humble_would_read_otherwise_is_warned_of(map_file, pixel, keys, differs):
    image = Image.fromarray(np.uint8([[pixel] * 3]))
    notes = read_map(map_file(image, suffix=".png", **keys)).notes()
    assert any("Humble's map server reads 3 pixels otherwise" in note for note in notes) == differs


@pytest.mark.parametrize(("cell", "radius"), [(0.5, 0.2), (0.25, 0.4), (0.33, 0), (0.07, 0.1)])
def test_a_cell_is_free_where_the_robot_fits_in_the_map_frame(map_file, task_file, cell, radius):
    pixels = room()
    pixels[8, 40] = 0  # x from 2.0 to 2.1 m, and y from 4.1 to 4.2 m
    floor = {"map": map_file(pixels).name, "cell": cell}
    task = load_task(task_file(floor=floor, robot={"radius": radius}, goals=GOALS))
    drawn, half = task.layout.floor, max(cell / 2, radius) - 1e-6
    for (row, column), solid in np.ndenumerate(drawn.solid()):
        x, y = drawn.to_map(column, row)
        in_room = -1.8 + half <= x <= 3.8 - half and 1.2 + half <= y <= 4.8 - half
        at_post = 2.0 - half < x < 2.1 + half and 4.1 - half < y < 4.2 + half
        assert solid == (at_post or not in_room), (x, y)
    [dock] = task.view.frame(task.view.locate({"at": [0, 3]})).items
    assert drawn.to_map(dock.column, dock.row) == pytest.approx((-1.2, 1.8), abs=cell / 2 + 1e-6)


def test_space_outside_the_walls_is_cropped_and_warned_of(map_file, task_file):
    path = map_file(np.pad(room(), 50, constant_values=205), free_thresh=0.25, origin=[-7, -4, 0.3])
    task = load_task(task_file(floor={"map": path.name}, goals=GOALS))
    floor = task.layout.floor
    assert (floor.x, floor.y, floor.yaw, floor.columns, floor.rows) == (-2, 1, 0, 12, 8)
    assert len(task.states) == 2 * 10 * 6
    assert all(word in " ".join(review(task).warnings) for word in ("yaw of 0.3", "grey (205)"))


@pytest.mark.parametrize("yaw", ["-nan", "nan", ".NaN"])
def test_a_yaw_that_is_no_number_is_ignored_with_a_warning(map_file, task_file, yaw):
    path = map_file(origin=[-2, 1, 777])
    path.write_text(path.read_text().replace("777", yaw))
    task = load_task(task_file(floor={"map": path.name}, goals=GOALS))
    assert (task.layout.floor.x, task.layout.floor.yaw) == (-2, 0)
    assert f"yaw of {yaw} is ignored" in " ".join(review(task).warnings)
    path.write_text(path.read_text().replace("- -2", f"- {yaw}"))
    with pytest.raises(InputError, match=r"origin\[0\]: expected a finite number"):
        load_task(task_file(floor={"map": path.name}, goals=GOALS))


def test_a_goal_in_a_pocket_is_warned_of_and_the_pocket_never_asked_about(map_file, task_file):
    pixels = room()
    pixels[:, 42] = 0
    goals = [{"name": "store", "at": [3.2, 3]}, *GOALS]
    task = load_task(task_file(floor={"map": map_file(pixels).name}, goals=goals))
    assert task.layout.cells[task.states, 0].max() == 7
    assert "'store' is unreachable" in review(task).warnings[0]


def test_a_mask_with_its_own_origin_and_resolution_gives_one_rule_a_region(map_file, task_file):
    mask = np.full((4, 8), 254)
    mask[2:, 1] = mask[0, 5] = 0
    mask[0, 0] = 205  # unknown, which keeps nothing out
    keepout = map_file(mask, "mask", resolution=0.5, origin=[-1, 2, 0])
    floor = {"map": map_file().name, "keepout": keepout.name}
    task = load_task(task_file(floor=floor, goals=GOALS))
    layout = task.layout
    kept = np.argwhere(~layout.drivable & ~layout.floor.solid())
    places = [layout.floor.to_map(column, row) for row, column in kept]
    assert places == [(-0.25, 2.25), (-0.25, 2.75), (1.75, 3.75)]
    assert {"misses area 1", "misses area 2"} <= set(task.names)


@pytest.mark.parametrize(
    ("content", "mention"),
    [
        (b"P5 9000 9000 255 ", "over 80,000,000 pixels"),
        (b"P5 90000 90000 255 ", "over 80,000,000 pixels"),
        (b"P5 10 10 255 abc", "a whole PGM"),
        (b"text", "a whole PGM"),
    ],
)
def test_a_huge_or_broken_image_is_refused(map_file, content, mention):
    path = map_file()
    path.with_suffix(".pgm").write_bytes(content)
    with pytest.raises(InputError, match=rf"room.yaml, line \d+: image: .*{mention}"):
        read_map(path)


def test_too_many_cells_are_refused(map_file, task_file):
    floor = {"map": map_file(resolution=50).name, "cell": 0.01}
    with pytest.raises(InputError, match=r"floor.cell: .*limit is 1,000,000"):
        load_task(task_file(floor=floor, goals=GOALS))


def test_boxes_cover_a_mask_exactly_and_merge_rows():
    for mask in np.random.default_rng(0).random((50, 6, 7)) < 0.6:
        boxes = to_boxes(mask)
        assert np.array_equal(to_mask(boxes, mask.shape), mask)
        assert sum(width * height for _, _, width, height in boxes) == mask.sum()
    assert len(to_boxes(room() == 0)) == 4
