"""What the nodes that answer tablets share."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

import rclpy.node
from rclpy.executors import SingleThreadedExecutor

from pps_core.web.tls import Encryption
from pps_ros.node import Node


def encryption(node: Node) -> Encryption:
    """Declare the parameters of HTTPS."""
    return Encryption(
        node.parameter("certificate", "", "A PEM file for HTTPS; if empty, a training makes one."),
        node.parameter("key", "", "The certificate's key, if it is in another file."),
        node.parameter("plain", False, "No HTTPS, as behind a proxy on another host."),
    )


@contextmanager
def apart(node: Node, name: str) -> Iterator[rclpy.node.Node]:
    """A hidden node on a thread of its own, whose callbacks never wait for those of `node`."""
    other = rclpy.node.Node(
        f"_{name}",
        namespace=node.get_namespace(),
        use_global_arguments=False,
        enable_rosout=False,
        start_parameter_services=False,
    )
    executor = SingleThreadedExecutor()
    executor.add_node(other)
    ended = threading.Event()

    def spin() -> None:
        while not ended.is_set():
            try:
                executor.spin_once(timeout_sec=0.2)
            except Exception as error:
                node.failed(error)

    thread = threading.Thread(target=spin, name=name, daemon=True)
    thread.start()
    try:
        yield other
    finally:
        ended.set()
        thread.join()
        executor.shutdown()
        other.destroy_node()
