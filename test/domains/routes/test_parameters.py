"""Parameter files as robots really come with them: several, templated, and with many filters."""

import pytest
import yaml
from click.testing import CliRunner

from pps_core import InputError, load_task
from pps_core.cli import main
from pps_core.domains.routes.review import review
from pps_core.maps.nodes import ParameterFiles

BAY, DOCK = ((0, 3), (2, 5)), ((6, 3), (8, 5))
STATIC, INFLATION = {"plugin": "StaticLayer"}, {"plugin": "nav2_costmap_2d::InflationLayer"}
SPEED = {"filters": ["speed"], "speed": {"plugin": "SpeedFilter", "filter_info_topic": "/day"}}


def node(name, **values):
    return {name: {"ros__parameters": values}}


def costmap(**values):
    return {"global_costmap": node("global_costmap", **values)}


def info(name, topic, kind=1, base=0.0, multiplier=1.0):
    return node(name, filter_info_topic=topic, type=kind, base=base, multiplier=multiplier)


def keepouts(**enabled):
    each = {
        name: {"plugin": "KeepoutFilter", "enabled": on, "filter_info_topic": f"{name}_info"}
        for name, on in enabled.items()
    }
    return costmap(filters=list(enabled), **each)


def saved(folder, **files):
    paths = [folder / f"{name}.yaml" for name in files]
    for path, data in zip(paths, files.values(), strict=True):
        path.write_text(data if isinstance(data, str) else yaml.safe_dump(data))
    return paths


def init(hall, *options):
    arguments = ["--map", hall.folder / "floor.yaml", "--out", hall.folder / "site", *options]
    return CliRunner().invoke(main, ["init", *map(str, arguments)], catch_exceptions=False)


def site_from(hall, *options):
    made = init(hall, *options)
    assert made.exit_code == 0, made.output
    return load_task(hall.folder / "site/task.yaml").site


def test_a_later_file_overrides_an_earlier_one_key_by_key(tmp_path):
    first = node("monitor", stop={"radius": 1, "action": "stop"}, polygons=["stop", "slow"])
    second = {"/**": node("monitor", **{"stop.radius": 2, "polygons": ["stop"]})}
    monitor = ParameterFiles(saved(tmp_path, a=first, b=second)).node("monitor")
    assert (monitor.number("stop.radius", 0), monitor.get("stop.action")) == (2, "stop")
    assert monitor.names("polygons") == ["stop"]
    assert "a.yaml, line" in str(monitor.error("stop.action", "wrong"))


@pytest.mark.parametrize(
    ("wildcard", "reached"),
    [
        ("/**", ["global_costmap", "local_costmap", "amcl"]),
        ("/*", ["amcl"]),
        ("/local_costmap/**", ["local_costmap"]),
    ],
)
def test_a_wildcard_reaches_the_nodes_that_it_does_in_ros(tmp_path, wildcard, reached):
    files = ParameterFiles(saved(tmp_path, a=node(wildcard, a=1)))
    names = "global_costmap", "local_costmap", "amcl"
    assert [name for name in names if files.node(name).get("a")] == reached


@pytest.mark.parametrize(
    "other",
    [
        "amcl:\n  ros__parameters:\n    alpha: 1\n    alpha: 2",
        "map_server: {ros__parameters: {yaml_filename: ''}}",
        "amcl:\n  ros__parameters:\n    frame: {{ prefix }}\n    alpha: $(var alpha)",
        "local_costmap:\n  ros__parameters: {plugins: [nameless], footprint: wide}",
        "global_costmap:\n  ros__parameters: {robot_radius: 5}",
        "a: &usual {robot_radius: 9}\n/**:\n  ros__parameters: {<<: *usual}",
    ],
)
def test_nothing_that_no_route_depends_on_refuses_a_file(hall, other):
    site = hall.task(f"{other}\n{yaml.safe_dump(costmap(robot_radius=0.3))}").site
    assert (round(site.parameters.inscribed, 1), site.notes) == (0.3, ())


@pytest.mark.parametrize("key", ["footprint", "robot_radius"])
def test_a_size_that_a_launch_file_fills_in_must_be_given(hall, key):
    [path] = saved(hall.folder, robot=costmap(**{key: "$(var size)"}))
    refused = init(hall, "--params", path)
    assert f"{path}, line 4" in refused.output and "--radius" in refused.output
    assert round(site_from(hall, "--params", path, "--radius", 0.4).floor.radius, 1) == 0.4


def test_other_placeholders_are_named(hall):
    layers = ["static_layer", "$(var sensor)", "inflation_layer"]
    site = hall.task(costmap(plugins=layers, inflation_layer={"inflation_radius": "<wide>"})).site
    assert site.parameters.layers[0].radius == 0.55
    assert "'$(var sensor)' is unknown" in site.notes[0] and "0.55 is a guess" in site.notes[1]


def container(**layers):
    return {"plugin": "nav2_costmap_2d::PluginContainerLayer", "plugins": list(layers), **layers}


@pytest.mark.parametrize(
    ("radius", "layers", "fits"),
    [
        (0.4, {"map": STATIC, "pad": {"plugin": "LegacyInflationLayer"}}, False),
        (0.4, {"map": STATIC, "pad": {"plugin": "AsymmetricInflationLayer"}}, False),
        (0.4, {"all": container(map=STATIC, pad=INFLATION)}, False),
        (0.4, {"map": STATIC, "seen": container(a={"plugin": "VoxelLayer"}, b=INFLATION)}, True),
        (
            0.4,
            {"map": STATIC, "zones": container(a={"plugin": "KeepoutFilter"}, b=INFLATION)},
            True,
        ),
        (0.1, {"map": STATIC, "pad": INFLATION | {"custom_inscribed_radius": 0.4}}, False),
        (0.4, {"map": STATIC, "pad": INFLATION | {"custom_inscribed_radius": 0.0}}, True),
        (0.4, {"map": STATIC, "pad": INFLATION | {"custom_inscribed_radius": -1.0}}, False),
    ],
)
def test_newer_layers_decide_which_door_fits(hall, radius, layers, fits):
    hall.map("floor", [((4, 1), (4.2, 2.2), 0), ((4, 2.8), (4.2, 7), 0)])
    task = hall.task(costmap(robot_radius=radius, plugins=list(layers), **layers))
    assert (task.route((2, 2.5), (6, 2.5))[:, 1].max() < 3) == fits
    assert not [note for note in task.site.notes if "give its mask" not in note]


@pytest.mark.parametrize(
    ("filters", "masks", "barred", "words"),
    [
        (keepouts(a=True, b=True), "bay dock", [0, 6], ""),
        (keepouts(a=True, b=False), "bay", [0], ""),
        (keepouts(a=False, b=True), "bay", [0], ""),
        (keepouts(a=False, b=True), "bay dock", [6], "bay.yaml is left out"),
        (keepouts(dock=False, bay=True), "bay dock", [0], "dock.yaml is left out"),
        (keepouts(bay=True, dock=True), "dock", [6], "'bay'; give its mask"),
        (keepouts(a=True), "bay dock", [0, 6], "no filter for dock.yaml"),
        (
            keepouts(a=False, b=True)
            | node("server", filter_info_topic="a_info", mask_topic="m")
            | node("masks", topic_name="/m", yaml_filename="/maps/dock.yaml"),
            "bay dock",
            [0],
            "dock.yaml is left out",
        ),
    ],
)
def test_each_keep_out_filter_lays_its_own_mask(hall, filters, masks, barred, words):
    paths = {"bay": hall.mask("bay", [(*BAY, 100)]), "dock": hall.mask("dock", [(*DOCK, 100)])}
    options = [word for name in masks.split() for word in ("--keepout", paths[name])]
    site = site_from(hall, "--params", *saved(hall.folder, robot=filters), *options)
    assert [round(zone.corners(site.floor)[0, 0]) for zone in site.zones] == barred
    assert [words in note for note in site.notes] == [True] * bool(words)


def controller(**values):
    return node("controller_server", controller_plugins=["Drive"], Drive=values)


IN_METRES = costmap(**SPEED) | info("i", "day", 2, multiplier=0.01)


@pytest.mark.parametrize(
    ("files", "paces", "words"),
    [
        ([costmap(**SPEED) | info("i", "day"), costmap(robot_radius=0.2)], [0.4], ""),
        ([costmap(**SPEED), info("i", "/robot1/day")], [0.4], ""),
        ([costmap(**SPEED) | info("a", "night", 1, 100, -1) | info("b", "day")], [0.4], ""),
        ([costmap(**SPEED) | info("a", "night")], [0.6], "are guessed"),
        ([costmap(**SPEED) | info("i", "day", 0)], [], "does nothing"),
        ([costmap() | node("local_costmap", **SPEED) | info("i", "day")], [0.4], ""),
        ([IN_METRES | controller(vx_max=1.6)], [0.25], ""),
        ([IN_METRES | controller(max_vel_x=1.6)], [0.25], ""),
        ([IN_METRES | controller(desired_linear_vel=1.6)], [0.25], ""),
        ([IN_METRES | controller(primary_controller={"max_linear_vel": 1.6})], [0.25], ""),
        (
            [IN_METRES, controller(vx_max=1.6), node("velocity_smoother", max_velocity=[1, 0, 1])],
            [0.4],
            "",
        ),
        ([IN_METRES], [0.8], "top speed is guessed"),
        ([IN_METRES, node("controller_server", speed_limit_topic="other")], [], "not listen"),
    ],
)
def test_a_speed_mask_means_what_its_own_filter_hears(hall, files, paces, words):
    paths = saved(hall.folder, **{f"p{number}": data for number, data in enumerate(files)})
    options = [word for path in paths for word in ("--params", path)]
    site = site_from(hall, "--speed", hall.mask("ramp", [(*BAY, 40)]), *options)
    assert [zone.pace for zone in site.zones] == paces
    assert [words in note for note in site.notes] == [True] * bool(words)


def test_an_option_that_takes_one_file_refuses_a_second(hall):
    path = hall.mask("ramp", [])
    assert "--speed is given 2 times" in init(hall, "--speed", path, "--speed", path).output
    assert "one --keepout" in init(hall, "--cell", 1, "--keepout", path, "--keepout", path).output


def test_the_robots_size_is_its_footprints_and_not_twice_its_inscribed_radius(hall):
    task = hall.task(costmap(footprint="[[1, 0.3], [1, -0.3], [-0.1, -0.3], [-0.1, 0.3]]"))
    assert (task.site.parameters.inscribed, task.site.floor.radius) == pytest.approx((0.11, 0.3))
    assert "0.60 m wide and 1.10 m long" in review(task).summary


def test_an_error_names_the_users_file_and_not_its_copy(hall):
    (graph := hall.folder / "lanes.geojson").write_text("{")
    assert f"Error: {graph}, line 1" in init(hall, "--graph", graph).output
    with pytest.raises(InputError, match=r"robot.params\[1\]: there is no file"):
        hall.task(robot={"params": ["floor.yaml", "gone.yaml"]})
