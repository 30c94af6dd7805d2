"""Zones that are saved as Nav2 masks read back as the same task."""

import random
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from serving import pps

from pps_core import load_task
from pps_core.domains.routes.review import concerns
from pps_core.editor import Editor
from pps_core.errors import InputError, Refusal
from pps_core.maps.map_files import read_map

MAPS = Path(__file__).parents[3] / "shared" / "maps"
ZONES = [
    {"name": "bay", "box": [[0, 2], [1, 6]], "rule": "keep_out"},
    {"name": "wet", "polygon": [[1.5, 2], [2.5, 2], [2, 4]], "rule": "avoid", "cost": 30},
    {"name": "door", "box": [[4.5, 1.5], [6, 3]], "rule": "slow", "pace": 0.25},
]


def drawn(path, *zones):
    editor = Editor(path)
    for zone in zones:
        editor.add("zone", zone)
    return editor


def from_masks_alone(path):
    """The task of someone who has only the map and the masks that `path` names."""
    lines = path.read_text().partition("goals:")[0]
    path.with_name("bare.yaml").write_text(lines)
    return load_task(path.with_name("bare.yaml")).site


def paces(site):
    rows, columns = np.nonzero(site.drivable)
    return site.paces(np.transpose(site.floor.to_map(columns, rows)))


def test_the_masks_alone_give_the_same_rules_and_routes(routes):
    editor = drawn(routes, *ZONES)
    before = editor.draft.site.site
    assert len(editor.draft.warnings()) == 3
    assert "masks/1/keepout.yaml and masks/1/speed.yaml" in editor.save(masks=True)
    task, bare = load_task(routes), from_masks_alone(routes)
    assert task.site.fingerprint == before.fingerprint and concerns(task) == []
    assert bare.costmap_hash == before.costmap_hash
    shapes = [{(z.rule, z.boxes, z.pace) for z in site.zones} for site in (bare, before)]
    assert shapes[0] == shapes[1]
    assert "keepout: masks/1/keepout.yaml  # from the robot" in routes.read_text()


def test_the_files_hold_nav2s_values_on_humble_too(routes):
    drawn(routes, *ZONES).save(masks=True)
    keepout, speed = (read_map(routes.parent / f"masks/1/{k}.yaml") for k in ("keepout", "speed"))
    assert (keepout.x, keepout.y, keepout.resolution) == (-2, 1, 0.1)
    assert keepout.occupancy[[30, 15, 5, 75], [25, 40, 5, 5]].tolist() == [100, 30, 0, -1]
    assert speed.occupancy[[10, 35, 5], [70, 75, 5]].tolist() == [75, 50, 0]
    assert keepout.humble_pixels == speed.humble_pixels == 0
    with Image.open(keepout.image) as image:
        assert image.mode == "RGBA"


def test_a_task_without_masks_gets_them_and_keeps_unmapped_space_unknown(routes):
    routes.write_text("planner: nav2\nfloor: {map: floor.yaml}\n")
    editor = drawn(routes, *ZONES, {"name": "road", "box": [[7, 2], [8, 8]], "rule": "lane"})
    before = editor.draft.site.site
    editor.save(masks=True)
    assert load_task(routes).site.fingerprint == before.fingerprint
    editor.change("zone", "road", None)
    editor.save()
    assert load_task(routes).site.grey == 0


def test_a_zone_that_moves_or_goes_leaves_nothing_in_the_masks(routes):
    original = load_task(routes).site
    drawn(routes, *ZONES).save(masks=True)
    editor = Editor(routes)
    editor.change("zone", "bay", {"label": "Bay 2"})
    assert not editor.repainted
    editor.change("zone", "bay", {"box": [[8.5, 3], [9.5, 4]]})
    assert editor.repainted and editor.draft.warnings() == []
    assert "masks/2/keepout.yaml." in editor.save()
    assert len(from_masks_alone(routes).zones) == 6
    for zone in ZONES:
        editor.change("zone", zone["name"], None)
    editor.save()
    assert load_task(routes).site.fingerprint == original.fingerprint


def test_saving_again_writes_no_more_masks(routes):
    editor = drawn(routes, *ZONES)
    editor.save(masks=True)
    text = routes.read_text()
    assert "already" in editor.save(masks=True)
    assert routes.read_text() == text and len([*routes.parent.glob("masks/*")]) == 1


def test_a_region_can_get_another_rule_or_go_and_her_own_masks_stay(routes):
    hers, editor = routes.with_name("keepout.pgm").read_bytes(), Editor(routes)
    editor.change("zone", "rack", {"rule": "avoid"})
    editor.change("zone", "area 2", None)
    editor.save()
    assert (
        "- {name: rack, box: [[3.0, 3.0], [4.0, 7.0]], rule: avoid}  # steel" in routes.read_text()
    )
    rules = {zone.name: zone.rule for zone in load_task(routes).site.zones}
    assert rules == {"rack": "avoid", "area 3": "keep_out"}
    assert sorted(zone.rule for zone in from_masks_alone(routes).zones) == ["avoid", "keep_out"]
    assert routes.with_name("keepout.pgm").read_bytes() == hers


def test_a_region_with_a_hole_keeps_every_pixel_when_a_zone_touches_it(routes, repaint):
    repaint("speed", ((5, 3), (9, 8), 50), ((7, 6), (8, 7), 0), ((5, 3), (5.5, 3.5), 0))
    editor = drawn(routes, {"name": "door", "box": [[4.5, 4], [9.5, 5]], "rule": "slow"})
    before = {zone.name: zone.boxes for zone in editor.draft.site.site.zones}
    assert "are now zones too" in editor.save(masks=True)
    assert {zone.name: zone.boxes for zone in load_task(routes).site.zones} == before


def test_a_new_rule_does_not_move_a_region_by_a_pixel(routes, repaint):
    repaint("keepout", ((6.2, 5.2), (8, 7), 100), ((8, 5.2), (8.1, 6), 100))  # it meets the pillar
    routes.write_text("planner: nav2\nfloor: {map: floor.yaml, keepout: keepout.yaml}\n")
    [before], editor = load_task(routes).site.zones, Editor(routes)
    editor.change("zone", before.name, {"rule": "slow"})
    editor.save()
    [after] = load_task(routes).site.zones
    assert (after.boxes, after.rule) == (before.boxes, "slow")


def mask_of(path):
    return load_task(path).site.mask


@pytest.mark.parametrize("reopened", [False, True])
@pytest.mark.parametrize(
    ("kind", "rule"), [("keepout", "keep_out"), ("keepout", "avoid"), ("speed", "slow")]
)
def test_a_zone_over_most_of_a_region_frees_none_of_it(routes, repaint, kind, rule, reopened):
    repaint(kind, ((3, 3), (4, 7), value := 100 if rule == "keep_out" else 70))
    routes.write_text(f"planner: nav2\nfloor: {{map: floor.yaml, {kind}: {kind}.yaml}}\n")
    editor = drawn(routes, {"name": "over", "box": [[2.5, 3.2], [4.5, 7.5]], "rule": rule})
    if reopened:
        editor.save()
        editor = Editor(routes)
        editor.change("zone", "over", {"box": [[2.5, 3.3], [4.5, 7.5]]})
    assert {effect.kind for effect in editor.preview(masks=True)} <= {
        "barred",
        "costlier",
        "slower",
    }
    assert "zones too: “area 1”" in editor.save(masks=True)
    assert (read_map(routes.parent / f"masks/1/{kind}.yaml").occupancy[20:60, 50:60] == value).all()
    editor.change("zone", "over", None)
    editor.save()
    assert [zone.boxes for zone in from_masks_alone(routes).zones] == [((50, 20, 10, 40),)]


def test_a_zone_that_was_never_in_the_mask_takes_no_region_with_it(routes):
    before = mask_of(routes)
    drawn(routes, {"name": "over", "box": [[2, 2], [5, 8]], "rule": "keep_out"}).save()
    editor = Editor(routes)
    editor.change("zone", "over", None)
    editor.save(masks=True)
    assert np.array_equal(mask_of(routes), before)


def test_a_region_that_is_reshaped_with_no_move_keeps_its_pixels_and_soft_edge(routes, repaint):
    stairs = [((3 + n / 10, 3), (3.1 + n / 10, 7 - n / 10), 100) for n in range(15)]
    repaint("keepout", ((2.9, 3), (3, 7), 40), *stairs)
    before, editor = mask_of(routes), Editor(routes)
    editor.change("zone", "rack", {"rule": "keep_out"})
    assert len(editor.draft.document.data["zones"][0]["polygon"]) < 8
    assert editor.preview() == []
    editor.save()
    assert np.array_equal(mask_of(routes), before)


def test_a_region_with_too_many_corners_grows_and_never_shrinks(routes, repaint):
    teeth = [((n / 10, 2.9 - n % 3 / 10), (n / 10 + 0.1, 4.1 + n % 2 / 10), 100) for n in range(80)]
    repaint("keepout", *teeth)
    routes.write_text("planner: nav2\nfloor: {map: floor.yaml, keepout: keepout.yaml}\n")
    before = mask_of(routes)
    drawn(routes, {"name": "by", "box": [[1, 3], [2, 6]], "rule": "keep_out"}).save(masks=True)
    assert (mask_of(routes)[before == 100] == 100).all()


def test_the_preview_measures_each_change_and_puts_opened_floor_first(routes):
    editor = drawn(routes, *ZONES[::2])
    assert editor.preview() == []
    editor.change("zone", "rack", None)
    editor.change("zone", "area 2", {"rule": "slow", "pace": 0.8})
    found = {effect.kind: effect.text for effect in editor.preview()}
    assert list(found) == ["opened", "faster", "barred", "slower"]
    assert found["opened"].startswith("Opens to the robot: 4.00 m², at (3.")
    assert "8.84 m²" in found["faster"]  # all but the pillar


@pytest.mark.parametrize("deleted", [False, True])
def test_undoing_past_saved_masks_says_that_the_robot_is_out_of_step(routes, deleted):
    editor = drawn(routes, ZONES[2])
    editor.save(masks=True)
    editor.add("zone", ZONES[0])
    editor.save(masks=True)
    if deleted:
        shutil.rmtree(routes.parent / "masks/1")
        assert len(load_task(routes).site.zones) == 5
    editor.undo()
    assert editor.out_of_step and [effect.kind for effect in editor.preview()] == ["opened"]
    assert "out of step. Give it keepout.yaml." in editor.save()
    assert not editor.out_of_step and len(from_masks_alone(routes).zones) == 4


def test_the_comments_of_pps_init_stay_true(routes):
    folder = routes.parent
    maps = "--map", folder / "floor.yaml", "--keepout", folder / "keepout.yaml"
    assert pps("init", *maps, "--out", folder / "site").returncode == 0
    editor, path = Editor(folder / "site/task.yaml"), folder / "site/task.yaml"
    stale = "EXAMPLES", "delete the []", "# speed:", "# keep out"
    assert [path.read_text().count(words) for words in stale] == [1, 1, 1, 2]
    editor.change("goal", "station A", {"name": "dock"})
    editor.change("zone", editor.draft.things()[0].name, {"rule": "slow"})
    editor.save()
    assert [path.read_text().count(words) for words in stale] == [0, 0, 0, 1]


def test_masks_that_would_mean_something_else_are_refused(routes):
    editor = drawn(routes, {"name": "most", "box": [[-2, 1], [7, 9]], "rule": "avoid"})
    with pytest.raises(InputError, match="mostly grey means lanes"):
        editor.save(masks=True)
    assert not (routes.parent / "masks").exists()


def test_a_mask_that_changed_meanwhile_is_not_left_behind(routes, repaint):
    editor = drawn(routes, ZONES[0])
    repaint("keepout", ((3, 3), (5, 7), 100))
    with pytest.raises(Refusal, match="a mask has changed on the disk"):
        editor.save(masks=True)


@pytest.mark.skipif(not MAPS.is_dir(), reason=f"Nav2's maps are not in {MAPS}")
def test_on_depot_a_box_over_most_of_a_region_frees_no_pixel(routes):
    floor = f"map: {MAPS}/depot.yaml, keepout: {MAPS}/depot_keepout.yaml"
    routes.write_text(f"planner: nav2\nfloor: {{{floor}}}\n")
    before = mask_of(routes)
    zone = {"name": "over", "box": [[19.2, 1.9], [27.8, 6.8]], "rule": "keep_out"}
    drawn(routes, zone).save(masks=True)
    assert (read_map(routes.parent / "masks/1/keepout.yaml").occupancy >= before).all()


def test_a_speed_mask_follows_the_robots_filter(routes):
    costmap = "global_costmap: {ros__parameters: {robot_radius: 0.2}}\n"
    info = "{filter_info_topic: i, type: 2, base: 0, multiplier: 0.005}"
    routes.with_name("p.yaml").write_text(f"{costmap}info: {{ros__parameters: {info}}}\n")
    routes.write_text("planner: nav2\nfloor: {map: floor.yaml}\nrobot: {params: p.yaml}\n")
    drawn(routes, ZONES[2]).save(masks=True)
    assert read_map(routes.parent / "masks/1/speed.yaml").occupancy.max() == 25  # 0.125 of 0.5 m/s


@pytest.mark.parametrize("site", ["hall", "depot"])
def test_any_drawing_reads_back_with_the_same_costs_speeds_and_names(routes, site):
    if site == "depot":
        if not MAPS.is_dir():
            pytest.skip(f"Nav2's maps are not in {MAPS}")
        for file in MAPS.glob("depot*"):
            shutil.copy(file, routes.parent)
        masks = "keepout: depot_keepout.yaml, speed: depot_speed.yaml"
        routes.write_text(f"planner: nav2\nfloor: {{map: depot.yaml, {masks}}}\ngoals:\n")
    rng, editor = random.Random(1), Editor(routes)
    (west, south), (east, north) = editor.draft.floor.corners
    for turn in range(8 if site == "hall" else 3):
        for number in range(2):
            x, y = rng.uniform(west + 1, east - 3), rng.uniform(south + 1, north - 3)
            corners = [[x, y], [x + 2, y + rng.random()], [x + rng.random(), y + 2]]
            rule = rng.choice(["keep_out", "slow", "avoid"])
            editor.add("zone", {"name": f"{turn}.{number}", "polygon": corners, "rule": rule})
        zones = [thing for thing in editor.draft.things() if thing.kind == "zone"]
        editor.change("zone", rng.choice(zones).name, None)
        before = editor.draft.site.site
        editor.save(masks=True)
        after = load_task(routes).site
        assert {z.name: z.rule for z in after.zones} == {z.name: z.rule for z in before.zones}
        assert np.array_equal(after.prices(after.mask), before.prices(before.mask))
        assert np.array_equal(paces(after), paces(before))
        assert [note for note in after.notes if "robot's masks" in note] == []
