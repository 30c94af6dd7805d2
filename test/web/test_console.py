"""The experimenter's console in a real Chromium."""

import re
import zipfile
from contextlib import ExitStack, closing
from dataclasses import replace

import pytest
import qrcode
from playwright.sync_api import expect
from serving import Console, assert_refused, wait_until
from tablet import PHONE, violations

from pps_core.study.definition.loader import load_study
from pps_core.study.messages import Join
from pps_core.study.runtime.engine import Engine
from pps_core.study.runtime.robot import RobotStatus
from pps_core.web.console import hosted_console
from pps_core.web.hosting import listen

DESK = {"width": 1366, "height": 900}
AWKWARD = "<img src=x onerror=alert(1)> \"'/?#%& Zoë 机器人"


@pytest.fixture
def open_console(open_tablet):
    return lambda link: open_tablet(link, DESK).page


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_experimenter_follows_marks_moves_and_withdraws_a_person(serve, small, open_console):
    server = serve(small, "--public-url", "https://lab.example/")
    page = open_console(server.console.link)
    expect(page.get_by_text("Nobody has joined yet.")).to_be_visible()
    assert server.console.token not in page.url
    assert not violations(page)

    server.join("constructor").advance()
    person = server.join(AWKWARD)
    person.advance("demonstration")
    row = page.get_by_role("row").filter(has_text=AWKWARD)
    expect(row).to_contain_text("demonstration, site")
    expect(page.locator("#arms td")).to_have_count(6)
    assert sorted(page.locator("#arms td").all_inner_texts()) == list("000011")
    assert page.locator("img").count() == 0

    press(page, AWKWARD)
    expect(page.locator(".steps tbody tr")).to_have_count(3)
    person.answer()
    expect(page.locator(".steps tbody tr")).to_have_count(4)

    press(page, "Mark as dropout")
    expect(row).to_contain_text("dropout")
    press(page, "Mark as pilot")
    expect(page.locator("#arms")).to_contain_text("Pilots")
    press(page, "Move to another tablet")
    expect(row).to_contain_text("released")
    assert server.join(AWKWARD).step == person.step

    press(page, "Withdraw…")
    assert not violations(page)
    page.set_viewport_size(PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    press(page, "Keep the data")
    assert AWKWARD in server.console.members()
    press(page, "Withdraw…")
    press(page, "Erase for good")
    expect(page.locator("body")).not_to_contain_text("Zoë")
    assert list(server.console.members()) == ["constructor"]

    code = qrcode.QRCode()
    code.add_data("https://lab.example/")
    dark = [(x, y) for y, line in enumerate(code.get_matrix()) for x, on in enumerate(line) if on]
    drawn = page.get_by_role("img", name="QR code of https://lab.example/").locator("path")
    assert drawn.get_attribute("d") == "".join(f"M{x} {y}h1v1h-1z" for x, y in dark)

    server.kill()
    expect(page.locator("#connection")).to_contain_text("does not answer")


def taken(server, participant, answer):
    """Someone who has finished, giving `answer(step)` to each question."""
    person = server.join(participant)
    while person.step["kind"] != "done":
        person.answer(
            answer(person.step) if person.step["kind"] in ("question", "route", "select") else True
        )
    return server.console.act("beliefs", participant)[0]


def test_each_drawing_is_shown_beside_the_robots_route_with_the_mistakes(
    shared_server, open_console
):
    server = shared_server("routes")
    plain = {"question": 0, "select": []}
    course = taken(server, "straight", lambda s: plain.get(s["kind"], [s["start"], s["goal"]]))
    page = open_console(server.console.link)
    press(page, "straight")
    expect(page.locator(".steps tbody tr")).to_have_count(len(course["points"]))
    point = next(point for point in course["points"] if point["kind"] == "route")
    row = page.locator(".steps tr").filter(
        has=page.get_by_role("img", name=f"Step {point['number']}:")
    )
    expect(row).to_contain_text(point["finding"])
    for line, places in [(".drawn", point["drawn"]), (".driven", point["route"])]:
        assert len(row.locator(line).get_attribute("points").split()) == len(places) > 1
    assert course["mistakes"]
    expect(page.locator(".mistakes li")).to_have_text(
        [found["status"] + found["description"] for found in course["mistakes"]]
    )
    assert not violations(page)


UPDATED = """
arms: {{only: {{method: {method}}}}}
tasks: {{site: navigation}}
steps:
  - notice: {{title: Before, text: Before., task: site, teach: previous}}
  - quizzes: {{task: site, size: 2}}
  - notice: {{title: Update, text: Updated., task: site, teach: robot}}
  - quizzes: {{task: site, size: 2}}
"""


@pytest.mark.parametrize("method", ["paper", "generic"])
def test_steps_show_their_results_and_the_update_and_only_a_listener_has_a_verdict(
    serve, open_console, tmp_path, method
):
    (tmp_path / "study.yaml").write_text(UPDATED.format(method=method))
    server = serve(tmp_path / "study.yaml")
    points = taken(server, "007", lambda step: 1)["points"]
    page = open_console(server.console.link)
    press(page, "007")
    rows = page.locator(".steps tbody tr")
    expect(rows.nth(2)).to_have_text("Software update")
    for row, point in zip(
        (4, 3, 1, 0), [p for p in points if p["kind"] == "question"], strict=True
    ):
        cells = rows.nth(row).locator("td")
        expect(cells).to_contain_text(
            [point["question"], point["answer"], "right" if point["score"] else "wrong"]
        )
    if method == "generic":
        expect(page.locator("article")).to_contain_text("no verdict")
        assert not re.search("mastered|Comprehension", page.locator("article").inner_text())
        return
    expect(page.locator(".chart .update")).to_have_text("Software update")
    expect(page.get_by_role("img", name="Belief on site over 4 steps")).to_be_visible()
    last = points[-1]["assessment"]
    expect(page.locator(".keys li").first).to_contain_text(f"{last['comprehension']:.0%}")
    # The first line is the belief in what the robot did at the time, on both sides of the update.
    none, *_, full = page.locator(".chart > line").evaluate_all(
        "lines => lines.map(line => line.y1.baseVal.value)"
    )
    places = page.locator(".chart .line-0").evaluate_all(
        "lines => lines.flatMap(line => [...line.points].slice(1).map(({ x, y }) => [x, y]))"
    )
    right = [p["assessment"]["belief"][p["assessment"]["taught"]] for p in points]
    assert [(none - y) / (none - full) for _, y in sorted(places)] == pytest.approx(right, abs=1e-4)


def test_tables_and_report_download_while_people_answer(server, open_console):
    person = server.join("downloaded")
    person.advance("question")
    page = open_console(server.console.link)
    for deidentify in False, True:
        page.get_by_label("De-identify").set_checked(deidentify)
        with page.expect_download() as download:
            press(page, "Export tables")
            person.answer()
        with zipfile.ZipFile(download.value.path()) as tables:
            assert (b"downloaded" in tables.read("answers.csv")) != deidentify
    with page.expect_download() as download:
        press(page, "Download report")
    assert "A small study" in download.value.path().read_text(encoding="utf-8")


def test_link_is_needed_once_and_outlives_a_reload(server, open_console):
    page = open_console(server.console.url)
    expect(page.locator("#connection")).to_contain_text("link that the study printed")
    expect(page.locator("main")).to_be_hidden()
    page.goto(server.console.link)
    expect(page.locator("main")).to_be_visible()
    page.reload()
    expect(page.get_by_text("--host 0.0.0.0")).to_be_visible()


def test_unknown_person_or_mark_is_explained(server, person):
    assert_refused(server.console.call("/api/withdraw", {"participant": "nobody"}), 404)
    mark = {"participant": person.participant, "mark": "pilto"}
    assert_refused(server.console.call("/api/mark", mark), 400, "'pilot'")


class Switch:
    """A robot that can only be armed and stopped, on a floor of 0.3 m cells."""

    status = RobotStatus("disarmed", "just started")

    def place(self, floor):
        return replace(floor, cell=0.3, x=1.5)

    def perform(self, layout, frames, done):
        self.status = replace(self.status, phase="demonstrating")

    def arm(self, armed):
        self.status = RobotStatus("idle", armed_at=self.status.armed_at + 1)

    def stop(self, reason):
        self.status = replace(self.status, phase="disarmed", reason=reason)


def test_robot_is_armed_and_stopped_and_its_area_shown(open_console, tmp_path):
    study = tmp_path / "study.yaml"
    study.write_text(
        "{delivery: robot, tasks: {lab: training}, steps: [demonstrations: {task: lab, count: 1}]}"
    )
    robot, data = Switch(), tmp_path / "data"
    with ExitStack() as stack:
        engine = stack.enter_context(closing(Engine(load_study(study), data, robot)))
        link = stack.enter_context(hosted_console(engine, data, listen("127.0.0.1", 0), []))
        token, step = engine.start(Join("007", "key"))
        assert step.busy
        page = open_console(link)
        floor = engine.floor("lab")
        area = f"lab needs {floor.columns * 0.3:g} m \N{MULTIPLICATION SIGN} {floor.rows * 0.3:g} m"
        expect(page.locator("#robot")).to_contain_text(area)
        expect(page.locator("#robot")).to_contain_text("Waiting for you to arm it")

        press(page, "007")
        assert not violations(page)
        press(page, "Show on screen instead")
        wait_until(lambda: not engine.step(token).busy, "the demonstration to move to the screen")

        press(page, "Arm the robot")
        expect(page.locator("#robot-phase")).to_have_text("Robot: armed")
        with engine.lock:  # as during a long write
            press(page, "Stop the robot")
            wait_until(lambda: robot.status.phase == "disarmed", "the stop")
        expect(page.locator("#robot")).to_contain_text("stopped from the console")

        robot.status = RobotStatus()
        assert_refused(Console(link).call("/api/robot/arm", {}), 503, "offline")
    expect(page.locator("#robot-phase")).to_have_text("Robot: unknown")
