"""What the page draws, on every kind of task."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect
from tablet import LANDSCAPE, PORTRAIT, SMALL_PHONE

from pps_core.scene import AREA_COLOURS, ITEM_COLOURS, Choice, Floor, Frame, Item, Mark, Pose
from pps_core.study.messages import Step
from pps_core.web.application import STATIC

EXAMPLES = Path(__file__).parents[2] / "examples"
TASKS = {
    "training": "training",
    "navigation": "navigation",
    "rescue": "rescue",
    "warehouse": "warehouse",
    "pictures": EXAMPLES / "taxi/task.yaml",
    "words": EXAMPLES / "courier/task.yaml",
}


@pytest.fixture(scope="session")
def gallery(shared_server, tmp_path_factory):
    """A server whose study asks one question on each of TASKS."""
    study = tmp_path_factory.mktemp("gallery") / "study.yaml"
    tasks = "".join(f"  {name}: '{source}'\n" for name, source in TASKS.items())
    steps = "".join(f"  - quizzes: {{task: {name}, size: 1}}\n" for name in TASKS)
    study.write_text(f"tasks:\n{tasks}steps:\n{steps}")
    return shared_server(study)


@pytest.fixture
def question_on(gallery, open_tablet, request):
    def question_on(task):
        person = gallery.join(request.node.name)
        for _ in range(list(TASKS).index(task)):
            person.answer()
        return open_tablet(gallery.url).take_over(person), person.step

    return question_on


def test_everything_that_a_scene_may_hold_has_a_picture():
    drawn = set(re.findall(r'id="([^"]+)"', (STATIC / "drawing/icons.svg").read_text()))
    actions = re.search(r"`icon` is (.*), or empty", Choice.__doc__)[1].split(", ")
    robots = ["rover", "rover-heading", "drone", "drone-heading"]
    assert drawn >= {f"icon-{name}" for name in [*ITEM_COLOURS, *actions, *robots]}
    assert drawn >= {f"texture-{kind}" for kind in AREA_COLOURS}


def test_questions_fit_a_tablet_without_scrolling(question_on):
    tablet, _ = question_on("training")
    for task in TASKS:
        assert tablet.ready() == "question"
        for viewport in (PORTRAIT, LANDSCAPE):
            tablet.page.set_viewport_size(viewport)
            assert tablet.main.evaluate("main => main.scrollHeight <= main.clientHeight"), task
            assert tablet.page.locator(".view").bounding_box()["height"] > 450, task
        tablet.answer()


def test_robot_is_drawn_on_its_cell_and_facing_its_heading(gallery, question_on):
    tablet, step = question_on("navigation")
    tablet.ready()
    floor, pose = gallery.call("/api/floors/navigation").ok(), step["frames"][0]["robot"]
    board = tablet.page.locator(".board").bounding_box()
    cell = board["width"] / floor["columns"]
    a, b, x, y = tablet.page.locator(".top .robot").evaluate(
        "robot => { const { a, b, e, f } = robot.getScreenCTM(); return [a, b, e, f]; }"
    )
    assert (x - board["x"]) // cell == pose["column"]
    assert (board["y"] + board["height"] - y) // cell == pose["row"]
    assert complex(a, -b) * 100 / cell == pytest.approx(1j ** (pose["heading"] // 90), abs=0.01)


@pytest.mark.parametrize("heading", [0, 90, 180, 270])
def test_forward_key_lies_and_points_the_way_that_the_robot_faces(stage, heading):
    moves = tuple(Choice(name, name) for name in ("stay", "forward", "backward", "turn_left"))
    step = Step(1, "question", task="t", frames=(Frame(Pose(1, 1, heading)),), choices=moves)
    tablet = stage(step, Floor(4, 4)).tablet
    middle = tablet.button("stay").bounding_box()
    for move, turn in [("forward", 1), ("turn_left", 1j), ("backward", -1)]:
        key = tablet.button(move).bounding_box()
        side = complex(key["x"] - middle["x"], middle["y"] - key["y"])
        assert side / abs(side) == pytest.approx(turn * 1j ** (heading // 90), abs=0.01)
    arrow = tablet.button("forward").locator("use")
    up = complex(*arrow.evaluate("use => [-use.getScreenCTM().c, use.getScreenCTM().d]"))
    assert up / abs(up) == pytest.approx(1j ** (heading // 90), abs=0.01)


def test_run_that_goes_on_ends_without_a_tick_and_its_finished_jobs_have_one(stage):
    fire, pills = Item("fire", "Fire", "red", 1, 1), Item("medicine", "Medicine", "red", 3, 3)
    frames = (Frame(Pose(1, 1), (fire, pills)), Frame(Pose(1, 1), (pills,)))
    choices = (Choice("Stay", "stay"),)
    step = Step(1, "demonstration", task="t", frames=frames, choices=choices, goes_on=True)
    page = (tablet := stage(step, Floor(4, 4)).tablet).page
    tablet.watch()
    expect(page.locator(".action")).to_contain_text("goes on")
    expect(page.locator(".action [href='#icon-check']")).to_have_count(0)
    expect(page.locator(".top .onward")).to_be_visible()
    expect(page.locator(".top .item")).to_have_count(2)
    expect(page.locator(".top .finished [href='#icon-fire']")).to_have_count(1)
    expect(page.locator(".top .finished")).to_have_count(1)


@pytest.mark.parametrize("window", [None, (20.0, 20.0, 22.0, 22.0)])
def test_what_a_step_points_at_on_a_large_grid_is_in_view_with_the_robot(stage, window):
    marks = (Mark("Far bay", ((40, 40, 4, 4),), "keep_out"),)
    frames, choices = (Frame(Pose(5, 5)),), (Choice("Stay"),)
    step = Step(1, "question", task="t", frames=frames, choices=choices, marks=marks, window=window)
    page = stage(step, Floor(90, 90)).tablet.page
    for part in ".top .robot", ".mark .edge":
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    expect(page.locator(".name")).to_have_text(["Far bay"])

    page.set_viewport_size(SMALL_PHONE)  # where that leaves a cell 4 pixels wide
    page.get_by_role("button", name="Zoom in").tap()
    expect(page.locator(".top .robot")).to_be_in_viewport(ratio=1)
    assert 100 * page.locator(".top").evaluate("top => top.getScreenCTM().a") > 17


def test_large_map_is_shown_close_up_with_every_goal_seen_or_pointed_to(question_on):
    tablet, step = question_on("warehouse")
    page, names = tablet.page, {item["label"] for item in step["frames"][0]["items"]}
    tablet.ready()
    expect(page.locator(".top .robot")).to_be_in_viewport()
    assert page.locator(".pointer").count() > 0
    assert set(page.locator(".name").all_text_contents()) > names
    assert not tablet.violations()

    tablet.button("Whole map").tap()
    expect(page.locator(".pointer")).to_have_count(0)
    tablet.button("Zoom in").tap()
    expect(tablet.button("Whole map")).to_be_visible()


@pytest.mark.parametrize(("task", "pictures"), [("pictures", 1), ("words", 0)])
def test_task_without_a_floor_shows_its_picture_and_caption(question_on, task, pictures):
    tablet, step = question_on(task)
    expect(tablet.page.locator("figcaption")).to_have_text(step["frames"][0]["caption"])
    expect(tablet.page.get_by_role("img")).to_have_count(pictures)
    expect(tablet.page.locator(".choice")).to_have_text([c["label"] for c in step["choices"]])
