"""A running study."""
