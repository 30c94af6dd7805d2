"""Route graphs: the robot's routes on them, what a drawing shows, and whole lessons."""

import json

import numpy as np
import pytest
import yaml
from serving import pps

from pps_core import InputError, Tutor, load_task
from pps_core.domains.routes.graph.entries import entries
from pps_core.maps import lines
from pps_core.simulation.learners.workers import make_worker
from pps_core.simulation.lessons import SimulatedLesson
from pps_core.tutor.routes import Trip

# A ring round the hall, with a rung across its middle. Its south side is one way, to the east.
NODES = {"a": (-1, 2), "b": (4, 2), "c": (9, 2), "d": (9, 8), "e": (4, 8), "f": (-1, 8)}
EDGES = ["ab", "bc", "cd", "dc", "de", "ed", "ef", "fe", "fa", "af", "be", "eb"]


def graph(**special):
    def feature(shape, coordinates, **properties):
        return {"geometry": {"type": shape, "coordinates": coordinates}, "properties": properties}

    nodes = [feature("Point", at, id=ord(name)) for name, at in NODES.items()]
    edges = [
        feature("MultiLineString", [], id=n, startid=ord(a), endid=ord(b), **special.get(a + b, {}))
        for n, (a, b) in enumerate(EDGES)
    ]
    return {"features": nodes + edges}


def task_on(hall, data, params=None, **keys):
    text = data if isinstance(data, str) else json.dumps(data)
    (hall.folder / "graph.geojson").write_text(text)
    return hall.task(params, floor={"map": "floor.yaml", "graph": "graph.geojson"}, **keys)


def through(names):
    return np.array([NODES[name] for name in names], dtype=float)


def drives(task, names):
    return lines.gap(task.route(NODES[names[0]], NODES[names[-1]]), through(names)) < 0.05


def found(task, names):
    return Trip(NODES[names[0]], NODES[names[-1]]).evidence(task, through(names)).finding


def server(*scorers, **options):
    functions = {name: {"plugin": f"nav2_route::{name}", **options} for name in scorers}
    return {
        "global_costmap": {"global_costmap": {"ros__parameters": {"robot_radius": 0.2}}},
        "route_server": {"ros__parameters": {"edge_cost_functions": [*scorers], **functions}},
    }


def test_edges_are_directed(hall):
    task = task_on(hall, graph())
    assert drives(task, "abc") and drives(task, "befa")
    [lane] = (zone for zone in task.zones if zone.rule.startswith("one_way"))
    assert (lane.rule, len(lane.links)) == ("one_way_east", 2)


@pytest.mark.parametrize(
    ("given", "scorers", "names"),
    [
        ({"metadata": {"penalty": 20.0}}, None, "bcde"),
        ({"metadata": {"penalty": 5.0}}, None, "be"),
        ({"metadata": {"penalty": 20.0}}, ["DistanceScorer"], "be"),
        ({"metadata": {"speed_limit": 0.25}}, ["DistanceScorer"], "bcde"),
        ({"metadata": {"abs_speed_limit": 0.1}}, ["TimeScorer"], "bcde"),
        ({"cost": 30, "overridable": False}, ["DistanceScorer"], "bcde"),
        ({"cost": 30}, ["DistanceScorer"], "be"),
    ],
)
def test_an_edge_costs_what_the_route_server_s_scorers_say(hall, given, scorers, names):
    assert drives(task_on(hall, graph(be=given), scorers and server(*scorers)), names)


@pytest.mark.parametrize(
    ("metadata", "options", "names"),
    [
        ({}, {}, "be"),
        ({"abs_speed_limit": -1.0}, {}, "be"),
        ({"abs_speed_limit": 0.7}, {"max_vel": 1.95}, "bcde"),
        ({"abs_speed_limit": 0.74}, {"max_vel": 1.95}, "be"),
        ({"abs_time_taken": 33.0}, {}, "bcde"),
        ({"abs_time_taken": 31.0, "abs_speed_limit": 0.01}, {}, "be"),
        ({"seconds": 33.0}, {"time_tag": "seconds"}, "bcde"),
    ],
)
def test_the_time_scorer_prices_seconds(hall, metadata, options, names):
    """The rung is 6 m long, and the way round 16 m."""
    params = server("TimeScorer", **options)
    task = task_on(hall, graph(be={"metadata": metadata}), params)
    route = task.route(NODES["b"], NODES["e"])
    assert drives(task, names)
    if names == "bcde":
        assert task.site.paces(route[len(route) // 2 :][:3]).min() == 1


@pytest.mark.parametrize(("price", "names"), [(11, "bcde"), (9, "be")])
def test_the_semantic_scorer_prices_classes(hall, price, names):
    params = server("DistanceScorer", "SemanticScorer", semantic_classes=["yard"], yard=price)
    assert drives(task_on(hall, graph(be={"metadata": {"class": "yard"}}), params), names)


@pytest.mark.parametrize(
    ("options", "names"),
    [
        ({}, "be"),
        ({"max_cost": 60.0}, "bcde"),
        ({"max_cost": 60.0, "invalid_on_collision": False}, "be"),
    ],
)
def test_the_costmap_scorer_closes_an_edge_at_its_own_max_cost(hall, options, names):
    hall.map("floor", [((4.3, 4.5), (5, 5.5), 0)])  # the rung passes at a cost of about 90
    params = server("DistanceScorer", "CostmapScorer", **options)
    assert drives(task_on(hall, graph(), params), names)


@pytest.mark.parametrize(("more", "names"), [([], "be"), (["CostmapScorer"], "bcde")])
def test_only_the_costmap_scorer_closes_unmapped_floor(hall, more, names):
    hall.map("floor", [((3, 4.5), (5, 5.5), 205)])
    params = server("DistanceScorer", *more)
    params["global_costmap"]["global_costmap"]["ros__parameters"]["track_unknown_space"] = True
    assert drives(task_on(hall, graph(), params), names)


@pytest.mark.parametrize("guarded", [False, True])
def test_a_keep_out_zone_that_the_robot_is_sent_through_is_not_taught(hall, guarded):
    hall.mask("keepout", [((3, 4.5), (5, 5.5), 100)])
    (hall.folder / "graph.geojson").write_text(json.dumps(graph()))
    local = {"filters": ["k"], "k": {"plugin": "KeepoutFilter", "enabled": guarded}}
    params = server("DistanceScorer") | {"local_costmap": {"ros__parameters": local}}
    floor = {"map": "floor.yaml", "keepout": "keepout.yaml", "graph": "graph.geojson"}
    task = hall.task(params, floor=floor)
    assert drives(task, "bcde" if guarded else "be")
    assert ("area 1" in [zone.name for zone in task.zones]) == guarded
    assert any("through the keep-out zone" in note for note in task.site.notes) != guarded


@pytest.mark.parametrize(
    ("metadata", "tag", "pace", "words"),
    [
        ({"speed_limit": 0.5}, "speed_limit", 0.05, "all but stops"),
        ({"speed_limit": 40.0}, "speed_limit", 0.4, "prefers those lanes"),
        ({"speed_limit": 0.5, "percent": 50.0}, "percent", 0.5, ""),
        ({"speed_limit": 0.5}, "percent", None, "does not call them slow"),
    ],
)
def test_adjust_speed_limit_reads_percent(hall, metadata, tag, pace, words):
    params = server("DistanceScorer")
    params["route_server"]["ros__parameters"]["AdjustSpeedLimit"] = {"speed_tag": tag}
    site = task_on(hall, graph(be={"metadata": metadata}), params).site
    assert [zone.pace for zone in site.zones if zone.rule == "slow"] == [pace] * bool(pace)
    assert [words in note for note in site.notes] == [True] * bool(words)


@pytest.mark.parametrize(("searches", "node"), [(True, "e"), (False, "b")])
def test_a_node_behind_a_wall_is_passed_over_at_both_ends(hall, searches, node):
    hall.map("floor", [((4.5, 3), (4.7, 6), 0), ((4.5, 3), (8.4, 3.2), 0)])
    params = server("DistanceScorer")
    params["route_server"]["ros__parameters"] |= {
        "enable_nn_search": searches,
        "max_nn_search_iterations": 50_000,
    }
    task, place = task_on(hall, graph(), params), (5.5, 4.6)
    assert (
        task.network.nodes[list(entries(task.site, np.array([place, place])))].tolist()
        == [list(NODES[node])] * 2
    )
    assert (task.route(place, NODES["f"])[:, 1].min() > 4) == searches


def test_a_speed_limit_slows_the_demonstration(hall):
    task = task_on(hall, graph(be={"metadata": {"speed_limit": 0.5}}))
    assert np.median(task.site.paces(task.route(NODES["b"], NODES["e"]))) == 0.5


def test_what_is_not_modelled_or_blocked_is_said(hall):
    hall.map("floor", [((3, 4.5), (5, 5.5), 0)])
    params = server("DistanceScorer", "SemanticScorer")
    task = task_on(hall, graph(cd={"metadata": {"penalty": 2}}), params)
    notes = " ".join(task.site.notes)
    assert all(s in notes for s in ("SemanticScorer", "no PenaltyScorer", "left out: 10, 11"))
    assert drives(task, "bcde")


def test_a_place_off_the_graph_is_joined_to_it(hall):
    route = task_on(hall, graph()).route((0.5, 3.5), (7, 2))
    assert lines.gap(route, np.array([(0.5, 3.5), NODES["a"], (7, 2)])) < 0.2


def test_each_of_the_three_mistakes_is_named(hall):
    task = task_on(hall, graph())
    one_way = next(zone for zone in task.zones if zone.rule == "one_way_east")
    assert found(task, "ba").shows == (f"misses {one_way.name}",)
    decoy = next(zone for zone in task.zones if zone.rule == "keep_out")
    ends = task.network.nodes[task.network.links[decoy.links[0]]]
    shows = Trip(*map(tuple, ends)).evidence(task, ends).finding.shows
    assert shows == (f"imagines a lane in {decoy.name}",)
    bulge = [NODES["f"], (1.5, 6.5), NODES["e"]]
    assert Trip(bulge[0], bulge[-1]).evidence(task, bulge).finding.shows == ("leaves the lanes",)
    assert f"misses {one_way.name}" in found(task, "befa").refutes


def test_a_rounded_corner_or_another_way_as_short_is_right(hall):
    task = task_on(hall, graph())
    assert found(task, "abe").right and found(task, "afe").right
    rounded = [NODES["a"], (3, 2.2), (4.2, 3), NODES["e"]]
    assert Trip(rounded[0], rounded[-1]).evidence(task, rounded).finding.right


def test_a_way_that_is_no_lane_looks_like_one_until_its_rule_is_told(hall):
    task = task_on(hall, graph(), regions=[{"name": "south side", "at": [1, 2]}])
    areas = {area.label: area for area in task.site.floor.areas if area.kind == "zone"}
    assert set(areas) == {zone.label for zone in task.zones} >= {"lanes", "south side"}
    assert len({area.colour for area in areas.values()}) == 1
    assert len(areas["lanes"].boxes) > len(task.zones[0].boxes)


def test_a_lane_that_lies_on_another_is_never_proved_by_a_drawing(hall):
    data = graph()
    over = {"id": 99, "startid": ord("d"), "endid": ord("f")}
    data["features"].append({"geometry": {"type": "LineString"}, "properties": over})
    task = task_on(hall, data)
    north = [z for z, zone in enumerate(task.zones) if zone.corners(task.site.floor)[0, 1] > 7]
    assert north and not task.pool.crosses[:, north].any()


def test_a_name_for_a_way_that_has_gone_is_only_a_warning(hall):
    task = task_on(hall, graph(), regions=[{"name": "old", "at": [2, 3.3], "mask": "graph"}])
    assert any("'old' is unused" in note for note in task.site.notes)


def test_those_who_know_or_learn_pass_and_nobody_else(hall):
    """Seven lanes have few trips. Once all have been shown, a learner needs their trainer."""
    task = task_on(hall, graph(be={"metadata": {"penalty": 20}}))
    kinds = "already_right", "several_mistakes", "never_learns", "copies", "straight_lines"
    for kind in kinds:
        for seed in range(3):
            worker = make_worker(kind, task, seed, lapse=0)
            lesson = SimulatedLesson(Tutor(task, seed=seed, training=True), worker)
            assert lesson.run(300)
            if lesson.tutor.stuck and kind == "several_mistakes":
                lesson.tutor.renew()
                assert lesson.run(300)
            assert lesson.tutor.mastered == worker.right == (kind in kinds[:2]), (kind, seed)


def changed(index, part, **values):
    data = graph()
    data["features"][index][part] |= values
    return data


@pytest.mark.parametrize(
    ("data", "words"),
    [
        ('{"features": [\n{', "line 2: this is not JSON"),
        ("[1]", "expected GeoJSON"),
        ({"features": graph()["features"][:6]}, "6 nodes and 0 edges"),
        (changed(1, "properties", id=ord("a")), "needs an `id` of its own"),
        (changed(7, "properties", endid=5), "the endid of edge 1 is 5"),
        (changed(0, "properties", frame="odom"), "the frame 'odom'"),
        (changed(0, "geometry", coordinates=[float("nan"), 1]), "two finite numbers"),
        (graph(ab={"metadata": {"penalty": "high"}}), "edge 0 has the penalty 'high'"),
        (graph(bc={"overridable": False}), "edge 1 has no `cost` above 0"),
    ],
)
def test_a_broken_graph_gets_one_line(hall, data, words):
    with pytest.raises(InputError, match=words):
        task_on(hall, data)


def test_a_graph_for_another_map_is_refused(hall):
    hall.map("floor", [], origin=[50, 50, 0])
    with pytest.raises(InputError, match="the map that this graph was drawn on"):
        task_on(hall, graph())


def test_init_names_the_ways_in_the_file(hall):
    (hall.folder / "g.geojson").write_text(json.dumps(graph()))
    given = "--map", hall.folder / "floor.yaml", "--graph", hall.folder / "g.geojson"
    result = pps("init", "--planner", "nav2", *given, "--out", hall.folder / "site")
    assert result.returncode == 0, result.stderr
    path = hall.folder / "site/task.yaml"
    names = [region["name"] for region in yaml.safe_load(path.read_text())["regions"]]
    assert all(" way" in name for name in names)
    assert ["lanes", *names] == [zone.name for zone in load_task(path).zones]


@pytest.mark.parametrize("name", ["depot", "warehouse", "aws", "sample"])
def test_nav2_s_own_graphs_load_and_their_routes_are_graded_right(shared, tmp_path, hall, name):
    floor = shared / f"maps/{name}.yaml"
    if not floor.exists():  # then on an open floor
        floor = hall.map("open", [], resolution=0.15, origin=[-12, -12, 0])
    files = {"map": str(floor), "graph": str(shared / f"nav2/{name}_graph.geojson")}
    task = hall.task(floor=files)
    assert not any("left out" in note for note in task.site.notes)
    for index in range(0, len(task.pool.ends), 40):
        trip = Trip(*task.pool.trip(index))
        drawn = lines.simplified(task.route(trip.start, trip.goal), 0.01)
        refutes = task.numbered(trip.evidence(task, drawn).finding.refutes)
        assert set(task.tests[index].nonzero()[1]) <= set(refutes)
