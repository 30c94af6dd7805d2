"""A route lesson through the real `pps serve`, and what the trainer gets of it afterwards."""

import csv
import json
import math
from itertools import pairwise

import numpy as np
import pytest
from robots import right_choice
from serving import assert_refused, pps

from pps_core.domains.routes.obstacles import checked
from pps_core.simulation.learners.workers import make_worker
from pps_core.study.analysis.export import export
from pps_core.study.analysis.report import report
from pps_core.tutor.routes import Correction, RuleQuestion, Trip, ZoneSelection


def take(person, task, worker, most=200):
    """Answer as the worker would, from what the steps hold. Returns the steps."""
    steps = [person.step]
    while (step := steps[-1])["kind"] != "done" and len(steps) <= most:
        value = True
        if step["kind"] == "route":
            ends = tuple(step["start"]), tuple(step["goal"])
            value = worker.answer(Trip(*ends, checked(step["obstacles"])))
        elif step["kind"] == "select":
            value = worker.answer(ZoneSelection(step["rule"], tuple(step["zones"])))
        elif step["kind"] == "question":
            value = (
                worker.answer(RuleQuestion(step["zone"]))
                if step["zone"]
                else right_choice(task, step)
            )
        elif step["kind"] == "demonstration":
            worker.watch(Correction(step["route"], text=step["text"]))
        steps.append(person.answer(value))
    return steps


def misser(task, **ways):
    worker = make_worker("already_right", task, 0, lapse=0, **ways)
    worker.beliefs = {[zone.name for zone in task.zones].index("welding bay"): "none"}
    return worker


def rows(folder, table, participant):
    with (folder / f"{table}.csv").open(encoding="utf-8-sig", newline="") as file:
        return [row for row in csv.DictReader(file) if row["participant"] == participant]


@pytest.fixture
def server(shared_server):
    return shared_server("routes")


def test_a_lesson_briefs_hides_the_rules_corrects_and_says_ready(server, workshop):
    steps = take(server.join("learner"), workshop, misser(workshop, learning=1))
    assert {mark["label"]: mark["rule"] for mark in steps[0]["marks"]} == {
        z.label: z.rule for z in workshop.zones
    }
    assert "30 minutes" in steps[len(workshop.briefings()) - 1]["text"]
    floor = server.call(f"/api/floors/{steps[0]['task']}").ok()
    assert len({area["colour"] for area in floor["areas"] if area["kind"] == "zone"}) == 1
    for step in steps:
        if step["kind"] in ("route", "select") or step["zone"]:
            assert not (
                step["route"] or step["text"] or any(m["rule"] or m["text"] for m in step["marks"])
            )
        if step["zone"]:
            assert {"keep_out", "none"} <= {choice["rule"] for choice in step["choices"]}
    [(asked, shown)] = [pair for pair in pairwise(steps) if pair[1]["kind"] == "demonstration"]
    assert shown["text"] == "The robot keeps out of “welding bay”."
    assert [shown["route"][0], shown["route"][-1]] == [shown["start"], shown["goal"]]
    if asked["kind"] == "route":  # or else the question on the whole map has found it first
        assert (shown["start"], bool(shown["drawn"])) == (asked["start"], True)
    assert len(shown["paces"]) == len(shown["route"])
    assert [step["progress"] for step in steps] == sorted(step["progress"] for step in steps)
    assert (steps[-1]["ready"], steps[-1]["again"]) == (True, False)
    assert "welding bay" in steps[-1]["text"]


def test_not_yet_says_what_to_review_and_another_try_outlasts_a_restart(serve, workshop):
    server, worker = serve("routes"), misser(workshop, learning=0)
    person = server.join("stubborn")
    last = take(person, workshop, worker)[-1]
    assert (last["ready"], last["again"]) == (False, False)
    assert "To review:\n- The robot keeps out of “welding bay”." in last["text"]
    server.kill()
    server.start()
    worker.beliefs = {}
    server.console.act("crew/clear", "stubborn")
    last = person.step = person.current().ok()
    assert person.answer(True)["kind"] == "notice"
    assert person.send(last["number"], True).ok() == person.step
    take(person, workshop, worker, most=1)
    server.kill()
    server.start()
    assert person.current().ok() == person.step
    assert take(person, workshop, worker)[-1]["ready"] is True
    assert_refused(person.send(person.step["number"], True), 409)


def test_a_route_that_is_refused_can_be_drawn_again(server):
    person = server.join("hasty")
    step = person.advance("route")
    start, goal = step["start"], step["goal"]
    for value, words in (
        ([start, start], "must end at the goal"),
        ([start] * 1000 + [goal], "2 to 1,000 places"),
        ([start, [math.nan, 1], goal], "finite numbers"),
        ([start, [1e300, 1], goal], "[x, y]"),
        ([start, [True, 1], goal], "[x, y]"),
        ([], "list of places"),
        (["a", "b"], "list of places"),
        (False, "list of places"),
    ):
        assert_refused(person.send(step["number"], value), 400, words)
    assert person.current().ok() == step
    assert person.answer([start, goal])["number"] == step["number"] + 1
    assert person.send(step["number"], [start, goal]).ok() == person.step


def test_console_export_and_report_hold_each_drawing_and_mistake(serve, workshop, tmp_path):
    server = serve("routes")
    people = {name: server.join(name) for name in ("learns", "keeps")}
    for name, person in people.items():
        take(person, workshop, misser(workshop, learning=name == "learns"))
    export(server.data, tmp_path)
    for name, status in ("learns", "corrected"), ("keeps", "remaining"):
        drawn = [value for value in people[name].confirmed.values() if np.ndim(value) == 2]
        assert [json.loads(row["drawn"]) for row in rows(tmp_path, "drawings", name)] == drawn
        found = [(row["candidate"], row["status"]) for row in rows(tmp_path, "mistakes", name)]
        assert found[0] == ("misses welding bay", status)
        assert rows(tmp_path, "participants", name)[0]["ready"] == str(name == "learns").lower()
        [course] = server.console.act("beliefs", name)
        assert [point["drawn"] for point in course["points"] if point["kind"] == "route"] == drawn
        assert [(one["name"], one["status"]) for one in course["mistakes"]] == found
    page = report(server.data)
    assert "1 of 2 ready" in page and "A heat map" in page and "referred to the trainer" in page
    assert page.count("<figcaption>") == len(
        rows(tmp_path, "drawings", "learns") + rows(tmp_path, "drawings", "keeps")
    )
    assert "Corrected: this person" in page and "Remaining:" in page


def test_outside_training_a_route_lesson_is_blind(serve, workshop, tmp_path):
    study = tmp_path / "blind.yaml"
    study.write_text("tasks: {site: routes}\nsteps: [lesson: {task: site}]")
    steps = take(serve(study).join("p"), workshop, misser(workshop))
    assert "demonstration" in {step["kind"] for step in steps}
    assert steps[0]["kind"] == "route"
    assert {(step["feedback"], step["ready"], bool(step["drawn"])) for step in steps} == {
        ("", None, False)
    }
    assert not any(step["text"] for step in steps[:-1])


def test_bots_finish(server):
    played = pps("bots", server.url, "--count", 3)
    assert played.returncode == 0, played.stderr
    assert "3 of 3 bots finished" in played.stdout
