"""What the study node publishes for onlookers: beliefs, explanations, and the step to draw."""

from dataclasses import replace

from nav_msgs.msg import Path
from std_msgs.msg import Header

from pps_core.scene import Floor
from pps_core.study.messages import Step
from pps_core.study.runtime.engine import Change, Engine
from pps_core.study.runtime.robot import MOVING, Phase
from pps_interfaces import msg
from pps_ros import conversions, map_messages
from pps_ros.node import EVENTS, LATCHED, Node


class Broadcast:
    """The scene follows whoever waits for the moving robot, or else whoever answered last."""

    def __init__(self, node: Node, engine: Engine) -> None:
        self._engine, self._clock = engine, node.get_clock()
        self._beliefs = node.create_publisher(msg.Belief, "belief", EVENTS)
        self._explanations = node.create_publisher(msg.Explanation, "explanation", LATCHED)
        self._paths = node.create_publisher(Path, "explanation/path", LATCHED)
        self._floors = node.create_publisher(msg.Floor, "scene/floor", LATCHED)
        self._steps = node.create_publisher(msg.Step, "scene/step", LATCHED)

        first = next((name for name, task in engine.study.tasks.items() if task.layout), "")
        self._step = Step(0, "notice", engine.welcome().title, task=first)
        self._session: int | None = None  # whose step it is
        self._sent = Step(0, "")
        self.tick()

    def change(self, change: Change) -> None:
        step = change.step
        if change.assessment:
            self._beliefs.publish(conversions.belief_message(change))
        if step.kind == "demonstration":
            self._explanations.publish(conversions.explanation_message(change))
            if step.task:
                header = Header(stamp=self._clock.now().to_msg(), frame_id=map_messages.MAP)
                self._paths.publish(
                    map_messages.route_message(header, step.route)
                    if step.route
                    else map_messages.path_message(header, self._floor(step.task), step.frames)
                )
        with self._engine.lock:
            self._step, self._session = step, self._engine.writer.session_of(change.participant)

    def resume(self, step: Step) -> None:
        """After a restart, draw the first step that a tablet asks for."""
        if self._session is None:
            self._step = step

    def tick(self) -> None:
        step = self._shown()
        if not step.frames and not step.task:  # a survey or the like leaves the floor in place
            step = replace(step, task=self._sent.task)
        if step.task and step.task != self._sent.task:
            self._floors.publish(conversions.floor_message(step.task, self._floor(step.task)))
        if step != self._sent:
            self._steps.publish(conversions.step_message(step))
            self._sent = step

    def _shown(self) -> Step:
        engine, dispatcher = self._engine, self._engine.dispatcher
        with engine.lock:
            running = dispatcher.running
            if running and dispatcher.state(running.session) in MOVING:
                self._step, self._session = running.step, running.session
            if self._session is None:
                return self._step
            step = dispatcher.with_robot(self._session, self._step)
        if step.robot or not engine.robot:
            return step
        # A simulated robot may follow a demonstration on the screen, with nobody waiting for it.
        if running and (running.session, running.step.number) == (self._session, step.number):
            return replace(step, robot=engine.robot.status.performing)
        followed = self._sent.robot and replace(self._sent, robot="") == step
        return replace(step, robot=Phase.FINISHED) if followed else step

    def _floor(self, task: str) -> Floor:
        floor, robot = self._engine.floor(task), self._engine.robot
        return robot.place(floor) if robot else floor
