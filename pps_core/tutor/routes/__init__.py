"""Choosing trips, questions about zones and corrections, on a route task."""

from pps_core.tutor.routes.events import Correction, RuleQuestion, Trip, ZoneSelection

__all__ = ["Correction", "RuleQuestion", "Trip", "ZoneSelection"]
