"""The crew's list, cards and page, through the real `pps serve`."""

import csv
import io
import re
from urllib.parse import parse_qs, urlsplit

import pytest
from crews import serving, train, write_site
from playwright.sync_api import expect
from serving import Server, assert_refused
from tablet import violations

from pps_core.errors import InputError
from pps_core.study.participants.crew import Listed
from pps_core.study.participants.crew_files import read_crew

LIST = "ID,Name,Team\n007,Zoë Ruiz,Night\nann,=Ann <b>,Early\n"
ZOE = Listed("007", "Zoë Ruiz", "Night")


@pytest.mark.parametrize(
    ("text", "first"),
    [
        (LIST, ZOE),
        (
            "\ufeffWeek 3;;\r\n\r\nStaff No.;NAME;Shift;Age\r\n007; Zoë  Ruiz ;Night;1\r\n;;\r\n",
            ZOE,
        ),
        ("Last name\tFirst name\tEmployee ID\tTeam\nRuiz\tZoë\t007\tNight\n", ZOE),
        ("Personalnummer;Name;Vorname;Schicht\n007;Ruiz;Zoë;Night\n", ZOE),
        ("ID;Name\n007;Ruiz, Zoë, Jr\n007;Ruiz, Zoë, Jr\n", Listed("007", "Ruiz, Zoë, Jr")),
        ("Night shift\nName\nZoë Ruiz\n", Listed("Zoë Ruiz", "Zoë Ruiz")),
    ],
)
def test_a_list_is_read_as_spreadsheets_save_it(tmp_path, text, first):
    (tmp_path / "crew.csv").write_text(text, encoding="utf-8")
    assert read_crew(tmp_path / "crew.csv")[0] == first


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("Zoë Ruiz\nAnn\n", "no column is named ID or Name"),
        ("ID,Name\na1,Zoë\nA1,Ann\n", "line 3: id: 'A1' is on line 2 too"),
        ("Name\nAnn\nAnn\n", "line 3: name: 'Ann' is on line 2 too"),
        ("ID,Name\n,Zoë\n", "line 2: id: this worker has no ID"),
        ("ID,Name\n1.23457E+11,Zoë\n", "format the column as text"),
        ("ID,Badge,Name\n1,2,Zoë\n", "both 'id' and 'badge'"),
    ],
)
def test_an_ambiguous_list_is_refused_with_its_cause(tmp_path, text, problem):
    (tmp_path / "crew.csv").write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=problem):
        read_crew(tmp_path / "crew.csv")


@pytest.fixture
def server(tmp_path):
    """ann passed under her ID, and then a zone changed."""
    with serving(tmp_path) as engine:
        train(engine, "Ann")
    write_site(tmp_path, store="keep_out")
    server = Server(tmp_path, tmp_path / "study.yaml", "--public-url", "http://lab.example/")
    yield server.start()
    server.kill()


def card(server, participant):
    url = server.console.act("crew/card", participant)["url"]
    assert url.startswith("http://lab.example/#")
    found = parse_qs(urlsplit(url).fragment)
    return found["id"][0], found["card"][0]


def test_only_a_card_opens_a_listed_workers_record_until_it_is_revoked(server):
    def refused(participant, key):
        reply = server.call("/api/sessions", {"participant": participant, "key": key})
        assert_refused(reply, 403, "scan your card")

    assert "Due for a refresher, 1 of 1: Ann." in server.output
    assert server.call("/api/study").ok()["login"] == "id"
    assert_refused(server.console.call("/api/crew/import", b"ID\nnew\nNEW\n"), 400, "line 3")
    assert server.console.call("/api/crew/import", LIST.encode()).ok()["added"] == 2
    assert server.call("/api/study").ok()["login"] == "card"
    participant, code = card(server, "ann")
    for name, key in ("Ann", "secret"), ("007", code), ("new", "key"), ("=Ann <b>", "key"):
        refused(name, key)
    assert server.join("pilot 1").step["number"] == 1

    scanned = server.join(participant, code)
    assert scanned.step["title"] == "What has changed"
    step = scanned.answer()
    assert server.join("ANN", f"{code[:4]}-{code[4:]}".lower()).step == step
    again = server.console.call("/api/crew/import", b"ID;Team\nAnn;Late\n").ok()
    assert again == {"added": 0, "updated": 1, "unchanged": 0, "absent": 1}
    assert card(server, "ann") == (participant, code)

    server.console.act("crew/revoke", "Ann")
    assert_refused(scanned.current(), 401)
    refused(participant, code)
    assert server.join(*card(server, "ann")).step == step

    table = server.console.call("/api/crew.csv").body.decode("utf-8-sig")
    rows = [list(row.values()) for row in csv.DictReader(io.StringIO(table))]
    assert [(*row[:4], row[5]) for row in rows] == [
        ("007", "Zoë Ruiz", "Night", "not yet", ""),
        ("Ann", "'=Ann <b>", "Late", "due", "1"),
    ]
    for participant in "007", "Ann":
        server.console.act("withdraw", participant)
    assert not any(re.search(b"Ruiz|=Ann", file.read_bytes()) for file in server.data.iterdir())


def test_the_page_imports_filters_and_prints_a_page_for_each_worker(server, browser):
    page, errors = browser.new_page(), []
    page.on("pageerror", errors.append)
    page.goto(server.console.link)
    page.get_by_role("link", name="Crew").click()
    expect(page.locator("#versions")).to_contain_text("“store” has changed from no rule to keep")
    page.set_input_files(
        "#file", {"name": "a.csv", "mimeType": "text/csv", "buffer": LIST.encode()}
    )
    expect(page.locator("#imported")).to_contain_text("Added 2")
    page.get_by_role("button", name="=Ann <b>").click()
    expect(page.locator("#worker .evidence")).to_contain_text("Whole lesson")
    expect(page.locator("#worker .trip").first).to_be_visible()
    assert not violations(page)

    page.evaluate("() => { window.print = () => {}; }")
    page.get_by_role("button", name="Print evidence (2)").click()
    expect(page.locator("#paper .evidence")).to_have_count(2)
    assert len(re.findall(rb"/Type /Page\b", page.pdf())) == 2
    page.get_by_role("button", name="1 due").click()
    expect(page.locator("#workers tr")).to_have_count(1)
    page.get_by_role("button", name="Print cards (1)").click()
    code = card(server, "Ann")[1]
    expect(page.locator("#paper code")).to_have_text("-".join(re.findall("....", code)))

    page.get_by_role("button", name="Revoke the card").click()
    page.get_by_role("button", name="Revoke", exact=True).click()
    expect(page.locator("#worker code")).not_to_contain_text(code[:4])
    assert not errors
    page.close()


def test_a_double_click_acts_once_and_dropped_finds_a_dropout(shared_server, browser):
    server, page = shared_server("quick"), browser.new_page()
    server.join("clicked twice")
    server.console.act("mark", "clicked twice", mark="dropout")
    page.goto(server.console.link)
    page.get_by_label("Find participants").fill("dropped")
    page.get_by_role("button", name="clicked twice").click()
    page.get_by_role("button", name="Mark as pilot").click()
    undo = page.get_by_role("button", name="Count as participant")
    undo.dispatch_event("click", {"detail": 2})  # the second of two, once the page has changed
    page.get_by_role("button", name="Withdraw").click()
    member = server.console.members()["clicked twice"]
    assert (member["role"], member["status"]) == ("pilot", "dropout")
    page.get_by_role("button", name="Erase for good").dblclick()
    expect(page.locator("#person")).to_be_hidden()
    expect(page.locator("#failure")).to_be_empty()
    assert server.console.call("/api/backup").body.startswith(b"PK")
    page.close()
