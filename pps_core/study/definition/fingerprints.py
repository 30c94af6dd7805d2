"""Hashes of all in a task that affects choices and scores, by which its data knows it again.

Version 1 left out probabilities.
"""

import hashlib
import json
from collections.abc import Mapping
from typing import Any

import yaml

from pps_core.teachable import Teachable

VERSION = 2


def of_text(text: str) -> str:
    """Of a study file, blind to comments and layout."""
    content = yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def of_tasks(tasks: Mapping[str, Teachable], version: int = VERSION) -> dict[str, str]:
    return {f"the task {name!r}": of_task(task, version) for name, task in tasks.items()}


def of_task(task: Any, version: int) -> str:
    if version == 1 and hasattr(task, "table_digest"):
        return task.table_digest().hexdigest()
    return task.fingerprint
