"""The experiments and figures of the two papers."""
