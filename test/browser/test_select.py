"""Selecting zones, temporary obstacles and "Not sure", on staged steps."""

import pytest
from playwright.sync_api import expect
from staging import CELLS, GOAL, SCREENS, START, Stage
from tablet import PHONE


@pytest.fixture
def stage(shared_server, open_tablet):
    return lambda name: Stage(
        open_tablet(shared_server("quick").url, PHONE, opened=False), SCREENS[name]
    )


def sent(stage):
    expect(stage.tablet.main).to_have_attribute("data-kind", "notice")
    return stage.sent[0]["value"]


def test_any_of_100_zones_is_selected_on_a_phone_by_touch_or_by_keyboard(stage):
    stage = stage("selection")
    page = stage.tablet.page
    for index in 0, 57, 99, 57:
        column, row, width, height = CELLS[index].boxes[0]
        middle = -5 + 0.05 * (column + width / 2), -2 + 0.05 * (row + height / 2)
        page.touchscreen.tap(*stage.pixels([middle])[0])
    page.get_by_label("Cell 30", exact=True).focus()
    page.keyboard.press("Tab")
    page.keyboard.press("Space")
    expect(page.locator(".mark.chosen")).to_have_count(3)
    expect(stage.tablet.button("Send")).to_be_in_viewport(ratio=1)
    stage.tablet.button("Send").tap()
    assert sent(stage) == ["c0", "c31", "c99"]


@pytest.mark.parametrize(
    ("name", "button", "value"),
    [
        ("selection", "There is none", []),
        ("blocked route", "Not sure", "unsure"),
        ("words alone", "Not sure", "unsure"),
    ],
)
def test_none_and_not_sure_are_answers(stage, name, button, value):
    stage = stage(name)
    stage.tablet.button(button).tap()
    assert sent(stage) == value


def test_a_line_through_an_obstacle_is_pointed_out(stage):
    stage = stage("blocked route")
    stage.tablet.drag(stage.pixels([START, (2, 5), (6, 5)]))
    expect(stage.tablet.page.locator("#route-status")).to_contain_text("through an obstacle")


def test_a_resting_palm_does_not_cancel_a_pen_stroke(stage):
    stage = stage("route")
    pixels = stage.pixels([START, (8, 11), (12, 11), GOAL])
    device = stage.tablet.context.new_cdp_session(stage.tablet.page)

    def pen(kind, at):
        held = {"button": "left", "buttons": int(kind != "mouseReleased"), "pointerType": "pen"}
        device.send("Input.dispatchMouseEvent", {"type": kind, "x": at[0], "y": at[1], **held})

    pen("mousePressed", pixels[0])
    pen("mouseMoved", pixels[1])
    [(x, y)] = stage.pixels([(15, 0)])
    device.send(
        "Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [{"x": x, "y": y}]}
    )
    for at in pixels[2:]:
        pen("mouseMoved", at)
    pen("mouseReleased", pixels[-1])
    device.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    stage.tablet.button("Send").tap()
    assert max(y for _, y in sent(stage)) == pytest.approx(11, abs=0.3)
