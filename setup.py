"""Serves pip; the settings are in pyproject.toml. colcon builds with CMakeLists.txt."""

from setuptools import setup

setup()
