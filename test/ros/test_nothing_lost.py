"""Nodes that die, and a disk that fills."""

import resource
import signal

import pytest
from crashing import answer_through_crashes, assert_stored_once
from ros.graph import until
from ros.lab import Lab, Viewer, short_study
from tablet import stored


@pytest.mark.parametrize("victims", [["study"] * 3, ["tablet"] * 3], ids=["study", "tablet"])
def test_every_confirmed_answer_is_stored_once_after_kills(graph, tmp_path, victims):
    lab = Lab(graph, short_study(tmp_path, questions=8)).start("study", "tablet").ready()
    left = list(victims)
    people = answer_through_crashes(lab.url, lambda: lab.crash(left.pop()), seed=1)
    assert_stored_once(lab.data, people, tmp_path / "export")


def test_study_goes_on_while_the_other_nodes_are_killed(graph, tmp_path):
    viewer = Viewer(graph)
    lab = Lab(graph, short_study(tmp_path, questions=8), robot="sim")
    lab.start("study", "tablet", "scene", "driver", "sim_robot").ready()
    until(lambda: viewer.layer("base"))
    left = ["scene", "driver", "sim_robot"]
    people = answer_through_crashes(lab.url, lambda: lab.crash(left.pop()), seed=2)
    assert_stored_once(lab.data, people, tmp_path / "export")


def test_answer_given_while_the_study_is_dead_arrives_with_the_same_belief(graph):
    lab = Lab(graph, patience=1.0).start("study", "tablet").ready()
    unbroken, broken = lab.join("unbroken"), lab.join("broken")
    for person, value in [(unbroken, 1), (unbroken, 2), (broken, 1)]:
        person.answer(value)
    lab.nodes["study"].end(signal.SIGKILL)
    assert broken.send(2, 2).status == 503

    lab.start("study").ready()
    until(lambda: 2 in stored(lab.data, "broken"))  # the tablet node went on repeating it
    assert broken.current().ok() == unbroken.step
    beliefs = [stored(lab.data, name)[2].assessment for name in ("broken", "unbroken")]
    assert beliefs[0] == beliefs[1]


def test_full_disk_confirms_nothing_and_says_why(graph):
    lab = Lab(graph).start("study", "tablet").ready()
    person, study = lab.join("007"), lab.nodes["study"].pid
    (journal,) = lab.data.glob("*-wal")
    usual = resource.prlimit(study, resource.RLIMIT_FSIZE)
    resource.prlimit(study, resource.RLIMIT_FSIZE, (journal.stat().st_size, usual[1]))
    reply = person.send(1, 0)
    assert reply.status == 507 and "disk" in reply.json["error"]
    assert person.current().ok() == person.step
    assert not stored(lab.data, "007")

    resource.prlimit(study, resource.RLIMIT_FSIZE, usual)
    person.advance()
    assert {n: reply.value for n, reply in stored(lab.data, "007").items()} == person.confirmed


def test_second_study_on_the_same_data_is_refused(graph):
    lab = Lab(graph).start("study", "tablet").ready()
    second = graph.start("study", **lab.options)
    assert until(second.poll) == 1
    assert len(second.output.splitlines()) == 1 and str(lab.data) in second.output
    assert lab.join("007").advance()["kind"] == "done"
