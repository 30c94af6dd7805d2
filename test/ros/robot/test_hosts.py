import os
import signal
import subprocess
import sys
from contextlib import suppress

import pytest
from hosts import isolation
from ros.workspace import REPOSITORY


def test_cutting_each_of_three_hosts_stops_the_robot_and_loses_no_answer(tmp_path):
    prefix = isolation()
    if prefix is None:
        why = "network namespaces need iproute2, and root or a user namespace"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(why)
    command = [*prefix, sys.executable, "-m", "ros.robot.three_hosts", tmp_path]
    with subprocess.Popen(command, cwd=REPOSITORY / "test", start_new_session=True) as scenario:
        try:
            assert scenario.wait(280) == 0
        finally:
            with suppress(ProcessLookupError):
                os.killpg(scenario.pid, signal.SIGKILL)  # its nodes, and with them the hosts
            for log in sorted(tmp_path.glob("*.log")):
                print(f"--- {log.name}\n{log.read_text()}")
