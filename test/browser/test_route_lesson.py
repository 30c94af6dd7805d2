"""The built-in route lesson, taken by touch against the real server."""

from crews import write_site
from playwright.sync_api import expect
from robots import right_choice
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
        elif kind == "question" and not step["zone"]:
            right = right_choice(task, step)
            label = step["choices"][right]["label"]
            if label[1:]:
                tablet.page.locator(".choice").nth(right).tap()
            elif step["closeup"]:
                tablet.page.locator(".spot", has_text=label).tap()
            else:
                column, row, width, height = step["marks"][right]["boxes"][0]
                middle = task.layout.floor.to_map(column + width / 2, row + height / 2)
                tablet.page.touchscreen.tap(*tablet.pixels(floor, [middle])[0])
        elif kind == "question":
            (right,) = (c for c in step["choices"] if c["rule"] == rules[step["zone"]])
            tablet.button(right["label"]).tap()
        else:
            tablet.respond()
        expect(tablet.main).not_to_have_attribute("data-number", str(step["number"]))
    assert set(kinds) >= {"notice", "route", "select"}
    expect(tablet.page.locator(".end")).to_have_attribute("data-ready", "true")


def test_a_referred_worker_reads_the_rules_and_goes_on_once_the_trainer_lets_them(
    serve, open_tablet, tmp_path
):
    write_site(tmp_path)
    server = serve(tmp_path / "study.yaml")
    person = server.join("unsure")
    while (step := person.step)["kind"] != "done":
        person.answer("unsure" if step["unsure"] else True)
    tablet = open_tablet(server.url, PHONE).take_over(person)
    expect(tablet.page.locator(".end .mark")).not_to_have_count(0)
    tablet.button("All the rules").tap()
    expect(tablet.page.locator("dialog.whole .rules li")).to_have_count(3)
    tablet.page.locator("dialog.whole .primary").tap()
    trainer = open_tablet(server.console.link)
    trainer.page.get_by_role("link", name="Crew").tap()
    trainer.button("unsure").tap()
    expect(trainer.page.locator("table.items")).to_contain_text("Needs: 3 right in a row")
    trainer.button("Let them go on").tap()
    tablet.button("Go on").tap()
    expect(tablet.main).to_have_attribute("data-kind", "notice")
