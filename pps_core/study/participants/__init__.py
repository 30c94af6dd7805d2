"""Who takes part, in which arm, and whether they are ready."""
