"""Hosts on a switch, as network namespaces. Having no names, they end with their processes."""

import ctypes
import os
import shutil
import subprocess
from contextlib import contextmanager

CLONE_NEWNET = 0x40000000
LIBC = ctypes.CDLL(None, use_errno=True)
# DDS must use these wires: neither loopback alone, nor memory that all the hosts share.
ON_A_NETWORK = {
    "ROS_AUTOMATIC_DISCOVERY_RANGE": "SUBNET",
    "ROS_LOCALHOST_ONLY": "0",
    "FASTDDS_BUILTIN_TRANSPORTS": "UDPv4",
}


def isolation():
    """A command prefix that gives a process a network of its own to rule, or None."""
    as_user = ["--user", "--map-current-user", "--keep-caps"]
    for prefix in (["unshare", "--net"], ["unshare", "--net", *as_user]):
        trial = [*prefix, "ip", "link", "add", "name", "switch", "type", "bridge"]
        if shutil.which("unshare") and subprocess.run(trial, capture_output=True).returncode == 0:
            return prefix
    return None


def ip(command):
    subprocess.run(["ip", *command.split()], check=True)


def _checked(result):
    if result:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


def _current():
    return os.open("/proc/thread-self/ns/net", os.O_RDONLY)


class Network:
    """Make it only in a process that was started under `isolation()`."""

    def __init__(self, *names):
        self._hosts = {"switch": _current()}
        switch = f"/proc/{os.getpid()}/fd/{self._hosts['switch']}"
        ip("link add name switch up type bridge mcast_snooping 0")
        for number, name in enumerate(names, 1):
            _checked(LIBC.unshare(CLONE_NEWNET))
            self._hosts[name] = _current()
            ip(f"link add name eth0 up type veth peer name {name} netns {switch}")
            ip(f"address add 10.0.0.{number}/24 dev eth0")
            ip("link set dev lo up")
            ip("route add default dev eth0")
            _checked(LIBC.setns(self._hosts["switch"], CLONE_NEWNET))
            ip(f"link set dev {name} up master switch")

    @contextmanager
    def on(self, name):
        """Sockets, threads and processes that this thread makes meanwhile belong to a host."""
        before = _current()
        _checked(LIBC.setns(self._hosts[name], CLONE_NEWNET))
        try:
            yield
        finally:
            _checked(LIBC.setns(before, CLONE_NEWNET))
            os.close(before)

    @contextmanager
    def cut(self, name):
        """A host's packets vanish, and nobody is told, as when Wi-Fi fades."""
        with self.on("switch"):
            ip(f"link set dev {name} nomaster")
        yield
        with self.on("switch"):
            ip(f"link set dev {name} master switch")
