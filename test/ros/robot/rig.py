"""A driver and a simulated base as real processes, and what a test sees of them."""

import time

import numpy as np
from geometry_msgs.msg import PoseStamped, Twist
from rclpy.action import ActionClient
from ros.graph import until
from std_srvs.srv import SetBool, Trigger

from pps_core.scene import Floor, Pose
from pps_interfaces.action import Demonstrate
from pps_interfaces.msg import RobotStatus
from pps_ros import robot_messages as messages
from pps_ros.driving.geometry import STILL
from pps_ros.driving.plan import Course


def course(picture, *waypoints, **placement):
    """A course on a floor drawn with `.` and `#`, top row first."""
    drivable = np.array([[cell == "." for cell in row] for row in reversed(picture.split())])
    floor = Floor(drivable.shape[1], drivable.shape[0], **placement)
    return Course(floor, drivable, tuple(Pose(*w) for w in waypoints), (1.0,) * len(waypoints))


class Goal:
    """A goal that has been sent. `feedback` grows."""

    def __init__(self, client, goal):
        self.feedback = []
        reply = client.send_goal_async(goal, lambda message: self.feedback.append(message.feedback))
        until(reply.done)
        self.handle = reply.result()
        self.accepted = self.handle.accepted
        self.reply = self.handle.get_result_async() if self.accepted else None

    def result(self):
        until(self.reply.done)
        return self.reply.result().result


class Rig:
    """Watches the driver in `namespace`, and the base whose topics are under `base`."""

    def __init__(self, graph, namespace="/pps", base="/pps", kind=Twist, cmd_vel="cmd_vel"):
        self.graph, self.namespace, self.base = graph, namespace, base
        self.commands = []  # (steady time, Velocity)
        graph.node.create_subscription(kind, f"{base}/{cmd_vel}", self._on_command, 500)
        self.statuses = graph.listen(RobotStatus, f"{namespace}/robot_status")
        self.truths = graph.listen(PoseStamped, f"{base}/sim_robot/truth")
        self.client = ActionClient(graph.node, Demonstrate, f"{namespace}/demonstrate")

    def _on_command(self, message):
        self.commands.append((time.monotonic(), messages.from_twist(message)))

    @property
    def status(self):
        """The next status, which is thus newer than all that the test has done."""
        seen = len(self.statuses)
        until(lambda: len(self.statuses) > seen)
        return self.statuses[-1]

    @property
    def truth(self):
        return messages.from_pose(until(lambda: self.truths)[-1].pose)

    def ready(self):
        until(lambda: self.status.located and self.truths and self.client.server_is_ready())
        return self

    def arm(self, armed=True):
        reply = self.graph.call(SetBool, f"{self.namespace}/arm", data=armed)
        until(lambda: (self.status.phase != "disarmed") == armed)
        return reply

    def stop(self):
        return self.graph.call(Trigger, f"{self.namespace}/stop")

    def send(self, goal):
        return Goal(self.client, messages.to_goal(goal) if isinstance(goal, Course) else goal)

    def moving(self):
        """Wait until the base is told to move, and does."""
        seen, start = len(self.commands), self.truth
        until(lambda: len(self.commands) > seen and self.commands[-1][1] != STILL)
        until(lambda: self.truth != start)

    def stopped(self):
        """Wait until the last command is zero, and the base has come to rest."""
        until(lambda: self.commands[-1][1] == STILL)
        until(lambda: self.truths[-1].pose == self.truths[-5].pose)
