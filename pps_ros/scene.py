"""The `scene` node: draws for RViz what one participant's tablet shows, and nothing more."""

import math
import textwrap
import time
from collections.abc import Iterable
from dataclasses import dataclass

from nav_msgs.msg import OccupancyGrid
from std_msgs.msg import Header
from visualization_msgs.msg import Marker, MarkerArray

from pps_core.scene import Floor, Frame, Moment
from pps_core.study.messages import Step
from pps_core.study.runtime.robot import MOVING, Phase
from pps_interfaces import msg
from pps_ros import closeups, conversions, map_messages, route_markers
from pps_ros.camera import Camera, Shot
from pps_ros.markers import ALERT, GREY, INK, Painter, Stance
from pps_ros.node import LATCHED, Node, run

PERIOD = 0.1  # seconds between drawings while something moves
STALE = 2.0  # seconds after which the robot's last pose is no longer drawn
NO_FLOOR = Floor(columns=1, rows=1)
NOTICES: dict[str, str] = {
    Phase.ANNOUNCING: "The robot is about to move.",
    Phase.TRAVELLING: "The robot is going to its start. This is not a demonstration.",
}


@dataclass(frozen=True)
class MarkerState:
    """All that the markers depend on, so that an equal one need not be drawn again."""

    step: Step
    frame: int = 0  # the index of the frame that the demonstration has reached
    robot: Stance | None = None  # the task's robot
    base: Stance | None = None  # the real or simulated base, while it is not demonstrating
    notice: str = ""
    moment: Moment | None = None  # of the step's close-up


class Backdrop:
    """All that stays the same during a step. It is drawn once, since a large site has much."""

    def __init__(self, floor: Floor, step: Step, start: Stance | None) -> None:
        self.floor, self.step = floor, step
        if step.closeup:
            self.shot = Shot.holding(step.closeup.window)
        elif floor.radius or step.window:
            self.shot = Shot.holding(route_markers.window_of(floor, step))
        else:
            self.shot = Shot.of_cells(floor, start and start[:2])
        self.painter = painter = Painter(floor, self.shot.unit if floor.radius else None)
        self.layers: dict[str, Iterable[Marker]] = {}
        if not step.task or step.closeup:
            return
        self.layers["floor"] = [*painter.ground(), *painter.zone_names(step.marks)]
        self.layers["marks"] = list(painter.marks(step.marks))
        if floor.radius:
            self.layers |= route_markers.layers(painter, step)
        elif step.kind == "demonstration":
            self.layers["path"] = list(painter.path(step.frames))
        elif start and step.kind == "question":
            self.layers["question"] = [painter.highlight(start)]


class SceneNode(Node):
    def __init__(self) -> None:
        super().__init__("scene")
        self._step_time = self.parameter(
            "step_time", 0.7, "Seconds for each step of an on-screen demonstration.", low=0.01
        )
        self._markers = self.create_publisher(MarkerArray, "markers", LATCHED)
        self._map = self.create_publisher(OccupancyGrid, "map", LATCHED)
        self._camera = Camera(self)
        self._task, self._floor = "", NO_FLOOR
        self._backdrop: Backdrop | None = None
        self._step: Step | None = None
        self._step_at = 0.0
        self._reached = 0  # the frame that the base has come to
        self._status, self._status_at = msg.RobotStatus(), -math.inf
        self._drawn: MarkerState | None = None
        self.create_subscription(msg.Floor, "scene/floor", self._on_floor, LATCHED)
        self.create_subscription(msg.Step, "scene/step", self._on_step, LATCHED)
        self.create_subscription(msg.RobotStatus, "robot_status", self._on_status, 1)
        self.every(PERIOD, self._draw)

    def _on_floor(self, message: msg.Floor) -> None:
        floor = conversions.read_floor(message)
        self._task, self._floor, self._drawn = message.task, floor, None
        self._map.publish(map_messages.map_message(self._header(), floor))

    def _on_step(self, message: msg.Step) -> None:
        step = conversions.read_step(message)
        if not step.task and (self._task or self._step is None):
            self._task = ""
            self._map.publish(map_messages.map_message(self._header(), NO_FLOOR))
        self._step, self._step_at, self._reached = step, time.monotonic(), 0

    def _on_status(self, status: msg.RobotStatus) -> None:
        self._status, self._status_at = status, time.monotonic()

    def _draw(self) -> None:
        step = self._step
        if step is None or step.task != self._task:  # its floor is on the way
            return
        state = self._state(step)
        if state == self._drawn:
            return
        self._drawn = state
        header = Header(frame_id=map_messages.MAP)  # time 0: the latest, whichever clock RViz uses
        markers = [Marker(header=header, action=Marker.DELETEALL)]
        for name, layer in self._layers(state).items():
            for number, marker in enumerate(layer):
                marker.header, marker.ns, marker.id = header, name, number
                markers.append(marker)
        self._markers.publish(MarkerArray(markers=markers))

    def _state(self, step: Step) -> MarkerState:
        if step.closeup:
            now = closeups.played(step.closeup, time.monotonic() - self._step_at)
            return MarkerState(step, moment=now)
        if not step.task:
            return MarkerState(step, self._on_screen(step)[0] if step.frames else 0)
        if self._floor.radius and step.kind in ("route", "question", "select"):
            return MarkerState(step)  # a base that is still driving would show what it keeps out of
        base, phase = None, ""
        if time.monotonic() - self._status_at < STALE:
            phase = self._status.phase
            x, y, yaw = map_messages.read_pose(self._status.pose.pose)
            if self._status.located and math.isfinite(x + y + yaw):
                base = round(x, 3), round(y, 3), round(yaw, 2)
        notice = NOTICES.get(phase, "")
        if step.route and step.kind == "demonstration":
            if base and step.robot in MOVING and phase == Phase.DEMONSTRATING:
                return MarkerState(step, robot=base)
            if step.robot == Phase.FINISHED:
                return MarkerState(step, robot=route_markers.played(step, math.inf))
            waits = step.busy or step.robot in MOVING
            seconds = 0 if waits else time.monotonic() - self._step_at
            return MarkerState(step, 0, route_markers.played(step, seconds), base, notice)
        if not step.frames or step.frames[0].robot is None:
            return MarkerState(step, base=base, notice=notice)
        places = [self._place(frame) for frame in step.frames]
        if base and step.robot in MOVING and phase == Phase.DEMONSTRATING:
            ahead = min(self._reached + 1, len(places) - 1)
            if math.dist(base[:2], places[ahead][:2]) < self._floor.cell / 3:
                self._reached = ahead
            return MarkerState(step, self._reached, robot=base)
        if step.robot == Phase.FINISHED:
            return MarkerState(step, len(places) - 1, robot=base or places[-1])
        if step.busy or step.robot in MOVING:
            return MarkerState(step, 0, places[0], base, notice)
        index, share = self._on_screen(step)
        robot = _between(places[index], places[index + 1], share) if share else places[index]
        return MarkerState(step, index, robot, base, notice)

    def _on_screen(self, step: Step) -> tuple[int, float]:
        """The frame that an animation has reached, and its share of the way to the next."""
        steps = min((time.monotonic() - self._step_at) / self._step_time, len(step.frames) - 1)
        return int(steps), steps % 1

    def _place(self, frame: Frame) -> Stance:
        floor, robot = self._floor, frame.robot
        if robot is None:
            raise ValueError("some frames of a step have a robot, and others none")
        yaw = None if robot.heading is None else floor.yaw + math.radians(robot.heading)
        return *floor.to_map(robot.column, robot.row), yaw

    def _layers(self, state: MarkerState) -> dict[str, Iterable[Marker]]:
        step = state.step
        frame = step.frames[state.frame] if step.frames else Frame()
        if state.moment:
            frame = Frame(caption=state.moment.caption)
        floor, backdrop = self._floor if step.task else NO_FLOOR, self._backdrop
        if backdrop is None or backdrop.step is not step or backdrop.floor is not floor:
            start = self._place(step.frames[0]) if state.robot and not step.route else None
            backdrop = self._backdrop = Backdrop(floor, step, start)
        self._camera.take(backdrop.shot)
        painter, top = backdrop.painter, backdrop.shot.caption
        lines = [state.notice] if state.notice else [step.title, frame.caption]
        caption = "\n".join(textwrap.fill(line, 44) for line in lines if line) or "..."
        colour = ALERT if state.notice else INK
        layers = backdrop.layers | {"caption": [painter.text(caption, top, 0.55, colour, 1.2)]}
        if step.task:
            layers["objects"] = [marker for item in frame.items for marker in painter.item(item)]
        if step.closeup and state.moment:
            layers |= closeups.layers(painter, step.closeup, state.moment)
        if state.robot:
            layers["robot"] = painter.robot(state.robot)
        if state.base:
            layers["base"] = painter.robot(state.base, GREY)
        return layers

    def _header(self) -> Header:
        return Header(stamp=self.get_clock().now().to_msg(), frame_id=map_messages.MAP)


def _between(start: Stance, end: Stance, share: float) -> Stance:
    x, y = (a + share * (b - a) for a, b in zip(start[:2], end[:2], strict=True))
    if start[2] is None or end[2] is None:
        return x, y, None
    return x, y, start[2] + share * math.remainder(end[2] - start[2], math.tau)


def main() -> None:
    run(SceneNode)
