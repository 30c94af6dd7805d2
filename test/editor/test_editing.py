"""Editing, undoing and saving, without the page."""

import json

import numpy as np
import pytest

from pps_core import load_task
from pps_core.editor import Editor, saving
from pps_core.errors import InputError, Refusal

BAY = {"name": "bay", "box": [[0, 2], [1, 7]], "rule": "keep_out"}


def things(editor):
    return {thing.name: thing for thing in editor.draft.things()}


def test_saving_writes_only_what_was_changed(routes):
    before, editor = routes.read_text(), Editor(routes)
    editor.add("zone", BAY)
    editor.change("goal", "dock", {"at": [-1, 3], "label": {"es": "muelle"}})
    editor.change("zone", "area 3", {"name": "pit"})
    editor.change("goal", "bench", None)
    assert routes.read_text() == before
    editor.save()
    assert routes.read_text() == (
        before.replace("[-1, 2]}", "[-1, 3], label: {es: muelle}}")
        .replace("  - {name: bench, at: [9, 8]}\n", "")
        .replace("steel\n", "steel\n  - {name: pit, at: [7.45, 2.05], mask: keepout}\n")
        .replace("zones: []", "zones:\n  - {name: bay, box: [[0, 2], [1, 7]], rule: keep_out}")
    )
    assert [zone.name for zone in load_task(routes).site.zones] == ["rack", "area 2", "pit", "bay"]
    assert not editor.unsaved


def test_undo_goes_back_past_a_save_and_redo_forward(routes):
    before, editor = routes.read_text(), Editor(routes)
    editor.add("zone", BAY)
    editor.change("zone", "rack", None)
    editor.save()
    editor.undo()
    assert {"bay", "rack"} <= set(things(editor))
    editor.redo()
    assert "rack" not in things(editor) and not editor.unsaved
    editor.undo()
    editor.undo()
    editor.save()
    assert routes.read_text() == before


@pytest.mark.parametrize(
    ("kind", "name", "values", "mention"),
    [
        ("goal", "dock", {"at": [50, 2]}, "off the floor"),
        ("goal", "dock", {"name": "Bench"}, "taken"),
        ("goal", "dock", {"name": ""}, "name: expected text"),
        ("goal", "dock", {"colour": "red"}, "unknown key"),
        ("goal", "dock", {"name": 7}, "type"),
        ("zone", "rack", {"rule": "one_way_east"}, "no one-way zones"),
        ("zone", "rack", {"rule": "slow", "pace": 2}, "pace: expected less than 1"),
        ("zone", "rock", {"name": "x"}, "did you mean 'rack'"),
    ],
)
def test_a_bad_edit_is_refused_and_changes_nothing(routes, kind, name, values, mention):
    editor = Editor(routes)
    with pytest.raises(InputError, match=mention):
        editor.change(kind, name, values)
    assert (editor.unsaved, editor.revision, len(editor.past)) == (False, 0, 0)


def test_a_faulty_entry_can_be_fixed_on_the_map(routes):
    routes.write_text(
        routes.read_text().replace("[-1, 2]", "[50, 2]").replace("[3.5, 5]", "[1, 5]")
    )
    editor = Editor(routes)
    assert {name for name, thing in things(editor).items() if thing.fault} == {"dock", "rack"}
    editor.change("goal", "dock", {"at": [0, 2]})
    editor.change("zone", "rack", {"at": [3.5, 4]})
    editor.save()
    assert load_task(routes).site.zones[0].name == "rack"


def test_a_value_that_an_anchor_shares_is_never_changed_in_passing(routes):
    shared = "\n  - &a {name: a, box: [[0, 2], [1, 3]], rule: slow}\n  - {<<: *a, name: b}"
    routes.write_text(routes.read_text().replace(" []", shared))
    editor = Editor(routes)
    with pytest.raises(InputError, match="anchor"):
        editor.change("zone", "a", {"rule": "avoid"})
    editor.change("zone", "b", {"rule": "avoid"})
    assert [things(editor)[name].rule for name in "ab"] == ["slow", "avoid"]


@pytest.mark.parametrize("end", ["\r\n", "\r"])
def test_the_files_spelling_line_ends_mode_and_link_stay(routes, end):
    text = routes.read_text().replace("goals", "Goals").replace("at:", "At:")
    real = routes.with_name("real.yaml")
    real.write_bytes(before := text.replace("\n", end).encode("utf-8-sig"))
    real.chmod(0o640)
    routes.unlink()
    routes.symlink_to(real)
    editor = Editor(routes)
    editor.change("goal", "bench", {"at": [9, 7]})
    editor.save()
    assert real.read_bytes() == before.replace(b"[9, 8]", b"[9, 7]")
    assert routes.is_symlink() and real.stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize("masks", [False, True])
def test_a_file_that_changed_meanwhile_is_not_overwritten(routes, masks):
    editor = Editor(routes)
    editor.add("zone", BAY)
    routes.write_text(theirs := routes.read_text() + "title: Theirs\n")
    with pytest.raises(Refusal, match=r"task\.yaml has changed on the disk"):
        editor.save(masks)
    assert routes.read_text() == theirs
    assert not [*routes.parent.glob("masks/*"), *routes.parent.glob(".*")]
    assert "task.edited-1.yaml" in editor.save(masks, copy=True)
    assert load_task(routes.with_name("task.edited-1.yaml")).site.zones[-1].name == "bay"
    editor.reload()
    assert editor.draft.document.text == theirs and not editor.past


def test_a_full_disk_leaves_the_file_whole(routes, monkeypatch):
    def half(path, content):
        path.write_bytes(content[:20])
        raise OSError("No space left on device")

    before, editor = sorted(routes.parent.iterdir()), Editor(routes)
    editor.add("zone", BAY)
    monkeypatch.setattr(saving, "_write", half)
    with pytest.raises(OSError):
        editor.save()
    assert routes.read_text() == editor.file.text and editor.unsaved
    assert sorted(routes.parent.iterdir()) == before


def test_the_route_and_the_warnings_follow_an_edit_without_a_pool(routes):
    editor = Editor(routes)
    assert np.ptp(editor.draft.route((-1, 5), (2, 5))[:, 1]) < 0.3
    editor.add("zone", BAY)
    editor.add("zone", {"name": "pen", "box": [[7, 7], [10, 9]], "rule": "keep_out"})
    assert np.ptp(editor.draft.route((-1, 5), (2, 5))[:, 1]) > 2
    places = [(warning.zone, warning.goal) for warning in editor.draft.warnings()]
    assert places == [("bay", ""), ("pen", ""), ("", "bench")]
    assert "pool" not in vars(editor.draft.site)


def test_a_route_graph_stays_and_its_ways_can_only_be_named(routes):
    nodes = [(0, 2), (5, 2), (5, 8), (1, 8)]
    ends = [(0, 1), (1, 2), (2, 3), (3, 0)]
    features = [({"id": n}, {"type": "Point", "coordinates": at}) for n, at in enumerate(nodes)]
    edge = {"type": "MultiLineString"}
    features += [({"id": 9 + a, "startid": a, "endid": b}, edge) for a, b in ends]
    listed = [{"type": "Feature", "properties": p, "geometry": g} for p, g in features]
    routes.with_name("g.geojson").write_text(json.dumps({"features": listed}))
    routes.write_text(routes.read_text().replace("  speed:", "  graph: g.geojson\n  speed:"))
    editor = Editor(routes)
    way = next(thing for thing in things(editor).values() if thing.rule == "one_way_north")
    editor.change("zone", way.name, {"name": "ramp"})
    with pytest.raises(InputError, match="route graph"):
        editor.change("zone", "ramp", {"rule": "slow"})
    editor.add("zone", {"name": "bay", "box": [[1, 3], [2, 4]], "rule": "keep_out"})
    editor.save(masks=True)
    task = load_task(routes)
    assert {zone.name: zone.rule for zone in task.site.zones}["ramp"] == "one_way_north"
    assert (task.site.mask == 100).sum() == 400 + 100 + 100
    assert editor.draft.route((5, 2), (0, 2))[:, 1].max() == pytest.approx(8)


def test_a_grid_task_keeps_its_references_when_things_are_renamed_or_deleted(grid):
    editor = Editor(grid)
    editor.change("goal", "dock", {"name": "charger"})
    editor.change("zone", "aisle", {"name": "main aisle"})
    editor.save()
    assert "visit: [bench, charger]  # in this order" in grid.read_text()
    assert "rules: {main aisle: none}" in grid.read_text() and "previous" in load_task(grid).names
    editor.change("goal", "bench", None)
    editor.change("zone", "main aisle", None)
    editor.save()
    assert grid.read_text().endswith("[charger]  # in this order\nzones:\nprevious:\n  rules: {}\n")


def test_a_grid_task_shows_its_cells_routes_and_warnings(grid):
    editor = Editor(grid)
    assert things(editor)["aisle"].boxes == [[4, 6, 4, 4]]
    assert len(editor.draft.route((-0.25, 5.25), (2.25, 5.25))) == 6
    assert len(editor.draft.route((2.25, 5.25), (-0.25, 5.25))) == 10  # round the one-way aisle
    editor.add("zone", {"name": "pen", "box": [[8, 7], [9, 8]], "rule": "keep_out"})
    assert "bench" in [getattr(warning, "goal", "") for warning in editor.draft.warnings()]
    with pytest.raises(InputError, match="takes its mask as it is"):
        editor.change("zone", "area 1", {"name": "pit"})
