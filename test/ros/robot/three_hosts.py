"""Robot, study and tablet on three hosts, each cut off in turn. test_hosts.py runs this."""

import os
import sys
from pathlib import Path

from ros import workspace

workspace.activate()

from hosts import ON_A_NETWORK, Network  # noqa: E402
from ros.graph import Graph, until  # noqa: E402
from ros.lab import Lab  # noqa: E402
from ros.robot.rig import RealRig  # noqa: E402
from ros.robot.visit import BRISK, PLACEMENT, Visit, study_file  # noqa: E402

# For each host that is cut off: why the driver stops, and why the study logs an abort.
CUTS = {
    "robot": ("study lost", "robot offline"),
    "study": ("study lost", "robot offline"),
    "tablet": ("tablet lost", "tablet lost"),
}


def scenario(network, graph):
    """This thread is on the tablet's host, as its browser. The probe is on the robot's."""
    study = study_file(graph.folder, "screen", count=len(CUTS))
    lab = Lab(graph, study, robot="real", env=ON_A_NETWORK, patience=1.0, **PLACEMENT)
    with network.on("study"):
        lab.start("study")
    lab.start("tablet")
    with network.on("robot"):
        rig = RealRig(graph).start(env=ON_A_NETWORK, **BRISK)

    def console(route, body=None):
        with network.on("study"):
            return lab.console.call(route, body).ok()

    lab.ready()
    visit = Visit(lab, "007")
    person = visit.person
    for count, (host, (stopped_for, logged)) in enumerate(CUTS.items(), 1):
        until(lambda: console("/api/overview")["robot"]["phase"] == "disarmed")
        rig.carry(visit.far_away())
        visit.sees("stopped")
        console("/api/robot/arm", {})
        rig.moving()
        number = person.step["number"]
        with network.cut(host):
            rig.stopped()
            until(lambda: rig.status.reason)
            assert rig.status.reason == stopped_for
            until(lambda count=count: len(visit.aborts) == count)
            # The study may blame either of the two that it cannot hear.
            assert visit.aborts[-1] in (logged, "tablet lost" if host == "study" else logged)
            if host != "robot":  # an answer given meanwhile is not confirmed, nor lost
                assert person.send(number, True).status == 503
            else:
                until(lambda number=number: person.send(number, True).status == 200)
        until(lambda number=number: visit.record.turns[number - 1].reply)
        person.step = until(lambda: (reply := person.current()).status == 200 and reply.json)
        assert person.step["number"] == number + 1 and rig.status.phase == "disarmed"

    question, *shown, done = visit.record.turns
    assert question.reply.value == person.confirmed[1] and done.step.kind == "done"
    assert [turn.reply.delivery for turn in shown] == ["screen after abort"] * len(CUTS)
    visit.leave()


def main():
    os.environ.update(ON_A_NETWORK)
    network = Network(*CUTS)
    with network.on("robot"), Graph(Path(sys.argv[1])) as graph, network.on("tablet"):
        scenario(network, graph)


if __name__ == "__main__":
    main()
