"""Moved to `pps_core.estimates`."""

from pps_core.estimates import Estimate, difference, mean, ratio, share

__all__ = ["Estimate", "difference", "mean", "ratio", "share"]
