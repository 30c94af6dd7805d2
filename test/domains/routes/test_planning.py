"""The robot's routes: against Nav2's own planner, and under each thing that its parameters say."""

import json
import math

import numpy as np
import pytest
import yaml
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import dijkstra

from pps_core import InputError, load_task
from pps_core.domains.routes.navfn.planner import Planner
from pps_core.domains.routes.navfn.terrain import pixels
from pps_core.maps import costmap, lines
from pps_core.scene import Floor

WEST, EAST = (-1, 5), (9, 5)
BLOCK = (3, 3), (5, 6.5)
INFLATION = {
    "plugin": "nav2_costmap_2d::InflationLayer",
    "inflation_radius": 0.7,
    "cost_scaling_factor": 3.0,
}
LAYERS = {
    "static_layer": {"plugin": "nav2_costmap_2d::StaticLayer"},
    "inflation_layer": INFLATION,
    "again": INFLATION,
    "keepout": {"plugin": "nav2_costmap_2d::KeepoutFilter"},
}


def params(planner=None, **given):
    usual = {"robot_radius": 0.22, "plugins": ["static_layer", "inflation_layer"], **LAYERS}
    return {
        "global_costmap": {"global_costmap": {"ros__parameters": usual | given}},
        "planner_server": {"ros__parameters": {"GridBased": planner or {}}},
    }


def clearance(route, low, high):
    fine = lines.divided(route, 0.01)
    return np.linalg.norm(fine - fine.clip(low, high), axis=1).min()


@pytest.fixture(scope="module", params=["depot", "warehouse"])
def real(request, shared, tmp_path_factory):
    maps, path = shared / "maps", tmp_path_factory.mktemp("real") / "task.yaml"
    floor = {
        "map": request.param,
        "keepout": f"{request.param}_keepout",
        "speed": f"{request.param}_speed",
    }
    floor = {key: str(maps / f"{name}.yaml") for key, name in floor.items()}
    path.write_text(yaml.safe_dump({"planner": "nav2", "floor": floor}))
    return load_task(path), shared / "nav2" / request.param


def test_the_costmap_is_the_one_that_nav2_built(real):
    site, stem = real[0].site, real[1]
    theirs = np.load(f"{stem}_costmap.npz")["costs"]
    ours = costmap.costmap(site.occupancy, site.mask, site.floor.cell, site.parameters)
    assert np.array_equal(ours >= 253, theirs >= 253)
    assert (ours != theirs).mean() < 1e-4


def test_routes_are_those_of_nav2s_planner(real):
    task, stem = real
    costs, gaps = np.load(f"{stem}_costmap.npz")["costs"], []
    for trip in json.loads(stem.with_name(f"{stem.name}_routes.json").read_text()):
        route = task.route(trip["start"], trip["goal"])
        gaps.append(lines.gap(route, np.array(trip["path"])))
        assert not np.isin(
            costs[pixels(task.site.floor, lines.divided(route, 0.01))], [253, 254]
        ).any()
    assert np.median(gaps) <= 0.3
    assert np.mean(np.array(gaps) <= 1) >= 0.95


@pytest.mark.parametrize("name, radius", [("humble", 0.55), ("jazzy", 0.7), ("main", 0.7)])
def test_nav2s_own_parameter_files_are_read(shared, hall, name, radius):
    site = hall.task((shared / f"nav2/params_{name}.yaml").read_text()).site
    assert site.parameters == costmap.Parameters(
        layers=(costmap.Inflation(radius), costmap.Keepout())
    )
    assert not [note for note in site.notes if "not modelled" in note]


@pytest.mark.parametrize("seed", range(5))
def test_a_route_is_no_costlier_than_dijkstras_over_every_pixel(seed):
    rng = np.random.default_rng(seed)
    prices = np.kron(rng.choice([1, 1, 1, 3, np.inf], (8, 8)), np.ones((10, 10)))
    prices[:10], prices[:, -10:] = 1, 2
    index, edges = np.arange(prices.size).reshape(prices.shape), []
    for a, b in (np.s_[1:, :], np.s_[:-1, :]), (np.s_[:, 1:], np.s_[:, :-1]):
        edges.append(
            [index[a].ravel(), index[b].ravel(), 0.05 * (prices[a] + prices[b]).ravel() / 2]
        )
    first, second, costs = np.hstack(edges)
    graph = coo_matrix((costs, (first.astype(int), second.astype(int))), shape=(prices.size,) * 2)
    by_pixels = dijkstra(graph, directed=False, indices=index[2, 2])[index[77, 77]]
    planner = Planner(Floor(80, 80, cell=0.05), prices)
    cost = planner.terrain.along(planner.route((0.125, 0.125), (3.875, 3.875))).sum()
    assert by_pixels / math.sqrt(2) - 0.1 <= cost <= by_pixels + 0.1


def test_the_costs_round_a_post_are_those_worked_out_from_nav2s_formula(hall):
    hall.map("floor", [((4, 5), (4.05, 5.05), 0)])
    hall.mask("keepout", [((0, 4), (1, 5), 40), ((1, 4), (2, 5), 100)])
    square = "[[0.21, 0.21], [0.21, -0.21], [-0.21, -0.21], [-0.21, 0.21]]"
    costs = hall.task(params(footprint=square, filters=["keepout"])).site.costs
    # Padded, 0.22 m is inscribed. Beyond that it is 252 exp(-3 (d - 0.22)), cut down, to 0.7 m.
    expected = {0: 254, 4: 253, 5: 230, 6: 198, 10: 108, 14: 59, 15: 0}  # by pixels of 0.05 m
    assert {away: costs[80, 120 + away] for away in expected} == expected
    assert costs[83, 124] == 230  # 3 and 4 pixels make 5
    assert costs[70, [50, 70, 80]].tolist() == [102, 254, 0]  # 254 x 0.4; a mask is not inflated


@pytest.mark.parametrize("width, length", [(0.1, 10), (0.5, 10.46)])
def test_a_grey_strip_is_crossed_only_if_that_is_cheaper_by_navfns_prices(hall, width, length):
    # Grey 50 costs (50 + 0.8 x 127) / 50 = 3.03 times open floor, so crossing adds 0.2 m or 1 m.
    # The way round its end, 1.5 m aside, adds about 2 hypot(5, 1.5) - 10 = 0.44 m.
    hall.mask("keepout", [((4, 1), (4 + width, 6.5), 50)])
    assert lines.length(hall.task().route(WEST, EAST)) == pytest.approx(length, abs=0.15)


def test_speed_changes_the_pace_and_never_the_route(hall):
    plain = hall.task().route(WEST, EAST)
    hall.mask("speed", [(*BLOCK, 60)])
    task = hall.task(zones=[{"name": "wet", "box": [[6, 3], [7, 7]], "rule": "slow", "pace": 0.2}])
    route = task.route(WEST, EAST)
    assert np.array_equal(route, plain)
    paces = task.site.paces(route)
    assert [paces[np.abs(route[:, 0] - x).argmin()] for x in (1, 4, 6.5)] == [1, 0.4, 0.2]


@pytest.mark.parametrize(
    "info, pace",
    [({"type": 1, "base": 80, "multiplier": -0.5}, 0.5), ({"type": 2, "multiplier": 0.005}, 0.6)],
)
def test_a_speed_masks_values_pass_through_its_info_server(hall, info, pace):
    hall.mask("speed", [(*BLOCK, 60)])
    server = {"any_name": {"ros__parameters": {"filter_info_topic": "speed", **info}}}
    assert [zone.pace for zone in hall.task(params() | server).site.zones] == [pace]


@pytest.mark.parametrize(
    "order, least, most",
    [
        ({"filters": ["keepout"]}, 0.01, 0.15),
        ({"plugins": ["static_layer", "inflation_layer", "keepout"]}, 0.01, 0.15),
        ({"plugins": ["static_layer", "keepout", "inflation_layer"]}, 0.5, 0.9),
        ({"filters": ["keepout", "again"]}, 0.5, 0.9),
    ],
)
def test_the_order_of_layers_decides_how_wide_it_passes_a_keep_out(hall, order, least, most):
    hall.mask("keepout", [(*BLOCK, 100)])
    assert least < clearance(hall.task(params(**order)).route(WEST, EAST), *BLOCK) < most


def test_a_filter_that_is_switched_off_bars_nothing(hall):
    hall.mask("keepout", [(*BLOCK, 100)])
    task = hall.task(params(filters=["keepout"], keepout={**LAYERS["keepout"], "enabled": False}))
    assert clearance(task.route(WEST, EAST), *BLOCK) == 0
    assert not task.site.zones
    assert "switch the keepout filter off" in task.site.notes[0]


def test_a_line_one_pixel_thick_bars_the_way(hall):
    hall.mask(
        "keepout",
        [((1 + n / 20, 1 + n / 20), (1.05 + n / 20, 1.05 + n / 20), 100) for n in range(130)],
    )
    assert hall.task().route((1, 6), (7, 3))[:, 1].max() > 7.5


@pytest.mark.parametrize(
    "robot, fits",
    [
        ({"robot_radius": 0.2}, True),
        ({"robot_radius": 0.4}, False),
        ({"footprint": "[ [0.6, 0.2], [-0.6, 0.2], [-0.6, -0.2], [0.6, -0.2] ]"}, True),
        ({"footprint": [[0.6, 0.4], [-0.6, 0.4], [-0.6, -0.4], [0.6, -0.4]]}, False),
    ],
)
def test_the_radius_or_footprint_decides_which_door_fits(hall, robot, fits):
    hall.map("floor", [((4, 1), (4.2, 2.2), 0), ((4, 2.8), (4.2, 7), 0)])
    route = hall.task(params(**robot)).route((2, 2.5), (6, 2.5))
    assert (route[:, 1].max() < 3) == fits


@pytest.mark.parametrize(
    "given, crosses",
    [
        ({"track_unknown_space": False}, True),
        ({"track_unknown_space": True}, False),
    ],
)
def test_unknown_space_is_costly_if_it_is_tracked(hall, given, crosses):
    hall.map("floor", [(*BLOCK, 205)])
    assert (
        clearance(hall.task(params(**given)).route(WEST, EAST), (3.2, 3.2), (4.8, 6.3)) == 0
    ) == crosses


def test_unknown_space_is_barred_unless_the_planner_allows_it(hall):
    hall.map("floor", [((3, 1), (4, 9), 205)])
    assert len(hall.task(params(track_unknown_space=True)).route(WEST, EAST)) > 2
    with pytest.raises(InputError, match="no route joins"):
        hall.task(params({"allow_unknown": False}, track_unknown_space=True)).route(WEST, EAST)


def test_grey_makes_a_lane_of_what_is_white(hall):
    lane = [((-1.5, 2), (0, 8), 0), ((-1.5, 6.8), (9.5, 8), 0), ((8, 2), (9.5, 8), 0)]
    hall.mask("keepout", lane, ground=60)
    task = hall.task()
    assert [zone.rule for zone in task.site.zones] == ["lane"]
    assert task.route((-1, 3), (9, 3))[:, 1].max() > 6.8


@pytest.mark.parametrize(
    "text",
    [
        "/**:\n  global_costmap:\n    global_costmap:\n      ros__parameters: {robot_radius: 0.5}",
        "/robot1/global_costmap/global_costmap:\n  ros__parameters: {robot_radius: 0.5}",
        "/**/global_costmap:\n  ros__parameters: {robot_radius: '0.5'}",
        "/**:\n  ros__parameters: {robot_radius: 0.5}\nglobal_costmap:\n  ros__parameters: {a: 1}",
        "/**:\n  ros__parameters: {robot_radius: 0.1}\n"
        "global_costmap:\n  ros__parameters: {robot_radius: 0.5}",
    ],
)
def test_parameters_are_found_under_namespaces_and_wildcards(hall, text):
    assert hall.task(text).site.parameters.inscribed == costmap.inscribed_radius(0.5)


@pytest.mark.parametrize(
    "given, words",
    [
        ("global_costmap: [", "not valid YAML"),
        ("amcl:\n  ros__parameters: {a: 1}", "no `global_costmap`"),
        (params(robot_radius="wide"), r"line \d+: .*robot_radius: expected a finite number"),
        (params(robot_radius=-1), "from 0 to 10"),
        (params(robot_radius=math.nan), "finite number"),
        (params(footprint="[[1, 1], [2, 2]]"), "three or more corners"),
        (params(plugins="static_layer"), "expected a list"),
        (params(plugins=["static_layer", "mystery"]), "'mystery' has no `plugin`"),
        (params(track_unknown_space="maybe"), "true or false"),
        ({"a": params(), "b": params()}, "a second robot"),
    ],
)
def test_a_broken_parameter_file_gets_one_line(hall, given, words):
    with pytest.raises(InputError, match=words) as error:
        hall.task(given)
    assert "params.yaml" in str(error.value)
    assert "\n" not in str(error.value)


@pytest.mark.parametrize(
    "start, words",
    [
        ((99, 5), r"off the floor, which runs from \(-2.0, 1.0\) to \(10.0, 9.0\)"),
        ((4, 5), "in an obstacle or a keep-out zone; the nearest free place is"),
        ((math.nan, 5), "two finite numbers"),
        ((1, 2, 3), "two finite numbers"),
        ("here", "two finite numbers"),
    ],
)
def test_a_start_that_cannot_be_says_how_to_fix_it(hall, start, words):
    hall.map("floor", [(*BLOCK, 0)])
    with pytest.raises(InputError, match=words):
        hall.task().route(start, EAST)


def test_a_route_joins_its_ends_even_if_they_are_one(hall):
    task = hall.task()
    assert task.route(WEST, EAST)[[0, -1]].tolist() == [list(WEST), list(EAST)]
    assert np.allclose(task.route(WEST, WEST), WEST)
