"""Repeats, crashes and full disks, against the real server."""

import json
import resource
import socket
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from crashing import answer_through_crashes, assert_stored_once
from serving import assert_one_line, assert_refused, pps, wait_until

from pps_core.study.analysis import dataset
from pps_core.study.storage.migrations import FORMAT
from pps_core.study.storage.reader import FILE


def stored(server, person):
    """The answers on the disk, as they would be sent."""
    [turns] = [
        session.turns
        for session in dataset.read(server.data).sessions
        if session.member.participant == person.participant
    ]
    return json.loads(json.dumps([(t.step.number, t.reply.value) for t in turns if t.reply]))


def confirmed(person):
    return [list(pair) for pair in person.confirmed.items()]


def test_double_tap_is_stored_once(server, person):
    number = person.step["number"]
    with ThreadPoolExecutor(8) as pool:
        steps = list(pool.map(lambda _: person.send(number, 1).ok(), range(8)))
    assert steps == [person.current().ok()] * 8
    assert stored(server, person) == [*confirmed(person), [number, 1]]


def test_of_two_answers_at_once_only_the_confirmed_is_stored(server, person):
    number = person.step["number"]
    with ThreadPoolExecutor(2) as pool:
        statuses = list(pool.map(lambda value: person.send(number, value).status, [0, 1]))
    assert sorted(statuses) == [200, 409]
    assert stored(server, person) == [*confirmed(person), [number, statuses.index(200)]]


def test_going_back_or_ahead_changes_nothing(server, person):
    number = person.step["number"]
    person.answer(0)
    person.answer()
    beliefs = server.console.act("beliefs", person.participant)
    assert person.send(number, 0).ok() == person.step
    assert_refused(person.send(number, 1), 409, f"current step is {number + 2}")
    assert_refused(person.send(number + 3, 1), 409)
    assert stored(server, person) == confirmed(person)
    assert server.console.act("beliefs", person.participant) == beliefs


def test_answer_whose_reply_was_lost_can_be_sent_again(server, person):
    number = person.step["number"]
    body = json.dumps({"number": number, "value": 1})
    head = f"Host: a\r\nAuthorization: Bearer {person.token}\r\nContent-Length: {len(body)}"
    with socket.create_connection(("127.0.0.1", server.port)) as connection:
        connection.sendall(f"POST /api/answers HTTP/1.1\r\n{head}\r\n\r\n{body}".encode())
        wait_until(lambda: person.current().ok()["number"] > number, "the answer to arrive")
    assert person.answer(1)["number"] == number + 1
    assert stored(server, person) == confirmed(person)


def test_same_id_and_key_resume_in_mid_quiz(server, person):
    person.answer()
    again = server.call("/api/sessions", person.join).ok()
    assert again["step"] == person.step
    assert server.call("/api/step", token=again["token"]).ok() == person.current().ok()


def test_kill_9_at_random_moments_loses_and_repeats_nothing(serve, small, tmp_path):
    server = serve(small)
    idle = server.join("idle")
    idle.advance("demonstration")

    def histories():
        return {
            participant: [
                p for c in server.console.act("beliefs", participant) for p in c["points"]
            ]
            for participant in list(server.console.members())[-8:]
        }

    def crash():
        before = histories()
        server.kill()
        server.start()
        assert idle.current().ok() == idle.step
        for participant, points in before.items():
            after = server.console.act("beliefs", participant)
            assert [p for course in after for p in course["points"]][: len(points)] == points

    people = answer_through_crashes(server.url, crash, seed=1, crashes=5)
    assert sum(person.interruptions for person in people) >= 5
    assert_stored_once(server.data, [idle, *people], tmp_path)


def test_belief_goes_on_after_kill_9_as_if_nothing_had_happened(serve):
    server = serve("quick")
    steady, interrupted = server.join("steady"), server.join("interrupted")
    steady.advance()
    while interrupted.step["kind"] != "done":
        if interrupted.step["number"] == 4:
            server.kill()
            server.start()
        interrupted.answer(steady.confirmed[interrupted.step["number"]])
    assert len(interrupted.confirmed) > 4
    assert server.console.act("beliefs", "interrupted") == server.console.act("beliefs", "steady")


def test_full_disk_confirms_nothing_says_why_and_recovers(serve, small):
    server = serve(small)
    person = server.join("person")
    person.advance("question")
    number = person.step["number"]

    # No file may grow by more than a page, so the write fails half way.
    room = (server.data / f"{FILE}-wal").stat().st_size + 4096
    usual = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (room, usual[1]))
    for _ in range(2):
        assert_refused(person.send(number, 0), 507, "disk is full")
    assert_refused(server.call("/api/sessions", {"participant": "late", "key": "k"}), 507)
    assert person.current().ok() == person.step
    assert stored(server, person) == confirmed(person)

    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, usual)
    person.answer(1)
    person.advance()
    assert server.join("late").step["kind"] == "consent"
    server.kill()
    assert stored(server, person) == confirmed(person)


def test_data_is_refused_to_a_second_server_a_changed_study_and_an_older_pps(
    serve, small, tmp_path
):
    study = tmp_path / "study.yaml"
    study.write_text(small.read_text())
    server = serve(study)
    person = server.join("007")
    person.advance("question")
    again = ["serve", study, "--port", 0, "--data", server.data]

    assert_one_line(pps(*again), "another server", "another data folder")
    person.answer()
    assert server.stop() == 0

    study.write_text(small.read_text().replace("size: 3", "size: 4"))
    assert_one_line(pps(*again), "changed", "new data folder")
    study.write_text(small.read_text())

    with closing(sqlite3.connect(server.data / FILE)) as db:
        db.execute(f"PRAGMA user_version = {FORMAT + 1}")
        assert_one_line(pps(*again), "newer", "upgrade")
        db.execute(f"PRAGMA user_version = {FORMAT}")

    server.start()
    assert person.current().ok() == person.step


def test_in_a_crowd_each_gets_their_own_reply_and_a_refusal_touches_no_other(server):
    people = [server.join(f"crowd {n}") for n in range(12)]
    for person in people:
        person.advance("question")
    values = [0, 1, 99] * 4
    with ThreadPoolExecutor(12) as pool:
        replies = list(pool.map(lambda p, value: p.send(p.step["number"], value), people, values))
    for person, value, reply in zip(people, values, replies, strict=True):
        kept = [] if value == 99 else [[person.step["number"], value]]
        assert reply.status == (200 if kept else 400)
        assert stored(server, person) == [*confirmed(person), *kept]
