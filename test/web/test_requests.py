"""The HTTP contract, and what happens to requests that break it."""

import json
import socket

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from serving import assert_refused

from pps_core.errors import Cause, Refusal
from pps_core.study.messages import MAX_ID, MAX_RANKED, MAX_TEXT, Join
from pps_core.web.application import MAX_BODY
from pps_core.web.throttle import NEW_SESSIONS, WINDOW, Throttle


def test_quick_study_keeps_the_contract(shared_server):
    person = shared_server("quick").join("contract")
    steps = [person.step]
    while person.step["kind"] != "done":
        assert person.current().ok() == person.step
        steps.append(person.answer())
    assert {step["kind"] for step in steps} == {"notice", "question", "demonstration", "done"}
    assert len(steps) <= 60
    assert not any(step["busy"] for step in steps)


def test_floor_is_fetched_by_the_name_in_a_step(server, person):
    floor = server.call(f"/api/floors/{person.step['task']}").ok()
    assert 0 <= person.step["frames"][0]["robot"]["column"] < floor["columns"]
    assert_refused(server.call("/api/floors/moon"), 404)
    assert_refused(server.call("/api/floors/a%00b"), 400, "U+0000")


BAD_ANSWERS = {
    "empty": b"",
    "cut short": b'{"number": N, "value"',
    "no object": b"[N, 1]",
    "not UTF-8": b'{"number": N, "value": ["\xff"]}',
    "no value": b'{"number": N}',
    "number as text": b'{"number": "N", "value": 1}',
    "number as truth": b'{"number": true, "value": 1}',
    "value as text": b'{"number": N, "value": "1"}',
    "value as fraction": b'{"number": N, "value": 1.5}',
    "value as truth": b'{"number": N, "value": true}',
    "value as object": b'{"number": N, "value": {}}',
    "negative value": b'{"number": N, "value": -1}',
    "value out of range": b'{"number": N, "value": 99}',
    "33 bits": b'{"number": 2147483648, "value": 1}',
    "5,000 digits": b'{"number": N, "value": ' + b"9" * 5000 + b"}",
    "not a number": b'{"number": N, "value": 1, "seconds": ' + b"NaN}",
    "infinite time": b'{"number": N, "value": 1, "seconds": 1e999}',
    "negative time": b'{"number": N, "value": 1, "seconds": -1}',
    "deep nesting": b'{"number": N, "value": ' + b"[" * 100_000 + b"]" * 100_000 + b"}",
}


@pytest.mark.parametrize("mistake", BAD_ANSWERS)
def test_bad_answer_is_explained_and_changes_nothing(server, person, mistake):
    body = BAD_ANSWERS[mistake].replace(b"N", b"%d" % person.step["number"], 1)
    assert_refused(server.call("/api/answers", body, person.token), 400)
    assert person.current().ok() == person.step


@pytest.mark.parametrize(
    ("join", "mention"),
    [
        ({"key": "secret"}, '"participant" is missing'),
        ({"participant": "a"}, '"key" is missing'),
        ({"participant": 7, "key": "secret"}, "in quotes"),
        ({"participant": "a\0b", "key": "secret"}, "U+0000"),
        ({"participant": "a", "key": "\ud800"}, "U+D800"),
        ({"participant": "a", "key": "secret", "simulated": "yes"}, "true or false"),
        ({"participant": " ", "key": "secret"}, "ID"),
        ({"participant": "a" * (MAX_ID + 1), "key": "secret"}, str(MAX_ID)),
    ],
)
def test_bad_join_is_explained(server, join, mention):
    assert_refused(server.call("/api/sessions", join), 400, mention)


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner),
    max_leaves=4,
)


def test_no_json_makes_the_server_fail(server, person):
    @settings(derandomize=True, deadline=None, max_examples=60, database=None)
    @given(JSON, JSON)
    def check(first, second):
        number = person.current().ok()["number"]
        answer = {"number": number, "value": first, "seconds": second}
        assert server.call("/api/answers", answer, person.token).status < 500
        assert person.send(first, 0).status < 500
        assert server.call("/api/sessions", {"participant": first, "key": second}).status < 500

    check()


@pytest.mark.parametrize("token", [None, "guess", "é", "x" * 1000])
def test_every_private_route_needs_a_token(server, token):
    assert_refused(server.call("/api/step", token=token), 401)
    assert_refused(server.call("/api/answers", {"number": 0, "value": True}, token), 401)
    assert_refused(server.call("/api/stop", {}, token), 401)


def test_wrong_route_or_method_is_explained(server):
    assert_refused(server.call("/api/steps"), 404)
    assert_refused(server.call("/api/answers"), 405, "POST")
    assert_refused(server.call("/static/../tablet.py"), 404)


def test_body_limit_is_stated_and_fits_the_longest_ranking(server, person):
    longest = {"number": 0, "value": ["🤖" * MAX_TEXT] * MAX_RANKED}
    assert len(json.dumps(longest, ensure_ascii=False).encode()) < MAX_BODY
    assert_refused(server.call("/api/answers", b" " * (MAX_BODY + 1), person.token), 413, "256 KiB")


def test_replies_are_never_cached_and_pages_run_only_their_own_code(server, person):
    assert person.current().headers["Cache-Control"] == "no-store"
    assert server.call("/api/step").headers["Cache-Control"] == "no-store"
    page = server.call("/")
    assert page.headers["Content-Type"].startswith("text/html")
    assert "default-src 'self'" in page.headers["Content-Security-Policy"]
    assert "unsafe" not in page.headers["Content-Security-Policy"]


def test_malformed_http_leaves_no_token_or_traceback_in_the_log(server, person):
    with socket.create_connection(("127.0.0.1", server.port), timeout=60) as connection:
        connection.sendall(f"Authorization: Bearer {person.token}\r\n\r\n".encode())
        assert b" 400 " in connection.recv(100)
    assert person.current().ok() == person.step
    assert person.token not in server.output
    assert "Traceback" not in server.output


def test_flood_of_new_sessions_is_refused_and_resuming_is_not(serve):
    server = serve()
    early = server.join("early")
    nameless = {"participant": "", "key": "secret"}
    statuses = [server.call("/api/sessions", nameless).status for _ in range(NEW_SESSIONS)]
    assert statuses == [400] * (NEW_SESSIONS - 1) + [429]
    assert_refused(server.call("/api/sessions", nameless), 429, "try again in")
    assert server.call("/api/sessions", early.join).ok()["step"] == early.step
    assert early.answer()["number"] > 0


def test_limit_is_for_one_address_and_one_window():
    now = 0.0
    throttle = Throttle(lambda: now)
    for n in range(NEW_SESSIONS):
        throttle.check("classroom", Join(str(n), "key"))
    throttle.check("elsewhere", Join("late", "key"))
    with pytest.raises(Refusal) as refused:
        throttle.check("classroom", Join("late", "key"))
    assert refused.value.cause is Cause.TOO_MANY
    now = WINDOW
    throttle.check("classroom", Join("late", "key"))
