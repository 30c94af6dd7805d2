"""A participant in a study whose demonstrations a real robot performs."""

import threading
from contextlib import suppress

import numpy as np
from ros.graph import until

from pps_core import load_task
from pps_core.scene import Pose, steps_from
from pps_core.study.analysis import dataset
from pps_ros.driving.geometry import Pose2D

STUDY = """
format: 1
title: With a robot
delivery: robot
on_abort: {on_abort}
horizon: 2
arms: {{only: {{method: paper}}}}
tasks: {{practice: navigation}}
steps:
  - quizzes: {{task: practice, count: 1, size: 1}}
  - demonstrations: {{task: practice, count: {count}}}
"""
PLACEMENT = {"floor_cell": 0.4, "floor_x": 1.0, "floor_y": -2.0, "floor_yaw": 0.5}
BRISK = {"max_speed": 0.4, "max_turn": 2.0, "max_turn_acceleration": 6.0, "pause": 0.2}
LAYOUT = load_task("navigation").layout


def study_file(folder, on_abort, count=1):
    path = folder / "robot.yaml"
    path.write_text(STUDY.format(on_abort=on_abort, count=count))
    return path


class Visit:
    """Polls as the page does, while `polling`."""

    def __init__(self, lab, name):
        self.lab, self.person = lab, lab.join(name)
        self.person.advance("demonstration")
        self.step, self.polling, self._over = self.person.step, True, threading.Event()
        threading.Thread(target=self._poll, daemon=True).start()

    def leave(self):
        self._over.set()

    def sees(self, state):
        until(lambda: self.step["robot"] == state)

    def pose(self, frame):
        """Where a frame of the current step lies in the lab."""
        return in_lab(Pose(**self.person.step["frames"][frame]["robot"]))

    def far_away(self):
        """A free cell from which the journey to the start takes many seconds."""
        start = self.person.step["frames"][0]["robot"]
        steps = steps_from(LAYOUT.drivable, start["column"], start["row"])
        row, column = np.argwhere(steps == steps[np.isfinite(steps)].max())[0]
        return in_lab(Pose(int(column), int(row), 0))

    @property
    def record(self):
        everyone = dataset.read(self.lab.data).sessions
        return next(r for r in everyone if r.member.participant == self.person.participant)

    @property
    def aborts(self):
        return [event.detail for event in self.record.events if event.kind == "aborted"]

    def _poll(self):
        while not self._over.wait(0.2):
            with suppress(OSError):
                if self.polling and (reply := self.person.current()).status == 200:
                    self.step = reply.json


def in_lab(place):
    cell, *corner = PLACEMENT.values()
    middle = (place.column + 0.5) * cell, (place.row + 0.5) * cell
    return Pose2D(*corner).then(Pose2D(*middle, np.radians(place.heading)))
