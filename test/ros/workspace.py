"""Builds this repository with a plain `colcon build`, on the sourced ROS or else on the wheels."""

import ctypes
import fcntl
import hashlib
import importlib.util
import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np

REPOSITORY = Path(__file__).resolve().parents[2]
INPUTS = "package.xml CMakeLists.txt config launch pps_core pps_interfaces pps_ros".split()  # noqa: SIM905
STAND_INS = "tf2_msgs", "nav2_msgs"  # of the packages that the wheels lack
SCRATCH = Path(tempfile.gettempdir()) / f"pps-tests-{os.getuid()}"
WORKSPACE = SCRATCH / hashlib.sha256(f"{REPOSITORY} {sys.prefix}".encode()).hexdigest()[:12]
PREFIX = WORKSPACE / "install" / "pps_ros"
ON_WHEELS = importlib.util.find_spec("ros_wheels_bootstrapper") is not None


def fix_wheels():
    """The wheels' CMake files name the include folders of the machine that built them."""
    folders = f'"{sysconfig.get_path("include")};{np.get_include()}"'
    for path in Path(sys.prefix).glob("share/*/cmake/export_*__rosidl_generator_pyExport.cmake"):
        if "/opt/python/" in (text := path.read_text()):
            path.write_text(re.sub(r'"/opt/python/[^"]*"', folders, text))


def underlay():
    """The environment in which colcon finds ROS."""
    environment = dict(os.environ)
    if ON_WHEELS:
        environment["AMENT_PREFIX_PATH"] = environment["CMAKE_PREFIX_PATH"] = sys.prefix
        environment["VIRTUAL_ENV"] = sys.prefix
        environment["PATH"] = f"{Path(sys.executable).parent}:{environment['PATH']}"
    return environment


def fingerprint():
    digest = hashlib.sha256()
    for name in INPUTS:
        for path in [REPOSITORY / name, *sorted((REPOSITORY / name).rglob("*"))]:
            if path.is_file() and "__pycache__" not in path.parts:
                digest.update(bytes(path) + path.read_bytes())
    return digest.hexdigest()


def build():
    source = WORKSPACE / "src"
    if not source.exists():
        source.mkdir()
        (source / "pps").symlink_to(REPOSITORY)
    if ON_WHEELS:
        fix_wheels()
        for name in STAND_INS:
            shutil.copytree(Path(__file__).parent / name, source / name, dirs_exist_ok=True)
    result = subprocess.run(
        ["colcon", "build"], cwd=WORKSPACE, env=underlay(), capture_output=True, text=True
    )
    if result.returncode:
        raise RuntimeError(f"colcon build failed in {WORKSPACE}:\n{result.stdout}{result.stderr}")


@cache
def environment():
    """The environment of a shell that has sourced the workspace, which is built if it is stale."""
    if importlib.util.find_spec("rclpy") is None:
        raise RuntimeError("these tests need ROS: source it, or run `make test` to get the wheels")
    WORKSPACE.mkdir(parents=True, exist_ok=True)
    with (WORKSPACE / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        stamp, inputs = WORKSPACE / "built", fingerprint()
        if not stamp.exists() or stamp.read_text() != inputs:
            stamp.unlink(missing_ok=True)
            build()
            stamp.write_text(inputs)
        dump = "import json, os; print(json.dumps(dict(os.environ)))"
        script = '. install/local_setup.bash && "$0" -c "$1"'
        command = ["bash", "-c", script, sys.executable, dump]
        return json.loads(subprocess.check_output(command, cwd=WORKSPACE, env=underlay()))


def activate():
    """Let this process import `pps_ros` and the built interfaces, and keep its DDS on loopback."""
    sourced = environment()
    os.environ["AMENT_PREFIX_PATH"] = sourced["AMENT_PREFIX_PATH"]
    for variables in (os.environ, sourced):
        variables["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
        variables["ROS_PYTHON_CHECK_FIELDS"] = "1"  # as Humble always does
        variables["ROS_LOG_DIR"] = str(WORKSPACE / "log" / "nodes")
        variables.pop("ROS_STATIC_PEERS", None)
        if os.environ.get("ROS_DISTRO") == "humble":  # which has no discovery range
            variables["ROS_LOCALHOST_ONLY"] = "1"
    built = [path for path in sourced["PYTHONPATH"].split(":") if path.startswith(str(WORKSPACE))]
    sys.path += [str(REPOSITORY), *built]
    # LD_LIBRARY_PATH is read only at start, so load the libraries, each once those it needs are in.
    libraries = sorted(WORKSPACE.glob("install/*/lib/*.so"))
    for library in libraries * 4:
        with suppress(OSError):
            ctypes.CDLL(str(library))
