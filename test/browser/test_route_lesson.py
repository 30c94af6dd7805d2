"""The built-in route lesson, taken by touch against the real server."""

from playwright.sync_api import expect
from tablet import PHONE

from pps_core import load_task


def test_worker_who_traces_the_true_routes_on_a_phone_is_ready(shared_server, open_tablet):
    server, task = shared_server("routes"), load_task("routes")
    rules = {zone.name: zone.rule for zone in task.site.zones}
    person, floor = server.join("knows"), server.call("/api/floors/site").ok()
    tablet = open_tablet(server.url, PHONE).take_over(person)
    kinds = []
    while (kind := tablet.ready()) != "done":
        kinds.append(kind)
        step = person.current().ok()
        if kind == "route":
            route = task.route(step["start"], step["goal"], step["obstacles"])
            places = route[[round(n * (len(route) - 1) / 20) for n in range(21)]]
            tablet.drag(tablet.pixels(floor, places.tolist()))
            tablet.button("Send").tap()
        elif kind == "select":
            for name, mark in zip(step["zones"], step["marks"], strict=True):
                if rules[name] == step["rule"]:
                    column, row, width, height = mark["boxes"][0]
                    middle = [
                        floor["cell"] * (column + width / 2),
                        floor["cell"] * (row + height / 2),
                    ]
                    tablet.page.touchscreen.tap(*tablet.pixels(floor, [middle])[0])
            tablet.page.locator(".continue").tap()
        elif kind == "question":
            (right,) = (c for c in step["choices"] if c["rule"] == rules[step["zone"]])
            tablet.button(right["label"]).tap()
        else:
            tablet.respond()
        expect(tablet.main).not_to_have_attribute("data-number", str(step["number"]))
    assert set(kinds) == {"notice", "route", "question"}
    expect(tablet.page.locator(".end")).to_have_attribute("data-ready", "true")


def test_worker_who_is_not_ready_tries_again(shared_server, open_tablet):
    server = shared_server("routes")
    person = server.join("guesses")
    person.advance("route")
    tablet = open_tablet(server.url).take_over(person)
    tablet.answer()
    person.step = person.current().ok()
    assert person.advance()["ready"] is False
    tablet.page.reload()
    tablet.button("Try again").tap()
    expect(tablet.main).not_to_have_attribute("data-kind", "done")
    assert tablet.number == person.step["number"] + 1
