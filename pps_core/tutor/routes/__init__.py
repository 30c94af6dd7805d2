"""Choosing trips, questions about zones and corrections, on a route task."""

from pps_core.tutor.routes.events import Correction, Evidence, RuleQuestion, Trip

__all__ = ["Correction", "Evidence", "RuleQuestion", "Trip"]
