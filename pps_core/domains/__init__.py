"""One folder for each kind of task. `registry` finds the one that a file describes."""
