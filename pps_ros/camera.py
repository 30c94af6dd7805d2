"""The frame that RViz's camera follows, since a layout file cannot know where a floor lies.

The camera keeps its distance from that frame. To show more, the frame backs off along its gaze.
"""

import math
from dataclasses import dataclass

from geometry_msgs.msg import TransformStamped

from pps_core.scene import Floor, Place, Window
from pps_ros.map_messages import MAP, pose_message
from pps_ros.node import LATCHED, Node, TFMessage

FOCUS = "pps_focus"
DISTANCE, PITCH = 9.0, 1.05  # as in config/study.rviz
IN_VIEW = 14  # cells of 0.5 m across, at that distance
ACROSS, BELOW, ABOVE = 0.52, 0.34, 0.24  # tangents of the angles within which a window is held
CAPTION = 0.3  # and of the one at which a caption stands over it


@dataclass(frozen=True)
class Shot:
    """What the camera looks at on the floor, and from how far."""

    x: float
    y: float
    caption: Place
    distance: float = DISTANCE

    @property
    def unit(self) -> float:
        """The metres that look as large as a cell of 0.5 m does from the usual distance."""
        return 0.5 * self.distance / DISTANCE

    @classmethod
    def of_cells(cls, floor: Floor, start: Place | None) -> "Shot":
        """Centre on a small floor, or on a step's start."""
        large = max(floor.columns, floor.rows) > IN_VIEW
        middle = floor.to_map(floor.columns / 2 - 0.5, floor.rows / 2 - 0.5)
        x, y = start if large and start else middle
        return cls(x, y, (x, y + (min(floor.rows, IN_VIEW - 2) / 2 + 0.7) * floor.cell))

    @classmethod
    def holding(cls, window: Window) -> "Shot":
        """From a distance D, what lies n metres north is seen at n sin(p) / (D + n cos(p))."""
        west, south, east, north = window
        sin, cos = math.sin(PITCH), math.cos(PITCH)

        def northing(tangent: float) -> float:
            return tangent / (sin - tangent * cos)

        near, far = northing(-BELOW), northing(ABOVE)
        wide = (east - west) / 2 / ACROSS / (1 + near * cos)
        distance = max(DISTANCE, wide, (north - south) / (far - near))
        x, y = (west + east) / 2, (south + north - (near + far) * distance) / 2
        return cls(x, y, (x, y + northing(CAPTION) * distance), distance)


class Camera:
    def __init__(self, node: Node) -> None:
        self._transforms = TFMessage and node.create_publisher(TFMessage, "/tf_static", LATCHED)
        self._shot: Shot | None = None

    def take(self, shot: Shot) -> None:
        if not self._transforms or shot == self._shot:
            return
        self._shot, back = shot, shot.distance - DISTANCE
        focus = TransformStamped(child_frame_id=FOCUS)
        focus.header.frame_id = MAP
        place = focus.transform.translation
        place.x, place.y = float(shot.x), float(shot.y - back * math.cos(PITCH))
        place.z = back * math.sin(PITCH)
        focus.transform.rotation = pose_message(0, 0).orientation
        self._transforms.publish(TFMessage(transforms=[focus]))
