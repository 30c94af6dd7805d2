from itertools import pairwise

import numpy as np
import pytest

from pps_core import Tutor, load_task
from pps_core.domains.registry import BUILT_IN, review
from pps_core.errors import InputError


@pytest.mark.parametrize(
    ("name", "shape", "actions"),
    [
        ("training", (4, 36), "stay east north west south"),
        ("navigation", (32, 400), "stay forward backward turn_left turn_right"),
        ("rescue", (24, 1600), "stay east north south west"),
    ],
)
def test_the_papers_tasks_have_its_sizes_and_priorities(name, shape, actions):
    task = load_task(name)
    assert task.actions.shape == shape
    assert [choice.icon for choice in task.choices] == actions.split()


@pytest.mark.parametrize("name", sorted(set(BUILT_IN) - {"routes"}))
def test_candidates_differ_and_the_robot_stays_among_the_asked_states(name):
    task = load_task(name)
    count = len(task.names)
    assert len(np.unique(task.actions[:, task.states], axis=0)) == count
    assert len(set(task.names)) == len(set(task.descriptions)) == count
    assert review(task).warnings == []
    after = task.dynamics.successors[task.states, task.actions[task.robot, task.states], 0]
    assert np.isin(after, task.states).all()
    columns, rows = task.layout.cells[task.states].T
    assert not task.layout.floor.solid()[rows, columns].any()


def test_the_drone_goes_around_the_red_house_and_never_rests_on_it(drive):
    task = load_task("training")

    def cells(**place):
        return [(frame.robot.column, frame.robot.row) for frame in drive(task, **place)]

    assert cells(at=[0, 1], present=["green"]) == [(0, 1), (1, 1), (2, 1), (2, 2)]
    assert cells(at=[0, 1]) == [(0, 1), (0, 2), (1, 2), (2, 2)]
    assert cells(at=[1, 1], present=["red"]) == [(1, 1), (2, 1)]
    assert cells(at=[1, 1], present=[]) == [(1, 1)]


def test_doors_are_entered_facing_forward_and_the_update_drops_door_2(drive):
    task = load_task("navigation")
    for candidate, expected in (task.robot, {"1", "3", "5"}), (task.previous, {"1", "2", "3", "5"}):
        reached = set()
        for pose in (task.view.frame(state).robot for state in task.states[::3]):
            facing = ["east", "north", "west", "south"][pose.heading // 90]
            end = drive(task, task.names[candidate], at=[pose.column, pose.row], facing=facing)[-1]
            [door] = [
                i for i in end.items if (i.column, i.row) == (end.robot.column, end.robot.row)
            ]
            assert end.robot.heading == door.heading
            reached.add(door.badge)
        assert reached == expected


def test_rescue_jobs_are_done_in_order_and_only_by_staying(drive):
    task = load_task("rescue")
    orders = {
        task.robot: ["fire", "debris", "first_aid", "medicine"],
        task.previous: ["fire", "debris", "medicine", "first_aid"],
    }
    for candidate, order in orders.items():
        steps = pairwise(drive(task, task.names[candidate], at=[0, 1]))  # passes over the debris
        done = [(a, b, item) for a, b in steps for item in set(a.items) - set(b.items)]
        assert [item.icon for _, _, item in done] == order
        assert all(before.robot == after.robot for before, after, _ in done)


def test_the_warehouses_mistakes_are_many_and_local():
    task = load_task("warehouse")
    floor = task.layout.floor
    assert min(floor.columns, floor.rows) >= 40
    assert sum(name.startswith("misses") for name in task.names) >= 40
    wrong = task.actions != task.actions[task.robot]
    assert wrong.sum(axis=1).max() < len(task.states) / 15
    tutor = Tutor(task, "set_cover")
    shown = [state for _ in range(20) for state in tutor.show().states]
    assert (~wrong[:, shown].any(axis=1)).sum() > 5


def test_an_unknown_task_gets_the_nearest_name():
    with pytest.raises(InputError, match="did you mean 'rescue'"):
        load_task("rescu")


@pytest.mark.parametrize(
    ("place", "mention"),
    [
        ({"at": [4, 4]}, "nearest free place"),
        ({"at": [10, 0]}, r"\[0, 0\] to \[9, 9\]"),
        ({"at": "here"}, "at: "),
        ({"at": [1, 1], "present": ["fier"]}, "did you mean 'fire'"),
        ({"at": [1, 1], "facing": "east"}, "at, present"),
    ],
)
def test_a_bad_place_is_refused_with_the_valid_words(place, mention):
    with pytest.raises(InputError, match=mention):
        load_task("rescue").view.locate(place)


def test_a_place_may_be_text_in_any_case():
    view = load_task("rescue").view
    frame = view.frame(view.locate({"At": ["3", "4"], "present": ["First aid"]}))
    assert (frame.robot.column, frame.robot.row) == (3, 4)
    assert [item.icon for item in frame.items] == ["first_aid"]
