"""Fleet layouts, VDMA LIF and Open-RMF: from `pps init` to the routes and trips of a lesson."""

import json
import math

import numpy as np
import pytest
import yaml
from click.testing import CliRunner
from PIL import Image

from pps_core import load_task
from pps_core.cli import main
from pps_core.domains.routes.navfn.terrain import pixels
from pps_core.domains.routes.trips.places import goal_places
from pps_core.maps import lines

# A ring of 12 x 6 m, with a rung from b to e.
PLACES = {"a": (0, 0), "b": (6, 0), "c": (12, 0), "d": (12, 6), "e": (6, 6), "f": (0, 6)}
LANES = "ab", "bc", "cd", "de", "ef", "fa", "be"


def init(folder, data, *options, name="lanes.txt"):
    text = data if isinstance(data, str) else yaml.safe_dump(data) if "levels" in data else None
    (folder / name).write_text(json.dumps(data) if text is None else text, encoding="utf-8-sig")
    arguments = ["init", "--graph", folder / name, "--out", folder / "site", *options]
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def task_from(folder, data, *options):
    made = init(folder, data, *options)
    assert made.exit_code == 0, made.output
    return load_task(folder / "site/task.yaml")


def drives(task, names):
    through = np.array([PLACES[name] for name in names], dtype=float)
    return lines.gap(task.route(through[0], through[-1]), through) < 0.05


def asks(task, names):
    return any(
        np.allclose(task.pool.trip(trip), [PLACES[name] for name in names], atol=0.02)
        for trip in range(len(task.pool.ends))
    )


def landmarks(task):
    places = goal_places(task.site).round().tolist()
    return {goal.label: (goal.icon, at) for goal, at in zip(task.site.goals, places, strict=True)}


def lif(places=PLACES, lanes=LANES, stations=(), **special):
    """`special` gives an edge's properties, or None to leave it out."""
    nodes = [
        {
            "nodeId": name,
            "nodePosition": {"x": x, "y": str(y)},
            "vehicleTypeNodeProperties": [{"vehicleTypeId": "tug"}],
        }
        for name, (x, y) in places.items()
    ]
    edges = [
        {
            "edgeId": way,
            "startNodeId": way[0],
            "endNodeId": way[1],
            "vehicleTypeEdgeProperties": [{"vehicleTypeId": "tug", **special.get(way, {})}],
        }
        for lane in lanes
        for way in (lane, lane[::-1])
        if special.get(way, {}) is not None
    ]
    return {"layouts": [{"layoutId": "hall", "nodes": nodes, "edges": edges, "stations": stations}]}


def test_a_lif_files_directions_stations_and_chargers_come_across(tmp_path):
    stations = [
        {"stationId": "1", "stationName": "Gate: 007, #2", "interactionNodeIds": ["gone", "c"]},
        {"stationId": "no", "interactionNodeIds": ["d"], "stationHeight": "0.5"},
        {"stationId": "NO", "interactionNodeIds": ["e"]},
    ]
    data = lif(stations=stations, eb=None)
    charging = [{"actionType": "startCharging"}]
    data["layouts"][0]["nodes"][0]["vehicleTypeNodeProperties"][0]["actions"] = charging
    task = task_from(tmp_path, data)
    assert drives(task, "be") and lines.length(task.route(PLACES["e"], PLACES["b"])) > 17
    assert landmarks(task) == {
        "Gate: 007, #2": ("box", [12, 0]),
        "no": ("box", [12, 6]),
        "NO 2": ("box", [6, 6]),
        "a": ("charger", [0, 0]),
    }
    assert [zone.label for zone in task.zones if zone.rule == "one_way_north"] == ["way 2 by NO 2"]


@pytest.mark.parametrize(("limit", "asked"), [(0.9, True), (0.2, False)])
def test_a_trip_is_asked_only_if_the_shortest_and_the_quickest_way_agree(tmp_path, limit, asked):
    slow = {"maxSpeed": limit}
    task = task_from(tmp_path, lif(be=slow, eb=slow), "--top-speed", 1.8)
    [lane] = (zone for zone in task.zones if zone.rule == "slow")
    assert lane.pace == round(limit / 1.8, 3) and "quicker" not in lane.sentence
    assert drives(task, "be") and asks(task, "ac") and asks(task, "be") == asked
    assert any("shortest and the quickest way agree" in text for text in task.caveats)


def test_a_trip_with_obstacles_keeps_to_that_rule_too(tmp_path):
    """The slow lane is the shortest way for many trips, and the quickest for none that is open."""
    task = task_from(tmp_path, lif(be={"maxSpeed": 0.05}, eb={"maxSpeed": 0.05}, fa=None))
    drills = [task.drill(k, variant) for k in range(len(task.names)) for variant in range(3)]
    for drill in filter(None, drills):
        network = task.network.blocked(drill.obstacles, task.site.parameters.inscribed)
        ends = network.nearest([drill.start, drill.goal])
        slow = np.isin(network.arcs, network.nearest([PLACES["b"], PLACES["e"]])).all(axis=1)
        if slow[network.way(network.costs, *ends)].any():
            assert not len(network.way(np.where(slow, np.inf, network.costs), *ends))
    assert any(drills)


def test_a_trip_whose_route_depends_on_the_load_is_not_asked(tmp_path):
    task = task_from(tmp_path, lif(be={"loadRestriction": {"unloaded": True, "loaded": False}}))
    assert asks(task, "eb") and not asks(task, "be")
    assert any("what the vehicle carries" in text for text in task.caveats)


@pytest.mark.parametrize(("radius", "moved"), [(6, False), (2, True)])
def test_a_curved_edge_is_driven_as_a_curve(tmp_path, radius, moved):
    """A quarter of a circle round b, as a NURBS with a weight."""
    points = [{"x": 6 - radius, "y": 0}, {"x": 6 - radius, "y": radius, "weight": math.sqrt(0.5)}]
    points.append({"x": 6, "y": radius})
    curve = {"degree": 2, "knotVector": [0, 0, 0, 1, 1, 1]}
    there, back = ({"trajectory": curve | {"controlPoints": p}} for p in (points, points[::-1]))
    task = task_from(tmp_path, lif(lanes=["ae", "ed"], ae=there, ea=back))
    route = task.route(PLACES["a"], PLACES["e"])
    assert np.hypot(*(route - PLACES["b"]).T) == pytest.approx(6, abs=0.1)
    assert lines.gap(route, task.route(PLACES["e"], PLACES["a"])) < 0.03
    assert not [zone for zone in task.zones if zone.rule.startswith("one_way")]
    assert len(task.pool.ends) == 6  # none ends along the curve
    assert any("miss their nodes" in text for text in task.caveats) == moved


def test_an_edge_that_is_longer_than_any_trip_still_gives_trips(tmp_path):
    task = task_from(tmp_path, lif({"a": (0, 0), "b": (40.03, 7.01)}, ["ab"]))
    assert len(task.pool.ends) and [zone.rule for zone in task.zones] == ["lane"]


def test_levels_and_vehicle_types_are_listed_and_chosen(tmp_path):
    data = lif()
    hall = data["layouts"][0]
    for thing, kind in (hall["edges"][0], "Edge"), *((node, "Node") for node in hall["nodes"]):
        thing[f"vehicleType{kind}Properties"].append({"vehicleTypeId": "fork"})
    upstairs = lif({"x": (0, 0), "y": (5, 0)}, ["xy", "xa"])["layouts"][0]
    data["layouts"].append(upstairs | {"layoutId": "2", "layoutName": "Loft"})
    assert "--level (`floor.level`): hall, 2 (Loft)" in init(tmp_path, data).output
    assert ": tug, fork" in init(tmp_path, data, "--level", "hall").output
    assert "no vehicle type 'van'" in init(tmp_path, data, "--level=2", "--vehicle-type=van").output
    assert "has no fleet" in init(tmp_path, data, "--level=2", "--fleet=0").output
    assert not (tmp_path / "site").exists()
    task = task_from(tmp_path, data, "--level", "Hall", "--vehicle-type", "fork")
    assert np.isfinite(task.network.costs).sum() == 1
    (tmp_path / "loft").mkdir()
    caveats = task_from(tmp_path / "loft", data, "--level", "loft").caveats
    assert any("another level are left out: xa, ax" in text for text in caveats)


def building(metres=0.02, turned=False, walls=True, **special):
    """Drawn in pixels of this size. A second level may be drawn turned, at twice that size."""

    def level(pixel):
        index = {name: number for number, name in enumerate(PLACES)}
        others = [(-2, -2), (14, -2), (5, 3), (7, 3)]  # a wall, and a door across the rung
        vertices = [[*pixel(*at), 0, ""] for at in (*PLACES.values(), *others)]
        vertices[0][3:] = "007", {"is_charger": [4, True]}
        vertices[3][3], vertices[7][3] = "packing", "off the lanes"
        lanes = [
            [*map(index.get, lane), {"bidirectional": [4, True], **special.get(lane, {})}]
            for lane in LANES
        ]
        marks = [[*pixel(*at), name] for name, at in (("p", (0, 0)), ("q", (12, 6)))]
        return {
            "vertices": vertices,
            "lanes": lanes,
            "walls": [[6, 7, {}]] * walls,
            "doors": [[8, 9, {"name": [1, "fire door"]}]],
            "measurements": [[0, 2, {"distance": [3, 12]}]],
            "fiducials": marks,
            "drawing": {"filename": "plan.png"},
        }

    levels = {"L1": level(lambda x, y: (x / metres, -y / metres))}
    if turned:
        levels["L2"] = level(lambda x, y: (300 + y / 2 / metres, 40 + x / 2 / metres))
        levels["L2"]["measurements"][0][2]["distance"][1] = 99  # which RMF ignores
    lift = {
        "x": 0,
        "y": -6 / metres,
        "reference_floor_name": "L1",
        "level_doors": {"L1": [], "L2": []},
    }
    return {"levels": levels, "lifts": {"goods lift": lift}}


@pytest.mark.parametrize("level", ["L1", "L2"])
def test_an_rmf_level_is_scaled_and_laid_on_the_reference_level(tmp_path, level):
    data = building(turned=True, ab={"bidirectional": [4, False]})
    task = task_from(tmp_path, data, "--level", level)
    assert drives(task, "abc") and drives(task, "befa")
    assert landmarks(task) == {
        "007": ("charger", [0, 0]),
        "packing": ("goal", [12, 6]),
        "fire door": ("door", [6, 3]),
        "goods lift": ("door", [0, 6]),
    }
    solid = task.site.walls[pixels(task.site.floor, np.array([(3, -2), (3, -1), (3, 2)]))]
    assert solid.tolist() == [True, False, False]


def test_an_rmf_robot_goes_round_a_slow_lane(tmp_path):
    task = task_from(tmp_path, building(ab={"speed_limit": [3, 0.1]}), "--top-speed", 0.5)
    [lane] = (zone for zone in task.zones if zone.rule == "slow")
    assert drives(task, "afeb") and lane.pace == 0.2 and "quicker" in lane.sentence


@pytest.mark.parametrize(("top", "asked"), [(0.5, True), (2, False)])
def test_a_trip_that_the_wait_at_a_door_decides_is_not_asked(tmp_path, top, asked):
    """The way round is 12 m longer, and the door takes 8 s."""
    assert asks(task_from(tmp_path, building(), "--top-speed", top), "be") == asked


def test_each_rmf_graph_is_a_fleet(tmp_path):
    data = building(be={"graph_idx": [2, 3]}) | {"graphs": {3: {"name": "cleaners"}}}
    assert "--fleet (`floor.fleet`): 0, 3 (cleaners)" in init(tmp_path, data).output
    assert len(task_from(tmp_path, data, "--fleet", "cleaners").network.nodes) == 2


def test_a_level_without_walls_shows_its_drawing(tmp_path):
    plan = np.full((200, 700), 255, dtype=np.uint8)
    plan[50:100, 100:150] = 0  # from x = 2 to 3, and from y = -2 to -1
    Image.fromarray(plan).save(tmp_path / "plan.png")
    site = task_from(tmp_path, building(walls=False)).site
    places = np.array([(2.5, -1.5), (3.5, -1.5), (2.5, 1.5)])
    assert site.walls[pixels(site.floor, places)].tolist() == [True, False, False]


def broken(data, *keys, value=None):
    within = data
    for key in keys[:-1]:
        within = within[key]
    within[keys[-1]] = value
    if value is None:
        del within[keys[-1]]
    return data


CURVE = {"knotVector": [0, 1], "controlPoints": [{"x": 0, "y": 0}, {"x": 6, "y": 0}]}


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (broken(lif(), "layouts", 0, "nodes", 0, "nodePosition"), "'nodePosition' is missing"),
        (broken(lif(), "layouts", 0, "nodes", 0), "edge 'ab' ends at 'a', which is no node"),
        (broken(lif(), "layouts", 0, "edges", value=[]), "no edge"),
        (lif(ab={"maxSpeed": "fast"}), "the maxSpeed of edge 'ab' is 'fast'"),
        (lif(ab={"trajectory": CURVE}), "edge 'ab' is no curve"),
        (lif({"a": (0, 0), "b": (9000, 6000)}, ["ab"]), "give its places in metres"),
        (broken(building(), "levels", "L1", "measurements"), "its scale is unknown"),
        (broken(building(), "levels", "L1", "lanes", 0, 0, value=99), "names a vertex"),
        (building() | {"coordinate_system": "web_mercator"}, "'web_mercator' is not modelled"),
        ("nodes: []", "not JSON"),
    ],
)
def test_a_broken_layout_gets_one_line(tmp_path, data, words):
    refused = init(tmp_path, data)
    assert refused.exit_code == 1 and refused.output.count("\n") == 1
    assert str(tmp_path / "lanes.txt") in refused.output and words in refused.output


@pytest.mark.parametrize(
    ("name", "options", "landmark"),
    [
        ("office.building.yaml", [], "tinyRobot1_charger"),
        ("hotel.building.yaml", ["--level=L3", "--fleet=2"], "Lift2"),
        ("lif_10_vehicle_types.json", ["--vehicle-type=Vehicle_Type_2"], "Complicated handover"),
        ("lif_12_loads_and_speeds.json", [], "N0"),
        ("lif_17_trajectory.json", [], "station A"),
    ],
)
def test_the_formats_own_examples_load(shared, tmp_path, name, options, landmark):
    task = task_from(tmp_path, (shared / "fleets" / name).read_text(), *options)
    assert any(label.startswith(landmark) for label in landmarks(task))
    assert len(task.pool.ends) and not any("left out" in text for text in task.caveats)
