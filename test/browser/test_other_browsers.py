"""The main path in Firefox and WebKit, by real pointer and key events."""

import json

import browsers
import pytest
from serving import wait_until
from tablet import HURRY, stored

from pps_core.study.analysis import dataset

WATCH = """
window.errors = [];
addEventListener("error", (event) => errors.push(event.message));
addEventListener("unhandledrejection", (event) => errors.push(String(event.reason)));
window.hurried = true;
"""


class Visit:
    def __init__(self, browser, server, participant):
        self.browser, self.server, self.participant = browser, server, participant
        browser.open(server.url)
        self.click("#participant")
        browser.run(HURRY + WATCH)
        browser.type(participant)
        self.click(".start .primary")

    def middle(self, selector):
        script = f"""
            const element = document.querySelector({json.dumps(selector)});
            if (!element?.closest("[data-state=ready]") || element.disabled) return null;
            element.scrollIntoView({{ block: "center" }});
            const {{ x, y, width, height }} = element.getBoundingClientRect();
            return [x + width / 2, y + height / 2];"""
        return wait_until(lambda: self.browser.run(script), selector)

    def click(self, selector):
        self.browser.drag([self.middle(selector)])

    def step_after(self, number):
        script = f"""
            const {{ state, kind, number }} = document.querySelector("main").dataset;
            return state === "ready" && number > {number} && [kind, Number(number)];"""
        return wait_until(lambda: self.browser.run(script), f"the step after {number}")

    def replies(self):
        assert self.browser.run("return window.errors") == []
        return stored(self.server.data, self.participant)


@pytest.fixture(scope="module", params=["firefox", "webkit"])
def visit(request, tmp_path_factory):
    with getattr(browsers, request.param)(tmp_path_factory.mktemp("profile")) as browser:
        yield lambda server: Visit(browser, server, request.param)


def test_route_is_drawn_and_corrected(visit, shared_server):
    person = visit(shared_server("routes"))
    kind, number = person.step_after(0)
    while kind != "route":
        person.click(".choice" if kind == "question" else ".continue")
        kind, number = person.step_after(number)
    start, goal = person.middle(".terminal.from circle"), person.middle(".terminal.to circle")
    x, y = person.middle(".board")
    person.browser.drag([start, (x - 250, y - 180), (x + 250, y + 180), goal])
    person.click(".continue")
    assert person.step_after(number)[0] == "demonstration"
    person.click(".continue")
    person.step_after(number + 1)
    assert len(person.replies()[number].value) == 4


def test_each_kind_of_step_is_answered(visit, server):
    person = visit(server)
    kind, number = person.step_after(0)
    while kind != "done":
        if kind == "survey":
            person.click(".number")
            person.browser.type("30")
            person.click(".option")
        if kind == "ranking":
            x, y = person.middle(".ranked li:last-child .grip")
            person.browser.drag([(x, y), (x, y - 20), person.middle(".grip")])
        person.click(".choice:nth-child(2)" if kind == "question" else ".continue")
        kind, number = person.step_after(number)
    *values, ranking = (reply.value for reply in person.replies().values())
    assert values == [True, ("30", "Never", "", ""), True, 1, 1, 1, True]
    (record,) = (
        r for r in dataset.read(server.data).sessions if r.member.participant == person.participant
    )
    *others, last = (choice.label for choice in record.turns[-2].step.choices)
    assert ranking == (last, *others)
