"""The page in other languages. One is ours in Greek letters, where any English stands out."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect
from sentences import PSEUDO, english_in, greek, write_pseudo_language
from staging import SCREENS, Stage
from tablet import SMALL_PHONE, stored

# Gathers all that is ever on the page to be read or heard, but for the languages' own names.
READER = """{
    window.read = new Set();
    const gather = () => {
        for (const element of document.querySelectorAll("title, body :not(noscript, style)")) {
            if (element.closest("body [lang]")) continue;
            for (const node of element.childNodes) if (node.nodeType === 3) read.add(node.data);
            for (const name of ["aria-label", "aria-valuetext", "alt", "title", "placeholder"]) {
                read.add(element.getAttribute(name) ?? "");
            }
        }
        read.add(document.querySelector("main")?.style.getPropertyValue("--more") ?? "");
    };
    window.listen = () => {
        gather();
        new MutationObserver(gather).observe(document, { childList: true, subtree: true });
    };
}"""
CLIPPED = """[...document.querySelectorAll("#bar, main, button, h1, .advice")]
    .filter((element) => element.scrollWidth > element.clientWidth + 1)
    .map((element) => element.textContent)"""


@pytest.fixture(scope="module")
def bilingual(shared_server, tmp_path_factory):
    folder = tmp_path_factory.mktemp("bilingual")
    write_pseudo_language(folder)
    return shared_server(shutil.copy(Path(__file__).with_name("languages.yaml"), folder))


def test_no_english_is_left_on_any_screen_of_a_lesson(bilingual, open_tablet):
    bilingual.join("007")
    tablet = open_tablet(bilingual.url, locale="el-GR")
    page = tablet.page
    assert tablet.ready() == "start"
    page.evaluate(f"{READER} listen()")
    for participant, problem in ("", "Type your"), ("007", "in use on another device"):
        page.locator("#participant").fill(participant)
        tablet.button(greek("Start")).tap()
        expect(page.locator("#start-problem")).to_contain_text(greek(problem))
    page.locator("#participant").fill("008")
    tablet.button(greek("Start")).tap()
    expect(tablet.main).to_have_attribute("data-kind", "consent")
    kinds = tablet.play("route")
    page.locator(".continue").tap()
    page.locator(".board").press("ArrowUp")
    tablet.context.set_offline(True)
    tablet.respond()
    expect(page.locator("#trouble")).to_contain_text(greek("connection is lost"))
    tablet.context.set_offline(False)
    expect(tablet.main).not_to_have_attribute("data-state", "sending")
    kinds += tablet.play()
    assert {"consent", "survey", "ranking", "question", "demonstration", "notice"} <= set(kinds)
    read = page.evaluate("[...read]")
    assert len(read) > 100
    assert english_in(read) == []
    assert {reply.language for reply in stored(bilingual.data, "008").values()} == {PSEUDO}


def test_language_changes_in_mid_step_and_stays_with_the_person(bilingual, open_tablet):
    person = bilingual.join("changes")
    person.advance("survey")
    tablet = open_tablet(bilingual.url).take_over(person)
    page, root = tablet.page, tablet.page.locator("html")
    tablet.ready()
    page.get_by_role("textbox").fill("30")
    page.get_by_label("Right").check()
    page.locator("#language").select_option(PSEUDO)
    expect(root).to_have_attribute("lang", PSEUDO)
    page.reload()
    expect(page.get_by_label("Δεξί")).to_be_checked()
    expect(page.get_by_label("Ηλικία")).to_have_value("30")
    tablet.ready()
    for row in "Ασφαλές", "Γρήγορο":
        page.get_by_role("group", name=row).get_by_label("7 Πολύ").check()
    page.locator(".continue").tap()
    expect(page.locator(".problem:not(:empty)")).to_have_count(1)  # an untouched slider
    page.get_by_role("slider").press("End")
    assert tablet.violations() == []
    page.locator(".continue").tap()
    expect(tablet.main).to_have_attribute("data-kind", "ranking")
    tablet.ready()
    page.locator("#objective").fill("μακριά")  # which is there already
    page.locator(".continue").tap()
    expect(tablet.main).to_have_attribute("data-kind", "question")
    _, survey, ranking = stored(bilingual.data, "changes").values()
    assert survey.value == ("30", "Right", "7", "7", "100")
    assert sorted(ranking.value) == ["Far", "Fast"]

    page.locator("#switch").tap()
    page.locator("#switch-confirm").tap()
    expect(root).to_have_attribute("lang", "en")
    assert tablet.violations() == []
    tablet.join("changes")
    expect(root).to_have_attribute("lang", PSEUDO)


def test_page_refuses_the_numbers_that_the_server_would(bilingual, open_tablet):
    person = bilingual.join("numbers")
    person.advance("survey")
    tablet = open_tablet(bilingual.url).take_over(person)

    def complaint(text):
        tablet.ready()
        tablet.page.get_by_role("textbox").fill(text)
        tablet.page.locator(".continue").tap()
        return tablet.page.locator("#field-0-problem").text_content()

    assert complaint("50,000").endswith("type 50000 or 50.")
    assert complaint("2,500").endswith("type 2500 or 2,5.")
    assert complaint("-250") == "The lowest answer is 18."
    assert complaint("121") == "The highest answer is 120."
    assert complaint("30,5") == "Please type a whole number."
    assert complaint("50.000") == ""
    tablet.page.locator("#language").select_option(PSEUDO)
    assert "50000" in complaint("50.000")


@pytest.mark.parametrize("screen", ["route", "correction", "not yet"])
def test_german_fits_a_small_phone(shared_server, open_tablet, screen):
    tablet = open_tablet(shared_server("routes").url, SMALL_PHONE, locale="de-AT", opened=False)
    Stage(tablet, SCREENS[screen])
    expect(tablet.page.locator("#switch")).to_contain_text("Nicht Sie?")
    assert tablet.page.evaluate(CLIPPED) == []
