"""What one participant can see and do, and how arms fill, against the real server."""

import json
from collections import Counter
from dataclasses import fields

import pytest
from serving import assert_refused, call

from pps_core.study.messages import MAX_TEXT, Step

CONSOLE_ROUTES = {
    "/api/overview": None,
    "/api/addresses": None,
    "/api/report": None,
    "/api/export": {},
    "/api/robot/arm": {},
    **{
        f"/api/{action}": {"participant": "someone", "mark": "pilot"}
        for action in ("beliefs", "release", "mark", "skip", "withdraw")
    },
}


def test_another_key_is_refused_until_the_id_is_released(server, person):
    other = {"participant": person.participant, "key": "another tablet"}
    assert_refused(server.call("/api/sessions", other), 409, "release")
    person.answer()

    server.console.act("release", person.participant)
    assert_refused(person.current(), 401)
    assert server.join(**other).step == person.step
    assert_refused(person.send(person.step["number"], 0), 401)
    assert_refused(server.call("/api/sessions", person.join), 409)


def test_token_opens_only_its_own_session(server, person):
    """Even with the same key, as when two people share a tablet, and naming the other."""
    other = server.join("neighbour", person.join["key"])
    assert other.token != person.token
    forged = {"number": person.step["number"], "value": 0, "participant": person.participant}
    assert_refused(server.call("/api/answers", forged, other.token), 409)
    assert other.current().ok()["kind"] == "consent"
    assert person.current().ok() == person.step


@pytest.mark.parametrize("route", CONSOLE_ROUTES)
def test_participant_cannot_reach_the_console(server, person, route):
    body, console = CONSOLE_ROUTES[route], server.console
    assert_refused(server.call(route, body, console.token), 404)
    for token in None, person.token, console.token[:-1], "null":
        assert_refused(call(console.url, route, body, token), 401)


def test_only_listed_ids_are_admitted(serve, small, tmp_path):
    study = tmp_path / "study.yaml"
    study.write_text(f"{small.read_text()}admit: [007, Zoë]\n", encoding="utf-8")
    server = serve(study)
    for stranger in "7", "Zoe":
        join = {"participant": stranger, "key": "secret"}
        assert_refused(server.call("/api/sessions", join), 403, "list")
    server.join("007")
    server.join(" zoë ")
    assert list(server.console.members()) == ["007", "Zoë"]


def test_text_is_taken_up_to_its_stated_limit(server):
    person = server.join("writer")
    number = person.advance("survey")["number"]
    assert_refused(person.send(number, ["🤖" * (MAX_TEXT + 1)]), 400, str(MAX_TEXT))
    assert person.answer(["🤖" * MAX_TEXT])["number"] == number + 1


def test_withdrawal_and_declining_leave_no_trace_in_any_byte(serve, small):
    server = serve(small)
    people = [server.join(f"person-{n}-id", study_id=f"link-{n}-id") for n in range(6)]
    leaver, decliner, *stayers = people
    assert decliner.answer(False)["kind"] == "done"
    for person in leaver, *stayers:
        person.advance("survey")
        person.answer([f"secret of {person.participant} " * 70])
        person.advance("demonstration")

    def on_disk():
        return b"".join(path.read_bytes() for path in server.data.iterdir())

    assert b"secret of person-0-id" in on_disk()
    server.console.act("withdraw", leaver.participant)
    assert_refused(leaver.current(), 401)
    everything = on_disk() + server.output.encode()
    for trace in b"person-0-id", b"link-0-id", b"person-1-id", b"link-1-id":
        assert trace not in everything
    assert list(server.console.members()) == [person.participant for person in stayers]
    assert all(person.advance()["code"] == "FINISHED42" for person in stayers)


def test_no_reply_tells_the_arm_the_belief_or_the_right_answer(shared_server):
    server = shared_server("paper")
    hidden = {"arm", "belief", "comprehension", "correct", "score", "taught", "reason", "state"}
    hidden |= set(server.console.call("/api/overview").ok()["arms"])
    outlines = {}
    for person in server.join("blind-1"), server.join("blind-2"):
        steps = [person.step]
        while person.step["kind"] != "done":
            steps.append(person.answer())
        assert all(list(step) == [field.name for field in fields(Step)] for step in steps)
        floors = [server.call(f"/api/floors/{t}").ok() for t in {s["task"] for s in steps} - {""}]
        text = json.dumps([server.call("/api/study").ok(), steps, floors])
        assert not [word for word in hidden if f'"{word}"' in text]
        arm = server.console.members()[person.participant]["arm"]
        outlines[arm] = [(s["kind"], s["title"], s["text"], s["progress"]) for s in steps]
    first, second = outlines.values()
    assert first == second


def test_next_step_does_not_tell_a_right_answer_from_a_wrong_one(server):
    following = []
    for choice in range(3):
        person = server.join(f"chooses-{choice}")
        person.advance("question")
        following.append({**person.answer(choice), "frames": None})
    assert following == following[:1] * 3


def test_five_pilots_three_dropouts_and_30_completions_end_15_and_15(serve, small):
    server = serve(small)
    for n in range(5):
        server.join(f"pilot{n}").advance()
    for n in range(30):
        if n in (2, 13, 28):
            server.join(f"dropout{n}").advance("question")
        if n % 10 == 0:
            server.join(f"bot{n}", simulated=True).advance()
        server.join(f"person{n}").advance()
    members = [m for m in server.console.members().values() if m["role"] == "participant"]
    assert Counter(m["status"] for m in members) == {"done": 30, "dropout": 3}
    finished = Counter(m["arm"] for m in members if m["status"] == "done")
    assert finished == {"personalized": 15, "baseline": 15}
