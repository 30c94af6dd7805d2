"""A route task's plan, its marks and its verdicts, on hand-made steps."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect
from staging import BAYS, GOAL, MARKS, SCREENS, START, on_hall
from tablet import LANDSCAPE, PORTRAIT, SMALL_PHONE

from pps_core.scene import RULE_COLOURS, Mark
from pps_core.study.messages import Step


def in_view(staged, *places):
    box = staged.tablet.page.locator(".board").bounding_box()
    return all(
        0 <= x - box["x"] <= box["width"] and 0 <= y - box["y"] <= box["height"]
        for x, y in staged.pixels(places)
    )


@pytest.mark.parametrize("viewport", [LANDSCAPE, PORTRAIT, SMALL_PHONE])
def test_window_is_wholly_in_view_and_the_whole_map_is_one_tap_away(stage, viewport):
    staged = stage(SCREENS["zone"], viewport=viewport)
    assert in_view(staged, (10, -2), (24, 8))
    assert not in_view(staged, (-5, 13))
    staged.tablet.button("Whole map").tap()
    assert in_view(staged, (-5, -2), (25, 13))


def test_scale_bar_and_robot_are_true_to_the_map(stage):
    staged = stage(SCREENS["route"])
    page = staged.tablet.page
    for _ in range(2):
        (left, _), (right, _) = staged.pixels([(0, 0), (1, 0)])
        bar = page.locator(".ruler .length")
        metres = float(bar.inner_text().removesuffix(" m"))
        assert bar.bounding_box()["width"] == pytest.approx(metres * (right - left), abs=0.5)
        robot = page.locator(".ruler svg").bounding_box()
        assert robot["width"] == pytest.approx(0.6 * (right - left), abs=0.5)
        staged.tablet.button("Zoom in").tap()


def test_question_names_zones_and_shows_no_rule_and_no_stairs(stage):
    page = stage(SCREENS["route"]).tablet.page
    assert {"Packing", "Ramp", "Start", "Goal: Dock"} == set(
        page.locator(".name").all_text_contents()
    )
    expect(page.locator(".mark, .board .texture")).to_have_count(0)
    slanted = page.locator(".board .rim").last.get_attribute("d")
    assert len(slanted.split()) <= 2 * 7  # of 240 corners


def test_each_rule_has_its_colour_and_a_sign_of_its_own(stage):
    page = stage(SCREENS["briefing"]).tablet.page
    colours = page.locator(".mark").evaluate_all(
        "marks => marks.map(mark => [mark.dataset.rule, mark.getAttribute('color')])"
    )
    assert dict(colours) == RULE_COLOURS
    signs = page.locator(".rules h2 use").evaluate_all(
        """uses => uses.filter(use => use.getBBox().width)
            .map(use => use.href.baseVal + use.getAttribute("transform"))"""
    )
    assert len(set(signs)) == len(RULE_COLOURS)


def test_any_of_forty_zones_is_found_from_its_name_or_from_the_map(stage):
    staged = stage(SCREENS["briefing"], viewport=SMALL_PHONE)
    page = staged.tablet.page
    expect(page.locator(".rules button")).to_have_count(len(BAYS))
    page.touchscreen.tap(*staged.pixels([(-3, -0.25)])[0])
    expect(staged.tablet.button("Bay 0")).to_have_attribute("aria-pressed", "true")
    expect(staged.tablet.button("Bay 0")).to_be_in_viewport()
    staged.tablet.button("Bay 31").tap()
    expect(page.get_by_text("Rule 31.")).to_be_in_viewport()
    assert page.locator(".board").bounding_box()["height"] > 220
    expect(page.locator(".mark.found .edge")).to_be_in_viewport(ratio=1)
    expect(page.locator(".name.strong")).to_have_text(["Bay 31"])


def test_zone_round_another_is_not_named_on_top_of_it(stage):
    outer = Mark("Outer", ((60, 150, 180, 140),), "slow", "Slow.")
    page = stage(on_hall("notice", marks=(outer, MARKS[0]))).tablet.page
    inner = page.locator("[data-rule=keep_out] .tint").bounding_box()
    for name, on_inner in [("Outer", False), ("Packing", True)]:
        box = page.locator(".name", has_text=name).bounding_box()
        x, y = box["x"] + box["width"] / 2 - inner["x"], box["y"] + box["height"] / 2 - inner["y"]
        assert (0 < x < inner["width"] and 0 < y < inner["height"]) == on_inner


def test_moved_zone_is_told_from_where_it_was(stage):
    former = Mark("Packing", ((100, 40, 100, 80),), "keep_out", "Packing was here.", former=True)
    page = stage(on_hall("notice", marks=(MARKS[0], former))).tablet.page
    expect(page.locator(".name.strong")).to_have_text(["Packing", "Packing (before)"])
    expect(page.locator(".mark.ruled")).to_have_count(1)


def test_marks_without_a_floor_are_listed_as_text(stage):
    marks = (Mark("Ice", (), text="The <b>ice</b> slips."),)
    page = stage(Step(1, "notice", "Rules", marks=marks)).tablet.page
    expect(page.get_by_role("listitem")).to_have_text("The <b>ice</b> slips.")


def test_correction_drives_at_its_paces_to_the_goal_and_says_each_rule_once(stage):
    staged = stage(SCREENS["correction"], reduced_motion="no-preference")
    page = staged.tablet.page
    assert [staged.tablet.main.inner_text().count(mark.text) for mark in MARKS] == [1, 1]
    expect(page.get_by_role("list", name="Legend")).to_contain_text("Your route")
    page.clock.install()
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 5)
    staged.tablet.button("Replay").dispatch_event("click")

    def robot_after(seconds):
        page.clock.run_for(round(1000 * seconds))
        return page.locator(".driver").evaluate("g => [g.getScreenCTM().e, g.getScreenCTM().f]")

    leg = 125**0.5  # metres, of the first and the last
    for seconds, place in [(0.9, START), (leg / 2.5, (8, 0)), (1.6 + leg / 2 / 0.75, (17, 2.5))]:
        assert robot_after(seconds) == pytest.approx(staged.pixels([place])[0], abs=5)
    expect(page.locator(".action")).to_contain_text("Slow: 10%")
    assert staged.tablet.button("Continue").is_disabled()
    assert robot_after(8) == pytest.approx(staged.pixels([GOAL])[0], abs=1)
    assert staged.tablet.button("Continue").is_enabled()


def test_only_ready_has_a_tick(stage):
    steps = [replace(SCREENS["ready"], ready=ready) for ready in (True, False, None)]
    emblems = [stage(s).tablet.page.locator(".emblem use").get_attribute("href") for s in steps]
    assert emblems[0] == "#icon-check"
    assert len(set(emblems)) == 3


def test_another_try_answers_the_last_page(stage):
    staged = stage(SCREENS["not yet"])
    staged.tablet.button("All the rules").tap()
    expect(staged.tablet.page.get_by_role("listitem")).to_have_text([m.text for m in MARKS])
    staged.tablet.page.keyboard.press("Escape")
    staged.tablet.button("Try again").tap()
    expect(staged.tablet.main).to_have_attribute("data-kind", "notice")
    assert [(answer["number"], answer["value"]) for answer in staged.sent] == [(1, True)]
