"""A driver and a simulated base as real processes, and what a test sees of them."""

import math
import time

import numpy as np
from geometry_msgs.msg import PoseStamped, PoseWithCovarianceStamped, Twist
from rclpy.action import ActionClient
from ros.graph import until
from sensor_msgs.msg import LaserScan
from std_srvs.srv import SetBool, Trigger

from pps_core.maps import lines
from pps_core.scene import Floor, Pose
from pps_interfaces.action import Demonstrate
from pps_interfaces.msg import Heartbeat, RobotStatus
from pps_ros import robot_messages as messages
from pps_ros.driving.geometry import STILL, Pose2D
from pps_ros.driving.plan import GridCourse
from pps_ros.driving.trip import RouteCourse

REAL = ["robots/real.yaml"]
# A loaded machine must not trip one watchdog while another is under test.
PATIENT = {"pose_timeout": 2.0, "scan_timeout": 2.0, "study_timeout": 2.0, "announce": 0.2}


def course(picture, *waypoints, **placement):
    """A course on a floor drawn with `.` and `#`, top row first."""
    drivable = np.array([[cell == "." for cell in row] for row in reversed(picture.split())])
    floor = Floor(drivable.shape[1], drivable.shape[0], **placement)
    return GridCourse(floor, drivable, tuple(Pose(*w) for w in waypoints), (1.0,) * len(waypoints))


def trip(*corners, walls=(), paces=None):
    """A route through `corners` on a floor from (-2, -2) to (10, 8). Walls are in metres too."""
    floor = Floor(120, 100, cell=0.1, x=-2.0, y=-2.0)
    drivable = np.ones((floor.rows, floor.columns), dtype=bool)
    for wall in walls:
        west, south, east, north = (round(10 * (side + 2)) for side in wall)
        drivable[south:north, west:east] = False
    route = lines.divided(np.array(corners, dtype=float), 0.15)
    return RouteCourse(floor, drivable, route, paces(route) if paces else np.ones(len(route)))


class Goal:
    """A goal that has been sent. `feedback` grows."""

    def __init__(self, executor, client, goal):
        self.feedback, self._executor = [], executor
        reply = self._ask(client.send_goal_async, goal, self._on_feedback)
        until(reply.done)
        self._handle = reply.result()
        self.accepted = self._handle.accepted
        self.reply = self._ask(self._handle.get_result_async) if self.accepted else None

    def _ask(self, request, *arguments):
        """An action client loses a reply that comes while another thread is still asking."""
        replies = []
        self._executor.create_task(lambda: replies.append(request(*arguments)))
        return until(lambda: replies)[0]

    def _on_feedback(self, message):
        self.feedback.append(message.feedback)

    def cancel(self):
        self._ask(self._handle.cancel_goal_async)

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
        before = self.status.armed_at
        reply = self.graph.call(SetBool, f"{self.namespace}/arm", data=armed)
        until(lambda: self.status.armed_at != before if armed else self.status.reason)
        return reply

    def stop(self):
        return self.graph.call(Trigger, f"{self.namespace}/stop")

    def send(self, goal):
        goal = messages.to_goal(goal) if isinstance(goal, GridCourse | RouteCourse) else goal
        return Goal(self.graph.executor, self.client, goal)

    def moving(self):
        """Wait until the base is told to move, and does."""
        seen, start = len(self.commands), self.truth
        until(lambda: len(self.commands) > seen and self.commands[-1][1] != STILL)
        until(lambda: self.truth != start)

    def stopped(self):
        """Wait until the last command is zero, and the base has come to rest."""
        until(lambda: self.commands[-1][1] == STILL)
        seen = len(self.truths)
        until(lambda: len(self.truths) > seen + 5 and self.truths[-1].pose == self.truths[-5].pose)

    def stays_still(self, reports=20):
        """For so many of the driver's reports. Two of them are as long as its notice."""
        commands, statuses, place = len(self.commands), len(self.statuses), self.truth
        until(lambda: len(self.statuses) > statuses + reports)
        assert {status.phase for status in self.statuses[statuses:]} <= {"disarmed", "idle"}
        # From the command that stopped it on, so there is at least one.
        assert {velocity for _, velocity in self.commands[commands - 1 :]} == {STILL}
        assert self.truth == place


class RealRig(Rig):
    """robot:=real, with the simulated base on a real robot's topics.

    The test plays the laser by setting `ranges`, and the study by setting `beat`.
    """

    def __init__(self, graph, **options):
        super().__init__(graph, base="", **options)
        self.ranges = self.beat = None
        node = graph.node
        self._scans = node.create_publisher(LaserScan, "/scan", 1)
        self._beats = node.create_publisher(Heartbeat, "heartbeat", 1)
        self._places = node.create_publisher(PoseStamped, "/sim_robot/place", 1)
        self._fixes = node.create_publisher(PoseWithCovarianceStamped, "/amcl_pose", 1)
        self._by_hand = node.create_publisher(PoseWithCovarianceStamped, "/initialpose", 1)
        node.create_timer(0.1, self._play)

    def start(self, *profiles, base=(), env=None, **driver):
        base = {"remap": ["__ns:=/"], "rate": 25.0, "env": env, **dict(base)}
        config = REAL + [f"robots/{name}.yaml" for name in profiles]
        self.options = {"config": config, "env": env, **PATIENT, **driver}
        self.base_process = self.graph.start("sim_robot", **base)
        self.driver = self.graph.start("driver", **self.options)
        self.ready()
        publishers = self._places, self._fixes, self._by_hand
        until(lambda: all(publisher.get_subscription_count() for publisher in publishers))
        self.commands_before_use = len(self.commands)
        return self

    def reset(self):
        """Armed, at the origin, with a laser that sees nothing."""
        self.ranges = [math.inf] * 4
        if self.beat is not None:  # a study that falls silent would disarm it
            self.beat = Heartbeat(study=self.beat.study)
        self.stop()
        self.stopped()
        self.carry(Pose2D())
        until(lambda: self.graph.call(SetBool, "arm", data=True).success)  # the scan has come
        self.arm()

    def carry(self, pose):
        """Put the robot down elsewhere, and tell the driver so."""

        def there():
            self.place(pose)
            self.localise(pose, by_hand=True)
            errors = map(pose.sees, [messages.from_pose(self.status.pose.pose), self.truth])
            return all(abs(e.x) + abs(e.y) + abs(e.yaw) < 1e-6 for e in errors)

        until(lambda: there() and there())

    def place(self, pose):
        self._places.publish(messages.in_map(pose, 0.0))

    def localise(self, pose, by_hand=False):
        message = PoseWithCovarianceStamped(header=messages.header(time.time(), "map"))
        message.pose.pose = messages.to_pose(pose)
        (self._by_hand if by_hand else self._fixes).publish(message)

    def _play(self):
        if (beat := self.beat) is not None:
            self._beats.publish(beat)
        if (ranges := self.ranges) is not None:
            scan = LaserScan(angle_increment=math.pi / 2, range_min=0.1, ranges=ranges)
            scan.header = messages.header(time.time(), "laser")
            self._scans.publish(scan)
