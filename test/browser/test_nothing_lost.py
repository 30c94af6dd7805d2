"""What happens to real tablets, and that each answer is stored once all the same."""

import resource
import time

from playwright.sync_api import expect
from serving import wait_until
from tablet import stored


def test_double_tap_answers_one_question(server, person, tablet_at):
    tablet = tablet_at("question")
    first = tablet.number
    # The second tap lands just after the next question has appeared under the finger.
    tablet.page.evaluate("""() => new MutationObserver((_, observer) => {
        observer.disconnect();
        setTimeout(() => {
            const box = document.querySelector(".choice").getBoundingClientRect();
            const hit = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
            hit.closest("button")?.click();
        }, 100);
    }).observe(document.querySelector("main"), { childList: true })""")
    tablet.page.locator(".choice").first.tap()
    expect(tablet.main).not_to_have_attribute("data-number", str(first))
    assert tablet.number == first + 1
    assert max(stored(server.data, person.participant)) == first


def test_held_enter_key_answers_one_question(server, person, tablet_at):
    tablet = tablet_at("question")
    first = tablet.number
    tablet.page.locator(".choice").nth(2).press("Enter")
    expect(tablet.main).to_have_attribute("data-number", str(first + 1))
    tablet.ready()
    tablet.page.keyboard.press("Enter")
    assert tablet.number == first + 1
    reply = stored(server.data, person.participant)[first]
    assert reply.value == 2
    assert reply.seconds > 0


def test_reload_keeps_a_half_filled_survey_until_it_is_sent(server, person, tablet_at):
    page = (tablet := tablet_at("survey")).page
    number = tablet.number
    page.get_by_label("Remarks").fill("Zoë\n机器人")
    page.get_by_label("Daily").tap()
    page.get_by_label("Left").tap()
    tablet.button("Clear").tap()
    for _ in range(2):
        page.reload()
        tablet.ready()
    page.get_by_label("Age").fill("30")
    tablet.button("Continue").tap()
    expect(tablet.main).to_have_attribute("data-kind", "notice")
    assert stored(server.data, person.participant)[number].value == (
        "30",
        "Daily",
        "",
        "Zoë\n机器人",
    )
    assert "Daily" not in page.evaluate("JSON.stringify(sessionStorage)")


def test_reload_keeps_a_half_made_ranking(person, tablet_at):
    page = (tablet := tablet_at("ranking")).page
    a, b, c, d = (choice["label"] for choice in person.step["choices"])
    tablet.button(f"Delete: {b}").tap()
    tablet.button(f"Move up: {d}").tap()
    page.get_by_label("Add an objective").fill("Mine")
    tablet.button("Add").tap()
    page.reload()
    expect(page.locator(".objective")).to_have_text([a, d, c, "Mine"])
    expect(tablet.button(f"Restore: {b}")).to_be_visible()


def test_reload_and_back_show_the_current_step(tablet_at):
    tablet = tablet_at("question")
    tablet.answer()
    number, drawing = tablet.number, tablet.page.get_by_role("img").get_attribute("aria-label")
    tablet.page.reload()
    assert tablet.number == number
    tablet.page.go_back()
    tablet.page.go_forward()
    assert tablet.number == number
    expect(tablet.page.get_by_role("img")).to_have_attribute("aria-label", drawing)


def test_resubmitting_an_old_step_keeps_the_first_answer_and_says_so(server, person, tablet_at):
    tablet = tablet_at("question")
    first = tablet.number
    person.answer(0)
    tablet.page.locator(".choice").nth(1).tap()
    expect(tablet.main).to_have_attribute("data-number", str(first + 1))
    replies = stored(server.data, person.participant)
    assert (max(replies), replies[first].value) == (first, 0)
    expect(tablet.page.locator("#feedback")).to_contain_text("already been answered")
    tablet.answer()
    expect(tablet.page.locator("#feedback")).to_have_count(0)


def test_lost_reply_to_joining_locks_nobody_out(server, open_tablet):
    tablet = open_tablet(server.url)

    def lose_reply(route):
        route.fetch()
        route.abort()

    tablet.page.route("**/api/sessions", lose_reply)
    tablet.enter("lost reply")
    expect(tablet.page.locator("#trouble")).to_contain_text("connection is lost")
    tablet.page.close()
    tablet.open_tab()
    assert tablet.join("lost reply").ready() == "consent"


def test_id_opens_in_a_second_browser_only_once_released(server, open_tablet):
    first, second = open_tablet(server.url).join("moved"), open_tablet(server.url)
    first.answer()
    second.enter("moved")
    expect(second.main.get_by_role("alert")).to_contain_text("in use on another device")

    server.console.call("/api/release", {"participant": "moved"}).ok()
    assert second.join("moved").ready() == "survey"
    first.respond()
    expect(first.main.get_by_role("alert")).to_contain_text("moved to another device")
    assert list(stored(server.data, "moved")) == [1]


def test_two_people_share_a_tablet_when_the_first_leaves_midway(server, open_tablet):
    tablet = open_tablet(server.url).join("Zoë 机器人")
    tablet.answer()
    tablet.page.get_by_role("button", name="Not you?").tap()
    tablet.button("Hand over").tap()
    expect(tablet.page.get_by_label("Participant ID")).to_have_value("")
    assert "Zoë" not in tablet.page.content()

    assert tablet.join("007").ready() == "consent"
    tablet.page.close()
    tablet.open_tab()
    assert tablet.ready() == "start"
    assert tablet.join("Zoë 机器人").ready() == "survey"


def test_handing_over_at_the_end_leaves_nothing_of_the_last_person(person, tablet_at):
    tablet = tablet_at("done")
    tablet.button("Hand over to the next person").tap()
    expect(tablet.page.get_by_label("Participant ID")).to_have_value("")
    assert person.participant not in tablet.page.content()
    assert tablet.join("next person").ready() == "consent"


def test_next_person_gets_the_floor_as_it_is_now(server, tablet_at):
    tablet = tablet_at("question")
    tablet.page.get_by_role("button", name="Not you?").tap()
    tablet.button("Hand over").tap()
    follower = server.join("follower")
    follower.advance("question")
    with tablet.page.expect_request("**/api/floors/site"):
        tablet.take_over(follower)


def test_answer_outlives_a_wifi_drop(server, person, tablet_at):
    tablet = tablet_at("question")
    first = tablet.number
    tablet.context.set_offline(True)
    tablet.page.locator(".choice").nth(3).tap()
    expect(tablet.page.locator("#trouble")).to_contain_text("connection is lost. Your answer is")
    tablet.context.set_offline(False)
    assert tablet.number == first + 1
    expect(tablet.page.locator("#trouble")).to_be_empty()
    assert stored(server.data, person.participant)[first].value == 3


def test_unsent_answer_outlives_a_reload(server, person, tablet_at):
    tablet = tablet_at("question")
    first = tablet.number
    tablet.page.route("**/api/answers", lambda route: route.abort())
    tablet.page.locator(".choice").nth(3).tap()
    expect(tablet.page.locator("#trouble")).not_to_be_empty()
    tablet.page.goto("about:blank")
    tablet.page.unroute("**/api/answers")
    tablet.page.go_back()
    assert tablet.number == first + 1
    assert stored(server.data, person.participant)[first].value == 3


def test_unsent_answer_outlives_its_tab(server, person, tablet_at):
    tablet = tablet_at("question")
    first = tablet.number
    tablet.context.set_offline(True)
    tablet.page.locator(".choice").nth(3).tap()
    expect(tablet.page.locator("#trouble")).to_contain_text("kept on this device")
    tablet.page.close()
    tablet.context.set_offline(False)
    tablet.open_tab()
    wait_until(lambda: first in stored(server.data, person.participant), "the answer")
    assert stored(server.data, person.participant)[first].value == 3
    tablet.page.wait_for_function("() => localStorage.length === 1")  # their key
    assert tablet.ready() == "start"


def test_tablet_is_handed_over_offline_and_the_answer_follows(server, person, tablet_at):
    tablet = tablet_at("question")
    first = tablet.number
    tablet.context.set_offline(True)
    tablet.page.locator(".choice").nth(3).tap()
    expect(tablet.page.locator("#trouble")).not_to_be_empty()
    tablet.page.get_by_role("button", name="Not you?").tap()
    tablet.button("Hand over").tap()
    tablet.enter("after the drop")
    assert person.participant not in tablet.page.content()

    tablet.context.set_offline(False)
    expect(tablet.main).to_have_attribute("data-kind", "consent")
    tablet.page.wait_for_function("() => localStorage.length === 2")  # the two keys
    assert stored(server.data, person.participant)[first].value == 3
    assert tablet.ready() == "consent"
    assert not stored(server.data, "after the drop")


def test_second_person_with_the_same_name_is_asked_and_kept_out(server, open_tablet):
    tablet = open_tablet(server.url).join("Anna")
    tablet.answer()
    tablet.page.close()
    tablet.open_tab()
    tablet.page.get_by_label("Participant ID").fill("anna")
    tablet.button("Start").tap()
    expect(tablet.page.get_by_role("dialog")).to_contain_text("Is that you?")
    assert not tablet.violations()
    tablet.button("No, I am new").tap()
    expect(tablet.main.get_by_role("alert")).to_contain_text("That ID is taken")
    assert tablet.join("Anna K").ready() == "consent"


def test_double_tap_on_a_ranking_acts_once(person, tablet_at):
    page = (tablet := tablet_at("ranking")).page
    a, b, c, d = (choice["label"] for choice in person.step["choices"])
    tablet.ready()
    touch = tablet.context.new_cdp_session(page)
    for name, after in [(f"Move up: {d}", [a, b, d, c]), (f"Delete: {a}", [b, d, c])]:
        box, now = tablet.button(name).bounding_box(), time.time()
        for index, kind in enumerate(["touchStart", "touchEnd"] * 2):
            points = [{"x": box["x"] + 20, "y": box["y"] + 20}] if kind == "touchStart" else []
            event = {"type": kind, "touchPoints": points, "timestamp": now + 0.06 * index}
            touch.send("Input.dispatchTouchEvent", event)
        page.wait_for_timeout(300)
        expect(page.locator(".objective")).to_have_text(after)


def test_page_waits_out_a_full_disk_and_a_killed_server(serve, every_step, open_tablet):
    server = serve(every_step)
    tablet = open_tablet(server.url).join("007")
    trouble = tablet.page.locator("#trouble")
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (1, 1))
    tablet.respond()
    expect(trouble).to_contain_text("disk")
    server.kill()
    expect(trouble).to_contain_text("connection is lost")
    server.start()
    assert tablet.ready() == "survey"
    assert list(stored(server.data, "007")) == [1]
