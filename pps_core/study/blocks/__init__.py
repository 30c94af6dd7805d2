"""The kinds of entry under `steps` in a study file.

To add one, subclass `Block` in a module here. Its key in the file is its name in lower case.
"""

from pps_core.study.blocks import pages, teaching, testing  # noqa: F401
from pps_core.study.blocks.base import Block, Position

BLOCKS = {block.__name__.lower(): block for block in Block.__subclasses__()}

__all__ = ["BLOCKS", "Block", "Position"]
