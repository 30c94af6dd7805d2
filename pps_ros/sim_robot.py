"""The `sim_robot` node: a kinematic base. `cmd_vel` goes in; `odom` and TF come out."""

from geometry_msgs.msg import (
    PoseStamped,
    PoseWithCovarianceStamped,
    TransformStamped,
    Twist,
    TwistStamped,
)
from nav_msgs.msg import Odometry

from pps_ros import robot_messages as messages
from pps_ros.driving.base import FRAME, Base, BaseReport
from pps_ros.driving.geometry import Pose2D
from pps_ros.driving.settings import BaseSettings
from pps_ros.map_messages import MAP
from pps_ros.node import LATCHED, Node, TFMessage, run


class SimRobotNode(Node):
    def __init__(self) -> None:
        super().__init__("sim_robot")
        settings = messages.declare(self, BaseSettings)
        self._base = Base(settings, messages.clock(self))
        prefix = self.get_namespace()
        self._odom_frame = f"{prefix}/sim_odom".lstrip("/")
        self._base_frame = f"{prefix}/{FRAME}".lstrip("/")
        self._odometry = self.create_publisher(Odometry, "odom", 10)
        self._truth = self.create_publisher(PoseStamped, "sim_robot/truth", 10)
        self._transforms = TFMessage and self.create_publisher(TFMessage, "/tf", 10)
        if settings.localiser:
            self._fixes = self.create_publisher(PoseWithCovarianceStamped, "amcl_pose", LATCHED)
        kind = TwistStamped if settings.stamped else Twist
        self.create_subscription(kind, "cmd_vel", self._on_command, 1)
        self.create_subscription(PoseStamped, "sim_robot/place", self._on_place, 1)
        self.create_timer(1 / settings.rate, self._tick)

    def _on_command(self, message: Twist | TwistStamped) -> None:
        self._base.command(messages.from_twist(message), messages.clock(self))

    def _on_place(self, message: PoseStamped) -> None:
        if (pose := messages.from_pose(message.pose)).finite:
            self._base.place(pose)

    def _tick(self) -> None:
        now = messages.clock(self)
        odometry, fixes = self._base.advance(now)
        for reading in odometry:
            self._publish_odometry(reading)
        for reading in fixes:
            fix = PoseWithCovarianceStamped(header=messages.header(reading.stamp, MAP))
            fix.pose.pose = messages.to_pose(reading.pose)
            self._fixes.publish(fix)
        if self._truth.get_subscription_count():
            self._truth.publish(messages.in_map(self._base.truth, now))
        if self._transforms and self._transforms.get_subscription_count():
            believed = self._base.believed
            drift = self._base.truth.then(believed.sees(Pose2D()))
            transforms = [
                _transform(now, MAP, self._odom_frame, drift),
                _transform(now, self._odom_frame, self._base_frame, believed),
            ]
            self._transforms.publish(TFMessage(transforms=transforms))

    def _publish_odometry(self, reading: BaseReport) -> None:
        header = messages.header(reading.stamp, self._odom_frame)
        message = Odometry(header=header, child_frame_id=self._base_frame)
        message.pose.pose = messages.to_pose(reading.pose)
        message.twist.twist = messages.to_twist(reading.velocity)
        self._odometry.publish(message)


def _transform(at: float, parent: str, child: str, pose: Pose2D) -> TransformStamped:
    message = TransformStamped(header=messages.header(at, parent), child_frame_id=child)
    message.transform.translation.x, message.transform.translation.y = pose.x, pose.y
    message.transform.rotation = messages.to_pose(pose).orientation
    return message


def main() -> None:
    run(SimRobotNode)
