"""Changing a task file on its map. `Editor` is all that the server uses."""

from pps_core.editor.editor import Editor

__all__ = ["Editor"]
