"""Choosing questions and demonstrations on a task of states and actions."""
