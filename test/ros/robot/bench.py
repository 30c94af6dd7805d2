"""The pilot and the base joined directly, on a clock of their own: no ROS, and no waiting."""

import math
from dataclasses import fields, replace

import yaml
from ros.workspace import REPOSITORY

from pps_core import Tutor
from pps_ros.driving.base import Base
from pps_ros.driving.pilot import Pilot
from pps_ros.driving.plan import GridCourse
from pps_ros.driving.settings import BaseSettings, Settings

FAULTS = {"slip": 0.05, "delay": 0.1, "odometry_noise": 0.02, "drop": 0.02, "localiser": True}


def configured(kind, name):
    """What a file of config/robots makes of `Settings` or `BaseSettings`."""
    text = (REPOSITORY / "config" / "robots" / f"{name}.yaml").read_text()
    values = yaml.safe_load(text)["/**"]["ros__parameters"]
    return kind(**{f.name: values[f.name] for f in fields(kind) if f.name in values})


def course_from(task, state, **placement):
    """The robot's own run from a state."""
    run, layout = Tutor(task, method="paper").rollout(int(state)), task.layout
    frames = [task.view.frame(state) for state in (*run.states, run.end)]
    return GridCourse.of(replace(layout.floor, **placement), layout.drivable, frames)


def miss(course, truth):
    """How far a pose is from the last waypoint: in cells, and in degrees if that has a heading."""
    last = course.waypoints[-1]
    error = course.pose(last).sees(truth)
    degrees = 0.0 if last.heading is None else abs(math.degrees(error.yaw))
    return math.hypot(error.x, error.y) / course.floor.cell, degrees


class Bench:
    def __init__(self, settings=None, base=None):
        self.settings, self.now, self.endings = settings or Settings(), 0.0, []
        self.base = Base(base or BaseSettings(), self.now)
        self.pilot = Pilot(self.settings, self.endings.append)
        self.trace = []  # of the last demonstration: (phase, command, true pose) at each tick
        self.wait(0.5)
        self.pilot.arm(self.now)

    def tick(self):
        period = 1 / self.settings.rate
        self.now += period
        odometry, fixes = self.base.advance(self.now)
        for reading in odometry:
            self.pilot.tracker.odometry(reading.stamp, reading.pose, reading.stamp)
        for reading in fixes:
            self.pilot.tracker.fix(reading.stamp, reading.pose)
        command = self.pilot.tick(self.now, period)
        if self.pilot.run and self.pilot.run.placing:
            self.base.place(self.pilot.run.placing)
        self.base.command(command, self.now)
        self.trace.append((self.pilot.phase, command, self.base.truth))

    def wait(self, seconds):
        for _ in range(round(seconds * self.settings.rate)):
            self.tick()

    def perform(self, course):
        """Returns why it ended."""
        self.trace = []
        self.pilot.start(course, self.now)
        while self.pilot.run:
            self.tick()
        return self.endings[-1].reason
