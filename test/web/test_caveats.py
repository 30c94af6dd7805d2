"""A warning that bears on whether the lesson is true reaches everyone who relies on the lesson."""

from contextlib import closing

import yaml
from crews import train, write_site
from playwright.sync_api import expect
from serving import Server
from tablet import violations

from pps_core.study.analysis.report import report
from pps_core.study.definition.loader import load_study
from pps_core.study.runtime.engine import Engine

WORDS = "the planner <b>Smac is not modelled"
PARAMS = {
    "global_costmap": {"ros__parameters": {"robot_radius": 0.22}},
    "planner_server": {"ros__parameters": {"GridBased": {"plugin": "NavfnPlanner"}}},
}


def test_it_shows_at_start_on_the_console_in_the_report_and_on_the_evidence(tmp_path, browser):
    write_site(tmp_path)
    study, params = tmp_path / "study.yaml", tmp_path / "params.yaml"
    with (tmp_path / "task.yaml").open("a") as task:
        task.write("robot: {params: params.yaml}\n")
    params.write_text(yaml.safe_dump(PARAMS))
    with closing(Engine(load_study(study), tmp_path / "data")) as engine:
        train(engine, "Ann")
    assert "may differ" not in report(tmp_path / "data")

    params.write_text(params.read_text().replace("NavfnPlanner", "<b>Smac"))  # the same routes
    server = Server(tmp_path, study).start()
    try:
        assert f"Warning: params.yaml: {WORDS}" in server.output
        page = browser.new_page()
        page.goto(server.console.link)
        expect(page.locator("#warnings")).to_contain_text(WORDS)
        assert not violations(page)
        page.get_by_role("link", name="Crew").click()
        page.get_by_role("button", name="Ann").click()
        expect(page.locator("#worker .evidence")).to_contain_text(WORDS)
        page.set_content(report(server.data))
        expect(page.locator(".banner")).to_contain_text(WORDS)
    finally:
        server.kill()
