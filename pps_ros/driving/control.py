"""The velocity that carries out one leg, from the pose that the robot reports."""

import math

import numpy as np

from pps_ros.driving.curve import Curve, Floats
from pps_ros.driving.geometry import STILL, Pose2D, Velocity, clamp
from pps_ros.driving.plan import Leg
from pps_ros.driving.settings import Settings

NEAR = 0.015  # metres from the end of a run, at which it is done
FACING = math.radians(1.5)  # from the end of a turn
STEEPEST = math.radians(20)  # the angle at which it steers back to its line
DELAY = 0.5  # the share of `lag` that passes between a pose and the effect of its command


def arrived(leg: Leg | Curve, pose: Pose2D) -> bool:
    """A run that overshoots has arrived: backing up would show a step that the policy lacks."""
    if leg.length:
        return leg.remaining(pose) * math.copysign(1, leg.length) < NEAR
    return abs(leg.remaining(pose)) < FACING


def steer(leg: Leg, pose: Pose2D, settings: Settings) -> Velocity:
    """The velocity wanted now, before acceleration limits."""
    if leg.seconds is not None or arrived(leg, pose):
        return STILL
    left, lag = leg.remaining(pose), settings.lag
    if not leg.length:
        fastest = _braking(abs(left), settings.max_turn_acceleration, lag)
        return Velocity(0.0, math.copysign(min(fastest, settings.max_turn * leg.paces[0]), left))
    speed = min(_braking(abs(left), settings.max_acceleration, lag), _paced(leg, pose, settings))
    turn = _onto_line(leg.end.sees(pose), math.copysign(speed, leg.length), lag)
    return Velocity(math.copysign(speed, leg.length), clamp(turn, settings.max_turn))


def steer_along(
    curve: Curve, speeds: Floats, pose: Pose2D, last: Velocity, settings: Settings
) -> Velocity:
    """The velocity wanted now on a curve, whose points allow `speeds`.

    It turns as the curve does where this command will take effect, and corrects what that leaves.
    """
    if arrived(curve, pose):
        return STILL
    (come, seen), lag = curve.foot(pose), settings.lag
    allowed = speeds[max(0, curve.index(come) - 1) : curve.index(come + last.linear * lag) + 1]
    speed = min(float(allowed.min()), _braking(curve.length - come, settings.max_acceleration, lag))
    bend = float(np.interp(come + last.linear * lag * DELAY, curve.along, curve.bends))
    turn = last.linear * bend + _onto_line(seen, last.linear, lag)
    return Velocity(speed * max(0.0, math.cos(2 * seen.yaw)), clamp(turn, settings.max_turn))


def ramp(last: Velocity, wanted: Velocity, seconds: float, settings: Settings) -> Velocity:
    """As near to `wanted` as the acceleration limits allow."""
    linear = settings.max_acceleration * seconds
    angular = settings.max_turn_acceleration * seconds
    return Velocity(
        min(last.linear + linear, max(last.linear - linear, wanted.linear)),
        min(last.angular + angular, max(last.angular - angular, wanted.angular)),
    )


def _onto_line(seen: Pose2D, speed: float, lag: float) -> float:
    """The rate of turn toward a point on the x axis, so far ahead that the heading keeps up."""
    back_to_line = clamp(-math.atan2(seen.y, max(0.2, 5 * abs(speed) * lag)), STEEPEST)
    return (back_to_line * math.copysign(1, speed) - seen.yaw) / (1.5 * lag)


def _braking(distance: float, acceleration: float, lag: float, final: float = 0.0) -> float:
    """The speed v from which it can slow to `final` in time: v lag + (v² - final²) / 2a = d."""
    reaction = acceleration * lag
    return math.sqrt(reaction**2 + final**2 + 2 * acceleration * distance) - reaction


def _paced(leg: Leg, pose: Pose2D, settings: Settings) -> float:
    """The speed limit here, lowered in time for a slow cell ahead."""
    done = leg.share_done(pose) * len(leg.paces)
    part = abs(leg.length) / len(leg.paces)
    limit = math.inf
    for index in range(min(int(done), len(leg.paces) - 1), len(leg.paces)):
        speed, gap = settings.max_speed * leg.paces[index], max(0.0, index - done) * part
        slowing = _braking(gap, settings.max_acceleration, settings.lag, speed)
        limit = min(limit, max(speed, slowing))
    return limit
