"""Everyone can use every step, on any screen."""

import pytest
from playwright.sync_api import expect
from staging import SCREENS
from tablet import LANDSCAPE, PHONE, PORTRAIT, SMALL_PHONE

from pps_core.scene import Choice, Floor, Frame, Pose
from pps_core.study.messages import Step

KINDS = ["consent", "survey", "notice", "question", "demonstration", "ranking", "done"]


def check(tablet):
    """No axe-core finding of any weight, no sideways scrolling, and no small button."""
    assert not tablet.violations()
    for viewport in (PHONE, PORTRAIT, LANDSCAPE):
        tablet.page.set_viewport_size(viewport)
        assert tablet.main.evaluate("main => main.scrollWidth <= main.clientWidth")
        sizes = tablet.page.get_by_role("button").evaluate_all(
            "buttons => buttons.map(button => Math.min(button.offsetWidth, button.offsetHeight))"
        )
        assert min(sizes) >= (36 if viewport is PHONE else 44)


def test_start_page_is_accessible(server, open_tablet):
    check(open_tablet(server.url))


@pytest.mark.parametrize("kind", KINDS)
def test_step_is_accessible(tablet_at, kind):
    check(tablet_at(kind))


@pytest.mark.parametrize("screen", SCREENS)
def test_route_screen_is_accessible_and_needs_no_scrolling(stage, screen):
    tablet = stage(SCREENS[screen]).tablet
    check(tablet)
    for viewport in [PORTRAIT] if screen == "briefing" else [PORTRAIT, LANDSCAPE, SMALL_PHONE]:
        tablet.page.set_viewport_size(viewport)
        assert tablet.main.evaluate("main => main.scrollHeight <= main.clientHeight"), viewport
    tablet.page.set_viewport_size(LANDSCAPE)
    expect(tablet.main.get_by_role("button").last).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("icons", [["stay", "east", "north", "south", "west"], [""] * 5])
def test_five_answers_and_a_rule_fit_a_small_phone(stage, icons):
    rule = "The robot does the jobs in a fixed order, and goes round the water. " * 3
    choices = tuple(Choice(f"Move {icon or 'to the nearest of the doors'}", icon) for icon in icons)
    frames = (Frame(Pose(1, 1)),)
    step = Step(
        1, "question", "What will it do next?", rule, task="t", frames=frames, choices=choices
    )
    page = stage(step, Floor(10, 10), viewport=SMALL_PHONE).tablet.page
    for part in [*page.locator(".choice").all(), page.locator(".board"), page.get_by_text(rule)]:
        expect(part).to_be_in_viewport(ratio=1)


def test_papers_first_survey_and_ranking_fit_a_tablet(shared_server, open_tablet):
    server = shared_server("paper")
    person = server.join("fits")
    tablet = open_tablet(server.url).take_over(person)
    for kind in "survey", "ranking":
        person.advance(kind)
        tablet.page.set_viewport_size(LANDSCAPE)
        tablet.page.reload()
        assert tablet.ready() == kind
        assert tablet.main.evaluate("main => main.scrollHeight <= main.clientHeight")
        expect(tablet.main).not_to_have_class("more")
        tablet.page.set_viewport_size(SMALL_PHONE)
        expect(tablet.main).to_have_class("more")
        expect(tablet.button("Continue")).to_be_in_viewport(ratio=1)
