"""Tasks from a finished policy and a table of transitions."""
