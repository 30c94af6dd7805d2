"""Simulated learners, the experiments that teach them, and the figures."""
