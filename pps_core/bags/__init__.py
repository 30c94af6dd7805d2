"""A robot's recorded trips, held against the routes that a task teaches."""
