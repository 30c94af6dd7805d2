"""Real nodes as separate processes in a DDS domain of their own, and a probe that watches them."""

import fcntl
import json
import random
import signal
import subprocess
import threading
from contextlib import ExitStack, contextmanager
from functools import partial

import rclpy
import yaml
from rclpy.executors import SingleThreadedExecutor
from rclpy.signals import SignalHandlerOptions
from ros import workspace
from serving import wait_until

CONFIG = workspace.PREFIX / "share" / "pps_ros" / "config"
DEFAULTS = yaml.safe_load((CONFIG / "defaults.yaml").read_text())["/**"]["ros__parameters"]
PATIENCE = 90.0  # seconds; only a failing test waits this long
until = partial(wait_until, timeout=PATIENCE)


@contextmanager
def free_domain():
    """A domain ID that no other test on this machine holds."""
    for domain in random.SystemRandom().sample(range(30, 100), 70):
        with (workspace.SCRATCH / f"domain-{domain}").open("w") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                continue
            yield domain
            return
    raise RuntimeError("every DDS domain is taken")


class Process(subprocess.Popen):
    """A running node. `output` is all that it has printed."""

    def __init__(self, command, log, **options):
        self.log = log
        with log.open("w") as file:
            super().__init__(command, stdout=file, stderr=subprocess.STDOUT, **options)

    @property
    def output(self):
        return self.log.read_text(errors="replace")

    def end(self, number=signal.SIGINT):
        """Send a signal, and return the exit code."""
        self.send_signal(number)
        return self.wait(PATIENCE)


class Graph(ExitStack):
    """Starts nodes, and ends them on exit. `node` is a spinning probe under the namespace `pps`."""

    def __init__(self, folder):
        super().__init__()
        self.folder = folder
        self.processes = []
        self.domain = self.enter_context(free_domain())
        self.context = rclpy.Context()
        rclpy.init(
            args=[],
            context=self.context,
            domain_id=self.domain,
            signal_handler_options=SignalHandlerOptions.NO,
        )
        self.node = rclpy.create_node("probe", namespace="pps", context=self.context)
        self.executor = SingleThreadedExecutor(context=self.context)
        self.executor.add_node(self.node)
        self._over = threading.Event()
        self._spinner = threading.Thread(target=self._spin, daemon=True)
        self._spinner.start()
        self._clients = {}
        self.callback(self._end)

    def start(self, name, *words, config=(), remap=(), prefix=(), env=None, **parameters):
        """Start an installed node as the launch file does: files of config/, then parameters.

        `remap` holds rules such as "__ns:=/lab", and `prefix` a command such as `ip netns exec a`.
        """
        command = [*prefix, workspace.PREFIX / "lib" / "pps_ros" / name, *words, "--ros-args"]
        for file in config:
            command += ["--params-file", CONFIG / file]
        for rule in remap:
            command += ["-r", rule]
        for key, value in (DEFAULTS | parameters).items():
            command += ["-p", f"{key}:={json.dumps(value, default=str)}"]
        variables = workspace.environment() | {"ROS_DOMAIN_ID": str(self.domain)} | (env or {})
        log = self.folder / f"{len(self.processes)}-{name}.log"
        self.processes.append(Process(command, log, cwd=self.folder, env=variables))
        return self.processes[-1]

    def listen(self, kind, topic, qos=500):
        """A list that grows by each message on a topic."""
        messages = []
        self.node.create_subscription(kind, topic, lambda message: messages.append(message), qos)
        return messages

    def publisher(self, kind, topic, qos=10):
        """A publisher that a subscriber has found."""
        publisher = self.node.create_publisher(kind, topic, qos)
        until(publisher.get_subscription_count)
        return publisher

    def call(self, kind, service, **fields):
        """Call a service once it is there, and return the response."""
        if service not in self._clients:
            self._clients[service] = self.node.create_client(kind, service)
        until(self._clients[service].service_is_ready)
        future = self._clients[service].call_async(kind.Request(**fields))
        until(future.done)
        return future.result()

    def _spin(self):
        while not self._over.is_set():
            self.executor.spin_once(timeout_sec=0.1)

    def _end(self):
        for process in self.processes:
            process.terminate()
        for process in self.processes:
            try:
                process.wait(10)
            except subprocess.TimeoutExpired:
                process.end(signal.SIGKILL)
        self._over.set()
        self._spinner.join()
        self.executor.shutdown()
        self.node.destroy_node()
        self.context.shutdown()
