"""A study's nodes, started as the launch file starts them."""

import re
import signal
from urllib.parse import urlsplit

from ros.graph import until
from serving import Console, Person, call
from visualization_msgs.msg import Marker, MarkerArray

from pps_interfaces.msg import Answer, Progress
from pps_ros.node import LATCHED

SHORT = """
format: 1
title: A short study
delivery: {delivery}
horizon: 4
arms: {{only: {{method: paper}}}}
tasks: {{practice: training}}
steps:
  - quizzes: {{task: practice, count: 1, size: {questions}}}
  - demonstrations: {{task: practice, count: 2}}
"""


def short_study(folder, delivery="screen", questions=2):
    path = folder / "short.yaml"
    path.write_text(SHORT.format(delivery=delivery, questions=questions))
    return path


def printed(process, pattern):
    """Wait for a node to print something, and return the first group of the match."""
    until(lambda: re.search(pattern, process.output) or process.poll() is not None)
    assert process.poll() is None, process.output
    return re.search(pattern, process.output)[1]


class Lab:
    """`nodes` holds each one's latest process. All get the same `options` of `Graph.start`."""

    def __init__(self, graph, study=None, robot="none", **options):
        self.graph, self.nodes = graph, {}
        self.data = graph.folder / "data"
        self.options = {
            "study": study or short_study(graph.folder),
            "data": self.data,
            "robot": robot,
            "port": 0,
            "config": [] if robot == "none" else [f"robots/{robot}.yaml"],
            **options,
        }

    def start(self, *names):
        for name in names:
            self.nodes[name] = self.graph.start(name, **self.options)
        if "tablet" in names:
            self.url = printed(self.nodes["tablet"], r"Study: +(\S+)")
            self.options["port"] = urlsplit(self.url).port
        return self

    def ready(self):
        until(lambda: self.console and call(self.url, "/api/study").status == 200)
        return self

    def steps(self):
        """A list that grows by each message on `steps`, once the study has found this listener."""
        steps, answers = (
            self.graph.listen(Progress, "steps"),
            self.graph.publisher(Answer, "answers"),
        )
        until(lambda: answers.publish(Answer(id="is anyone there?")) or steps)
        return steps

    def crash(self, name):
        self.nodes[name].end(signal.SIGKILL)
        self.start(name)

    @property
    def console(self):
        return Console(printed(self.nodes["study"], r"Console: +(\S+)"))

    def join(self, participant):
        return Person(self.url, participant)


class Viewer:
    """Subscribes to the markers as RViz does."""

    def __init__(self, graph, topic="markers"):
        self.arrays = graph.listen(MarkerArray, topic, LATCHED)

    def layer(self, name):
        """The markers that are now drawn in one namespace."""
        markers = self.arrays[-1].markers if self.arrays else []
        return [marker for marker in markers if marker.ns == name and marker.action == Marker.ADD]

    def place(self, name):
        position = until(lambda: self.layer(name))[0].pose.position
        return position.x, position.y
