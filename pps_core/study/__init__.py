"""Studies: the protocol, the log that keeps every answer, and the analysis."""
