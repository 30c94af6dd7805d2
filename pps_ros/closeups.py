"""A close-up of the robot and a person as a message, and as RViz markers."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

from geometry_msgs.msg import Vector3
from visualization_msgs.msg import Marker

from pps_core.scene import (
    PERSON_COLOUR,
    PERSON_RADIUS,
    ROBOT_COLOUR,
    SHAPE_COLOURS,
    CloseUp,
    Moment,
    Place,
    Shape,
    Spot,
)
from pps_interfaces import msg
from pps_ros.field_copy import to_message
from pps_ros.map_messages import points_message, pose_message, read_points
from pps_ros.markers import INK, WHITE, Painter

TALL = 1.2  # metres, of a person: low enough to leave the robot in view
LEAD_IN, PAUSE = 1.0, 2.0  # seconds on an animation's first moment, and on its last


def message(scene: CloseUp) -> msg.CloseUp:
    moments = [
        to_message(msg.Moment, m, person=points_message([m.person] if m.person else []))
        for m in scene.moments
    ]
    return msg.CloseUp(
        window=[float(side) for side in scene.window],
        body=points_message(scene.body),
        moments=moments,
        shapes=[to_message(msg.Shape, s, corners=points_message(s.corners)) for s in scene.shapes],
        spots=[to_message(msg.Spot, spot) for spot in scene.spots],
        arrow=points_message(scene.arrow),
    )


def read(scene: msg.CloseUp) -> CloseUp:
    west, south, east, north = map(float, scene.window)
    moments = tuple(
        Moment(m.seconds, m.x, m.y, m.yaw, next(iter(read_points(m.person)), None), m.caption)
        for m in scene.moments
    )
    return CloseUp(
        (west, south, east, north),
        read_points(scene.body),
        moments or (Moment(0.0),),
        tuple(Shape(s.kind, s.label, read_points(s.corners), s.carried) for s in scene.shapes),
        tuple(Spot(s.label, s.x, s.y) for s in scene.spots),
        read_points(scene.arrow),
    )


def played(scene: CloseUp, seconds: float) -> Moment:
    """RViz has no button to replay an animation, so it plays over and over."""
    return scene.at(max(seconds % (LEAD_IN + scene.moments[-1].seconds + PAUSE) - LEAD_IN, 0))


def layers(painter: Painter, scene: CloseUp, now: Moment) -> dict[str, list[Marker]]:
    """About the origin of the `map` frame, in metres whatever the painter's unit."""
    front = max((x for x, _ in scene.body), default=0.0)
    nose = (0.8 * front, 0.0), (0.2 * front, 0.3 * front), (0.2 * front, -0.3 * front)
    robot = [_filled(painter, scene.body, ROBOT_COLOUR, 0.1), _filled(painter, nose, WHITE, 0.12)]
    zones = []
    for index, shape in enumerate(scene.shapes):
        colour = SHAPE_COLOURS.get(shape.kind, INK)
        patch = _filled(painter, shape.corners, colour, 0.01 + 0.005 * index)
        patch.color.a = {"solid": 1.0, "unsure": 0.1}.get(shape.kind, 0.35)
        edge = painter.line([*shape.corners, *shape.corners[:1]], colour)
        edge.scale.x, edge.pose.position.z = 0.015, patch.pose.position.z
        zones += [_placed(marker, now) if shape.carried else marker for marker in (patch, edge)]
    return {
        "zones": zones,
        "robot": [_placed(marker, now) for marker in robot],
        "person": [_person(painter, now.person, TALL)] if now.person else [],
        "question": list(_asked(painter, scene)),
    }


def _asked(painter: Painter, scene: CloseUp) -> Iterator[Marker]:
    for spot in scene.spots:
        yield _person(painter, (spot.x, spot.y), 0.02)
        yield painter.text(spot.label, (spot.x, spot.y), 0.5)
    if scene.arrow[1:]:
        shaft, head = painter.line(scene.arrow, INK), painter.line(scene.arrow[-2:], INK)
        head.type, head.scale = Marker.ARROW, Vector3(x=0.05, y=0.15, z=0.15)
        yield from (shaft, head)


def _person(painter: Painter, at: Place, height: float) -> Marker:
    marker = painter.line([], PERSON_COLOUR, Marker.CYLINDER)
    marker.pose = pose_message(*at, z=height / 2)
    marker.scale = Vector3(x=2 * PERSON_RADIUS, y=2 * PERSON_RADIUS, z=height)
    return marker


def _filled(painter: Painter, corners: Sequence[Place], colour: str, z: float) -> Marker:
    """A fan of triangles from its middle, each facing upwards."""
    x, y = (math.fsum(corner[axis] for corner in corners) / (len(corners) or 1) for axis in (0, 1))
    fan = [
        [(x, y), a, b] if (a[0] - x) * (b[1] - y) > (a[1] - y) * (b[0] - x) else [(x, y), b, a]
        for a, b in pairwise([*corners, *corners[:1]])
    ]
    marker = painter.line([place for part in fan for place in part], colour, Marker.TRIANGLE_LIST)
    marker.scale, marker.pose.position.z = Vector3(x=1.0, y=1.0, z=1.0), z
    return marker


def _placed(marker: Marker, now: Moment) -> Marker:
    marker.pose = pose_message(now.x, now.y, now.yaw, marker.pose.position.z)
    return marker
