"""The schemas of task files."""

from pathlib import Path
from typing import Any

from pps_core.files import load_schema


def floor_schema(path: Path) -> dict[str, Any]:
    """A schema that may refer to the definitions of words, places and goals."""
    schema, shared = load_schema(path), load_schema(Path(__file__).with_name("floor.schema.yaml"))
    return schema | {"definitions": shared | schema["definitions"]}
