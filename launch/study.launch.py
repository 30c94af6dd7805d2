"""Starts a study: its nodes, a simulated or a real robot's driver, and RViz."""

import json
import os
from collections.abc import Collection
from pathlib import Path

import yaml
from ament_index_python import get_package_share_directory, has_resource
from launch.actions import DeclareLaunchArgument, OpaqueFunction
from launch.events.process import ProcessExited
from launch.logging import get_logger
from launch_ros.actions import Node

from launch import LaunchContext, LaunchDescription

CONFIG = Path(get_package_share_directory("pps_ros"), "config")
DEFAULTS = yaml.safe_load((CONFIG / "defaults.yaml").read_text())["/**"]["ros__parameters"]
NODES = {
    "sim": ("study", "tablet", "scene", "driver", "sim_robot"),
    "real": ("study", "tablet", "scene", "driver"),
    "none": ("study", "tablet", "scene"),
}
PARAMETERS = {
    "study": "A built-in study, such as routes or paper, or a study file",
    "data": "The folder that keeps the answers; if empty, pps-data/<the study's name>",
    "allow_code": "Let task files import the code that they name",
    "robot": "sim, real or none",
    "host": "Where the page is served; 0.0.0.0 opens it to your network",
    "port": "The page's port",
    "public_url": "The address for tablets, as behind a proxy",
    "certificate": "A PEM file for HTTPS; if empty, a training on a network makes its own",
    "key": "The certificate's key, if it is in another file",
    "plain": "No HTTPS, as behind a proxy on another host",
    "console_host": "Where the experimenter's console is served",
    "console_port": "The console's port; 0 takes any free one",
    "use_sim_time": "Take the time from /clock",
}
OTHERS = {
    "rviz": ("true", "Open RViz"),
    "namespace": ("pps", "The namespace of every node"),
    "robot_namespace": ("", "The namespace of a real robot's own topics"),
    "profile": ("", "A robot's parameters: the name of a file in config/robots, or a path"),
    "nodes": ("", "Start only these, as in study,scene; if empty, all"),
}


def generate_launch_description() -> LaunchDescription:
    arguments = {name: (str(DEFAULTS[name]), text) for name, text in PARAMETERS.items()} | OTHERS
    declarations = [
        DeclareLaunchArgument(name, default_value=default, description=description)
        for name, (default, description) in arguments.items()
    ]
    return LaunchDescription([*declarations, OpaqueFunction(function=nodes)])


def nodes(context: LaunchContext) -> list[Node]:
    given = context.launch_configurations
    robot = one_of("robot", given["robot"], NODES)
    chosen = given["nodes"].replace(",", " ").split() or NODES[robot]
    # Launch's own `parameters` would let text such as 123E5 reach a node as a number.
    arguments = [
        word for file in files(robot, given["profile"]) for word in ("--params-file", file)
    ]
    values = {name: as_yaml(name, (given | {"robot": robot})[name]) for name in PARAMETERS}
    if given["robot_namespace"]:  # otherwise a profile may set it
        values["robot_namespace"] = json.dumps(given["robot_namespace"])
    arguments += [word for name in values for word in ("-p", f"{name}:={values[name]}")]
    actions = [
        Node(
            package="pps_ros",
            executable=one_of("nodes", name, NODES[robot]),
            namespace=given["namespace"],
            ros_arguments=arguments,
            output="both",
            respawn=True,
            respawn_delay=1.0,
            on_exit=end_on_error,
        )
        for name in dict.fromkeys(chosen)
    ]
    if switch("rviz", given["rviz"]):
        actions += rviz(given["namespace"], values["use_sim_time"])
    return actions


def as_yaml(name: str, text: str) -> str:
    """An argument, written so that it reaches a node with the type of its default."""
    if isinstance(DEFAULTS[name], bool):
        return json.dumps(switch(name, text))
    if isinstance(DEFAULTS[name], int) and text.isdecimal():
        return str(int(text))  # ROS reads a leading 0 as octal
    return json.dumps(text, ensure_ascii=False)


def switch(argument: str, text: str) -> bool:
    return one_of(argument, text, ("true", "false", "1", "0")) in ("true", "1")


def one_of(argument: str, value: str, valid: Collection[str]) -> str:
    if value.lower() not in valid:
        raise ValueError(f"{argument}:={value} is unknown here; use one of: {', '.join(valid)}")
    return value.lower()


def files(robot: str, profile: str) -> list[str]:
    """The parameter files. A later one overrides an earlier.

    defaults.yaml is not among them: where a name is set twice, ROS prefers a number or a boolean to
    text, and so would pass over port:=eighty in silence.
    """
    profiles = {path.stem: path for path in sorted(CONFIG.glob("robots/*.yaml"))}
    paths = [] if robot == "none" else [profiles[robot]]
    if (own := Path(profile).expanduser()).is_file():
        paths.append(own)
    elif profile:
        paths.append(profiles[one_of("profile", profile, profiles)])
    return [str(path) for path in paths]


def rviz(namespace: str, use_sim_time: str) -> list[Node]:
    if not has_resource("packages", "rviz2"):
        problem = "rviz2 is not installed"
    elif not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        problem = "there is no display"
    else:
        layout = ["-d", str(CONFIG / "study.rviz")]
        clock = ["-p", f"use_sim_time:={use_sim_time}"]
        return [
            Node(
                package="rviz2",
                executable="rviz2",
                namespace=namespace,
                arguments=layout,
                ros_arguments=clock,
            )
        ]
    get_logger("pps").warning(f"Going on without RViz: {problem}. rviz:=false hides this.")
    return []


def end_on_error(event: ProcessExited, context: LaunchContext) -> None:
    """A node that was killed is started again. One that gives up, as on a bad file, ends all."""
    if event.returncode > 0 and not context.is_shutdown:
        raise RuntimeError(f"{event.process_name} could not start; its error is above")
