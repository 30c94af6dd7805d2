import os
import subprocess
import sys
from pathlib import Path

import pytest
from hosts import isolation

from pps_core.errors import InputError
from pps_core.web.tls import Encryption


def test_a_training_on_a_network_is_encrypted_unless_plain_is_asked_for(tmp_path):
    if (prefix := isolation()) is None:
        why = "network namespaces need iproute2, and root or a user namespace"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(why)
    command = [*prefix, sys.executable, "-m", "web.two_hosts", tmp_path]
    environment = os.environ | {"XDG_STATE_HOME": str(tmp_path / "state")}
    result = subprocess.run(
        command, cwd=Path(__file__).parents[1], env=environment, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr


def test_a_certificate_that_cannot_be_used_is_refused_with_its_cause(tmp_path):
    (tmp_path / "a.pem").write_text("no certificate")
    for name in "a.pem", "missing.pem":
        with pytest.raises(InputError, match=f"{name} and its key cannot be used"):
            Encryption(str(tmp_path / name)).tls("127.0.0.1", training=True)
    with pytest.raises(InputError, match="leave one out"):
        Encryption("a.pem", plain=True)
    with pytest.raises(InputError, match="give both"):
        Encryption(key="a.key")
