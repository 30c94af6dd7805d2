"""Hashes of all in a task that affects choices and scores, by which its data knows it again.

Version 1 left out probabilities.
"""

import hashlib
import json
from collections.abc import Mapping

import numpy as np
import yaml

from pps_core.discrete.task import Task
from pps_core.domains.routes.task import RouteTask

VERSION = 2


def of_text(text: str) -> str:
    """Of a study file, blind to comments and layout."""
    content = yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def of_tasks(tasks: Mapping[str, Task | RouteTask], version: int = VERSION) -> dict[str, str]:
    return {f"the task {name!r}": of_task(task, version) for name, task in tasks.items()}


def of_policy(task: Task) -> str:
    """Of what the robot does, whatever people may believe."""
    arrays = task.states, task.dynamics.successors, task.candidates.policy(task.robot)
    return hashlib.sha256(b"".join(array.astype("<i4").tobytes() for array in arrays)).hexdigest()


def of_task(task: Task | RouteTask, version: int) -> str:
    """Blind to labels and other wording."""
    if isinstance(task, RouteTask):
        return task.site.fingerprint
    candidates = task.candidates
    digest = hashlib.sha256(json.dumps([task.names, task.robot, task.previous]).encode())
    for array in (task.states, task.dynamics.successors):
        digest.update(array.astype("<i4").tobytes())
    for candidate in range(len(task.names)):
        digest.update(candidates.policy(candidate).astype("<i2").tobytes())
    if task.bank:
        digest.update(task.bank.digest.encode())
    if version >= 2:
        digest.update(_rounded(task.dynamics.chances))
    if version >= 2 and not candidates.deterministic:
        departures = candidates.departures
        for followed in candidates.base, departures.data - 1:
            digest.update(_rounded(candidates.distributions[followed]))
    return digest.hexdigest()


def _rounded(probabilities: np.ndarray) -> bytes:
    """To six places, so that another machine's last bits do not matter."""
    return np.rint(probabilities * 1e6).astype("<i4").tobytes()
