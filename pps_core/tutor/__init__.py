"""Choosing questions and demonstrations for one person."""

from pps_core.tutor.discrete.method import Method
from pps_core.tutor.events import Explanation, Query, Question
from pps_core.tutor.methods import METHODS
from pps_core.tutor.tutor import Tutor

__all__ = ["METHODS", "Explanation", "Method", "Query", "Question", "Tutor"]
