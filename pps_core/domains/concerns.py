"""Warnings about a task that know where on its floor they apply."""


class Concern(str):
    """A warning about one zone or goal, which the editor shows there. Any other is plain text."""

    zone = ""
    goal = ""


def about(text: str, *, zone: str = "", goal: str = "") -> Concern:
    """A zone is known by its name, and a goal by its name or its label."""
    concern = Concern(text)
    concern.zone, concern.goal = zone, goal
    return concern
