"""Drawing a route, on hand-made steps."""

import numpy as np
import pytest
from playwright.sync_api import expect
from staging import AROUND, GOAL, SCREENS, START
from tablet import SMALL_PHONE


@pytest.fixture
def trip(stage):
    return stage(SCREENS["route"])


def tap(trip, *places):
    for place in places:
        trip.tablet.page.touchscreen.tap(*trip.pixels([place])[0])


def send(trip):
    trip.tablet.button("Send").tap()
    expect(trip.tablet.main).to_have_attribute("data-kind", "notice")
    value = trip.sent[-1]["value"]
    assert (value[0], value[-1]) == (list(START), list(GOAL))
    return np.array(value)


def assert_route(value, places, error=0.1):
    np.testing.assert_allclose(value, places, atol=error)


@pytest.mark.parametrize("order", [1, -1], ids=["forwards", "backwards"])
@pytest.mark.parametrize("how", ["dragged", "tapped"])
def test_route_is_sent_from_start_to_goal_however_it_was_drawn(trip, how, order):
    sloppy = [(-1.8, 5.2), *AROUND[1:3], (21.8, 5.2)][::order]
    trip.tablet.drag(trip.pixels(sloppy)) if how == "dragged" else tap(trip, *sloppy)
    assert_route(send(trip), AROUND)


def test_strokes_and_taps_add_up_and_are_undone_one_at_a_time(trip):
    tap(trip, (3, 0))
    trip.tablet.button("Clear").tap()
    trip.tablet.drag(trip.pixels(AROUND[:2]))
    tap(trip, (15, 0))
    trip.tablet.button("Undo").tap()
    trip.tablet.button("Clear").tap()
    trip.tablet.button("Undo").tap()
    trip.tablet.drag(trip.pixels(AROUND[1:]))
    assert_route(send(trip), AROUND)


def test_drag_from_the_middle_of_a_route_redraws_the_rest(trip):
    tap(trip, AROUND[1], (15, 0), GOAL)
    trip.tablet.drag(trip.pixels(AROUND[1:]))
    assert_route(send(trip)[[0, 1, -2, -1]], AROUND)


def test_route_is_drawn_by_keyboard_alone(trip):
    page = trip.tablet.page
    page.keyboard.press("Tab")
    expect(page.get_by_role("application")).to_be_focused()
    right, up, down = (f"Shift+Arrow{way}" for way in ("Right", "Up", "Down"))
    for key in [down, "Enter", "Backspace", *[right] * 2, *[up] * 2]:
        page.keyboard.press(key)
    expect(page.get_by_role("status")).to_have_text(
        "In Packing. The goal is 20.0 m right and 4.0 m down."
    )
    legs = [[*[right] * 3, up], ["ArrowRight"] * 8, [*[right] * 5, *[down] * 3]]
    for key in [key for leg in legs for key in (*leg, "Enter")]:
        page.keyboard.press(key)
    assert_route(send(trip), AROUND)


def test_route_that_stops_short_is_not_sent_and_outlasts_a_reload_and_a_refusal(trip):
    tablet = trip.tablet
    tap(trip, *AROUND[1:3])
    tablet.button("Send").tap()
    expect(tablet.page.get_by_role("status")).to_contain_text("does not reach the goal")
    assert not trip.sent

    tablet.page.reload()
    tablet.ready()
    tap(trip, GOAL)
    accepted, trip.reply = trip.reply, (400, {"error": "draw it again"})
    tablet.button("Send").tap()
    expect(tablet.main.get_by_role("alert")).to_have_text("Draw it again.")
    trip.reply = accepted
    assert_route(send(trip), AROUND)


def test_line_through_an_obstacle_is_pointed_out_but_one_that_grazes_it_is_not(trip):
    status = trip.tablet.page.get_by_role("status")
    tap(trip, (8, 9.8), (12, 9.8), GOAL)
    expect(status).to_contain_text("complete")
    trip.tablet.button("Clear").tap()
    tap(trip, GOAL)
    expect(status).to_contain_text("through an obstacle")
    assert_route(send(trip), [START, GOAL])


def test_pinch_zooms_without_drawing_and_a_phone_is_then_precise(stage):
    trip = stage(SCREENS["route"], viewport=SMALL_PHONE)
    [(x, y)] = trip.pixels([AROUND[1]])
    trip.tablet.drag([(x - gap, y) for gap in (15, 30, 60)], [(x + gap, y) for gap in (15, 30, 60)])
    expect(trip.tablet.page.get_by_role("status")).to_contain_text("move the map")
    (left, _), (right, _) = trip.pixels([(8, 11), (9, 11)])
    assert right - left > 35
    trip.tablet.drag([(x, y), (x - 20, y + 20), (x - 40, y + 30)])  # away from the line
    assert trip.pixels([(8, 11)])[0][0] == pytest.approx(left - 40, abs=1)
    tap(trip, *AROUND[1:3])
    trip.tablet.button("Whole map").tap()
    tap(trip, GOAL)
    assert_route(send(trip), AROUND, error=0.05)


def test_scribble_of_any_length_is_sent_as_at_most_1000_places(trip):
    count = trip.tablet.page.evaluate("""async () => {
        const { Sketch } = await import("/static/screens/sketch.js");
        const sketch = new Sketch([0, 0], [30, 0]);
        const turn = (n) => [n / 100 + Math.sin(n / 5), 3 * Math.cos(n / 5) + (n % 2) / 10];
        sketch.stroke(sketch.places, [...Array(3000).keys()].map(turn).concat([[30, 0]]), 0.5);
        return sketch.joined && sketch.value.length;
    }""")
    assert 300 < count <= 1000
