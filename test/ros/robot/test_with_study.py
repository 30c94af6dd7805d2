"""The real study and tablet nodes with robot:=real, in a study that repeats what was aborted."""

import signal
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from ros.graph import Graph, until
from ros.lab import Lab
from ros.robot.rig import RealRig
from ros.robot.visit import BRISK, PLACEMENT, Visit, study_file
from serving import Person, call


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Graph(tmp_path_factory.mktemp("study")) as graph:
        lab = Lab(graph, study_file(graph.folder, "repeat"), robot="real", **PLACEMENT)
        lab.start("study", "tablet")
        yield lab, RealRig(graph).start(**BRISK)


@pytest.fixture
def lab(site):
    return site[0].ready()


@pytest.fixture
def rig(site, lab):
    site[1].stop()
    until(lambda: robot_on_console(lab)["phase"] == "disarmed")
    return site[1]


@pytest.fixture
def arrive(lab, rig):
    """Brings a participant to a demonstration, with the robot disarmed."""
    visits = []
    yield lambda name: visits.append(Visit(lab, name)) or visits[-1]
    for visit in visits:
        visit.leave()
        lab.console.call("/api/withdraw", {"participant": visit.person.participant})
    print(rig.driver.output, lab.nodes["study"].output)


def robot_on_console(lab):
    return lab.console.call("/api/overview").ok()["robot"]


def set_off(lab, rig, visit):
    rig.carry(visit.far_away())
    lab.console.call("/api/robot/arm", {}).ok()
    rig.moving()
    visit.sees("travelling")


def test_an_abort_is_logged_not_credited_and_repeated_once_armed(lab, rig, arrive):
    visit = arrive("ada")
    person = visit.person
    visit.sees("stopped")
    assert call(lab.url, "/api/robot/arm", {}, person.token).status in (404, 405)
    set_off(lab, rig, visit)
    call(lab.url, "/api/stop", {}, person.token).ok()
    rig.stopped()
    assert until(lambda: visit.aborts) == ["stopped from the tablet"]
    assert person.send(person.step["number"], True).status == 409
    (beliefs,) = lab.console.call("/api/beliefs", {"participant": "ada"}).ok()
    assert [point["kind"] for point in beliefs["points"]] == ["question"]

    Person(lab.url, "ada", person.join["key"])  # a reload, which resumes
    rig.stays_still()

    rig.carry(visit.pose(0))
    lab.console.call("/api/robot/arm", {}).ok()
    visit.sees("finished")
    assert rig.truth.distance(visit.pose(-1)) < 0.1  # on the floor as it was placed and scaled
    assert person.answer(True)["kind"] == "done"
    assert visit.record.turns[1].reply.delivery == "robot"


def test_the_console_stops_it_and_shows_the_area_that_it_needs(lab, rig, arrive):
    visit = arrive("bo")
    set_off(lab, rig, visit)
    lab.console.call("/api/robot/stop", {}).ok()
    rig.stopped()
    assert until(lambda: visit.aborts) == ["stopped from the console"]
    assert robot_on_console(lab)["reason"] == "stopped from the console"
    floor = lab.console.call("/api/overview").ok()["floors"]["practice"]
    assert [floor[key] for key in ("cell", "x", "y", "yaw")] == list(PLACEMENT.values())


def test_losing_the_tablet_stops_it_and_its_return_does_not_start_it(lab, rig, arrive):
    visit = arrive("cy")
    set_off(lab, rig, visit)
    visit.polling = False
    assert until(lambda: visit.aborts) == ["tablet lost"]
    rig.stopped()
    visit.polling = True
    visit.sees("stopped")
    rig.stays_still()


def test_two_participants_get_the_robot_in_turn(lab, rig, arrive):
    first, second = arrive("di"), arrive("ed")
    rig.carry(first.pose(0))
    lab.console.call("/api/robot/arm", {}).ok()
    second.sees("waiting")
    first.sees("finished")
    until(lambda: second.step["robot"] in ("travelling", "demonstrating", "finished"))
    performed = next(e.time for e in first.record.events if e.kind == "performed")
    assert [e.time >= performed for e in second.record.events if e.kind == "started"] == [True]


def test_a_killed_study_stops_it_and_a_restarted_one_does_not_move_it(lab, rig, arrive):
    visit = arrive("flo")
    set_off(lab, rig, visit)
    lab.nodes["study"].end(signal.SIGKILL)
    rig.stopped()
    assert rig.status.reason == "study lost"
    rig.arm()  # too early: the study is not back yet
    lab.start("study").ready()
    visit.sees("stopped")
    until(lambda: rig.status.reason == "study restarted")
    rig.stays_still()
    assert visit.aborts == ["study restarted"]


def test_a_killed_driver_ends_the_demonstration_and_comes_back_disarmed(lab, rig, arrive):
    visit = arrive("gus")
    set_off(lab, rig, visit)
    rig.driver.end(signal.SIGKILL)
    assert until(lambda: visit.aborts) == ["robot offline"]
    until(lambda: robot_on_console(lab)["phase"] == "offline")
    rig.driver = rig.graph.start("driver", **rig.options)
    until(lambda: robot_on_console(lab)["phase"] == "disarmed")
    rig.stopped()  # the study's stop has reached the new driver, which sends what the old could not
    rig.stays_still()
    set_off(lab, rig, visit)
    assert visit.aborts == ["robot offline"]


def test_a_stop_does_not_wait_for_a_write_that_is_held_up(lab, rig, arrive):
    visit = arrive("held up")
    with closing(sqlite3.connect(lab.data / "study.sqlite")) as db, ThreadPoolExecutor() as pool:
        db.execute("BEGIN IMMEDIATE")
        body = {"participant": "held up", "mark": "pilot"}
        writing = pool.submit(lab.console.call, "/api/mark", body)
        # Only while the engine is busy does a stop go out unchecked.
        until(lambda: call(lab.url, "/api/stop", {}, "unknown").status == 200)
        call(lab.url, "/api/stop", {}, visit.person.token).ok()
        assert not writing.done()
        db.rollback()
        writing.result().ok()
    until(lambda: call(lab.url, "/api/stop", {}, "unknown").status == 401)
