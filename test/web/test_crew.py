"""The crew's list, cards and page, through the real `pps serve`."""

import csv
import io
import re
from urllib.parse import parse_qs, urlsplit
from zipfile import ZipFile

import pytest
from crews import serving, train, write_site
from playwright.sync_api import expect
from serving import Server, assert_refused
from tablet import chromium_options, violations

LIST = "ID,Name,Team\n007,Zoë Ruiz,Night\nann,=Ann <b>,Early\n"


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
    made = server.console.act("crew/card", participant)
    assert made["url"].startswith("http://lab.example/#")
    [[id_]] = parse_qs(urlsplit(made["url"]).fragment).values()
    return id_, made["card"]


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
    refused("pilot 1", "key")

    scanned = server.join(participant, code)
    assert scanned.step["title"] == "What has changed"
    step = scanned.answer()
    assert server.join("ANN", f"{code[:4]}-{code[4:]}".lower()).step == step
    again = server.console.call("/api/crew/import", b"ID;Team\nAnn;Late\n").ok()
    assert again == {"added": 0, "updated": 1, "unchanged": 0, "absent": 1}
    assert server.join(*card(server, "ann")).step == step
    scanned = server.join(participant, code)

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
    expect(page.locator("#preview")).to_contain_text("Added, with the record under this ID")
    assert not violations(page)
    assert server.call("/api/study").ok()["login"] == "id"
    page.get_by_role("button", name="Import", exact=True).click()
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
    code = page.locator("#paper code").inner_text()
    assert re.fullmatch("....-....-....", code)
    scanned = server.join("Ann", code)

    page.get_by_role("button", name="Show a card").click()
    expect(page.locator("#worker .card code")).not_to_have_text(code)
    page.get_by_role("button", name="Revoke the cards").click()
    page.get_by_role("button", name="Revoke", exact=True).click()
    expect(page.locator("#worker .card code")).to_have_count(0)
    assert_refused(scanned.current(), 401)
    assert not errors
    page.close()


def test_the_trainer_chooses_columns_confirms_a_new_name_and_joins_a_record(server, browser):
    def choose(text):
        file = {"name": "a.csv", "mimeType": "text/csv", "buffer": text.encode()}
        page.set_input_files("#file", file)

    def crew():
        workers = server.console.call("/api/crew").ok()["workers"]
        return {w["participant"]: (w["name"], w["status"]) for w in workers}

    page = browser.new_page()
    page.goto(server.console.link)
    page.get_by_role("link", name="Crew").click()
    expect(page.locator("#workers tr")).to_have_count(1)
    choose("Ref;Who\n7;Ann\n8;Bo\n9;Cy\n")
    go = page.get_by_role("button", name="Import", exact=True)
    expect(go).to_be_disabled()
    page.select_option("#column-id", "Ref")
    expect(go).to_be_enabled()
    page.select_option("#column-name", "Who")
    expect(page.locator("#preview tbody")).to_contain_text("Cy")
    expect(page.locator("#preview")).to_contain_text("without a card: Ann.")
    go.click()

    expect(page.locator("#workers tr")).to_have_count(4)
    page.locator("#workers tr", has_text="due").get_by_role("button").click()
    expect(page.get_by_label("The same person as")).to_have_value("7")
    page.get_by_role("button", name="Join…").click()
    page.get_by_role("button", name="Join", exact=True).click()
    expect(page.locator("#workers tr")).to_have_count(3)

    changed = "ID,Name\n7,Dee\n8,Bo Day\n"
    assert_refused(server.console.call("/api/crew/import", changed.encode()), 409, "'Ann' to 'Dee'")
    choose(changed)
    page.get_by_label("The same person as Bo").check()
    go.click()
    expect(page.locator("#imported")).to_contain_text("updated 1, unchanged 0, left out 1")
    assert crew() == {"7": ("Ann", "due"), "8": ("Bo Day", "not yet"), "9": ("Cy", "not yet")}
    page.close()


def test_a_cards_code_is_in_no_file_of_the_tablet_the_data_or_a_backup(server, browser, tmp_path):
    server.console.call("/api/crew/import", LIST.encode()).ok()
    made = server.console.act("crew/card", "007")
    tablet = browser.browser_type.launch_persistent_context(
        tmp_path / "tablet", **chromium_options()
    )
    page = tablet.new_page()
    page.goto(made["url"].replace("http://lab.example/", server.url))
    expect(page.get_by_label("Participant ID")).to_have_value("007")
    expect(page.get_by_label("Card code")).to_be_focused()
    page.keyboard.type(made["card"] + "\n")
    expect(page.locator("main")).to_have_attribute("data-kind", "notice")
    page.goto(f"{server.url}#id=Ann&card={card(server, 'Ann')[1]}")  # as release 0.1 printed it
    expect(page.locator("h1")).to_have_text("What has changed")
    tablet.close()

    assert b"#id=007" in (tmp_path / "tablet/Default/History").read_bytes()
    ZipFile(io.BytesIO(server.console.call("/api/backup").body)).extractall(tmp_path / "backup")
    forms = [made["card"].encode(encoding) for encoding in ("ascii", "utf-16-le")]
    files = [file for file in tmp_path.rglob("*") if file.is_file()]
    assert [file for file in files if any(form in file.read_bytes() for form in forms)] == []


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
