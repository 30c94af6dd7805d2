"""Each kind of step, worked as a participant would."""

import pytest
from playwright.sync_api import expect
from tablet import stored

from pps_core.study.analysis import dataset


def test_study_is_played_to_its_end_from_this_server_alone(server, open_tablet):
    tablet = open_tablet(server.url)
    requests = []
    tablet.page.on("request", lambda request: requests.append(request.url))
    tablet.page.reload()
    kinds = tablet.join("whole").play()
    assert kinds == ["consent", "survey", "notice", *["question"] * 3, "demonstration", "ranking"]
    assert len(stored(server.data, "whole")) == len(kinds)
    assert all(url.startswith(server.url) for url in requests)
    assert sum("/api/floors/" in url for url in requests) == 1
    expect(tablet.page.get_by_role("progressbar")).to_have_attribute("value", "1")
    expect(tablet.page.get_by_text("completion code")).to_have_count(0)
    expect(tablet.page.get_by_role("link")).to_have_count(0)


def test_markup_in_texts_and_ids_stays_text(server, open_tablet):
    page = (tablet := open_tablet(server.url)).page
    expect(page.get_by_role("heading")).to_have_text("<i>Every</i> step")
    expect(tablet.main).to_contain_text("<script>alert(1)</script>")
    tablet.join("<img src=x>")
    shown = page.locator(".sheet > p").all_inner_texts()
    assert shown == ["<b>Read</b> this.", "You may:\nagree\nleave"]
    expect(page.locator(".bullet")).to_have_text(["agree", "leave"])
    expect(page.get_by_role("banner")).to_contain_text("<img src=x>")


def test_declining_consent_keeps_nothing_here_or_there(server, open_tablet):
    tablet = open_tablet(server.url).join("declines")
    tablet.button("I do not agree").tap()
    tablet.button("Leave the study").tap()
    expect(tablet.main).to_have_attribute("data-kind", "done")
    assert "declines" not in [r.member.participant for r in dataset.read(server.data).sessions]
    assert tablet.page.evaluate("localStorage.length + sessionStorage.length") == 0


def test_survey_points_to_faults_and_keeps_what_was_typed(server, person, tablet_at):
    page = (tablet := tablet_at("survey")).page
    number, age = tablet.number, page.get_by_label("Age")
    page.get_by_label("Remarks").fill("=1+1\nZoë 机器人")
    page.get_by_label("Left").tap()
    tablet.button("Clear").tap()
    age.fill("thirty")
    tablet.button("Continue").tap()
    expect(age).to_be_focused()
    expect(age).to_have_accessible_description("Please type a number.")
    expect(page.get_by_role("group", name="<u>Games</u>")).to_contain_text("Please answer")

    page.get_by_label("<i>Weekly</i>").tap()
    age.fill("1" * 20)  # only the server objects to this
    tablet.button("Continue").tap()
    expect(tablet.main.get_by_role("alert")).to_contain_text("number")

    age.fill("30")
    tablet.button("Continue").tap()
    expect(tablet.main).to_have_attribute("data-kind", "notice")
    value = stored(server.data, person.participant)[number].value
    assert value == ("30", "<i>Weekly</i>", "", "=1+1\nZoë 机器人")


def test_ranking_by_touch(server, person, tablet_at):
    page = (tablet := tablet_at("ranking")).page
    number = tablet.number
    a, b, c, d = (choice["label"] for choice in person.step["choices"])
    last, first = (page.locator(".grip").nth(index).bounding_box() for index in (3, 0))
    tablet.drag([(box["x"] + 20, box["y"] + 20) for box in (last, first)])
    expect(page.locator(".objective")).to_have_text([d, a, b, c])

    for name in [f"Delete: {b}", f"Delete: {a}", f"Restore: {a}", f"Move down: {d}"]:
        tablet.button(name).tap()
    page.get_by_label("Add an objective").fill("Avoid <water>")
    tablet.button("Add").tap()
    tablet.button("Move up: Avoid <water>").tap()
    tablet.answer()
    assert stored(server.data, person.participant)[number].value == (c, d, "Avoid <water>", a)


def test_continue_takes_the_objective_in_its_box_along(server, person, tablet_at):
    tablet = tablet_at("ranking")
    number = tablet.number
    tablet.page.get_by_label("Add an objective").fill("Mine")
    tablet.answer()
    assert stored(server.data, person.participant)[number].value[4:] == ("Mine",)


def test_demonstration_cannot_be_confirmed_until_it_has_been_seen_once(tablet_at):
    tablet = tablet_at("demonstration")
    expect(tablet.page.locator(".action")).to_contain_text("Step")
    assert tablet.button("Continue").is_disabled()
    tablet.watch()
    tablet.page.reload()
    tablet.ready()
    assert tablet.button("Continue").is_enabled()


def test_ranking_by_keyboard(server, person, tablet_at):
    page = (tablet := tablet_at("ranking")).page
    number = tablet.number
    a, b, c, d = (choice["label"] for choice in person.step["choices"])

    def tab_to(target):
        for _ in range(30):
            if target.evaluate("element => element === document.activeElement"):
                return
            page.keyboard.press("Tab")
        pytest.fail(f"Tab never reaches {target}")

    for name, presses in [(f"Move down: {a}", 2), (f"Delete: {d}", 1)]:
        tab_to(tablet.button(name))
        for _ in range(presses):
            page.keyboard.press("Enter")
    tab_to(page.get_by_label("Add an objective"))
    page.keyboard.type(f"Mine\n{b.upper()}\n")
    expect(page.get_by_role("status")).to_contain_text("already in the list")
    page.keyboard.press("Control+A")
    page.keyboard.press("Delete")
    tab_to(tablet.button("Continue"))
    page.keyboard.press("Enter")
    expect(tablet.main).to_have_attribute("data-kind", "done")
    assert stored(server.data, person.participant)[number].value == (b, c, a, "Mine")


@pytest.mark.parametrize(("motion", "glides"), [("no-preference", True), ("reduce", False)])
def test_demonstration_follows_its_frames_and_replays(server, person, tablet_at, motion, glides):
    page = (tablet := tablet_at("demonstration", reduced_motion=motion)).page
    rows = server.call("/api/floors/site").ok()["rows"]
    poses = [frame["robot"] for frame in person.step["frames"]]
    cells = {f"{100 * p['column'] + 50},{100 * (rows - p['row']) - 50}" for p in poses}
    tablet.ready()
    page.clock.install()
    tablet.button("Replay").tap()
    visited, said = set(), set()
    while not any("End of" in words for words in said):
        page.clock.fast_forward(150)
        visited |= set(page.locator(".trail").get_attribute("points").split())
        said.add(page.locator(".action strong").inner_text())
    assert visited > cells if glides else visited == cells
    assert said >= {choice["label"] for choice in person.step["choices"]}
    tablet.button("Replay").tap()
    expect(page.locator(".action")).not_to_contain_text("End of")
