"""Starting and ending the nodes, and what they make of bad input."""

import math
import signal
import socket
from concurrent.futures import ThreadPoolExecutor

from rcl_interfaces.srv import DescribeParameters, ListParameters
from ros.graph import PATIENCE, until
from ros.lab import Lab, Viewer
from serving import call

from pps_interfaces import msg, srv


def refused(process):
    """The one line with which a node gives up."""
    assert process.wait(PATIENCE) == 1
    (line,) = process.output.splitlines()
    return line


def test_nodes_start_in_any_order_in_any_namespace_and_end_cleanly(graph):
    viewer = Viewer(graph, "/lab/b/markers")
    # Nobody publishes /clock, so any timer on simulated time would never fire.
    lab = Lab(graph, remap=["__ns:=/lab/b"], use_sim_time=True, patience=0.5)
    lab.start("scene", "tablet")
    away = call(lab.url, "/api/sessions", {"participant": "early", "key": "k"})
    assert away.status == 503 and "not responding" in away.json["error"]

    lab.start("study").ready()
    until(lambda: viewer.layer("floor"))
    assert lab.join("early").advance()["kind"] == "done"

    for name, node in lab.nodes.items():
        names = graph.call(ListParameters, f"/lab/b/{name}/list_parameters").result.names
        own = set(names) - {"use_sim_time", "start_type_description_service"}
        reply = graph.call(DescribeParameters, f"/lab/b/{name}/describe_parameters", names=[*own])
        assert own and all(descriptor.description for descriptor in reply.descriptors)
        node.send_signal(signal.SIGTERM)
        assert node.end(signal.SIGINT) == 0
        assert "Traceback" not in node.output


def test_mistake_at_the_start_is_one_line_that_names_it(graph, tmp_path):
    (tmp_path / "bad.yaml").write_text("title: [")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        cases = {
            "is in use": graph.start("tablet", port=taken.getsockname()[1]),
            "parameter port: expected a whole number": graph.start("tablet", port="eighty"),
            "parameter step_time": graph.start("scene", step_time=-1),
            "did you mean 'sim'": graph.start("study", robot="simu"),
            "bad.yaml": graph.start("study", study="bad.yaml"),
        }
        for expected, process in cases.items():
            assert expected in refused(process)


def test_refusals_reach_the_tablet_as_they_do_without_ros(graph, serve):
    lab = Lab(graph).start("study", "tablet")
    server = serve(lab.options["study"])

    def replies(url):
        session = call(url, "/api/sessions", {"participant": "Zoë 机器人", "key": "a"}).ok()
        requests = [
            ("/api/study", None),
            ("/api/floors/practice", None),
            ("/api/floors/nothing", None),
            ("/api/sessions", {"participant": "Zoë 机器人", "key": "b"}),
            ("/api/sessions", {"participant": " ", "key": "b"}),
            ("/api/answers", {"number": 1, "value": 99}),
            ("/api/answers", {"number": 1, "value": True}),
            ("/api/answers", {"number": 1, "value": ["1"]}),
            ("/api/answers", {"number": 7, "value": 1}),
            ("/api/answers", {"number": 1, "value": 1, "seconds": 0}),
            ("/api/answers", {"number": 1, "value": 1}),
            ("/api/answers", {"number": 1, "value": 0}),
            ("/api/answers", {"number": 2, "value": 0}),
            ("/api/step", None),
            ("/api/stop", {}),
        ]
        sent = [call(url, route, body, session["token"]) for route, body in requests]
        sent.append(call(url, "/api/step", token="stranger"))
        return [(reply.status, reply.json) for reply in sent]

    through_ros = replies(lab.ready().url)
    assert through_ros == replies(server.url)
    assert {status for status, _ in through_ros} == {200, 400, 401, 404, 409}


def test_each_of_many_people_gets_only_their_own_steps(graph):
    lab = Lab(graph).start("study", "tablet").ready()
    steps = lab.steps()

    def take_part(name):
        person = lab.join(name)
        while person.step["kind"] != "done":
            number = person.step["number"]
            assert person.answer()["number"] == number + 1
            assert person.step == person.current().ok()
        return person.token

    with ThreadPoolExecutor(8) as pool:
        tokens = list(pool.map(take_part, map(str, range(24))))
    until(lambda: sum(progress.step.kind == "done" for progress in steps) >= 24)
    assert not any(token in str(steps) for token in tokens)


def test_bad_messages_are_refused_and_kill_no_node(graph):
    lab = Lab(graph).start("study", "tablet").ready()
    steps = lab.steps()
    session = graph.call(srv.StartSession, "start_session", participant="a", key="k")
    assert graph.call(srv.StartSession, "start_session").refusal.cause == msg.Refusal.INVALID
    assert graph.call(srv.GetStep, "get_step").refusal.cause == msg.Refusal.UNKNOWN_TOKEN

    answers = graph.publisher(msg.Answer, "answers")
    valid = {"token": session.token, "number": 1}
    for cause, answer in [
        (msg.Refusal.UNKNOWN_TOKEN, msg.Answer(id="empty")),
        (msg.Refusal.INVALID, msg.Answer(id="type", type=9, **valid)),
        (msg.Refusal.INVALID, msg.Answer(id="index", index=-(2**63), **valid)),
        (msg.Refusal.INVALID, msg.Answer(id="seconds", seconds=math.nan, **valid)),
        (msg.Refusal.CONFLICT, msg.Answer(id="number", token=session.token, number=2**63 - 1)),
    ]:

        def reply(answer=answer):
            answers.publish(answer)
            return [progress for progress in steps if progress.answer_id == answer.id]

        assert until(reply)[0].refusal.cause == cause

    stray = graph.node.create_publisher(msg.Progress, "steps", 10)
    until(lambda: stray.get_subscription_count() == 2)
    stray.publish(msg.Progress(answer_id="nobody's", refusal=msg.Refusal(cause=1)))
    assert graph.call(srv.GetStep, "get_step", token=session.token).step == session.step
    assert lab.join("b").advance()["kind"] == "done"
