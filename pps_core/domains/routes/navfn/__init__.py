"""Robots that plan over a costmap, as Nav2's NavFn planner does."""
