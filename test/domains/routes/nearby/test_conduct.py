"""What is read of a robot's recoveries, speed, body and docks, and what a change bears on."""

import numpy as np
import pytest
import yaml
from robots import SENSING, fact, humble, jazzy, monitor, rights, robot_task, task_file, zone
from serving import assert_one_line, pps

from pps_core import load_task
from pps_core.domains.routes.nearby.card import card
from pps_core.domains.routes.nearby.review import notes
from pps_core.errors import InputError

DRIVE = "<ComputePathToPose/><FollowPath/>"
REPLAN = "<PipelineSequence><RateController><ComputePathToPose/></RateController><FollowPath/></PipelineSequence>"  # noqa: E501
DOCKING = {"dock_plugins": ["plain"], "docks": ["home"], "home": {"pose": [1.0, 2.0, 0.0]}}
MPPI = {"plugin": "nav2_mppi_controller::MPPIController", "vx_max": 1.2}


def tree(main, more=""):
    main = f'<BehaviorTree ID="Main">{main}</BehaviorTree>'
    return f'\n<!-- a -- b --><root main_tree_to_execute="Main">{more}{main}</root>'


def with_tree(folder, text, nodes=None):
    (folder / "tree.xml").write_text(text)
    return robot_task(folder, nodes or jazzy(), {"tree": "tree.xml"})


def moves(task):
    return [(move.kind, move.size) for move in task.site.conduct.recoveries]


def test_default_tree_spins_waits_and_backs_up_and_goes_round(tmp_path):
    task = robot_task(tmp_path, jazzy())
    assert moves(task) == [("Spin", 1.57), ("Wait", 5), ("BackUp", 0.3)]
    assert "It may spin on the spot and back up" in rights(task, "stuck")
    assert "about 40 s" in fact(task, "stuck").truth
    assert "It may take the next aisle" in rights(task, "blocked aisle")


def test_own_tree_is_read_through_its_subtrees(tmp_path):
    inner = '<BehaviorTree ID="Out"><Sequence><Action ID="BackUp" backup_dist="-0.8"/><Wait/></Sequence></BehaviorTree>'  # noqa: E501
    unused = '<BehaviorTree ID="Unused"><Spin/></BehaviorTree>'
    main = f'<RecoveryNode>{REPLAN}<SubTree ID="Out"/></RecoveryNode>'
    task = with_tree(tmp_path, tree(main, unused + inner))
    assert moves(task) == [("BackUp", 0.8), ("Wait", 1)]
    assert "It may back up" in rights(task, "stuck") and "Keep 1.5 m" in fact(task, "stuck").truth


@pytest.mark.parametrize(
    ("main", "costmap", "reroutes"),
    [
        (REPLAN, SENSING, True),
        (f"<RecoveryNode><Sequence>{DRIVE}</Sequence><Wait/></RecoveryNode>", SENSING, True),
        (f"<Sequence>{DRIVE}</Sequence>", SENSING, False),
        (REPLAN.replace("RateController", "GoalUpdatedController"), SENSING, False),
        (REPLAN.replace("RateController", "DistanceController"), SENSING, None),
        (REPLAN, {}, False),  # its planner never hears of the pallet
    ],
)
def test_way_round_needs_a_tree_that_plans_again_and_a_planner_that_senses(
    tmp_path, main, costmap, reroutes
):
    task = with_tree(tmp_path, tree(main), jazzy(global_costmap={"robot_radius": 0.3, **costmap}))
    assert task.site.conduct.reroutes is reroutes
    assert ("It keeps to its own aisle" in rights(task, "blocked aisle")) == (reroutes is False)
    assert not fact(task, "backwards")
    assert reroutes is not False or task.drill(0, 0) is None  # no drawing round an obstacle


def test_tree_that_is_unknown_in_whole_or_part_is_taught_as_the_less_safe(tmp_path):
    named = jazzy(bt_navigator={"default_nav_to_pose_bt_xml": "/opt/robot/trees/own.xml"})
    for task, word in (
        (robot_task(tmp_path, named), "own.xml"),
        (with_tree(tmp_path, tree(f"<Sequence>{DRIVE}<Wiggle/></Sequence>")), "Wiggle"),
    ):
        assert {"Spin", "BackUp"} <= dict(moves(task)).keys() and word in task.caveats[0]
        assert task.site.conduct.reroutes is None


@pytest.mark.parametrize(
    "text", ["not XML", "<root/>", tree('<Sequence><SubTree ID="Main"/></Sequence>')]
)
def test_file_that_is_no_tree_is_refused_by_name(tmp_path, text):
    with pytest.raises(InputError, match=r"tree\.xml: "):
        with_tree(tmp_path, text)


@pytest.mark.parametrize(
    ("controller", "smoother", "forwards", "backwards", "pace"),
    [
        (MPPI, None, 1.2, 0.35, "About as fast as you walk"),
        (
            MPPI,
            {"max_velocity": [0.6, 0, 1], "min_velocity": [0, 0, -1]},
            0.6,
            0,
            "Slower than you walk",
        ),
        ({"plugin": "own::Own", "max_vel_x": 2.5}, None, 2.5, 0.5, "Faster than you walk"),
        (
            MPPI | {"plugin": "a::RotationShimController", "primary_controller": MPPI["plugin"]},
            None,
            1.2,
            0.35,
            "About as fast as you walk",
        ),
    ],
)
def test_speed_is_the_controllers_within_the_smoothers(
    tmp_path, controller, smoother, forwards, backwards, pace
):
    nodes = jazzy(controller_server={"FollowPath": controller})
    task = robot_task(tmp_path, nodes | ({"velocity_smoother": smoother} if smoother else {}))
    speeds = task.site.conduct.speeds
    assert (speeds.forwards, speeds.backwards) == (forwards, backwards)
    assert pace in rights(task, "speed")
    assert ("At any time" in rights(task, "backwards")) == bool(backwards)


@pytest.mark.parametrize("speed", ["$(var speed)", "fast"])
def test_speed_that_cannot_be_read_is_not_taught_and_refuses_nothing(tmp_path, speed):
    nodes = jazzy(controller_server={"FollowPath": MPPI | {"vx_max": speed}})
    task = robot_task(tmp_path, nodes | {"collision_monitor": monitor(a=zone("stop", 1.4))})
    assert not fact(task, "speed") and "It stops" not in rights(task, "forwards")
    assert "no speed" in next(notes(task.site.conduct))


@pytest.mark.parametrize("recovery", ["<Spin/>", '<BackUp backup_speed="0"/>'])
def test_card_of_a_guarded_robot_that_never_reverses_does_not_show_it_reversing(tmp_path, recovery):
    nodes = jazzy(collision_monitor=monitor(a=zone("stop", 1.5)))
    task = with_tree(tmp_path, tree(f"<Sequence>{DRIVE}{recovery}</Sequence>"), nodes)
    figure = card(task.title, task.site.conduct, task.facts, str)
    titles = [ax.get_title() for ax in figure.axes if ax.axison]
    assert titles == ["Driving forwards", "Turning", "When it is stuck"]


def test_robot_whose_files_allow_no_turning_is_taught_as_if_it_may_turn(tmp_path):
    task = robot_task(
        tmp_path,
        jazzy(
            collision_monitor=monitor(a=zone("stop", 1.5)),
            velocity_smoother={"max_velocity": [0.5, 0, 0], "min_velocity": [-0.5, 0, 0]},
            behavior_server={"max_rotational_vel": 0},
        ),
    )
    assert "a circle 1 m across" in fact(task, "turning").truth


def test_sweep_is_that_of_the_larger_footprint(tmp_path):
    long = {"footprint": "[[0.3, 0.3], [0.3, -0.3], [-1.2, -0.5], [-1.2, 0.5]]"}
    assert "2.6 m across" in fact(robot_task(tmp_path, jazzy(local_costmap=long)), "turning").truth


def test_each_change_bears_on_its_own_facts_and_on_no_fingerprint(tmp_path):
    stop = {"collision_monitor": monitor(a=zone("stop", 1.4)), "docking_server": DOCKING}
    before = robot_task(tmp_path, jazzy(**stop))

    def changed(**nodes):
        after = robot_task(tmp_path, jazzy(**stop | nodes))
        assert after.fingerprint == before.fingerprint
        pairs = zip(before.facts, after.facts, strict=True)
        return {new.name.removeprefix("near: ") for old, new in pairs if old.basis != new.basis}

    assert not changed(collision_monitor=monitor(renamed=zone("stop", 1.4)))
    assert changed(collision_monitor=monitor(a=zone("stop", 1.2))) == {"forwards"}
    assert changed(docking_server=DOCKING | {"home": {"pose": [5.0, 2.0, 0.0]}}) == {
        "docks",
        "hazard of docks",
    }
    assert "speed" in changed(velocity_smoother={"max_velocity": [0.3, 0, 1]})


def test_hazard_is_found_on_the_map_even_without_parameters(hall):
    corner = {"name": "corner", "box": [[0, 2], [2, 4]]}
    plain, task = hall.task(zones=[corner]), hall.task(zones=[corner | {"hazard": "It is blind."}])
    (hazard,) = task.facts
    assert not plain.facts and plain.fingerprint == task.fingerprint
    assert hazard.truth in [mark.text for mark in task.briefings()[1].note.marks]
    for quiz in hazard.quizzes:
        boxes = [mark.boxes[0] for mark in quiz.page.note.marks]
        middles = [task.layout.floor.to_map(c + w / 2, r + h / 2) for c, r, w, h in boxes]
        assert [k for k, (x, y) in enumerate(middles) if x < 2.5 and x > -0.5 and y < 4.5] == [
            *quiz.right
        ]


def test_the_places_to_choose_from_are_alike_and_not_named_like_goals(hall):
    corner = {"name": "corner", "box": [[-2, 1], [-1.6, 1.4]], "hazard": "It is blind."}
    for quiz in hall.task(zones=[corner]).facts[0].quizzes:
        marks = quiz.page.note.marks
        assert [mark.label for mark in marks] == ["1", "2", "3", "4"]
        assert np.ptp([mark.boxes[0][2:] for mark in marks]) <= 1


def test_the_briefing_speaks_of_zones_only_if_there_are_some(hall):
    corner = {"name": "corner", "box": [[0, 2], [2, 4]]}
    texts = [hall.task(zones=zones).briefings()[0].note.text for zones in ([], [corner])]
    assert ["zones" in str(text) for text in texts] == [False, True]


def test_init_brings_the_files_that_the_parameters_name_and_check_tells_of_each_fact(hall):
    package, site = hall.folder / "package", hall.folder / "site"
    for folder in "config", "trees":
        (package / folder).mkdir(parents=True)
    (package / "trees/own.xml").write_text(
        tree(f'<RecoveryNode>{REPLAN}<Spin spin_dist="3.14"/></RecoveryNode>')
    )
    (package / "config/docks.yaml").write_text(yaml.safe_dump({"docks": {"a": DOCKING["home"]}}))
    nodes = humble(
        bt_navigator={"default_nav_to_pose_bt_xml": "$(find-pkg-share own)/trees/own.xml"},
        docking_server={"dock_plugins": ["plain"], "dock_database": "/robot/config/docks.yaml"},
    )
    params = task_file(package / "config", nodes).with_name("params.yaml")
    assert (
        pps(
            "init", "--map", hall.folder / "floor.yaml", "--params", params, "--out", site
        ).returncode
        == 0
    )
    conduct = load_task(site / "task.yaml").site.conduct
    assert conduct.docking.docks == ((1, 2, 0),) and not conduct.notes
    checked = pps("check", site / "task.yaml")
    assert checked.stderr.startswith("Warning: no Collision Monitor protects anyone")
    for words in (
        "Spin 180°",
        "from behavior_tree.xml",
        "nav2_params.yaml, global_costmap: footprint",
    ):
        assert words in checked.stdout
    assert (site / "task.card.pdf").read_bytes().count(b"/Type /Page ") == 1
    alone = pps(
        "init",
        "--map",
        hall.folder / "floor.yaml",
        "--tree",
        package / "trees/own.xml",
        "--out",
        site / "2",
    )
    assert_one_line(alone, "parameters")
