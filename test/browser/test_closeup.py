"""The robot and a person, to scale."""

import pytest
from playwright.sync_api import expect
from staging import SCREENS
from tablet import PHONE


def test_tap_on_a_spot_gives_its_choice(stage):
    shown = stage(SCREENS["close-up"], viewport=PHONE)
    shown.tablet.page.locator(".spot", has_text="B").tap()
    expect(shown.tablet.main).to_have_attribute("data-kind", "notice")
    assert [answer["value"] for answer in shown.sent] == [1]


def test_animation_plays_to_its_end_and_is_to_scale(stage):
    page = stage(SCREENS["animation"], viewport=PHONE).tablet.page
    expect(page.locator("figcaption")).to_have_text("It stops.")
    a, b, person = (
        part.bounding_box() for part in page.locator(".board :is(.spot, .person)").all()
    )
    person, a, b = sorted((a, b, person), key=lambda box: box["width"])
    across, down = (abs(a[axis] - b[axis]) for axis in "xy")
    assert across == pytest.approx(down, abs=1)
    assert person["width"] == pytest.approx(across * 0.4 / 2, abs=1)
