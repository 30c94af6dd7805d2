"""The real `pps edit`, worked in Chromium."""

import signal
import subprocess

import pytest
from playwright.sync_api import expect
from serving import ENVIRONMENT, PPS, TIMEOUT, assert_one_line, assert_refused, call, pps
from tablet import violations

from pps_core import load_task

ON_SCREEN = """([x, y]) => {
    const point = new DOMPoint(x, y).matrixTransform(document.querySelector(".top").getScreenCTM());
    return [point.x, point.y];
}"""


class Monitor:
    """The command, and an engineer at its page."""

    def __init__(self, path, page):
        command = [*PPS, "edit", path]
        self.process = subprocess.Popen(command, env=ENVIRONMENT, stdout=subprocess.PIPE, text=True)
        self.link, self.page = self.process.stdout.readline().split()[1], page
        self.url, self.token = self.link.split("#")
        self.floor = call(self.url, "/api/site", token=self.token).ok()["floor"]
        page.goto(self.link)
        self.settle()

    def settle(self):
        self.page.wait_for_selector("#side[aria-busy=false]")
        self.page.wait_for_selector(".top[viewBox]")

    def pixel(self, x, y):
        floor = self.floor
        column, row = (x - floor["x"]) / floor["cell"], (y - floor["y"]) / floor["cell"]
        return self.page.evaluate(ON_SCREEN, [100 * column, 100 * (floor["rows"] - row)])

    def drag(self, start, end):
        self.page.mouse.move(*self.pixel(*start))
        self.page.mouse.down()
        self.page.mouse.move(*self.pixel(*end), steps=3)
        self.page.mouse.up()
        self.settle()

    def click(self, *places):
        for place in places:
            self.page.mouse.click(*self.pixel(*place))
            self.settle()

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()
        self.settle()

    def keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        self.settle()

    def stop(self, number=signal.SIGINT):
        self.process.send_signal(number)
        return self.process.communicate(timeout=TIMEOUT)[0]


@pytest.fixture
def open_editor(browser):
    page, desks, errors = browser.new_page(viewport={"width": 1280, "height": 800}), [], []
    page.on("pageerror", lambda error: errors.append(error))

    def open_editor(path):
        desks.append(Monitor(path, page))
        return desks[-1]

    yield open_editor
    page.close()
    for monitor in desks:
        monitor.process.kill()
        monitor.process.communicate()
    assert not errors


def test_a_site_is_drawn_named_tried_and_saved_with_its_masks(routes, open_editor):
    routes.write_text(routes.read_text().replace("[-1, 2]", "[50, 2]"))
    monitor = open_editor(routes)
    monitor.press("dock")
    monitor.click((-1, 2))
    page, name = monitor.page, "<b>bay</b> #2"
    monitor.press("Box")
    monitor.drag((0, 3), (1, 6))
    page.keyboard.type(name)
    monitor.keys("Enter")
    page.get_by_label("Rule").select_option("keep_out")
    expect(page.locator("#chosen .warning")).to_contain_text("in none of the robot's masks")
    expect(page.locator(".alarm")).to_have_count(1)
    expect(page.locator("#chosen h2")).to_have_text(name)
    page.get_by_text("The label in other languages").click()
    page.get_by_label("Another").fill("fr")
    monitor.keys("Enter")
    page.get_by_label("French").fill("quai")
    monitor.keys("Enter")
    assert violations(page) == []

    monitor.press("Route")
    monitor.drag((-1, 4.5), (2, 4.5))
    expect(page.locator("#advice")).to_contain_text("route is 4.")
    monitor.press("Select")
    monitor.drag((0.5, 3.5), (0.5, 5.5))
    expect(page.locator("#advice")).to_contain_text("route is 3.0 m")
    monitor.drag((1, 8), (1.5, 7.5))  # a corner
    monitor.keys("ArrowRight", "ArrowRight", "Control+z")

    monitor.press("Polygon")
    monitor.click((5, 2), (6.5, 2), (6, 3), (5, 2))
    monitor.drag((5.75, 2), (5.75, 1.5))  # the middle of a side
    page.mouse.dblclick(*monitor.pixel(6.5, 2))
    monitor.click((7.5, 2))
    page.get_by_label("Name").fill("pit")
    monitor.keys("Enter")
    page.get_by_label("Hazard").fill("Open floor: #1 risk")
    monitor.press("Goal")
    monitor.click((5, 8))
    monitor.click((9, 8))
    monitor.keys("Delete")
    monitor.press("Save with masks")
    monitor.press("Save these changes")
    expect(page.get_by_role("status")).to_contain_text("masks/1/keepout.yaml")
    expect(page.locator(".alarm")).to_have_count(0)
    text = routes.read_text()
    assert "box: [[0.05, 5], [1.55, 7.5]], rule: keep_out, label: {fr: quai}}" in text
    assert "{name: zone 1, polygon: [[5, 2], [5.75, 1.5], [6, 3]]}" in text
    site = load_task(routes).site
    assert [zone.name for zone in site.zones] == ["rack", "area 2", "pit", name, "zone 1"]
    assert [goal.label for goal in site.goals] == ["dock", "goal 1"]
    assert site.hazards == {"pit": "Open floor: #1 risk"}
    assert "not saved" not in monitor.stop()


def test_what_opens_is_shown_before_saving_and_a_closed_terminal_loses_nothing(routes, open_editor):
    before, monitor = routes.read_text(), open_editor(routes)
    page = monitor.page
    monitor.press("Box")
    monitor.drag((0, 3), (1, 6))
    expect(page.get_by_label("Name")).to_be_focused()
    page.keyboard.type("x")
    monitor.keys("Control+z")  # the typing
    expect(page.get_by_label("Name")).to_have_value("zone 1")
    monitor.keys("Control+z")
    expect(page.locator("#lists")).not_to_contain_text("zone 1")
    monitor.press("Polygon")
    monitor.click((5, 2), (6.5, 2), (6, 3), (5, 3))
    monitor.keys("Control+z", "Enter")
    page.get_by_label("Rule").select_option("keep_out")

    monitor.click((3.5, 5))
    monitor.keys("Delete", "Control+s")
    expect(page.locator("#effects li").first).to_contain_text("Opens to the robot: 4.00 m²")
    expect(page.locator("path.opened")).to_be_visible()
    assert violations(page) == []
    monitor.press("Cancel")
    assert routes.read_text() == before
    monitor.press("Save with masks")
    monitor.press("Save these changes")
    assert "polygon: [[5, 2], [6.5, 2], [6, 3]]" in routes.read_text()

    monitor.press("Undo")
    expect(page.locator("#out-of-step")).to_be_visible()
    monitor.press("Save")
    monitor.press("Save these changes")
    expect(page.get_by_role("status")).to_contain_text("masks are now out of step")
    monitor.click((9, 8))
    monitor.keys("Delete")
    monitor.stop(signal.SIGHUP)
    assert [
        goal.label for goal in load_task(routes.with_name("task.edited-1.yaml")).site.goals
    ] == ["dock"]


def test_on_a_grid_a_refused_drag_snaps_back_and_no_edit_is_lost(grid, open_editor):
    monitor = open_editor(grid)
    monitor.drag((-0.75, 2.25), (6.25, 5.25))
    expect(monitor.page.get_by_role("alert")).to_contain_text("too near an obstacle")
    monitor.drag((-0.75, 2.25), (0.3, 3.2))
    monitor.page.reload()
    monitor.settle()
    grid.write_text(theirs := grid.read_text() + "# meanwhile\n")
    monitor.press("Save")
    expect(monitor.page.get_by_role("button", name="Save mine as a copy")).to_be_visible()
    assert "task.edited-1.yaml" in monitor.stop()
    assert grid.read_text() == theirs
    assert "{name: dock, at: [0.25, 3.25]}" in grid.with_name("task.edited-1.yaml").read_text()


def test_only_the_link_opens_it_and_bad_requests_are_explained(routes, open_editor):
    monitor = open_editor(routes)
    assert monitor.url.startswith("http://127.0.0.1:")
    for token in None, "other":
        assert_refused(call(monitor.url, "/api/site", token=token), 401)
        assert_refused(call(monitor.url, "/api/save", {"revision": 0}, token), 401)
    for route, body, status, mention in [
        ("undo", {"revision": 5}, 409, "another tab"),
        ("add", {"revision": 0, "kind": "zone", "values": []}, 400, "values"),
        ("add", {"revision": 0, "kind": "wall", "values": {}}, 400, "unknown kind"),
        ("add", {"revision": 0, "kind": "zone", "values": {}}, 400, "missing"),
        ("route", {"start": [0, 2], "goal": [3.5, 5]}, 400, "keep-out"),
        ("route", {"start": [0], "goal": [1, 2]}, 400, "[x, y]"),
    ]:
        assert_refused(call(monitor.url, f"/api/{route}", body, monitor.token), status, mention)


def test_a_file_that_has_no_zones_to_edit_is_refused(routes):
    assert_one_line(pps("edit", routes.with_name("floor.yaml")), "pps init --map")
