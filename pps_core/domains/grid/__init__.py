"""Tasks on a floor: a drawing or a Nav2 map, with goals to visit and rules to keep."""

from pps_core.domains.grid.reader import read_site
from pps_core.domains.grid.tasks import site_task

__all__ = ["read_site", "site_task"]
