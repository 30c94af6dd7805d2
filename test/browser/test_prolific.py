"""The online study, reached through Prolific's link."""

import pytest
from playwright.sync_api import expect

from pps_core.study.analysis import dataset


def link(server, participant):
    return f"{server.url}?PROLIFIC_PID={participant}&STUDY_ID=s1&SESSION_ID=of-{participant}"


def test_link_resumes_in_another_browser_and_ends_with_the_code(shared_server, open_tablet):
    server = shared_server("online")
    first = open_tablet(link(server, "5f3a"))
    first.button("Start").tap()
    expect(first.main).to_have_attribute("data-kind", "consent")
    first.answer()

    second = open_tablet(link(server, "5f3a"))
    second.button("Start").tap()
    expect(second.main).to_have_attribute("data-number", str(first.number))
    members = (record.member for record in dataset.read(server.data).sessions)
    (member,) = (member for member in members if member.participant.startswith("5f3a"))
    assert (member.participant, member.study_id, member.session_id) == ("5f3a", "s1", "of-5f3a")

    done = server.join("5f3a", "prolific:s1:of-5f3a", study_id="s1", session_id="of-5f3a").advance()
    assert done["code"] not in second.page.content()
    second.page.reload()
    expect(second.main).to_contain_text(done["code"])
    expect(second.page.get_by_role("link")).to_have_attribute("href", done["link"])

    second.page.goto(link(server, "5f3a") + "-again")  # as in a second preview
    second.button("Start").tap()
    expect(second.main).to_have_attribute("data-kind", "consent")

    second.page.goto(link(server, "someone-else"))
    assert second.ready() == "start"


def test_link_without_its_parameters_names_them(shared_server, open_tablet):
    query = "?PROLIFIC_PID=5f3b&STUDY_ID={{%STUDY_ID%}}"
    tablet = open_tablet(shared_server("online").url + query)
    expect(tablet.main.get_by_role("alert")).to_contain_text("lacks STUDY_ID, SESSION_ID.")
    expect(tablet.button("Start")).to_have_count(0)


@pytest.mark.parametrize("first", ["?lang=en", "?PROLIFIC_PID={{%PROLIFIC_PID%}}&SESSION_ID="])
def test_a_second_question_mark_loses_no_id(shared_server, open_tablet, first):
    server = shared_server("online")
    name = f"5f{len(first)}"
    tablet = open_tablet(link(server, name).replace("?", f"{first}?"))
    tablet.button("Start").tap()
    expect(tablet.main).to_have_attribute("data-kind", "consent")
    member = server.console.members()[name]
    assert (member["study_id"], member["session_id"]) == ("s1", f"of-{name}")
