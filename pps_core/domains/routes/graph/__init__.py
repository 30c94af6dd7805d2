"""Robots that follow the lanes of a route graph."""
