"""Pictures and video, from a study's folder to the page."""

import pytest
from illustrated import STUDY, VIDEO, assert_media_arrive, fetch, illustrated
from playwright.sync_api import expect

from pps_core import InputError
from pps_core.study.definition.loader import load_study
from pps_core.study.runtime.engine import Engine


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return illustrated(tmp_path_factory.mktemp("study"))


def test_media_are_served_by_reference(shared_server, study):
    server = shared_server(study)
    assert_media_arrive(server.url, server.join("by hand"), study)


def test_instructions_are_frozen_with_the_data(serve, tmp_path):
    server = serve(study := illustrated(tmp_path))
    video = server.join("early").answer()["frames"][0]["image"]
    study.with_name("tour.mp4").write_bytes(b"another")
    assert fetch(server.url, video)[2] == VIDEO
    server.stop()
    with pytest.raises(InputError, match=r"the file tour\.mp4 has changed"):
        Engine(load_study(study), server.data)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("tour.mp4", "../outside.mp4", "inside the study's folder"),
        ("tour.mp4", "link.mp4", "inside the study's folder"),
        ("tour.mp4", "tuor.mp4", "there is no file"),
        ("tour.mp4", "task.yaml", "use one of: .png"),
        ("tour.mp4", "text.png", "cannot be read as a picture"),
        ("{media: tour.mp4}", "{task: agent, show: {held_out: 1}}", "only a `test`"),
        ("{media: tour.mp4}", "{task: agent, teach: misses rule 1}", "recording holds only"),
    ],
)
def test_what_cannot_be_shown_is_refused_with_its_line(tmp_path, old, new, message):
    study = illustrated(tmp_path)
    (tmp_path / "outside.mp4").write_bytes(VIDEO)
    study.with_name("link.mp4").symlink_to(tmp_path / "outside.mp4")
    study.with_name("text.png").write_text("no picture")
    study.write_text(STUDY.replace(old, new))
    with pytest.raises(InputError, match=f"line 6: .*{message}"):
        load_study(study)


def test_the_page_plays_a_lead_up_before_it_takes_an_answer(shared_server, study, open_tablet):
    server = shared_server(study)
    person = server.join("on the page")
    tablet = open_tablet(server.url).take_over(person)
    page, image = tablet.page, tablet.page.locator(".picture img")
    expect(image).to_have_js_property("naturalWidth", 300)
    expect(page.locator("figcaption")).to_have_text("Seen from above")
    assert tablet.violations() == []
    tablet.answer()
    expect(page.locator("video[controls]")).to_be_visible()
    expect(page.locator(".unloaded")).to_contain_text("cannot be played")  # its bytes are no video
    assert tablet.play("demonstration") == ["notice"]
    labels = [choice["label"] for choice in person.current().ok()["choices"]]
    expect(page.locator(".player li[dir]")).to_have_text(labels)
    assert tablet.play("question") == ["demonstration"]

    [frame] = person.current().ok()["frames"]
    page.route("**/media/*", lambda route: route.abort())
    page.reload()
    assert tablet.ready() == "question"
    page.wait_for_timeout(500 + 1000 * frame["seconds"])
    expect(image).to_have_attribute("src", frame["clip"][0])
    expect(page.locator(".choice").first).to_be_disabled()
    expect(page.locator(".unloaded")).to_contain_text("have not loaded")
    page.unroute("**/media/*")
    expect(page.locator(".unloaded")).to_be_empty()
    expect(page.locator(".choice").first).to_be_enabled()
    expect(image).to_have_attribute("src", frame["image"])
    expect(image).to_have_js_property("naturalWidth", 576)
    assert tablet.violations() == []
