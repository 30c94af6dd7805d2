"""What a trainee is told about a site."""

import numpy as np
import pytest

from pps_core import Tutor, load_task
from pps_core.domains.grid.starter import Starter, write_site
from pps_core.domains.registry import review

BAY = {"name": "z1", "label": "Loading bay", "box": [[3, 1], [3, 3]], "rule": "keep_out"}
RAMP = {"name": "ramp", "box": [[5, 0], [5, 3]], "rule": "slow", "pace": 0.5}
LANE = {"name": "lane", "box": [[1, 4], [4, 4]], "rule": "one_way_east"}


def holds(window, floor, column, row):
    x, y = floor.to_map(column, row)
    return window[0] < x < window[2] and window[1] < y < window[3]


def test_the_briefing_gives_the_order_the_ties_and_every_rule(task_file):
    note = load_task(task_file(zones=[BAY, LANE])).guide.briefing()
    assert "goes to the dock, then the shelf" in note.text
    assert "equally quick, each of them counts as right" in note.text
    assert [(mark.label, mark.rule, mark.text) for mark in note.marks] == [
        ("Loading bay", "keep_out", "The robot never enters the loading bay."),
        (
            "Lane",
            "one_way_east",
            "The robot may go east in the lane or cross it, but never goes west.",
        ),
    ]


def test_the_briefing_states_each_slow_pace(task_file):
    assert "In a slow zone it drives at 30% of" in load_task("warehouse_2").guide.briefing().text
    text = (
        load_task(task_file(zones=[RAMP, LANE | {"rule": "slow", "pace": 0.25}]))
        .guide.briefing()
        .text
    )
    assert "In the lane it drives at 25% of full speed. In the ramp it drives at 50%" in text


def test_words_use_the_label_and_names_stay(task_file):
    task = load_task(task_file(zones=[BAY]))
    held = task.names.index("misses z1")
    assert task.descriptions[held] == "thinks the robot may cut through the loading bay"
    assert task.guide.rule(held) == "The robot never enters the loading bay."


def test_confusions_are_generated_only_when_asked_for(task_file):
    added = {"takes ramp for keep_out", "takes lane for one_way_west"}
    assert added.isdisjoint(load_task(task_file(zones=[RAMP, LANE])).names)
    task = load_task(task_file(zones=[RAMP, LANE], mistakes=["confused"]))
    assert set(task.names) == {"robot", *added}


def test_a_question_keeps_the_goal_in_view_and_names_it_only_if_that_is_not_tested(task_file):
    for mistakes, named in (["missed"], True), (["missed", "swapped"], False):
        task = load_task(task_file(zones=[BAY], mistakes=mistakes))
        note = task.guide.question(task.view.locate({"at": [1, 4]}))
        assert ("heading for the dock" in note.text) == named
        assert [mark.label for mark in note.marks] == ["Dock", "Shelf"][: 2 - named]
        assert not any(mark.rule or mark.text for mark in note.marks)
        assert all(holds(note.window, task.layout.floor, *cell) for cell in [(1, 4), (6, 2)])


def test_a_correction_marks_its_zone_and_keeps_it_in_view_with_the_run():
    task = load_task("warehouse")
    held, floor = task.names.index("imagines keep_out in bay 15"), task.layout.floor
    run = Tutor(task, prior=[k == held for k in range(len(task.names))]).demonstration()
    note = task.guide.correction(run.corrects, (*run.states, run.end))
    assert note.text == "The robot drives through bay 15 as it does anywhere else."
    assert [mark.boxes for mark in note.marks] == [((28, 4, 3, 3),)]
    cells = [(28, 4), (30, 6), *task.layout.cells[[*run.states, run.end]]]
    assert all(holds(note.window, floor, *cell) for cell in cells)
    assert not holds(note.window, floor, 1, 42)
    assert "takes the quickest way to" in task.guide.correction((), run.states).text


@pytest.mark.parametrize(
    ("zones", "said", "marks"),
    [
        ([{**BAY, "box": [[2, 1], [2, 3]]}], "The loading bay has moved.", [(3, True), (2, False)]),
        ([], "The loading bay is gone", [(3, True)]),
        ([{**BAY, "name": "z2", "label": "Yard"}], "is now called the yard.", [(3, False)]),
        ([{**BAY, "rule": "none"}], "no longer has a rule.", [(3, False)]),
        ([BAY, RAMP], "The ramp is new.", [(5, False)]),
    ],
)
def test_an_update_says_what_changed_and_draws_only_todays_zones(task_file, zones, said, marks):
    assert load_task(task_file("old.yaml", zones=[BAY])).guide.changes() is None
    task = load_task(task_file(zones=zones, previous="old.yaml"))
    note = task.guide.changes()
    assert said in note.text
    assert [(mark.boxes[0][0], mark.former) for mark in note.marks] == marks
    assert task.layout.floor == load_task(task_file(zones=zones)).layout.floor


def test_a_correction_of_the_whole_update_names_the_change_that_the_run_comes_to(task_file):
    task_file("old.yaml", zones=[{**BAY, "box": [[1, 0], [1, 1]]}, RAMP])
    task = load_task(task_file(previous="old.yaml"))
    run = [task.view.locate({"at": [column, 0]}) for column in (0, 1, 2)]
    note = task.guide.correction([task.previous, task.names.index("old z1")], run)
    assert note.text == "The robot has no rule any more where the loading bay was."
    assert [(mark.label, mark.former) for mark in note.marks] == [("Loading bay", True)]


def test_a_new_order_of_ties_is_an_update_but_no_mistake(task_file):
    task_file("old.yaml")
    robot = {"actions": ["stay", "north", "east", "south", "west"]}
    task = load_task(task_file(robot=robot, previous="old.yaml"))
    assert "now takes the first of: stay, north, east" in task.guide.changes().text
    assert review(task).warnings == []
    assert "order of equally quick moves" in review(task).notes[0]


def test_a_run_goes_on_until_the_robot_rests(task_file):
    task = load_task(task_file())
    places = [([1, 1], ["dock"]), ([6, 2], ["dock"]), ([6, 2], [])]
    ends = [task.view.locate({"at": at, "present": present}) for at, present in places]
    assert [task.goes_on(task.robot, end) for end in ends] == [True, True, False]


def test_the_author_is_told_what_slow_means_and_what_cannot_be_tested():
    nav2, untested = review(load_task("warehouse_2")).notes
    assert "Nav2" in nav2
    assert "bay 10" in untested
    assert "aisle A4" not in untested


@pytest.mark.parametrize(("name", "cell"), [("tb3_sandbox", 0.4), ("depot", 0.5)])
def test_the_default_cell_leaves_the_robot_most_of_a_real_map(name, cell, real_maps, tmp_path):
    task = load_task(write_site(Starter(real_maps / f"{name}.yaml"), tmp_path))
    assert task.layout.floor.cell == cell
    assert not [line for line in review(task).warnings if "can use only" in line]


def test_the_default_cell_opens_a_narrow_door(map_file, tmp_path):
    pixels = np.pad(np.full((36, 86), 254), 2)
    pixels[:, [30, 60]] = 0
    pixels[16:24, [30, 60]] = 254
    path = map_file(pixels)
    coarse, fitted = (
        load_task(write_site(Starter(path, cell), tmp_path / str(cell))) for cell in (0.5, None)
    )
    assert any("can use only" in line for line in review(coarse).warnings)
    assert not any("can use only" in line for line in review(fitted).warnings)
