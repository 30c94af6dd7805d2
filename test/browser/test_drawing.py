"""What the page draws, on every kind of task."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect
from tablet import LANDSCAPE, PORTRAIT

from pps_core.scene import AREA_COLOURS, ITEM_COLOURS, Choice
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
