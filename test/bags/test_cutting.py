"""Where one trip ends and the next begins."""

import numpy as np
import pytest
from bags.recorder import amcl, drive

from pps_core.bags.trips import cut
from pps_core.maps import lines

A, B, C = (0, 0), (8, 0), (8, 6)


def ends(track, plans=(), pause=2.0):
    """The start and goal of each trip, to the nearest metre."""
    long = [line for _, line in cut(track, pause, plans) if lines.length(line) > 2]
    return [tuple(map(tuple, line[[0, -1]].round().tolist())) for line in long]


def as_amcl(track):
    places = [(second, message.pose.pose.position) for second, _, message in amcl(track)]
    return np.array([(second, at.x, at.y) for second, at in places])


@pytest.mark.parametrize("heard", [np.array, as_amcl])
@pytest.mark.parametrize("noise", [0, 0.04])
@pytest.mark.parametrize("rest", [2.2, 600])
def test_a_rest_ends_a_trip(heard, noise, rest):
    assert ends(heard(drive([[A, B], [B, C]], rest, noise=noise))) == [(A, B), (B, C)]


@pytest.mark.parametrize("heard", [np.array, as_amcl])
def test_a_crawl_through_a_slow_zone_ends_none(heard):
    def speed(places):
        return np.where(np.abs(places[:, 0] - 4) < 1, 0.06, 0.5)

    assert ends(heard(drive([[A, B, C]], speed=speed, noise=0.005))) == [(A, C)]


def test_a_wait_that_is_shorter_than_the_pause_ends_none():
    assert ends(drive([[A, B], [B, C]], rest=8), pause=10) == [(A, C)]


def test_doubling_back_ends_a_trip_and_rounding_a_wall_does_not():
    assert ends(drive([[A, B, A]])) == [(A, B), (B, A)]
    assert ends(drive([[A, B, (8, 0.6), (0, 0.6)]])) == [(A, (0, 1))]


def test_a_new_goal_ends_a_trip_but_another_robots_does_not():
    track = drive([[A, B, C]])
    assert ends(track, [(20.0, np.array([B, C]))]) == [(A, B), (B, C)]
    assert ends(track, [(20.0, np.array([C, A]))]) == [(A, C)]


@pytest.mark.parametrize("heard", [np.array, as_amcl])
def test_a_jump_is_part_of_no_trip(heard):
    track = drive([[A, B], [C, (0, 6)]], rest=0.01)
    assert ends(heard(track)) == [(A, B), (C, (0, 6))]


def test_sparse_places_are_no_jumps():
    assert ends(drive([[A, B, C]], rest=0.01, rate=0.4)) == [(A, C)]


@pytest.mark.parametrize("track", [[[0, 1, 1]], [[0, np.nan, 1]], [[0, 1, 1], [9, 1, 1]]])
def test_a_robot_that_never_moves_makes_no_trip(track):
    assert cut(np.array(track, dtype=float), 2.0) == []
