"""The kinds of step that a tablet is sent."""
