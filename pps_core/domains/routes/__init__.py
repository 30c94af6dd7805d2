"""Route tasks from files: a Nav2 map with its masks and parameters, or a drawing."""

from pps_core.domains.routes.answers import with_answers
from pps_core.domains.routes.cache import cached_survey
from pps_core.domains.routes.ground import Rasters, read_ground
from pps_core.domains.routes.lanes import lane_survey
from pps_core.domains.routes.reader import route_site
from pps_core.files import Document
from pps_core.routes.lane_task import LaneTask
from pps_core.routes.task import RouteTask


def route_task(document: Document, ground: Rasters | None = None) -> RouteTask:
    """From a file that has the reader's schema, and its floor if that has been read."""
    site = route_site(document, ground or read_ground(document))
    if site.network:
        return LaneTask(site, lane_survey)
    return RouteTask(with_answers(site, document.path), cached_survey)
