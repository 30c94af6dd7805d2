"""`ask_planner`: ask a running Nav2 planner for a lesson's trips, and save them with the task."""

import sys
from collections.abc import Sequence
from pathlib import Path

import click
import rclpy
from rclpy.exceptions import InvalidNamespaceException
from rclpy.signals import SignalHandlerOptions
from rclpy.utilities import remove_ros_args
from tqdm import tqdm

from pps_core.domains.registry import load_task
from pps_core.domains.routes.answer_file import save_answers, trips_to_ask
from pps_core.errors import InputError
from pps_core.maps.lines import Floats
from pps_core.scene import Place
from pps_ros.map_messages import MAP
from pps_ros.planner_link import PlannerLink

HOPELESS = 30  # trips that fail before the first that succeeds


@click.command()
@click.argument(
    "path", metavar="TASK", type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
@click.option("--namespace", default="/", help="The robot's, in which its planner server runs.")
@click.option("--planner-id", default="", help="Which of the server's plugins, if it has several.")
@click.option("--map-frame", default=MAP, show_default=True, help="The frame of the task's map.")
@click.option(
    "--timeout",
    type=click.FloatRange(0, 3600, min_open=True),
    default=20.0,
    show_default=True,
    help="The seconds to wait for the server, and for each answer.",
)
def command(path: Path, namespace: str, planner_id: str, map_frame: str, timeout: float) -> None:
    """Ask a running Nav2 planner server for the trips of the route task TASK, and save its answers.

    The robot does not move, and nothing on it changes.
    """
    try:
        task = load_task(path, domain="route")
        rclpy.init(signal_handler_options=SignalHandlerOptions.NO)  # Ctrl-C withdraws the request
        node = rclpy.create_node("pps_ask_planner", namespace=namespace.rstrip("/"))
        link = PlannerLink(node, map_frame, timeout)
        planner = link.connect(planner_id)
        routes = _ask(link, planner, trips_to_ask(task))
        click.echo(save_answers(path, planner, routes))
    except (InputError, OSError, InvalidNamespaceException) as error:
        raise click.ClickException(str(error)) from error
    if link.failures:
        click.echo(f"Where it found no route: {_causes(link)}.")


def _ask(link: PlannerLink, planner: str, trips: Sequence[Sequence[Place]]) -> list[Floats | None]:
    click.echo(f"Asking {planner} for {len(trips):,} trips.", err=True)
    routes = []
    for start, goal in tqdm(trips, unit=" trips", leave=False, disable=None):
        routes.append(link.route(start, goal))
        if link.failures.total() == len(routes) == min(HOPELESS, len(trips)):
            raise InputError(
                f"the planner found no route for the first {len(routes)} trips ({_causes(link)});"
                " check that it has the task's map, that --map-frame is its costmap's frame, and"
                " --planner-id"
            )
    return routes


def _causes(link: PlannerLink) -> str:
    return ", ".join(f"{cause}: {count:,}" for cause, count in link.failures.most_common())


def main() -> None:
    command(remove_ros_args(sys.argv)[1:], "ros2 run pps_ros ask_planner")
