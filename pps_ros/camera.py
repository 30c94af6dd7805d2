"""The frame that RViz's camera follows, since a layout file cannot know where a floor lies."""

from geometry_msgs.msg import TransformStamped

from pps_ros.conversions import MAP, pose_message
from pps_ros.markers import Painter, Place
from pps_ros.node import LATCHED, Node

try:
    from tf2_msgs.msg import TFMessage
except ImportError:  # the ROS wheels have neither tf2 nor RViz
    TFMessage = None

FOCUS = "pps_focus"
IN_VIEW = 14  # cells across, as config/study.rviz shows them


class Camera:
    def __init__(self, node: Node) -> None:
        self._transforms = TFMessage and node.create_publisher(TFMessage, "/tf_static", LATCHED)
        self._focus: tuple[float, float] | None = None

    def look(self, painter: Painter, start: Place | None) -> tuple[float, float]:
        """Centre on a small floor, or on a step's start. Return the place for a caption."""
        floor = painter.floor
        large = max(floor.columns, floor.rows) > IN_VIEW
        x, y = start[:2] if large and start else painter.centre
        if self._transforms and (x, y) != self._focus:
            self._focus = x, y
            focus = TransformStamped(child_frame_id=FOCUS)
            focus.header.frame_id = MAP
            focus.transform.translation.x, focus.transform.translation.y = float(x), float(y)
            focus.transform.rotation = pose_message(x, y).orientation
            self._transforms.publish(TFMessage(transforms=[focus]))
        return x, y + (min(floor.rows, IN_VIEW - 2) / 2 + 0.7) * floor.cell
